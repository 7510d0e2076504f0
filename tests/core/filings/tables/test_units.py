from tests.support.pages import ANNUAL, NEW_PAGE, bold, p, read, table


def year(rows, scale="(In millions, except per share amounts)"):
    return read(ANNUAL, p(scale), table(f"| 9*Year Ended December 31, 2024\n{rows}"))


def values(document):
    return [f"{fact.value} {fact.unit}" for fact in document.facts]


def test_signs_and_brackets_in_cells_of_their_own_belong_to_the_figure():
    document = year("Sales | $ | 1,200\nInterest | | (15 | )\nOther | | —\nMargin | | 41.5 | %")
    assert values(document) == ["1200000000 usd", "-15000000 usd", "0 usd", "41.5 percent"]


def test_the_scale_spares_amounts_per_share():
    document = year(
        """Net income | $500
           Earnings per share:
           >Diluted | 1.25
           Shares used in computing earnings per share:
           >Diluted | 400,000
           Dividends declared ($0.50 per share) | (200)""",
        "(In millions, except shares, which are in thousands, and per share amounts)",
    )
    assert values(document) == [
        "500000000 usd",
        "1.25 usd_per_share",
        "400000000 shares",
        "-200000000 usd",
    ]


def test_shares_excepted_from_the_scale_are_whole():
    rows = "Net loss | $(50)\nWeighted average shares outstanding | 812,345"
    document = year(rows, "(In thousands, except share and per share data)")
    assert values(document) == ["-50000 usd", "812345 shares"]


def test_prices_and_counts_among_money_are_not_scaled():
    document = year("Sales | $900\nAverage price per saw | $41.20\nNumber of stores | 445")
    assert values(document) == ["900000000 usd", "41.20 usd", "445 count"]


def test_a_row_or_a_corner_may_give_its_own_scale():
    document = read(
        ANNUAL,
        table("Carloads | Year Ended December 31,\nThousands | 2024\nGrain | 216"),
        table("| Year Ended December 31, 2024\nBacklog (in billions) | $1.5"),
    )
    assert values(document) == ["216000 count", "1500000000 usd"]


def test_only_the_first_of_a_column_of_percentages_needs_its_sign():
    assert values(year("Federal rate | 21.0%\nState taxes | 2.5\nCredits | (1.0)")) == [
        "21.0 percent",
        "2.5 percent",
        "-1.0 percent",
    ]


def test_money_resumes_after_a_row_of_percentages():
    document = year("Sales | $900\nGross margin | 41.5%\nOperating expenses | 210")
    assert values(document)[2] == "210000000 usd"


def test_a_column_of_basis_points_is_in_points():
    rows = "| 2024 | 2023 | Basis Point Change\nGross margin | 51.0% | 51.2% | (20)"
    assert values(read(ANNUAL, table(rows)))[2] == "-0.20 points"


def test_another_currency_is_kept():
    assert values(year("Revenue | 900", "(in millions of euros)")) == ["900000000 eur"]


def test_a_footnote_mark_in_a_cell_of_its_own_is_not_a_figure():
    assert values(year("Sales | $900 | (1)")) == ["900000000 usd"]


def test_a_table_with_no_scale_takes_that_of_the_figures_it_repeats_or_gives_nothing():
    prose = p("Dealers bought more saws from us this year, and sales passed $4 billion at last.")
    heads = "| Year Ended December 31, 2024\n"
    document = read(
        *(ANNUAL, p("(In millions)"), table(heads + "Net sales | $4,321"), prose),
        *(table(heads + "Saws | $3,000\nNet sales | 4,321"), prose),
        table(heads + "Salary of the chair | $750"),
    )
    assert values(document) == ["4321000000 usd", "3000000000 usd", "4321000000 usd"]


def test_a_scale_for_all_the_notes_holds_on_later_pages():
    document = read(
        *(ANNUAL, bold("Notes to Consolidated Financial Statements"), p("(Dollars in thousands)")),
        *(bold("Note 1 – Policies"), p("We follow the usual rules."), NEW_PAGE),
        table("| December 31, 2024\nRaw materials | $75"),
    )
    assert values(document) == ["75000 usd"]


def test_a_small_company_reports_in_whole_dollars():
    document = read(ANNUAL, table("| Year Ended December 31, 2024\nRevenue | $1,234,567"))
    assert values(document) == ["1234567 usd"]


def test_a_ratio_below_a_percentage_is_one_too():
    document = year("Revenue | $900\nReturn on equity | 18%\nOverhead ratio | 53\nDeposits | 700")
    assert values(document)[2:] == ["53 percent", "700000000 usd"]


def test_an_unnamed_figure_among_counts_is_not_taken_for_money():
    document = year("Sales | $900\nVisits (in millions) | 4.5\nKiosks | 38\nNet income | 70")
    assert values(document) == ["900000000 usd", "4500000 count", "70000000 usd"]


def test_one_heading_may_cover_a_sum_and_a_percentage():
    rows = """(in millions) | 2024 | 2023 | 2*Increase
              Sales | $110 | $100 | $10 | 10%
              Costs | 63 | 60 | 3 | 5
              Margin | 42.7% | 40.0% | | 2.7%"""
    changes = [fact for fact in read(ANNUAL, table(rows)).facts if fact.change]
    assert [f"{fact.value} {fact.unit}" for fact in changes] == [
        "10000000 usd",
        "10 percent",
        "3000000 usd",
        "5 percent",
    ]


def test_debt_over_ebitda_is_a_multiple_and_not_money():
    document = year("Adjusted debt (b) | $900\nAdjusted debt / adjusted EBITDA (b/a) | 2.7")
    assert values(document) == ["900000000 usd", "2.7 ratio"]


def test_a_share_count_too_large_for_the_scale_line_is_whole():
    rows = "Net loss | $(50)\nWeighted average shares outstanding | 41,812,345"
    document = year(rows, "(In thousands, except per share data)")
    assert values(document) == ["-50000 usd", "41812345 shares"]
