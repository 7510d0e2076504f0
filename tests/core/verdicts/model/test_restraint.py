"""Claims and rows that look decidable, and on which a verdict would be wrong."""

import pytest

from core.theses.thesis import Status
from core.verdicts.verdict import Reason
from tests.core.figures.harbor import SECOND_QUARTER, YEAR, judge

HEADS = "| Year Ended December 31,*\n| 2024 | 2023"
NOTES = "# NOTES TO CONSOLIDATED FINANCIAL STATEMENTS\n# Note 7. Other matters"
DISCUSSION = "# Item 7. Management's Discussion and Analysis"
WITH_COSTS = YEAR.replace(
    "Operating income |", "Research and development | 300 | 280 | 260\nOperating income |"
)


def annual(section, lead, rows, heads=HEADS):
    return (
        f"{WITH_COSTS}\n{section}\n{lead} (in millions, except per share amounts):\n{heads}\n{rows}"
    )


@pytest.mark.parametrize(
    "text",
    [
        "Services growth halves",
        "Services up just 5%",
        "Services grows only LSD",
        "Capex up to $200m",
        "GM never hits 50%",
        "Services GM is twice Boat's",
    ],
)
def test_words_that_could_point_either_way_get_no_verdict(text):
    assert judge(text).status is Status.UNKNOWN


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Services fails to grow 25%", Status.SUPPORTED),
        ("Services fails to grow 15%", Status.WEAKENED),
        ("Boat sales don't fall 5%", Status.WEAKENED),
        ("Dividend raised 5%", Status.SUPPORTED),
        ("Opex leverage of 100bps", Status.WEAKENED),
    ],
)
def test_a_move_is_bounded_on_the_side_that_is_meant(text, status):
    assert judge(text).status is status


def test_a_years_threshold_is_not_tested_on_a_quarter():
    verdict = judge("Revenue tops $4bn", "Revenue below $3.5bn")
    assert (verdict.status, verdict.reason) == (Status.UNKNOWN, Reason.AMBIGUOUS)
    assert "a year" in verdict.explanation
    assert judge("Revenue tops $4bn a quarter").status is Status.WEAKENED


def test_a_quarter_that_collapsed_is_not_taken_for_a_years_threshold():
    collapsed = SECOND_QUARTER.replace("Net income | $100 | $90", "Net income | $20 | $90")
    assert judge("Net income above $80m", on=collapsed).status is Status.WEAKENED


def test_a_ratio_with_neither_of_its_parts_is_unknown():
    assert judge("Net leverage under 3x", on=YEAR).status is Status.UNKNOWN
    assert judge("Leverage", test="net_leverage < 3x", on=YEAR).status is Status.UNKNOWN


@pytest.mark.parametrize(
    ("text", "section", "lead", "rows"),
    [
        (
            "DPS grows",
            DISCUSSION,
            "Our repurchases and dividends were as follows",
            "Cost of shares repurchased | $90 | $80\nAverage price per share | $41.20 | $55.10",
        ),
        ("NCOs under $50m", DISCUSSION, "Cash was as follows", "Net cash operations | $700 | $650"),
        ("NCOs under $50m", NOTES, "One portfolio changed so", "Net write-offs | $(7) | $(6)"),
        (
            "Net premiums written grow",
            DISCUSSION,
            "Premiums were as follows",
            "Gross premiums written | $70 | $60",
        ),
        ("NIM above 3%", DISCUSSION, "Cards earned this", "Gross interest yield | 12.1% | 11.0%"),
        (
            "EBITDA margin above 30%",
            DISCUSSION,
            "Charter results follow",
            "Segment EBITDA margin | 41.0% | 40.0%",
        ),
    ],
)
def test_a_row_that_only_resembles_a_measure_is_not_used(text, section, lead, rows):
    assert judge(text, on=annual(section, lead, rows)).status is Status.UNKNOWN


def test_operating_expenses_are_never_less_than_one_of_their_lines():
    filing = annual(DISCUSSION, "Clean-up work cost this", "Operating expenses | $35 | $30")
    assert judge("Opex under $100m", on=filing).status is not Status.SUPPORTED


def test_the_liabilities_of_a_note_are_not_the_companys():
    heads = "| December 31, 2024 | December 31, 2023"
    filing = annual(NOTES, "Swaps were valued so", "Total liabilities | $12 | $15", heads)
    assert judge("Total liabilities under $1bn", on=filing).status is Status.UNKNOWN


def test_a_maturity_column_is_not_the_whole_balance():
    heads = "| December 31, 2024*\n| 1-5 years | 5-15 years | Total"
    filing = annual(DISCUSSION, "Loans were as follows", "Total loans | $40 | $60 | $100", heads)
    assert judge("Loans above $90m", on=filing).status is Status.SUPPORTED


def test_the_diluted_count_is_chosen_under_a_heading_that_says_diluted():
    filing = YEAR + (
        "Earnings per share, diluted: |\n"
        "Net income | $3.70 | $3.30 | $2.70\n"
        "Weighted-average shares, basic | 98 | 98 | 98\n"
        "Weighted-average shares, diluted | 100 | 100 | 100\n"
    )
    assert judge("Diluted shares under 99m", on=filing).status is Status.WEAKENED


def test_free_cash_flow_under_a_non_gaap_heading_is_not_the_adjusted_one():
    rows = "Free Cash Flow (non-GAAP measure): |\nFree cash flow | $380 | $350"
    filing = annual(DISCUSSION, "Cash was as follows", rows)
    assert judge("FCF above $400m", on=filing).status is Status.WEAKENED
    assert judge("Adjusted FCF above $400m", on=filing).status is Status.UNKNOWN


def test_a_revolver_on_the_balance_sheet_is_debt():
    row = "Accounts payable | $350 | $330\n"
    drawn = SECOND_QUARTER.replace(row, f"{row}Revolving credit facilities | 80 | 20\n")
    assert judge("Debt under $1.25bn", on=drawn).status is Status.WEAKENED
