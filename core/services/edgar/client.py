"""The SEC's EDGAR: companies, the filings that they list, and the filings themselves."""

import asyncio
import json
import re
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from typing import Any

from core.errors import NotFound, OutsideFailure
from core.services.edgar.http import Connection, Missing, TooLarge
from core.services.edgar.listing import (
    Company,
    Listing,
    as_submission,
    folder,
    from_columns,
    from_header,
    main_and_exhibits,
    submission_url,
)
from core.services.edgar.reference import ACCESSION, ADDRESS, Reference, read_reference, unwrapped
from core.settings import Settings

__all__ = ["Company", "Edgar", "Listing", "is_reference", "open_edgar"]

TICKERS_KEPT = 3600
"""Seconds. The list is most of a megabyte, and changes about once a day."""
HEADER_BYTES = 65_536


class Edgar:
    def __init__(self, connection: Connection) -> None:
        self._http = connection
        self._companies: dict[str, Company] = {}
        self._companies_expire = 0.0

    async def company(self, ticker: str) -> Company:
        """By its exact ticker, never a similar one. BRK.B is the SEC's BRK-B."""
        key = _sec_spelling(ticker)
        if key not in self._companies or time.monotonic() >= self._companies_expire:
            rows = await self._json(f"{self._http.www}/files/company_tickers.json", "tickers")
            self._companies = await asyncio.to_thread(_by_ticker, rows)
            self._companies_expire = time.monotonic() + TICKERS_KEPT
        company = self._companies.get(key)
        if company is None:
            raise NotFound(
                f"EDGAR lists no company with the ticker {ticker}. "
                "Check the ticker, or upload the filing."
            )
        return company

    async def listed(self, company: Company, since: date | None = None) -> list[Listing]:
        """Reports and their amendments filed on or after `since`, newest first.

        Without `since`, those on the first page: a year or 1,000 filings, whichever is more.
        """
        found = {
            listing.accession: listing
            async for page in self._pages(company.cik, since or date.max)
            for listing in page
            if (listing.is_periodic or listing.is_current) and listing.filed >= (since or date.min)
        }
        # The time of acceptance is in no one time zone, so a day keeps EDGAR's own order.
        return sorted(found.values(), key=lambda listing: listing.filed, reverse=True)

    async def fetch(self, listing: Listing) -> bytes:
        """The main document or, where the news is in the exhibits, a submission that has them."""
        try:
            return await self._fetch(listing)
        except Missing:
            raise Missing(
                f"EDGAR lists the {listing.title} ({listing.accession}) but does not serve it. "
                "Try again later, or upload the filing."
            ) from None

    async def _fetch(self, listing: Listing) -> bytes:
        submission = submission_url(self._http.www, listing.cik, listing.accession)
        if listing.is_cover_for_exhibits:
            try:
                return await self._http.get(submission)
            except (Missing, TooLarge):  # Slides can put a short release over the limit.
                return await self._assemble(listing, await self._parts(listing, "EX-99"))
        if listing.form.startswith("10-K") and listing.url != submission:
            # Some companies keep their statements in the annual report, which is Exhibit 13.
            parts = []
            with suppress(Missing):
                parts = await self._parts(listing, "EX-13")
            if len(parts) > 1:
                return await self._assemble(listing, parts)
        return await self._http.get(listing.url)

    async def resolve(self, text: str, company: Company | None) -> Listing:
        """The filing that an accession number or an EDGAR address names, whoever filed it."""
        reference = read_reference(text, self._http.www)
        own = company.cik if company else None
        likely = (reference.cik,) if reference.cik else (own, reference.filer)
        for cik in dict.fromkeys(filter(None, likely)):
            if listing := await self._find(cik, reference):
                return listing
        whose = f" for {company.name}" if company and not reference.cik else ""
        raise NotFound(
            f"EDGAR has no filing {reference.accession}{whose}. "
            "Check the number, or paste the filing's address."
        )

    async def company_facts(self, company: Company) -> dict[str, Any]:
        """The SEC's companyfacts reply as it stands: no dimensions, and restated values too."""
        try:
            return await self._json(
                f"{self._http.data}/api/xbrl/companyfacts/CIK{company.cik:010d}.json", "figures"
            )
        except Missing:
            raise NotFound(
                f"EDGAR has no tagged figures for {company.name}. Upload a filing instead."
            ) from None

    async def close(self) -> None:
        await self._http.close()

    async def _pages(self, cik: int, back_to: date) -> AsyncIterator[list[Listing]]:
        base, what = f"{self._http.data}/submissions", f"filings for CIK {cik}"
        reply = await self._json(f"{base}/CIK{cik:010d}.json", what)
        with _understood():
            columns = reply["filings"]["recent"]
            older = [
                page["name"]
                for page in reply["filings"].get("files") or ()
                if date.fromisoformat(page["filingTo"]) >= back_to
                and re.fullmatch(r"[\w-]+\.json", page["name"])
            ]
        yield await self._listings(columns, cik)
        for name in older:
            yield await self._listings(await self._json(f"{base}/{name}", what), cik)

    async def _listings(self, columns: dict[str, Any], cik: int) -> list[Listing]:
        with _understood():  # A bank's page runs to tens of thousands of rows.
            return await asyncio.to_thread(list, from_columns(columns, self._http.www, cik))

    async def _find(self, cik: int, reference: Reference) -> Listing | None:
        """In the company's list, or else by its header: the list can lag the archive."""
        accession = reference.accession
        with suppress(Missing):
            async for page in self._pages(cik, date(reference.year, 1, 1)):
                for listing in page:
                    if listing.accession == accession:
                        return listing
        try:
            url = submission_url(self._http.www, cik, accession)
            start = await self._http.get(url, first=HEADER_BYTES)
        except Missing:
            return None
        with _understood():
            return from_header(start, self._http.www, cik, accession)

    async def _parts(self, listing: Listing, exhibit: str) -> list[tuple[str, str]]:
        index = f"{self._http.www}/Archives/edgar/data/{listing.cik}/{listing.accession}-index.html"
        return main_and_exhibits(await self._http.get(index), exhibit)

    async def _assemble(self, listing: Listing, parts: list[tuple[str, str]]) -> bytes:
        if not parts:
            raise _not_understood()
        here = folder(self._http.www, listing.cik, listing.accession)
        documents = [(name, kind, await self._http.get(f"{here}/{name}")) for name, kind in parts]
        return as_submission(listing, documents)

    async def _json(self, url: str, what: str) -> dict[str, Any]:
        try:
            body = await self._http.get(url)
        except Missing:
            raise Missing(f"EDGAR has no list of {what}. Try again later.") from None
        with _understood():
            return {**await asyncio.to_thread(json.loads, body)}


def open_edgar(settings: Settings) -> Edgar | None:
    """None unless SEC_USER_AGENT is set. Nothing is loaded or sent until the first question."""
    user_agent = (settings.sec_user_agent or "").strip()
    return Edgar(Connection(user_agent, settings)) if user_agent else None


def is_reference(text: str) -> bool:
    """Whether this is an accession number or an address of any kind, and so not a file's name."""
    text = unwrapped(text)
    return bool(ACCESSION.fullmatch(text) or ADDRESS.match(text))


def _by_ticker(rows: dict[str, Any]) -> dict[str, Company]:
    with _understood():
        return {
            _sec_spelling(row["ticker"]): Company(
                cik=row["cik_str"], name=row["title"], ticker=row["ticker"]
            )
            for row in rows.values()
        }


def _sec_spelling(ticker: str) -> str:
    return re.sub(r"[./ ]", "-", ticker.strip().lstrip("$").upper())


@contextmanager
def _understood() -> Iterator[None]:
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError):
        raise _not_understood() from None


def _not_understood() -> OutsideFailure:
    return OutsideFailure(
        "EDGAR's reply was not in its usual form. "
        "Try again later, and check SEC_WWW_URL, SEC_DATA_URL and any proxy."
    )
