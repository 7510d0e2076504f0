"""The checks that a model's words must pass before anyone sees them."""

import re
from collections.abc import Iterable, Sequence
from enum import StrEnum

from core.errors import BadInput
from core.evidence.instructions import addresses_a_model, without_instructions
from core.figures.figure import Figure
from core.filings.citation import Citation
from core.verdicts.model.advice import gives_advice
from core.verdicts.model.calculator import MOST_CALCULATIONS, calculate
from core.verdicts.model.numbers import Kind, numbers_in, unsourced_numbers
from core.verdicts.verdict import Reason


class Gate(StrEnum):
    NO_CITATION = "no_citation"
    OUTSIDE_PACK = "outside_pack"
    INSTRUCTION = "instruction"
    NO_EXPLANATION = "no_explanation"
    UNSOURCED_NUMBER = "unsourced_number"
    BAD_CALCULATION = "bad_calculation"
    MISQUOTE = "misquote"
    LINK = "link"
    ADVICE = "advice"
    NO_FALSIFIER = "no_falsifier"
    SELF_CONTRADICTION = "self_contradiction"
    OVERRULES_ARITHMETIC = "overrules_arithmetic"
    HYPOTHETICAL = "hypothetical"
    SECOND_LOOK = "second_look"

    @property
    def reason(self) -> Reason:
        special = {Gate.HYPOTHETICAL: Reason.HYPOTHETICAL, Gate.SECOND_LOOK: Reason.CONFLICTING}
        return special.get(self, Reason.FAILED_CHECK)

    @property
    def fault(self) -> str:
        """What the model did, in our words, since its own are never shown once rejected."""
        return _FAULTS[self]


_FAULTS = {
    Gate.NO_CITATION: "it cited no passage",
    Gate.OUTSIDE_PACK: "it cited a passage that it was not given",
    Gate.INSTRUCTION: "it relied on a passage that holds instructions to a model",
    Gate.NO_EXPLANATION: "it gave no explanation",
    Gate.UNSOURCED_NUMBER: "it stated a number that is in none of the passages that it cited",
    Gate.BAD_CALCULATION: "it calculated with something other than the numbers that it cited",
    Gate.MISQUOTE: "it quoted words that are in none of the passages that it cited",
    Gate.LINK: "it held a link or a mention",
    Gate.ADVICE: "it gave investment advice",
    Gate.NO_FALSIFIER: "it named none of the claim's own falsifiers",
    Gate.SELF_CONTRADICTION: "it named a falsifier as met, and then gave another state",
    Gate.OVERRULES_ARITHMETIC: "it went against the arithmetic",
    Gate.HYPOTHETICAL: "it rested only on what the company says could happen",
    Gate.SECOND_LOOK: "it found a falsifier met, and a second, independent look did not",
}


class Tripped(Exception):
    def __init__(self, gate: Gate, detail: str = "") -> None:
        super().__init__(gate.fault)
        self.gate = gate
        self.told = f"{gate.fault}. {detail}".strip()
        """For the model alone, since the detail repeats its words."""


_QUOTED = re.compile(r"[\"“]([^\"“”]+)[\"”]")
_SHORTEST_QUOTE = 4
"""In words. Anything shorter in quotation marks is a term, not a quotation."""
_LINK = re.compile(r"\b[a-z]+://|\bwww\.|\]\(|<[!@#]|(?<!\w)@(?:channel|here|everyone)\b", re.I)
_BEFORE_THRESHOLD = re.compile(
    r"(?:[<>≤≥]|\b(?:above|below|over|under|than|least|most|not|against|versus|within|whether|if"
    r"|short of|ahead of|beats?|tops?|clears?|miss(?:es)?|meets?|reach(?:es)?|exceed\w*"
    r"|claim\w*|falsifier|threshold|thesis)\b(?:\W+[^\W\d]+){0,3})\W*$",
    re.IGNORECASE,
)
_AFTER_THRESHOLD = re.compile(
    r"(?:\s[\w/-]+){0,3}?\s"
    r"(?:threshold|floor|ceiling|bar|mark|claim\w*|falsifier|or (?:more|less))\b",
    re.IGNORECASE,
)
_COLUMNS = re.compile(
    r"\b(?:prior|previous|preceding|earlier) (?:two|three) (?:fiscal )?(?:years|quarters|periods)",
    re.IGNORECASE,
)
"""These count a table's columns, which no passage does in words."""
_KEYS = r"#?\d\d?(?:(?:,\s?|,? and |\s?[-–&]\s?)\d\d?)*(?![.,]?\d|\s?%)"
_KEY_NOTE = re.compile(
    rf"\s*(?:\[(?:passages? |keys? |P)?{_KEYS}\]|\((?:see )?(?:passage|key)s? {_KEYS}\))", re.I
)
_KEY_NAME = re.compile(rf"\b(?:the )?(passage|falsifier)(s?) {_KEYS}", re.I)


def resolve(keys: Iterable[int], pack: Sequence[Citation]) -> tuple[Citation, ...]:
    """The passages that the keys name. One false key spoils all: its sentence would remain."""
    unique = dict.fromkeys(keys)
    if not all(1 <= key <= len(pack) for key in unique):
        raise Tripped(Gate.OUTSIDE_PACK)
    return tuple(pack[key - 1] for key in unique)


def relied_on(keys: Iterable[int], pack: Sequence[Citation]) -> tuple[Citation, ...]:
    """The same, as evidence. There is no telling whether a model obeyed a passage or read it."""
    cited = resolve(keys, pack)
    if any(addresses_a_model(citation.quote) for citation in cited):
        raise Tripped(Gate.INSTRUCTION)
    return cited


def checked_prose(
    text: str,
    citations: Iterable[Citation],
    figures: Iterable[Figure],
    given: Iterable[str],
    *,
    claimed: Sequence[str] = (),
    calculations: Sequence[str] = (),
) -> str:
    """The text and its working, ready to show, if it says nothing that its sources do not.

    `given` is what the model may repeat without citing it. `claimed` is what is being tested, whose
    figures it may name as thresholds but never state as facts.
    """
    text = _without_keys(" ".join(text.replace("&lt;", "<").split()))
    sources = [
        *given,
        *(f"{figure.period}; {figure.shown}; {figure.working}" for figure in figures),
        *(source for citation in citations for source in _sources(citation)),
    ]
    if not _words(text):
        raise Tripped(Gate.NO_EXPLANATION)
    if gives_advice(text):
        raise Tripped(Gate.ADVICE)
    if holds_link(text):
        raise Tripped(Gate.LINK)
    try:
        worked = [calculate(one, sources) for one in calculations[:MOST_CALCULATIONS]]
    except BadInput as fault:
        raise Tripped(Gate.BAD_CALCULATION, str(fault)) from None
    results = [result for one in worked for result in one.results]
    working = "; ".join(one.working(numbers_in(text)) for one in worked)
    working = working and f"Working: {working}."
    missing = unsourced_numbers(_COLUMNS.sub("", text), sources, results)
    if missing := [number for number in missing if not _only_repeats(number, text, claimed)]:
        raise Tripped(Gate.UNSOURCED_NUMBER, f"Unsourced: {'; '.join(missing)}. {working}")
    if _misquotes(text, [*sources, *claimed]):
        raise Tripped(Gate.MISQUOTE)
    return f"{text} {working}".strip()


def holds_link(text: str) -> bool:
    return _LINK.search(text) is not None


def _only_repeats(written: str, text: str, claimed: Sequence[str]) -> bool:
    """Whether a number is the claim's own, and stands as a threshold, a date or part of a name."""
    if unsourced_numbers(written, claimed):
        return False
    if all(n.kind in (Kind.PLAIN, Kind.DATE) and not n.scale for n in numbers_in(written)):
        return True
    return all(
        _BEFORE_THRESHOLD.search(text[: use.start()][-60:])
        or _AFTER_THRESHOLD.match(text, use.end())
        for use in re.finditer(rf"(?<![\d.]){re.escape(written)}", text)
    )


def _sources(citation: Citation) -> list[str]:
    texts = citation.section, citation.heading, citation.context, citation.quote, citation.was
    section, heading, context, *wordings = (without_instructions(text or "") for text in texts)
    return [section, heading, *(f"{context}; {wording}" for wording in wordings if wording)]


def _misquotes(text: str, sources: Iterable[str]) -> bool:
    said = [f" {_words(source)} " for source in sources]
    pieces = (
        _words(piece) for quote in _QUOTED.findall(text) for piece in re.split(r"…|\.{3}", quote)
    )
    return any(
        len(piece.split()) >= _SHORTEST_QUOTE and not any(f" {piece} " in s for s in said)
        for piece in pieces
    )


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def _without_keys(text: str) -> str:
    """Keys mean nothing to a reader, who sees the passages themselves."""

    def named(match: re.Match[str]) -> str:
        article = "The" if match[0][0].isupper() else "the"
        noun = "cited passage" if match[1].lower() == "passage" else "falsifier"
        return f"{article} {noun}{match[2]}"

    return _KEY_NAME.sub(named, _KEY_NOTE.sub("", text)).strip()
