import io
from email.message import EmailMessage

import docx

from core.filings.read import read_filing
from tests.support.pages import bold, p, page, said, table

RELEASE = page(
    bold("Larkspur Reports Second Quarter 2025 Results"),
    p("Sales – as reported – were (in thousands):"),
    table("| 2*Three Months Ended June 30,\n| 2025 | 2024\nNet sales | $1,200 | $1,100"),
)
SALES = ["1200000 usd 3m 2025-06-30", "1100000 usd 3m 2024-06-30"]


def test_a_submission_is_its_form_and_its_exhibits_without_the_rest():
    parts = {
        "8-K": page(bold("Item 2.02 Results of Operations and Financial Condition")).decode(),
        "EX-99.1": RELEASE.decode(),
        "EX-99.2": "Remarks, in plain text.",
        "EX-101.SCH": "<XBRL>schema</XBRL>",
        "GRAPHIC": "begin 644 logo.jpg",
    }
    header = "CONFORMED SUBMISSION TYPE:\t8-K\nCOMPANY CONFORMED NAME:\tLARKSPUR\n"
    header += "CENTRAL INDEX KEY:\t0077\n"
    body = "".join(
        f"<DOCUMENT>\n<TYPE>{k}\n<TEXT>\n{v}\n</TEXT>\n</DOCUMENT>\n" for k, v in parts.items()
    )
    document = read_filing(f"<SEC-DOCUMENT>\n<SEC-HEADER>\n{header}</SEC-HEADER>\n{body}".encode())
    assert (document.form, document.company, document.cik) == ("8-K", "LARKSPUR", 77)
    assert (str(document.period_end), document.fiscal_period) == ("2025-06-30", "Q2")
    assert [section.title for section in document.sections[1:]] == ["Exhibit 99.1", "Exhibit 99.2"]
    assert document.text.endswith("Remarks, in plain text.")
    assert said(document) == SALES


def test_a_page_saved_as_mhtml_gives_the_filing_in_its_frame():
    saved = EmailMessage()
    saved.add_related("<html><title>Inline XBRL Viewer</title></html>", subtype="html")
    saved.add_related(RELEASE.decode(), subtype="html", cte="quoted-printable")
    assert read_filing(saved.as_bytes()).text == read_filing(RELEASE).text


def test_a_word_document_gives_its_headings_and_tables():
    word = docx.Document()
    word.add_heading("Second Quarter 2025 Results", 1)
    word.add_paragraph("Sales were (in thousands):")
    grid = word.add_table(3, 3)
    grid.cell(0, 1).merge(grid.cell(0, 2)).text = "Three Months Ended June 30,"
    for row, texts in enumerate([("", "2025", "2024"), ("Net sales", "$1,200", "$1,100")], 1):
        for column, text in enumerate(texts):
            grid.cell(row, column).text = text
    grid.cell(2, 1).paragraphs[0].add_run("1").font.superscript = True
    file = io.BytesIO()
    word.save(file)
    document = read_filing(file.getvalue())
    assert said(document) == SALES
    assert document.passages[-1].heading == "Second Quarter 2025 Results"
