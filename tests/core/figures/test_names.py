"""Names that fit the wrong row, or none, unless more than the row's label is heeded."""

import pytest

from core.figures.lookup import evaluate_formula
from core.filings.read import read_filing
from core.theses.thesis import Status
from core.verdicts.arithmetic import judge_by_arithmetic
from core.verdicts.verdict import Reason
from tests.core.figures import harbor
from tests.core.figures.harbor import SECOND_QUARTER, YEAR, judge
from tests.support import pages

HEADS = "| Year Ended December 31,*\n| 2024 | 2023"
DISCUSSION = "# Item 7. Management's Discussion and Analysis"


def report(*tables):
    printed = (f"# {title}\n(In millions)\n{HEADS}\n{rows}" for title, rows in tables)
    return "\n".join((YEAR, DISCUSSION, *printed))


def value(formula, document):
    found = evaluate_formula(
        formula, harbor.read(document) if isinstance(document, str) else document
    )
    return found and float(found[0].value)


def tagged_revenues(rows, *more):
    """An annual report whose rows of revenue, in millions, each have a label and a member."""
    period = (
        "<xbrli:startDate>2024-01-01</xbrli:startDate><xbrli:endDate>2024-12-31</xbrli:endDate>"
    )
    contexts = "".join(
        f'<xbrli:context id="{member}"><xbrli:entity><xbrli:segment><xbrldi:explicitMember '
        f'dimension="us-gaap:StatementBusinessSegmentsAxis">h:{member}Member'
        "</xbrldi:explicitMember></xbrli:segment></xbrli:entity>"
        f"<xbrli:period>{period}</xbrli:period></xbrli:context>"
        for _, member, _ in rows
    )
    unit = '<xbrli:unit id="usd"><xbrli:measure>iso4217:USD</xbrli:measure></xbrli:unit>'
    cells = "".join(
        f'<tr><td>{label}</td><td><ix:nonFraction name="us-gaap:Revenues" contextRef="{member}" '
        f'unitRef="usd" scale="6">{amount}</ix:nonFraction></td></tr>'
        for label, member, amount in rows
    )
    return pages.read(
        f"<ix:header><ix:resources>{contexts}{unit}</ix:resources></ix:header>",
        pages.ANNUAL,
        f"<table><tr><td></td><td>2024</td></tr>{cells}</table>",
        *more,
    )


def test_a_rows_label_outranks_a_tag_that_names_another_row():
    swapped = tagged_revenues([("Boats", "Engines", 1321), ("Engines", "Boats", 998)])
    assert value('revenue("Boats")', swapped) == 1321e6
    assert value('revenue("Engines")', swapped) == 998e6


def test_a_table_a_thousand_times_its_tags_is_in_millions():
    again = pages.table(
        "| 2*Year Ended December 31,\n| 2024 | 2023\n"
        "Boats | $1,321 | $1,200\nFuel surcharges | $640 | $600"
    )
    document = tagged_revenues(
        [("Boats", "Boats", 1321), ("Engines", "Engines", 998)],
        pages.p("(Dollars in billions)"),
        again,
    )
    assert value('"Fuel surcharges"', document) == 640e6


def test_a_measures_short_name_is_not_another_rows_initials():
    document = report(("Other items", "Charters: |\nOther income | $4 | $3"))
    assert value('operating_income("Charters")', document) is None


def test_a_segment_run_by_its_adjusted_profit_is_judged_on_that_with_a_warning():
    rows = "Charters: |\nEBIT-adjusted | $(27) | $(19)\nLeased vehicle income | 5 | 9"
    verdict = judge("Charters losses widen", on=report(("Segments", rows)))
    assert (verdict.status, verdict.figure.value) == (Status.SUPPORTED, -8_000_000)
    assert "only an adjusted operating income" in verdict.warnings[0].text


@pytest.mark.parametrize("title", ["Capital Expenditures", "Research and development expense"])
def test_a_segments_costs_are_not_one_kind_of_spending(title):
    spending = title, "Services | $21 | $13\nCharters | 9 | 8"
    profits = "Segments", "Operating income: |\nServices | $250 | $200\nCharters | 30 | 20"
    assert value('total_expenses("Services")', report(spending)) is None
    assert value('total_expenses("Services")', report(spending, profits)) == 1000e6


def test_a_change_with_no_name_of_its_own_is_of_the_row_above():
    document = f"""{YEAR}\n{DISCUSSION}\n# Charters\n(In millions, except per guest)
| Year Ended December 31,*
| 2024 | 2023 | Change
Revenues | $150 | $140 | 7%
Average revenue per guest | $17.20 | $16.28 | 6%
Constant currency change | | | 4%"""
    assert value('growth("Charters constant currency")', document) is None
    assert value('growth("Charters constant currency average revenue per guest")', document) == 4


def test_a_per_share_column_narrows_nothing():
    document = f"""{YEAR}\n{DISCUSSION}\n(In millions, except per share amounts)
| Year Ended December 31, 2024* | Year Ended December 31, 2023*
| Amount | Per Share | Amount | Per Share
Diluted earnings per share | $370 | $3.70 | $330 | $3.30
EPS-diluted-adjusted | $410 | $4.10 | $350 | $3.50"""
    assert value('eps("adjusted")', document) == 4.1


def test_a_table_of_non_gaap_results_is_adjusted():
    document = report(
        ("Non-GAAP Financial Results", "Revenue | $4,000 | $3,800\nOperating income | $700 | $640")
    )
    assert value('operating_income("adjusted")', document) == 700e6
    assert value("operating_income", document) == 560e6


CHAIN = (
    report(
        ("Marinas", "Company-operated marina expenses | $850 | $800"),
        ("Network", "Number of marinas | 408 | 396"),
    ).replace(
        "Services | $1,250 | $1,000 | $700\nCharters | 150 | 140 | 130",
        "Sales by Company-operated marinas | $1,000 | $900 | $700\n"
        "Revenues from franchised marinas | 150 | 140 | 100\n"
        "Energy generation and storage | 250 | 100 | 30",
    )
    + "\nIn 2024, Inland Water Markets segment comparable sales increased 11.9%."
)
CHAIN += "\nIn 2024, we deployed 31.4 GWh of energy storage products."


@pytest.mark.parametrize(
    ("text", "figure"),
    [
        ("Company-operated sales exceed $900m", 1000e6),
        ("Company-operated marina margin under 17%", 15),
        ("Company-wide operating income exceeds $500m", 560e6),
        ("Marina count stays above 400", 408),
        ("Marinas exceed 400", 408),
        ("IWM comps stay above 5%", 11.9),
        ("Energy storage revenue exceeds $200m", 250e6),
        ("Storage deployments above 30 GWh", 31.4),
    ],
)
def test_a_name_as_people_say_it_finds_its_row(text, figure):
    verdict = judge(text, on=CHAIN)
    assert (verdict.status, float(verdict.figure.value)) == (Status.SUPPORTED, figure)


@pytest.mark.parametrize("before", [f"{YEAR}\n{DISCUSSION}", "Notes from the boat show"])
def test_a_figure_that_was_not_read_is_left_to_a_reader_with_its_sentence(before):
    sentence = "Thanks to a late thaw we saw Berth occupancy touch 91%."
    document = f"{before}\nIt rained. {sentence} We were pleased."
    verdict = judge("Berth occupancy stays above 85%", on=document)
    assert verdict.reason is Reason.NEEDS_READING
    assert [one.quote for one in verdict.citations] == [sentence]
    assert judge("Kayak occupancy stays above 85%", on=document).reason is Reason.NOT_DISCLOSED


def test_sales_that_are_counted_are_no_revenue():
    lead = "The following table gives our sales by country (boats in thousands):"
    document = f"{YEAR}\n{DISCUSSION}\n{lead}\n{HEADS}\nNorway | 2,595 | 2,274\nChile | 910 | 880"
    assert value('revenue("Norway")', document) is None


def test_a_segments_costs_are_its_cost_of_revenue_where_no_other_is_given():
    verdict = judge("Services costs rise")
    assert verdict.status is Status.SUPPORTED
    assert "taken as its cost of revenue" in verdict.warnings[0].text


def test_a_lenders_margin_is_not_its_revenue_less_its_expenses():
    rows = "Charters: |\nTotal expenses | $100 | $90\nIncome before income taxes | 20 | 30"
    assert value('margin("Charters")', report(("Segments", rows))) is None


def test_an_adjusted_profit_as_a_share_of_revenue_is_the_adjusted_margin():
    rows = "Non-GAAP operating income as a % of revenue | 17.5% | 16.8%"
    assert value('operating_margin("adjusted")', report(("Summary", rows))) == 17.5


def test_a_segments_interest_income_is_not_its_profit():
    document = report(("Other items", "Charters interest income | $25 | $7"))
    assert value('operating_income("Charters")', document) is None
    assert value('earnings("Charters")', document) is None


STATISTICS = report(
    (
        "Key statistics",
        "Economic return on tangible common equity | 2.5% | 7.3%\n"
        "Gain on sale margin | 2.67% | 2.92%\n"
        "Common equity Tier 1 risk-based capital | 18.5% | 17.9%\n"
        "Leverage at risk, as of period end | 9.4:1 | 9.8:1",
    )
)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Economic return is negative", Status.WEAKENED),
        ("Gain on sale margin stays above 2.5%", Status.SUPPORTED),
        ("CET1 ratio stays above 12%", Status.SUPPORTED),
    ],
)
def test_a_name_is_found_as_the_filing_prints_it(text, status):
    assert judge(text, on=STATISTICS).status is status


def test_a_name_that_fits_no_row_is_told_the_nearest():
    verdict = judge("Leverage stays below 9x", on=STATISTICS)
    assert verdict.status is Status.UNKNOWN
    assert "The nearest: “Leverage at risk, as of period end”" in verdict.explanation


def test_global_comparable_sales_are_the_companys():
    rows = "Global comparable sales | 11.7% | 9.7%\nU.S. comparable sales | 10.3% | 3.7%"
    assert value("comparable_sales", report(("Sales", rows))) == 11.7


def test_a_coined_name_needs_no_non_gaap_after_it():
    rows = "Net economic earnings per share (non-GAAP) | $1.47 | $1.55"
    assert value('eps("Net economic")', report(("Results", rows))) == 1.47


def test_a_dividend_tagged_out_of_sight_is_read_from_the_label_that_prints_it():
    hidden = (
        '<ix:header><ix:hidden><ix:nonFraction contextRef="Boats" unitRef="each" '
        'name="us-gaap:CommonStockDividendsPerShareDeclared">0.755</ix:nonFraction></ix:hidden>'
        '<ix:resources><xbrli:unit id="each"><xbrli:divide><xbrli:unitNumerator><xbrli:measure>'
        "iso4217:USD</xbrli:measure></xbrli:unitNumerator><xbrli:unitDenominator><xbrli:measure>"
        "xbrli:shares</xbrli:measure></xbrli:unitDenominator></xbrli:divide></xbrli:unit>"
        "</ix:resources></ix:header>"
    )
    row = pages.table("| 2024 | 2023\nCommon stock ($0.755 per share) | $40 | $38")
    document = tagged_revenues([("Boats", "Boats", 1321)], hidden, row)
    (fact,) = (each for each in document.facts if "Dividends" in (each.concept or ""))
    assert "$0.755 per share" in document.quote(document.passages[fact.passage])


def test_two_figures_compared_both_show_their_working():
    verdict = judge("Operating income grows faster than revenue")
    assert any("Compared with revenue growth y/y: " in str(each) for each in verdict.warnings)


def test_a_run_that_has_begun_is_periods_away():
    rows = "| 2024 | 2023 | 2022\nFuel surcharges | $90 | $100 | $95"
    filing = "\n".join((YEAR, DISCUSSION, "(In millions)", "| Year Ended December 31,*", rows))
    verdict = judge("Revenue grows", "Fuel surcharges fall two years in a row", on=filing)
    assert verdict.checks[-1].room == "1 period"


HIGHLIGHTS = """
# Highlights
(In millions)
| Three Months Ended June 30,*
| 2025 | 2024
Revenue: |
{part} | ${revenue} | $1,000
{part} comparable sales % change1 | (6.2)% | 1.5%
"""


@pytest.mark.parametrize(("revenue", "status"), [("1,000", "weakened"), ("700", "unknown")])
def test_a_part_with_all_of_the_revenue_is_the_company(revenue, status):
    report = SECOND_QUARTER.partition("# Other measures")[0]
    report += HIGHLIGHTS.format(part="Enterprise", revenue=revenue)
    assert judge("Comparable sales decline no worse than 5%", on=report).status == status


def test_a_quarter_s_cash_flow_is_given_beside_the_year_to_date():
    first = """
# FORM 10-Q
For the quarterly period ended March 31, 2025
# Harborlight Marine, Inc.
(Exact name of registrant as specified in its charter)
# CONDENSED CONSOLIDATED STATEMENTS OF OPERATIONS
(In millions)
| Three Months Ended March 31,*
| 2025 | 2024
Total revenues | $1,080 | $900
Net income | $108 | $75

# CONDENSED CONSOLIDATED STATEMENTS OF CASH FLOWS
(In millions)
| Three Months Ended March 31,*
| 2025 | 2024
Operating activities: |
Net income | $108 | $75
Net cash provided by operating activities | 290 | 100
"""
    verdict = judge("Operating cash flow stays positive", earlier=[first])
    assert verdict.status == "supported" and any("290" in one.quote for one in verdict.citations)
    assert verdict.warnings[0].text == "Q2 FY25 alone points the other way: −$30M"


@pytest.mark.parametrize(
    ("filing", "name"),
    [
        ("Oracle.10-Q.html", "Cloud license"),
        ("ge-10-q-0000040545-23-000198.html", "Equipment and services"),
    ],
)
def test_a_name_that_only_shares_a_row_s_words_is_not_judged_on_it(shared, filing, name):
    document = read_filing((shared / "filings" / filing).read_bytes())
    verdict = judge_by_arithmetic(harbor.claim(f"{name} revenue is above $5bn"), document)
    assert verdict.status is Status.UNKNOWN


@pytest.mark.parametrize(
    ("heading", "is_read"),
    [
        ("Doing more with fewer people", True),
        ("Sweating the assets", True),
        ("Doing more in Patagonia", False),
        ("Streaming", False),
    ],
)
def test_an_action_heads_the_companys_figure_unless_it_may_name_a_part(heading, is_read):
    assert bool(judge(f"{heading}: gross margin stays above 10%").checks) is is_read


def test_any_ratio_of_a_balance_to_a_flow_is_read_off_the_trailing_twelve_months():
    table = f"""{SECOND_QUARTER}
{DISCUSSION}
# Leverage
(In millions, except ratios)
| Twelve Months Ended June 30,*
| 2025 | 2024
Debt / net income: |
Adjusted debt | $900 | $800
Adjusted debt / net income | 4.5x | 4.2x
"""
    assert judge("Adjusted debt to net income stays below 5x", on=table).figure.shown == "4.5x"
