"""The fiscal period that a guide is for, counted on from the one that the document reports."""

import re
from dataclasses import dataclass

from core.filings.document import MONTH_DAYS, Document
from core.filings.fiscal import to_date
from core.filings.prose.periods import MARK, mask_periods
from core.filings.words.when import Day, When
from core.text.numbers import CARDINALS

NOT_GUIDED = "not guided"
"""Stands for a period that is over, too far off, or only part of one: "the rest of the year"."""
SEVERAL = "several"
"""Stands for words that name more than one: "the second quarter and full year"."""

_FIRST_MARK = 0xE100
MARKS = "[\ue100-\ue1ff]"
"""A pattern for the character that stands for a phrase of time."""
_FURTHEST = 7  # Quarters ahead. What lies beyond is an ambition.
_PART_OF = re.compile(
    r"(?i)\b(?:remainder|rest|balance|end|middle|beginning|months?|quarters|each quarter) of $|"
    r"\b(?:by|through|until|since|beyond|into|early|late|mid-?|exiting|starting in|beginning in) ?$"
)
_RESPELLINGS = [
    (re.compile(pattern, re.I), spelling)
    for pattern, spelling in (
        (r"quarter[ -]o(?:ver|n)[ -]quarter", "sequentially"),
        (r"\b(?:the )?(?:next|coming|upcoming|current) (?:fiscal )?quarter\b", "the quarter"),
        (r"\b(half|quarter) of (?:the|this) (?:fiscal )?year\b(?! \d)", r"\1"),
        (r"\b(the (?:first|second|third|fourth)) (?=of fiscal)", r"\1 quarter "),
        (r"\b(for|in) all of (?=fiscal|\d{4})", r"\1 "),
        # "Prior" would be taken for part of the period, or of the name.
        (r"\b((?:withdraw|suspend|reaffirm|reiterat|maintain)\w* (?:our|its|the)) "
         r"(?:prior|previous(?:ly \w+ed)?|updated|revised|existing) ", r"\1 "),
        (r"\bback half\b", "second half"),
        (r"\b(?:the|this) (?:current |whole |entire )?year\b(?![ -](?:ago|earlier|o[vn]|end|to.d))",
         "the full year"),
        (r"\b(?:fiscal|calendar) full[ -]year|full (?:fiscal|calendar) year", "full year"),
        (r"\b(?:our|its) annual\b", "our full year"),
        (r"\b(fiscal \d{4}) year\b", r"\1"),
        (r"\bFQ([1-4])[-’' ]+(\d\d)\b", r"Q\1 FY\2"),
    )
]  # fmt: skip
_SPOKEN_QUARTER = re.compile(r"(?i)\bquarter (one|two|three|four)\b")
_NEXT_YEAR = re.compile(r"(?i)\bnext (?:fiscal )?year\b")


@dataclass(frozen=True, slots=True)
class Horizon:
    """The periods that lie ahead of a document."""

    document: Document

    @property
    def _reported(self) -> int | None:
        """The last quarter reported, counted from the year 0."""
        year, period = self.document.fiscal_year, self.document.fiscal_period
        if not (year and period):
            return None
        return 4 * year + (3 if period == "FY" else int(period[1]) - 1)

    def mask(self, text: str) -> tuple[str, dict[str, str | None]]:
        """The text with one character for each phrase of time, and the period that each names."""
        text = _SPOKEN_QUARTER.sub(lambda found: f"Q{CARDINALS[found[1].lower()]}", text)
        for pattern, spelling in _RESPELLINGS:
            text = pattern.sub(spelling, text)
        if (reported := self._reported) is not None:
            # At a year's end, "next year" is the one that has just begun.
            text = _NEXT_YEAR.sub(f"fiscal {reported // 4 + 1}", text)
        masked, whens = mask_periods(re.sub(MARKS, " ", text))
        pieces = masked.split(MARK)
        text, periods = pieces[0], {}
        for place, (when, after) in enumerate(zip(whens, pieces[1:], strict=True)):
            mark = chr(_FIRST_MARK + min(place, 255))
            is_part = _PART_OF.search(text[-20:]) and not when.days
            periods[mark] = NOT_GUIDED if is_part else self.period(when)
            text += mark + after
        return text, periods

    def named_in(self, text: str) -> str | None:
        """The one period ahead that a heading or an introduction names."""
        named = set(self.mask(text)[1].values()) - {None}
        ahead = named - {NOT_GUIDED}
        return SEVERAL if len(ahead) > 1 else next(iter(ahead or named), None)

    def period(self, when: When) -> str | None:
        """None where the words name no period, as a day alone does."""
        months = {length.months for length in when.lengths}
        if len(months) > 1 or max(map(len, (when.years, when.quarters, when.days))) > 1:
            return SEVERAL
        if not (months or when.fiscal or when.years):
            return None
        length = months.pop() if months else 12
        last = None if when.to_date else self._last_quarter(when, length)
        if last is None or not self._is_ahead(last):
            return NOT_GUIDED
        year, quarter = last // 4, last % 4 + 1
        names = {(3, quarter): f"Q{quarter}", (6, 2): "H1", (6, 4): "H2", (12, 4): "FY"}
        return f"{names[length, quarter]} {year}" if (length, quarter) in names else NOT_GUIDED

    def issued(self, day: Day) -> Day:
        """A guide's date with its year: the last such day up to four months after the period."""
        end = self.document.period_end
        if day.year or not end:
            return day
        return day._replace(year=end.year + (end.month + 4 - day.month) // 12)

    def _is_ahead(self, last: int) -> bool:
        return self._reported is None or 0 < last - self._reported <= _FURTHEST

    def _last_quarter(self, when: When, months: int) -> int | None:
        quarter = when.quarters[0] if when.quarters else 4 if months == 12 else None
        if when.years and quarter and (when.fiscal or when.quarters or not when.days):
            return 4 * when.years[0] + quarter - 1
        if (reported := self._reported) is None:
            return None
        if when.days and not when.quarters:
            return self._ending(when, reported)
        if quarter is None:
            return reported + 1 if months == 3 and not when.years else None
        last = (reported + 1) // 4 * 4 + quarter - 1
        if months == 3 and reported % 4 == 3 and quarter == 4:
            return reported
        return last

    def _ending(self, when: When, reported: int) -> int | None:
        end = self.document.period_end
        day = to_date(when.days[0], when.years[0] if when.years else 0)
        return reported + round((day - end).days / MONTH_DAYS / 3) if day and end else None
