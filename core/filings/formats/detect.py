from core.filings.formats.html import read_html
from core.filings.formats.plain import read_lines
from core.filings.layout import Layout
from core.filings.text import decode


def read_layout(data: bytes) -> Layout:
    source = decode(data)
    return read_html(source) if "<html" in source[:5000].lower() else Layout(read_lines(source))
