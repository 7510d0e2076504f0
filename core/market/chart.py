"""A forecast as a fan chart."""

from core.charts.canvas import AMBER, GREEN, MUTED, RED
from core.charts.fan import draw_fan
from core.market import wording
from core.market.forecast import Forecast

_COLOURS = {"entry": AMBER, "exit": GREEN, "stop": RED, None: MUTED}


def fan_chart(forecast: Forecast) -> bytes:
    """Blocking. A PNG."""
    ends = [
        f"{'Median' if percentile == 50 else f'{percentile}th pct'} {wording.price(price)}"
        for percentile, price in forecast.quantiles.items()
    ]
    lines = [
        (
            one.price,
            f"{wording.level(one).capitalize()}: {wording.chance(one.probability)} touch",
            _COLOURS[one.name],
        )
        for one in forecast.levels
    ]
    subtitle = f"{wording.assumed(forecast)} Not a recommendation."
    return draw_fan(wording.title(forecast), subtitle, forecast.past, forecast.fan, ends, lines)
