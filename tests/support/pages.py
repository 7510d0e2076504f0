"""Small fictional filings, for tests of reading."""

import io
from html import escape

from core.filings.read import read_filing

QUARTERLY = """<p>FORM 10-Q</p><p>For the quarterly period ended June 30, 2025</p>
<p>Larkspur Tools, Inc.</p><p>(Exact name of registrant as specified in its charter)</p>"""
ANNUAL = """<p>FORM 10-K</p><p>For the fiscal year ended December 31, 2024</p>
<p>Larkspur Tools, Inc.</p><p>(Exact name of registrant as specified in its charter)</p>"""
TOP = []
NEW_PAGE = '<hr style="page-break-after:always">'


def table(text):
    """Rows with cells parted by "|". "3*Heading" spans three columns; each ">" indents a label."""
    rows = []
    for line in text.strip().splitlines():
        cells = []
        for cell in map(str.strip, line.split("|")):
            span, star, spanning = cell.partition("*")
            span, cell = (span, spanning) if star and span.isdecimal() else (1, cell)
            indent = 10 * (len(cell) - len(cell.lstrip(">")))
            cells.append(
                f'<td colspan="{span}" style="padding-left:{indent}pt">{cell.lstrip(">")}</td>'
            )
        rows.append(f"<tr>{''.join(cells)}</tr>")
    return f"<table>{''.join(rows)}</table>"


def p(text):
    return f"<p>{escape(text)}</p>"


def bold(text):
    return f"<p><b>{escape(text)}</b></p>"


def page(*parts):
    return f"<html><body>{''.join(parts)}</body></html>".encode()


def read(*parts):
    return read_filing(page(*parts))


def said(document, label=None):
    """Facts as short phrases: "1200000 usd 3m 2025-06-30", with "Δ" before a change."""
    return [
        f"{'Δ' * fact.change}{fact.value} {fact.unit} {fact.period.months}m {fact.period.end}"
        for fact in document.facts
        if label is None or fact.label == label
    ]


def pdf(*pages, **options):
    """Each page is a list of lines: a string, or cells as (text, x) with x < 0 for a right edge.

    A line that begins with "#" is bold. None leaves a line empty, and TOP begins a new column.
    """
    from reportlab.pdfgen.canvas import Canvas

    file = io.BytesIO()
    canvas = Canvas(file, pagesize=(612, 792), **options)
    for lines in pages:
        number = 0
        for line in lines:
            number = 0 if line is TOP else number + 1
            for text, x in [(line, 50)] if isinstance(line, str) else line or ():
                canvas.setFont("Helvetica-Bold" if text.startswith("#") else "Helvetica", 9)
                draw = canvas.drawRightString if x < 0 else canvas.drawString
                draw(abs(x), 740 - 12 * number, text.lstrip("#"))
        canvas.showPage()
    canvas.save()
    return file.getvalue()
