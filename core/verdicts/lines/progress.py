"""How far a target has come, and what the rest of its time needs. Pace is never a verdict."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import partial

from core.figures.evaluate import Evaluator
from core.figures.latest import on_latest
from core.figures.ledger import Ledger
from core.figures.outcomes import compared, comparisons
from core.figures.shown import figure_of, meaning
from core.figures.spans import Span
from core.figures.undecided import Undecided
from core.figures.values import Value
from core.filings.document import Document
from core.formulas import tree
from core.formulas.periods import NamedPeriod
from core.formulas.tree import Call, Comparison, Node, Number
from core.guidance.matching import guide_beside
from core.text.display import show
from core.verdicts.verdict import Pace, Progress

# Within this share of what is needed, either way, a pace is on track.
_ON_TRACK = Decimal("0.1")


def progress_of(
    test: Node,
    due: NamedPeriod | None,
    ledger: Ledger,
    earlier: Sequence[Document],
    years: Decimal | None = None,
) -> Progress | None:
    """Of a test against a number. `years` is the time over which its change adds up, if it does."""
    span = ledger.calendar.named(due) if due else None
    goal = next(comparisons(tree.without(tree.undated(test), "year")), None)
    if goal is None or not isinstance(goal.right, Number):
        return None
    is_reported = span is not None and span.back >= 0
    line = Call("during", (goal.left,), str(due)) if is_reported else goal.left
    try:
        asked = replace(goal, left=line)
        (now, target), used, _ = on_latest(line, ledger, earlier, partial(compared, asked))
    except (Undecided, ArithmeticError):
        return None
    if used.trail.rivals:
        return None
    figure = figure_of(meaning(line, used.trail), now, ledger)
    progress = Progress(figure=figure, target=target.amount, due=str(due) if due else None)
    if due and not (is_reported or years):
        guided = Call("during", (meaning(line, used.trail),), str(due))
        progress = progress.but(guide=guide_beside(guided, ledger.document, earlier))
    with suppress(Undecided, ArithmeticError):
        if years:
            return _compounding(progress, goal, now, years)
        if span and not is_reported:
            return _on_the_way(progress, goal, now, span, used)
    return progress


def _on_the_way(
    progress: Progress, goal: Comparison, now: Value, due: Span, evaluator: Evaluator
) -> Progress:
    line = goal.left
    is_flow = now.kind in ("money", "per_share", "count") and bool(now.span and now.span.quarters)
    is_growth = isinstance(line, Call) and line.function == "growth" and line.option is None
    is_begun = -due.back < due.quarters and not (
        isinstance(line, Call) and line.function == "quarter"
    )
    if is_begun and (is_flow or (is_growth and now.unit == "percent")):
        return _rest_of_period(progress, goal, line, due, evaluator)
    if is_flow and due.quarters == 4 and not isinstance(line, Call):
        line = Call("ttm", (line,))
        now = evaluator.value(line, evaluator.calendar.latest)
        figure = figure_of(meaning(line, evaluator.trail), now, evaluator.ledger)
        progress = progress.but(figure=figure)
    return _path(progress, goal, line, now, Decimal(-due.back) / 4, evaluator)


def _path(
    progress: Progress,
    goal: Comparison,
    line: Node,
    now: Value,
    years: Decimal,
    evaluator: Evaluator,
) -> Progress:
    """The last year's change against the change a year that would get there."""
    gap = progress.target - now.amount
    progress = progress.but(needed=gap)
    before = evaluator.value(line, evaluator.calendar.latest.earlier(4))
    if now.kind in ("percent", "ratio") or min(now.amount, before.amount, progress.target) <= 0:
        unit = "points" if now.kind == "percent" else now.unit
        needed, so_far, scale = gap / years, now.amount - before.amount, now.scale
    else:
        needed = ((progress.target / now.amount) ** (1 / years) - 1) * 100
        unit, so_far, scale = "percent", (now.amount / before.amount - 1) * 100, 0
    need, had = (show(each, unit, scale, signed=True) for each in (needed, so_far))
    return _paced(
        progress,
        goal,
        so_far,
        needed,
        f"From {now.shown} it needs {need} a year; the last year's change was {had}.",
    )


def _compounding(progress: Progress, goal: Comparison, now: Value, years: Decimal) -> Progress:
    """For a change over several years: "doubles in five years" needs 14.9% a year."""
    if not tree.moves(goal.left):
        return progress
    total = progress.target
    needed = (
        ((1 + total / 100) ** (1 / years) - 1) * 100 if now.unit == "percent" else total / years
    )
    working = (
        f"It needs {show(needed, now.unit, now.scale, signed=True)} a year; the latest is "
        f"{now.shown}."
    )
    return _paced(progress.but(needed=needed), goal, now.amount, needed, working)


def _rest_of_period(
    progress: Progress, goal: Comparison, line: Node, due: Span, evaluator: Evaluator
) -> Progress:
    """What is left of the period, against last year's same stretch, which allows for seasons."""
    is_growth = isinstance(line, Call) and line.function == "growth"
    amount = tree.children(line)[0] if is_growth else line
    done = Span(0, due.quarters + due.back)
    so_far, last_so_far = (evaluator.value(amount, span) for span in (done, done.earlier(4)))
    grown, name = _growth(so_far.amount, last_so_far.amount), evaluator.calendar.label(done)
    progress = progress if is_growth else progress.but(needed=progress.target - so_far.amount)
    try:
        last_whole = evaluator.value(amount, due.earlier(4)).amount
    except Undecided:
        if is_growth:
            return _paced(progress, goal, grown, progress.target, f"{name} was {_signed(grown)}.")
        rest = replace(so_far, amount=progress.target - so_far.amount)
        return progress.but(working=f"{name} was {so_far.shown}; the rest needs {rest.shown}.")
    whole = last_whole * (1 + progress.target / 100) if is_growth else progress.target
    needed = _growth(whole - so_far.amount, last_whole - last_so_far.amount)
    rest_shown = show(whole - so_far.amount, so_far.unit, so_far.scale)
    working = f"{name} was {_signed(grown)}; the rest needs {rest_shown}, or {_signed(needed)} y/y."
    return _paced(
        progress.but(needed=needed) if is_growth else progress, goal, grown, needed, working
    )


def _growth(now: Decimal, before: Decimal) -> Decimal:
    if before <= 0:
        raise Undecided("Growth has no meaning on a base of zero or less.")
    return (now / before - 1) * 100


def _signed(percent: Decimal) -> str:
    return show(round(percent, 1), "percent", signed=True)


def _paced(
    progress: Progress, goal: Comparison, so_far: Decimal, needed: Decimal, working: str
) -> Progress:
    lead = (so_far - needed) * (1 if goal.operator[0] == ">" else -1)
    slack = abs(needed) * _ON_TRACK
    pace = Pace.AHEAD if lead > slack else Pace.BEHIND if lead < -slack else Pace.ON_TRACK
    return progress.but(pace=pace, working=working)
