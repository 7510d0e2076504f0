"""Any figure's history for any company, with no thesis."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from functools import partial

from core.charts.timeline import TimeAxis
from core.desk.backfill import Backfill
from core.desk.filings import Filings
from core.errors import BadInput, NotFound, OutsideFailure
from core.figures.items import title_of
from core.figures.latest import on_latest
from core.figures.lookup import figures_meant
from core.figures.spans import Calendar, Span
from core.figures.undecided import Ambiguous, Missing, Undecided
from core.filings.filing import Filing
from core.formulas.describe import read_as
from core.formulas.parser import parse
from core.formulas.tree import Node
from core.history.series import History, Point
from core.market.request import read_day
from core.record import Record
from core.text.wording import count, day, listed
from core.theses.access import Actor
from core.theses.ids import clean_ticker
from core.workflows.workbench import Workbench

_NAMED_GAPS, _MOST_ADJUSTMENTS = 8, 4


class Length(StrEnum):
    QUARTER = "quarter"
    YEAR = "year"


class FigureRequest(Record):
    ticker: str
    formula: str
    """Or plain words."""
    length: Length | None = None
    """By default quarters, or years if the figure has no quarters."""
    last: int | None = None
    as_of: date | None = None


@dataclass(frozen=True, slots=True)
class FigureHistory:
    ticker: str
    points: Sequence[Point]
    """Oldest first, and never empty."""
    notes: Sequence[str]
    """What is missing, and what to do about it."""
    filings: Sequence[Filing] = ()
    """The stored filings that the asker may see, to name and link the sources."""

    @property
    def title(self) -> str:
        return f"{self.ticker}: {read_as(parse(self.points[-1].figure.formula))}"

    def source(self, point: Point) -> str:
        """The forms that it was read from, and when the last of them was filed."""
        held = {one.digest for one in self.filings}
        forms = listed(list(dict.fromkeys(one.form or "Filing" for one in point.citations)))
        is_data = any(one.filing not in held for one in point.citations)
        filed = f", filed {point.public}" if point.public else ""
        return f"{forms}{filed}{' (companyfacts)' * is_data}"


def figure_request(
    ticker: str,
    formula: str,
    length: str | None = None,
    last: str | None = None,
    as_of: str | None = None,
) -> FigureRequest:
    """Read what was typed. Raises BadInput."""
    if length is not None and length.lower() not in list(Length):
        raise BadInput(f"“{length[:40]}” is no length of period. Use quarter or year.")
    if last is not None and not (last.isdecimal() and len(last) < 5 and int(last)):
        raise BadInput(f"“{last[:40]}” is no count of periods. Give one from 1 to 9999, such as 8.")
    return FigureRequest(
        ticker=clean_ticker(ticker),
        formula=formula,
        length=None if length is None else Length(length.lower()),
        last=None if last is None else int(last),
        as_of=None if as_of is None else read_day(as_of),
    )


class Figures:
    def __init__(self, bench: Workbench, filings: Filings, backfill: Backfill) -> None:
        self._bench = bench
        self._filings = filings
        self._backfill = backfill

    async def history(self, actor: Actor, request: FigureRequest) -> FigureHistory:
        """From the SEC's companyfacts, and the stored filings that the actor may see."""
        actor.must_be_ours()
        bench, ticker = self._bench, request.ticker
        # Words that name no figure are refused before EDGAR is asked.
        meant = await bench.workers.run(partial(figures_meant, request.formula, ticker))
        await self._backfill.for_figure(actor, ticker, meant[0], request.as_of)
        history = await bench.histories.of_company(ticker, actor.readers, request.as_of)
        if not history:
            raise await self._no_history(request, history.missing)
        points, notes = await bench.workers.run(partial(_read, request, history, actor.command))
        return FigureHistory(ticker, points, notes, await self._filings.held(actor, ticker))

    async def chart(self, found: FigureHistory) -> bytes:
        def draw() -> bytes:
            from core.charts.trend import draw_trend  # Only a chart should load matplotlib.

            ends = dict.fromkeys(found.points[n].figure.period_label for n in (0, -1))
            return draw_trend(found.title, " to ".join(ends), found.points)

        return await self._bench.workers.run(draw)

    async def _no_history(self, request: FigureRequest, missing: str | None) -> Exception:
        by_then = f" from {day(request.as_of)} or before" if request.as_of else ""
        nothing = f"There are no figures of {request.ticker}{by_then}."
        if missing and (edgar := self._bench.edgar):
            with suppress(OutsideFailure):
                await edgar.company(request.ticker)  # It raises NotFound for an unknown ticker.
            return OutsideFailure(f"{nothing} {missing}")
        step = "Try a later date." if request.as_of else "Add one of its filings."
        return NotFound(f"{nothing} {missing or step}")


def _read(request: FigureRequest, history: History, command: str) -> tuple[list[Point], list[str]]:
    """The points of the first reading that the history has, and what should be said of them."""
    ledgers = (one.ledger for one in history.reports if one.ledger)
    printed = next((one for one in ledgers if not one.is_data), None)
    failures: list[tuple[Node, str]] = []
    for node in figures_meant(request.formula, request.ticker, printed):
        try:
            calendar, doubts = history.newest(partial(_tried, node))
        except (Undecided, ArithmeticError) as failure:
            failures.append((node, _of_reports(failure) if isinstance(failure, Undecided) else ""))
            continue
        if points := _points(node, history, request):
            lacking = _lacking(points, history, calendar, request.last)
            notes = [*doubts, *_adjustments(points), *lacking, history.missing]
            return points, list(filter(None, notes))
        by = f" by the {request.length}" if request.length else ""
        failures.append((node, f"No report gives it{by}."))
    node, why = failures[0]
    step = history.missing or (
        "The SEC's data has only a company's standard lines. For a segment or a measure of its "
        f"own, check that its reports use this name, or add a release with `{command} check`."
    )
    said = (f"There is no history of “{read_as(node)}” for {request.ticker}.", why, step)
    raise NotFound(" ".join(filter(None, said)))


def _of_reports(failure: Undecided) -> str:
    """Its message, for somebody who gave no filing."""
    return (
        str(failure).replace("the filing", "its reports").replace("The filing", "Its last report")
    )


def _tried(node: Node, history: History) -> tuple[Calendar, list[str]]:
    """The first report's calendar, and a note on each name that fits several of its lines."""
    if (ledger := history.reports[0].ledger) is None:
        raise Missing("No figures could be read.")
    # A figure with no meaning in the latest period, such as growth on a loss, may have a past.
    doubts = []
    with suppress(Ambiguous, ArithmeticError):
        _, evaluator, _ = on_latest(
            node, ledger, history.earlier, lambda e, span: e.value(node, span)
        )
        for ways in evaluator.trail.rivals.values():
            first, *others = dict.fromkeys(f"“{title_of(way)}”" for way in ways)
            doubts += [f"Read as {first}. The name also fits {listed(others)}."] * bool(others)
    return ledger.calendar, doubts


def _points(node: Node, history: History, request: FigureRequest) -> list[Point]:
    lengths = (
        (1, 4, None) if request.length is None else (4 if request.length is Length.YEAR else 1,)
    )
    found = (history.of(node, length, last=request.last) for length in lengths)
    return next(filter(None, found), [])


def _adjustments(points: Sequence[Point]) -> list[str]:
    """What was restated, adjusted or assumed."""
    notes = list(dict.fromkeys(note for one in reversed(points) for note in one.notes))
    if recast := [one.figure.period_label for one in points if one.recast]:
        notes.insert(0, f"Up to {recast[-1]}, figures are from before a restatement of the line.")
    return notes[:_MOST_ADJUSTMENTS]


def _lacking(
    points: Sequence[Point], history: History, calendar: Calendar, last: int | None
) -> list[str]:
    """The periods that have no figure: between the points, and after them."""
    latest = points[-1]
    axis = TimeAxis.of([one.period.end for one in points], latest.quarters)
    back = calendar.quarters_since(latest.period.end)
    ends = (one.period_end for one in history.reports if one.period_end)
    newest = back - calendar.quarters_since(max(ends, default=latest.period.end))
    places = [*axis.gaps, *range(axis.step, newest + 1, axis.step)]
    names = [calendar.label(Span(back - n, latest.quarters or 1)) for n in places]
    if more := len(names[_NAMED_GAPS:]):
        names[_NAMED_GAPS:] = [count(more, "later period")]
    notes = [f"There is no comparable figure for {listed(names)}."] if names else []
    if last and len(points) < last:
        notes.append(f"No earlier figure than {points[0].figure.period_label} is known.")
    return notes
