"""What is recorded of a filing: what it says of itself, and what EDGAR lists of it."""

from typing import TYPE_CHECKING

from core.figures.spans import period_reported
from core.filings.document import Document
from core.filings.filing import Filing

if TYPE_CHECKING:
    from core.services.edgar.listing import Listing


def filing_of(document: Document, name: str, url: str | None) -> Filing:
    return Filing(
        digest=document.digest,
        name=name,
        company=document.company,
        ticker=document.ticker,
        cik=document.cik,
        form=document.form,
        period_end=document.period_end,
        period=period_reported(document),
        url=url,
    )


def as_listed(filing: Filing, listing: "Listing") -> Filing:
    return filing.but(
        cik=listing.cik,
        accession=listing.accession,
        filed=listing.filed,
        form=listing.form or filing.form,
        period_end=filing.period_end or listing.period_end,
    )
