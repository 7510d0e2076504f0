from core.filings.citation import cite
from core.filings.document import PassageKind, SectionKind
from tests.support.pages import ANNUAL, NEW_PAGE, bold, p, read, table

STATEMENT = table("| 2024 | 2023\nNet sales | $900 | $800")
PROSE = p("We make saws and planes, and sell them through dealers in many countries. " * 5)


def outline(document):
    return [(section.title, section.kind.value) for section in document.sections]


def passage(document, words):
    return next(one for one in document.passages if document.quote(one).startswith(words))


def test_a_report_is_divided_by_its_items_statements_and_notes():
    contents = "Item 1. | Business | 3\nItem 1A. | Risk Factors | 9\nItem 8. | Statements | 20"
    document = read(
        *(ANNUAL, table(contents), bold("PART I"), bold("Item 1. Business"), PROSE),
        *(table("ITEM 1A. | RISK FACTORS"), PROSE, bold("PART II")),
        *(bold("Item 7."), p("Management’s Discussion and Analysis"), PROSE),
        *(
            bold("Item 8. Financial Statements"),
            bold("Consolidated Statements of Income"),
            STATEMENT,
        ),
        *(p("Consolidated Balance Sheets"), p("(In millions)"), STATEMENT),
        *(bold("Notes to Consolidated Financial Statements"), bold("1. Policies"), PROSE),
        *(bold("NOTE 2"), bold("SEGMENTS"), bold("Consolidated Statements of Income"), STATEMENT),
    )
    assert outline(document) == [
        ("Cover", "cover"),
        ("Contents", "contents"),
        ("Part I, Item 1 · Business", "business"),
        ("Part I, Item 1A · RISK FACTORS", "risk_factors"),
        ("Part II, Item 7 · Management’s Discussion and Analysis", "mda"),
        ("Part II, Item 8 · Financial Statements", "other"),
        ("Part II, Item 8 · Consolidated Statements of Income", "income_statement"),
        ("Part II, Item 8 · Consolidated Balance Sheets", "balance_sheet"),
        ("Part II, Item 8 · Notes", "notes"),
        ("Part II, Item 8 · 1. Policies", "notes"),
        ("Part II, Item 8 · NOTE 2 – SEGMENTS", "notes"),
    ]


def test_a_cross_reference_is_not_a_heading():
    document = read(
        bold("Item 1. Business"),
        p("Item 1A of this report describes our risks."),
        p("Item 7, Management’s Discussion and Analysis, contains more."),
        p("Note 4 to the financial statements has the details."),
        p("See Notes to Consolidated Financial Statements"),
    )
    assert outline(document) == [("Item 1 · Business", "business")]


def test_a_report_with_no_items_is_divided_by_its_titles():
    document = read(
        *(bold("Risk Factors"), PROSE, bold("Management’s Discussion and Analysis"), PROSE),
        *(bold("Consolidated Statements of Cash Flows"), STATEMENT),
        *(bold("Reconciliation of Adjusted Earnings"), STATEMENT),
    )
    assert [kind for _, kind in outline(document)] == ["risk_factors", "mda", "cash_flow", "other"]


def test_a_statement_with_no_title_is_known_by_its_rows():
    rows = ["Cash", *"ABCDEFG", "Total assets", "Total liabilities"]
    document = read(PROSE, table("| 2024\n" + "\n".join(f"{row} | $15" for row in rows)))
    assert document.sections[-1].kind is SectionKind.BALANCE_SHEET


def test_an_item_run_in_with_its_text_still_begins_a_section():
    document = read(p("Item 1A. Risk Factors. " + "Our dealers may stop selling our saws. " * 4))
    assert outline(document) == [("Item 1A · Risk Factors", "risk_factors")]


def test_passages_know_the_headings_above_them():
    document = read(
        *(bold("Item 7. Management’s Discussion and Analysis"), "<h2>Segments</h2>"),
        *(bold("Saws"), p("First."), bold("Planes"), "<p><i>Margin</i></p>", p("Second.")),
    )
    assert passage(document, "First").heading == "Segments › Saws"
    assert passage(document, "Second").heading == "Segments › Planes › Margin"


def test_a_risk_is_titled_by_a_whole_sentence():
    title = "We rely on a few dealers, and " + "they may choose to sell other makers’ saws, " * 8
    document = read(bold("Item 1A. Risk Factors"), bold(title), PROSE)
    assert passage(document, "We rely").kind is PassageKind.HEADING


def test_running_heads_and_page_numbers_are_furniture_and_begin_nothing():
    pages = [
        p("ITEM 1. BUSINESS") + PROSE + p(f"Larkspur | 2024 Form 10-K | {number}") + NEW_PAGE
        for number in range(1, 5)
    ]
    document = read(*pages)
    kinds = [one.kind.value for one in document.passages]
    assert kinds == ["heading", "prose", "furniture", *["furniture", "prose", "furniture"] * 3]
    assert len(document.sections) == 1


def test_a_quote_from_the_discussion_names_the_segment_that_only_its_heading_does():
    document = read(
        *(ANNUAL, bold("PART I"), bold("Item 1. Business"), bold("Dealers"), PROSE),
        *(bold("PART II"), bold("Item 7. Management’s Discussion and Analysis")),
        *(bold("HAND TOOLS"), bold("Fiscal 2024 Compared to Fiscal 2023")),
        *(p("Net sales fell 4% on lower volume."), bold("Backlog"), p("Backlog rose on orders.")),
    )
    sales, backlog, business = (
        cite(document, passage(document, words)) for words in ("Net sales", "Backlog rose", "We ")
    )
    assert (sales.heading, backlog.heading, business.heading) == ("HAND TOOLS", "HAND TOOLS", "")
    assert sales.place.endswith("Discussion and Analysis · HAND TOOLS")
