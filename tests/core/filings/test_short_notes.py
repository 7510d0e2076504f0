"""The few typed lines that people try first."""

import pytest

from core.filings.document import Dating
from core.filings.read import read_filing
from tests.support.pages import said

Q2, LAST_Q2 = "3m 2025-06-30", "3m 2024-06-30"


def read(text):
    return read_filing(text.encode())


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        (
            "Larkspur 10-Q\n\nQuarter ended June 30, 2025\n\nSales rose 15% to $115M from $100M.",
            [f"Δ15 percent {Q2}", f"115000000 usd {Q2}", f"100000000 usd {LAST_Q2}"],
        ),
        (
            "Q2 2025 results\nRevenue: $120 million (up 20% YoY)\n- Services: $30M, -4% y/y",
            [f"120000000 usd {Q2}", f"Δ20 percent {Q2}", f"30000000 usd {Q2}", f"Δ-4 percent {Q2}"],
        ),
        (
            "Annual Report 2024\n\nRevenue was $50 million in 2024 and $40 million in 2023.",
            ["50000000 usd 12m 2024-12-31", "40000000 usd 12m 2023-12-31"],
        ),
        (
            "Three months ended June 30 (in millions)\n\n\t2025\t2024\nRevenue\t120\t100",
            [f"120000000 usd {Q2}", f"100000000 usd {LAST_Q2}"],
        ),
    ],
)
def test_figures_are_of_the_only_period_that_is_named(text, facts):
    assert said(read(text)) == facts


def test_once_a_longer_period_is_named_a_figure_must_say_which_it_is_of():
    text = "Q2 2025 results\n\nSales rose 5%.\n\nThe first half was slow.\n\nOrders rose 2%."
    assert said(read(text)) == [f"Δ5 percent {Q2}"]


def test_what_another_company_reported_is_not_a_fact():
    text = "Larkspur Inc. Q2 2025 results\n\n{} reported revenue of $5 million."
    assert said(read(text.format("Larkspur"))) == [f"5000000 usd {Q2}"]
    assert said(read(text.format("Quill"))) == []


def test_fiscal_years_with_no_dates_keep_their_names():
    document = read("| $ millions | FY2023 | FY2024 |\n|---|---|---|\n| Revenue | 1,000 | 1,150 |")
    assert (document.fiscal_year, document.period_end) == (2024, None)
    assert document.dating is Dating.BY_NAME
    assert [fact.period.months for fact in document.facts] == [12, 12]


def test_a_note_with_no_period_is_read_and_says_so():
    document = read("Revenue increased 12% year over year. Gross margin was 45%.")
    assert (document.dating, document.period_end) == (Dating.NONE, None)
    assert [fact.value for fact in document.facts] == [12, 45]
