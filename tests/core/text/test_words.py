import re
from decimal import Decimal

import pytest

from core.text.companies import short_name
from core.text.numbers import CARDINALS, NUMBER_IN_WORDS, in_digits, read_number
from core.text.sentences import sentence_spans, sentences
from core.text.units import currency_of


@pytest.mark.parametrize("joint", ["-", " ", ""])
def test_every_number_below_a_hundred_is_matched_whole_and_read(joint):
    names = {value: word for word, value in CARDINALS.items()}
    for value in range(100):
        words = names.get(value) or f"{names[value - value % 10]}{joint}{names[value % 10]}"
        assert re.match(NUMBER_IN_WORDS, words)[0] == words
        assert read_number(words) == value


@pytest.mark.parametrize(
    ("words", "value"),
    [
        ("A hundred and five", "105"),
        ("two point five", "2.5"),
        ("two dozen", "24"),
        ("one million two hundred thousand", "1200000"),
        ("Third", "3"),
        ("12th", "12"),
        ("12", "12"),
    ],
)
def test_longer_numbers_and_ordinals_are_read(words, value):
    assert read_number(words) == Decimal(value)


@pytest.mark.parametrize("words", ["", "and", "twenty kettles", "two point kettles"])
def test_other_words_are_no_number(words):
    assert read_number(words) is None


def test_only_words_before_a_unit_become_digits():
    said = "Thirteen percent of one plant, twenty-five basis points and a hundred million"
    assert in_digits(said) == "13 percent of one plant, 25 basis points and 100 million"


def test_a_typed_sign_names_its_currency():
    assert [*map(currency_of, ["$", "c$", "€", "rmb", "x"])] == ["usd", "cad", "eur", "cny", None]


@pytest.mark.parametrize("typed", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        "Revenue grows approx. 20%.",
        "Adj. EPS grows 10%.",
        "Margins rise vs. Q2 and adj. op. margin holds.",
        "Harbor Inc. outgrows Kettle corp. in U.S. sales.",
        "Services grows c. 20% p.a. from Sept. 2025.",
    ],
)
def test_a_shortened_word_ends_no_sentence(text, typed):
    assert sentences(f"{text} Costs fall.", typed=typed) == [text, "Costs fall."]


def test_only_a_typed_sentence_may_begin_in_lower_case():
    text = " sales grow 5%.  costs fall "
    assert sentence_spans(text, typed=True) == [(1, 15), (17, 27)]
    assert sentence_spans(text) == [(1, 27)]


@pytest.mark.parametrize(
    ("name", "short"),
    [
        ("The Harbor Kettle Holdings, Inc.", "Harbor Kettle"),
        ("HARBOR KETTLE CORP /DE/", "HARBOR KETTLE"),
        ("Kettles.com, Inc.", "Kettles"),
        ("Harbor & Co.", "Harbor"),
        ("Ketel Holding N.V.", "Ketel"),
        ("Cocoa", "Cocoa"),
    ],
)
def test_a_short_name_has_no_legal_form(name, short):
    assert short_name(name) == short
