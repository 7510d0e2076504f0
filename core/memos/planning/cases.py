"""Bear, base and bull cases, as people write them."""

import re
from collections.abc import Sequence

from core.errors import BadInput
from core.memos.memo import Basis, Case

NAMES = ("bear", "base", "bull")
EXAMPLE = "base: growth 12%, net margin 20%, multiple 25x"

_NUMBER = r"[-−+]?\d{1,4}(?:\.\d+)?"
_PERCENT = rf"({_NUMBER}) ?%"
_BASES = {
    Basis.EBITDA: r"ebitda",
    Basis.CASH: r"fcf|free cash flow",
    Basis.OPERATING: r"op(?:erating|\.)? margins?|ebit\b|\bom\b",
}
_OF_GROWTH = (
    r"(?:(?:revenue|sales|rev|top.line) )?(?:growth|grows?|growing|cagr)|revenues?|sales|top.line"
)
_SHRINKS = r"(?:revenues?|sales|top.line) (?:shrinks?|falls?|declines?|drops?|down)"
_OF_A_MARGIN = r"(?:(?:net|op(?:erating|\.)?|ebit(?:da)?|fcf|free cash flow|gross) )?margins?|om"
_OF_A_MULTIPLE = r"(?:exit )?(?:multiple|p/?e|ev/ebitda|p/fcf)"
_LINK = r"[ :=]*(?:(?:of|at|is|to|by) )?"
_PER_YEAR = r"(?: (?:a|per) year| p\.?a\.?| annual(?:ly)?)?"
_PIECES = {
    "growth": rf"(?:{_OF_GROWTH}){_LINK}{_PERCENT}{_PER_YEAR}"
    rf"|{_PERCENT}{_PER_YEAR} (?:{_OF_GROWTH})",
    "fall": rf"{_SHRINKS}{_LINK}{_PERCENT}{_PER_YEAR}",
    "flat": r"flat (?:revenues?|sales|top.line)|(?:revenues?|sales|top.line) flat|no growth",
    "margin": rf"(?:{_OF_A_MARGIN}){_LINK}{_PERCENT}|{_PERCENT} (?:{_OF_A_MARGIN})",
    "multiple": rf"(?:{_OF_A_MULTIPLE}){_LINK}({_NUMBER})(?: ?[x×])?"
    rf"|({_NUMBER}) ?(?:[x×]|times)(?: (?:{_OF_A_MULTIPLE}|earnings|eps|ebitda|fcf))?",
    "bare": _PERCENT,
}
_PIECE = re.compile(
    r"(?i)(?:[\s,/:=(]|\b(?:and|with|at|an?|on|is)\b)*"
    rf"(?:{'|'.join(f'(?P<{name}>{piece})' for name, piece in _PIECES.items())})(?!\w)\)?"
)
_NAME = re.compile(rf"(?i)\b({'|'.join(NAMES)})(?: case)?\b")
# As in "make the bear case harsher: 15x".
_REMARK = re.compile(r"(?i)(?<=case)(?: [a-z]+){1,3}:")
_LABELLED = re.compile(r"(?i)(?:^|(?<=[;,.] )|(?<=and ))base|base(?: case| ?[:=(])")
_ASKED_FOR = re.compile(
    r"(?i)\b(?:(?:bear|base|bull)[ ,/]+(?:and )?(?:base|bull|cases?)|scenarios?|sensitivity)\b"
)
_RANGES = {"growth": (-90, 300), "margin": (-100, 100), "multiple": (0.1, 500)}


def split_cases(text: str) -> tuple[str, tuple[Case, ...]]:
    """The text without its cases, and those. Raises BadInput for one that is not clear."""
    cases, kept, at = [], [], 0
    for named in _NAME.finditer(text):
        remark = _REMARK.match(text, named.end())
        pieces, end = list[re.Match[str]](), (remark or named).end()
        while piece := _PIECE.match(text, end):
            pieces, end = [*pieces, piece], piece.end()
        # "The installed base grows 10%" is a claim.
        is_a_case = _LABELLED.match(text, named.start()) or any(one["multiple"] for one in pieces)
        if pieces and (is_a_case or named[1].lower() != "base"):
            cases.append(_case(named[1].lower(), pieces, text[named.start() : end]))
            kept.append(text[at : named.start()])
            at = end
    rest = " ".join([*kept, text[at:]])
    return (re.sub(r"[\s;,.]+$", "", rest) if cases else text), merged((), cases)


def read_cases(texts: Sequence[str]) -> tuple[Case, ...]:
    """Of texts that should hold nothing else."""
    cases: tuple[Case, ...] = ()
    for text in texts:
        rest, found = split_cases(text)
        if left := re.sub(r"\band\b|[\s;,]+|\.(?!\d)", " ", rest).strip():
            raise BadInput(f"“{left[:120]}” was not read as a case. Write one like “{EXAMPLE}”.")
        cases = merged(cases, found)
    return cases


def merged(held: Sequence[Case], given: Sequence[Case]) -> tuple[Case, ...]:
    """Bear first. A case that is given again keeps what it does not mention."""
    cases = {one.name: one for one in held}
    for one in given:
        changes = one.model_dump(exclude_none=True, exclude_unset=True)
        cases[one.name] = cases.get(one.name, one).but(**changes)
    return tuple(cases[name] for name in NAMES if name in cases)


def asks_for_cases(comment: str) -> bool:
    return _ASKED_FOR.search(comment) is not None


def _case(name: str, pieces: Sequence[re.Match[str]], said: str) -> Case:
    """Percentages with no name are the growth and then the margin."""
    found: dict[str, float] = {}
    for piece in pieces:
        kind = next(kind for kind in _PIECES if piece[kind])
        number = re.search(_NUMBER, piece[kind])
        value = float(number[0].replace("−", "-")) if number else 0
        if kind in ("fall", "flat"):
            kind, value = "growth", -abs(value) or 0
        elif kind == "bare":
            kind = "margin" if "growth" in found else "growth"
        low, high = _RANGES[kind]
        if kind in found or not low <= value <= high:
            raise BadInput(f"The {kind} of “{said[:80]}” is not clear. Write it like “{EXAMPLE}”.")
        found[kind] = value
    return Case.model_validate({"name": name, **found, **_basis(said)})


def _basis(said: str) -> dict[str, Basis]:
    """Empty if it names none, so that a case which is given again keeps its own."""
    if re.search(r"(?i)gross", said):
        raise BadInput("A multiple needs a profit. Give a net, operating, EBITDA or FCF margin.")
    bases = [basis for basis, words in _BASES.items() if re.search(f"(?i){words}", said)]
    is_net = re.search(r"(?i)\bnet\b|p/?e\b|earnings", said)
    if bases[1:] or (is_net and bases and bases != [Basis.OPERATING]):
        raise BadInput(f"The margin and the multiple of “{said[:80]}” are of different profits.")
    return {"basis": bases[0] if bases else Basis.NET} if bases or "net" in said.lower() else {}
