"""A row is known by its place in its statement. Each report is read with its tags and without."""

import re
from functools import cache
from html import escape

import pytest

from core.figures.lookup import evaluate_formula
from core.theses.thesis import Status
from core.verdicts.arithmetic import judge_by_arithmetic
from tests.core.figures.harbor import YEAR, claim, judge
from tests.support import pages

INCOME = "CONSOLIDATED STATEMENTS OF INCOME"
SHEET = "CONSOLIDATED BALANCE SHEETS"
FLOWS = "CONSOLIDATED STATEMENTS OF CASH FLOWS"
NOTES = "NOTES TO CONSOLIDATED FINANCIAL STATEMENTS"
REVIEW = "Item 7. Management's Discussion and Analysis"
PLAIN = INCOME, "Revenues 1000 Revenues; Net income 100 NetIncomeLoss"
ASSETS = "Cash 500 Cash; Other assets 9500 OtherAssets; Total assets 10000 Assets"
ROW = re.compile(r"(.+?) (-?[\d.]+%?)(?: (\w+))?")
HEADER = """<ix:header><ix:resources>
<xbrli:context id="year"><xbrli:period><xbrli:startDate>2024-01-01</xbrli:startDate>
<xbrli:endDate>2024-12-31</xbrli:endDate></xbrli:period></xbrli:context>
<xbrli:context id="end"><xbrli:period><xbrli:instant>2024-12-31</xbrli:instant></xbrli:period>
</xbrli:context><xbrli:unit id="usd"><xbrli:measure>iso4217:USD</xbrli:measure></xbrli:unit>
</ix:resources></ix:header>"""


def row(text, context, tagged):
    """ "Label 12 Concept" is a row in millions, and a label alone is a heading."""
    label, amount, concept = found.groups() if (found := ROW.fullmatch(text)) else (text, "", "")
    cell = amount.lstrip("-")
    if concept and tagged:
        sign = ' sign="-"' * amount.startswith("-")
        cell = (
            f'<ix:nonFraction name="us-gaap:{concept}" contextRef="{context}" unitRef="usd" '
            f'scale="6"{sign}>{cell}</ix:nonFraction>'
        )
    cell = f"({cell})" if amount.startswith("-") else cell
    symbol = "$" if amount and "%" not in amount else ""
    return f"<tr><td>{escape(label)}</td><td>{symbol}{cell}</td></tr>"


@cache
def report(*tables, tagged=False):
    parts = [HEADER * tagged, pages.ANNUAL]
    for title, rows in tables:
        context, head = ("end", "") if title == SHEET else ("year", "Year Ended ")
        cells = "".join(row(each.strip(), context, tagged) for each in rows.split(";"))
        parts += pages.bold(title), pages.p("(In millions, except per share amounts)")
        parts.append(f"<table><tr><td></td><td>{head}December 31, 2024</td></tr>{cells}</table>")
    return pages.read(*parts)


def figures(formula, *tables):
    """What it comes to with the tags and without, with amounts in millions."""
    found = (evaluate_formula(formula, report(*tables, tagged=each)) for each in (True, False))
    return {
        each and round(float(each[0].value) / (1e6 if each[0].unit == "usd" else 1), 2)
        for each in found
    }


FEE = "RevenueFromContractWithCustomerExcludingAssessedTax"
INTEREST = """Total interest income 100 InterestAndDividendIncomeOperating;
Total interest expense 40 InterestExpense; Net interest income 60 InterestIncomeExpenseNet"""
PROFIT = "Income before income taxes 25; Net income 20 NetIncomeLoss"


@pytest.mark.parametrize(
    ("rows", "revenue"),
    [
        (f"Store sales 700 {FEE}; Card income 60 OtherIncome; Total revenues 760 Revenues", 760),
        (f"Net sales 700 Revenues; Membership fees 60 Fees; Total revenue 760 {FEE}", 760),
        (f"Revenues:; Rental income 210 Rent; Fees 4 {FEE}; Total 214 Total", 214),
        (f"Rental revenues 210 Rent; Fee revenues 4 {FEE}; Operating expenses 90 Costs", 214),
        ("Rental income 210 OperatingLeaseLeaseIncome; Operating expenses 90 Costs", 210),
        (f"Oil sales 70 {FEE}; Gas sales 20 Gas; Total oil and gas sales 90 Both; "
         "Marketing revenues 9 Other; Total operating revenues 99 All", 99),
        ("Interest income 60 Interest; Fee income 10 Fees; Total investment income 70 Gross; "
         "Total expenses 37 Costs; Net investment income 33 NetInvestmentIncome", 70),
        (f"Revenue 500 {FEE}; Other income 20 Other; Total income 520 All", 500),
        (f"{INTEREST}; Provision for loan losses 2 Provision; Service charges 5 {FEE}; "
         "Other 7 Other; Total noninterest income 12 NoninterestIncome", 72),
        (f"{INTEREST}; Trust revenue 5 Revenues; Other 7 Other; Total other income 12 All", 72),
        (f"{INTEREST}; Net fee and commission income 9 {FEE}; Trading income 3 Trading; "
         "Total operating income 72 All; Operating expenses -40 Costs", 72),
        (f"{INTEREST}; Noninterest income:; Service charges 5 {FEE}; Card fees 7 Cards; "
         "Noninterest expense:; Salaries 30 Pay", 72),
        (f"{INTEREST}; Service charges 5 {FEE}; Gain on loans 7 Gain; Salaries 30 Pay", None),
        ("Revenues 99 Revenues; Rebates -9 Rebates; Revenues less rebates 90 Net", 99),
        (f"Commissions 5 {FEE}; Trading 7 Trading; Total noninterest revenues 12 NoninterestIncome;"
         f"{INTEREST}; Total net revenues 72 Revenues", 72),
    ],
)  # fmt: skip
def test_revenue_is_what_the_income_statement_foots_to(rows, revenue):
    segment = NOTES, f"Fees 3 Fees; Other 2 Other; Total revenues 5 {FEE}"
    assert figures("revenue", (INCOME, f"{rows}; {PROFIT}"), segment) == {revenue}


def test_a_small_banks_efficiency_ratio_is_of_its_other_expenses():
    rows = f"{INTEREST}; Total other income 20 Fees; Total other expenses 44 Costs; {PROFIT}"
    assert figures("efficiency_ratio", (INCOME, rows)) == {55}


@pytest.mark.parametrize(
    "costs",
    [
        "Cost of products sold 480 CostOfGoodsAndServicesSold; Cost of services 220 Services",
        "Cost of hardware 480 Goods; Cost of support 220 CostOfRevenue; Total costs 700 Costs",
    ],
)
def test_gross_margin_is_after_every_cost_of_revenue_and_is_not_segment_profit(costs):
    statement = INCOME, f"Revenues 1000 Revenues; {costs}; {PROFIT}"
    note = NOTES, "Pumps 80 GrossProfit; Valves 30 Valves; Total segment profit 110 GrossProfit"
    assert figures("gross_margin", statement, note) == {30}
    assert figures("operating_income", statement, note) == {None}


def test_a_notes_total_is_not_the_statements():
    rows = "Net sales 1000 Revenues; Total costs and expenses 870 CostsAndExpenses"
    note = NOTES, "Severance 22 Severance; Total operating expenses 22 RestructuringCharges"
    assert figures("operating_expenses", (INCOME, f"{rows}; {PROFIT}"), note) == {870}


def test_a_cash_flow_row_is_no_expense():
    flows = """Depreciation and amortization 30 DepreciationAndAmortization;
    Acquired research written off 45 ResearchAndDevelopmentExpense;
    Net cash provided by operating activities 170 NetCashProvidedByUsedInOperatingActivities"""
    rows = f"Sales 600 Revenues; Research and development 114 Research; {PROFIT}"
    assert figures("research_and_development", (INCOME, rows), (FLOWS, flows)) == {114}
    assert figures("research_and_development", PLAIN, (FLOWS, flows)) == {None}


EQUITY = "Total stockholders' equity 2000 StockholdersEquity"
OWED = f"Total liabilities 8000 Liabilities; {EQUITY}"


@pytest.mark.parametrize(
    ("rows", "debt", "long_term"),
    [
        ("Debt due within one year:; Machinery 200 A; Finance arm 1100 B; Accrued pay 700 C; "
         "Total current liabilities 2000 LiabilitiesCurrent; Long-term debt:; Machinery 400 D; "
         f"Finance arm 1700 E; Deferred income taxes 3900 F; {OWED}", 3400, 2100),
        (f"Repurchase agreements 7000 A; Senior notes 100 B; Other liabilities 900 C; {OWED}",
         7100, None),
        ("Warehouse lines of credit 5000 A; Loans eligible for repurchase 900 B; "
         f"MSR financing facilities 600 C; Accrued interest on notes 40 D; {OWED}", 5600, None),
        ("Deposits 7000 Deposits; Securities sold under agreements to repurchase 300 A; Federal "
         f"Home Loan Bank advances 400 B; Junior subordinated debentures 50 C; {OWED}", 750, None),
        ("Mortgages payable, net 900 A; Term loans 500 B; Revolving credit facility 100 C;"
         f"Total debt 1500 D; Dividends payable 30 E; {OWED}", 1500, None),
        ("Accounts payable 50 A; Current maturities 100 B; Total current liabilities 150 C; "
         "Senior notes 900 D; Term loan 300 E; Less unamortized discount 20 F; "
         f"Long-term debt, net 1180 G; {OWED}", 1280, 1180),
        ("Long-term debt 3400 A; Less current maturities -400 B; Total 3000 C; Credit facility "
         f"fees payable 9 D; Current maturities of long-term debt 400 E; {OWED}", 3400, 3000),
        (f"{EQUITY}; First mortgage bonds 2400 A; Total capitalization 4400 B; Long-term debt due "
         "within one year 150 C; Notes payable 450 D; Accounts payable 100 E; "
         "Total current liabilities 700 LiabilitiesCurrent", 3000, 2400),
        ("Total equity 2000 Equity; Non-current liabilities:; Interest-bearing loans and borrowings"
         " 900 A; Provisions 70 B; Current liabilities:; Borrowings 250 C; Trade payables 60 D",
         1150, 900),
    ],
)  # fmt: skip
def test_debt_is_every_borrowing_on_the_balance_sheet_once(rows, debt, long_term):
    tables = PLAIN, (SHEET, f"{ASSETS}; {rows}")
    assert figures("debt", *tables) == {debt}
    assert figures("long_term_debt", *tables) == {long_term}


@pytest.mark.parametrize(
    "rows",
    [
        "Common stock 300 A; Retained earnings 1500 B; Noncontrolling interests 200 C; "
        "Total shareholders' equity 2000 StockholdersEquity",
        "Owners of the parent 1800 A; Non-controlling interests 200 B; Total equity 2000 Equity",
        "Total stockholders' equity 1800 A; Minority interest 200 B; Total equity 2000 "
        "StockholdersEquity; Total liabilities and stockholders' equity 10000 C",
    ],
)
def test_equity_leaves_out_noncontrolling_interests(rows):
    sheet = SHEET, f"{ASSETS}; Total liabilities 8000 Liabilities; {rows}"
    assert figures("equity", PLAIN, sheet) == {1800}


def test_total_equity_is_the_row_of_that_name():
    rows = "Owners of the parent 1800 A; Non-controlling interests 200 B; Total equity 2000 Equity"
    sheet = SHEET, f"{ASSETS}; Total liabilities 8000 Liabilities; {rows}"
    assert verdict("Total equity stays above $1.9bn", PLAIN, sheet).figure.value == 2000e6


def test_net_income_is_before_preferred_dividends():
    rows = """Revenues 1000 Revenues; Net income 100 NetIncomeLoss; Dividends on preferred stock 5;
    Net income available to common stockholders 95"""
    assert figures("net_income", (INCOME, rows)) == {100}


def test_a_distribution_per_share_is_not_eps():
    rows = "Per share, basic and diluted:; Distributions declared 0.43"
    assert figures("eps", (INCOME, f"{PLAIN[1]}; {rows}")) == {None}


def test_barrels_in_a_table_of_dollars_are_not_revenue():
    rows = "Upstream: |\nNet production (MBOED) | 330 | 300\nTotal revenues | $410 | $500"
    table = f"# {REVIEW}\n| Year Ended December 31,*\n| 2024 | 2023\n{rows}"
    found = judge("Net production stays above 320", on=YEAR + table)
    assert (found.figure.value, found.figure.unit) == (330, "count")


def test_ifrs_wording():
    income = """Revenue 2400 Revenue; Operating profit 420 ProfitLossFromOperatingActivities;
    Finance costs -60 FinanceCosts; Profit before tax 360 ProfitLossBeforeTax; Income tax -80;
    Profit for the year 280 ProfitLoss; Attributable to:;
    Equity holders of the parent 200 ProfitLossAttributableToOwnersOfParent;
    Non-controlling interests 80 Others"""
    flows = """Cash generated from operations 520 CashFlowsFromUsedInOperations;
    Net cash from operating activities 390 CashFlowsFromUsedInOperatingActivities;
    Purchase of property, plant and equipment -260 Purchases"""
    tables = (INCOME, income), (FLOWS, flows)
    assert figures("net_income", *tables) == {200}
    assert figures("interest_coverage", *tables) == {7}
    assert figures("tax_rate", *tables) == {22.22}
    assert figures("free_cash_flow", *tables) == {130}


@pytest.mark.parametrize(
    "rows",
    [
        "Construction expenditures (excluding AFUDC) -1500 A",
        "Additions to utility plant -1500 A",
        "Utility capital expenditures -1400 A; Nonutility capital expenditures -100 B",
        "Additions to oil and gas properties -1500 A",
    ],
)
def test_construction_spending_is_capex(rows):
    flows = f"Depreciation and amortization 9 D; Net cash from operating activities 1100 C; {rows}"
    assert figures("free_cash_flow", PLAIN, (FLOWS, flows)) == {-400}


def verdict(text, *tables):
    return judge_by_arithmetic(claim(text), report(*tables))


RATIOS = "Loss and LAE ratio 71.0%; Underwriting expense ratio 28.5%; Catastrophe losses 120"
SHORT_RATIOS = "GAAP ratios:; Loss 71.0%; Expense 28.5%; Combined 99.5%"
FFO = """FFO attributable to common stockholders 120; AFFO 104; FFO per diluted share 1.20;
AFFO per share:; Basic 1.05; Diluted 1.04; Dividends declared per share 0.80"""
NII = "Net investment income per share 0.55; Distributions declared per share 0.50"
GEARING = "Net debt to capital ratio 10.0%; Debt to total capital ratio 25.0%"


@pytest.mark.parametrize(
    ("rows", "text", "figure"),
    [
        (RATIOS, "Loss ratio stays below 75%", 71),
        (RATIOS, "The expense ratio stays under 30%", 28.5),
        (RATIOS, "Combined ratio stays under 100%", 99.5),
        (RATIOS, "Cat losses stay under $150m", 120e6),
        (SHORT_RATIOS, "Loss ratio stays below 75%", 71),
        (SHORT_RATIOS, "The expense ratio stays under 30%", 28.5),
        ("Acquisition and underwriting expense ratio 28.5%", "Expense ratio is under 30%", 28.5),
        (FFO.replace("Dividends", "Cash distributions"), "AFFO covers the dividend", 1.04),
        (FFO, "AFFO covers the dividend", 1.04),
        (FFO, "FFO covers the dividend 1.4x", 1.5),
        (FFO, "Dividend cover stays above 1.2x", 1.3),
        (FFO, "FFO payout ratio stays below 70%", 66.67),
        (FFO, "FFO exceeds $100m", 120e6),
        (f"Core FFO per share 1.60; {FFO}", "Core FFO payout ratio stays below 70%", 50),
        (NII, "Net investment income covers the dividend", 0.55),
        (NII, "NII dividend coverage stays above 1x", 1.1),
        (GEARING, "Debt to capital stays under 30%", 25),
        (GEARING, "Net debt to capital stays under 30%", 10),
        ("Net debt ratio 7.0%; Debt ratio 12.0%", "Debt ratio stays under 30%", 12),
    ],
)
def test_a_sectors_own_figures(rows, text, figure):
    found = verdict(text, PLAIN, (REVIEW, rows))
    assert found.status is Status.SUPPORTED, found.explanation
    assert round(float(found.figure.value), 2) == figure


@pytest.mark.parametrize(
    ("text", "tables", "why"),
    [
        ("Gross margin stays above 20%", [(INCOME, f"Sales 100; Gross profit 140; {PROFIT}")],
         "comes out at 140.0%"),
        ("Efficiency ratio under 60%", [(INCOME, f"Revenue 6; Noninterest expense 40; {PROFIT}")],
         "not believable"),
        ("Total debt stays under $1bn",
         [(INCOME, f"Sales 900; Interest expense 400; {PROFIT}"),
          (SHEET, f"{ASSETS}; Conduit obligations 7900; Senior notes 100; {OWED}")],
         "interest expense is too large"),
        ("Total debt stays under $1bn", [PLAIN, (SHEET, f"{ASSETS}; Debt 9000; {OWED}")],
         "more than its total liabilities"),
    ],
)  # fmt: skip
def test_a_figure_that_fails_its_check_gives_no_verdict_and_says_why(text, tables, why):
    found = verdict(text, *tables)
    assert found.status is Status.UNKNOWN
    assert why in found.explanation


@pytest.mark.parametrize(
    "rows",
    [
        "Gulf: |\nNet production | 330 | 300\nArctic: |\nNet production | 410 | 500\n"
        "Both fields: |\nTotal net production | 740 | 800",
        "Net production: |\nGulf | 330 | 300\nArctic | 410 | 500\nTotal | 740 | 800",
        "Gulf net production | 330 | 300\nArctic net production | 410 | 500\n"
        "Worldwide net production | 740 | 800",
    ],
)
def test_a_total_beats_its_regions(rows):
    rows = rows.replace("production", "oil production (MBOED)")
    table = f"# {REVIEW}\n| Year Ended December 31,*\n| 2024 | 2023\n{rows}"
    found = judge("Oil production grows", on=YEAR + table)
    assert found.status is Status.WEAKENED, found.explanation
    assert found.figure.value == -7.5


def test_eps_is_not_the_row_of_the_same_label_under_continuing_operations():
    rows = f"""Sales 900; {PROFIT}; Earnings per share from continuing operations:;
    Diluted earnings per share 0.90; Net earnings per share:; Diluted earnings per share 0.20"""
    assert figures("eps", (INCOME, rows)) == {0.2}


def test_total_investment_income_is_not_the_net():
    rows = """Total investment income 70; Total expenses 37; Net investment income 33;
    Net increase in net assets resulting from operations 21"""
    assert verdict("Total investment income exceeds $60m", (INCOME, rows)).figure.value == 70e6


def test_a_row_named_to_the_letter_is_not_its_total():
    assert judge("Boat sales exceed $500m a quarter").figure.value == 600e6
    assert judge("Boat revenue exceeds $500m a quarter").figure.value == 640e6
    assert judge("Total boat sales exceed $500m a quarter").figure.value == 640e6
    club = INCOME, f"Net sales 700; Membership fees 60; Total revenue 760; {PROFIT}"
    assert verdict("Net sales exceed $600m", club).figure.value == 700e6
    assert verdict("Revenue exceeds $600m", club).figure.value == 760e6


def test_a_tagged_effect_on_a_line_is_not_the_line():
    quarter = HEADER.replace('"year"', '"q4"').replace("2024-01-01", "2024-10-01")
    effect = (
        '<p>It added <ix:nonFraction name="own:IncreaseInRevenues" contextRef="q4" unitRef="usd" '
        'scale="6">8</ix:nonFraction> million to revenues in the fourth quarter.</p>'
    )
    cells = "".join(row(each.strip(), "year", True) for each in PLAIN[1].split(";"))
    table = f"<table><tr><td></td><td>Year Ended December 31, 2024</td></tr>{cells}</table>"
    document = pages.read(HEADER, quarter, pages.ANNUAL, pages.bold(INCOME), table, effect)
    assert evaluate_formula("revenue", document)[0].value == 1000e6
    assert evaluate_formula("quarter(revenue)", document) is None


@pytest.mark.parametrize(
    ("near", "far"),
    [
        ("Available-for-sale securities", "Non current available-for-sale securities"),
        ("Investments in marketable securities", "Marketable securities, long-term"),
        ("Securities held to maturity, at amortized cost", "Long-term investments"),
    ],
)
def test_securities_count_as_cash_and_investments_by_any_usual_name(near, far):
    rows = f"Cash 10; {near} 70; Total current assets 80; {far} 20; Plant 50; Total assets 150"
    assert figures("cash_and_investments", PLAIN, (SHEET, rows)) == {100}
    assert figures("cash_and_short_term_investments", PLAIN, (SHEET, rows)) == {80}


def test_a_row_takes_in_its_noncurrent_half_unless_it_is_a_standard_measure():
    rows = """Cash 10; Crypto tokens 70; Receivables 5; Total current assets 85;
    Long-term crypto tokens 20; Long-term receivables 9; Total assets 114"""
    assert figures('"crypto tokens"', PLAIN, (SHEET, rows)) == {90}
    assert figures("receivables", PLAIN, (SHEET, rows)) == {5}


def test_the_sum_of_the_segments_profits_is_taken_only_where_it_is_asked_for():
    income = INCOME, f"Revenues 1000; Operating income 150; {PROFIT}"
    bridge = """Segment Adjusted EBITDA 260; Corporate expenses -40;
    Consolidated Adjusted EBITDA 220; Total segment operating income 190"""
    for line, value in (
        ("Adjusted EBITDA is above $200m", 220e6),
        ("Segment adjusted EBITDA is above $200m", 260e6),
        ("Total segment operating income is above $160m", 190e6),
        ("Total operating income is above $160m", 150e6),
    ):
        assert verdict(line, income, (NOTES, bridge)).figure.value == value, line
    assert verdict("Total segment operating income is above $160m", income).status is Status.UNKNOWN


def test_a_backlog_is_its_value_unless_its_units_are_asked_for():
    orders = pages.table("""| December 31, 2024
    Unit backlog, end of period | 780
    Backlog, approximate sales value (in millions) | $3,330""")
    document = pages.read(pages.ANNUAL, pages.bold(REVIEW), orders)
    assert evaluate_formula("backlog", document)[0].value == 3330e6
    assert evaluate_formula('backlog("unit")', document)[0].value == 780
