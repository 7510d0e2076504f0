"""EDGAR's account of a filing: its row in a company's list, its header and its index page."""

import re
from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any

from core.filings.document import LATE_FORMS
from core.record import Record
from core.text.wording import day

_ANNUAL = ("10-K", "10-KT", "10-K405", "20-F", "40-F")
PERIODIC = (*_ANNUAL, "10-Q", "10-QT")
_SUCCESSION = ("8-K12B", "8-K12G3")
_CURRENT = ("8-K", "6-K", *_SUCCESSION, *LATE_FORMS)
_FILE = r"\w[\w.-]*"
_INDEX_ROW = re.compile(
    rf'<td[^>]*>\s*<a href="[^"]*/({_FILE}\.(?:html?|txt))"'
    r"(?:(?!</td>).)*</td>\s*<td[^>]*>([^<]*)</td>",
    re.DOTALL | re.ASCII,
)


class Company(Record):
    cik: int
    name: str
    ticker: str
    former: tuple[int, ...] = ()
    """The CIKs that it filed under before it reorganised, latest first. EDGAR lists none."""

    @property
    def ciks(self) -> tuple[int, ...]:
        return (self.cik, *self.former)


class Listing(Record):
    cik: int
    accession: str
    form: str
    filed: date
    period_end: date | None = None
    """For an 8-K, the day of the event."""
    items: tuple[str, ...] = ()
    """An 8-K's item numbers."""
    url: str
    """The main document, or the full submission where that is not known."""
    description: str = ""
    """The filer's own words for the main document, often no more than the form."""
    size: int = 0
    """Bytes in the whole submission, or 0 where that is not known."""

    @property
    def is_periodic(self) -> bool:
        return self.form.removesuffix("/A") in PERIODIC

    @property
    def is_annual(self) -> bool:
        return self.form.removesuffix("/A") in _ANNUAL

    @property
    def is_release(self) -> bool:
        """Whether it is an 8-K that announces results."""
        return "2.02" in self.items

    @property
    def is_current(self) -> bool:
        return self.form.removesuffix("/A") in _CURRENT

    @property
    def is_report(self) -> bool:
        return self.is_periodic or self.is_current

    @property
    def gives_results(self) -> bool:
        return (self.is_periodic or self.is_release) and not self.is_amendment

    @property
    def is_late_notice(self) -> bool:
        return self.form.startswith(LATE_FORMS)

    @property
    def is_succession(self) -> bool:
        """Whether it is the 8-K by which a new registrant takes the place of another."""
        return self.form in _SUCCESSION

    @property
    def is_amendment(self) -> bool:
        return self.form.endswith("/A")

    @property
    def is_cover_for_exhibits(self) -> bool:
        """A release is an exhibit to its 8-K or 6-K, and a 40-F's statements are too."""
        return self.is_current or self.form.startswith("40-F")

    @property
    def title(self) -> str:
        return f"{self.form} of {day(self.filed)}"

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]


def file_url(www: str, cik: int, accession: str, name: str | None = None) -> str:
    """The address of one of a filing's documents or, with no name, of the whole submission."""
    folder = f"{www}/Archives/edgar/data/{cik}/{accession.replace('-', '')}"
    return f"{folder}/{name or f'{accession}.txt'}"


def from_columns(columns: Mapping[str, Any], www: str, cik: int) -> Iterator[Listing]:
    """Read a page of a company's list, which is a table stored as parallel arrays."""

    def optional(name: str, row: int) -> str:
        column = columns.get(name) or ()
        return str(column[row] or "") if row < len(column) else ""

    rows = zip(columns["accessionNumber"], columns["form"], columns["filingDate"], strict=True)
    for row, (accession, form, filed) in enumerate(rows):
        if not re.fullmatch(r"[0-9]{10}-[0-9]{2}-[0-9]{6}", accession):
            raise ValueError("not an accession number")
        document = optional("primaryDocument", row)
        # Before 2001 a filing was one text file, whose parts the list calls 0001.txt and so on.
        served = re.fullmatch(rf"(?!0\d{{3}}\.){_FILE}", document, re.ASCII)
        yield Listing(
            cik=cik,
            accession=accession,
            form=form,
            filed=filed,
            period_end=optional("reportDate", row) or None,
            items=tuple(re.findall(r"\d+(?:\.\d+)?", optional("items", row))),
            description=optional("primaryDocDescription", row),
            size=optional("size", row) or 0,
            url=file_url(www, cik, accession, document if served else None),
        )


def from_header(start: bytes, www: str, cik: int, accession: str) -> Listing:
    """Read a listing from the first bytes of a full submission."""
    text = start.decode("latin-1")

    def field(name: str) -> str:
        match = re.search(rf"^\s*{name}[ \t]*(\S.*?)\s*$", text, re.MULTILINE)
        return match[1] if match else ""

    period, document = field("CONFORMED PERIOD OF REPORT:"), field("<FILENAME>")
    served = re.fullmatch(rf"{_FILE}\.html?", document, re.ASCII)
    return Listing(
        cik=cik,
        accession=accession,
        form=field("CONFORMED SUBMISSION TYPE:"),
        filed=date.fromisoformat(field("FILED AS OF DATE:")),
        period_end=date.fromisoformat(period) if period else None,
        url=file_url(www, cik, accession, document if served else None),
    )


def main_and_exhibits(index: bytes, exhibit: str) -> list[tuple[str, str]]:
    """The file name and type of the main document and of each such exhibit, from an index page."""
    rows = [(name, kind.strip()) for name, kind in _INDEX_ROW.findall(index.decode("latin-1"))]
    return rows[:1] + [(name, kind) for name, kind in rows[1:] if kind.partition(".")[0] == exhibit]


def as_submission(listing: Listing, documents: list[tuple[str, str, bytes]]) -> bytes:
    """Named and typed documents, in the envelope of a full submission."""
    header = [
        f"<SEC-DOCUMENT>{listing.accession}.txt",
        f"<SEC-HEADER>{listing.accession}.hdr.sgml",
        f"ACCESSION NUMBER:\t{listing.accession}",
        f"CONFORMED SUBMISSION TYPE:\t{listing.form}",
        f"CONFORMED PERIOD OF REPORT:\t{listing.period_end or listing.filed:%Y%m%d}",
        f"FILED AS OF DATE:\t{listing.filed:%Y%m%d}",
        f"CENTRAL INDEX KEY:\t{listing.cik:010d}",
        "</SEC-HEADER>",
    ]
    parts = ["\n".join(header).encode()]
    for sequence, (name, kind, body) in enumerate(documents, 1):
        # EDGAR serves an exhibit with its own envelope still around it.
        inner = re.fullmatch(
            rb"\s*<DOCUMENT>.*?<TEXT>(.*)</TEXT>\s*</DOCUMENT>\s*", body, re.DOTALL
        )
        head = f"<DOCUMENT>\n<TYPE>{kind}\n<SEQUENCE>{sequence}\n<FILENAME>{name}\n<TEXT>"
        parts += [head.encode(), inner[1] if inner else body, b"</TEXT>\n</DOCUMENT>"]
    return b"\n".join([*parts, b"</SEC-DOCUMENT>\n"])
