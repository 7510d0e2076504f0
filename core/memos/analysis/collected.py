"""What was collected on a company, and the documents that it makes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date

from core.filings.document import Document
from core.filings.filing import Filing
from core.market.prices import Prices
from core.memos import wording
from core.memos.analysis.statements import Statement, as_document, from_yahoo
from core.memos.outline import Source
from core.record import Record
from core.services.yahoo.records import Survey

# A report and the SEC's data on it can differ by days on when a 52-week year ends.
_SAME_PERIOD_DAYS = 10


class Harvest(Record):
    """What one source gave, and a sentence for each thing that it did not."""

    filings: tuple[Filing, ...] = ()
    """Newest first."""
    statements: tuple[Statement, ...] = ()
    survey: Survey | None = None
    prices: Prices | None = None
    name: str | None = None
    gaps: tuple[str, ...] = ()


@dataclass(frozen=True)
class Dossier:
    ticker: str
    name: str | None
    filings: tuple[Filing, ...]
    statements: tuple[Statement, ...]
    survey: Survey | None
    prices: Prices | None
    gaps: tuple[str, ...]

    def documents(self, open_filing: Callable[[Filing], Document]) -> list[Document]:
        """Blocking. Newest first, and an undated filing before all."""
        dated = [(f.period_end or f.filed or date.max, open_filing(f)) for f in self.filings]
        dated += [(s.period_end, as_document(s, self.name, self.ticker)) for s in self.statements]
        return [document for _, document in sorted(dated, key=lambda one: one[0], reverse=True)]

    def origins(self) -> dict[str, Source]:
        company = self.name or self.ticker
        origins = {}
        for filing in self.filings:
            text = _described(company, filing.form or filing.name, filing)
            origins[filing.digest] = Source(text=text, url=filing.url)
        for one in self.statements:
            origins[one.digest] = Source(text=_described(company, one.form, one))
        return origins


def dossier_of(ticker: str, name: str | None, harvests: Sequence[Harvest]) -> Dossier:
    """A filing comes before the SEC's data on it, and Yahoo's statements only stand in for both."""
    filings = tuple(filing for harvest in harvests for filing in harvest.filings)
    survey = next((harvest.survey for harvest in harvests if harvest.survey), None)
    reported = [f.period_end for f in filings if f.is_periodic and f.period_end]
    statements = [
        statement
        for harvest in harvests
        for statement in harvest.statements
        if all(abs((statement.period_end - end).days) > _SAME_PERIOD_DAYS for end in reported)
    ]
    if survey and not (filings or statements):
        statements = from_yahoo(survey)
    names = (name, *(f.company for f in filings), *(harvest.name for harvest in harvests))
    return Dossier(
        ticker=ticker,
        name=next(filter(None, names), None),
        filings=filings,
        statements=tuple(statements),
        survey=survey,
        prices=next((harvest.prices for harvest in harvests if harvest.prices), None),
        gaps=tuple(dict.fromkeys(gap for harvest in harvests for gap in harvest.gaps)),
    )


def _described(company: str, form: str, one: Filing | Statement) -> str:
    is_event = isinstance(one, Filing) and one.is_current
    when = "dated" if is_event else "for the period ended"
    parts = (
        company,
        f"{form} {when} {wording.day(one.period_end)}" if one.period_end else f"{form}, undated",
        f"filed {wording.day(one.filed)}" if one.filed else None,
        one.accession and f"accession {one.accession}",
    )
    return ", ".join(filter(None, parts))
