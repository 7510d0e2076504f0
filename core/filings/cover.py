"""Which form a filing is, and which period it reports, whether or not it is tagged."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from core.filings.body import Body
from core.filings.document import SectionKind
from core.filings.fiscal import Calendar, add_months, is_year_before, to_date
from core.filings.layout import Layout
from core.filings.words.when import MONTH, When, read_when

RELEASE = "Earnings release"
TRANSCRIPT = "Transcript"

# The cover of a form, or the headline and first paragraphs of a release.
OPENING = 6000
_DATE = rf"(?:{MONTH} ?\d\d? ?,? ?\d{{4}}|\d\d? {MONTH},? \d{{4}})"
_FORM = re.compile(r"^(?:.{0,120} )?FORM\s+((?:10-?[KQ]T?|8-K|6-K|20-F|40-F)(?:/A)?)\b", re.M)
_FORM_ALONE = re.compile(r"^form\s+((?:10-?[KQ]T?|8-K|6-K|20-F|40-F)(?:/A)?)$", re.M | re.I)
_COVERED = re.compile(
    rf"for\s+the\s+(?:fiscal\s+|quarterly\s+)?(?:year|period|quarter)\s+ended:?[\s_]*({_DATE})",
    re.I,
)
_EVENT = re.compile(rf"date of (?:report|earliest)[^\d]{{0,70}}?({_DATE})", re.I)
_ENDED = re.compile(
    rf"(?:quarter|months|year|weeks|period)\b[^.\n]{{0,30}}? ended(?: on)? ({_DATE})", re.I
)
_QUARTER = re.compile(
    r"(?:(?:fiscal(?: year)?|FY) ?'?(?:20)?\d\d |20\d\d )?"
    r"(?:(?:first|second|third|fourth)[ -](?:fiscal )?quarter|\bQ[1-4]|\b[1-4]Q)"
    r"(?: and (?:full[ -]|fiscal )*year)?"
    r"(?:,?(?: of| for)?[ -]?(?:fiscal(?: year)? |FY ?)?['’]?(?:20\d\d|(?<! )\d\d)\b)?",
    re.I,
)
_RESULTS = re.compile(
    r"\b(?:results|earnings|reports|announces|update|net (?:income|sales))\b", re.I
)


@dataclass(frozen=True, slots=True)
class Cover:
    form: str | None
    period_end: date | None
    fiscal_year: int | None
    fiscal_period: str | None
    calendar: Calendar


def read_cover(body: Body, layout: Layout) -> Cover:
    tagged = {name: values[0] for name, values in layout.markup.cover.items() if values}
    said = {name: value for name, (value, _) in tagged.items()}
    form = said.get("DocumentType") or layout.header.get("form") or _form(body)
    annual = (form or "").startswith(("10-K", "20-F", "40-F"))
    periodic = annual or (form or "").startswith("10-Q")
    context = layout.markup.contexts.get(tagged.get("DocumentType", ("", ""))[1])
    dated = (
        context.period.end if context else _first_date(_COVERED if periodic else _EVENT, body.text)
    )
    columns = _dated_columns(body)
    opening = _opening(body)
    end = dated if periodic and dated else _reported_end(columns, opening)
    is_report = periodic or any(
        re.search(r"Item \d\d?[A-C]?(?: |$)", s.title) for s in body.sections
    )
    named = None if is_report else _named_quarter(opening)
    if not end and named and named.years and not _has_fiscal_years(body.text):
        end = add_months(date(named.years[0] - 1, 12, 31), 3 * named.quarters[0])
    if end and dated and end > dated:
        end = None
    months = {length.months for day, when in columns if day == end for length in when.lengths}
    if not form and not is_report and end and _RESULTS.search(opening[:1500]) and (named or months):
        form = RELEASE
    annual = annual or (not named and not periodic and months == {12})
    stated = re.fullmatch(r"Q([1-4])", said.get("DocumentFiscalPeriodFocus", ""))
    if annual or stated or named:
        quarter = (
            4 if annual else int(stated[1]) if stated else named.quarters[0] if named else None
        )
    else:
        quarter = _quarter_by_lengths(months, is_report)
    year = None
    if re.fullmatch(r"(?:19|20)\d\d", said.get("DocumentFiscalYearFocus", "")):
        year = int(said["DocumentFiscalYearFocus"])
    elif end and quarter:
        year = _fiscal_year(body, add_months(end, 12 - 3 * quarter), named)
    known = [day for day, _ in columns] + list(_balance_dates(body))
    calendar = Calendar(end, year, quarter, known, annual)
    period = ("FY" if annual else f"Q{quarter}") if quarter and end else None
    return Cover(form, end or dated, year, period, calendar)


def _form(body: Body) -> str | None:
    opening = body.text[:OPENING]
    match = _FORM_ALONE.search(opening) or _FORM.search(opening)
    if match:
        return re.sub(r"^10(?!-)", "10-", match[1].upper())
    if sum(bool(passage.context) and passage.table is None for passage in body.passages[:40]) > 2:
        return TRANSCRIPT
    for section in body.sections:
        if section.kind is SectionKind.MDA and (
            match := re.search(r"Item ([27])(?: |$)", section.title)
        ):
            return "10-K" if match[1] == "7" else "10-Q"
    return None


def _opening(body: Body) -> str:
    """The first words; and those of the release, where it is attached to a form."""
    attached = next((s.start for s in body.sections if s.title.startswith("Exhibit 99")), None)
    if attached is None:
        attached = next((s.start for s in body.sections if "Item 2.02" in s.title), 0)
    return body.text[attached : attached + OPENING]


def _first_date(pattern: re.Pattern[str], text: str) -> date | None:
    match = pattern.search(text, 0, OPENING)
    days = read_when(match[1]).days if match else ()
    return to_date(days[0]) if days else None


def _columns(body: Body) -> Iterator[list[When]]:
    """For each table, what its columns' headings say."""
    for table in body.printed:
        heads = {(entry.heads, line.corner): None for line in table.lines for entry in line.entries}
        yield [read_when(" ".join(stack)).within(read_when(corner)) for stack, corner in heads]


def _dated_columns(body: Body) -> list[tuple[date, When]]:
    found = []
    for table in _columns(body):
        for when in table:
            if len(when.days) == 1 and len(when.years) <= 1:
                day = to_date(when.days[0], when.years[0] if when.years else 0)
                if day and when.days[0].day:
                    found.append((day, when))
    return found


def _balance_dates(body: Body) -> Iterator[date]:
    for table in body.printed:
        for line in table.lines:
            if line.label[:7].lower() == "balance":
                days = read_when(line.label).days
                if days and days[0].day > 1 and (day := to_date(days[0])):
                    yield day


def _reported_end(columns: list[tuple[date, When]], opening: str) -> date | None:
    """The latest date that tables compare with a year before; else the one announced."""
    counts = Counter(day for day, when in columns if not _FORECAST.search(when.rest))
    common = [day for day, count in counts.most_common(30) if count >= max(counts.values()) / 4]
    compared = [day for day in common if any(is_year_before(other, day) for other in common)]
    announced = _first_date(_ENDED, opening)
    if announced and (announced in common or not compared):
        return max([announced, *[day for day in compared if is_year_before(announced, day)]])
    return max(compared or common, default=None)


_FORECAST = re.compile(r"(?i)outlook|guidance|forecast|estimat|project|\b(?:low|high)\b")


def _named_quarter(opening: str) -> When | None:
    """The quarter of a headline, with its year if any early mention gives one."""
    named = [
        when for text in _QUARTER.findall(opening[:3000]) if (when := read_when(text)).quarters
    ]
    same = [when for when in named if when.quarters == named[0].quarters]
    return next((when for when in same[:3] if when.years), same[0]) if same else None


def _has_fiscal_years(text: str) -> bool:
    return len(re.findall(r"(?i)\b(?:fiscal|FY ?\d\d)", text[:60_000])) > 2 or bool(
        re.search(r"(?i)\b(?:fiscal|FY ?\d\d)", text[:1000])
    )


def _quarter_by_lengths(months: set[int], periodic: bool) -> int | None:
    # 24 weeks round to six months, and 36 to eight.
    if to_date_ := [length for length in months if 5 <= length <= 10]:
        return round(max(to_date_) / 3)
    if periodic:
        return 1 if months else None
    return 4 if 12 in months else None


def _fiscal_year(body: Body, year_end: date, named: When | None) -> int:
    """A year is named for the one it ends in; but many that end by March, for the one before."""
    natural = (year_end - timedelta(days=10)).year
    if named and named.years and 0 <= natural - named.years[0] <= (year_end.month <= 6):
        return named.years[0]
    if (year_end - timedelta(days=10)).month > 3:
        return natural
    latest = Counter(
        max(years)
        for table in _columns(body)
        if len(years := {year for when in table if not when.days for year in when.years}) > 1
    )
    if latest[natural] + latest[natural - 1] < 3:
        latest = Counter(map(int, re.findall(r"(?i)\bfiscal (?:year )?(20\d\d)", body.text)))
        latest[natural] *= 2
    return natural if latest[natural] >= latest[natural - 1] else natural - 1
