"""A planned claim's verdict by arithmetic, with its history and its projection."""

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from core.figures import caution
from core.figures.checks import COMPARE
from core.figures.figure import Check
from core.figures.undecided import Ambiguous, Missing, Undecided
from core.filings.document import Document
from core.formulas import tree
from core.formulas.describe import SYMBOLS
from core.formulas.parser import parse, parse_test
from core.formulas.tree import Call, Comparison, Node, Number
from core.history.series import RATES, History
from core.market.falsifiers import falsifier_odds
from core.memos import wording
from core.memos.analysis import measuring
from core.memos.analysis.commentary import commentary
from core.memos.analysis.findings import Finding, Measured, Projection
from core.memos.planning.phrasing import Tense, is_conditional
from core.memos.planning.plan import NOT_BY_THEN, Data, Planned, falsifier_of
from core.theses.thesis import Claim, Falsifier, Status
from core.verdicts.arithmetic import judge_by_arithmetic
from core.verdicts.verdict import Judge, Reason, Verdict

Shelves = Mapping[str, History]
"""Each company's history, by its ticker."""

# Two companies' quarters are at most this far apart, even if one has yet to report.
_COMPARABLE_DAYS = 200
_YEARLY = re.compile(r"(?i)\b(?:a|per|each|every) year|annual|yearly|y/y|yoy|cagr|digits?|compound")


def judge(planned: Planned, shelves: Shelves, months: int) -> Finding:
    """A planned claim's verdict, on the newest document that gives its figure."""
    documents = shelves[planned.ticker]
    if planned.data is Data.PRICES:
        why = "No filing can settle where a share price goes. The forecast gives the odds."
        return _unknown(planned, Reason.HYPOTHETICAL, why)
    if planned.rivalry:
        return _rivals(planned, shelves)
    if planned.rival:
        why = "It names two companies, and not one figure to compare them on."
        return _unknown(planned, Reason.AMBIGUOUS, why)
    if not documents:
        return _unknown(planned, Reason.NOT_DISCLOSED, f"There is no data on {planned.ticker}.")
    if planned.said and is_conditional(planned.said):
        why = "It says what would or might happen, which no reported figure can settle."
        return _unknown(planned, Reason.HYPOTHETICAL, why)
    if planned.year and (end := documents[0].period_end):
        planned = planned.but(months=12 * max(1, planned.year - end.year))
    asked = planned.claim if planned.said is None else Claim(id="", text=planned.said)
    verdict, used = _verdict(asked, documents)
    if verdict.reason:
        # What was planned as a formula's opposite means nothing if the names were no figures.
        guessed = planned.said is not None and planned.data is Data.FIGURES
        unread = guessed and verdict.reason is Reason.NEEDS_READING
        claim = planned.claim.but(falsifiers=()) if unread else planned.claim
        return Finding(planned=planned, claim=claim, verdict=verdict)
    claim = planned.claim
    if planned.said is not None:
        claim, verdict = _as_planned(planned, verdict, used)
    if used[0] is not documents[0]:
        assert verdict.figure
        period = verdict.figure.period_label
        older = f"The later data at hand lacks this figure, so it is tested on {period}."
        verdict = verdict.but(warnings=(*verdict.warnings, caution.assumed(older)))
    return with_figures(Finding(planned=planned, claim=claim, verdict=verdict), used, months)


def with_figures(finding: Finding, documents: History, months: int) -> Finding:
    """With the working, past and projection of the test that comes first in its verdict."""
    test = parse_test(finding.verdict.checks[0].test)
    with suppress(Undecided, ArithmeticError):
        sides = tuple(measuring.measure(side, documents) for side in measuring.sides_of(test))
        past = measuring.past_tests(finding.verdict.checks[0], documents)
        finding = finding.but(sides=sides, history=past)
    finding = finding.but(commentary=commentary(tree.items(test), documents[0]))
    if finding.verdict.checks[0].falsifier is not None or finding.planned.tense is Tense.NOW:
        return finding
    years = math.ceil((finding.planned.months or months) / 12)
    projected = measuring.projections(test, documents, years)
    check = finding.verdict.checks[0]
    ahead = _holds_ahead(test, check, projected)
    finding = finding.but(projections=tuple(projected), holds_ahead=ahead)
    if finding.planned.tense is Tense.COMES and ahead not in (None, check.holds):
        now, then = ("does not meet", "would") if ahead else ("meets", "would not")
        latest, coming = check.figure.period_label, projected[0].period_label
        why = f"{latest} {now} it, but at the latest pace {coming} {then}."
        undecided = {"status": Status.UNKNOWN, "reason": Reason.HYPOTHETICAL, "explanation": why}
        return finding.but(verdict=finding.verdict.but(**undecided))
    if finding.planned.tense is Tense.COMES and finding.planned.months and check.holds:
        why = f"{check.figure.period_label} meets it, but its own period is not reported yet."
        undecided = {"status": Status.UNKNOWN, "reason": Reason.HYPOTHETICAL, "explanation": why}
        return finding.but(verdict=finding.verdict.but(**undecided))
    return finding


def with_odds(finding: Finding, documents: History) -> Finding:
    """With the odds of each unmet falsifier whose figure has history enough."""
    if finding.planned.rival or not any(check.room for check in finding.verdict.checks):
        return finding
    found = falsifier_odds(finding.claim, documents, seed=0)
    return finding.but(odds=tuple(o for o in found if o.probability is not None and not o.met))


def _verdict(claim: Claim, history: History) -> tuple[Verdict, History]:
    """The verdict, and the history from the document that gave it."""
    undecided = []

    def on_first(since: History) -> tuple[Verdict, History]:
        verdict = judge_by_arithmetic(claim, since[0], since[1:])
        if verdict.reason in (None, Reason.AMBIGUOUS) or verdict.checks:
            return verdict, since
        undecided.append(verdict)
        raise Missing(verdict.explanation)

    with suppress(Missing):
        return history.newest(on_first, recent=True)
    # Data without text cannot say that a filing is silent.
    return next((v for v in undecided if v.reason is Reason.NEEDS_READING), undecided[0]), history


def _as_planned(
    planned: Planned, read: Verdict, documents: Sequence[Document]
) -> tuple[Claim, Verdict]:
    """The claim with the formula that its words were read as, and that formula's opposite."""
    test, assumed = _a_year(parse_test(read.checks[0].test), planned)
    test = tree.negate(test) if planned.denied else test
    falsifier = falsifier_of(test, planned.tense)
    claim = planned.claim.but(test=tree.write(test), falsifiers=(falsifier,))
    tested = claim if falsifier.test else claim.but(falsifiers=())
    verdict = judge_by_arithmetic(tested, documents[0], documents[1:])
    warnings = tuple(
        dict.fromkeys([*map(caution.assumed, assumed), *read.warnings, *verdict.warnings])
    )
    return claim, verdict.but(warnings=warnings)


def _a_year(test: Node, planned: Planned) -> tuple[Node, list[str]]:
    """ "Doubles in five years" is a rate of 14.9% a year."""
    match test:
        case Comparison(left=Call("growth", option=None), right=Number(total, "percent")) if (
            planned.tense is Tense.COMES
            and (months := planned.months or 0) > 12
            and total > -100
            and total
            and not _YEARLY.search(planned.said or "")
        ):
            rate = round(((1 + total / 100) ** (Decimal(12) / months) - 1) * 100, 1)
            assumed = f"{total:,}% over {wording.horizon(months)} is read as {rate}% a year."
            return replace(test, right=Number(rate, "percent")), [assumed]
    return test, []


def _holds_ahead(test: Node, check: Check, projected: Sequence[Projection]) -> bool | None:
    """None for a test of growth, which a projection at the latest growth could only repeat."""
    sides = measuring.sides_of(test)
    if not isinstance(test, Comparison) or test.left != sides[0] or len(projected) != len(sides):
        return None
    if any(measuring.line_of(side) != side for side in sides):
        return None
    values = [*(one.value for one in projected), float(check.threshold or 0)]
    return bool(COMPARE[test.operator](*values[:2]))


def _rivals(planned: Planned, shelves: Shelves) -> Finding:
    rivalry = planned.rivalry
    assert rivalry and planned.rival
    asked = ((planned.ticker, parse(rivalry.own)), (planned.rival, parse(rivalry.theirs)))
    try:
        own, theirs = (_of(ticker, node, shelves) for ticker, node in asked)
        if own.quarters != theirs.quarters and own.figure.unit not in RATES:
            own, theirs = (_of(ticker, Call("ttm", (node,)), shelves) for ticker, node in asked)
        _must_be_comparable(own, theirs)
    except Undecided as failure:
        reason = Reason.AMBIGUOUS if isinstance(failure, Ambiguous) else Reason.NOT_DISCLOSED
        return _unknown(planned, reason, str(failure))

    def reads(operator: str) -> str:
        return f"{own.name} {SYMBOLS.get(operator, operator)} {theirs.name}"

    holds = bool(COMPARE[rivalry.operator](own.figure.value, theirs.figure.value))
    refuted = not holds and planned.tense is not Tense.COMES
    opposite = Falsifier(text=reads(tree.OPPOSITE[rivalry.operator]))
    falsifier = NOT_BY_THEN if planned.tense is Tense.COMES else opposite
    check = Check(
        falsifier=None,
        test=f"{rivalry.own} {rivalry.operator} {rivalry.theirs}",
        read_as=reads(rivalry.operator),
        figure=own.figure,
        holds=holds,
        bound=f"{SYMBOLS.get(rivalry.operator, rivalry.operator)} {theirs.figure.shown}",
        threshold=theirs.figure.value,
    )
    periods = [
        f"{ticker}'s {one.figure.period_label} ended on {wording.day(one.figure.period_end)}"
        for (ticker, _), one in zip(asked, (own, theirs), strict=True)
    ]
    differ = own.quarters != theirs.quarters or own.figure.period_end != theirs.figure.period_end
    apart = f"The periods differ: {periods[0]}, and {periods[1]}."
    verdict = Verdict(
        status=Status.SUPPORTED
        if holds
        else Status.POSSIBLY_INVALIDATED
        if refuted
        else Status.WEAKENED,
        falsifier=falsifier.text if refuted else None,
        by=Judge.ARITHMETIC,
        explanation=" ".join(
            f"{m.name}, {m.figure.period_label}: {m.figure.working}." for m in (own, theirs)
        ),
        warnings=(
            *map(caution.assumed, filter(None, (rivalry.assumed, apart * differ))),
            *own.notes,
            *theirs.notes,
        ),
        figure=own.figure,
        checks=(check,),
        citations=(*own.citations, *theirs.citations),
    )
    claim = planned.claim.but(falsifiers=(falsifier,))
    return Finding(planned=planned, claim=claim, verdict=verdict, sides=(own, theirs))


def _of(ticker: str, node: Node, shelves: Shelves) -> Measured:
    if not shelves[ticker]:
        raise Undecided(f"There is no data on {ticker}.")
    try:
        measured = measuring.measure_newest(node, shelves[ticker])
    except Undecided as failure:
        kind = Ambiguous if isinstance(failure, Ambiguous) else Undecided
        raise kind(f"{ticker}: {failure}") from None

    def owned(one: Measured) -> Measured:
        name = f"{ticker} {wording.lowered(one.name, one.figure.formula)}"
        return one.but(name=name, reached=one.reached and owned(one.reached))

    return owned(measured)


def _must_be_comparable(own: Measured, theirs: Measured) -> None:
    one, other = own.figure, theirs.figure
    if one.unit != other.unit:
        raise Ambiguous(f"{one.shown} and {other.shown} are not in the same unit.")
    if abs((one.period_end - other.period_end).days) > _COMPARABLE_DAYS:
        raise Ambiguous(
            f"The latest figures end on {wording.day(one.period_end)} and "
            f"{wording.day(other.period_end)}, too far apart to compare."
        )


def _unknown(planned: Planned, reason: Reason, why: str) -> Finding:
    verdict = Verdict(status=Status.UNKNOWN, reason=reason, explanation=why)
    return Finding(planned=planned, claim=planned.claim, verdict=verdict)
