"""Whose filing it is."""

from core.filings.document import Document


def is_another_company(
    document: Document, ticker: str, *, cik: int | None = None, company: str | None = None
) -> bool:
    if cik and document.cik:
        return cik != document.cik
    return bool(document.ticker) and document.ticker != ticker.upper()
