"""A pasted pitch as claims with falsifiers, for its author to edit."""

import asyncio
import re

from core.errors import BadInput
from core.figures.catalog import line_items
from core.filings.document import Document
from core.record import Record
from core.services.model import Model, Usage
from core.theses.plain import one_line
from core.theses.thesis import Claim, Falsifier
from core.verdicts.model import prompts
from core.verdicts.model.advice import gives_advice
from core.verdicts.model.gates import holds_link
from core.verdicts.model.numbers import unsourced_numbers

LONGEST_PITCH = 20_000
"""Characters, which with the line items stays within a context of 16,000 tokens."""
MOST_CLAIMS = 8
MOST_FALSIFIERS = 3
LONGEST_SENTENCE = 300

_WRONG_IF = re.compile(r"^(?:(?:i am|i'm|we are|we're) )?(?:wrong )?if\b:? ", re.IGNORECASE)


class PitchedClaim(Record):
    claim: str
    falsifiers: list[str]


class Pitch(Record):
    claims: list[PitchedClaim]


async def claims_from_pitch(
    model: Model, pitch: str, document: Document | None, usage: Usage
) -> tuple[Claim, ...]:
    """Claims without ids, which saving gives them. None at all if the text makes no claim.

    A sentence is dropped if it advises, links, or holds a number that the pitch does not.
    Raises ModelFailed.
    """
    if not pitch.strip():
        return ()
    if len(pitch) > LONGEST_PITCH:
        raise BadInput(
            f"The pitch is over {LONGEST_PITCH:,} characters long. Paste its main points."
        )
    items = await asyncio.to_thread(line_items, document) if document else ()
    reply = await model.ask(Pitch, prompts.PITCH, prompts.pitch_prompt(pitch, items), usage)
    claims: dict[str, Claim] = {}
    for pitched in reply.claims:
        text = one_line(pitched.claim)
        conditions = dict.fromkeys(_WRONG_IF.sub("", one_line(f)) for f in pitched.falsifiers)
        falsifiers = [Falsifier(text=f) for f in conditions if f != text and _passes(f, pitch)]
        if _passes(text, pitch):
            claim = Claim(id="", text=text, falsifiers=tuple(falsifiers[:MOST_FALSIFIERS]))
            claims.setdefault(text.casefold(), claim)
    return tuple(claims.values())[:MOST_CLAIMS]


def _passes(sentence: str, pitch: str) -> bool:
    return 0 < len(sentence) <= LONGEST_SENTENCE and not (
        gives_advice(sentence)
        or holds_link(sentence)
        or unsourced_numbers(sentence, (pitch, "0%; $0"))  # Zero is only a direction.
    )
