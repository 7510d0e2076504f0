import pytest
from reportlab.lib.pdfencrypt import StandardEncryption

from core.errors import BadInput
from core.filings.document import SectionKind
from core.filings.read import read_filing
from tests.support.pages import TOP, pdf, said

COVER = ["FORM 10-Q", None, "For the quarterly period ended June 30, 2025"]
FULL = "We make saws and planes, and we sell them through dealers in many countries of the world"


def row(label, *figures):
    return [(label, 50), *((figure, -(320 + 75 * place)) for place, figure in enumerate(figures))]


STATEMENT = [
    "#Condensed Consolidated Statements of Income",
    "(In millions, except per share amounts)",
    None,
    [("Three Months Ended", 295), ("Six Months Ended", 450)],
    [("June 30,", 320), ("June 30,", 470)],
    row("", "2025", "2024", "2025", "2024"),
    [*row("Net sales", "1,200", "1,100", "2,300", "2,150"), ("$", 270), ("$", 345)],
    "Loss on the sale of the plant that made",
    row("   our older planes", "(15)", "—", "(15)", "—"),
    row("Diluted earnings per share", "$ 1.25", "$ 1.10", "$ 2.40", "$ 2.05"),
]


def test_a_table_is_read_by_position_and_keeps_its_page():
    document = read_filing(pdf(COVER, STATEMENT))
    assert said(document, "Net sales") == [
        "1200000000 usd 3m 2025-06-30",
        "1100000000 usd 3m 2024-06-30",
        "2300000000 usd 6m 2025-06-30",
        "2150000000 usd 6m 2024-06-30",
    ]
    wrapped = "Loss on the sale of the plant that made our older planes"
    assert said(document, wrapped)[0] == "-15000000 usd 3m 2025-06-30"
    assert said(document, "Diluted earnings per share")[0] == "1.25 usd_per_share 3m 2025-06-30"
    passage = document.passages[document.facts[0].passage]
    assert (passage.page, document.sections[passage.section].kind) == (
        2,
        SectionKind.INCOME_STATEMENT,
    )


def test_a_table_broken_by_a_page_keeps_its_headings():
    rest = [row("Net income", "$ 90", "$ 80", "$ 170", "$ 150"), row("Other", "1", "2", "3", "4")]
    document = read_filing(pdf(COVER, STATEMENT, rest))
    assert said(document, "Net income")[2] == "170000000 usd 6m 2025-06-30"


def test_lines_are_joined_into_paragraphs():
    document = read_filing(pdf(["#Overview", FULL, FULL, "and at fairs.", None, FULL + "."]))
    assert document.text.splitlines() == ["Overview", f"{FULL} {FULL} and at fairs.", FULL + "."]


def test_two_columns_are_read_one_after_the_other():
    left, right = (
        f"{side} words that run on for the width of one column" for side in ("left", "right")
    )
    document = read_filing(pdf([*[left] * 8, TOP, *[[(right, 320)]] * 8]))
    assert document.text.splitlines() == [" ".join([left] * 8), " ".join([right] * 8)]


def test_a_pdf_that_is_encrypted_but_opens_without_a_password_is_read():
    locked = StandardEncryption("", ownerPassword="owner", canCopy=0)
    assert read_filing(pdf([FULL], encrypt=locked)).text == FULL


@pytest.mark.parametrize(
    ("cause", "make"),
    [
        ("needs a password", lambda: pdf([FULL], encrypt="secret")),
        ("cut short", lambda: pdf([FULL])[:-300]),
        ("damaged", lambda: b"%PDF-1.7\nnothing here\n%%EOF"),
        ("scanned", lambda: pdf([], ["7"], [])),
        ("3,001 pages", lambda: pdf(*[[]] * 3001)),
    ],
)
def test_a_pdf_that_cannot_be_read_is_refused_with_the_cause(cause, make):
    with pytest.raises(BadInput, match=cause):
        read_filing(make())


@pytest.mark.parametrize("gap", [" ", "    "])
def test_rows_typed_with_spaces_are_read_in_order(gap):
    rows = [
        ["(in millions)", "Three months ended June 30, 2025", "Three months ended June 30, 2024"],
        ["Total revenue", "5,500", "5,000"],
        ["Services", "$900", "$850"],
    ]
    document = read_filing(pdf(COVER, [gap.join(cells) for cells in rows]))
    assert said(document, "Services") == [
        "900000000 usd 3m 2025-06-30",
        "850000000 usd 3m 2024-06-30",
    ]


def test_a_date_over_a_year_spans_the_amount_and_its_share_of_sales():
    statement = [
        *STATEMENT[:3],
        [("Three Months Ended", 370)],
        [("June 28,", 315), ("June 29,", 465)],
        [("2025", 325), ("2024", 475)],
        row("Net sales", "1,200", "100.0%", "1,100", "100.0%"),
        row("Cost of sales", "720", "60.0%", "671", "61.0%"),
        row("Gross profit", "480", "40.0%", "429", "39.0%"),
    ]
    amounts = [
        one for one in said(read_filing(pdf(COVER, statement)), "Gross profit") if "usd" in one
    ]
    assert amounts == ["480000000 usd 3m 2025-06-28", "429000000 usd 3m 2024-06-29"]


def test_a_column_of_descriptions_heads_no_figure_and_is_no_part_of_a_label():
    def product(name, description, *figures):
        return [(name, 50), (description, 180), *zip(figures, (-460, -540), strict=True)]

    document = read_filing(
        pdf([
            "(In millions)",
            [("Year Ended December 31,", -540)],
            product("PRODUCT", "PRIMARY INDICATION", "2024", "2023"),
            product("Calmarex", "Seasonal allergies", "$410", "$380"),
            product("Dormavin", "Insomnia", "95", "120"),
        ])
    )  # fmt: skip
    assert said(document, "Dormavin") == [
        "95000000 usd 12m 2024-12-31",
        "120000000 usd 12m 2023-12-31",
    ]
