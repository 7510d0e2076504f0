import math
from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import BadInput
from core.market import wording
from core.market.assumptions import Assumptions, Level, named_levels
from core.market.chart import fan_chart
from core.market.engine import Process, filtered, summarise, walk
from core.market.forecast import Forecast, forecast
from core.market.price_file import read_prices
from core.market.prices import FILE, Prices, returns_of
from core.theses.thesis import Levels
from tests.fakes import yahoo

CLOSES = yahoo.walk()
DAYS = list(CLOSES)


def prices(closes=CLOSES, **more):
    return Prices(
        ticker="ACME", source=FILE, dates=tuple(closes), closes=tuple(closes.values()), **more
    )


def odds(*levels, closes=CLOSES, paths=5000, **asked):
    asked = {"days": 63, "levels": tuple(Level(price=price) for price in levels)} | asked
    return forecast(prices(closes), Assumptions(**asked), paths)


def scaled_before(day, factor):
    return {d: price * (factor if d < day else 1) for d, price in CLOSES.items()}


def test_plain_shocks_give_the_textbook_quantile_and_touch_odds():
    shocks = np.random.default_rng(0).standard_normal(100_000)
    process = Process((shocks - shocks.mean()) / shocks.std(), 1e-4, 1e-4)
    paths = summarise(walk(process, [0] * 100, paths=40_000, seed=1), [0.1], [0.95], [100])
    assert paths.bands[0, 0] == pytest.approx(0.1645, abs=0.003)
    # The reflection principle, with the barrier moved out for being watched once a day.
    expected = math.erfc((0.1 + 0.5826 * 0.01) / 0.1 / math.sqrt(2))
    assert (paths.passages[0] <= 100).mean() == pytest.approx(expected, abs=0.01)


def test_paths_have_fat_tails_and_clustered_volatility():
    process = filtered(np.random.default_rng(0).standard_t(4, 2000) * 0.01)
    moves = np.diff(list(walk(process, [0] * 60, paths=20_000, seed=0)), axis=0)
    assert (moves[-1] ** 4).mean() / moves[-1].var() ** 2 > 4
    assert np.corrcoef(abs(moves[-1]), abs(moves[-2]))[0, 1] > 0.03


def test_a_rough_month_widens_the_fan_and_is_expected_to_pass():
    rough = {d: p * (1.04 if n > 380 and n % 2 else 1) for n, (d, p) in enumerate(CLOSES.items())}
    made = odds(closes=rough)
    assert made.volatility > made.usual_volatility > odds().usual_volatility


def test_the_seed_alone_decides_the_result_and_the_chart():
    made = odds(90, 110, seed=7)
    assert made == odds(90, 110, seed=7) == Forecast.model_validate_json(made.model_dump_json())
    assert made.quantiles != odds(90, 110, seed=8).quantiles
    assert made.quantiles == odds(seed=7).quantiles
    assert fan_chart(made) == fan_chart(odds(90, 110, seed=7))


@given(st.lists(st.floats(20, 400), min_size=2, max_size=4), st.integers(1, 30), st.integers(0, 99))
def test_the_odds_agree_with_each_other(levels, days, seed):
    made = odds(*levels, days=days, seed=seed, paths=500)
    assert list(made.quantiles.values()) == sorted(made.quantiles.values())
    for side in (1, -1):
        outward = sorted(made.levels, key=lambda one: side * one.price)
        chances = [one.probability for one in outward if side * (one.price - 100) > 0]
        assert chances == sorted(chances, reverse=True)
    touch = {one.price: one.probability for one in made.levels}
    for race in made.races:
        assert race.upper_first + race.lower_first + race.neither == pytest.approx(1)
        assert race.upper_first <= touch[race.upper.price]
        assert race.lower_first <= touch[race.lower.price]
    assert all(one.median_days is None or one.median_days <= days for one in made.levels)


def test_touching_is_likelier_than_ending_beyond():
    assert 0.4 < odds(odds().quantiles[75]).levels[0].probability < 0.55


def test_the_last_price_is_touched_now_and_a_remote_one_never():
    made = odds(100, 5000)
    assert [(one.probability, one.median_days) for one in made.levels] == [(1, 0), (0, None)]
    assert wording.touch(made.levels[1], made) == "Under 1% chance of rising to 5,000.00."


def test_drift_and_shock_move_the_fan_by_what_was_assumed():
    flat = odds(days=252, drift=0).quantiles
    moved = odds(days=252, drift=10, shock=-20).quantiles
    assert [moved[q] / flat[q] for q in flat] == pytest.approx([1.1 * 0.8] * 5, rel=1e-3)


def test_the_history_s_own_trend_is_not_projected():
    soaring = {d: p * 1.004 ** (n - 399) for n, (d, p) in enumerate(CLOSES.items())}
    assert odds(closes=soaring).quantiles == pytest.approx(odds().quantiles, rel=1e-3)


def test_the_entry_price_meets_the_required_return_at_the_stated_odds():
    made = odds(days=504, required_return=10, odds=75)
    assert made.entry_price * 1.1**2 == pytest.approx(made.quantiles[25], rel=1e-3)
    assert odds().entry_price is None


@pytest.mark.parametrize(
    ("levels", "passed"),
    [
        (Levels(entry=120, exit=150, stop=110), ["stop"]),
        (Levels(exit=90, stop=70), ["exit"]),
        (Levels(entry=95, exit=120, stop=80), []),
        (Levels(entry=100, exit=80, stop=110), []),
    ],
)
def test_a_level_that_the_price_has_passed_is_pointed_out(levels, passed):
    notes = " ".join(odds(levels=named_levels(levels)).notes)
    assert [name for name in ("stop", "exit") if f"past the {name}" in notes] == passed


@pytest.mark.parametrize("factor", [2, 4, 10, 1 / 8])
def test_an_unadjusted_split_is_left_out_and_named(factor):
    made = odds(closes=scaled_before(DAYS[-20], factor))
    assert made.volatility == pytest.approx(odds().volatility, abs=1.5)
    assert any("split" in note and str(DAYS[-20]) in note for note in made.notes)
    assert made.past[0][0] == DAYS[-20]


def test_a_crash_is_kept_and_named():
    made = odds(closes=scaled_before(DAYS[-20], 1.7))
    assert made.volatility > 1.5 * odds().volatility
    assert any("Kept as real" in note for note in made.notes)


def test_returns_come_from_the_adjusted_close():
    both = prices(scaled_before(DAYS[200], 3), adjusted=tuple(CLOSES.values()))
    assert returns_of(both).daily == returns_of(prices()).daily


def test_a_move_across_a_gap_is_not_one_day_s():
    returns = returns_of(prices({d: CLOSES[d] for d in DAYS[:100] + DAYS[200:]}))
    assert len(returns.daily) == 298
    assert f"143 days to {DAYS[200]}" in returns.notes[0]


def test_a_stretch_of_weekly_prices_does_not_pass_for_rough_days():
    thinned = returns_of(prices({d: CLOSES[d] for d in DAYS[:300:5] + DAYS[300:]}))
    assert np.std(thinned.daily) == pytest.approx(np.std(returns_of(prices()).daily), rel=0.15)


def test_old_or_few_prices_are_said_to_be_so():
    stale, short = odds(closes=yahoo.walk(80)).notes
    assert "end on 2024-06-28" in stale
    assert "Only 79 days" in short
    assert odds(closes=yahoo.walk(end=date.today() - timedelta(days=1))).notes == ()


@pytest.mark.parametrize(
    ("closes", "cause"),
    [
        ({d: CLOSES[d] for d in DAYS[::5]}, "are weekly"),
        ({d: CLOSES[d] for d in DAYS[::2]}, "are not daily"),
        (yahoo.walk(30), "has 29 daily moves"),
        (yahoo.walk(1), "has 0 daily moves"),
        (dict.fromkeys(DAYS, 5.0), "never varies"),
    ],
)
def test_a_history_that_cannot_carry_odds_is_refused(closes, cause):
    with pytest.raises(BadInput, match=cause):
        odds(closes=closes)


def test_a_crisis_in_real_prices_shows_in_the_odds(shared):
    text = (shared / "prices" / "sp500_index.csv").read_bytes()
    calm, crisis = (
        forecast(read_prices(text, "SP500", day), Assumptions(days=21), 2000)
        for day in (date(2017, 10, 2), date(2020, 3, 20))
    )
    assert calm.volatility < 12
    assert crisis.volatility > 50
