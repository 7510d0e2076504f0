from datetime import date

import pytest

from core.filings.read import read_filing
from tests.support.pages import ANNUAL, QUARTERLY, bold, p, read, table


def cover(document):
    return document.form, str(document.period_end), document.fiscal_year, document.fiscal_period


def test_an_untagged_annual_report():
    assert cover(read(ANNUAL)) == ("10-K", "2024-12-31", 2024, "FY")


@pytest.mark.parametrize(
    ("length", "year", "quarter"),
    [("Three", None, None), ("Six", 2025, "Q2"), ("Nine", 2025, "Q3")],
)
def test_the_quarter_follows_from_the_year_to_date(length, year, quarter):
    columns = table(f"| 2*{length} Months Ended June 30,\n| 2025 | 2024\nSales | $5 | $4")
    assert cover(read(QUARTERLY, columns)) == ("10-Q", "2025-06-30", year, quarter)


def test_a_first_quarter_is_known_by_the_year_end_just_before_it():
    document = read(
        QUARTERLY + bold("Item 1. Financial Statements"),
        table("| 2*Three Months Ended June 30,\n| 2025 | 2024\nSales | $5 | $4"),
        table("| June 30, 2025 | March 31, 2025\nCash | $5 | $4"),
    )
    assert cover(document) == ("10-Q", "2025-06-30", 2026, "Q1")


def test_a_release_reports_the_period_of_its_tables_not_its_date_or_its_outlook():
    document = read(
        bold("Larkspur Reports Third Quarter Fiscal 2024 Results"),
        p("TULSA, November 21, 2024 -- Larkspur Tools, Inc. (NYSE: LKSP) today announced results."),
        table("| 2*13 Weeks Ended\n| November 2, 2024 | October 28, 2023\nSales | $5 | $4"),
        table("| Quarter Ending February 1, 2025\nSales | $6"),
    )
    assert cover(document) == ("Earnings release", "2024-11-02", 2024, "Q3")
    assert (document.company, document.ticker) == ("Larkspur Tools, Inc.", "LKSP")


def test_an_8k_is_dated_by_its_results_or_else_by_its_event():
    form = p("FORM 8-K") + p("Date of Report (Date of earliest event reported): July 24, 2025")
    results = bold("Item 2.02 Results of Operations and Financial Condition") + p(
        "Larkspur announced its results for the quarter ended June 30, 2025."
    )
    assert read(form).period_end == date(2025, 7, 24)
    assert read(form, results).period_end == date(2025, 6, 30)


def test_a_fiscal_quarter_with_no_date_is_not_guessed():
    assert read_filing(b"Larkspur reports second quarter fiscal 2026 results").period_end is None
    assert read_filing(b"Larkspur Q2 2025 results").period_end == date(2025, 6, 30)


def test_an_8k_without_results_has_no_fiscal_period():
    document = read(
        p("FORM 8-K") + p("Date of Report: March 2, 2025"),
        p("The board set bonus targets for fiscal 2026."),
    )
    assert cover(document) == ("8-K", "2025-03-02", None, None)
