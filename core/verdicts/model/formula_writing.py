"""A model's formula for a measurable line that the grammar could not read.

The model sees the names of the filing's lines and none of their values, so it cannot fit a formula
to the answer. Code does the counting.
"""

import asyncio
from collections.abc import Sequence

from pydantic import Field

from core.claims.reader import horizon_of
from core.errors import BadInput
from core.figures.catalog import LANGUAGE, items_named, line_items, shortlist
from core.filings.document import Document
from core.formulas import tree
from core.formulas.parser import parse_test
from core.record import Record
from core.services.model import Model, ModelFailed, Usage
from core.theses.thesis import Claim, Status, Tests
from core.theses.watch import LineKind, Watch
from core.verdicts.arithmetic import judge_by_arithmetic
from core.verdicts.compiling import by_formulas, is_sound
from core.verdicts.model import prompts
from core.verdicts.model.formula_checks import has_threshold, is_faithful, may_be_measurable
from core.verdicts.verdict import Reason, Verdict

# Throughout, a place counts in `Claim.texts`: the claim or trigger is 0, and falsifiers follow.


class Formulas(Record):
    claim: str | None = Field(description="The claim's formula, or null")
    falsifiers: list[str | None] = Field(description="A formula or null for each, in order")


class Comparison(Record):
    differences: str
    same: bool


async def write_formula(
    model: Model,
    claim: Claim,
    measured: Verdict,
    document: Document,
    earlier: Sequence[Document],
    usage: Usage,
) -> Verdict | None:
    """Arithmetic's verdict with the model's formulas, or None to leave `measured` as it is."""
    places = open_places(claim, measured)
    tests = await ask_for_formulas(model, claim, places, document, earlier, usage)
    return await asyncio.to_thread(by_formulas, claim, tests or (), measured, document, earlier)


async def ask_for_formulas(
    model: Model,
    claim: Claim,
    places: Sequence[int],
    document: Document,
    earlier: Sequence[Document],
    usage: Usage,
) -> Tests | None:
    """For the texts at `places`, the formulas that passed every gate, which may be none of them.

    None if the model was not asked or gave no answer, so that it is worth asking another time.
    """
    items = await asyncio.to_thread(line_items, document) if places else ()
    if not items:
        return None
    asked, refused = prompts.as_a_claim(claim), (None,) * len(claim.texts)
    about = " ".join(claim.texts)
    if not (any(has_threshold(claim.texts[n]) for n in places) or items_named(about, items)):
        return refused
    try:
        prompt = prompts.formula_prompt(asked, shortlist(about, items), document)
        reply = await model.ask(Formulas, prompts.FORMULA + LANGUAGE, prompt, usage)
        tests = _checked(reply, claim, places, document)
        if not any(tests):
            return refused
        tested = claim.with_tests(tests)
        verdict = await asyncio.to_thread(judge_by_arithmetic, tested, document, earlier)
        if not is_sound(claim, tests, verdict):
            return refused
        read_as = {check.falsifier: check.read_as for check in verdict.checks}
        written = zip(claim.texts, claim.places, tests, strict=True)
        pairs = [(text, read_as[place]) for text, place, test in written if test]
        prompt = prompts.comparison_prompt(claim, pairs, document)
        agreed = await model.ask(Comparison, prompts.COMPARISON, prompt, usage)
    except ModelFailed:
        return None
    except BadInput:
        return refused
    return tests if agreed.same else refused


def unread_places(claim: Claim, watches: Sequence[Watch]) -> list[int]:
    """On saving: the texts left to a reader that look measurable, and were never asked about."""
    if _waits(claim.text):  # Its falsifiers may be about the same time to come.
        return []
    return [
        place
        for place in _measurable(claim)
        if watches[place].kind is LineKind.READING and not watches[place].asked_on
    ]


def open_places(claim: Claim, measured: Verdict) -> list[int]:
    """In a check: the texts that look measurable, and that arithmetic could not test."""
    if measured.status is Status.POSSIBLY_INVALIDATED or measured.reason in (
        Reason.AMBIGUOUS,
        Reason.CONFLICTING,
        Reason.NOT_DUE,
    ):
        return []
    counted = {check.falsifier for check in measured.checks}
    return [place for place in _measurable(claim) if claim.places[place] not in counted]


def _measurable(claim: Claim) -> list[int]:
    return [
        place
        for place, (text, test) in enumerate(zip(claim.texts, claim.tests, strict=True))
        if test is None and may_be_measurable(text) and not _waits(text)
    ]


def _waits(text: str) -> bool:
    """Whether it is about a time to come, where a written formula would be tested at once."""
    horizon = horizon_of(text)
    return horizon is not None and horizon.waits


def _checked(reply: Formulas, claim: Claim, places: Sequence[int], document: Document) -> Tests:
    """The formulas in our own spelling. One that fails spoils all: they share a subject."""
    company = f"{document.company or ''} {document.ticker or ''}"
    replies = reply.falsifiers if claim.is_trigger else [reply.claim, *reply.falsifiers]
    formulas = {
        place: parse_test(text.strip("` \n"))
        for place, text in enumerate(replies)
        if place in places and text and text.strip().lower() not in ("", "null", "none")
    }
    if not all(is_faithful(node, claim.texts[place], company) for place, node in formulas.items()):
        formulas = {}
    return tuple(
        tree.write(formulas[place]) if place in formulas else None
        for place in range(len(claim.texts))
    )
