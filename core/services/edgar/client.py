"""The SEC's EDGAR: companies, the filings that they list, and the filings themselves."""

import asyncio
import json
import re
import time
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from functools import partial
from typing import Any

from core.errors import NotFound, OutsideFailure
from core.filings.document import INSIDER_FORMS
from core.services.edgar.feed import feed_url, from_feed
from core.services.edgar.foreign import incorporated_reports
from core.services.edgar.http import Connection, Missing, TooLarge
from core.services.edgar.listing import (
    Company,
    Listing,
    as_submission,
    file_url,
    from_columns,
    from_header,
    main_and_exhibits,
)
from core.services.edgar.reference import ACCESSION, ADDRESS, Reference, read_reference, unwrapped
from core.services.edgar.tickers import Tickers
from core.settings import Settings

__all__ = ["Company", "Edgar", "Listing", "is_reference", "open_edgar"]

TICKERS_KEPT = 3600
"""Seconds. The list is most of a megabyte, and changes about once a day."""
HEADER_BYTES = 65_536
MOST_PAGES = 30
"""Older pages read in one search. A large bank fills about one a month with its notes."""


class Edgar:
    def __init__(self, connection: Connection) -> None:
        self._http = connection
        self._tickers: Tickers | None = None
        self._tickers_expire = 0.0

    async def tickers(self, *, wanted: str | None = None) -> Tickers:
        """The SEC's list, fetched again when it is old or lacks the `wanted` ticker."""
        kept = self._tickers if time.monotonic() < self._tickers_expire else None
        if kept and (wanted is None or kept.holder(wanted)):
            return kept
        rows = await self._json(f"{self._http.www}/files/company_tickers.json", "tickers")
        with _understood():
            self._tickers = await asyncio.to_thread(Tickers, rows)
        self._tickers_expire = time.monotonic() + TICKERS_KEPT
        return self._tickers

    @property
    def tickers_at_hand(self) -> Tickers | None:
        return self._tickers

    def forget_tickers(self) -> None:
        self._tickers = None

    async def company(self, ticker: str) -> Company:
        """Whoever has the ticker today."""
        company = (await self.tickers(wanted=ticker)).holder(ticker)
        if company is None:
            raise NotFound(
                f"EDGAR lists no company with the ticker {ticker}. "
                "Check the ticker, or upload the filing."
            )
        return company

    async def recent(self, company: Company) -> list[Listing]:
        """The reports and amendments on the first page of its list, newest first."""
        return await self._listed(company.cik, date.max)

    async def latest(self, page: int) -> list[Listing]:
        """A page of what all companies have just filed, newest first."""
        body = await self._http.get(feed_url(self._http.www, page))
        with _understood():
            return list(from_feed(body, self._http.www))

    async def announced(self, entry: Listing) -> Listing:
        """An entry of the feed, with what only the filing's own header gives."""
        listing = await self._by_header(entry.cik, entry.accession)
        if listing is None:
            raise Missing(f"EDGAR announces the {entry.title} but does not serve it yet.")
        return listing.but(items=entry.items)

    async def listed(
        self, company: Company, since: date | None = None, *, reports: int = 1
    ) -> list[Listing]:
        """Reports and their amendments filed on or after `since`, newest first.

        Without `since`, they go back to the last annual report and hold at least so many periodic
        `reports`, as far as older pages and the company's former CIKs have them.
        """
        if since:
            return [one for one in await self._listed(company.cik, since) if one.filed >= since]
        found: list[Listing] = []
        for cik in company.ciks:
            # A predecessor may go on filing, as a subsidiary.
            until = min((one.filed for one in found if one.is_periodic), default=date.max)
            async for page in self._pages(cik, date.min, most=MOST_PAGES):
                found = _reports([*found, *(one for one in page if one.filed < until)])
                periodic = [one for one in found if one.is_periodic and not one.is_amendment]
                if len(periodic) >= reports and any(one.is_annual for one in periodic):
                    return found
        return found

    async def insider_forms(self, company: Company, since: date) -> list[Listing]:
        """The Form 4s and their amendments filed on or after `since`, newest first."""
        pages = self._pages(company.cik, since, most=MOST_PAGES)
        forms = [one async for page in pages for one in page if one.form in INSIDER_FORMS]
        return sorted((o for o in forms if o.filed >= since), key=lambda o: o.filed, reverse=True)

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
        submission = file_url(self._http.www, listing.cik, listing.accession)
        if listing.is_cover_for_exhibits:
            try:
                return await self._http.get(submission)
            except (Missing, TooLarge):  # Slides can put a short release over the limit.
                return await self._assemble(listing, await self._parts(listing, "EX-99"))
        if listing.form.startswith("20-F") and listing.url != submission:
            return await self._with_annual_report(listing)
        if listing.form.startswith("10-K") and listing.url != submission:
            # Some companies keep their statements in the annual report, which is Exhibit 13.
            parts = []
            with suppress(Missing):
                parts = await self._parts(listing, "EX-13")
            if len(parts) > 1:
                return await self._assemble(listing, parts)
        return await self._http.get(listing.url)

    async def _with_annual_report(self, listing: Listing) -> bytes:
        """A 20-F, with the exhibit that it incorporates its annual report from, if it does."""
        form = await self._http.get(listing.url)
        kinds = await asyncio.to_thread(incorporated_reports, form)
        parts = await self._parts(listing, "EX-15") if kinds else []
        exhibits = await self._documents(listing, [part for part in parts if part[1] in kinds])
        if not exhibits:
            return form
        return as_submission(listing, [(listing.name, listing.form, form), *exhibits])

    async def resolve(self, text: str, company: Company | None) -> Listing:
        """The filing that an accession number or an EDGAR address names, whoever filed it."""
        reference = read_reference(text, self._http.www)
        own = company.ciks if company else ()
        likely = (reference.cik,) if reference.cik else (*own, reference.filer)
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

    async def _listed(self, cik: int, back_to: date) -> list[Listing]:
        return _reports([one async for page in self._pages(cik, back_to) for one in page])

    async def _pages(
        self, cik: int, back_to: date, up_to: date = date.max, *, most: int | None = None
    ) -> AsyncIterator[list[Listing]]:
        """The first page, then at `most` so many of the older ones that touch those days."""
        base, what = f"{self._http.data}/submissions", f"filings for CIK {cik}"
        reply = await self._json(f"{base}/CIK{cik:010d}.json", what)
        with _understood():
            columns = reply["filings"]["recent"]
            older = [
                (page["filingTo"], page["name"])
                for page in reply["filings"].get("files") or ()
                if date.fromisoformat(page["filingTo"]) >= back_to
                and date.fromisoformat(page["filingFrom"]) <= up_to
                and re.fullmatch(r"[\w-]+\.json", page["name"])
            ]
        yield await self._listings(columns, cik)
        for _, name in sorted(older, key=lambda page: page[0], reverse=True)[:most]:
            yield await self._listings(await self._json(f"{base}/{name}", what), cik)

    async def _listings(self, columns: dict[str, Any], cik: int) -> list[Listing]:
        with _understood():  # A bank's page runs to tens of thousands of rows.
            return await asyncio.to_thread(list, from_columns(columns, self._http.www, cik))

    async def _find(self, cik: int, reference: Reference) -> Listing | None:
        """In the company's list, or else by its header: the list can lag the archive."""
        accession = reference.accession
        year = date(reference.year, 1, 1), date(reference.year, 12, 31)
        with suppress(Missing):
            async for page in self._pages(cik, *year, most=MOST_PAGES):
                for listing in page:
                    if listing.accession == accession:
                        return listing
        return await self._by_header(cik, accession)

    async def _by_header(self, cik: int, accession: str) -> Listing | None:
        try:
            url = file_url(self._http.www, cik, accession)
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
        return as_submission(listing, await self._documents(listing, parts))

    async def _documents(
        self, listing: Listing, parts: list[tuple[str, str]]
    ) -> list[tuple[str, str, bytes]]:
        url = partial(file_url, self._http.www, listing.cik, listing.accession)
        return [(name, kind, await self._http.get(url(name))) for name, kind in parts]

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


def _reports(listings: Iterable[Listing]) -> list[Listing]:
    """The periodic and current reports among them, once each and newest first."""
    found = {one.accession: one for one in listings if one.is_report}
    # The time of acceptance is in no one time zone, so a day keeps EDGAR's own order.
    return sorted(found.values(), key=lambda listing: listing.filed, reverse=True)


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
