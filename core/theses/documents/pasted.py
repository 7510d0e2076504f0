"""What was put in the form's two boxes: lines as the form asks for them, or a whole document."""

import re
from collections.abc import Sequence

from core.errors import BadInput
from core.text.sentences import sentences
from core.theses.documents import about, wording
from core.theses.documents.formats.markdown import read_markdown
from core.theses.documents.found import Found
from core.theses.documents.labels import NUMBERED_CLAIM, Role, role_of, split_label
from core.theses.documents.outline import Block, Kind, nest
from core.theses.documents.read import read_text
from core.theses.ids import ticker_key
from core.theses.thesis import Claim, Falsifier
from core.theses.typed import is_subordinate, read_claims, read_triggers, write_claims

_MARKDOWN = re.compile(r"(?m)^#{1,6} (?!of )|\*\*\w")
_PITCH_SENTENCES = 3


def read_box(text: str, shown: Sequence[Claim], ticker: str, *, of_triggers: bool) -> Found:
    """`shown` are the lines that the box opened with. Those left alone come back as they were."""
    known = {line.strip() for line in write_claims(shown).split("\n")}
    fresh = [line for line in text.splitlines() if line.strip() not in known]
    if _is_a_document("\n".join(line for line in fresh if not is_subordinate(line))):
        return _document(text, shown, ticker, of_triggers)
    lines = (read_triggers if of_triggers else read_claims)(text, shown)
    old = {line.text for line in shown}
    parts = (part for one in lines for part in ([one] if one.text in old else _sorted(one)))
    return Found(lines=tuple(parts))


def _is_a_document(text: str) -> bool:
    try:
        return bool(_MARKDOWN.search(text)) or any(map(_shows_it, nest(read_markdown(text)).walk()))
    except BadInput as refusal:
        raise BadInput(f"The text {refusal}") from None


def _shows_it(block: Block) -> bool:
    """Whether no one would type this as one claim."""
    text, role = block.text, role_of(block.text)
    if block.kind is Kind.HEADING:
        is_a_name = role not in (Role.UNKNOWN, Role.TOPIC) and not wording.is_statement(text)
        return is_a_name or role in (Role.TRIGGER, Role.CLAIM, Role.MIXED)
    label = split_label(text)[0]
    is_labelled = (
        about.ticker_given(text) or NUMBERED_CLAIM.match(text) or label.lower() == "thesis"
    )
    is_a_pitch = block.kind is Kind.TEXT and len(sentences(text)) >= _PITCH_SENTENCES
    return block.kind in (Kind.TABLE, Kind.FIELD) or bool(is_labelled) or is_a_pitch


def _document(text: str, shown: Sequence[Claim], ticker: str, of_triggers: bool) -> Found:
    kept = []
    for line in shown:
        written = re.compile(rf"(?m)^{re.escape(write_claims([line]))}$(?!\n\s+\S)")
        text, times = written.subn("", text, count=1)
        kept += [line] * times
    found = read_text(text, Role.TRIGGER if of_triggers else Role.CLAIM)
    if found[1:]:
        found = [one for one in found if ticker_key(one.ticker or "") == ticker_key(ticker)]
    if not found:
        raise BadInput("The text is about other companies. Post it with `@Thesis add`.")
    return found[0].but(lines=(*kept, *found[0].lines))


def _sorted(line: Claim) -> list[Claim]:
    """A typed line that says "sell if" is a trigger, whichever box it is in."""
    label, rest = split_label(line.text)
    said = ("", rest) if rest and role_of(label) is Role.TRIGGER else wording.trigger_in(line.text)
    if said is None:
        is_trigger = wording.has_an_action(line.text)
        return _as_triggers(line, [line.text]) if is_trigger else [line]
    before, feared = said
    if not before:
        return _as_triggers(line, wording.conditions(feared))
    if line.is_trigger:
        return [line]
    own = (Falsifier(text=text) for text in wording.conditions(feared))
    return [line.but(text=before, falsifiers=(*own, *line.falsifiers))]


def _as_triggers(line: Claim, texts: list[str]) -> list[Claim]:
    own = [line.but(text=text, is_trigger=True, falsifiers=()) for text in texts[:1]]
    own += [Claim(id="", text=text, is_trigger=True) for text in texts[1:]]
    return own + [Claim(id="", is_trigger=True, **one.model_dump()) for one in line.falsifiers]
