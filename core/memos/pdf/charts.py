"""A memo's charts, sized for the page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from core.charts.canvas import AMBER, BLUE, GREEN, INK, MUTED, RED, png, wrapped
from core.figures.figure import Check, Figure
from core.history.series import CHARTED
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


@dataclass(frozen=True)
class _Series:
    name: str
    values: Sequence[float | None]
    shown: Sequence[str]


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
    rows = [point.figures for point in finding.history]
    if not finding.is_history_current:  # The period judged is of another length.
        rows.append(tuple(side.figure for side in sides[: len(rows[0])]))
    columns = zip(*rows, strict=True)
    series = [_series(side.name, figures) for side, figures in zip(sides, columns, strict=False)]
    tested = () if series[1:] else finding.verdict.checks
    checks = [check for check in tested if check.figure.is_same(first.figure)]
    # The first of two on one line is the claim, whose falsifier is only its opposite.
    lines = {float(c.threshold): c for c in reversed(checks) if c.threshold is not None}
    # A margin moves by little, which bars from zero would hide.
    is_a_margin = first.figure.unit == "percent" and "growth(" not in first.figure.formula
    labels = [wrapped(row[0].period_label, 9, 3) for row in rows]
    title = " against ".join(one.name for one in series)
    return _draw(title, labels, series, lines, bars=not is_a_margin, joined=len(finding.history))


def _series(name: str, figures: Sequence[Figure]) -> _Series:
    values = [float(figure.value) for figure in figures]
    return _Series(wording.capital(name), values, [figure.shown for figure in figures])


def _calculated(chart: Chart) -> bytes:
    series = [
        _Series(
            one.name,
            one.values,
            ["" if v is None else show_rounded(v, chart.unit) for v in one.values],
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
    lines: Mapping[float, Check] | None = None,
    *,
    bars: bool = True,
    unit: str | None = None,
    joined: int | None = None,
) -> bytes:
    """Each value is written on the chart. Where there are too many, `unit` gives it an axis.

    Values after the first `joined` are ruled off from them.
    """

    def draw(canvas: Canvas) -> None:
        axes = canvas.subplots()
        labelled = unit is None or len(labels) * len(series) <= _MOST_LABELLED
        for place, one in enumerate(series):
            _plot(axes, one, place, len(series), bars, labelled, joined)
        if joined and joined < len(labels):
            axes.axvline(joined - 0.5, color=MUTED, linewidth=0.8, linestyle=":")
        if bars:
            axes.axhline(0, color=MUTED, linewidth=0.8)
        for value, check in (lines or {}).items():
            word, colour = ("Claim", GREEN) if check.falsifier is None else ("Wrong if", RED)
            label = f"{word} {check.bound}"
            axes.axhline(value, color=colour, linestyle="--", linewidth=1.3, label=label, zorder=2)
        step = 1 + (len(labels) - 1) // (CHARTED + 1)
        axes.set_xticks(range(len(labels))[::step], labels[::step], fontsize=10)
        margin = 0.6 + max(0, 4 - len(labels)) / 4
        axes.set_xlim(-margin, len(labels) - 1 + margin)
        axes.use_sticky_edges = False
        axes.margins(y=0.2)
        axes.spines[["left", "bottom"]].set_visible(False)
        if labelled:
            axes.set_yticks([])
        else:
            axes.yaxis.set_major_formatter(lambda y, _: show_rounded(y, unit or ""))
        axes.set_title(wrapped(title, 100, 1), fontsize=11)
        if lines or series[1:]:
            canvas.legend(loc="outside lower left", ncols=4, fontsize=10)

    return png(draw, _INCHES)


def _plot(
    axes: Axes,
    series: _Series,
    place: int,
    count: int,
    bars: bool,
    labelled: bool,
    joined: int | None,
) -> None:
    width = min(0.8 / count, 0.5)
    offset = (place - (count - 1) / 2) * width if bars else 0
    known = [(x + offset, y, series.shown[x]) for x, y in enumerate(series.values) if y is not None]
    xs, ys = [x for x, _, _ in known], [y for _, y, _ in known]
    name = wrapped(series.name, 48, 1) if count > 1 else None
    if bars:
        axes.bar(xs, ys, width * 0.94, color=_COLOURS[place], label=name)
    else:
        axes.plot(xs[:joined], ys[:joined], color=_COLOURS[place], linewidth=2, label=name)
        axes.scatter(xs, ys, color=_COLOURS[place])
    for x, y, text in known if labelled else ():
        below = bars and y < 0
        axes.annotate(
            text,
            (x, y),
            xytext=(0, -3 if below else 3 if bars else 7),
            textcoords="offset points",
            ha="center",
            va="top" if below else "bottom",
            color=INK,
            fontsize=9.5 if len(series.values) * count < 13 else 8,
            bbox={"facecolor": "white", "edgecolor": "none", "pad": 0.6, "alpha": 0.85},
        )
