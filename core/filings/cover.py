"""Which form a filing is, and which period it reports, whether or not it is tagged."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from core.filings.body import Body
from core.filings.document import (
    ANNUAL_FORMS,
    CURRENT_FORMS,
    MONTH_DAYS,
    NOMINAL_END,
    Dating,
    SectionKind,
)
from core.filings.fiscal import Calendar, add_months, is_year_before, to_date
from core.filings.layout import Layout
from core.filings.speakers import opens_a_call
from core.filings.words.when import NEVER, Length, When, read_when
from core.text.months import FISCAL_YEAR, MONTH, full_year
from core.text.numbers import QUARTER_ORDINAL

RELEASE = "Earnings release"
TRANSCRIPT = "Transcript"

# The cover of a form, or the headline and first paragraphs of a release.
OPENING = 6000
_DATE = rf"(?:{MONTH} ?\d\d? ?,? ?\d{{4}}|\d\d? {MONTH},? \d{{4}})"
_FORM = re.compile(r"^(?:.{0,120} )?FORM\s+((?:10-?[KQ]T?|8-K|6-K|20-F|40-F)(?:/A)?)\b", re.M)
_FORM_ALONE = re.compile(r"^form\s+((?:10-?[KQ]T?|8-K|6-K|20-F|40-F)(?:/A)?)$", re.M | re.I)
_LATE_NOTICE = re.compile(r"(?is)\A.{0,600}?^form\s+12b-25\b.{0,400}?notification of late", re.M)
_TICKED_FORM = re.compile(r"(?i)(?:[☒☑þý]|\bx\b)\W{0,3}form\s+(10-[KQ]|20-F|11-K)")
_LATE_FORM = re.compile(r"(?i)its (?:\w+ report on )?form\s+(10-[KQ]|20-F|11-K)")
_FORM_IN_TITLE = re.compile(r"[^\n]{0,60}?\b(10-[KQ])\b[^\n]{0,70}(?<!\.)(?:\n|$)")
_ITEM = re.compile(r"Item \d\d?[A-C]?(?: |$)")
_WHOLE_YEAR = re.compile(
    r"(?:Annual Report,? |\b(?:[Ii]n|[Ff]or|[Ff]iscal(?: year)?|[Ff]ull[ -]year) )(20\d\d)\b"
    rf"|(?i:{FISCAL_YEAR})"
)
_DATES_A_FIGURE = re.compile(rf"(?i)(?:ended|as of) {_DATE}")
_SHORT = 20_000
_COVERED = re.compile(
    r"for\s+the\s+(?:(?:fiscal\s+|quarterly\s+|transition\s+)?(?:year|period|quarter)\s+ended:?"
    rf"|transition\s+period\s+from\s+{_DATE},?\s+(?:to|through))[\s_]*({_DATE})",
    re.I,
)
_TRANSITION_START = re.compile(rf"(?i)for\s+the\s+transition\s+period\s+from\s+({_DATE})")
_EVENT = re.compile(rf"date of (?:report|earliest)[^\d]{{0,70}}?({_DATE})", re.I)
_ENDED = re.compile(
    rf"(?:quarter|months|year|weeks|period)\b[^.\n]{{0,30}}? ended(?: on)? ({_DATE})", re.I
)
_QUARTER = re.compile(
    r"(?:(?:fiscal(?: year)?|FY) ?'?(?:20)?\d\d |20\d\d )?"
    rf"(?:{QUARTER_ORDINAL}[ -](?:fiscal )?quarter|\bQ[1-4]|\b[1-4]Q)"
    r"(?: and (?:full[ -]|fiscal )*year)?"
    r"(?:,?(?: of| for)?[ -]?(?:fiscal(?: year)? |FY ?)?['’]?(?:20\d\d|(?<! )\d\d)\b)?",
    re.I,
)
_FISCAL = re.compile(r"(?i)\b(?:fiscal|FY ?\d\d)")
_FORECAST = re.compile(r"(?i)outlook|guidance|forecast|estimat|project|\b(?:low|high)\b")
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
    dating: Dating = Dating.STATED


def read_cover(body: Body, layout: Layout) -> Cover:
    tagged = {name: values[0] for name, values in layout.markup.cover.items() if values}
    said = {name: value for name, (value, _) in tagged.items()}
    form = said.get("DocumentType") or layout.header.get("form") or _form(body)
    annual = (form or "").startswith(ANNUAL_FORMS)
    periodic = annual or (form or "").startswith("10-Q")
    is_report = periodic or _is_report(body)
    context = layout.markup.contexts.get(tagged.get("DocumentType", ("", ""))[1])
    printed = _first_date(_COVERED if periodic else _EVENT, body.text)
    dated = context.period.end if context else printed
    columns, opening = _dated_columns(body), _opening(body)
    end = dated if periodic and dated else _reported_end(columns, opening)
    named = None if is_report and end else _named_quarter(opening)
    if not end or (dated and not _may_report(dated, end, bool(columns))):
        return _by_name(body, form, dated, named)
    months = {length.months for day, when in columns if day == end for length in when.lengths}
    if not months and (ended := _ENDED.search(opening)):
        months = {length.months for length in read_when(ended[0]).lengths}
    if not form and not is_report and _RESULTS.search(opening[:1500]) and (named or months):
        form = RELEASE
    annual = annual or (not named and not periodic and months == {12})
    known = [day for day, _ in columns] + list(_balance_dates(body))
    if annual:
        quarter: int | None = 4
    elif stated := re.fullmatch(r"Q([1-4])", said.get("DocumentFiscalPeriodFocus", "")):
        quarter = int(stated[1])
    else:
        quarter = named.quarters[0] if named else _quarter_by_lengths(months, end, known, body)
    year = None
    if re.fullmatch(r"(?:19|20)\d\d", said.get("DocumentFiscalYearFocus", "")):
        year = int(said["DocumentFiscalYearFocus"])
    elif quarter:
        year = _fiscal_year(body, add_months(end, 12 - 3 * quarter), named)
    period = ("FY" if annual else f"Q{quarter}") if quarter else None
    calendar = Calendar(end, year, quarter, known, annual, _transition(body, end))
    return Cover(form, end, year, period, calendar)


def _may_report(dated: date, end: date, has_tables: bool) -> bool:
    """A notice with no figures that speaks of a quarter long past is not that quarter's report."""
    return end <= dated and (has_tables or (dated - end).days < 110)


def _transition(body: Body, end: date) -> Length | None:
    """The length of the period between an old year end and a new one, if the cover gives it."""
    start = _first_date(_TRANSITION_START, body.text)
    months = round((end - start).days / MONTH_DAYS) if start else 0
    return Length(months) if 0 < months < 12 else None


def _by_name(body: Body, form: str | None, event: date | None, named: When | None) -> Cover:
    """For a document that gives no date for its period: "Q3 2025", "FY2024", or nothing."""
    quarter, year = named.quarters[0] if named else 0, max(named.years if named else (), default=0)
    is_news = bool(event) or form in CURRENT_FORMS
    if not year and not is_news:
        quarter, year = _latest_named(body, quarter)
    if is_news and not _RESULTS.search(_opening(body)):
        year = 0
    if not year:
        if is_news or len(body.text) > _SHORT or _DATES_A_FIGURE.search(body.text):
            return Cover(form, event, None, None, Calendar(event, None, None))
        return Cover(form, None, None, None, Calendar(NOMINAL_END, None, None), Dating.NONE)
    end = add_months(date(year - 1, 12, 31), 3 * (quarter or 4))
    calendar = Calendar(end, year, quarter or 4, annual=not quarter)
    period = f"Q{quarter}" if quarter else "FY"
    if not form and quarter and _RESULTS.search(body.text, 0, 1500):
        form = RELEASE
    is_fiscal_call = form == TRANSCRIPT and re.search(r"(?i)fiscal (?:year )?20", body.text)
    if _has_fiscal_years(body.text) or is_fiscal_call or (event and end > event):
        return Cover(form, event, year, period, calendar, Dating.BY_NAME)
    return Cover(form, end, year, period, calendar)


def _latest_named(body: Body, quarter: int) -> tuple[int, int]:
    """The last period that tables compare with a year before, or that a short note names.

    The quarter is 0 for a whole year, and the year is 0 if there is none.
    """
    found = {
        (when.years[0], when.quarters[0] if when.quarters else quarter)
        for table in _columns(body)
        for when in table
        if len(when.years) == 1 and not _FORECAST.search(when.rest)
    }
    compared = [(year, part) for year, part in found if (year - 1, part) in found]
    if not compared and not quarter and len(body.text) <= _SHORT:
        compared = [(full_year("".join(year)), 0) for year in _WHOLE_YEAR.findall(body.text)[:1]]
    year, quarter = max(compared or found, default=(0, 0))
    is_in_parts = not quarter and re.search(r"(?i)quarter|months", body.text[:OPENING])
    return (0, 0) if is_in_parts or year <= NOMINAL_END.year or quarter > 4 else (quarter, year)


def _is_report(body: Body) -> bool:
    """Whether it has the parts of a periodic report, which a release has not."""
    return any(
        _ITEM.search(section.title) or section.kind is SectionKind.RISK_FACTORS
        for section in body.sections
    )


def _form(body: Body) -> str | None:
    opening = body.text[:OPENING]
    if _LATE_NOTICE.search(opening):
        ticked = _TICKED_FORM.search(opening) or _LATE_FORM.search(body.text)
        return f"NT {ticked[1].upper() if ticked else '10-K'}"
    match = _FORM_ALONE.search(opening) or _FORM.search(opening) or _FORM_IN_TITLE.match(opening)
    if match:
        return re.sub(r"^10(?!-)", "10-", match[1].upper())
    spoken = sum(bool(passage.context) and passage.table is None for passage in body.passages[:40])
    if spoken > 2 or opens_a_call(opening):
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
    for table, whens in zip(body.printed, _columns(body), strict=True):
        # "Three months ended June 30" may stand above the table, with only the years in it.
        above = [read_when(text) for text in table.lead[:2] if len(text) < 80]
        caption = next((when for when in above if when.days and not when.has_year), NEVER)
        for when in (when.within(caption) if when.is_only_a_year else when for when in whens):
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


def _named_quarter(opening: str) -> When | None:
    """The quarter of a headline, with its year if any early mention gives one."""
    named = [
        when for text in _QUARTER.findall(opening[:3000]) if (when := read_when(text)).quarters
    ]
    same = [when for when in named if when.quarters == named[0].quarters]
    return next((when for when in same[:3] if when.years), same[0]) if same else None


def _has_fiscal_years(text: str) -> bool:
    return len(_FISCAL.findall(text, 0, 60_000)) > 2 or bool(_FISCAL.search(text, 0, 1000))


def _quarter_by_lengths(months: set[int], end: date, known: list[date], body: Body) -> int | None:
    # 24 weeks round to six months, and 36 to eight.
    if longer := [length for length in months if 5 <= length <= 10]:
        return round(max(longer) / 3)
    # A first quarter has no year to date; but nor has an excerpt, so more must show it.
    has_cash_flows = any(section.kind is SectionKind.CASH_FLOW for section in body.sections)
    opens_there = any(75 < (end - day).days < 120 for day in known)
    is_report = _is_report(body)
    if 12 in months and not is_report:
        return 4
    return 1 if months and is_report and (has_cash_flows or opens_there) else None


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
