import pytest

from core.errors import BadInput
from core.figures.catalog import LANGUAGE, line_items
from core.figures.lookup import evaluate_formula, figures_meant
from core.formulas.tree import write
from tests.core.figures.harbor import SECOND_QUARTER, YEAR, YEAR_EARLIER, read


def shown(formula, *earlier, on=SECOND_QUARTER):
    found = evaluate_formula(formula, read(on), [read(each) for each in earlier])
    return found and found[0].shown


@pytest.mark.parametrize(
    ("formula", "figure"),
    [
        ("revenue", "$1,000M"),
        ('"Services"', "$360M"),
        ('cost_of_revenue("Services")', "$90M"),
        ('gross_margin("Services")', "75.0%"),
        ('revenue("Boat")', "$640M"),
        ('excluding(gross_margin("Boat"), "credits")', "15.0%"),
        ('excluding(revenue, "Greater China")', "$880M"),
        ('revenue("EMEA")', "$220M"),
        ('revenue("China")', "$120M"),
        ('operating_margin("Commercial Workboats")', "25.0%"),
        ('operating_income("Leisure")', "−$25M"),
        ("operating_income", "$150M"),
        ('total_expenses("Fuel")', "$30M"),
        ("tax_rate", "20.0%"),
        ("interest_coverage", "6.00x"),
        ("eps", "$1.00"),
        ("diluted_shares", "100M"),
        ("debt", "$1,200M"),
        ("net_debt", "$700M"),
        ("inventory", "$520M"),
        ("deferred_revenue", "$200M"),
        ('deferred_revenue("current")', "$120M"),
        ("growth(inventory, ytd)", "+30.0%"),
        ("free_cash_flow", "$160M"),
        ("fcf_margin", "7.7%"),
        ("ytd(revenue)", "$2,080M"),
        ("previous(revenue)", "$1,080M"),
        ("growth(revenue, qoq)", "−7.4%"),
        ('during(revenue, "Q2 2024")', "$1,000M"),
        ("annualized(revenue)", "$4,000M"),
        ("change(gross_margin)", "+0.4 points"),
        ("comparable_sales", "−0.7%"),
        ("max(capex, buybacks)", "$100M"),
    ],
)
def test_finds_the_line_the_period_and_the_sign(formula, figure):
    assert shown(formula) == figure


@pytest.mark.parametrize(
    "formula",
    [
        'revenue("Canada")',
        'revenue("United States")',
        'revenue("Racing")',
        'revenue("Services units")',
        'revenue("organic")',
        '"investments"',
        'gross_margin("Greater China")',
        'excluding(operating_margin, "credits")',
        "quarter(buybacks)",
        "year(revenue)",
        'during(revenue, "Q3 2025")',
        "growth(inventory)",
        'growth(operating_income("Leisure"))',
        "revenue / (capex - capex)",
        "revenue + eps",
    ],
)
def test_gives_no_figure_rather_than_a_neighbouring_one(formula):
    assert shown(formula) is None


def test_a_period_to_compare_with_may_come_from_a_stored_filing():
    figure, citations = evaluate_formula(
        "growth(inventory)", read(SECOND_QUARTER), [read(YEAR), read(YEAR_EARLIER)]
    )
    assert figure.working == "520 / 500 − 1 = +4.0%"
    assert [each.filing for each in citations] == [
        read(SECOND_QUARTER).digest,
        read(YEAR_EARLIER).digest,
    ]


def test_twelve_months_are_the_last_year_with_this_years_start_in_place_of_its_own():
    assert shown("ttm(revenue)", YEAR) == "$4,180M"
    assert shown("ttm(revenue)") is None


def test_an_annual_report_is_about_its_year():
    assert shown("growth(revenue)", on=YEAR) == "+5.3%"
    assert shown('change(growth("Services"), qoq)', on=YEAR) == "−17.9 points"


def test_a_mistake_in_a_formula_is_bad_input():
    with pytest.raises(BadInput, match="Did you mean"):
        evaluate_formula("revenu", read(SECOND_QUARTER))


def test_the_main_line_items_are_formulas_that_the_filing_can_evaluate():
    names = line_items(read(SECOND_QUARTER))
    assert {'revenue("Services")', 'revenue("Greater China")', "capex"} <= set(names)
    assert [name for name in names[:25] if shown(name) is None] == []
    assert "gross_margin" in LANGUAGE


def test_a_cost_that_is_asked_for_is_an_amount():
    asked = {"R&D": "research_and_development", "revenue y/y": "growth(revenue)"}
    assert {words: write(figures_meant(words, "QLFX")[0]) for words in asked} == asked
