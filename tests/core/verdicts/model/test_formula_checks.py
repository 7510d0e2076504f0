import pytest

from core.formulas.parser import parse_test
from core.verdicts.model.formula_checks import is_faithful, may_be_measurable

FAITHFUL = [
    ("Pumps motor along at 12% or better", 'growth(revenue("Pumps")) >= 12%'),
    ("Acme's top line compounds at double-digit rates", "growth(revenue) >= 10%"),
    ("Gross margin lives in the mid-40s", "between(gross_margin, 44%, 46%)"),
    ("Growth cools to the low teens", "growth(revenue) < 13%"),
    ("Margin gives back 150bps", "change(gross_margin) <= -1.5pts"),
    ("The cash pile tops $2.5 billion", "cash > $2,500m"),
    ("Sales sag two quarters running", "consecutive(growth(revenue) < 0%, 2)"),
    ("Model 3 sales grow", 'growth(revenue("Model 3")) > 0%'),
    ("Sales double", "growth(revenue) >= 100%"),
    ("Valves bring in more than half of sales", 'share(revenue("Valves"), revenue) > 50%'),
    ("Valves are at least a third of sales", 'share(revenue("Valves"), revenue) >= 33.33%'),
    ("Acme is in the black", "net_income > 0"),
    ("Q2 2031 sales top $1bn", 'during(revenue, "Q2 2031") > $1bn'),
    ("Organic sales grow", 'growth("Organic sales") > 0'),
    ("Pump shipments grow", 'growth("Pumps shipped") > 0'),
    ("Women's boots grow", 'growth(revenue("Women\'s boots")) > 0'),
]
UNFAITHFUL = [
    ("Sales grow", "revenue > $1,000m"),
    ("Sales grow at least 12%", "growth(revenue) >= 10%"),
    ("Sales grow at least 12%", "growth(revenue) > 0%"),
    ("Sales grow at least 12%", "growth(revenue) >= 0.12"),
    ("Sales grow at least 12%", "revenue >= $12"),
    ("Sales grow at double digits", "growth(revenue) > 0%"),
    ("Sales grow in the mid-teens", "growth(revenue) > 10%"),
    ("Cash tops $5bn", "cash > $5m"),
    ("Sales sag two quarters running", "growth(revenue) < 0%"),
    ("Sales sag", "consecutive(growth(revenue) < 0%, 3)"),
    ("Q3 2031 sales top $1bn", "revenue > $1bn"),
    ("Sales top $1bn", 'during(revenue, "Q2 2030") > $1bn'),
    ("Organic sales grow", "growth(revenue) > 0"),
    ("Pump units grow", 'growth(revenue("Pumps")) > 0'),
    ("Borealis's sales grow", "growth(revenue) > 0"),
]


@pytest.mark.parametrize(("sentence", "formula"), FAITHFUL)
def test_a_formula_may_hold_the_sentences_own_threshold(sentence, formula):
    assert may_be_measurable(sentence)
    assert is_faithful(parse_test(formula), sentence, "Acme Corp ACME")


@pytest.mark.parametrize(("sentence", "formula"), UNFAITHFUL)
def test_another_number_period_or_subject_is_refused(sentence, formula):
    assert not is_faithful(parse_test(formula), sentence, "Acme Corp ACME")


@pytest.mark.parametrize(
    "sentence",
    [
        "The founder stays on as chief executive in 2031.",
        "The chief steps down over the risk in a new contract.",
        "Regulators leave Acme alone.",
        "Sales grow 20% next year.",
        "Management guides capex above $2bn.",
    ],
)
def test_events_and_forecasts_are_not_worth_a_formula(sentence):
    assert not may_be_measurable(sentence)
