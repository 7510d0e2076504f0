"""A model's formula for a measurable claim that the grammar could not read.

The model sees the names of the filing's lines and none of their values, so it cannot fit a formula
to the answer. Code does the counting.
"""

import asyncio
from collections.abc import Sequence

from pydantic import Field

from core.claims.reader import horizon_of
from core.errors import BadInput
from core.figures import caution
from core.figures.catalog import LANGUAGE, line_items
from core.filings.document import Document
from core.formulas import tree
from core.formulas.parser import parse_test
from core.record import Record
from core.services.model import Model, ModelFailed, Usage
from core.theses.thesis import Claim, Status
from core.verdicts import prompts
from core.verdicts.arithmetic import judge_by_arithmetic
from core.verdicts.formula_checks import is_faithful, may_be_measurable
from core.verdicts.verdict import Reason, Verdict

WRITTEN_BY_MODEL = caution.remark(
    "A model wrote the formula. Check how it was read: approving keeps it."
)

# Throughout, a claim is sentence 0 and its falsifiers follow, as in `Tests`.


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
    """Arithmetic's verdict with the model's formulas, or None to leave `measured` as it is.

    Trouble with the model never raises.
    """
    wanted = _open_sentences(claim, measured)
    items = await asyncio.to_thread(line_items, document) if wanted else ()
    if not items:
        return None
    try:
        prompt = prompts.formula_prompt(claim, items, document)
        reply = await model.ask(Formulas, prompts.FORMULA + LANGUAGE, prompt, usage)
        written = _checked(reply, wanted, document)
        if not written:
            return None
        tests = tuple(written.get(place) for place in range(1 + len(claim.falsifiers)))
        verdict = await asyncio.to_thread(
            judge_by_arithmetic, claim.with_tests(tests), document, earlier
        )
        read_as = _read_as(verdict)
        if not written.keys() <= read_as.keys() or not _makes_sense(verdict):
            return None
        pairs = [(wanted[place], read_as[place]) for place in written]
        prompt = prompts.comparison_prompt(claim, pairs, document)
        if not (await model.ask(Comparison, prompts.COMPARISON, prompt, usage)).same:
            return None
    except (ModelFailed, BadInput):
        return None
    warnings = (WRITTEN_BY_MODEL, *verdict.warnings)
    return verdict.but(tests=tests, warnings=warnings, pack=measured.pack)


def _open_sentences(claim: Claim, measured: Verdict) -> dict[int, str]:
    """Those that look measurable, and that neither a person nor the grammar gave a formula."""
    if measured.status is Status.POSSIBLY_INVALIDATED or measured.reason in (
        Reason.AMBIGUOUS,
        Reason.CONFLICTING,
        Reason.NOT_DUE,
    ):
        return {}
    counted = _read_as(measured)
    sentences = [(claim.text, claim.test), *((f.text, f.test) for f in claim.falsifiers)]
    return {
        place: text
        for place, (text, test) in enumerate(sentences)
        if test is None and place not in counted and may_be_measurable(text) and not _waits(text)
    }


def _waits(text: str) -> bool:
    """Whether it is about a time to come, where a written formula would be tested at once."""
    horizon = horizon_of(text)
    return horizon is not None and horizon.waits


def _checked(reply: Formulas, wanted: dict[int, str], document: Document) -> dict[int, str]:
    """The formulas in our own spelling. One that fails spoils all: they share a subject."""
    company = f"{document.company or ''} {document.ticker or ''}"
    formulas = {
        place: parse_test(text.strip("` \n"))
        for place, text in enumerate([reply.claim, *reply.falsifiers])
        if place in wanted and text and text.strip().lower() not in ("", "null", "none")
    }
    if not all(is_faithful(node, wanted[place], company) for place, node in formulas.items()):
        return {}
    return {place: tree.write(node) for place, node in formulas.items()}


def _read_as(verdict: Verdict) -> dict[int, str]:
    return {
        0 if check.falsifier is None else check.falsifier + 1: check.read_as
        for check in verdict.checks
    }


def _makes_sense(verdict: Verdict) -> bool:
    """One figure that both affirms a claim and meets its falsifier means an inverted formula."""
    true = [check for check in verdict.checks if check.holds]
    affirming = {check.figure.formula for check in true if check.falsifier is None}
    refuting = {check.figure.formula for check in true if check.falsifier is not None}
    return verdict.status is not Status.UNKNOWN and not affirming & refuting
