from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.verdicts.model.numbers import numbers_in, unsourced_numbers

ROW = (
    "Three Months Ended June 28, 2031 · $ in millions, except per share; Pumps $ 31,468 24,113 (7)%"
)


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("Pumps made $31,468 million", ROW),
        ("Pumps made $31.5 billion, up from $24.1bn", ROW),
        ("about $31B, or USD 31468m", ROW),
        ("31,468 against 24113", ROW),
        ("down 7 percent in the three months to June 28, 2031", ROW),
        ("a fall of seven per cent in Q3 FY31, says the 10-Q", ROW),
        ("as of 2031-06-28", "June 28, 2031, 6 stores"),
        ("a fine of €500m", "fined the Company €500 million"),
        ("half a billion euros", "fined the Company €500 million"),
        ("a $4.5 billion charge", "a charge of $4,500 million"),
        ("capex of $9 billion", "to exceed $9.00 billion"),
        ("$9 billion at the least", "between $9 and $11 billion"),
        ("growth of 10%", "growth of 10–12%"),
        ("10 to 12 percent", "from 10% to 12%"),
        ("down 80 bps", "down 0.8 percentage points"),
        ("down 0.8 points", "down 83 basis points"),
        ("up 13%", "up 13.26%"),
        ("forty-five stores", "45 stores"),
        ("125 stores", "one hundred and twenty-five stores"),
        ("1.5 million", "one point five million"),
        ("26 cents a share", "dividend of $0.26"),
        ("EPS of $1.57", "In millions, except per share; Diluted 1.57 1.40"),
        ("a margin of 41.2%", "Gross margin percentage; Pumps 41.2 39.0"),
        ("a change of 12%", "2031 2030 % Change; Pumps 112 100 12"),
        ("$1.2 million", "($000s); Rent 1,204"),
        ("sales doubled", "sales were 2.1x last year's"),
        ("half of sales", "50% of sales"),
        ("One of its H20 chips grew at double digits in the second half of the year.", ""),
        ("It often tends to weigh on tenants, who doubled down.", ""),
    ],
)
def test_a_number_may_be_respelt_rescaled_or_rounded(text, source):
    assert unsourced_numbers(text, [source]) == []


@pytest.mark.parametrize(
    ("text", "source", "invented"),
    [
        ("Sales rose 45%.", "Sales rose on pumps.", "45%"),
        ("Sales rose 45%.", "We opened 45 stores.", "45%"),
        ("Sales rose 45%.", "We opened 45 stores, or 3% more.", "45%"),
        ("Sales were $45.", "Sales rose 45%.", "$45"),
        ("Sales rose 4%.", "Sales rose 45%.", "4%"),
        ("Sales rose 13.4%.", "Sales rose 13.26%.", "13.4%"),
        ("Sales rose 13.26%.", "Sales rose 13%.", "13.26%"),
        ("Sales rose forty-five percent.", "Sales rose 40% or 5%.", "forty-five percent"),
        ("Sales rose ４\u200b５％.", "Sales rose 4% or 5%.", "45%"),
        ("Sales rose 1%, or one percent.", "Sales rose.", "1%|one percent"),
        ("Sales tripled.", "Sales rose 3%.", "tripled"),
        ("Sales grew tenfold.", "Sales rose 10%.", "tenfold"),
        ("Sales halved.", "Sales fell.", "halved"),
        ("$31,468 billion", ROW, "$31,468 billion"),
        ("$31.5 million", ROW, "$31.5 million"),
        ("$28 million", ROW, "$28 million"),
        ("$2.0 billion", ROW, "$2.0 billion"),
        ("up $7,355 million", ROW, "$7,355 million"),
        ("a billion dollars", "a fine", "a billion dollars"),
        ("US$45m or EUR46m", "a fine", "US$45m|EUR46m"),
        ("$4.5 million", "a $4.5 billion charge", "$4.5 million"),
        ("down 80 bps", "down 80%", "80 bps"),
        ("due in 2033", "due in 2032", "2033"),
        ("three regulators", "two regulators", "three"),
    ],
)
def test_a_number_that_no_source_states_is_reported_as_written(text, source, invented):
    assert unsourced_numbers(text, [source]) == invented.split("|")


def test_one_sources_scale_does_not_reach_another():
    assert unsourced_numbers("$45 million", ["In millions; Rent 12", "45 stores"]) == [
        "$45 million"
    ]


@given(st.integers(1_000, 999_999), st.integers(0, 3))
def test_any_amount_in_millions_may_be_given_in_billions_but_not_altered(millions, places):
    source = [f"In millions; Sales {millions:,}"]
    billions = round(Decimal(millions) / 1000, places)
    assert not unsourced_numbers(f"${billions} billion", source)
    assert unsourced_numbers(f"${billions + Decimal(2).scaleb(-places)} billion", source)


PIECES = (
    "1 20 2031 3.5 , . - % $ ( ) to and one a half of hundred point million bps x FY June ٣ İ ſix"
)


@given(st.lists(st.sampled_from([*PIECES.split(), " ", " ", " "])).map("".join) | st.text())
def test_any_text_is_a_source_for_its_own_numbers(text):
    assert unsourced_numbers(text, [text]) == []
    assert all(number.written for number in numbers_in(text))
