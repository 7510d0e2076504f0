"""A pathway and a suggested link as JSON. Scripts rely on these names."""

from typing import Any

from core.beliefs.file import link_data
from core.beliefs.graph import Node
from core.beliefs.pathway import Pathway, Reading
from core.beliefs.proposal import Suggestion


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
        "tensions": list(map(link_data, found.tensions)),
        "coherence": found.coherence,
        "settled": found.settled,
        "cycles": found.cycles,
        "tokens": found.tokens,
        "notes": found.notes,
    }


def suggestion_data(one: Suggestion) -> dict[str, Any]:
    ends = {"from": one.source.id, "to": one.target.id}
    return {"id": one.id, **ends, "type": one.type, "likeness": one.likeness}


def _node(node: Node) -> dict[str, Any]:
    return {"id": node.id, "text": node.text, "status": node.status}


def _reading(one: Reading) -> dict[str, Any]:
    quoted = {"quote", "start", "end", "section", "page", "context"}
    shape = one.model_dump(include={"ticker", "label", "value", "unit", "shown", "source"})
    return shape | {"citations": [cited.model_dump(include=quoted) for cited in one.citations]}
