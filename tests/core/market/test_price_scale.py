import pytest

from core.market.price_file import read_prices
from core.market.prices import returns_of
from tests.fakes import yahoo

CLOSES = yahoo.walk()
DAYS = list(CLOSES)
SPLIT_DAY = DAYS[-40]


def read(closes, split=None, otherwise="0.0"):
    rows = [f"{day},{close!r}" for day, close in closes.items()]
    if split is None:
        return read_prices("\n".join(["Date,Close", *rows]).encode(), "ACME")
    cells = [split if day == SPLIT_DAY else otherwise for day in closes]
    rows = map(",".join, zip(rows, cells, strict=True))
    return read_prices("\n".join(["Date,Close,Stock Splits", *rows]).encode(), "ACME")


def scaled(factor, days):
    return CLOSES | {day: CLOSES[day] * factor for day in days}


@pytest.mark.parametrize(
    ("split", "ratio"), [("1.5", 1.5), ("3:2", 1.5), ("4.0", 4), ("0.25", 4), ("1-for-10", 0.1)]
)
@pytest.mark.parametrize("otherwise", ["0.0", "1", ""])
def test_a_listed_split_is_allowed_for_once(split, ratio, otherwise):
    for closes in (CLOSES, scaled(ratio, DAYS[:-40])):
        prices = read(closes, split, otherwise)
        assert prices.closes == pytest.approx(list(CLOSES.values()))
        assert returns_of(prices).notes == returns_of(read(CLOSES)).notes


def test_a_fall_by_half_is_real_where_splits_are_listed_and_it_is_not():
    crashed = scaled(2 * CLOSES[DAYS[-40]] / CLOSES[DAYS[-41]], DAYS[:-40])
    assert "Left out as a split" in returns_of(read(crashed)).notes[0]
    assert "Kept as real" in returns_of(read(crashed, "0.0")).notes[0]


def test_a_running_factor_is_not_a_list_of_splits():
    assert not read(CLOSES, "1", otherwise="4").lists_splits


@pytest.mark.parametrize("days", [DAYS[-1:], DAYS[-3:], DAYS[:5], DAYS[50:52]])
@pytest.mark.parametrize("factor", [0.01, 100])
def test_days_in_another_unit_are_put_in_the_usual_one_with_a_note(days, factor):
    prices = read({day: 10 * close for day, close in scaled(factor, days).items()})
    assert prices.closes == pytest.approx([10 * close for close in CLOSES.values()])
    assert f"The closes of {days[0]}" in prices.notes[0]


def test_a_penny_stocks_reverse_split_is_no_change_of_unit():
    closes = {day: close / 1000 for day, close in scaled(100, DAYS[-3:]).items()}
    prices = read(closes)
    assert (prices.closes[-1], prices.notes) == (closes[DAYS[-1]], ())
