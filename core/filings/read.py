"""Bytes to a Document."""

import hashlib

from core.errors import BadInput
from core.filings.body import Body
from core.filings.document import Document
from core.filings.formats.html import read_html
from core.filings.formats.plain import read_lines
from core.filings.layout import Layout
from core.filings.tagged_facts import tagged_facts
from core.filings.text import decode


def read_filing(data: bytes, name: str = "") -> Document:
    source = decode(data)
    if not source.strip():
        raise BadInput(f"{name or 'The file'} is empty. Upload the filing again.")
    layout = read_html(source) if "<html" in source[:5000].lower() else Layout(read_lines(source))
    body, markup = Body(layout), layout.markup
    dei = {k: v[0] for k, v in markup.cover.items() if v}
    get = lambda k: dei[k][0] if k in dei else None
    return Document(
        hashlib.sha256(data).hexdigest(),
        body.text,
        tuple(body.sections),
        tuple(body.passages),
        tuple(body.tables),
        tuple(tagged_facts(body, markup)),
        get("EntityRegistrantName"),
        get("TradingSymbol"),
        int(get("EntityCentralIndexKey") or 0) or None,
        get("DocumentType"),
        markup.contexts[dei["DocumentType"][1]].period.end if "DocumentType" in dei else None,
        int(get("DocumentFiscalYearFocus") or 0) or None,
        get("DocumentFiscalPeriodFocus"),
    )
