"""What was collected on a company, and the history that it makes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from core.filings.document import Document
from core.filings.filing import Filing
from core.history.reports import in_order
from core.history.series import History
from core.history.structured import Statement, from_yahoo
from core.market.prices import Prices
from core.memos.outline import Source
from core.record import Record
from core.services.yahoo.records import Survey
from core.text import wording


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

    def history(self, open_filing: Callable[[Filing], Document]) -> History:
        filings, statements = self.filings, self.statements
        return History(
            in_order(filings, statements, open_filing, ticker=self.ticker, company=self.name)
        )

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
    """Yahoo's statements are used only where there are no filings and no companyfacts."""
    filings = tuple(filing for harvest in harvests for filing in harvest.filings)
    survey = next((harvest.survey for harvest in harvests if harvest.survey), None)
    statements = [statement for harvest in harvests for statement in harvest.statements]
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
