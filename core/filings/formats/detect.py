"""Which kind of file the bytes are, and the kinds that are refused.

A refusal's message follows the file's name: "report.pdf is a scanned PDF…".
"""

import re
from dataclasses import replace
from functools import partial

from core.errors import BadInput
from core.filings.completeness import is_unclosed
from core.filings.document import MAX_BYTES
from core.filings.formats.html import read_html
from core.filings.formats.mail import is_mime, read_mime
from core.filings.formats.ownership import is_ownership_form, read_ownership_form
from core.filings.formats.plain import read_lines
from core.filings.formats.submission import is_submission, read_submission
from core.filings.layout import Layout, Paragraph
from core.text.decode import decode

_FORMATS = "Upload the filing as HTML, PDF, Word (.docx), Markdown or text."
_PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*")
_ARCHIVES = (b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!\x1a")
_OTHER_FILES = {
    _PICTURES: f"is a picture. {_FORMATS}",
    (b"\xd0\xcf\x11\xe0",): (
        "is an old Office file (.doc, .xls, .msg), or one locked with a password. "
        "Save it as .docx, PDF or .eml, without a password, and upload that."
    ),
    (b"{\\rtf",): "is in Rich Text Format. Save it as .docx or PDF and upload that.",
    _ARCHIVES: "is compressed. Unpack it and upload the filing inside.",
    (b"bplist00",): "is a Safari web archive. Save the page as Page Source or PDF and upload that.",
}
_HTML = re.compile(r"<(?:!doctype html|html|head|body|div|p|table|font|h[1-6]|span|pre)[\s>]", re.I)
_OLD_TABLE = re.compile(r"<S>\s+<C>|<CAPTION>\s*\n|<PAGE>")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\ufffd]")
_DOWNLOAD = "Open the filing on EDGAR in a browser, save it, and upload that."
_STAND_INS = {
    r"Undeclared Automated Tool|Request Rate Threshold Exceeded": (
        f"is the SEC's block page, not a filing: it refused the download. {_DOWNLOAD}"
    ),
    r"slack-edge\.com|<title>[^<]{0,80}\bSlack</title>|Sign in to [^<]{0,80}Slack": (
        "is Slack's sign-in page, not the file that was shared. Check that the app has the "
        "files:read scope and is in the channel, then upload the file again."
    ),
    r"<title>[^<]{0,40}XBRL Viewer|ixviewer|ix-viewer": (
        "is the SEC's inline viewer without the filing in it. In the viewer choose Menu, then "
        '"Open as HTML"; save that page and upload it.'
    ),
    r"<title>\s*EDGAR Filing Documents for": (
        "is EDGAR's list of a filing's documents. Open the first document in that list, save it, "
        "and upload that."
    ),
    r"<Error>\s*<Code>|<title>[^<]{0,60}(?:40[34]|Not Found|Access Denied|Just a moment)": (
        f"is a web server's error page, not a filing. {_DOWNLOAD}"
    ),
}
# A page that stands in for a filing has fewer characters of text than this.
_SHORT = 6000
_DEEPEST = 3


def read_layout(data: bytes, depth: int = 0) -> Layout:
    """Read a file of any format, or refuse it. `depth` counts the emails that it is attached to."""
    if len(data) > MAX_BYTES:
        raise BadInput(
            f"is {len(data) / 2**20:,.0f} MB, and the limit is {MAX_BYTES // 2**20} MB. "
            "Upload the main document without its exhibits."
        )
    if re.match(rb"[^<]{0,1000}?%PDF-\d", data[:1024], re.S):
        from core.filings.formats.pdf import read_pdf

        return read_pdf(data)
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        from core.filings.formats.word import read_word

        return read_word(data)
    for marks, refusal in _OTHER_FILES.items():
        if data.startswith(marks):
            raise BadInput(refusal)
    source = decode(data)
    if is_mime(source):
        if depth >= _DEEPEST:
            raise BadInput("is an email within too many others. Upload its attachment alone.")
        return read_mime(data, partial(read_layout, depth=depth + 1))
    return _read_source(source)


def _read_source(source: str) -> Layout:
    if not source or source.isspace():
        raise BadInput("is empty. Check the file and upload it again.")
    if len(_CONTROL.findall(source, 0, 4000)) > min(len(source), 4000) / 20:
        raise BadInput(f"is not a document that can be read. {_FORMATS}")
    if is_submission(source):
        return replace(read_submission(source, _read_text), unclosed=is_unclosed(source))
    if re.search(r"<(?:xbrli:)?xbrl[\s>]", source[:3000]) and not _HTML.search(source, 0, 3000):
        raise BadInput(f"is XBRL data without the report's text. {_DOWNLOAD}")
    layout = _read_text(source)
    _refuse_stand_in(source, layout)
    return replace(layout, unclosed=is_unclosed(source))


def _read_text(source: str) -> Layout:
    if is_ownership_form(source):
        return read_ownership_form(source)
    opening = source[:20_000]
    tags = {tag[1:-1].lower() for tag in _HTML.findall(opening)}
    is_markup = opening.lstrip().startswith("<") or len(tags) > 2
    # Before 2001 EDGAR's plain text had <TABLE> and <PAGE> in it.
    if tags and is_markup and not (tags == {"table"} and _OLD_TABLE.search(opening)):
        return read_html(source)
    if not tags and opening.lstrip().startswith(("<!--", "<?xml")) and _HTML.search(source):
        return read_html(source)
    return Layout(read_lines(source), paged="\f" in source.strip())


def _refuse_stand_in(source: str, layout: Layout) -> None:
    if len(layout.blocks) > 500 or layout.markup.contexts or not source.lstrip().startswith("<"):
        return
    if sum(len(block.text) for block in layout.blocks if isinstance(block, Paragraph)) < _SHORT:
        for pattern, refusal in _STAND_INS.items():
            if re.search(pattern, source[:200_000]):
                raise BadInput(refusal)
