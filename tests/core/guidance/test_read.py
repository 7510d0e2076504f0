from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.filings.read import read_filing
from core.guidance.guide import Change, Range, change_between
from core.guidance.read import guides_of

OPENING = (
    "#Kettle Works Reports Second Quarter Fiscal 2031 Results",
    "Kettle Works Inc. (NYSE: KTL) today announced results for the second quarter ended "
    "June 30, 2031.",
)


def html(block):
    """A heading begins with "#". A table is a list of rows, with "|" between cells."""
    if isinstance(block, list):
        rows = ("".join(f"<td>{cell}</td>" for cell in row.split("|")) for row in block)
        return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"
    return f"<p><b>{block[1:]}</b></p>" if block.startswith("#") else f"<p>{block}</p>"


def release(*blocks, opening=OPENING):
    page = "".join(map(html, (*opening, *blocks)))
    return read_filing(f"<html><body>{page}</body></html>".encode())


def ends(span):
    """Amounts of money are in millions."""
    numbers = (
        "" if end is None else f"{float(end) / (1e6 if abs(end) > 9999 else 1):g}"
        for end in (span.low, span.high)
    )
    return "..".join(numbers)


def told(guide):
    words = (
        guide.period,
        guide.part,
        guide.basis != "gaap" and guide.basis,
        guide.measure or guide.label,
        guide.movement,
        guide.unit and ends(guide.range),
        guide.unit in ("points", "eur") and guide.unit,
        guide.change,
        guide.prior and f"from {ends(guide.prior)}",
    )
    return " ".join(filter(None, words))


def read(*blocks, opening=OPENING):
    document = release(*blocks, opening=opening)
    guides = guides_of(document)
    for citation in (citation for guide in guides for citation in guide.citations):
        assert document.text[citation.start : citation.end] == citation.quote
    return "; ".join(map(told, guides))


SENTENCES = {
    "In the third quarter we expect comparable sales to be better than the negative 6.2% we "
    "reported for the second quarter and our operating margin to be about 3.4%.":
        "Q3 2031 operating_margin 3.4..3.4",
    "We are withdrawing our prior 2031 revenue guidance of $800 million.":
        "FY 2031 revenue withdrawn",
    "We no longer expect 2031 revenue of $800 million.": "",
    "We do not expect 2031 revenue to exceed $800 million.": "",
    "We expect 2031 revenue to be $5 million above plan.": "",
    "We expect 2031 revenue of $50 million from the acquisition.": "",
    "We are suspending buybacks and lowering our 2031 EPS guidance to $2.00.":
        "FY 2031 eps 2..2 cut",
    "We are withdrawing 2031 guidance and guiding Q3 revenue to $200 million.":
        "Q3 2031 revenue 200..200",
    "We expect 2031 adjusted EBITDA between a loss of $5 million and a profit of $2 million.":
        "FY 2031 adjusted ebitda -5..2",
    "We're looking for 2031 revenue of $800 million.": "FY 2031 revenue 800..800",
    "We plan to reduce 2031 capex to about $70 million from $90 million.": "FY 2031 capex 70..70",
    "Expected 2031 capex has been increased by $5 million, to $75 million.":
        "FY 2031 capex 75..75 raised",
    "We are withdrawing our 2031 guidance for EPS of at least $2 and operating margin of 5% to 6%.":
        "FY 2031 eps withdrawn; FY 2031 operating_margin withdrawn",
    "We are withdrawing our guidance and now expect 2031 revenue of $800 million.":
        "FY 2031 revenue 800..800",
    "Our 2031 revenue guidance of $800 million has been withdrawn.": "",
    "We expect Q3 adjusted results ranging from a loss of $0.10 to earnings of $0.20 per share.":
        "Q3 2031 adjusted eps -0.1..0.2",
    "We expect 2031 operating earnings of $2.10 to $2.30 per share.":
        "FY 2031 adjusted eps 2.1..2.3",
    "For 2031 we expect revenue of $900 million (2030: $850 million) and capex of $40 million.":
        "FY 2031 revenue 900..900; FY 2031 capex 40..40",
    "We expect Q3 revenue to be $900 million. Gross margin to be about 40%.":
        "Q3 2031 revenue 900..900; Q3 2031 gross_margin 40..40",
    "In 2031 we expect to grow revenue by 8%.": "FY 2031 revenue yoy 8..8",
    "In 2031 we expect the merger to grow revenue by 8%.": "",
    "We are taking our 2031 EPS range up to $3.10 to $3.20.": "FY 2031 eps 3.1..3.2 raised",
    "We are holding our 2031 EPS range of $3.10 to $3.20.": "FY 2031 eps 3.1..3.2 kept",
    "On to the 2031 outlook. Costs are high. Capex should run around $60 million.":
        "FY 2031 capex 60..60",
    "We expect 2031 EPS growth of 10% off a base of $2.00, which translates to $2.20 a share.":
        "FY 2031 eps yoy 10..10; FY 2031 eps 2.2..2.2",
    "We expect third-quarter revenue of $950 million, plus or minus 2%.":
        "Q3 2031 revenue 931..969",
    "Next quarter, we expect EPS to be $2.50 per share, plus or minus $0.15.":
        "Q3 2031 eps 2.35..2.65",
    "In Q3, GAAP and non-GAAP gross margins are expected to be 41.5% and 43.0%, respectively, "
    "plus or minus 50 basis points.":
        "Q3 2031 gross_margin 41..42; Q3 2031 adjusted gross_margin 42.5..43.5",
    "For the year we expect comparable sales to be flat to up 2% and capex of at least $90M.":
        "FY 2031 comparable_sales 0..2; FY 2031 capex 90..",
    "We expect revenue of 950 million dollars in Q3, plus or minus 20 million dollars.":
        "Q3 2031 revenue 930..970",
    "For 2031 we expect an operating income rate 2 of 3.7% to 4.1%.":
        "FY 2031 operating_margin 3.7..4.1",
    "For the full year we expect sales to be down 3% to 5%.": "FY 2031 revenue yoy -5..-3",
    "We expect 2031 sales to grow 6% on a reported basis and 7% in constant currency.":
        "FY 2031 revenue yoy 6..6; FY 2031 constant currency revenue yoy 7..7",
    "For 2031 we now expect a 6 percent increase in organic revenue (previously 4 percent).":
        "FY 2031 organic revenue yoy 6..6 raised from 4..4",
    "Third-quarter net loss is targeted at $8 million to $10 million, or $0.08 to $0.10 per share.":
        "Q3 2031 net_income -10..-8; Q3 2031 eps -0.1..-0.08",
    "We expect a Q3 adjusted EBITDA loss of $5 million to $3 million.":
        "Q3 2031 adjusted ebitda -5..-3",
    "We expect full-year revenue of €4.1 to €4.3 billion. This represents growth of 5% to 7%.":
        "FY 2031 revenue 4100..4300 eur; FY 2031 revenue yoy 5..7",
    "We expect Q3 Teapot revenue of $50M and total revenue of $950 million to $1.05 billion.":
        "Q3 2031 Teapot revenue 50..50; Q3 2031 revenue 950..1050",
    "We are raising our full-year adjusted EPS guidance from $4.00 to $4.10 to $4.20 to $4.30.":
        "FY 2031 adjusted eps 4.2..4.3 raised from 4..4.1",
    "Raises 2031 EPS guidance by $0.10 to $5.10 to $5.30": "FY 2031 eps 5.1..5.3 raised",
    "We narrowed our 2031 EPS guidance to $4.05 to $4.15 from $4.00 to $4.20.":
        "FY 2031 eps 4.05..4.15 narrowed from 4..4.2",
    "We expect 2031 comps to decline 1% to 2%, compared to prior guidance of flat to up 1%.":
        "FY 2031 comparable_sales -2..-1 cut from 0..1",
    "We expect 2031 gross margin to decrease 90 basis points. Relative to our prior guidance for a "
    "40 basis point decrease, freight is dearer.":
        "FY 2031 gross_margin yoy -0.9..-0.9 points cut from -0.4..-0.4",
    "We continue to expect 2031 EPS of 67 to 71 cents, versus EPS of $0.60 in 2030.":
        "FY 2031 eps 0.67..0.71 kept",
    "We now expect 2031 revenue of $4 billion, up from $3 billion in 2030.":
        "FY 2031 revenue 4000..4000",
    "On a non-GAAP basis, operating margin for the quarter ending September 30, 2031 is expected "
    "to be 20%.": "Q3 2031 adjusted operating_margin 20..20",
    "Kettle Works reaffirms its full-year EPS guidance and lowers its revenue outlook.":
        "FY 2031 eps kept; FY 2031 revenue cut",
    "The company has withdrawn its previously issued guidance.": "guidance withdrawn",
}  # fmt: skip


@pytest.mark.parametrize(("sentence", "guides"), SENTENCES.items())
def test_a_sentence_gives_its_guides(sentence, guides):
    assert read(sentence) == guides


@pytest.mark.parametrize(
    "sentence",
    [
        "Revenue of $900 million was above our guidance of $850 million to $880 million.",
        "Second-quarter EPS of $1.10 exceeded the high end of the outlook range of $1.00 to $1.05.",
        "Our previous guidance for full-year EPS was $4.00 to $4.10.",
        "In May the company announced that it expected 2031 revenue of $3 billion.",
        "We expect revenue of $9 billion by 2032.",
        "We expect revenue of $9 billion in 2036.",
        "Our long-term target is an operating margin of 30%.",
        "We expect tariffs to reduce full-year EPS by $0.20 to $0.25.",
        "We expect the acquisition to generate revenue of $50 million in 2031.",
        "We expect the extra week to add about $70 million in revenue in 2031.",
        "We expect net sales for the remainder of the year to grow 3%.",
        "Do you still expect full-year revenue of $4 billion?",
        "The company is not reaffirming its guidance, and may withdraw its guidance.",
    ],
)
def test_results_memories_ambitions_and_effects_are_no_guides(sentence):
    assert read("#Outlook", sentence) == ""


TABLES = [
    (
        ["|Prior FY31|Updated FY31", "Net sales|$3.6 to $3.7 billion|$3.7 to $3.8 billion",
         "New stores|25-30|no change"],
        "FY 2031 revenue 3700..3800 raised from 3600..3700; "
        "FY 2031 New stores 25..30 kept from 25..30",
    ),
    (
        ["FY 2031|Current|Previous", "Operating margin|14% to 15%|15% to 16%"],
        "FY 2031 operating_margin 14..15 cut from 15..16",
    ),
    (
        ["(in millions)|Q3 2031|Full Year 2031", "|Low|High|Low|High",
         "Revenue|$950|$970|$3,800|$3,900", "Non-GAAP EPS|$0.50|$0.55|$2.00|$2.20"],
        "Q3 2031 revenue 950..970; FY 2031 revenue 3800..3900; "
        "Q3 2031 adjusted eps 0.5..0.55; FY 2031 adjusted eps 2..2.2",
    ),
    (
        ["Q3 2031|GAAP|Adjustments|Non-GAAP", "Earnings (loss) per share|$(0.10) ± $0.05|$0.30|"
         "$0.20 ± $0.05"],
        "Q3 2031 eps -0.15..-0.05; Q3 2031 adjusted eps 0.15..0.25",
    ),
    (
        ["|2030 Actual|2031 Guidance", "Revenue|$3.5B|$3.6B - $3.7B", "Y/Y growth|9%|3% - 6%"],
        "FY 2031 revenue 3600..3700; FY 2031 revenue yoy 3..6",
    ),
    (
        ["Fiscal 2031|As of May 1, 2031|As of July 30, 2031", "Earnings per share||",
         "Adjusted|$4.00 to $4.20|$4.10 to $4.20"],
        "FY 2031 adjusted eps 4.1..4.2 raised from 4..4.2",
    ),
    (["|Q3 2031|FY 2031", "Gross margin||45%"], ""),
]  # fmt: skip


@pytest.mark.parametrize(("table", "guides"), TABLES)
def test_a_table_gives_the_guides_whose_column_is_known(table, guides):
    assert read("#Outlook", table) == guides


def test_rows_that_were_run_together_are_cited_one_by_one():
    document = release("#2031 Outlook", "Net sales $3.6 billion Operating margin 14% to 15%")
    quotes = [guide.citations[0].quote for guide in guides_of(document)]
    assert quotes == ["Net sales $3.6 billion", "Operating margin 14% to 15%"]


def test_a_list_takes_the_period_and_basis_of_its_introduction():
    assert read(
        "For the third quarter, on a non-GAAP basis, we expect:",
        "• Gross margin of 45%",
        "For the full year, we continue to expect:",
        "• Capital expenditures of about $80 million",
        "#Highlights",
        "• Revenue of $900 million",
    ) == ("Q3 2031 adjusted gross_margin 45..45; FY 2031 capex 80..80 kept")


def test_results_under_a_headline_about_the_outlook_are_no_guides():
    opening = (OPENING[0], "#Raises Fiscal 2031 Outlook", "• Revenue of $900 million", OPENING[1])
    assert read("• Gross margin of 45%", opening=opening) == "FY 2031 guidance raised"


@pytest.mark.parametrize(
    "blocks",
    [
        ("#Outlook", "Revenue of $777 million"),
        ("#Looking Ahead", "Revenue of $777 million"),
        ("#Financial Forecast", "Revenue of $777 million"),
        ("#Outlook", "#Revenue", "Revenue of $777 million"),
        ("For the third quarter, the company anticipates:", "• Revenue of $777 million"),
        ("The company projects the following:", "• Revenue of $777 million"),
        ("Outlook: Gross margin of 45%. Revenue of $777 million.",),
        ("#Outlook", ["(in millions)|Low|High", "Revenue|$777|$790", "Net income|$70|$79"]),
        ("#Outlook", ["(in millions)|Quarter", "Revenue|$777", "Net income|$70"]),
        ("#Outlook", ["(in millions)|2031", "Revenue|$777", "Net income|$70"]),
    ],
)
def test_a_guide_is_never_a_result(blocks):
    facts = release("Revenue was $900 million.", *blocks).facts
    assert [fact.value for fact in facts] == [900_000_000]


@pytest.mark.parametrize(
    ("now", "change"),
    [((4, 7), "raised"), ((3, 6), "cut"), ((4, 6), "kept"), ((5, 5), "narrowed"), ((3, 7), "kept")],
)
def test_a_change_goes_by_midpoint(now, change):
    assert change_between(Range(low=4, high=6), Range(low=now[0], high=now[1])) is Change(change)


@pytest.mark.parametrize(
    ("blocks", "expected"),
    [
        (
            [["|As of November 4||As of July 30|", "|Low|High|Low|High",
              "EPS|$2.00|$2.40|$1.80|$2.00"]],
            "FY 2031 eps 1.8..2 cut from 2..2.4",
        ),
        ([["|Spring||Summer|", "|Low|High|Low|High", "EPS|$2.00|$2.40|$1.80|$2.00"]], ""),
        (
            ["We expect the following (in millions):", ["|Q3 2031|2031", "Revenue|$70 - $72|$290"]],
            "Q3 2031 revenue 70..72; FY 2031 revenue 290..290",
        ),
        (
            [["|Prior|Updated", "EPS|$2.00|$2.10"], "Capex $40 million No change"],
            "FY 2031 eps 2.1..2.1 raised from 2..2; FY 2031 capex 40..40 kept from 40..40",
        ),
        (
            [["(in millions)|Low|High", "Less: capital expenditures|(30)|(40)"]],
            "FY 2031 capex 30..40",
        ),
        (
            [["Operating margin|9% to 10% (previously: 8% to 9%)", "Tax rate|21%"]],
            "FY 2031 operating_margin 9..10 raised from 8..9; FY 2031 tax_rate 21..21",
        ),
        ([["Per diluted share|Low|High", "Net income|$1.10|$1.20"]], "FY 2031 eps 1.1..1.2"),
    ],
)  # fmt: skip
def test_a_table_is_read_by_all_that_stands_over_it(blocks, expected):
    assert read("#2031 Outlook", *blocks) == expected


def test_prose_after_a_table_is_not_of_its_last_segment():
    page = (
        "# Kettle Works Reports Second Quarter Fiscal 2031 Results\n\n" + OPENING[1] + "\n\n"
        "## 2031 Outlook\n\n### Total Company\n\nCapex $40 million\n\n### Teapots\n\n"
        "Revenue $90 million\n\nWe expect revenue of $700 million.\n\n"
        "### Urns\n\nWe expect revenue of $50 million.\n"
    )
    guides = guides_of(read_filing(page.encode(), "release.md"))
    assert [guide.part for guide in guides] == ["", "Teapots", "", "Urns"]


def test_words_alone_have_no_change_by_midpoint():
    assert change_between(Range(), Range(low=1, high=2)) is None


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.integers(100, 499),
    st.integers(1, 400),
    st.sampled_from(["${} million to ${} million", "${}-{} million", "between ${} and ${}M"]),
)
def test_a_range_is_the_same_however_it_is_printed(low, width, layout):
    printed = layout.format(low, low + width)
    (guide,) = guides_of(release(f"Third-quarter revenue is expected to be {printed}."))
    assert guide.range == Range(low=Decimal(low) * 10**6, high=Decimal(low + width) * 10**6)


def test_words_of_no_period_yield_to_the_numbers_that_tell_the_same():
    assert (
        read(
            "We are raising our EPS guidance.",
            "We are raising our 2031 EPS guidance to $2.00.",
        )
        == "FY 2031 eps 2..2 raised"
    )
