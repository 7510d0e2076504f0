from datetime import date
from pathlib import Path

import pytest

from tests.fakes.yahoo import RATE_LIMIT, FakeYahoo, price_csv, walk
from tests.support.company import Q1, Q2, THESIS

CLOSES = walk(last=48, end=date(2025, 9, 30))


@pytest.fixture
def forecast(thesis):
    Path("prices.csv").write_bytes(price_csv(CLOSES))
    return lambda *more: thesis("forecast", "qlfx", "--prices", "prices.csv", "--days", 21, *more)


@pytest.fixture
def yahoo(monkeypatch):
    with FakeYahoo() as fake:
        monkeypatch.setenv("THESIS_YAHOO", "on")
        fake.company("QLFX", CLOSES)
        yield fake


def test_the_json_has_the_promised_shape_and_a_seed_repeats_it(forecast):
    asked = ("--level", 52, "--level", 44, "--seed", 3, "--json")
    printed = forecast(*asked, "--chart", "out/fan.png")
    made = printed.json
    assert (made["as_of"], made["last_price"]) == ("2025-09-30", 48)
    assert list(made["quantiles"]) == ["5", "25", "50", "75", "95"]
    assert [level["price"] for level in made["levels"]] == [52, 44]
    assert all(0 < one["probability"] < 1 <= one["median_days"] for one in made["levels"])
    assert Path("out/fan.png").read_bytes().startswith(b"\x89PNG")
    assert forecast(*asked).out == printed.out


def test_as_of_gives_what_a_file_that_ended_there_would(forecast):
    dated = forecast("--as-of", "2025-06-01", "--json").out
    known = {day: price for day, price in CLOSES.items() if day <= date(2025, 6, 1)}
    Path("prices.csv").write_bytes(price_csv(known))
    assert forecast("--json").out == dated


def test_a_price_file_named_for_another_company_is_flagged(thesis, forecast):
    Path("HRBQ.csv").write_bytes(price_csv(CLOSES))
    assert "named for HRBQ" in thesis("forecast", "qlfx", "--prices", "HRBQ.csv", "--days", 21).err
    assert "named for" not in forecast().err


def test_a_thesis_gives_its_levels_unless_others_are_asked_for(thesis, forecast):
    thesis("add", THESIS)
    levels = forecast("--json").json["levels"]
    assert {one["name"]: one["price"] for one in levels} == {"entry": 42, "exit": 65, "stop": 34}
    assert [one["price"] for one in forecast("--level", 50, "--json").json["levels"]] == [50]


def test_falsifiers_see_only_the_filings_out_by_then(thesis, forecast):
    thesis("add", THESIS)
    thesis("filings", "--add", Q1, "--add", Q2)
    now, then = (
        forecast(*more, "--json").json["falsifiers"][0] for more in ([], ["--as-of", "2025-07-01"])
    )
    assert (now["figure"]["period"], then["figure"]["period"]) == ("Q2 2025", "Q1 2025")
    assert now["probability"] is None
    assert "too little history: 2 of the 6" in forecast().out


def test_assumptions_are_shown_beside_the_forecast_without_them(forecast):
    printed = forecast("--shock", "-20", "--drift", "0", "--required-return", "12%")
    assert "a drift of 0% a year, and a shock of −20% on the first day" in printed.out
    assert "With a drift of +6% and no shock instead" in printed.out
    assert "required return of 12% a year is met in 70% of paths" in printed.out
    assert "The prices end on 2025-09-30" in printed.err
    assert not {"buy", "sell", "hold"} & set(printed.out.lower().split())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["qlfx"], "THESIS_YAHOO is off. Give a price file with --prices"),
        (["qlfx", "--prices", "none.csv"], "no file none.csv"),
        (["qlfx", "--days", "0"], "out of range"),
        (["not a ticker"], "is not a ticker"),
    ],
)
def test_bad_input_ends_with_status_two(thesis, arguments, cause):
    printed = thesis("forecast", *arguments, "--json")
    assert (printed.status, printed.out) == (2, "")
    assert cause in printed.err


def test_yahoo_s_prices_give_the_same_odds_as_a_file_of_them(thesis, forecast, yahoo):
    filed = forecast("--as-of", "2025-06-02", "--json").json
    assert yahoo.requests == []
    made = thesis("forecast", "qlfx", "--days", 21, "--as-of", "2025-06-02", "--json").json
    assert (made["source"], made["quantiles"]) == ("Yahoo Finance", filed["quantiles"])


def test_a_rate_limit_is_an_outside_failure(thesis, yahoo):
    yahoo.trouble = RATE_LIMIT
    printed = thesis("forecast", "qlfx", "--json")
    assert (printed.status, printed.out) == (1, "")
    assert "429" in printed.err
