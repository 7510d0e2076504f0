import pytest

from core.formulas.describe import read_as
from core.formulas.parser import parse
from core.text.periods import fiscal_label
from core.verdicts.model.numbers import unsourced_numbers

LABELS = [
    ("Q2 2026", "Q2 FY26"),
    ("H1 2026", "H1 FY26"),
    ("9M 2026", "9M FY26"),
    ("FY 2026", "FY26"),
    ("FY 1998", "FY1998"),
    ("the end of Q3 2005", "the end of Q3 FY05"),
    ("Jun 28, 2025", "Jun 28, 2025"),
    ("12 months to Jun 28, 2025", "12 months to Jun 28, 2025"),
]


@pytest.mark.parametrize(("period", "label"), LABELS)
def test_a_fiscal_period_is_shown_as_one(period, label):
    assert fiscal_label(period) == label


@pytest.mark.parametrize(("period", "label"), LABELS)
def test_a_model_may_write_a_period_either_way(period, label):
    assert unsourced_numbers(label, [period]) == unsourced_numbers(period, [label]) == []
    assert unsourced_numbers("Q2 FY24", [period]) == ["FY24"]


def test_a_formula_s_period_is_read_out_as_fiscal():
    assert read_as(parse('during(revenue, "2Q25") > $1bn')).startswith("Revenue in Q2 FY25 >")
    assert "growth on FY24" in read_as(parse('growth(revenue, "FY 2024") > 5%'))
