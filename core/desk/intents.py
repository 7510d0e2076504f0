"""Recognising a request for a change among the things that people say to Thesis."""

import re
from dataclasses import dataclass

from core.theses.thesis import State, Status, TriggerState

_LONGEST = 2500
_LEAD_IN = r"(?:(?:please|hi|hello|hey|ok|let['’]?s|(?:can|could|would) you)\b[ ,!]*)*"
_STATES: dict[str, State] = {
    "weakened": Status.WEAKENED,
    "weak": Status.WEAKENED,
    "supported": Status.SUPPORTED,
    "possibly invalidated": Status.POSSIBLY_INVALIDATED,
    "invalidated": Status.POSSIBLY_INVALIDATED,
    "broken": Status.POSSIBLY_INVALIDATED,
    "not met": TriggerState.NOT_MET,
    "met": TriggerState.MET,
}
_ADD = re.compile(
    rf"{_LEAD_IN}add (?:an?other |a )?(?:new )?(claim|trigger)(?: (?:to|on|for) \$?([\w.-]+))?"
    r"(?: ?[:,]| [-–—]| that\b| saying\b|(?= )|$) ?(.*)",
    re.IGNORECASE,
)
_MARK = re.compile(
    rf"{_LEAD_IN}(?:mark|set|flag) (?:(.*?) )??(?:(?:as|to) )?({'|'.join(_STATES)})"
    r"(?:,? please)?[.!?]*",
    re.IGNORECASE,
)
_ALERT = re.compile(
    rf"{_LEAD_IN}(?:alert|notify|ping|warn) (?:me|us) (?:(if|when) )?(.*?)(?:,? please)?[.!?]*",
    re.IGNORECASE,
)
_PRICE = re.compile(
    r"(?:(?:on |for )?(?P<subject>\S+?)(?:['’]s)? )??(?:(?:the )?(?:(?:stock|shares?|price) )+)?"
    r"(?:(?:close|goe?|fall|drop|dip|trade|rise|get|break)s? |is |are )?"
    r"(?P<side>below|under|above|over) (?P<sign>[$€£])?(?P<level>\d+(?:,\d{3})*(?:\.\d+)?)"
    r"(?: (?:on|for|in) (?P<name>\S+))?",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class AddLine:
    text: str
    is_trigger: bool
    thesis: str | None = None


@dataclass(frozen=True, slots=True)
class Mark:
    words: str
    """What names the line, and perhaps its thesis. Empty, or "it", under a card."""
    state: State


@dataclass(frozen=True, slots=True)
class PriceAlert:
    side: str
    """`below` or `above`."""
    level: str
    sign: str | None = None
    """The currency's symbol, if one was typed."""
    thesis: str | None = None
    otherwise: AddLine | None = None
    """What it means if `thesis` names none: "if EPS falls below 2" is about no share price."""


Intent = AddLine | Mark | PriceAlert


def read_intent(said: str) -> Intent | None:
    """None for anything else, such as a question."""
    text = " ".join(said[:_LONGEST].split())
    if found := _ADD.fullmatch(text):
        line = re.sub(r"^[\"“]([^\"“”]*)[\"”]$", r"\1", found[3])
        return AddLine(line, found[1].lower() == "trigger", found[2])
    if found := _MARK.fullmatch(text.replace("_", " ")):
        return Mark(found[1] or "", _STATES[found[2].lower()])
    if found := _ALERT.fullmatch(text):
        return _alert(found[2], AddLine(found[2], is_trigger=True) if found[1] else None)
    return None


def _alert(condition: str, as_trigger: AddLine | None) -> Intent | None:
    price = _PRICE.fullmatch(condition)
    if price is None:
        return as_trigger
    subject = None if price["subject"] in ("it", "It") else price["subject"]
    side = "below" if price["side"].lower() in ("below", "under") else "above"
    name = price["name"] or subject
    if subject and price["name"]:
        return AddLine(condition[: price.end("level")], is_trigger=True, thesis=name)
    return PriceAlert(side, price["level"], price["sign"], name, as_trigger if subject else None)
