"""Figures that come as data, not in a filing, set out as documents that arithmetic can cite."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from decimal import Decimal
from functools import cache, cached_property
from itertools import chain
from statistics import mode
from threading import Lock
from typing import Any

from cachetools import LRUCache, cached

from core.errors import OutsideFailure
from core.filings.document import (
    PERIODIC_FORMS,
    Document,
    Fact,
    Origin,
    Passage,
    PassageKind,
    Period,
    Section,
    SectionKind,
    Table,
)
from core.filings.filing import Filing
from core.record import Record
from core.services.yahoo.records import Survey
from core.text.wording import capital, day
from core.vocabulary.measures import MEASURES, Measure, by_concept

SEC_DATA = "SEC companyfacts"
_SECTIONS = {
    "income": SectionKind.INCOME_STATEMENT,
    "balance": SectionKind.BALANCE_SHEET,
    "cash": SectionKind.CASH_FLOW,
    "": SectionKind.NOTES,
}
# Every report of five companies.
_IN_MEMORY = 360
_MAIN_LINES = ("revenue", "net_income", "operating_cash_flow", "total_assets")
_SCALES = {6: "in millions", 3: "in thousands", 0: "in units"}
# Companies tag their borrowings in overlapping ways. Each row is one part, under its best tag.
_LONG_TERM = ("LongTermDebtNoncurrent", "LongTermDebtAndCapitalLeaseObligations")
_WITH_MATURITIES = ("LongTermDebt",)
_ALL_CURRENT = ("DebtCurrent",)
_CURRENT_PARTS = (
    ("LongTermDebtCurrent", "LongTermDebtAndCapitalLeaseObligationsCurrent"),
    ("ShortTermBorrowings", "CommercialPaper"),
)
_BORROWINGS = dict.fromkeys(_LONG_TERM + _WITH_MATURITIES, "long_term_debt") | dict.fromkeys(
    chain(_ALL_CURRENT, *_CURRENT_PARTS), "short_term_debt"
)
# A borrowing is known by where it stands on the balance sheet. Other rows come before these.
_ORDER = (
    "total_assets",
    "short_term_debt",
    "current_liabilities",
    "long_term_debt",
    "total_liabilities",
    "equity",
)
_YAHOO_LINES = {
    "TotalRevenue": "revenue",
    "CostOfRevenue": "cost_of_revenue",
    "GrossProfit": "gross_profit",
    "ResearchAndDevelopment": "research_and_development",
    "SellingGeneralAndAdministration": "sga",
    "TotalOperatingIncomeAsReported": "operating_income",
    "PretaxIncome": "pretax_income",
    "TaxProvision": "income_tax",
    "NetIncome": "net_income",
    "DilutedEPS": "eps",
    "CashAndCashEquivalents": "cash",
    "Inventory": "inventory",
    "CurrentAssets": "current_assets",
    "TotalAssets": "total_assets",
    "CurrentLiabilities": "current_liabilities",
    "StockholdersEquity": "equity",
    "OperatingCashFlow": "operating_cash_flow",
    "CapitalExpenditure": "capex",
    "RepurchaseOfCapitalStock": "buybacks",
    "CashDividendsPaid": "dividends_paid",
}


class Entry(Record):
    concept: str
    label: str
    unit: str
    start: date | None
    end: date
    value: Decimal


class Statement(Record):
    """The standard figures of one report, for the company as a whole.

    Stored memos cite one by its digest, so a new field must not change its JSON.
    """

    publisher: str
    form: str
    period_end: date
    fiscal_year: int | None = None
    fiscal_period: str | None = None
    accession: str | None = None
    filed: date | None = None
    entries: tuple[Entry, ...]

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()


class CompanyFacts(Record):
    """The SEC's data on every report of one company."""

    cik: int
    name: str
    statements: tuple[Statement, ...]

    def is_of(self, filings: Sequence[Filing]) -> bool:
        """False if the ticker has passed to another company than the one that filed these."""
        filers = {filing.cik for filing in filings if filing.cik}
        return not filers or self.cik in filers


def from_company_facts(reply: Mapping[str, Any]) -> list[Statement]:
    """Each report's figures as it gave them, so that no split mixes two bases. Newest first."""
    entries: dict[str, list[Entry]] = defaultdict(list)
    about: dict[str, Mapping[str, Any]] = {}
    try:
        for entry, row in _entries(reply):
            entries[row["accn"]].append(entry)
            about[row["accn"]] = row
        statements = [
            Statement(
                publisher=SEC_DATA,
                form=row["form"],
                period_end=_period_end(entries[accession]),
                fiscal_year=row.get("fy"),
                fiscal_period=row.get("fp"),
                accession=accession,
                filed=row["filed"],
                entries=_with_whole_shares(entries[accession]),
            )
            for accession, row in about.items()
        ]
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
        raise OutsideFailure("EDGAR's companyfacts reply could not be understood.") from None
    return sorted(statements, key=lambda statement: statement.period_end, reverse=True)


def from_yahoo(survey: Survey) -> list[Statement]:
    """The years that Yahoo gives, as one report. Without their currency they are not used."""
    replies = [r for r in (survey.income_statement, survey.balance_sheet, survey.cash_flow) if r]
    currency = survey.info and survey.info.reporting_currency
    entries = [
        _yahoo_entry(_YAHOO_LINES[line], value, period.end, currency.lower())
        for reply in replies
        for period in reply.periods
        for line, value in period.lines.items()
        if line in _YAHOO_LINES and currency
    ]
    if not entries:
        return []
    statement = Statement(
        publisher=f"Yahoo Finance, retrieved {day(replies[0].fetched)}",
        form="annual statements",
        period_end=max(entry.end for entry in entries),
        fiscal_period="FY",
        entries=tuple(entries),
    )
    return [statement]


@cached(LRUCache(_IN_MEMORY), key=lambda statement, *whose: (statement.digest, *whose), lock=Lock())
def as_document(statement: Statement, company: str | None, ticker: str) -> Document:
    """A table for each financial statement, and a row for each measure."""
    tables: dict[str, dict[tuple[str, str], list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for entry in sorted([*_preferred(statement), *_borrowings(statement)], key=_place):
        measure, _ = _measure(entry)
        tables[measure.statement][entry.concept, entry.unit].append(entry)
    money = [e.value for e in statement.entries if len(e.unit) == 3 and e.value]
    scale = next(s for s in _SCALES if 2 * sum(not v % 10**s for v in money) >= len(money) or not s)
    text, passages, facts = "", list[Passage](), list[Fact]()
    title = statement.publisher + (f", filed {day(statement.filed)}" if statement.filed else "")
    sections, spans = list[Section](), list[Table]()
    for name, rows in tables.items():
        opening, place = len(text), len(spans)
        for row in rows.values():
            row.sort(key=lambda entry: (entry.end, entry.start or entry.end), reverse=True)
            own = scale if len(row[0].unit) == 3 else 0
            printed = " | ".join(
                [row[0].label, *(f"{e.value.scaleb(-own).normalize():,f}" for e in row)]
            )
            periods = " | ".join(f"{e.start} to {e.end}" if e.start else str(e.end) for e in row)
            context = f"{row[0].concept} · {row[0].unit.upper()} {_SCALES[own]} · {periods}"
            start, number = len(text), len(passages)
            text += f"{printed}\n"
            passages.append(
                Passage(number, PassageKind.ROW, start, len(text) - 1, place, "", context, place)
            )
            facts += (
                Fact(
                    label=entry.label,
                    value=entry.value,
                    unit=entry.unit,
                    period=Period(entry.start, entry.end),
                    origin=Origin.XBRL,
                    passage=number,
                    concept=entry.concept,
                    scale=own,
                    offset=start,
                )
                for entry in row
            )
        sections.append(Section(title, _SECTIONS[name], opening, len(text)))
        spans.append(Table("", "", opening, len(text)))
    return Document(
        digest=statement.digest,
        text=text,
        sections=tuple(sections),
        passages=tuple(passages),
        tables=tuple(spans),
        facts=tuple(facts),
        company=company,
        ticker=ticker,
        form=statement.form,
        period_end=statement.period_end,
        fiscal_year=statement.fiscal_year,
        fiscal_period=statement.fiscal_period,
    )


def _measure(entry: Entry) -> tuple[Measure, int]:
    return _concepts()[_tag(entry)]


def _tag(entry: Entry) -> str:
    return entry.concept.partition(":")[2]


@cache
def _concepts() -> dict[str, tuple[Measure, int]]:
    return {**by_concept(), **{tag: (MEASURES[key], 0) for tag, key in _BORROWINGS.items()}}


def _place(entry: Entry) -> int:
    key = _measure(entry)[0].key
    return _ORDER.index(key) if key in _ORDER else -1


def _borrowings(statement: Statement) -> list[Entry]:
    """At the period's end. None without the long-term part, since the rest would pass for all."""
    tagged = {_tag(one): one for one in statement.entries if one.end == statement.period_end}

    def best(tags: Sequence[str]) -> list[Entry]:
        return [tagged[tag] for tag in tags if tag in tagged][:1]

    current = best(_ALL_CURRENT) or [one for tags in _CURRENT_PARTS for one in best(tags)]
    long_term, whole, maturing = map(best, (_LONG_TERM, _WITH_MATURITIES, _CURRENT_PARTS[0]))
    if (
        long_term
        and whole
        and maturing
        and maturing[0].value
        and whole[0].value == long_term[0].value
    ):
        return []  # What falls due is to be refinanced, and is among the long-term debt as well.
    return [*current, *long_term] if long_term else []


def _preferred(statement: Statement) -> list[Entry]:
    """Those of each measure's best concept. Two rows of one name would be added up as halves."""

    def rank(entry: Entry) -> tuple[bool, Decimal | int]:
        measure, preference = _measure(entry)
        # Companies use depreciation's tags interchangeably, for the total and for a part of it.
        best = -entry.value if measure.key == "depreciation" else preference
        return entry.end != statement.period_end, best

    best: dict[Measure, str] = {}
    for entry in sorted((e for e in statement.entries if _tag(e) not in _BORROWINGS), key=rank):
        best.setdefault(_measure(entry)[0], entry.concept)
    return [entry for entry in statement.entries if entry.concept in best.values()]


def _entries(reply: Mapping[str, Any]) -> Iterator[tuple[Entry, Mapping[str, Any]]]:
    for taxonomy, concepts in reply["facts"].items():
        for name in sorted(concepts.keys() & _concepts().keys()):
            measure, _ = _concepts()[name]
            for said, rows in concepts[name]["units"].items():
                unit = said.lower().replace("/shares", "_per_share")
                power = 2 if unit == "pure" and measure.admits("percent") else 0
                unit = "percent" if power else unit.replace("pure", "ratio")
                for row in rows:
                    # Proxies and 8-Ks have figures too, which must not displace a report's.
                    if row["form"] in PERIODIC_FORMS:
                        entry = Entry(
                            concept=f"{taxonomy}:{name}",
                            label=capital(measure.name),
                            unit=unit,
                            start=row.get("start"),
                            end=row["end"],
                            value=Decimal(str(row["val"])).scaleb(power),
                        )
                        yield entry, row


def _yahoo_entry(key: str, value: float, end: date, currency: str) -> Entry:
    measure = MEASURES[key]
    return Entry(
        concept=f"yahoo:{measure.concepts.split()[0]}",
        label=capital(measure.name),
        unit=f"{currency}_per_share" if measure.kind == "per_share" else currency,
        start=None if measure.statement == "balance" else end - timedelta(days=364),
        end=end,
        value=Decimal(str(abs(value) if measure.statement == "cash" and measure.cost else value)),
    )


def _with_whole_shares(entries: list[Entry]) -> tuple[Entry, ...]:
    """Some reports tag their count of shares in thousands or millions, which EPS shows."""
    values = {(_measure(one)[0].key, one.start, one.end): one.value for one in entries}

    def whole(entry: Entry) -> Entry:
        income, each = (values.get((key, entry.start, entry.end)) for key in ("net_income", "eps"))
        if entry.unit != "shares" or not (income and each and entry.value):
            return entry
        power = 3 * round(abs(income / each / entry.value).log10() / 3)
        return entry.but(value=entry.value.scaleb(power)) if power > 0 else entry

    return tuple(map(whole, entries))


def _period_end(entries: list[Entry]) -> date:
    """By its main lines. A count of shares, or an event since, is dated weeks after it."""
    main = [entry.end for entry in entries if _measure(entry)[0].key in _MAIN_LINES]
    return max(main or [mode(entry.end for entry in entries)])
