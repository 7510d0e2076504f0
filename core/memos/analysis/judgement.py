"""A planned claim's verdict by arithmetic, with its history and its projection."""

import math
from collections.abc import Sequence
from contextlib import suppress

from core.claims.grammar.refusals import Obstacle
from core.claims.horizon import Timing
from core.figures import caution
from core.figures.figure import Check
from core.figures.ledger import ledger_of
from core.figures.outcomes import COMPARE
from core.figures.undecided import Missing, Undecided
from core.formulas import tree
from core.formulas.parser import parse_test
from core.formulas.tree import Comparison, Node
from core.history.peers import NO_ONE_FIGURE, Peers, company_of
from core.history.series import History
from core.market.falsifiers import falsifier_odds
from core.memos.analysis import measuring
from core.memos.analysis.commentary import commentary
from core.memos.analysis.findings import Finding, Projection
from core.memos.analysis.measure import Measured, measure, measure_newest
from core.memos.planning.plan import NOT_BY_THEN, Data, Planned, falsifier_of
from core.text import wording
from core.theses.thesis import Claim, Status
from core.verdicts.arithmetic import judge_by_arithmetic
from core.verdicts.lines.condition import Condition
from core.verdicts.lines.conditions import conditions
from core.verdicts.lines.outside import Outside
from core.verdicts.lines.sources import source_of
from core.verdicts.lines.timing import Waiting, due_period
from core.verdicts.verdict import Reason, Verdict


def judge(
    planned: Planned, histories: Peers, months: int, outside: Outside | None = None
) -> Finding:
    """The verdict that a check would give, on the newest document that has the claim's figure.

    `outside` is what a thesis's lines may turn on besides.
    """
    history, others = histories[planned.ticker], outside or Outside(planned.companies, histories)
    asked = planned.claim
    if planned.said is not None:
        asked = asked.but(text=planned.said, falsifiers=())
    own = conditions(asked, None, outside=others)[0]
    history = history.trusted_on(own.test) if own.test and not planned.rival else history
    if beyond := _beyond_figures(planned, own, history):
        return Finding(planned=planned, claim=planned.claim, verdict=beyond)
    verdict, used = _verdict(asked, history, others)
    finding = Finding(planned=planned, claim=planned.claim, verdict=verdict)
    if verdict.reason:
        return _undecided(finding, asked, used, months)
    if planned.said is not None:
        finding = _with_its_opposite(finding, used, others)
    if not verdict.checks:
        return finding
    if used[0] is not history[0] and verdict.figure:
        period = verdict.figure.period_label
        older = f"The later data at hand lacks this figure, so it is tested on {period}."
        warnings = (*finding.verdict.warnings, caution.assumed(older))
        finding = finding.but(verdict=finding.verdict.but(warnings=warnings))
    if planned.rival:
        return finding.but(sides=_of_each_company(finding, histories))
    return with_figures(finding, used, months)


def with_figures(
    finding: Finding, history: History, months: int, check: Check | None = None
) -> Finding:
    """With the working, past and projection of a test: by default, the first in its verdict."""
    is_decided, check = check is None, check or finding.verdict.checks[0]
    test = parse_test(check.test)
    if source_of(test):  # A guide, an event, a price or another company has no such past.
        return finding
    with suppress(Undecided, ArithmeticError):
        sides = tuple(measure(side, history) for side in measuring.sides_of(test))
        past = (
            measuring.past_tests(check, history)
            if is_decided and tree.undated(test) == test
            else ()
        )
        finding = finding.but(sides=sides, history=past)
    finding = finding.but(commentary=commentary(tree.items(test), history))
    if check.falsifier is not None or (horizon := finding.planned.horizon) is None:
        return finding
    projected = measuring.projections(test, history, _years(finding.planned, history, months))
    has_failed = horizon.timing is Timing.THROUGHOUT and not check.holds
    ahead = None if has_failed else _holds_ahead(test, check, projected)
    finding = finding.but(projections=tuple(projected), holds_ahead=ahead)
    if horizon.timing is not Timing.SOMETIME or ahead in (None, check.holds):
        return finding
    now, then = ("does not meet", "would") if ahead else ("meets", "would not")
    latest, coming = check.figure.period_label, projected[0].period_label
    why = f"{latest} {now} it, but at the latest pace {coming} {then}."
    verdict = finding.verdict.but(
        status=Status.UNKNOWN, reason=Reason.HYPOTHETICAL, explanation=why
    )
    return finding.but(verdict=verdict)


def with_odds(finding: Finding, documents: History) -> Finding:
    """With the odds of each unmet falsifier whose figure has history enough."""
    if finding.planned.rival or not any(check.room for check in finding.verdict.checks):
        return finding
    found = falsifier_odds(finding.claim, documents, seed=0)
    return finding.but(odds=tuple(o for o in found if o.probability is not None and not o.met))


def _beyond_figures(planned: Planned, own: Condition, history: History) -> Verdict | None:
    """Why no figure will settle it, if that is known before any is looked at."""
    reason = Reason.HYPOTHETICAL
    if planned.data is Data.PRICES:
        why = "No filing can settle where a share price goes. The forecast gives the odds."
    elif planned.said and own.refusal and own.refusal.obstacle is Obstacle.CONDITION:
        why = str(own.refusal)
    elif planned.rival and not (own.test and any(item.company for item in tree.items(own.test))):
        reason, why = Reason.AMBIGUOUS, NO_ONE_FIGURE
    elif not history:
        reason, why = Reason.NOT_DISCLOSED, f"There is no data on {planned.ticker}."
    else:
        return None
    return Verdict(status=Status.UNKNOWN, reason=reason, explanation=why)


def _verdict(claim: Claim, history: History, others: Outside) -> tuple[Verdict, History]:
    """The verdict, and the history from the document that gave it."""
    undecided = []

    def on_first(since: History) -> tuple[Verdict, History]:
        verdict = judge_by_arithmetic(claim, since[0], since[1:], others)
        if (
            verdict.is_settled
            or verdict.reason is Reason.AMBIGUOUS
            or verdict.checks
            or verdict.figure
        ):
            return verdict, since
        undecided.append(verdict)
        raise Missing(verdict.explanation)

    with suppress(Missing):
        return history.newest(on_first, recent=True)
    # Data without text cannot say that a filing is silent.
    return next((v for v in undecided if v.reason is Reason.NEEDS_READING), undecided[0]), history


def _undecided(finding: Finding, asked: Claim, history: History, months: int) -> Finding:
    planned, reason = finding.planned, finding.verdict.reason
    if planned.said is not None and reason is Reason.NEEDS_READING and planned.data is Data.FIGURES:
        # What was planned as a formula's opposite means nothing if the names were no figures.
        return finding.but(claim=finding.claim.but(falsifiers=()))
    if reason is not Reason.NOT_DUE or planned.rival:
        return finding
    waiting = conditions(asked, history[0], history[1:], Outside(planned.companies))[0].failure
    latest = waiting.latest if isinstance(waiting, Waiting) else None
    finding = finding.but(claim=_as_said(planned))
    return with_figures(finding, history, months, latest.check) if latest else finding


def _as_said(planned: Planned) -> Claim:
    """A claim with a date keeps its words, since a written formula would be tested at once."""
    return planned.claim.but(text=wording.capital(planned.said)) if planned.said else planned.claim


def _with_its_opposite(finding: Finding, history: History, others: Outside) -> Finding:
    """With the formula that its words were read as, and that formula's opposite as a falsifier."""
    read, planned = finding.verdict, finding.planned
    test, horizon = read.checks[0].test, planned.horizon
    falsifiers = (falsifier_of(str(planned.said), parse_test(test), horizon),)
    claim = _as_said(planned) if horizon and horizon.words else planned.claim.but(test=test)
    claim = claim.but(falsifiers=falsifiers)
    tested = claim.but(falsifiers=()) if NOT_BY_THEN in falsifiers else claim
    verdict = judge_by_arithmetic(tested, history[0], history[1:], others)
    warnings = tuple(dict.fromkeys([*read.warnings, *verdict.warnings]))
    return finding.but(claim=claim, verdict=verdict.but(warnings=warnings))


def _of_each_company(finding: Finding, histories: Peers) -> tuple[Measured, ...]:
    def measured(side: Node) -> Measured:
        ticker = company_of(side) or finding.planned.ticker
        return owned(ticker, measure_newest(tree.of_company(side, None), histories[ticker]))

    def owned(ticker: str, one: Measured) -> Measured:
        name = f"{ticker} {wording.lowered(one.name, one.figure.formula)}"
        return one.but(name=name, reached=one.reached and owned(ticker, one.reached))

    return tuple(map(measured, measuring.sides_of(parse_test(finding.verdict.checks[0].test))))


def _years(planned: Planned, history: History, months: int) -> int:
    """How far to project: to the claim's own time, or else over the memo's horizon."""
    horizon, ledger = planned.horizon, ledger_of(history[0])
    due = (
        due_period(horizon, planned.claim.written, ledger.calendar) if horizon and ledger else None
    )
    if ledger and due and due.year:
        return max(1, due.year - ledger.calendar.year)
    return math.ceil(months / 12)


def _holds_ahead(test: Node, check: Check, projected: Sequence[Projection]) -> bool | None:
    """None for a test of growth, which a projection at the latest growth could only repeat."""
    sides = measuring.sides_of(test)
    if not isinstance(test, Comparison) or test.left != sides[0] or len(projected) != len(sides):
        return None
    if any(measuring.line_of(side) != side for side in sides):
        return None
    values = [*(one.value for one in projected), float(check.threshold or 0)]
    return bool(COMPARE[test.operator](*values[:2]))
