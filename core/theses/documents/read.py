"""A document's bytes to the thesis in it, or to one for each company."""

import io
import re
import zipfile
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from pathlib import PurePath

from core.errors import BadInput
from core.text.decode import decode
from core.theses.documents import about
from core.theses.documents.formats.markdown import read_markdown
from core.theses.documents.formats.sheets import read_csv, read_workbook
from core.theses.documents.found import Found, Unplaced
from core.theses.documents.labels import NUMBERED_CLAIM, Role, role_of, split_label
from core.theses.documents.outline import Block, Kind, nest
from core.theses.documents.sorting import sort_outline
from core.theses.documents.tables import by_company, is_header

MAX_COMPANIES = 100

_FORMATS = "Give the thesis as Markdown, text, Word (.docx), PDF, CSV or Excel."
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_COVER = re.compile(
    r"(?i)(?:united states )?securities and exchange commission|form (?:10-[kq]|8-k)$"
)
_OTHER_TEXT = re.compile(r"(?is)\{\\rtf|\s*<(?:!doctype|html|\?xml)")
_TERMINAL_CODES = re.compile(r"\x1b\[[\d;]*m|\x00")
_SHEET_NAME = re.compile(r"(?i)sheet ?\d*")


def read_document(data: bytes, name: str) -> list[Found]:
    """One for each company. Run it in the parser process: the bytes are anyone's."""
    try:
        blocks = _blocks(data, PurePath(name).suffix.lower())
        if any(_COVER.match(one.text) for one in blocks[:10]):
            raise BadInput("is a filing, not a thesis. `thesis check THESIS FILING` takes it.")
        found = _sorted(nest(blocks))
    except BadInput as refusal:
        raise BadInput(f"{name} {refusal}") from None
    return [one.but(ticker=one.ticker or about.ticker_in_file_name(name)) for one in found]


def read_text(text: str, role: Role) -> list[Found]:
    """Of text that was pasted into a box. `role` is that of any lines before its first heading."""
    try:
        outline = nest(read_markdown(text))
        loose = list(takewhile(lambda one: one.kind is not Kind.HEADING, outline.children))
        is_a_list = all(len(one.text) < 200 and not split_label(one.text)[0] for one in loose[:1])
        if loose and (role is Role.TRIGGER or (is_a_list and not _titled(outline)[0])):
            heading = Block(Kind.HEADING, f"{role.name}s", 1, children=loose)
            outline.children[: len(loose)] = [heading]
        return _sorted(outline)
    except BadInput as refusal:
        raise BadInput(f"The text {refusal}") from None


def _blocks(data: bytes, suffix: str) -> list[Block]:
    if b"%PDF-" in data[:1024]:
        from core.theses.documents.formats.pages import read_pages

        return read_pages(data)
    if _is_workbook(data):
        return read_workbook(data)
    if data.startswith(b"PK\x03\x04"):
        from core.theses.documents.formats.pages import read_docx

        return read_docx(data)
    text = decode(data)
    if _OTHER_TEXT.match(text) or len(re.findall(r"[\x00-\x08\ufffd]", text[:2000])) > 5:
        raise BadInput(f"is not a thesis in a form that can be read. {_FORMATS}")
    text = _TERMINAL_CODES.sub("", text)
    if not text.strip():
        raise BadInput("is empty. Check the file and give it again.")
    first = text.lstrip().partition("\n")[0]
    has_header = suffix != ".md" and is_header(re.split("[,;\t]", first))
    return read_csv(text) if has_header or suffix in (".csv", ".tsv") else read_markdown(text)


def _is_workbook(data: bytes) -> bool:
    with suppress(zipfile.BadZipFile, ValueError, NotImplementedError):
        return any(one.startswith("xl/") for one in zipfile.ZipFile(io.BytesIO(data)).namelist())
    return data.startswith(_OLD_OFFICE) and "Workbook".encode("utf-16-le") in data


def _sorted(outline: Block) -> list[Found]:
    found = _by_rows(outline) or _by_sections(outline) or [_one(outline)]
    if len(found) > MAX_COMPANIES:
        raise BadInput(f"has {len(found):,} companies, and the limit is {MAX_COMPANIES}. Split it.")
    return found


def _by_rows(outline: Block) -> list[Found]:
    """Of tables with a ticker column. What stands around them is left out of each thesis."""
    tables: dict[str, list[Block]] = {}
    for section in list(outline.walk()):
        for table in [one for one in section.children if one.kind is Kind.TABLE]:
            for ticker, rows in by_company(table).items():
                tables.setdefault(ticker, []).append(replace(section, children=[rows]))
    if len(tables) < 2:
        return []
    if len(tables) > MAX_COMPANIES:
        return [Found()] * len(tables)
    found = [sort_outline(Block(Kind.HEADING, children=own), None) for own in tables.values()]
    named = [
        one.but(ticker=one.ticker or about.ticker_given(f"Ticker: {key}"))
        for key, one in zip(tables, found, strict=True)
    ]
    around = [one for one in outline.walk() if not (one.rows and by_company(one))]
    return _with_the_rest(named, around) if sum(bool(one.lines) for one in named) > 1 else []


def _by_sections(outline: Block) -> list[Found]:
    """Of a document with a heading, or a sheet, for each company."""
    headings = [one for one in outline.children if one.kind is Kind.HEADING]
    if len(headings) == 1 and not about.ticker_in_title(headings[0].text):
        return _by_sections(headings[0]) if role_of(headings[0].text) is not Role.CLAIM else []
    if len(headings) < 2:
        return []
    own = {
        id(one): found
        for one in headings[: MAX_COMPANIES + 1]
        if not NUMBERED_CLAIM.match(one.text)
        and (found := _one(Block(Kind.HEADING, children=[one]), is_part=True)).ticker
        and found.lines
    }
    if len({one.ticker for one in own.values()}) < max(2, len(own)):
        return []
    around = [part for one in outline.children if id(one) not in own for part in one.walk()]
    return _with_the_rest(list(own.values()), around)


def _with_the_rest(found: list[Found], around: list[Block]) -> list[Found]:
    texts = [text for one in around for text in (one.text, *map(" | ".join, one.rows)) if text]
    rest = [Unplaced(text=text) for text in texts]
    rest += [part for one in found if not one.lines for part in one.unplaced]
    return [one.but(unplaced=(*one.unplaced, *rest)) for one in found if one.lines]


def _one(outline: Block, *, is_part: bool = False) -> Found:
    title, body = _titled(outline)
    opening = [one for one in body.walk() if one.kind in (Kind.TEXT, Kind.HEADING) and one.text][:3]
    ticker = about.ticker_in_title(title or "")
    may_name_one = (about.ticker_given(one.text) or one.rows for one in body.walk())
    if is_part and not (ticker or any(may_name_one)):
        return Found()
    found = sort_outline(body, title)
    in_prose = (
        about.ticker_in_prose(one.text[:400]) for one in opening if not is_part or title is None
    )
    return found.but(ticker=found.ticker or ticker or next(filter(None, in_prose), None))


def _titled(outline: Block) -> tuple[str | None, Block]:
    """The title, and the outline without it. "Acme: investment thesis" names no section."""
    place, first = next(
        ((n, one) for n, one in enumerate(outline.children) if one.kind is not Kind.FIELD),
        (0, Block(Kind.ASIDE)),
    )
    text, role = first.text, role_of(first.text)
    if first.kind not in (Kind.HEADING, Kind.TEXT) or len(text) > 150 or about.ticker_given(text):
        return None, outline
    before, after = outline.children[:place], outline.children[place + 1 :]
    rest = replace(outline, children=[*before, *first.children, *after])
    if _SHEET_NAME.fullmatch(text) or (role is not Role.TRIGGER and _opens_with_title(first)):
        return _titled(rest)
    return (text.rstrip(":"), rest) if _is_a_title(first, outline) else (None, outline)


def _is_a_title(first: Block, outline: Block) -> bool:
    text, role = first.text, role_of(first.text)
    if role in (Role.TRIGGER, Role.CLAIM):
        return False
    has_ticker = bool(about.ticker_in_title(text))
    if first.kind is Kind.TEXT:
        is_plain = role_of(split_label(text)[0]) in (Role.UNKNOWN, Role.THESIS)
        return has_ticker and is_plain and not text.endswith(".")
    has_sections = first.depth == 1 and any(one.kind is Kind.HEADING for one in first.children)
    # "Research notes" or "Trade journal" over the whole page does not make all of it an aside.
    holds_all = first is outline.children[-1] and role is not Role.MIXED
    is_plain = role in (Role.UNKNOWN, Role.TOPIC) and not text.endswith(":")
    return has_ticker or is_plain or (has_sections and (role is Role.THESIS or holds_all))


def _opens_with_title(sheet: Block) -> bool:
    """Whether a sheet's first cell names the company, which its own name does not."""
    if sheet.depth != 1 or about.ticker_in_title(sheet.text) or not sheet.children:
        return False
    first, has_table = sheet.children[0], any(one.rows for one in sheet.walk())
    is_title = first.kind is not Kind.ITEM and "(" in first.text and not first.text.endswith(".")
    return is_title and bool(about.ticker_in_title(first.text)) and has_table
