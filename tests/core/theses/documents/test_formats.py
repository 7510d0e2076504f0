import io

import docx
import pytest
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import ListFlowable, PageBreak, Paragraph, SimpleDocTemplate, Table

from core.errors import BadInput
from core.theses.documents.read import read_document
from tests.support.workbooks import workbook

TITLE = "Quillfax Instruments (QLFX)"
LONG = (
    "Hospitals and research labs keep renewing their calibration contracts, whatever happens to "
    "the budgets for new instruments in North America"
)
CLAIMS = [LONG, "Service sales grow 12% a year"]
TRIGGERS = ["Gross margin falls below 40%", "The founder leaves"]
SHEET = [["Pillar", "Status", "Kill criterion"], *(
    [claim, "On track", trigger] for claim, trigger in zip(CLAIMS, TRIGGERS, strict=True)
)]  # fmt: skip


def word(in_a_table):
    document, data = docx.Document(), io.BytesIO()
    document.add_heading(TITLE, 0)
    document.add_heading("Pillars")
    for claim in CLAIMS:
        document.add_paragraph(claim, "List Number")
        document.add_paragraph("It did last year", "List Bullet 2")
    if in_a_table:
        label, cell = document.add_table(1, 2).rows[0].cells
        label.text, cell.text = "Sell if", TRIGGERS[0]
        cell.add_paragraph(TRIGGERS[1])
    else:
        document.add_paragraph().add_run("When we would sell").bold = True
        for trigger in TRIGGERS:
            document.add_paragraph(trigger, "List Bullet")
    document.save(data)
    return data.getvalue()


def pdf(in_a_table):
    styles, data = getSampleStyleSheet(), io.BytesIO()

    def plain(texts):
        return [Paragraph(text, styles["Normal"]) for text in texts]

    lists = [
        Paragraph("Pillars", styles["Heading2"]),
        ListFlowable(plain(CLAIMS), bulletFormat="%s."),
        Paragraph("Kill criteria", styles["Heading2"]),
        ListFlowable(plain(TRIGGERS[:1]), bulletType="bullet"),
        PageBreak(),
        ListFlowable(plain(TRIGGERS[1:]), bulletType="bullet"),
    ]
    table = Table(
        list(map(plain, SHEET)), [200, 70, 110], style=[("VALIGN", (0, 0), (-1, -1), "TOP")]
    )
    body = [table] if in_a_table else lists

    def foot(canvas, document):
        canvas.drawString(72, 40, f"Desk memo {document.page}")

    SimpleDocTemplate(data).build([Paragraph(TITLE, styles["Title"]), *body], foot, foot)
    return data.getvalue()


def csv(mark, rows):
    return "\r\n".join(mark.join(f'"{cell}"' for cell in row) for row in rows)


TYPED = [["Ticker", "Type", "Text"], ["QLFX", "Risk", "Budgets fall"]]
TYPED += [["", "Pillar", one] for one in CLAIMS] + [["", "Kill", one] for one in TRIGGERS]
FILES = {
    "lists.docx": lambda: word(False),
    "table.docx": lambda: word(True),
    "lists.pdf": lambda: pdf(False),
    "table.pdf": lambda: pdf(True),
    "book.xlsx": lambda: workbook(
        Thesis=[[TITLE], [], *SHEET], Log=[["Pillar", "Note"], ["a", "b"]]
    ),
    "tabs.xlsx": lambda: workbook(
        Sheet1=[["Ticker", "QLFX"]],
        Pillars=[[one] for one in CLAIMS],
        Triggers=[[one] for one in TRIGGERS],
    ),
    "QLFX.csv": lambda: csv(",", SHEET).encode("utf-8-sig"),
    "titled.csv": lambda: csv(";", [[TITLE, "", ""], [], *SHEET]).encode("cp1252"),
    "typed.txt": lambda: csv("\t", TYPED).encode("utf-16"),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_thesis(name):
    (found,) = read_document(FILES[name](), name)

    thesis = found.thesis()

    assert thesis.ticker == "QLFX"
    assert [one.text for one in thesis.claims] == CLAIMS
    assert [one.text for one in thesis.triggers] == TRIGGERS


def test_a_sheet_of_several_companies_gives_a_thesis_for_each():
    data = workbook(
        Book=[
            ["Ticker", "Company", "Pillar", "Sell if", "Target", "Stop"],
            ["QLFX", "Quillfax", "Sales grow", "Sales fall; Debt rises", 65, 34.5],
            ["", "", "Margin stays above 50%", "Below 45%"],
            ["VXHQ", "Vexholm", "Tests double"],
        ]
    )

    first, second = (one.thesis() for one in read_document(data, "book.xlsx"))

    assert [line.texts for line in first.lines] == [
        ("Sales grow",),
        ("Margin stays above 50%", "Below 45%"),
        ("Sales fall",),
        ("Debt rises",),
    ]
    assert (first.title, first.levels.exit, first.levels.stop) == ("Quillfax", 65, 34.5)
    assert (second.ticker, second.levels) == ("VXHQ", None)


def test_a_percentage_that_excel_keeps_as_a_fraction_is_asked_about():
    rows = [["Metric", "Direction", "Threshold", "Action"], ["Gross margin", "<", 0.4, "Sell"]]

    (found,) = read_document(workbook(QLFX=rows), "book.xlsx")

    assert (found.lines, found.doubts) == ((), ["Gross margin < 0.4"])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a thesis in a form"),
        (b"- Sales grow\n" * 6000, "too long for a thesis"),
        (workbook(A=[["x"]]).replace(b"sheet1.xml", b"sheet2.xml", 1), "damaged workbook"),
        (b"%PDF-1.4 and no more", "cut short"),
    ],
    ids=["empty", "picture", "long", "workbook", "pdf"],
)
def test_a_file_that_cannot_be_read_is_refused_by_name(data, message):
    with pytest.raises(BadInput, match=f"^mine .*{message}"):
        read_document(data, "mine")
