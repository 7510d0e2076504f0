"""What the rows of a balance sheet are: the owners' equity, the borrowings, and what is current."""

import re
from dataclasses import replace
from itertools import takewhile

from core.figures.index.face import Face, says, take_as
from core.figures.index.footing import adds_up
from core.figures.index.lines import Line, Part
from core.vocabulary.measures import MEASURES
from core.vocabulary.names import plain, spaced, words

_MINORITY = re.compile(
    r"^(?!total (?!noncontrolling)|.*(?:\bredeemable|before|excluding|including))"
    r".*(?:noncontrolling|minority) (?:interest|share|partner)"
)
_EQUITY = re.compile(r"^(?!.*liabilit).*(?:equity|deficit|net assets|capital$)|^(?:total)?$")
_GRAND_TOTAL = re.compile(
    r"liabilities.* (?:equity|deficit|capital|net assets)|(?:equity|capitalization) and liabilities"
)
_WITH_MINORITY = Part("Including noncontrolling interests", (words("including noncontrolling"),))
_ANOTHER_LIABILITY = re.compile(
    r"liabilit|payable|accrued|deferred|tax|pension|benefit|lease|equity|stock|share|capital"
    r"|provision|deposit|reserve|obligation|interest|earnings|commitments"
    r"|advance|unearned|revenue|income|dividend|customer|due to|claim|^total|^less|^$"
)
_ALL_DEBT = ("total debt", "total borrowings")
_SECTION_END = re.compile(r"^total .*(?:assets|liabilities|equity|capitalization)$")
_CURRENT = re.compile(r"\bcurrent\b|short term|within one year|commercial paper")
_NONCURRENT = re.compile(
    r"noncurrent|(?:less|net of|excluding) current|after (?:more than )?one year"
    r"|^(?!.*(?:current|within one year)).*long term"
)


def read_balance_sheet(face: Face) -> None:
    """Equity is the total above the noncontrolling interests, or the one below less them."""
    for row in face.rows:
        if row.key == "equity" and says(row, _GRAND_TOTAL):
            row.measure, row.parts = None, ()
    for total in reversed(face.rows):
        minority = _minority_in(total, face) if says(total, _EQUITY) else []
        if not minority:
            continue
        owners = [row for row in face.footing.parts.get(total, ()) if row not in minority]
        for row in face.wholes("equity"):
            if row is total or row.agrees(total):
                row.parts = (_WITH_MINORITY,)
        if len(owners) == 1:
            take_as(owners[0], "equity")
        elif not face.first("equity"):
            face.sums["equity"] = [total, *(replace(row, negated=True) for row in minority)]
        return


def _minority_in(total: Line, face: Face) -> list[Line]:
    rows = face.footing.parts.get(total) or face.above(total)[-1:]
    if says(total, _MINORITY) or (total not in face.footing.parts and total.key != "equity"):
        return []
    return [
        row
        for row in rows
        if says(row, _MINORITY) or (row.first.concept or "").endswith(":MinorityInterest")
        if any(fact.value for fact in row.cells.values())
    ]


def assets(face: Face) -> list[Line]:
    total = face.first("total_assets")
    return face.above(total) if total else []


def liabilities(face: Face) -> list[Line]:
    """The rows that may be liabilities. Some layouts set equity before them, or among them."""
    total = face.first("total_assets")
    if total and face.below(total)[1:]:
        rows = face.below(total)
    else:
        rows = [row for row in face.rows if "asset" not in plain(" ".join(row.groups[:1]))]
        rows = rows if face.first("equity") or "equity" in face.sums else []
    last = face.first("total_liabilities")
    return list(takewhile(lambda row: row is not last and not says(row, _GRAND_TOTAL), rows))


def borrowings(face: Face) -> list[Line]:
    """Each borrowing once: a total of borrowings stands for its rows."""
    found: list[Line] = []
    for row in liabilities(face):
        if not (_is_borrowing(row) or _is_their_total(row, found, face)):
            continue
        inner = face.footing.under(row)
        if not inner and plain(row.label).startswith("total") and found:
            # Its rows are not all next to it, or one of them was not read.
            if not adds_up(found, row) and plain(row.label) not in _ALL_DEBT:
                continue
            inner = found
        found = [*(each for each in found if each not in inner), row]
    return found


def _is_their_total(row: Line, found: list[Line], face: Face) -> bool:
    """Whether a bare "Total" is of borrowings, less such things as their current portion."""
    parts = face.footing.parts.get(row, []) if plain(row.label) in ("", "total") else []
    kept = [part for part in parts if not plain(part.label).startswith(("less", "unamortized"))]
    return bool(kept) and set(kept) <= set(found)


def _is_borrowing(row: Line) -> bool:
    """By its label or, where that names no other liability, by its heading or its tag."""
    pattern = MEASURES["debt"].pattern
    if pattern.fullmatch(plain(row.label)):
        return True
    others = (*row.groups[:1], spaced(row.first.concept or ""))
    return not says(row, _ANOTHER_LIABILITY) and any(
        pattern.fullmatch(plain(each)) for each in others
    )


def is_current(row: Line, face: Face) -> bool | None:
    """By the total that it is in, or else by its words. None if the sheet does not say."""
    key = "current_assets" if row in assets(face) else "current_liabilities"
    if total := face.first(key):
        return row in (face.footing.under(total) or _section_above(total, face))
    first = face.footing.under(row)[:1]
    for title in map(plain, (row.label, *row.groups, *(each.label for each in first))):
        if _NONCURRENT.search(title):
            return False
        if _CURRENT.search(title):
            return True
    return None


def _section_above(total: Line, face: Face) -> list[Line]:
    """The rows between a total and the end of the section before."""
    return list(takewhile(lambda row: not says(row, _SECTION_END), reversed(face.above(total))))
