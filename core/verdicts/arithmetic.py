"""Verdicts that code reaches by itself, on the filing's own figures."""

from collections.abc import Sequence

from core.claims.measurable import looks_measurable
from core.figures import caution
from core.figures.checks import Tested
from core.figures.figure import Check
from core.figures.ledger import Ledger, ledger_of
from core.figures.mentions import figure_for, has_accounts, may_be_disclosed
from core.figures.undecided import (
    Ambiguous,
    Missing,
    NoComparative,
    NotDue,
    TooClose,
    ToRead,
    Undecided,
    Unnamed,
)
from core.filings.citation import Citation
from core.filings.document import Document
from core.formulas import describe, tree
from core.formulas.parser import parse
from core.theses.thesis import Claim, Status
from core.theses.watch import LineKind
from core.verdicts.lines.condition import Condition
from core.verdicts.lines.conditions import conditions
from core.verdicts.lines.kinds import WHY, kind_of_unread
from core.verdicts.lines.outside import NOTHING_OUTSIDE, Outside
from core.verdicts.lines.progress import progress_of
from core.verdicts.lines.sources import source_of
from core.verdicts.lines.timing import Waiting, due_period, years_of
from core.verdicts.lines.watching import watch_of, watches
from core.verdicts.verdict import Judge, Progress, Reason, Verdict
from core.vocabulary.measures import MEASURES, measure_printed


def judge_by_arithmetic(
    claim: Claim,
    document: Document,
    earlier: Sequence[Document] = (),
    outside: Outside = NOTHING_OUTSIDE,
) -> Verdict:
    """`earlier` is newest first, and is touched only for a period that the document lacks."""
    ledger = ledger_of(document)
    read = conditions(claim, document, earlier, outside)
    if claim.manual:
        read[0] = read[0].refused("is yours to judge")
    if claim.is_trigger:
        return _of_trigger(read[0], document)
    own, *falsifiers = read
    verdict = _of_claim(own, falsifiers, document)
    progress = _progress(own, claim, ledger, earlier) if ledger else None
    if progress and progress.working and verdict.reason is Reason.NOT_DUE:
        verdict = verdict.but(explanation=f"{verdict.explanation} {progress.working}")
    return verdict.but(progress=progress)


def _of_trigger(trigger: Condition, document: Document) -> Verdict:
    verdict, tested = Verdict(status=Status.UNKNOWN), trigger.tested
    if tested is None:
        return _undecided(verdict.but(untested=(trigger.text,)), trigger, [], document)
    is_met = tested.check.holds
    status = Status.POSSIBLY_INVALIDATED if is_met else Status.SUPPORTED
    return _decided(verdict, status, tested, [tested], []).but(
        checks=_of_figures([tested]),
        falsifier=trigger.text if is_met else None,
        explanation=_explain(tested.check, "is met" if is_met else "is not met", "trigger"),
    )


def _of_claim(own: Condition, falsifiers: list[Condition], document: Document) -> Verdict:
    tested = [each.tested for each in (own, *falsifiers) if each.tested]
    untested = [each for each in falsifiers if each.tested is None]
    met = next((each for each in falsifiers if each.tested and each.tested.check.holds), None)
    verdict = Verdict(
        status=Status.UNKNOWN,
        checks=_of_figures(tested),
        untested=tuple(each.text for each in untested),
    )
    if met and met.tested:
        verdict = _decided(verdict, Status.POSSIBLY_INVALIDATED, met.tested, tested, untested)
        return verdict.but(falsifier=met.text, explanation=_explain(met.tested.check, "is met"))
    if own.tested is None:
        return _undecided(verdict, own, untested, document)
    status = Status.SUPPORTED if own.tested.check.holds else Status.WEAKENED
    verdict = _decided(verdict, status, own.tested, tested, untested)
    return _with_explanation(verdict, own.tested.check, untested)


def _of_figures(tested: list[Tested]) -> tuple[Check, ...]:
    return tuple(each.check for each in tested if not each.check.figure.is_event)


def _undecided(
    verdict: Verdict, own: Condition, untested: list[Condition], document: Document
) -> Verdict:
    if latest := own.latest:
        verdict = verdict.but(figure=own.figure, citations=latest.citations)
    if isinstance(own.failure, Waiting):
        return verdict.but(reason=Reason.NOT_DUE, explanation=f"{own.failure}{_so_far(latest)}")
    if events := [cited for each in (own, *untested) for cited in each.to_read]:
        why = "The filing tells of an event. Whether that meets the line takes reading."
        citations = tuple(dict.fromkeys([*events, *verdict.citations]))
        return verdict.but(reason=Reason.NEEDS_READING, explanation=why, citations=citations)
    if own.test and own.failure and source_of(own.test) and not isinstance(own.failure, ToRead):
        return verdict.but(reason=_why_untested(own, untested), explanation=str(own.failure))
    kind, *others = (watch_of(each, ledger_of(document)).kind for each in (own, *untested))
    if not any(each.is_in_filings for each in (kind, *others)):
        return verdict.but(reason=Reason.NOT_DISCLOSED, explanation=WHY[kind])
    reason, explanation = _why_not(own, document)
    if not verdict.citations and (passage := _passage_to_read(own, document)):
        verdict, reason = verdict.but(citations=(passage,)), Reason.NEEDS_READING
    # With a falsifier tested or still to read, the filing may well speak of the claim too.
    is_open = isinstance(own.failure, Unnamed) and (verdict.checks or untested)
    return verdict.but(reason=Reason.NEEDS_READING if is_open else reason, explanation=explanation)


def _why_untested(own: Condition, untested: list[Condition]) -> Reason:
    """For a line whose source has said what it lacks."""
    if isinstance(own.failure, Ambiguous):
        return Reason.AMBIGUOUS
    if isinstance(own.failure, NotDue):
        return Reason.NOT_DUE
    is_open = any(each.test is None for each in untested)
    return Reason.NEEDS_READING if is_open else Reason.NOT_DISCLOSED


def _so_far(latest: Tested | None) -> str:
    if latest is None:
        return ""
    figure = latest.check.figure
    return f" {describe.read_as(parse(figure.formula))}, {figure.period_label}: {figure.working}."


def _progress(
    own: Condition, claim: Claim, ledger: Ledger, earlier: Sequence[Document]
) -> Progress | None:
    horizon, calendar = own.horizon, ledger.calendar
    if own.test is None or horizon is None or not (horizon.words or horizon.period):
        return None
    due = due_period(horizon, claim.written, calendar)
    if not horizon.waits:
        progress = progress_of(own.test, None, ledger, earlier)
        return progress and progress.but(due=due and str(due))
    return progress_of(own.test, due, ledger, earlier, years_of(horizon, due, calendar))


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


def read_as(claim: Claim, document: Document | None = None) -> tuple[str | None, ...]:
    """How the claim is read, then each falsifier. None where it is left to a reader."""
    return tuple(each.read_as for each in watches(claim, document))


def no_longer_reported(
    claim: Claim, document: Document, baselines: Sequence[Document]
) -> str | None:
    """A warning, if the claim's line has gone from a report that would have had it."""
    ledger = ledger_of(document)
    if ledger is None or not document.is_periodic:
        return None
    now = conditions(claim, document)[0]
    if not isinstance(now.failure, Unnamed):
        return None
    for baseline in baselines:
        before = ledger_of(baseline)
        if before is None or before.calendar.end >= ledger.calendar.end:
            continue
        if then := conditions(claim, baseline)[0].tested:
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
        why = str(each.failure) if isinstance(each.failure, Missing | Ambiguous | ToRead) else ""
        why = str(each.refusal) if each.refusal and looks_measurable(each.text) else why
        warnings.append(caution.untested(each.text, why))
    figure = deciding.check.figure
    citations = [cited for each in ordered for cited in each.citations]
    citations += [cited for each in untested for cited in each.to_read]
    return verdict.but(
        status=status,
        by=Judge.RULE if figure.is_event else Judge.ARITHMETIC,
        figure=None if figure.is_event else figure,
        citations=tuple(dict.fromkeys(citations)),
        warnings=tuple(warnings),
    )


def _explain(check: Check, outcome: str, kind: str = "falsifier") -> str:
    what = "The claim" if check.falsifier is None else f"The {kind}"
    if check.figure.is_event:
        return f"{check.figure.period}: {check.figure.working}. {what} {outcome}."
    period = check.figure.period_label[0].upper() + check.figure.period_label[1:]
    return f"{period}: {check.figure.working}. {what} ({check.read_as}) {outcome}."


def _may_be_met(falsifier: Condition) -> bool:
    """Whether "weakened" could be understating it, only because some words were not understood."""
    if falsifier.test is None:
        is_its_own = kind_of_unread(falsifier.text, None) is LineKind.READING
        return is_its_own and looks_measurable(falsifier.text)
    if isinstance(falsifier.failure, Waiting | ToRead):
        return False
    if isinstance(falsifier.failure, Missing):
        # A standard measure that the filing lacks is no doubt of ours. A label may be a mismatch.
        return any(item.measure is None for item in tree.items(falsifier.test))
    return not isinstance(falsifier.failure, TooClose) and falsifier.is_measurable


def _passage_to_read(own: Condition, document: Document) -> Citation | None:
    """Where the filing states a figure that no line gave."""
    if not (own.test and tree.items(own.test) and (own.is_written or own.is_measurable)):
        return None
    if isinstance(own.failure, Unnamed):
        return figure_for(own.failure.item, document)
    if own.failure and type(own.failure) is not Missing:
        return None
    item, is_report = tree.items(own.test)[0], has_accounts(document)
    # Accounts give a standard measure for every period that the filing has at all.
    return figure_for(item, document, unread=is_report) if item.name or not is_report else None


def _why_not(own: Condition, document: Document) -> tuple[Reason, str]:
    failure = own.failure
    if isinstance(failure, Ambiguous):
        return Reason.AMBIGUOUS, str(failure)
    if isinstance(failure, NoComparative):
        return Reason.NEEDS_READING, str(failure)
    if isinstance(failure, Missing):
        return Reason.NOT_DISCLOSED, str(failure)
    if own.test is None or type(failure) in (Undecided, ToRead) or not tree.items(own.test):
        return Reason.NEEDS_READING, f"Arithmetic cannot settle it. {own.why_unread}"
    if not (own.is_written or own.is_measurable):
        return Reason.NEEDS_READING, f"Arithmetic cannot settle it. {own.why_unread}"
    item = failure.item if isinstance(failure, Unnamed) else tree.items(own.test)[0]
    reason = Reason.NEEDS_READING if may_be_disclosed(item, document) else Reason.NOT_DISCLOSED
    return reason, str(failure or "No figures could be read from this filing.")
