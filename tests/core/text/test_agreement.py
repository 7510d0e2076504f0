"""Filings, search, formulas and the gates read the same words alike."""

from decimal import Decimal

import pytest

from core.filings.read import read_filing
from core.filings.words.amounts import read_amount as read_cell
from core.filings.words.when import read_when
from core.formulas.amounts import read_amount as read_typed
from core.formulas.parser import parse
from core.text.abbreviations import abbreviations
from core.text.display import show_rounded
from core.text.numbers import SCALES
from core.text.stems import terms
from core.verdicts.model.formula_checks import is_faithful, may_be_measurable
from core.verdicts.model.numbers import numbers_in, unsourced_numbers


@pytest.mark.parametrize(("words", "value"), [("twelve", 12), ("thirteen", 13), ("forty-five", 45)])
def test_a_percentage_in_words_is_read_as_its_digits_are(words, value):
    note = (
        "Harbor Kettle Inc. reports second quarter 2025 results\n\n"
        "For the quarter ended June 30, 2025, comparable sales increased {} percent.\n"
    )
    spelt, printed = (read_filing(note.format(n).encode(), "a.txt").facts for n in (words, value))
    assert [(f.label, f.value, f.period) for f in spelt] == [
        (f.label, f.value, f.period) for f in printed
    ]
    assert spelt[0].value == value
    assert unsourced_numbers(f"Up {words} percent.", [f"Up {value}%."]) == []
    assert unsourced_numbers(f"Up {words} percent.", [f"Up {value + 1}%."]) == [f"{words} percent"]


@pytest.mark.parametrize(("words", "weeks"), [("Fifteen", 15), ("Twenty-five", 25), ("Forty", 40)])
def test_any_count_of_weeks_is_a_length(words, weeks):
    assert read_when(f"{words} Weeks Ended June 28, 2025").lengths[0].weeks == weeks


@pytest.mark.parametrize("written", ["FY28", "fy 28", "FY'28", "FY’28", "FY2028", "FY 2028"])
def test_a_fiscal_year_is_the_same_however_it_is_written(written):
    assert terms(f"{written} sales") == ["2028", "sales"]
    assert unsourced_numbers(f"It opens in {written}.", ["in fiscal 2028"]) == []
    assert unsourced_numbers("It opens in 2028.", [f"Q2{written}"]) == []
    assert unsourced_numbers(f"It opens in {written}.", ["in FY27, at 28 sites"]) == [written]
    assert not may_be_measurable(f"Revenue tops $5bn by {written}")


@pytest.mark.parametrize("scale", sorted(SCALES.keys() - {"t"}))
def test_the_three_parsers_agree_on_each_scale(scale):
    text, value = f"€5{scale}", Decimal(5).scaleb(SCALES[scale])
    cell = read_cell(text)
    assert cell.number.scaleb(cell.scale) == read_typed(text).value == value
    assert [number.value for number in numbers_in(text)] == [value]


def test_tonnes_in_a_cell_are_not_trillions():
    assert read_cell("500t") is None


@pytest.mark.parametrize(
    ("band", "threshold", "faithful"),
    [
        ("low-to-mid single digits", 1, True),
        ("upper teens", 17, True),
        ("mid single digits", 9, False),
        ("double digits", 10, True),
        ("double digits", 40, False),
    ],
)
def test_a_formula_is_held_to_the_grammars_bands(band, threshold, faithful):
    formula = parse(f"growth(revenue) >= {threshold}%")
    assert is_faithful(formula, f"Revenue grows {band}", "Harbor") is faithful


def test_an_abbreviation_may_take_more_than_initials():
    assert abbreviations("Sales rose in Asia Pacific (“APAC”).") == {"APAC": "Asia Pacific"}


@pytest.mark.parametrize(
    ("amount", "unit", "shown"),
    [
        (3.456e12, "usd", "$3.46T"),
        (27_423_400_000.0, "eur", "€27,423M"),
        (-12_340_000.0, "usd", "−$12.3M"),
        (150.5, "usd", "$150.50"),
        (13.26, "percent", "13.3%"),
        (2.5, "ratio", "2.50x"),
        (412.0, "count", "412"),
    ],
)
def test_a_computed_figure_is_rounded_as_a_filing_would(amount, unit, shown):
    assert show_rounded(amount, unit) == shown
