"""Ranges as an outlook prints them: "$5.3 to 5.6 billion", "flat to up 2%", "71% ± 50 bps"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from core.filings.words.amounts import DIGITS, PRINTED_SCALE, Amount, read_amount, scaled
from core.text.units import SIGN

ABOUT = r"(?:approximately|approx\.?|about|around|roughly|circa|nearly|~)"
FALLS = r"down|declin\w+|decreas\w+|lower|contract(?:ion)?|fall|drop|reduction|compress\w*"
RISES = r"up|grow\w*|increas\w+|higher|expan\w+|rise"
PLUS_OR_MINUS = r"(?:plus or minus|plus/minus|\+ ?/ ?[-−–]|±|\+ or -)"

_SUFFIX = (
    r"%|(?:percentage |basis[ -])points?\b|per ?cent\b|points?\b|pts\b|bps?\b|cents\b|¢|x\b|"
    rf"{PRINTED_SCALE}\b"
)
_AMOUNT = (
    rf"(?P<amount>(?P<open>\()?[+\-−–]?(?:(?-i:{SIGN}) ?)?(?P<inner>\()?[\-−–]?(?:{DIGITS})"
    rf"(?(inner)\))(?(open)(?:\)(?: ?(?:{_SUFFIX}))?| ?(?:{_SUFFIX})\))|(?:[ -]?(?:{_SUFFIX}))?))"
    r"(?![a-z\d])"
)
_END = (
    rf"(?:{ABOUT} ?)?(?:(?:(?P<way>up|down|negative|positive|minus|(?:an? )?(?:increase|decrease|"
    rf"decline|growth)(?: of)?{{}}) (?:by )?)?(?:{ABOUT} ?)?{_AMOUNT}"
    r"|(?P<flat>flat\b|break-? ?even\b))"
)
_FIRST = re.compile(
    r"(?<![\w.,/$-])(?:(?P<floor>at least|(?:no|not) less than|(?:more|greater|better) than|"
    r"in excess of|a minimum of|above|over|exceed|[>≥]=?) ?|(?P<ceiling>up to|at most|"
    r"(?:no|not) more than|less than|not (?:to )?exceed|below|under|[<≤]=?) ?|"
    r"(?P<between>between |(?<=range of )))?" + _END.replace("{}", ""),
    re.I,
)
_SECOND = re.compile(
    r"(?: per (?:diluted )?share)?(?: to | ?[-–—−] ?| through |(?P<and> and ))"
    + _END.replace("{}", r"|(?:an? )?(?:net )?(?:loss|profit|income|earnings) of"),
    re.I,
)
_TOLERANCE = re.compile(rf"(?: per (?:\w+ )?share)?,? ?\(?{PLUS_OR_MINUS} ?{_AMOUNT}\)?", re.I)
_OPEN_END = re.compile(
    r"(?P<floor>\+(?![\d/])| or (?:slightly )?(?:more|better|higher|greater|above)\b)|"
    r" or (?:slightly )?(?:less|lower|below)\b"
)
_DOWN = re.compile(rf"(?i){FALLS}|negative|minus|loss")
_MOVES = re.compile(rf"(?i){FALLS}|{RISES}")
_MONEY_PER_SHARE = 10_000


@dataclass(frozen=True, slots=True)
class Printed:
    """A range or a point, and where it stands in its text."""

    start: int
    end: int
    first: Decimal
    second: Decimal
    sign: str = ""
    unit: str = ""
    """`percent`, `points` or `ratio`, where it says so."""
    scale: int | None = None
    """Where it says so. The ends are already scaled."""
    bound: str = ""
    """`floor` or `ceiling`, where one end is open."""
    moves: bool = False
    """Whether its own words make it a change: "up 2%", "flat"."""
    second_is_signed: bool = False
    """Whether the second end says which way it goes, as in "decline 1% to up 2%"."""

    @property
    def is_lone_number(self) -> bool:
        """With no sign, unit or second end, it may be anything: "Model 3"."""
        return not (self.sign or self.unit) and self.scale is None and self.first == self.second

    @property
    def may_be_per_share(self) -> bool:
        return not self.unit and (self.scale or 0) <= 0 and abs(self.second) < _MONEY_PER_SHARE

    def falling(self) -> "Printed":
        """As a decline or a loss. A fall of at least 2% is a growth of at most -2%."""
        if self.first < 0:
            return self
        second = self.second if self.second_is_signed else -abs(self.second)
        bound = {"floor": "ceiling", "ceiling": "floor"}.get(self.bound, "")
        return replace(self, first=-self.first, second=second, bound=bound)


def find_ranges(text: str) -> Iterator[Printed]:
    """Every range and lone figure, in order. Dates should have been masked."""
    at = 0
    while match := _FIRST.search(text, at):
        printed = _read(match)
        at = printed.end if printed else match.end()
        if printed:
            yield printed


def _read(match: re.Match[str]) -> Printed | None:
    if not (first := _amount(match)):
        return None
    last, second = _second_end(match, first)
    is_flat = "flat" in f"{match['flat']} {last['flat']}".lower()
    printed = Printed(
        match.start(),
        last.end(),
        _value(first, second),
        _value(second, first),
        first.sign or second.sign,
        first.unit or second.unit or ("percent" if is_flat else ""),
        first.scale if second.scale is None else second.scale,
        moves=is_flat or bool(_MOVES.search(f"{match['way']} {last['way']}")),
    )
    return _widened(_directed(printed, match, last), match.string)


def _directed(printed: Printed, first: re.Match[str], last: re.Match[str]) -> Printed:
    """With the signs, or the open end, that the words before each end give it."""
    if last is first:
        bound = "floor" if first["floor"] else "ceiling" if first["ceiling"] else ""
        printed = replace(printed, bound=bound)
    elif last["way"] or "+" in last[0]:
        second = -abs(printed.second) if _DOWN.search(last["way"] or "") else printed.second
        printed = replace(printed, second=second, second_is_signed=True)
    return printed.falling() if _DOWN.search(first["way"] or "") else printed


def _second_end(match: re.Match[str], first: Amount) -> tuple[re.Match[str], Amount]:
    """The other end, or the first again: "up 5% to $10 billion" is two figures."""
    last = _SECOND.match(match.string, match.end())
    second = last and _amount(last)
    if not last or not second or (last["and"] and match["between"] is None):
        return match, first
    kinds = {each.unit or "money" for each in (first, second) if each.unit or each.sign}
    return (last, second) if len(kinds) < 2 else (match, first)


def _amount(match: re.Match[str]) -> Amount | None:
    if not match["amount"]:
        return Amount(Decimal(0))
    return read_amount(
        re.sub(r"(?<=[\ds])-(?=[a-z])", " ", match["amount"]).replace("per cent", "%")
    )


def _value(end: Amount, other: Amount) -> Decimal:
    """An end with no scale of its own takes the other's: "$5.3 to $5.6 billion"."""
    if other.unit == "points" and not end.unit:
        return scaled(end.number, -2) if _in_basis_points(other) else end.number
    if end.scale is not None or not other.scale:
        return scaled(end.number, end.scale or 0)
    if other.scale < 0 and end.sign:
        return end.number
    # "$950 to $1.05 billion" leaves out "million".
    is_smaller_scale = abs(end.number) > 50 * abs(other.number) > 0 and other.scale > 3
    return scaled(end.number, other.scale - 3 * is_smaller_scale)


def _in_basis_points(amount: Amount) -> bool:
    """`read_amount` has turned basis points to points, which leaves two more decimals."""
    return amount.number.as_tuple().exponent != -amount.decimals


def _widened(printed: Printed, text: str) -> Printed:
    """With the "plus or minus 2%" or the "or more" that follows a point."""
    if printed.first != printed.second:
        return printed
    if open_end := _OPEN_END.match(text, printed.end):
        is_floor = bool(open_end["floor"]) != (printed.first < 0)
        return replace(printed, end=open_end.end(), bound="floor" if is_floor else "ceiling")
    match = _TOLERANCE.match(text, printed.end)
    if not match or not (amount := _amount(match)):
        return printed
    if amount.unit and not printed.unit:
        width = abs(printed.first) * amount.number / 100
    else:
        width = scaled(amount.number, amount.scale or 0)
        if amount.scale is None and printed.scale and printed.scale > 0:
            width = scaled(width, printed.scale)
    return replace(
        printed, end=match.end(), first=printed.first - width, second=printed.first + width
    )
