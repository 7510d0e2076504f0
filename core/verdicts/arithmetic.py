"""Verdicts that code reaches by itself, on the filing's own figures."""

import re
from collections.abc import Sequence

from core.claims.grammar.sentence import looks_measurable
from core.figures import caution
from core.figures.checks import Tested
from core.figures.figure import Check
from core.figures.ledger import Ledger, ledger_of
from core.figures.mentions import may_be_disclosed
from core.figures.undecided import Ambiguous, Missing, TooClose, Unnamed
from core.filings.document import Document
from core.formulas import describe, tree
from core.formulas.tree import Node
from core.theses.thesis import Claim, Status
from core.verdicts.conditions import Condition, conditions
from core.verdicts.verdict import Judge, Reason, Verdict
from core.vocabulary.measures import MEASURES, measure_printed


def judge_by_arithmetic(
    claim: Claim, document: Document, earlier: Sequence[Document] = ()
) -> Verdict:
    """`earlier` is newest first, and is touched only for a period that the document lacks."""
    ledger = ledger_of(document)
    own, *falsifiers = conditions(claim, ledger, earlier)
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
    if own.tested is None:
        reason, explanation = _why_not(own, document)
        is_lost = isinstance(own.failure, Unnamed) and tested
        reason = Reason.NEEDS_READING if is_lost else reason
        return verdict.but(reason=reason, explanation=explanation)
    check = own.tested.check
    status = Status.SUPPORTED if check.holds else Status.WEAKENED
    verdict = _decided(verdict, status, own.tested, tested, untested)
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


def read_as(claim: Claim, document: Document | None = None) -> tuple[str | None, ...]:
    """How the claim is read, then each falsifier. None where it is left to a reader."""
    ledger = ledger_of(document) if document else None
    return tuple(_read_as(each, ledger) for each in conditions(claim, ledger))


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
    if isinstance(falsifier.failure, Missing):
        # A standard measure that the filing lacks is no doubt of ours. A label may be a mismatch.
        return any(item.measure is None for item in tree.items(falsifier.test))
    return not isinstance(falsifier.failure, TooClose) and _is_measurable(falsifier)


def _why_not(own: Condition, document: Document) -> tuple[Reason, str]:
    failure = own.failure
    if isinstance(failure, Ambiguous):
        return Reason.AMBIGUOUS, str(failure)
    if isinstance(failure, Missing):
        return Reason.NOT_DISCLOSED, str(failure)
    if own.test is None or not (own.is_written or _is_measurable(own)):
        return Reason.NEEDS_READING, str(failure) if own.test is None and failure else ""
    item = failure.item if isinstance(failure, Unnamed) else tree.items(own.test)[0]
    reason = Reason.NEEDS_READING if may_be_disclosed(item, document) else Reason.NOT_DISCLOSED
    return reason, str(failure or "No figures could be read from this filing.")


def _read_as(condition: Condition, ledger: Ledger | None) -> str | None:
    if condition.tested:
        return condition.tested.check.read_as
    if condition.test is None or (ledger and isinstance(condition.failure, Unnamed)):
        return None
    is_shown = condition.is_written or condition.failure or _is_measurable(condition)
    return describe.read_as(condition.test) if is_shown else None


def _is_measurable(condition: Condition) -> bool:
    """Without a filing's labels, "Morale improves" and "Cloud grows" differ only in their words."""
    test: Node | None = condition.test
    if test is None:
        return False
    items = tree.items(test)
    if not looks_measurable(condition.text) and any(
        len(item.name.split()) > 5 or re.search(r"(?<=\s)[a-z]+(?:ed|ly)\b", item.name)
        for item in items
    ):
        return False
    has_threshold = any(isinstance(node, tree.Number) and node.value for node in tree.walk(test))
    is_growth = re.search(
        r"(?i)grow|grew|y/y|yoy|q/q|declin|shrink|outpac|mix|slows|celerat|revenue|sales",
        condition.text,
    )
    return has_threshold or bool(is_growth) or all(item.measure for item in items)
