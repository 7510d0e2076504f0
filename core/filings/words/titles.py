"""The titles that filings give their parts, and what each part is for."""

import re

from core.filings.document import SectionKind
from core.text.companies import LEGAL_FORM

_ITEM = re.compile(
    r"(?:part (?P<part>IV|I{1,3})\b[ ,.:—–-]*)?"
    r"items? ?(?P<number>\d{1,2}(?:\.\d\d|\.?[A-K](?![a-z]))?)(?:\((?:T|\w)\))*"
    r"(?:\.? (?:and|&) \d{1,2}[A-C]?)?(?P<stop>[ .:—–|-]*)(?P<title>.*)",
    re.I,
)
_RUN_IN = re.compile(
    r"(?i:item \d{1,2}[A-C]?[.:] ?[–—-]? ?(?:business|risk factors|properties|legal proceedings|"
    r"cybersecurity|management.s discussion and analysis of financial condition and results of "
    r"operations|quantitative and qualitative disclosures? about market risks?|controls and "
    r"procedures|financial statements(?: and supplementary data)?|other information|"
    r"executive compensation|[^.]{5,130}(?=\.))\.?) (?=[A-Z“\"].{60})"
)
_PART = re.compile(r"part (IV|I{1,3})\b[ .:—–-]*(?:(?:financial|other) information.{0,20})?$", re.I)
_NOTE = re.compile(r"note ?(\d{1,2}(?!\d)|(?<= )[A-Z]\b)[ .:)—–-]*(.*)", re.I)
_NUMBERED = re.compile(r"\(?(\d{1,2})(?:[.)]+| [-–—]|(?= [A-Z]{2})) ?([A-Z].*)")
_NOTES = re.compile(
    r"(?:.{0,70} )??(?<!see )(?<!the )(?<!accompanying )notes to (?:the )?"
    r"(?:\(?(?:unaudited|interim|condensed|consolidated|combined|and)\)? )*financial statements"
    r"(?:[ (—–-]+(?:unaudited|continued|cont.d|for|dollars|in|amounts|tabular)\b.*)?$",
    re.I,
)
_SEE = re.compile(r"\(?(?:see|the|refer)\b.{0,30}notes", re.I)
_REFERENCE = re.compile(
    r"\b(?:see|refer|included?s?|herein|above|below|incorporated|contains?|describes?|is|are|"
    r"of (?:this|our|the company’s) (?:annual|quarterly|form|report)|for (?:more|further|a))\b"
)

_KINDS = (
    (r"risk factors", SectionKind.RISK_FACTORS),
    (
        r"management.{0,3} (?:discussion|narrative)|operating and financial review|"
        r"financial review$|results of operations and financial condition",
        SectionKind.MDA,
    ),
    (r"legal proceedings", SectionKind.LEGAL),
    (r"(?:description of |our )?business\b|information on the company", SectionKind.BUSINESS),
    (r"exhibits?\b|(?:index (?:to|of)|financial statements and) exhibits", SectionKind.EXHIBITS),
)
_KIND = re.compile("|".join(f"({pattern})" for pattern, _ in _KINDS), re.I)
_UNNUMBERED = re.compile(
    r"(?:[A-E]\. )?(?P<title>risk factors|legal proceedings|business|financial review|"
    r"management.{0,3} discussion (?:and|&) analysis(?: of .{0,70})?(?: \(.{1,12}\))?|"
    r"operating and financial review(?: and prospects)?|exhibit index|index (?:to|of) exhibits|"
    r"(?P<always>signatures?|reports? of independent .{0,40}(?:firm|accountants|auditors?)"
    r"(?: \(.{0,30})?|independent auditor.{0,3} report))\.?$",
    re.I,
)

_QUALIFIERS = r"(?:\(?(?:unaudited|interim|condensed|consolidated|combined|u\.s\.|gaap|and)\)?,? )*"
_STATEMENTS = (
    (r"statements? of cash flows?|cash flows? statements?", SectionKind.CASH_FLOW),
    (
        r"balance sheets?|statements? of (?:consolidated )?(?:financial )?(?:position|condition)",
        SectionKind.BALANCE_SHEET,
    ),
    (
        r"statements? of (?:changes in )?(?:\S+ ){0,6}?\(?(?:equity|deficit|investment)\)?",
        SectionKind.EQUITY,
    ),
    (
        r"statements? of (?:consolidated )?(?:net )?\(?(?:operations|income|earnings|loss|profit)"
        r"\)?|(?:income|earnings) statements?|(?<=consolidated )results of operations",
        SectionKind.INCOME_STATEMENT,
    ),
    (
        r"(?:statements? of (?:other )?comprehensive|comprehensive income statements?)",
        SectionKind.OTHER,
    ),
)
_STATEMENT_HINT = re.compile(r"(?i)statement|sheet|results of")
_STATEMENT = re.compile(
    rf"(?P<owner>.{{0,70}}?\b(?:{LEGAL_FORM}|subsidiaries)\b\.?,? )?"
    rf"(?P<title>(?P<qualifiers>{_QUALIFIERS})"
    rf"(?:{'|'.join(f'(?P<{kind.name}>{pattern})' for pattern, kind in _STATEMENTS)})"
    r"(?:[ ,/&]+\(?(?:and|or|other|comprehensive|income|loss|earnings|deficit|retained|equity|"
    r"noncontrolling|redeemable|interests?)\b\)?)*)"
    r"(?:[ ,:—–-]*(?:\(|for the|as of|at |unaudited|continued|in \w+s\b|\d$).*)?\.?$",
    re.I,
)


_SIGNATURES = {
    ("Cash flows", SectionKind.CASH_FLOW): (
        "operating activities",
        "investing activities",
        "financing activities",
        "depreciation|amortization",
    ),
    ("Balance sheet", SectionKind.BALANCE_SHEET): (r"\Acash", "total assets", "total liabilities"),
    ("Income statement", SectionKind.INCOME_STATEMENT): (
        r"\A(?:.*\n){0,5}.*(?:revenue|sales)",
        "cost|expenses",
        "before.* tax",
        r"(?m)^net \(?(?:income|earnings|loss)",
    ),
}
_FEWEST_ROWS = 10


def read_item(text: str) -> tuple[str, str, str] | None:
    """The number, the title and the Part of an Item's heading. A reference to one gives None."""
    match = _ITEM.fullmatch(text) if text[:1] in "IiPp" and len(text) < 260 else None
    if not match:
        return None
    title = match["title"].strip()
    if title and not ((title[0].isupper() or title[0] in "[(") and match["stop"]):
        return None
    if _REFERENCE.search(title) or re.match(r"of\b|and\b", title, re.I):
        return None
    number = re.sub(r"\.(?=\D)", "", match["number"].upper())
    return number, title.rstrip(".: "), (match["part"] or "").upper()


def split_run_in(text: str) -> tuple[str, str] | None:
    """An Item's heading and its first paragraph, where the two are run together."""
    match = _RUN_IN.match(text) if text[:4].lower() == "item" else None
    return (match[0].strip(), text[match.end() :]) if match else None


def read_part(text: str) -> str | None:
    match = _PART.match(text)
    return match[1].upper() if match else None


def read_note(text: str, numbered: bool) -> tuple[int, str] | None:
    """A note's number and title. With `numbered`, the word "Note" may be missing."""
    match = _NOTE.fullmatch(text) or (_NUMBERED.fullmatch(text) if numbered else None)
    if not match or _REFERENCE.search(match[2]) or match[2][:1].islower() or match[2][:1] in ",(“":
        return (_ordinal(match[1]), "") if match and not match[2] else None
    return _ordinal(match[1]), match[2].rstrip(".: ")


def _ordinal(mark: str) -> int:
    return int(mark) if mark.isdecimal() else ord(mark.upper()[0]) - ord("A") + 1


def opens_notes(text: str) -> bool:
    return "otes " in text.lower() and bool(_NOTES.match(text)) and not _SEE.match(text)


def read_statement(text: str) -> tuple[str, SectionKind, bool] | None:
    """A financial statement's title and kind, and whether it is called consolidated."""
    match = _STATEMENT.match(text) if _STATEMENT_HINT.search(text) else None
    if not match:
        return None
    kind = next(kind for _, kind in _STATEMENTS if match[kind.name])
    return match["title"], kind, bool(match["qualifiers"])


def statement_of(labels: list[str]) -> tuple[str, SectionKind] | None:
    """The statement that a table with these rows is, going by the rows that only it has."""
    if len(labels) < _FEWEST_ROWS:
        return None
    text = "\n".join(label[:200] for label in labels[:120]).lower()
    for statement, marks in _SIGNATURES.items():
        if all(re.search(mark, text) for mark in marks):
            return statement
    return None


def read_unnumbered(text: str) -> tuple[str, SectionKind, bool] | None:
    """A part known by its title alone; and whether it is a part even among numbered Items."""
    match = _UNNUMBERED.match(text)
    if not match:
        return None
    kind = kind_of(match["title"])
    return match["title"], kind, bool(match["always"]) or kind is SectionKind.EXHIBITS


def kind_of(title: str) -> SectionKind:
    match = _KIND.match(title)
    return _KINDS[(match.lastindex or 1) - 1][1] if match else SectionKind.OTHER


def is_landmark(text: str) -> bool:
    return bool(
        read_item(text)
        or read_part(text)
        or read_note(text, numbered=False)
        or opens_notes(text)
        or read_statement(text)
        or read_unnumbered(text)
    )
