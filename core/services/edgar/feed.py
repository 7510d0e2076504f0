"""A page of EDGAR's latest-filings feed, which is Atom."""

import re
from collections.abc import Iterator

from core.services.edgar.listing import Listing, file_url

PAGE = 100
"""The most entries that EDGAR gives at once."""
_ATOM = "{http://www.w3.org/2005/Atom}"
# A Form 4 is there twice: under the company as its "Issuer", and under the person "Reporting".
_FILER = re.compile(r"\((\d{10})\) \((?:Filer|Issuer)\)\s*$")
_ACCESSION = re.compile(r"\d{10}-\d\d-\d{6}")


def feed_url(www: str, page: int) -> str:
    query = f"action=getcurrent&owner=include&start={page * PAGE}&count={PAGE}&output=atom"
    return f"{www}/cgi-bin/browse-edgar?{query}"


def from_feed(body: bytes, www: str) -> Iterator[Listing]:
    """Newest first. The feed names no main document and no period. Raises ValueError."""
    from lxml import etree

    try:
        feed = etree.fromstring(body, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise ValueError("not XML") from error
    if feed.tag != f"{_ATOM}feed":
        raise ValueError("not a feed")
    for entry in feed.iter(f"{_ATOM}entry"):
        title, summary, name = (entry.findtext(_ATOM + t) or "" for t in ("title", "summary", "id"))
        filer, accession = _FILER.search(title), _ACCESSION.search(name)
        filed, form = re.search(r"\d{4}-\d\d-\d\d", summary), entry.find(f"{_ATOM}category")
        if filer and accession and filed and form is not None:
            yield Listing(
                cik=filer[1],
                accession=accession[0],
                form=form.get("term", ""),
                filed=filed[0],
                items=tuple(re.findall(r"Item (\d+\.\d+):", summary)),
                url=file_url(www, int(filer[1]), accession[0]),
            )
