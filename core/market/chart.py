"""A forecast as a fan chart: a price's past, and the bands that its future falls in."""

from collections.abc import Sequence
from datetime import timedelta

from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import LogLocator, NullLocator

from core.charts.canvas import AMBER, BLUE, GREEN, INK, MUTED, RED, png, wrapped
from core.market import wording
from core.market.assumptions import TRADING_YEAR
from core.market.forecast import Forecast

_CALENDAR_DAYS = 365.25 / TRADING_YEAR
# Past this ratio of top to bottom, a plain scale squashes everything but the top.
_WIDE = 8
_LABEL_HEIGHT = 0.062
_ENDS = {5: "5th pct", 50: "Median", 95: "95th pct"}
_COLOURS = {"entry": AMBER, "exit": GREEN, "stop": RED, None: MUTED}

Line = tuple[float, str, str]
"""A price, its label and its colour."""


def fan_chart(forecast: Forecast) -> bytes:
    """A PNG. It blocks."""
    past, fan, title = forecast.past, forecast.fan, wording.title(forecast)
    subtitle = f"{wording.assumed(forecast)} Not a recommendation."
    ends = [
        (price, f"{_ENDS[percentile]} {wording.price(price)}", BLUE)
        for percentile, price in forecast.quantiles.items()
        if percentile in _ENDS
    ]
    lines = [
        (
            one.price,
            f"{wording.level(one).capitalize()}: {wording.chance(one.probability)} touch",
            _COLOURS[one.name],
        )
        for one in forecast.levels
    ]
    start, last = past[-1]
    ahead = [date2num(start) + day * _CALENDAR_DAYS for day in (0, *fan)]
    bands = [[last, *band] for band in zip(*fan.values(), strict=True)]
    first = min(past[0][0], start - timedelta(days=1))

    def draw(canvas: Canvas) -> None:
        axes = canvas.subplots()
        axes.plot([date2num(day) for day, _ in past], [p for _, p in past], color=INK, lw=1.3)
        axes.plot(ahead, bands[2], color=BLUE, linewidth=1.8, label="Median")
        for low, high, alpha, label in ((1, 3, 0.26, "50% of paths"), (0, 4, 0.13, "90% of paths")):
            axes.fill_between(
                ahead, bands[low], bands[high], color=BLUE, alpha=alpha, linewidth=0, label=label
            )
        for price, _, colour in lines:
            axes.axhline(price, color=colour, linestyle="--", linewidth=1.1)
        prices = [*bands[0], *bands[4], *(p for _, p in past), *(line[0] for line in lines)]
        if max(prices) > _WIDE * min(prices):
            axes.set_yscale("log")
            axes.set_ylabel("Log scale", fontsize=9)
            axes.yaxis.set_minor_locator(NullLocator())
            if max(prices) < 1000 * min(prices):
                axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.yaxis.set_major_formatter(lambda price, _: f"{price:,.10g}")
        locator = AutoDateLocator(minticks=4, maxticks=9)
        axes.xaxis.set_major_locator(locator)
        axes.xaxis.set_major_formatter(ConciseDateFormatter(locator, show_offset=False))
        axes.set_xlim(date2num(first), ahead[-1])
        axes.tick_params(labelsize=9)
        _label(axes, [*ends, *lines])
        canvas.suptitle(wrapped(title), x=0.01, ha="left", fontweight="bold", fontsize=12)
        axes.set_title(wrapped(subtitle, 92), color=MUTED, fontsize=9, fontweight="normal")
        canvas.legend(loc="outside lower left", ncols=3, fontsize=9)

    return png(draw, (7.2, 4.2))


def _label(axes: Axes, labels: Sequence[Line]) -> None:
    """In the right margin, each beside its price, or as near as its neighbours allow."""
    axes.get_ylim()  # Settles the limits that the transform depends on.
    to_axes = axes.transData + axes.transAxes.inverted()
    labels, room = sorted(labels), min(_LABEL_HEIGHT, 1 / len(labels))
    heights = [float(to_axes.transform((0, price))[1]) for price, _, _ in labels]
    for place in range(1, len(heights)):
        heights[place] = max(heights[place], heights[place - 1] + room)
    ceiling = 1.0
    for height, (_, text, colour) in reversed(list(zip(heights, labels, strict=True))):
        height = min(height, ceiling)
        ceiling = height - room
        axes.text(
            1.01, height, text, transform=axes.transAxes, color=colour, fontsize=9, va="center"
        )
