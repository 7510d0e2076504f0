"""A Form 4's XML, as a sentence for each transaction in the company's shares."""

import calendar
import re
from decimal import Decimal

from lxml import etree

from core.errors import BadInput
from core.filings.layout import Layout, Paragraph

_XML = re.compile(r"<ownershipDocument[\s>].*</ownershipDocument>", re.S)
_NUMBER = re.compile(r"\d{1,15}(?:\.\d{1,10})?|\.\d{1,10}")
_VERBS = {
    "S": "sold",
    "P": "bought",
    "A": "was granted",
    "M": "exercised awards for",
    "X": "exercised rights to",
    "F": "paid tax or an exercise price with",
    "G": "gave or was given",
}
_TIES = {"isDirector": "director", "isTenPercentOwner": "10% owner", "isOfficer": "officer"}
TRANSACTION = re.compile(
    r"On (?P<day>\d{4}-\d\d-\d\d), (?P<owner>[^\[\]]*) \[(?P<title>[^\[\]]*)\] [a-z ]+ "
    r"(?P<shares>[\d,.]+) of (?P<security>.*?)(?: at \$(?P<price>[\d,.]+))? "
    r"\(code (?P<code>\w)\), leaving (?P<left>[\d,.]+|an unstated number)\."
)
"""Reads back the sentence that is written here."""


def is_ownership_form(source: str) -> bool:
    return bool(re.search(r"<ownershipDocument[\s>]", source[:2000]))


def read_ownership_form(source: str) -> Layout:
    root = _parsed(source)
    form, company = _text(root, "documentType"), _text(root, "issuer/issuerName")
    if form not in ("4", "4/A"):
        raise BadInput("is an ownership form other than a Form 4. Give a Form 4 or a report.")
    lines = [f"Form {form}: changes in an insider's holdings of {company}"]
    lines += [_sentence(row, _owners(root)) for row in root.iter("nonDerivativeTransaction")]
    lines += [_derivative(row) for row in root.iter("derivativeTransaction")]
    lines += [_text(note, ".") for note in root.iter("footnote")]
    if day := re.match(r"(\d{4})-(\d\d)-(\d\d)", _text(root, "periodOfReport")):
        month = calendar.month_name[int(day[2])] if 1 <= int(day[2]) <= 12 else ""
        lines.insert(1, f"Date of earliest transaction: {month} {int(day[3])}, {day[1]}")
    layout = Layout([Paragraph(line) for line in lines if line])
    cover = {
        "DocumentType": form,
        "EntityRegistrantName": company,
        "EntityCentralIndexKey": _text(root, "issuer/issuerCik"),
        "TradingSymbol": _text(root, "issuer/issuerTradingSymbol"),
    }
    layout.markup.cover = {name: [(value, "")] for name, value in cover.items() if value}
    return layout


def _parsed(source: str) -> etree._Element:
    """From the root element on, so that no declaration of entities is ever read."""
    found = _XML.match(source, source.find("<ownershipDocument"))
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False)
    try:
        return etree.fromstring(found[0] if found else "<", parser)
    except etree.XMLSyntaxError:
        raise BadInput("is a Form 4 that is cut short or damaged. Download it again.") from None


def _text(element: etree._Element, path: str) -> str:
    return " ".join(re.sub(r"[\[\]]", "", element.findtext(path) or "").split())


def _number(element: etree._Element, path: str) -> str | None:
    text = _text(element, f"{path}/value")
    return f"{Decimal(text).normalize():,f}" if _NUMBER.fullmatch(text) else None


def _owners(root: etree._Element) -> str:
    """Those who file jointly report the same transactions."""
    names = [_text(one, "rptOwnerName") for one in root.iter("reportingOwnerId")]
    titles = []
    for tie in root.iter("reportingOwnerRelationship"):
        titles += [said for tag, said in _TIES.items() if _text(tie, tag) in ("1", "true")]
        titles.append(_text(tie, "officerTitle"))
    return f"{' and '.join(names)} [{'; '.join(dict.fromkeys(filter(None, titles)))}]"


def _sentence(row: etree._Element, owners: str) -> str:
    code = _text(row, "transactionCoding/transactionCode")
    shares = _number(row, "transactionAmounts/transactionShares") or "0"
    price = _number(row, "transactionAmounts/transactionPricePerShare")
    left = _number(row, "postTransactionAmounts/sharesOwnedFollowingTransaction")
    return (
        f"On {_text(row, 'transactionDate/value')[:10]}, {owners} {_VERBS.get(code, 'moved')} "
        f"{shares} of {_text(row, 'securityTitle/value')}{f' at ${price}' if price else ''} "
        f"(code {code}), leaving {left or 'an unstated number'}."
    )


def _derivative(row: etree._Element) -> str:
    shares = _number(row, "transactionAmounts/transactionShares") or "an unstated number"
    code = _text(row, "transactionCoding/transactionCode")
    return f"Derivative: {shares} of {_text(row, 'securityTitle/value')} (code {code})."
