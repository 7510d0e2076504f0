"""The real figures behind the beliefs of a pathway."""

from collections.abc import Sequence
from itertools import chain
from typing import TypeVar

from core.answers.figures import figures_asked
from core.beliefs.graph import Node
from core.beliefs.pathway import Cancelled, Pathway, Reading, Step
from core.claims.companies import Company
from core.claims.question_reading import read_question
from core.errors import ThesisError
from core.figures.figure import Figure
from core.filings.citation import Citation
from core.filings.filing import Filing
from core.formulas.describe import describe
from core.formulas.parser import parse
from core.runs.baselines import predecessors
from core.workflows.beliefs.market import market_measures, market_readings
from core.workflows.visible import Visible
from core.workflows.workbench import Workbench

_PER_NODE = 2
_CITATIONS = 3

T = TypeVar("T", Step, Cancelled)


async def overlay(
    bench: Workbench, visible: Visible, pathway: Pathway, ticker: str | None
) -> Pathway:
    """A claim gets its own company's figures, and a principle those of `ticker`."""
    nodes = [one.node for one in pathway.steps]
    # Of the cancelled, a claim's figure is the cause. A principle's would be noise.
    nodes += [one.node for one in pathway.cancelled if one.node.thesis]
    readings: dict[str, list[Reading]] = {node.id: [] for node in nodes}
    notes: list[str] = []
    for company, own in _by_company(nodes, ticker).items():
        held = await visible.filings_of(company, next((n.thesis for n in own if n.thesis), None))
        priced = {node.id: market_measures(node.measure or node.text) for node in own}
        try:
            for node in own:
                readings[node.id] = await _reviewed(node, visible, held)
                # "Price to earnings" must not be taken for a filing's earnings.
                if not readings[node.id] and not priced[node.id]:
                    readings[node.id] = await _filed(bench, node, company, held)
            if (wanted := set(chain(*priced.values()))) and bench.yahoo:
                market = await market_readings(bench.yahoo, company, wanted)
                for node_id, names in priced.items():
                    readings[node_id] += [market[name] for name in names if name in market]
        except ThesisError as trouble:
            notes.append(f"Some of {company}'s figures are missing. {trouble}")

    def with_readings(one: T) -> T:
        return one.but(readings=tuple(readings.get(one.node.id, ())))

    return pathway.but(
        ticker=ticker,
        steps=tuple(map(with_readings, pathway.steps)),
        cancelled=tuple(map(with_readings, pathway.cancelled)),
        notes=[*pathway.notes, *notes],
    )


def _by_company(nodes: list[Node], ticker: str | None) -> dict[str, list[Node]]:
    found: dict[str, list[Node]] = {}
    for node in nodes:
        if company := node.ticker or ticker:
            found.setdefault(company, []).append(node)
    return found


async def _reviewed(node: Node, visible: Visible, held: Sequence[Filing]) -> list[Reading]:
    """The figure that a claim's state rests on, unless it holds and a later report is in."""
    holding = await visible.store.theses.get(node.thesis) if node.thesis else None
    claim = node.id.partition("/")[2]
    standing = visible.version(holding.head).standings.get(claim) if holding else None
    if not holding or not standing or not standing.checks:
        return []
    if not node.refuted and any(one.is_periodic and standing.filing.precedes(one) for one in held):
        return []
    met = [check for check in standing.checks if check.falsifier is not None and check.holds]
    figure = (met or standing.checks)[0].figure
    return [_reading(holding.ticker, figure, standing.citations, standing.filing)]


async def _filed(
    bench: Workbench, node: Node, ticker: str, held: Sequence[Filing]
) -> list[Reading]:
    if not held:
        return []
    latest = next((one for one in held if one.is_periodic), held[0])
    history = await bench.histories.behind(latest, predecessors(latest, held), 0)
    wanted = read_question(node.measure or node.text, [Company(ticker=ticker, name=latest.company)])
    found = await bench.workers.run(lambda: figures_asked(wanted, ticker, history).figures)
    own = [one for one in found if any(row.filing == latest.digest for row in one.citations)]
    return [_reading(ticker, one.figure, one.citations, latest) for one in own[:_PER_NODE]]


def _reading(ticker: str, figure: Figure, cited: Sequence[Citation], filing: Filing) -> Reading:
    return Reading(
        ticker=ticker,
        label=f"{describe(parse(figure.formula))}, {figure.period_label}",
        shown=figure.shown,
        source=f"{filing.title}, {cited[0].section}" if cited else filing.title,
        value=float(figure.value),
        unit=figure.unit,
        filing=filing,
        citations=tuple(cited[:_CITATIONS]),
    )
