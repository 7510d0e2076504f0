from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text.display import show, told_apart


@pytest.mark.parametrize(
    ("amount", "unit", "scale", "threshold", "shown"),
    [
        ("14.962", "percent", 0, "15", "14.96%"),
        ("15.0004", "percent", 0, "15", "15.0004%"),
        ("15", "percent", 0, "15", "15.0%"),
        ("13.261", "percent", 0, "15", "13.3%"),
        ("-2.004", "points", 0, "-2", "−2.004 points"),
        ("1.9991", "ratio", 0, "2", "1.999x"),
        ("24999700000", "usd", 6, "25e9", "$24,999.7M"),
        ("0.9961", "usd_per_share", 0, "1", "$0.996"),
    ],
)
def test_a_figure_is_never_rounded_onto_its_threshold(amount, unit, scale, threshold, shown):
    amount = Decimal(amount)
    assert told_apart(show(amount, unit, scale), amount, Decimal(threshold)) == shown


@given(st.decimals(14, 16, places=5), st.decimals(14, 16, places=2))
def test_what_is_shown_is_on_the_side_that_the_figure_is(amount, threshold):
    shown = told_apart(show(amount, "percent"), amount, threshold)
    assert Decimal(shown.rstrip("%")).compare(threshold) == amount.compare(threshold)
