"""What people paste to name a filing. Only its numbers are used; the address is never fetched."""

import re
from dataclasses import dataclass
from urllib.parse import parse_qs, unquote, urlsplit

from core.errors import BadInput
from core.text.months import full_year

SEC_HOSTS = ("www.sec.gov", "sec.gov")

_ACCESSION = r"(?P<filer>[0-9]{10})-?(?P<year>[0-9]{2})-?(?P<serial>[0-9]{6})"
ACCESSION = re.compile(_ACCESSION)
ADDRESS = re.compile(r"[a-z][a-z0-9+.-]+://|(?:www\.)?sec\.gov/", re.IGNORECASE)
_ARCHIVE = re.compile(
    rf"/Archives/edgar/data/(?P<cik>[0-9]{{1,10}})/{_ACCESSION}"
    r"(?:/(?:\w[\w.-]*)?|\.txt|-index(?:-headers)?\.html?)?",
    re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True)
class Reference:
    accession: str
    cik: int | None = None

    @property
    def filer(self) -> int:
        """The CIK of whoever sent it in: the company itself, or its filing agent."""
        return int(self.accession[:10])

    @property
    def year(self) -> int:
        return full_year(self.accession[11:13])


def unwrapped(text: str) -> str:
    """Without the quotes or angle brackets that a pasted link comes in."""
    return text.strip().strip("<>`\"'").partition("|")[0]


def read_reference(text: str, www: str) -> Reference:
    """Read an accession number or an address. Those of `www`, the EDGAR in use, count too."""
    text = unwrapped(text)
    if match := ACCESSION.fullmatch(text):
        return Reference(_dashed(match))
    if not ADDRESS.match(text):
        raise BadInput(
            "That is neither an accession number, such as 0001234567-25-000042, nor an EDGAR "
            "address. Give one of those, or upload the filing."
        )
    path, query = _on_edgar(text, www)
    if match := _ARCHIVE.fullmatch(query.get("doc", path)):
        return Reference(_dashed(match), int(match["cik"]))
    match = ACCESSION.fullmatch(query.get("accession_number", ""))
    if match and re.fullmatch(r"[0-9]{1,10}", query.get("cik", "")):
        return Reference(_dashed(match), int(query["cik"]))
    raise BadInput(
        "That EDGAR address does not name one filing. Open the filing and copy its address, "
        "which has /Archives/edgar/data/ in it."
    )


def _on_edgar(address: str, www: str) -> tuple[str, dict[str, str]]:
    if address.startswith(f"{www}/"):
        address = f"https://{SEC_HOSTS[0]}{address.removeprefix(www)}"
    try:
        parts = urlsplit(address if "://" in address else f"https://{address}")
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or parts.netloc.lower() not in SEC_HOSTS:
        raise BadInput(
            "Only EDGAR addresses (www.sec.gov) are fetched. Download the file and upload it."
        )
    query = parse_qs(parts.query.replace("&amp;", "&"))
    return unquote(parts.path), {name.lower(): values[0] for name, values in query.items()}


def _dashed(match: re.Match[str]) -> str:
    return "-".join(match.group("filer", "year", "serial"))
