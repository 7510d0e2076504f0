from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.filings.words.amounts import read_amount
from core.filings.words.scales import read_scale
from core.filings.words.when import read_when


@given(
    st.decimals(0, 10**9, places=2),
    st.sampled_from(["({})", "$({})", "(${})", "-{}", "−{}", "({})%"]),
)
def test_every_way_of_printing_a_negative_is_negative(number, form):
    assert read_amount(form.format(f"{number:,}")).number == -number


@pytest.mark.parametrize(
    ("text", "number", "unit"),
    [
        ("1,234 (a)", "1234", ""),
        ("12.5%*", "12.5", "percent"),
        ("(30) bps", "-0.3", "points"),
        ("2.1x", "2.1", "ratio"),
    ],
)
def test_an_amount_keeps_its_unit_and_loses_its_footnote_mark(text, number, unit):
    amount = read_amount(text)
    assert (amount.number, amount.unit) == (Decimal(number), unit)


@pytest.mark.parametrize("text", ["1,23", "1.234,5", "3-5", "10-K", "n/a", "1 234", "6/30/25"])
def test_what_is_not_plainly_one_number_is_none(text):
    assert read_amount(text) is None


@pytest.mark.parametrize(
    ("text", "money", "shares", "currency"),
    [
        ("(In millions, except per share data)", 6, None, None),
        ("(In thousands, except share and per share amounts)", 3, 0, None),
        ("(In millions, except shares, which are in thousands)", 6, 3, None),
        ("Dollars in millions; shares in thousands", 6, 3, None),
        ("(MILLIONS, EXCEPT PER SHARE DATA)", 6, None, None),
        ("(millions of dollars)", 6, None, None),
        ("Millions of Canadian dollars", 6, None, "cad"),
        ("(€ in billions)", 9, None, "eur"),
        ("£m", 6, None, "gbp"),
        ("RMB’000", 3, None, "cny"),
        ("($000s)", 3, None, None),
        ("(shares in millions)", None, 6, None),
    ],
)
def test_scale_lines(text, money, shares, currency):
    assert read_scale(text)[:3] == (money, shares, currency)


@pytest.mark.parametrize(
    "text", ["a loan of $5 million", "used in millions of homes", "$1,000 notes"]
)
def test_a_sum_of_money_is_not_a_scale_line(text):
    assert read_scale(text) is None


@pytest.mark.parametrize(
    "text", ["Q2-2025", "2Q25", "Q2 FY25", "Q2'25", "FY2025 Q2", "Second Quarter 2025"]
)
def test_a_quarter_however_it_is_written(text):
    when = read_when(text)
    assert (when.quarters, when.years, when.rest) == ((2,), (2025,), "")


@pytest.mark.parametrize(
    "text", ["June 28, 2025", "Jun. 28 2025", "28 June 2025", "28-Jun-25", "6/28/25", "2025-06-28"]
)
def test_a_date_however_it_is_written(text):
    assert read_when(text).days == ((2025, 6, 28),)


def test_a_term_to_maturity_is_not_a_period():
    assert not read_when("Less than 12 months").says_anything
    assert not read_when("12 Months or Greater").says_anything
