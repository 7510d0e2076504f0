from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import BadInput
from core.formulas import tree
from core.formulas.amounts import read_amount
from core.formulas.parser import FUNCTIONS, parse, parse_test
from core.formulas.periods import read_period
from core.formulas.tree import Arithmetic, Call, Comparison, Item, Logic, Not, Number
from core.vocabulary.measures import MEASURES


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ('gross_margin("Services") < 70%', 'gross_margin("Services") < 70%'),
        ("GROSS_MARGIN(“Services”) ≤ 70 percent", 'gross_margin("Services") <= 70%'),
        ("fcf > $5bn", "free_cash_flow > $5bn"),
        ("net_sales_growth >= 10%", "growth(revenue) >= 10%"),
        ("yoy(sales('Cloud')) > 0", 'growth(revenue("Cloud")) > 0'),
        ("growth(revenue, q/q) > 0", "growth(revenue, qoq) > 0"),
        ('growth(revenue, "FY24") > 0', 'growth(revenue, "FY24") > 0'),
        ("change(gm) < -2pts", "change(gross_margin) < -200bps"),
        ("14% <= tax_rate <= 17%", "14% <= tax_rate and tax_rate <= 17%"),
        ('line("Paid memberships") > 300m', '"Paid memberships" > 300m'),
        ('mix(revenue("Cloud")) > 30%', 'share(revenue("Cloud"), revenue) > 30%'),
    ],
)
def test_accepts_what_a_user_would_guess(typed, written):
    assert tree.write(parse_test(typed)) == written


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("gross_margn > 70%", "Did you mean `gross_margin`?"),
        ("gross_margin", "must be true or false"),
        ("1 > 0", "names no figure"),
        ('revenue("Services > 0', "quote is never closed"),
        ("growth(revenue > 0", "a figure is needed"),
        ("revenue >", "a figure is missing"),
        ('during(revenue, "soon") > 0', "is no period"),
        ("consecutive(revenue > 0, 99)", "a count from 2 to 12"),
        ("__import__('os').system('true')", "`.` was not expected"),
        ("(" * 50 + "revenue" + ")" * 50 + " > 0", "nested too deeply"),
        ("revenue + " * 200 + "1 > 0", "too long"),
    ],
)
def test_a_mistake_is_named_with_the_way_out(typed, hint):
    with pytest.raises(BadInput) as error:
        parse_test(typed)
    assert hint in str(error.value)


@pytest.mark.parametrize(
    ("typed", "value", "unit"),
    [
        ("$5bn", 5_000_000_000, "usd"),
        ("€1.2 million", 1_200_000, "eur"),
        ("300bps", 3, "points"),
        ("10 percent", 10, "percent"),
        ("2.5x", "2.5", "ratio"),
        ("850k", 850_000, None),
        ("75 cents", "0.75", "usd"),
    ],
)
def test_amounts_are_read_as_analysts_type_them(typed, value, unit):
    assert read_amount(typed) == Number(Decimal(value), unit)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("2Q25", "Q2 2025"),
        ("first half of 2025", "H1 2025"),
        ("FY'24", "FY 2024"),
        ("third-quarter", "Q3"),
    ],
)
def test_periods_are_read_in_any_house_style(typed, name):
    assert str(read_period(typed)) == name


def test_every_example_and_definition_parses():
    texts = [*FUNCTIONS.values(), *(text for each in MEASURES.values() for text in each.define)]
    for text in texts:
        assert tree.items(parse(text.split(" or ")[0]))


_ITEMS = st.builds(Item, st.sampled_from(sorted(MEASURES)), st.sampled_from(["", "Greater China"]))
_NUMBERS = st.builds(
    Number,
    st.decimals(-1000, 10**12, places=2),
    st.sampled_from([None, "percent", "points", "usd"]),
)
_FIGURES = st.recursive(
    _ITEMS | _NUMBERS,
    lambda inner: (
        st.builds(Arithmetic, st.sampled_from("+-*/"), inner, inner)
        | st.builds(Call, st.sampled_from(["growth", "ytd", "abs"]), st.tuples(inner))
    ),
    max_leaves=6,
)
CONDITIONS = st.recursive(
    st.builds(Comparison, st.sampled_from(sorted(tree.OPPOSITE)), _FIGURES, _FIGURES),
    lambda inner: (
        st.builds(Logic, st.sampled_from(["and", "or"]), inner, inner) | st.builds(Not, inner)
    ),
    max_leaves=3,
)


@given(CONDITIONS)
def test_a_written_formula_parses_back_to_itself(node):
    assert parse(tree.write(node)) == node


@given(
    st.text(st.sampled_from([*'()"<>=+-*/,%$. 019x', "growth", "revenue", "not"][:19]), max_size=40)
)
def test_any_text_is_a_formula_or_bad_input(text):
    try:
        node = parse(text)
    except BadInput as error:
        assert "formula" in str(error)
    else:
        assert parse(tree.write(node)) == node
