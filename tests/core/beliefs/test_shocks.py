import re
from decimal import Decimal

import pytest

from core.beliefs.shocks import shocks_in
from core.figures.ledger import ledger_of
from core.figures.shock import Shocked
from core.figures.spans import Span
from core.figures.undecided import Undecided
from core.formulas.parser import parse
from tests.core.figures.harbor import SECOND_QUARTER, read


def under(question, formula, quarters=1):
    shocked = Shocked(ledger_of(read(SECOND_QUARTER)), (), shocks_in(question))
    return round(shocked.value(parse(formula), Span(0, quarters)).amount, 2)


# The quarter: revenue 1,000, of it Services 360; gross profit 400; operating income 150; pretax
# income 125; net income 100; 100 shares.
@pytest.mark.parametrize(
    ("question", "formula", "value"),
    [
        ("What if gross margin falls 300bps?", "gross_margin", "37"),
        ("What if gross margin falls 300bps?", "operating_margin", "12"),
        ("What if gross margin falls 300bps?", "eps", "0.76"),
        ("What if gross margin falls 300bps?", "growth(revenue)", "0"),
        ("What if gross margin falls 300bps?", "tax_rate", "20"),
        ("gross margin drops to 35%", "operating_income", "100e6"),
        ("revenue falls 15%", "growth(revenue)", "-15"),
        ("revenue falls 15%", "gross_margin", "40"),
        ("revenue falls 15%", "operating_income", "90e6"),
        ("revenue falls 15%", 'growth(revenue("Services"))', "2"),
        ("revenue falls 15%", "inventory", "520e6"),
        ("revenue falls $100m", "revenue", "900e6"),
        ("say revenue growth slows to -5%, then what?", "revenue", "950e6"),
        ("What if Services revenue halves?", "revenue", "820e6"),
        ("What if Services revenue halves?", 'revenue("Greater China")', "120e6"),
        ("What if R&D rises 10%?", "operating_income", "143e6"),
        ("revenue falls 10% and gross margin falls 200bps", "gross_profit", "342e6"),
        ("operating margin falls 5 points", "net_income", "60e6"),
    ],
)
def test_a_shock_runs_down_the_income_statement(question, formula, value):
    assert under(question, formula) == Decimal(value)


def test_it_reaches_cash_flow_after_tax():
    assert under("capex doubles", "free_cash_flow", 2) == 60e6
    assert under("gross margin falls 100bps", "free_cash_flow", 2) == Decimal("143.36e6")


@pytest.mark.parametrize(
    "question", ["What if the Fed cuts 100bps?", "oil rises 20%", "What if margins fall?", "why?"]
)
def test_only_a_measure_with_an_amount_is_a_shock(question):
    assert shocks_in(question) == []


def test_a_margin_that_the_company_does_not_have_is_not_shocked():
    rows = SECOND_QUARTER.splitlines()
    bare = "\n".join(row for row in rows if not re.search("(?i)cost of revenue|gross", row))
    shocked = Shocked(ledger_of(read(bare)), (), shocks_in("gross margin falls 300bps"))
    with pytest.raises(Undecided):
        shocked.value(parse("net_income"), Span(0, 1))
