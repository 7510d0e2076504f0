"""Verdicts that code reaches by itself, on the filing's own figures."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.claims.measurable import looks_measurable
from core.figures import caution
from core.figures.checks import Tested
from core.figures.figure import Check
from core.figures.ledger import Ledger, ledger_of
from core.figures.mentions import may_be_disclosed
from core.figures.undecided import Ambiguous, Missing, TooClose, Undecided, Unnamed
from core.filings.document import Document
from core.formulas import describe, tree
from core.formulas.parser import parse
from core.formulas.tree import Node
from core.theses.thesis import Claim, Status
from core.verdicts.conditions import ALONE, Condition, Others, conditions
from core.verdicts.timing import Waiting
from core.verdicts.verdict import Judge, Reason, Verdict
from core.vocabulary.measures import MEASURES, measure_printed


@dataclass(frozen=True, slots=True)
class Explained:
    """How one line is read, for its author."""

    read_as: str | None
    """None where it is left to a reader."""
    why: str | None = None
    """Then, which words stopped it."""


def judge_by_arithmetic(
    claim: Claim, document: Document, earlier: Sequence[Document] = (), others: Others = ALONE
) -> Verdict:
    """`earlier` is newest first, and is touched only for a period that the document lacks."""
    ledger = ledger_of(document)
    own, *falsifiers = conditions(claim, ledger, earlier, others)
    tested = [each.tested for each in (own, *falsifiers) if each.tested]
    untested = [each for each in falsifiers if each.tested is None]
    met = next((each for each in falsifiers if each.tested and each.tested.check.holds), None)
    verdict = Verdict(
        status=Status.UNKNOWN,
        checks=tuple(each.check for each in tested),
        untested=tuple(each.text for each in untested),
    )
    if met and met.tested:
        verdict = _decided(verdict, Status.POSSIBLY_INVALIDATED, met.tested, tested, untested)
        return verdict.but(falsifier=met.text, explanation=_explain(met.tested.check, "is met"))
    if isinstance(own.failure, Waiting):
        return _not_due(verdict, own.failure)
    if own.tested is None:
        reason, explanation = _why_not(own, document)
        is_lost = isinstance(own.failure, Unnamed) and tested
        reason = Reason.NEEDS_READING if is_lost else reason
        return verdict.but(reason=reason, explanation=explanation)
    status = Status.SUPPORTED if own.tested.check.holds else Status.WEAKENED
    verdict = _decided(verdict, status, own.tested, tested, untested)
    return _with_explanation(verdict, own.tested.check, untested)


def _with_explanation(verdict: Verdict, check: Check, untested: list[Condition]) -> Verdict:
    """A failed claim is left to a reader if "weakened" might understate it."""
    explanation = _explain(check, "holds" if check.holds else "does not hold")
    if not check.holds and any(_may_be_met(each) for each in untested):
        explanation += (
            " A falsifier with a threshold of its own could not be tested, and may be met."
        )
        return verdict.but(
            status=Status.UNKNOWN, reason=Reason.NEEDS_READING, by=None, explanation=explanation
        )
    return verdict.but(explanation=explanation)


def warm() -> None:
    """Build the vocabulary and compile its patterns, so that the first claim does not wait."""
    read_as(Claim(id="warm", text="Gross margin stays above 40% and FCF grows y/y"))
    for measure in MEASURES.values():
        measure_printed(measure.name, measure.kind)


def explain_reading(claim: Claim, document: Document | None = None) -> tuple[Explained, ...]:
    """How the claim is read, then each falsifier."""
    ledger = ledger_of(document) if document else None
    return tuple(_explained(each, ledger) for each in conditions(claim, ledger))


def read_as(claim: Claim, document: Document | None = None) -> tuple[str | None, ...]:
    return tuple(each.read_as for each in explain_reading(claim, document))


def no_longer_reported(
    claim: Claim, document: Document, baselines: Sequence[Document]
) -> str | None:
    """A warning, if the claim's line has gone from a report that would have had it."""
    ledger = ledger_of(document)
    if ledger is None or not (document.form or "").startswith(("10-K", "10-Q", "20-F", "40-F")):
        return None
    now = conditions(claim, ledger)[0]
    if not isinstance(now.failure, Unnamed):
        return None
    for baseline in baselines:
        before = ledger_of(baseline)
        if before is None or before.calendar.end >= ledger.calendar.end:
            continue
        if then := conditions(claim, before)[0].tested:
            figure = then.check.figure
            name = (
                describe.read_as(tree.items(tree.judged(now.test))[0]) if now.test else claim.text
            )
            yearly = (
                " It may be given only once a year."
                if before.calendar.annual > ledger.calendar.annual
                else ""
            )
            return (
                f"{name} is no longer reported: the {baseline.form or 'filing'} for "
                f"{figure.period_label} gave it ({figure.shown}), and this one does not.{yearly}"
            )
    return None


def _decided(
    verdict: Verdict,
    status: Status,
    deciding: Tested,
    tested: list[Tested],
    untested: list[Condition],
) -> Verdict:
    ordered = [deciding, *(each for each in tested if each is not deciding)]
    warnings = list(dict.fromkeys(warning for each in ordered for warning in each.warnings))
    for each in untested:
        why = str(each.failure) if isinstance(each.failure, Missing | Ambiguous) else ""
        why = str(each.refusal) if each.refusal and looks_measurable(each.text) else why
        warnings.append(caution.untested(each.text, why))
    return verdict.but(
        status=status,
        by=Judge.ARITHMETIC,
        figure=deciding.check.figure,
        citations=tuple(dict.fromkeys(cited for each in ordered for cited in each.citations)),
        warnings=tuple(warnings),
    )


def _explain(check: Check, outcome: str) -> str:
    what = "The claim" if check.falsifier is None else "The falsifier"
    period = check.figure.period_label[0].upper() + check.figure.period_label[1:]
    return f"{period}: {check.figure.working}. {what} ({check.read_as}) {outcome}."


def _may_be_met(falsifier: Condition) -> bool:
    """Whether "weakened" could be understating it, only because some words were not understood."""
    if falsifier.test is None:
        return looks_measurable(falsifier.text)
    if isinstance(falsifier.failure, Waiting):
        return False
    if isinstance(falsifier.failure, Missing):
        # A standard measure that the filing lacks is no doubt of ours. A label may be a mismatch.
        return any(item.measure is None for item in tree.items(falsifier.test))
    return not isinstance(falsifier.failure, TooClose) and falsifier.is_measurable


def _why_not(own: Condition, document: Document) -> tuple[Reason, str]:
    failure = own.failure
    if isinstance(failure, Ambiguous):
        return Reason.AMBIGUOUS, str(failure)
    if isinstance(failure, Missing):
        return Reason.NOT_DISCLOSED, str(failure)
    if own.test is None or type(failure) is Undecided:
        return Reason.NEEDS_READING, f"Arithmetic cannot settle it: {own.refusal or failure}"
    if not (own.is_written or own.is_measurable):
        return Reason.NEEDS_READING, f"Arithmetic cannot settle it: {_no_figure(own.test)}"
    item = failure.item if isinstance(failure, Unnamed) else tree.items(own.test)[0]
    reason = Reason.NEEDS_READING if may_be_disclosed(item, document) else Reason.NOT_DISCLOSED
    return reason, str(failure or "No figures could be read from this filing.")


def _explained(condition: Condition, ledger: Ledger | None) -> Explained:
    failure, horizon = condition.failure, condition.horizon
    if condition.tested:
        return Explained(condition.tested.check.read_as)
    if condition.test is None or (ledger and isinstance(failure, Unnamed)):
        return Explained(None, str(condition.refusal or failure))
    if not (condition.is_written or failure or condition.is_measurable):
        return Explained(None, _no_figure(condition.test))
    when = f", {horizon.words}" if horizon and horizon.words else ""
    return Explained(describe.read_as(condition.test) + when)


def _no_figure(test: Node) -> str:
    return f"“{max((item.name for item in tree.items(test)), key=len)}” is no standard measure."


def _not_due(verdict: Verdict, waiting: Waiting) -> Verdict:
    """With the latest figure, which shows how far there is to go."""
    verdict = verdict.but(reason=Reason.NOT_DUE, explanation=str(waiting))
    if (latest := waiting.latest) is None:
        return verdict
    figure = latest.check.figure
    name = describe.read_as(parse(figure.formula))
    explanation = f"{waiting} {name}, {figure.period_label}: {figure.working}."
    return verdict.but(explanation=explanation, figure=figure, citations=latest.citations)
