"""A pathway and a suggested link as JSON. Scripts rely on these names."""

from typing import Any

from core.beliefs.exposure import Exposed, Reached
from core.beliefs.file import link_data
from core.beliefs.graph import Node
from core.beliefs.pathway import Cause, Pathway, Reading
from core.beliefs.proposal import Suggestion
from core.record import Record
from core.theses.thesis import Status


class FigureData(Record):
    value: float
    unit: str
    shown: str


class ReadingData(FigureData):
    ticker: str
    label: str
    source: str
    citations: list[dict[str, str | int | None]]


class TestedData(FigureData):
    period: str
    formula: str


class BeliefData(Record):
    id: str
    text: str
    status: Status | None


class StepData(BeliefData):
    activation: float
    via: dict[str, str | float] | None
    lit_by: str | None
    matched: bool
    anchor: bool
    figures: list[ReadingData]


class CancelledData(BeliefData):
    by: str
    cause: Cause
    close_call: bool
    figures: list[ReadingData]


class DriverData(Record):
    name: str
    direction: int


class ExposedData(Reached):
    now: TestedData | None
    then: TestedData | None


class PathwayData(Record):
    """What `pathway_data` gives."""

    query: str
    version: int
    mode: str
    domains: list[str]
    domain_weights: dict[str, float]
    pathway: list[StepData]
    cancelled: list[CancelledData]
    drivers: list[DriverData]
    set_aside: list[BeliefData]
    exposed: list[ExposedData]
    assumptions: list[str]
    tensions: list[dict[str, str | float]]
    coherence: float
    settled: bool
    cycles: int
    tokens: int
    notes: list[str]


def pathway_data(found: Pathway) -> dict[str, Any]:
    return {
        "query": found.question,
        "version": found.version,
        "mode": "hard" if found.hard else "soft",
        "domains": [one.name for one in found.domains],
        "domain_weights": {one.name: one.weight for one in found.domains},
        "pathway": [
            _node(step.node)
            | {
                "activation": step.activation,
                "via": link_data(step.via) if step.via else None,
                "lit_by": step.parent,
                "matched": step.matched,
                "anchor": step.node.anchor,
                "figures": list(map(_reading, step.readings)),
            }
            for step in found.steps
        ],
        "cancelled": [
            _node(one.node)
            | {
                "by": one.by.id if one.by else one.reason,
                "cause": one.cause.value,
                "close_call": one.narrowly,
                "figures": list(map(_reading, one.readings)),
            }
            for one in found.cancelled
        ],
        "drivers": [{"name": one.name, "direction": one.direction} for one in found.moves],
        "set_aside": list(map(_node, found.set_aside)),
        "exposed": list(map(_exposed, found.exposure.lines)),
        "assumptions": list(found.exposure.assumptions),
        "tensions": list(map(link_data, found.tensions)),
        "coherence": found.coherence,
        "settled": found.settled,
        "cycles": found.cycles,
        "tokens": found.tokens,
        "notes": [*found.notes, *found.exposure.notes],
    }


def suggestion_data(one: Suggestion) -> dict[str, Any]:
    ends = {"from": one.source.id, "to": one.target.id}
    return {"id": one.id, **ends, "type": one.type, "likeness": one.likeness, "driver": one.shared}


def _node(node: Node) -> dict[str, Any]:
    return {"id": node.id, "text": node.text, "status": node.status}


def _exposed(one: Exposed) -> dict[str, Any]:
    figure = {"value", "unit", "period", "formula", "shown"}
    shape = one.model_dump(mode="json", exclude={"now", "then", "nearness"})
    for name, found in (("now", one.now), ("then", one.then)):
        shape[name] = found and found.model_dump(include=figure) | {"value": float(found.value)}
    return shape


def _reading(one: Reading) -> dict[str, Any]:
    quoted = {"quote", "start", "end", "section", "page", "context"}
    shape = one.model_dump(include={"ticker", "label", "value", "unit", "shown", "source"})
    return shape | {"citations": [cited.model_dump(include=quoted) for cited in one.citations]}
