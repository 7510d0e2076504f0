"""Earnings and counts of shares: by class, per ADS, and of continuing operations."""

import re

from core.figures.index.lines import COVER_COUNT, Line, Part
from core.text.units import SIGN
from core.vocabulary.measures import MEASURES
from core.vocabulary.names import spaced, telling, words

ADS = Part("ADS", (words("ADS"),))
CONTINUING = Part("continuing operations", (("continuing", "operation"), ("continuing",)))
_ADJUSTED = Part("adjusted", (("adjusted",),))

_CLASS = re.compile(r"(?i:class) ?([A-D])(?![a-z])")
_DEPOSITARY = re.compile(r"(?i)\bad[sr]s?\b|depositary")
_PER_SHARE = re.compile(r"(?i)\bper\b|\beps\b")
_ONLY_A_PART = re.compile(r"(?i)class [a-d](?: \w+){0,2}|(?:from )?continuing operations")
_ASIDE = re.compile(rf"(?i)\((?:each |one |1 |(?:in )?{SIGN})[^)]*\)")
_CONTINUING_PROFIT = re.compile(
    r"(?i)(?:net )?(?:\(?(?:income|loss|earnings|profit)\)?[ /]*)+(?:for the \w+ )?from continuing "
    r"operations(?:,? (?:net of|after) (?:income )?tax(?:es)?)?(?: attributable to (?!non).*)?"
)
_OF_STOCK = re.compile(r"Stock|Class|Shares")
_DILUTION = re.compile(r"(?i)basic|dilut")
_OF_EPS = re.compile(r"EarningsPerShare(?:Basic|Diluted)|EarningsLossPerShare|ContinuingOp\w+Share")
# A row with any other word may be of something else, such as a dividend or one item's effect.
_PLAIN = frozenset(
    words(
        "income loss eps per share basic diluted assuming dilution fully common ordinary capital "
        "stock attributable available applicable stockholder holder owner equity parent data "
        "amount information continuing operation ads adr adss american depositary equivalent "
        "average adjusted class b c d classa classb classc classd inc corporation limited ltd plc"
    )
)


def read_shares(lines: list[Line], company: frozenset[str]) -> None:
    """Set the measure and the parts of each line of EPS, continuing profit or shares in issue."""
    for line in lines:
        if line.kind == "per_share" and not line.change:
            _read_eps(line, company)
        elif line.is_amount and _CONTINUING_PROFIT.fullmatch(line.label):
            if not (line.first.dimensions or line.column or line.is_balance):
                line.measure, line.parts = MEASURES["net_income"], (CONTINUING,)
        elif line.key == "shares_outstanding" and (classes := _classes(_members(line))):
            line.parts = classes
    _read_cover(lines)


def _read_cover(lines: list[Line]) -> None:
    """The cover's counts, which are of a later day, serve where the statements give none."""
    cover = [line for line in lines if line.first.concept == COVER_COUNT]
    others = (line for line in lines if line.key == "shares_outstanding" and line not in cover)
    is_given = any(line.is_current and (not line.parts or class_of(line)) for line in others)
    for line in cover:
        members = [spaced(each) for each in line.first.dimensions.values()]
        # A subsidiary that files with its parent has a count on the cover too.
        is_ours = all(_OF_STOCK.search(each) for each in members) and len(members) < 2
        line.measure = MEASURES["shares_outstanding"] if is_ours and not is_given else None
        line.parts = _classes(members) or tuple(Part(each, (words(each),)) for each in members)


def class_of(line: Line) -> str | None:
    """The class of shares that a line is of, such as "Class B"."""
    return next((part.title for part in line.parts if _CLASS.fullmatch(part.title)), None)


def _read_eps(line: Line, company: frozenset[str]) -> None:
    titles, concept = " ".join(_own_titles(line)), spaced(line.first.concept or "")
    said = set(telling(words(_ASIDE.sub("", titles)))) - company
    parts = _eps_parts(" ".join((titles, *_members(line))), concept)
    if not _is_eps(line, said):
        if ADS in parts and line.key in ("eps", "basic_eps"):
            line.parts = (*line.parts, ADS)
    elif parts or line.measure is None or not line.tagged:
        dilution = next(filter(_DILUTION.search, (concept, *line.titles)), "").lower()
        is_basic = "basic" in dilution and "dilut" not in dilution
        line.measure = MEASURES["basic_eps" if is_basic else "eps"]
        line.parts = (*parts, *_others(line, said))


def _is_eps(line: Line, said: set[str]) -> bool:
    is_tagged_so = bool(_OF_EPS.search(line.first.concept or ""))
    is_named_so = said <= _PLAIN and not said.isdisjoint(words("income loss EPS"))
    is_of_shares = all(_CLASS.search(each) or _DEPOSITARY.search(each) for each in _members(line))
    return (is_tagged_so or is_named_so) and is_of_shares


def _others(line: Line, said: set[str]) -> list[Part]:
    """What else makes it another figure than the reported one, such as "adjusted"."""
    qualifiers = [part for part in line.printed[1:] if part.is_qualifier]
    return [_ADJUSTED] if "adjusted" in said else qualifiers


def _own_titles(line: Line) -> list[str]:
    """Its column, its label, and the groups above it as far as the one that says "per share"."""
    rows = [line.label, *line.groups]
    end = next((at for at, title in enumerate(rows, 1) if _PER_SHARE.search(title)), len(rows))
    # Above that may be its class, or another figure's heading that was never closed.
    above = [title for title in rows[end : end + 1] if _ONLY_A_PART.fullmatch(title)]
    return [line.column, *rows[:end], *above]


def _eps_parts(said: str, concept: str) -> tuple[Part, ...]:
    is_continuing = "continuing" in f"{said} {concept}".lower()
    found = ((ADS, _DEPOSITARY.search(said)), (CONTINUING, is_continuing))
    return (*_classes([said]), *(part for part, is_said in found if is_said))


def _classes(titles: list[str]) -> tuple[Part, ...]:
    """None for a row that is of several classes at once."""
    letters = {letter for title in titles for letter in _CLASS.findall(title)}
    if len(letters) != 1:
        return ()
    title = f"Class {letters.pop()}"
    return (
        Part(title, tuple(words(f"{title} {each}") for each in ("", "shares", "common stock"))),
    )


def _members(line: Line) -> list[str]:
    members = line.first.dimensions.values()
    return [spaced(each) for each in members if not each.endswith(":CommonStockMember")]
