"""A model's verdict on what arithmetic left open, let through only by the gates."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from typing import Literal

from pydantic import Field

from core.evidence.modality import is_hypothetical
from core.figures import caution
from core.figures.caution import CautionKind
from core.filings.citation import Citation
from core.filings.document import Document
from core.record import Record
from core.services.model import Model, ModelFailed, Usage
from core.theses.thesis import Claim, Status
from core.verdicts.model import prompts
from core.verdicts.model.gates import Gate, Tripped, checked_prose, relied_on
from core.verdicts.model.retrying import through_gates
from core.verdicts.verdict import Judge, Reason, Verdict

READ_CHARACTERS = 5000
"""How much of a pack a model reads: about 1,000 tokens. Its tail seldom bears on the claim."""


# A model writes fields in order, so the evidence comes before the verdict that rests on it.
class Reading(Record):
    passages: list[int] = Field(description="The keys of the passages relied on")
    calculations: list[str] = Field(default_factory=list)
    explanation: str
    status: Literal["supported", "weakened", "possibly_invalidated", "unknown"]
    falsifier: int | None = Field(None, description="The number of the falsifier met, or null")
    reason: Literal["not_disclosed", "hypothetical", "conflicting", "ambiguous"] | None = Field(
        None, description="Null unless the status is unknown"
    )
    untested: list[int] = Field(description="The falsifiers that the passages say nothing about")


class SecondLook(Record):
    passages: list[int]
    finding: Literal["met", "only_possible", "not_met"]


def needs_model(measured: Verdict) -> bool:
    """Whether reading the pack could add anything to arithmetic's verdict."""
    if not measured.pack or measured.status is Status.POSSIBLY_INVALIDATED:
        return False
    if not measured.is_settled:
        return measured.reason is not Reason.CONFLICTING
    return bool(measured.untested)


async def judge_by_model(
    model: Model,
    claim: Claim,
    measured: Verdict,
    document: Document,
    usage: Usage,
    *,
    beliefs: Sequence[str] = (),
) -> Verdict:
    """`measured` is arithmetic's verdict, with its pack. Trouble with the model never raises."""
    if not needs_model(measured):
        return measured
    if measured.reason is Reason.AMBIGUOUS:
        # Unless the passages settle it, a person still gets arithmetic's readings to choose from.
        doubt = caution.remark(f"Arithmetic could not settle it. {measured.explanation}")
        unread = measured.but(reason=Reason.NEEDS_READING, warnings=(doubt, *measured.warnings))
        read = await judge_by_model(model, claim, unread, document, usage, beliefs=beliefs)
        return measured if read.status is Status.UNKNOWN else read
    shown = measured.but(pack=_best_of(measured.pack))
    verdict = await _read(model, claim, shown, document, usage, beliefs)
    return verdict.but(pack=measured.pack)


def _best_of(pack: Sequence[Citation]) -> tuple[Citation, ...]:
    """Its leading passages, and any later one in which the company has changed a number."""
    starts = accumulate((len(one.quote) + len(one.context or "") for one in pack), initial=0)
    placed = zip(pack, starts, strict=False)
    return tuple(one for one, start in placed if start < READ_CHARACTERS or one.revised)


async def _read(
    model: Model,
    claim: Claim,
    measured: Verdict,
    document: Document,
    usage: Usage,
    beliefs: Sequence[str],
) -> Verdict:
    instructions = prompts.TRIGGER_READING if claim.is_trigger else prompts.READING
    is_trigger, claim = claim.is_trigger, prompts.as_a_claim(claim)
    prompt = prompts.reading_prompt(claim, measured, document, beliefs)
    try:
        reading = await model.ask(Reading, instructions, prompt, usage)
        gates = partial(_gated, claim=claim, measured=measured, document=document)
        verdict = await through_gates(model, reading, gates, instructions, prompt, usage)
        if verdict.falsifier is not None:
            prompt = prompts.second_look_prompt(verdict.falsifier, measured.pack, document)
            look = await model.ask(SecondLook, prompts.SECOND_LOOK, prompt, usage)
            _confirm(look, measured.pack)
    except ModelFailed as failure:
        return _set_aside(measured, Reason.MODEL_FAILED, str(failure), None)
    except Tripped as tripped:
        why = f"The model's reading was set aside: {tripped}."
        return _set_aside(measured, tripped.gate.reason, why, tripped.gate)
    is_near = is_trigger and verdict.status is Status.WEAKENED  # A trigger is met or it is not.
    return verdict.but(status=Status.UNKNOWN, reason=Reason.AMBIGUOUS) if is_near else verdict


def _gated(reading: Reading, claim: Claim, measured: Verdict, document: Document) -> Verdict:
    status = Status(reading.status)
    cited = relied_on(reading.passages, measured.pack)
    met = _falsifier_met(reading, claim, measured)
    untested = _untested(reading, claim, measured, met) if cited else measured.untested
    warnings = tuple(
        one
        for one in measured.warnings
        if one.kind is not CautionKind.UNTESTED or one.item in untested
    )
    if measured.is_settled and met is None:
        # Arithmetic decided the claim, so the model's view of it is neither used nor shown.
        return measured.but(untested=untested, warnings=warnings)
    if not cited and status is not Status.UNKNOWN:
        raise Tripped(Gate.NO_CITATION)
    for check in measured.checks:
        opposite = Status.WEAKENED if check.holds else Status.SUPPORTED
        if check.falsifier is None and status is opposite:
            raise Tripped(Gate.OVERRULES_ARITHMETIC)
    explanation = checked_prose(
        reading.explanation,
        (*cited, *measured.citations),
        (check.figure for check in measured.checks),
        (prompts.describe(document),),
        claimed=(
            claim.text,
            *(falsifier.text for falsifier in claim.falsifiers),
            *(check.read_as for check in measured.checks),
        ),
        calculations=reading.calculations,
    )
    if status in (Status.WEAKENED, Status.POSSIBLY_INVALIDATED) and _only_suppose(cited):
        raise Tripped(Gate.HYPOTHETICAL)
    return measured.but(
        status=status,
        reason=Reason(reading.reason or Reason.AMBIGUOUS) if status is Status.UNKNOWN else None,
        falsifier=met,
        by=Judge.MODEL,
        explanation=explanation,
        citations=tuple({(c.filing, c.start): c for c in (*cited, *measured.citations)}.values()),
        untested=untested,
        warnings=warnings,
    )


def _falsifier_met(reading: Reading, claim: Claim, measured: Verdict) -> str | None:
    number = reading.falsifier or 0
    named = claim.falsifiers[number - 1] if 1 <= number <= len(claim.falsifiers) else None
    if reading.status != "possibly_invalidated":
        if named is not None and reading.status != "unknown":
            raise Tripped(Gate.SELF_CONTRADICTION)
        return None
    if named is None:
        raise Tripped(Gate.NO_FALSIFIER)
    if any(check.falsifier == number - 1 for check in measured.checks):
        raise Tripped(Gate.OVERRULES_ARITHMETIC)
    return named.text


def _untested(
    reading: Reading, claim: Claim, measured: Verdict, met: str | None
) -> tuple[str, ...]:
    """The falsifiers that neither arithmetic nor the reading could test."""
    counted = {check.falsifier for check in measured.checks}
    return tuple(
        falsifier.text
        for index, falsifier in enumerate(claim.falsifiers)
        if index not in counted
        and falsifier.text != met
        and (index + 1 in reading.untested or reading.status == "unknown")
    )


def _confirm(look: SecondLook, pack: Sequence[Citation]) -> None:
    cited = relied_on(look.passages, pack)
    if look.finding != "met" or _only_suppose(cited):
        raise Tripped(Gate.SECOND_LOOK)


def _only_suppose(cited: Sequence[Citation]) -> bool:
    return all(is_hypothetical(citation.quote) for citation in cited)


def _set_aside(measured: Verdict, reason: Reason, why: str, gate: Gate | None) -> Verdict:
    name = gate and gate.value
    if measured.is_settled:
        warning = caution.remark(f"{why} The verdict rests on arithmetic alone.")
        return measured.but(warnings=(*measured.warnings, warning), gate=name)
    return measured.but(reason=reason, explanation=why, gate=name, by=gate and Judge.MODEL)
