"""When a thesis's lines would have tripped, on only what was public at the time."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from core.figures.checks import run_test
from core.figures.figure import Check, Figure
from core.figures.spans import QUARTER_DAYS
from core.figures.undecided import Undecided
from core.formulas import tree
from core.formulas.parser import parse
from core.formulas.tree import Call
from core.history.reports import Report
from core.history.series import History
from core.text.wording import count
from core.theses.thesis import Claim
from core.theses.watch import LineKind, Watch
from core.verdicts.arithmetic import judge_by_arithmetic

QUARTERS = 12
"""How far a replay goes back from the latest report."""
# The smallest usual split, five for four, moves a figure by more than this.
_SPLIT = Decimal("0.15")


@dataclass(frozen=True, slots=True)
class Trial:
    """A line, tested on one past report."""

    check: Check
    report: Report
    earlier: History

    @property
    def tripped(self) -> bool:
        """Whether a falsifier or a trigger was met, or a claim did not hold."""
        return self.check.is_broken


@dataclass(frozen=True, slots=True)
class Replay:
    """The past of a claim, a falsifier or a trigger."""

    claim: Claim
    place: int
    """Among the claim's `texts`: 0 for the claim or trigger itself."""
    trials: tuple[Trial, ...] = ()
    """One for each period, oldest first."""
    why: str | None = None
    """Why there are no trials, or fewer than three years have."""

    @property
    def trips(self) -> list[Trial]:
        return [one for one in self.trials if one.tripped]

    @property
    def nearest(self) -> Check | None:
        """If it never tripped, the test that came closest."""
        checks = [one.check for one in self.trials if one.check.threshold is not None]
        if self.trips or len({one.figure.formula for one in checks}) != 1:
            return None
        # A nearness of 0 is a run of periods that had begun.
        return min(
            checks, key=lambda c: (c.nearness != 0, abs(c.figure.value - (c.threshold or 0)))
        )

    @property
    def summary(self) -> str:
        if not self.trials:
            return self.why or ""
        figures = [one.check.figure for one in self.trials]
        is_yearly = all(one.period.startswith("FY") for one in figures)
        noun = "year" if is_yearly else "report" if _is_to_date(self.trials) else "quarter"
        periods = count(len(figures), noun)
        if names := [one.check.figure.period_label for one in self.trips]:
            said = f"Would have tripped in {len(names)} of {periods}: {'; '.join(names)}"
            said = said if any("," in name for name in names) else said.replace(";", ",")
        else:
            said = f"Would have tripped: never, in {periods}"
        if near := self.nearest:
            said += f" (nearest: {near.figure.shown} in {near.figure.period_label})"
        return f"{said}. {self.why or ''}".strip()


def replay(claim: Claim, watches: Sequence[Watch], history: History) -> list[Replay]:
    """For each of the claim's texts that arithmetic watches. It opens files."""
    if not any(one.is_counted for one in watches):
        return []
    tested = claim.with_tests(tuple(one.test for one in watches))
    trials = list(_trials(tested, history))
    found = []
    for place, (watch, number) in enumerate(zip(watches, claim.places, strict=True)):
        if watch.kind is LineKind.TARGET:
            why = "It has a date, so past periods do not count against it."
            found.append(Replay(claim, place, why=why))
        elif watch.kind is LineKind.FIGURE:
            own = [one for one in trials if one.check.falsifier == number]
            found.append(_of_line(Replay(claim, place), own, history))
    return found


def _trials(claim: Claim, history: History) -> Iterator[Trial]:
    """Newest first."""
    latest = max((one.period_end for one in history.reports if one.period_end), default=date.min)
    for place, report in enumerate(history.reports):
        if report.period_end and _quarters(report.period_end, latest) < QUARTERS:
            # An amendment stands beside the period that it amends, though it came out later.
            earlier = [one for one in history[place:].earlier.reports if not _is_later(one, report)]
            before = History(earlier)
            verdict = judge_by_arithmetic(claim, report.document, before)
            yield from (Trial(check, report, before) for check in verdict.checks)


def _of_line(line: Replay, trials: list[Trial], history: History) -> Replay:
    if not trials:
        why = "No report that is held gives its figure."
        return replace(line, why=f"No history yet. {why if history else 'No report is held.'}")
    trials = _read_alike(trials, history)
    if any(one.check.figure.period.startswith("Q") for one in trials) and not _is_to_date(trials):
        trials = [_of_its_fourth_quarter(one) for one in trials]
    unsplit = _in_todays_shares(trials, history)
    note = (
        "Reports from before a split or a restatement are left out." if unsplit != trials else None
    )
    return replace(line, trials=_first_reported(unsplit), why=note)


def _is_to_date(trials: Sequence[Trial]) -> bool:
    """Whether checks test the line on the year to date, as they do a cash flow."""
    return any(one.check.figure.period.startswith(("H1", "9M")) for one in trials)


def _of_its_fourth_quarter(trial: Trial) -> Trial:
    """A line that is tested each quarter is tested on the last one too, and not on the year."""
    check, ledger = trial.check, trial.report.ledger
    if ledger and check.figure.period.startswith("FY"):
        test = tree.each_figure(parse(check.test), lambda figure: Call("quarter", (figure,)))
        with suppress(Undecided, ArithmeticError):
            found = run_test(test, ledger, trial.earlier, check.falsifier).check
            return replace(
                trial, check=found.but(figure=found.figure.but(formula=check.figure.formula))
            )
    return trial


def _read_alike(trials: Sequence[Trial], history: History) -> list[Trial]:
    """Those of the same lines as in the latest filing. The SEC's data may lack or mistake one."""
    printed = (one for one in trials if one.report.ledger and not one.report.ledger.is_data)
    test = parse(next(printed, trials[0]).check.test)
    trusted = history.trusted_on(test).reports
    return [
        one
        for one in trials
        if set(tree.items(parse(one.check.test))) == set(tree.items(test))
        and any(one.report is report for report in trusted)
    ]


def _in_todays_shares(trials: list[Trial], history: History) -> list[Trial]:
    """A threshold per share is in today's shares, and says nothing of those before a split."""
    figure = trials[0].check.figure if trials else None
    if not (figure and (figure.unit.endswith("_per_share") or _is_a_share_count(figure))):
        return trials
    points = (point for n in range(1, 5) for point in history.of(parse(figure.formula), n))
    today = {point.figure.period: point.figure.value for point in points}

    def is_unsplit(then: Figure) -> bool:
        now = today.get(then.period)
        return now is not None and abs(then.value - now) <= _SPLIT * abs(now)

    return [one for one in trials if is_unsplit(one.check.figure)]


def _is_a_share_count(figure: Figure) -> bool:
    return figure.unit == "count" and "shares" in figure.formula


def _first_reported(trials: Sequence[Trial]) -> tuple[Trial, ...]:
    """Oldest first. Of a release and its report, the first that tripped, or else the first."""
    by_quarter: dict[int, Trial] = {}
    for trial in reversed(trials):
        quarter = _quarters(trials[0].check.figure.period_end, trial.check.figure.period_end)
        if quarter not in by_quarter or trial.tripped > by_quarter[quarter].tripped:
            by_quarter[quarter] = trial
    return tuple(by_quarter[quarter] for quarter in sorted(by_quarter))


def _is_later(one: Report, than: Report) -> bool:
    return bool(one.public and than.public and one.public > than.public)


def _quarters(start: date, end: date) -> int:
    return round((end - start).days / QUARTER_DAYS)


@dataclass(frozen=True, slots=True)
class Backtest:
    lines: Sequence[Replay] = ()
    note: str | None = None
    """What the history lacks, and what to do about it."""

    def of(self, claim: Claim, place: int) -> str | None:
        """What is said under one of a claim's texts."""
        found = (one for one in self.lines if (one.claim.id, one.place) == (claim.id, place))
        return next((one.summary for one in found), None)
