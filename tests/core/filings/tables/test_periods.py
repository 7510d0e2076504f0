from datetime import date

import pytest

from tests.support.pages import ANNUAL, QUARTERLY, bold, p, read, said, table

MILLIONS = p("The figures were as follows (in millions):")
YEARS = "| 2025 | 2024 | 2025 | 2024"
HALF_YEAR = table("| 2*Six Months Ended June 30,\n(in millions) | 2025 | 2024\nOther | $1 | $2")


def periods(document, label):
    return [fact.split(" ", 2)[2] for fact in said(document, label)]


def quarterly(rows, lead=MILLIONS):
    return read(QUARTERLY, HALF_YEAR, lead, table(rows))


def annual(rows, lead=MILLIONS):
    return read(ANNUAL, lead, table(rows))


@pytest.mark.parametrize(
    "heads",
    [
        "| 2*Three Months Ended June 30, | 2*Six Months Ended June 30,\n" + YEARS,
        "| 2*Three Months | 2*Six Months\n| 2*Ended June | 2*Ended June\n" + YEARS,
        "| 2*Second Quarter | 2*First Six Months\n| 2025 | 2024 | 2025 | 2024",
        "| 2*Quarter | 2*Year-to-Date\n| 2025 | 2024 | 2025 | 2024",
        "| 2*Fiscal Second Quarter Ended | 2*Fiscal Six Months Ended\n"
        + "| 6/30/2025 | 6/30/2024" * 2,
        "| Q2-2025 | Q2-2024 | H1 2025 | 1H24",
        "| 2Q25 | 2Q24 | YTD 2025 | YTD 2024",
        "| 2*Three Months | 2*Six Months\nPeriods ended June 30, | 2025 | 2024 | 2025 | 2024",
    ],
)
def test_the_quarter_and_the_year_to_date_are_told_apart(heads):
    document = quarterly(f"{heads}\nSales | $12 | $11 | $23 | $21")
    assert periods(document, "Sales") == [
        "3m 2025-06-30",
        "3m 2024-06-30",
        "6m 2025-06-30",
        "6m 2024-06-30",
    ]


def test_columns_may_come_in_any_order():
    document = quarterly("""| 2*Six months ended June 30 | 2*Three months ended June 30
                            | 2024 | 2025 | 2024 | 2025
                            Sales | $21 | $23 | $11 | $12""")
    assert said(document, "Sales")[3] == "12000000 usd 3m 2025-06-30"


def test_trailing_quarters_are_a_year():
    document = quarterly("| 2*Trailing 4-Quarters Ended June 30,\n| 2025 | 2024\nSales | $44 | $40")
    assert periods(document, "Sales") == ["12m 2025-06-30", "12m 2024-06-30"]


def test_a_53_week_year_begins_the_day_after_the_last_one_ended():
    document = read(
        p("FORM 10-K") + p("For the fiscal year ended February 3, 2024") + MILLIONS,
        table("| 2*Year Ended\n| February 3, 2024 | January 28, 2023\nSales | $53 | $52"),
        *[MILLIONS, table("| 2023 | 2022\nNet sales | $530 | $520")] * 3,
    )
    assert [fact.period.days for fact in document.facts[:4]] == [371, 364, 371, 364]
    assert (document.fiscal_year, document.facts[2].period.end) == (2023, date(2024, 2, 3))


def test_fiscal_quarters_are_counted_from_the_one_reported():
    document = read(
        bold("Larkspur Announces Results for Third Quarter Fiscal 2026"),
        p("Larkspur today reported revenue for the third quarter ended October 26, 2025."),
        table("""($ in millions) | Q3 FY26 | Q2 FY26 | Q3 FY25 | Q/Q | Y/Y
                 Revenue | $570 | $467 | $351 | 22% | 62%"""),
    )
    assert said(document) == [
        "570000000 usd 3m 2025-10-26",
        "467000000 usd 3m 2025-07-27",
        "351000000 usd 3m 2024-10-27",
        "Δ62 percent 3m 2025-10-26",
    ]


def test_a_date_alone_is_a_balance():
    document = quarterly("| Jun. 30, 2025 | Dec. 31, 2024\nDeferred revenue | $5 | $4")
    assert periods(document, "Deferred revenue") == ["0m 2025-06-30", "0m 2024-12-31"]


def test_bare_years_take_their_length_from_the_sentence_above_or_give_nothing():
    rows = "| 2025 | 2024\nSales | $12 | $11"
    lead = p("Sales for the three months ended June 30 were as follows (in millions):")
    assert periods(quarterly(rows, lead), "Sales") == ["3m 2025-06-30", "3m 2024-06-30"]
    assert periods(quarterly(rows), "Sales") == []


def test_selected_data_mixes_flows_and_balances():
    document = annual(
        "| 2024\nNet sales | $900\nTotal assets | 700\nInventories | 80\nTotal debt | 50"
    )
    assert periods(document, "Net sales") == ["12m 2024-12-31"]
    assert (
        periods(document, "Total assets") == periods(document, "Inventories") == ["0m 2024-12-31"]
    )


def test_a_roll_forward_has_balances_at_its_ends():
    by_words = quarterly(
        "| Three Months Ended June 30, 2025\nBeginning balance | $5\nAdded | 2\nEnding balance | $7"
    )
    by_dates = quarterly(
        "| Total\nBalance at April 1, 2025 | $5\nAdded | 2\nBalance at June 30, 2025 | $7"
    )
    for document in (by_words, by_dates):
        assert periods(document, None)[2:] == ["0m 2025-03-31", "3m 2025-06-30", "0m 2025-06-30"]


def test_rows_and_groups_may_carry_the_period():
    document = quarterly("""| Saws | Planes
                            Three Months Ended June 30, 2025
                            Sales | $8 | $4
                            Three Months Ended June 30, 2024
                            Sales | $7 | $4
                            Orders during the first six months of 2025 | $20 | $9""")
    assert periods(document, "Sales") == ["3m 2025-06-30"] * 2 + ["3m 2024-06-30"] * 2
    assert [fact.column for fact in document.facts if fact.label == "Sales"] == [
        "Saws",
        "Planes",
    ] * 2
    assert periods(document, "Orders") == ["6m 2025-06-30"] * 2


def test_new_headings_in_mid_table_keep_the_segments_above_them():
    document = quarterly("""| 2*Saws | 2*Planes
                            Six months ended June 30, | 2025 | 2024 | 2025 | 2024
                            Sales | $16 | $14 | $8 | $7
                            Three months ended June 30, | 2025 | 2024 | 2025 | 2024
                            Sales | $9 | $6 | $5 | $3""")
    last = document.facts[-1]
    assert (last.column, last.period.months, last.period.end.year) == ("Planes", 3, 2024)


@pytest.mark.parametrize(
    ("heads", "cells", "changes"),
    [
        ("2024 | % Change | 2023 | % Change | 2022", "$9 | 13% | $8 | 14% | $7", [2024, 2023]),
        (
            "2022 | 2023 | 2024 | 2023 vs. 2022 | 2024 vs. 2023",
            "$7 | $8 | $9 | 14% | 13%",
            [2023, 2024],
        ),
        ("2024 | 2023 | 2022 | Change | Change", "$9 | $8 | $7 | 13% | 14%", []),
        (
            "2024 | 2023 | % Change | 2022 Change Excluding Currency | Organic Change",
            "$9 | $8 | 13% | $7 | 14%",
            [2024],
        ),
        ("2024 | 2023 | % Better (Worse)", "$9 | $8 | (13)%", []),
    ],
)
def test_a_change_belongs_to_the_later_year_where_that_is_plain(heads, cells, changes):
    document = annual(f"| {heads}\nCost of sales | {cells}")
    assert [fact.period.end.year for fact in document.facts if fact.change] == changes


def test_a_change_since_the_year_end_is_not_a_change_on_a_year_earlier():
    document = quarterly("| June 30, 2025 | December 31, 2024 | Change\nDebt | $5 | $4 | 25%")
    assert periods(document, "Debt") == ["0m 2025-06-30", "0m 2024-12-31"]


def test_what_has_not_happened_gives_no_fact():
    assert said(quarterly("| Q3 2025 | Full Year 2025\nSales | $13 | $50"), "Sales") == []
    pro_forma = p("Pro forma results were as follows (in millions):")
    assert said(annual("| 2024 | 2023\nSales | $13 | $12", pro_forma)) == []


def test_two_figures_that_nothing_tells_apart_give_no_fact():
    assert said(annual("| 2024 | 2023 | 2024 | 2023\nSales | $1 | $2 | $3 | $4")) == []


def test_quarters_named_by_a_word_under_their_year():
    document = quarterly("""Table 5 | 3*Selected Quarterly Data
                            | 2*2025 Quarters | 2024 Quarter
                            | Second | First | Fourth
                            Sales | $12 | $11 | $10""")
    assert periods(document, "Sales") == ["3m 2025-06-30", "3m 2025-03-31", "3m 2024-12-31"]
    assert {fact.column for fact in document.facts} == {""}


def test_part_of_a_month_is_not_the_quarter():
    lead = p("Purchases in the three months ended June 30, 2025 were as follows:")
    document = quarterly("| Price per share\nApril 1 – 30 | $9.10\nTotal | $9.25", lead)
    assert [fact.label for fact in document.facts[2:]] == ["Total"]
