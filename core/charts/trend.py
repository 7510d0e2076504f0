"""A figure by period on a time axis, with a line at each threshold that tests it."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from core.charts.canvas import BLUE, GREEN, MUTED, RED, png, wrapped
from core.charts.timeline import TimeAxis, tick_label
from core.figures.figure import Check
from core.figures.outcomes import comparisons
from core.filings.document import Period
from core.formulas.parser import parse
from core.history.series import CHARTED, History, Point
from core.text.display import SUFFIXES
from core.theses.thesis import Claim
from core.verdicts.latest import latest_checks

DERIVED = "Derived from longer periods"
_UNITS = {"percent": "%", "points": " pts", "ratio": "×"}
# How many characters fit along the axis, in the type of its ticks and of its values.
_TICK_CHARACTERS, _VALUE_CHARACTERS = 76, 66


def trend_chart(claim: Claim, history: History, checks: Sequence[Check] = ()) -> bytes | None:
    """A PNG of a claim's figure by period, if any measures it. `checks` are on the first report.

    If a falsifier is met, the figure is that falsifier's.
    """
    found = [(check, history) for check in checks] or latest_checks(claim, history)
    if not found:
        return None
    shown, since = min(found, key=lambda one: not is_met(one[0]))
    lines = [check for check, _ in found if check.figure.is_same(shown.figure)]
    title = f"Trigger: {claim.text}" if claim.is_trigger else claim.text
    subtitle = f"{'Met: ' * is_met(shown)}{shown.read_as}"
    return draw_trend(title, subtitle, _points(shown, since), lines)


def is_met(check: Check) -> bool:
    return check.falsifier is not None and check.holds


def _points(check: Check, history: History) -> list[Point]:
    """Periods as long as the one judged. Of a test that joins figures, the one that decided it."""
    test, figure = parse(check.test), parse(check.figure.formula)
    deciding = next((one for one in comparisons(test) if one.left == figure), test)
    for length in (None, 1, 2, 3):
        points = history.of(deciding, length, last=CHARTED)
        if points and points[-1].figure.period == check.figure.period:
            return points
    return [Point(check.figure, Period(None, check.figure.period_end), 0, (), None)]


def draw_trend(
    title: str, subtitle: str, points: Sequence[Point], checks: Sequence[Check] = ()
) -> bytes:
    """`points` are of one length, oldest first. `checks` test the latest of them."""
    axis = TimeAxis.of([point.period.end for point in points], points[-1].quarters)
    ticks = [tick_label(point.figure.period_label) for point in points]

    def draw(canvas: Canvas) -> None:
        axes = canvas.subplots()
        _plot(axes, axis, points, RED if any(map(is_met, checks)) else BLUE)
        draw_thresholds(axes, checks)
        fitting = axis.labelled(ticks, _TICK_CHARACTERS)
        axes.set_xticks([axis.places[n] for n in fitting], [ticks[n] for n in fitting], fontsize=9)
        axes.set_xlim(*axis.limits)
        axes.margins(y=0.22)
        axes.yaxis.set_major_formatter(lambda y, _: _tick(y, points[-1].figure.unit))
        canvas.suptitle(wrapped(title), x=0.01, ha="left", fontweight="bold", fontsize=12)
        axes.set_title(wrapped(subtitle, 84), color=MUTED, fontsize=10, fontweight="normal")
        if axes.get_legend_handles_labels()[0]:
            canvas.legend(loc="outside lower left", ncols=3, fontsize=9)

    return png(draw)


def draw_thresholds(axes: Axes, checks: Sequence[Check]) -> None:
    """A line at each threshold. Where two share one, a met falsifier is shown, or the claim."""
    lines: dict[float, Check] = {}
    for check in sorted(checks, key=lambda one: not is_met(one)):
        if check.threshold is not None:
            lines.setdefault(float(check.threshold), check)
    for value, check in lines.items():
        word, colour, style = "Claim", GREEN, "--"
        if check.falsifier is not None:
            word, colour, style = ("Met:", RED, "-") if check.holds else ("Wrong if", RED, ":")
        label = wrapped(f"{word} {check.bound}", 34)
        axes.axhline(value, color=colour, linestyle=style, linewidth=1.6, label=label, zorder=2)


def _plot(axes: Axes, axis: TimeAxis, points: Sequence[Point], latest_colour: str) -> None:
    values = [float(point.figure.value) for point in points]
    colours = [MUTED if point.recast else BLUE for point in points[:-1]] + [latest_colour]
    fills = ["white" if p.derived else colour for p, colour in zip(points, colours, strict=True)]
    for recast, colour in ((False, BLUE), (True, MUTED)):
        # No line joins the two sides of a restatement.
        own = [float(p.figure.value) if p.recast == recast else math.nan for p in points]
        for run in axis.runs:
            axes.plot(axis.places[run], own[run], color=colour, linewidth=2, zorder=3)
    if any(point.recast for point in points):
        axes.scatter([], [], c=MUTED, label="Before a restatement")
    axes.scatter(axis.places, values, c=fills, edgecolors=colours, linewidths=1.6, zorder=5)
    if any(point.derived for point in points):
        axes.scatter([], [], c="white", edgecolors=BLUE, linewidths=1.6, label=DERIVED)
    for n in axis.labelled([point.figure.shown for point in points], _VALUE_CHARACTERS):
        beside = values[max(n - 1, 0) : n + 2]
        is_a_dip = values[n] < sum(beside) / len(beside)
        axes.annotate(
            points[n].figure.shown,
            (axis.places[n], values[n]),
            xytext=(0, -8 if is_a_dip else 8),
            textcoords="offset points",
            ha="center",
            va="top" if is_a_dip else "bottom",
            color=colours[n],
            fontsize=9,
            fontweight="bold",
            zorder=4,
            bbox={"facecolor": "white", "edgecolor": "none", "pad": 1, "alpha": 0.8},
        )


def _tick(value: float, unit: str) -> str:
    power = next((power for power in (12, 9, 6) if abs(value) >= 10**power), 0)
    sign, currency = "−" if value < 0 else "", "$" if unit.startswith("usd") else ""
    size = f"{round(abs(value) / 10**power, 6):,g}{SUFFIXES.get(power, '')}"
    return f"{sign}{currency}{size}{_UNITS.get(unit, '')}"
