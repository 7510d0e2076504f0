"""A memo's charts, sized for the page."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from core.charts.canvas import AMBER, BLUE, GREEN, INK, MUTED, png, wrapped
from core.charts.timeline import TimeAxis, tick_label
from core.charts.trend import DERIVED, draw_thresholds
from core.figures.figure import Check, Figure
from core.market.chart import fan_chart
from core.memos.analysis.calculation import Chart
from core.memos.analysis.findings import Analysis, Finding
from core.memos.outline import Paper
from core.memos.prose.claim_prose import chart_name
from core.memos.prose.context_prose import CALCULATION_CHART, FORECAST_CHART
from core.text import wording
from core.text.display import show_rounded

_INCHES = (9.6, 2.7)
_COLOURS = (BLUE, "#9aa5b1", GREEN, AMBER)
# With more values than this, their labels run into each other.
_MOST_LABELLED = 18
# How many characters fit along the axis.
_CHARACTERS = 112


@dataclass(frozen=True)
class _Series:
    name: str
    values: Sequence[float | None]
    shown: Sequence[str]
    derived: Sequence[bool]


def pictures(paper: Paper, analysis: Analysis) -> dict[str, bytes]:
    """A PNG for each picture that the memo has."""
    names = paper.pictures
    drawn = {chart_name(f): _claim(f) for f in analysis.findings if chart_name(f) in names}
    if analysis.forecast and FORECAST_CHART in names:
        drawn[FORECAST_CHART] = fan_chart(analysis.forecast)
    result = analysis.calculation and analysis.calculation.result
    if result and result.chart and CALCULATION_CHART in names:
        drawn[CALCULATION_CHART] = _calculated(result.chart)
    return drawn


def _claim(finding: Finding) -> bytes:
    first, sides = finding.verdict.checks[0], finding.sides
    if finding.planned.rival:
        labels = [f"{side.name}\n{side.figure.period_label}" for side in sides]
        return _draw(first.read_as, labels, [_series("", [side.figure for side in sides])])
    past = finding.history
    derived = [point.derived for point in past]
    columns = zip(*(point.figures for point in past), strict=True)
    series = [_series(side.name, each, derived) for side, each in zip(sides, columns, strict=False)]
    tested = () if series[1:] else finding.verdict.checks
    checks = [check for check in tested if check.figure.is_same(first.figure)]
    # A margin moves by little, which bars from zero would hide.
    is_a_margin = first.figure.unit == "percent" and "growth(" not in first.figure.formula
    axis = TimeAxis.of([point.figures[0].period_end for point in past], past[-1].quarters)
    labels = [tick_label(point.period) for point in past]
    title = " against ".join(one.name for one in series)
    return _draw(title, labels, series, checks, bars=not is_a_margin, axis=axis)


def _series(name: str, figures: Sequence[Figure], derived: Sequence[bool] = ()) -> _Series:
    values, shown = [float(one.value) for one in figures], [one.shown for one in figures]
    return _Series(wording.capital(name), values, shown, derived or [False] * len(figures))


def _calculated(chart: Chart) -> bytes:
    series = [
        _Series(
            one.name,
            one.values,
            ["" if v is None else show_rounded(v, chart.unit) for v in one.values],
            [False] * len(one.values),
        )
        for one in chart.series
    ]
    labels = [wrapped(label, 12) for label in chart.labels]
    return _draw(
        f"{chart.title} (model-computed)", labels, series, bars=chart.kind == "bar", unit=chart.unit
    )


def _draw(
    title: str,
    labels: Sequence[str],
    series: Sequence[_Series],
    checks: Sequence[Check] = (),
    *,
    bars: bool = True,
    unit: str | None = None,
    axis: TimeAxis | None = None,
) -> bytes:
    """Each value is written on the chart. Where there are too many, `unit` gives it an axis.

    With no time axis, the labels are evenly spaced.
    """
    along = axis or TimeAxis(tuple(range(1 - len(labels), 1)), 1)

    def draw(canvas: Canvas) -> None:
        axes = canvas.subplots()
        labelled = unit is None or len(labels) * len(series) <= _MOST_LABELLED
        for place, one in enumerate(series):
            width = along.step * min(0.8 / len(series), 0.5)
            xs = [x + bars * (place - (len(series) - 1) / 2) * width for x in along.places]
            name = wrapped(one.name, 48, 1) if series[1:] else None
            _plot(axes, one, xs, name, _COLOURS[place], width if bars else None, along)
            if labelled:
                # Those of a pair of bars lean away from each other.
                side = ("right", "left")[place] if bars and len(series) == 2 else "center"
                room = _CHARACTERS * 5 // (4 * len(series))
                _write_values(axes, one, xs, along.labelled(one.shown, room), bars, side)
        if any(series[0].derived):
            marker = "s" if bars else "o"
            axes.scatter([], [], c="white", edgecolors=BLUE, marker=marker, label=DERIVED)
        if bars:
            axes.axhline(0, color=MUTED, linewidth=0.8)
        draw_thresholds(axes, checks)
        ticks = along.labelled(labels, _CHARACTERS) if axis or labels[4:] else range(len(labels))
        axes.set_xticks([along.places[n] for n in ticks], [labels[n] for n in ticks], fontsize=10)
        margin = along.step * (0.6 + max(0, 4 - len(labels)) / 4)
        axes.set_xlim(along.places[0] - margin, margin)
        axes.use_sticky_edges = False
        axes.margins(y=0.2)
        axes.spines[["left", "bottom"]].set_visible(False)
        if labelled:
            axes.set_yticks([])
        else:
            axes.yaxis.set_major_formatter(lambda y, _: show_rounded(y, unit or ""))
        axes.set_title(wrapped(title, 100, 1), fontsize=11)
        if axes.get_legend_handles_labels()[0]:
            canvas.legend(loc="outside lower left", ncols=4, fontsize=10)

    return png(draw, _INCHES)


def _plot(
    axes: Axes,
    series: _Series,
    xs: Sequence[float],
    name: str | None,
    colour: str,
    bar_width: float | None,
    axis: TimeAxis,
) -> None:
    """As bars, or as a line that breaks at each gap. What is derived is hollow."""
    ys = [math.nan if value is None else value for value in series.values]
    fills = ["white" if is_derived else colour for is_derived in series.derived]
    if bar_width:
        axes.bar(xs, ys, bar_width * 0.94, color=fills, edgecolor=colour, linewidth=1.2)
    else:
        for run in axis.runs:
            axes.plot(xs[run], ys[run], color=colour, linewidth=2)
        axes.scatter(xs, ys, c=fills, edgecolors=colour, zorder=3)
    if name:
        axes.scatter([], [], c=colour, marker="s", label=name)


def _write_values(
    axes: Axes, series: _Series, xs: Sequence[float], chosen: Sequence[int], bars: bool, side: str
) -> None:
    for n in chosen:
        if (y := series.values[n]) is None:
            continue
        below = bars and y < 0
        axes.annotate(
            series.shown[n],
            (xs[n], y),
            xytext=({"right": 9, "left": -9}.get(side, 0), -3 if below else 3 if bars else 7),
            textcoords="offset points",
            ha=side,
            va="top" if below else "bottom",
            color=INK,
            fontsize=9.5 if side == "center" and len(chosen) < 13 else 8,
            bbox={"facecolor": "white", "edgecolor": "none", "pad": 0.6, "alpha": 0.85},
        )
