"""Which named groups each row of a table is in: "Net sales:" above "Products" and "Services"."""

import re
from dataclasses import dataclass

from core.filings.layout import Cell
from core.filings.words.when import read_when
from core.text.stems import singular

_TOTAL = re.compile(r"(?:sub-?)?total\b|net cash\b", re.I)
_OF_THE_ROW_ABOVE = re.compile(
    r"(?:as an? )?(?:%|percent(?:age)?) (?:of|change|growth|increase|to)\b|"
    r"(?:y/y|yoy|year[ -]over[ -]year)\b|(?:growth|change)(?: %)?$|margin %$",
    re.I,
)
_UNFINISHED = re.compile(r"(?:\b(?:and|of|to|for|from|in|on|by|the|or|before|with)|[,&-])$")
_CONTINUES = re.compile(r"\(?[a-z](?![A-Z]|-[A-Za-z])|\d\d?, \d{4}")
_INCOME_PART = re.compile(r"(?:\w+ ){0,3}(?:revenues?|sales|costs?|expenses?|\(expenses?\))$", re.I)
_PROFIT = re.compile(
    r"gross (?:profit|margin)|(?:operating|net) \(?(?:income|loss|earnings|profit)|"
    r"\(?(?:income|loss|earnings|profit)\)?\S*(?: \S+)? (?:from operations|before)",
    re.I,
)
_MARGIN = re.compile(r"(?i)\bmargin$")
_CENTS = re.compile(r"\.\d\d\)?$")
_FILLER = {"total", "net", "and", "of", "from", "by", "in", "the", "other"}
# Indents closer than this, in points, are the same.
_STEP = 2
# A column of the grid is deeper than any indent within one.
_COLUMN = 200
_DEEPEST = 5


@dataclass(slots=True)
class _Group:
    name: str
    depth: float
    bold: bool
    colon: bool
    members: float | None = None
    """The depth of the first row in it."""


class RowGroups:
    def __init__(self) -> None:
        self._open: list[_Group] = []
        self._just_opened = False
        self._after_gap = self._period_is_new = False
        self._above = ""
        self._above_depth = 0.0
        self._period: tuple[str, ...] = ()

    def restart(self) -> None:
        """New column headings end every group but one that has only just been named."""
        self._open = self._open[-1:] if self._just_opened else []
        self._period = self._period if self._period_is_new else ()

    def gap(self) -> None:
        self._after_gap = True

    def open(self, name: str, cell: Cell, colon: bool) -> None:
        depth = _depth(cell)
        when = read_when(name)
        is_period = when.says_anything and len(when.rest) < 3 and not is_continuation(name)
        if is_period and not self._continues(""):
            # A period holds until the next one, whatever groups come between.
            self._period = (*self._period[-2:], name) if self._period_is_new else (name,)
            self._open = self._open if self._just_opened or when.rest else []
            self._period_is_new = True
            return
        if self._continues(name):
            self._open[-1].name = f"{self._open[-1].name[-300:]} {name}"
            self._open[-1].colon = colon
            return
        group = _Group(name, depth, cell.bold, colon)
        while self._open and not self._just_opened and not _contains(self._open[-1], group):
            self._open.pop()
        self._open = [*self._open[-_DEEPEST:], group]
        self._just_opened, self._after_gap, self._above = True, False, ""

    def place(self, label: str, cell: Cell | None, figure: str) -> tuple[str, tuple[str, ...]]:
        """The row's whole label, which may have begun on the line above, and its groups.

        `figure` is the first of the row, as printed.
        """
        depth = _depth(cell) if cell else None
        if self._just_opened and (self._continues(label) if label else not self._open[-1].colon):
            begun = self._open.pop()
            label, depth = f"{begun.name} {label}".rstrip(), begun.depth
        total = not label or _TOTAL.match(label) is not None
        # The last line of "Earnings per share:" is often set back out to the margin.
        per_share = _CENTS.search(figure) and self._open and "per " in self._open[-1].name.lower()
        if depth is not None and self._open and not (per_share and "per " not in label.lower()):
            self._leave(label, depth, total)
        groups = tuple([group.name for group in self._open])
        if total and self._open:
            groups = self._close(label) or groups
        is_indented = (depth or 0) > self._above_depth + _STEP
        is_under = is_indented and figure.endswith("%") and _MARGIN.search(label)
        if self._above and (is_under or _OF_THE_ROW_ABOVE.match(label)):
            groups = (*groups, self._above)
        else:
            self._above, self._above_depth = label, depth or 0
        self._just_opened = self._after_gap = self._period_is_new = False
        return label, (*self._period, *groups)

    def _continues(self, text: str) -> bool:
        """Whether the words finish the name of a group that was opened on the line above."""
        if not self._just_opened or self._open[-1].colon:
            return False
        return is_continuation(text) or bool(_UNFINISHED.search(self._open[-1].name[-12:]))

    def _leave(self, label: str, depth: float, total: bool) -> None:
        while self._open:
            group = self._open[-1]
            if group.members is None:
                for outer in self._open:
                    outer.members = depth if outer.members is None else outer.members
                return
            if total and _sums(label, group.name):
                return
            if group.members > group.depth + _STEP:
                ended = depth <= group.depth + _STEP
            else:
                ended = depth < group.members - _STEP or (
                    self._after_gap and group.colon and len(self._open) == 1
                )
            if not ended and not (_PROFIT.match(label) and _INCOME_PART.match(group.name)):
                return
            self._open.pop()

    def _close(self, label: str) -> tuple[str, ...]:
        """End the group that a total sums, and give the groups that the total is in."""
        for index in reversed(range(len(self._open))):
            if _sums(label, self._open[index].name):
                groups = tuple(group.name for group in self._open[: index + 1])
                del self._open[index:]
                return groups
        return ()


def is_continuation(text: str) -> bool:
    """Whether these words read as the second line of a label. "iPhone" does not."""
    return _CONTINUES.match(text) is not None


def _depth(cell: Cell) -> float:
    return cell.left * _COLUMN + cell.indent


def _contains(outer: _Group, inner: _Group) -> bool:
    if _TOTAL.match(inner.name.removesuffix("s")):
        return False
    if abs(outer.depth - inner.depth) > _STEP:
        return outer.depth < inner.depth
    return (outer.bold and not inner.bold) or (outer.name.isupper() and not inner.name.isupper())


def _sums(label: str, name: str) -> bool:
    own, named = _words(label), _words(name)
    return own <= named or bool(named and named <= own) or len(own & named) >= 2


def _words(text: str) -> set[str]:
    return {singular(word) for word in re.findall(r"[a-z]+", text.lower()) if word not in _FILLER}
