"""A claim's or a trigger's figure by period, with a line at each threshold."""

from collections.abc import Sequence

from matplotlib.figure import Figure as Canvas

from core.charts.canvas import BLUE, GREEN, MUTED, RED, png, wrapped
from core.figures.checks import comparisons
from core.figures.figure import Check, Figure
from core.formulas.parser import parse
from core.history.series import CHARTED, History, Point
from core.text.display import SUFFIXES
from core.theses.thesis import Claim
from core.verdicts.latest import latest_checks

_UNITS = {"percent": "%", "points": " pts", "ratio": "×"}


def trend_chart(claim: Claim, history: History, checks: Sequence[Check] = ()) -> bytes | None:
    """A PNG of a claim's figure by period, if any measures it. `checks` are on the first report."""
    if not checks:
        if not (found := latest_checks(claim, history)):
            return None
        checks, history = [check for check, _ in found], found[0][1]
    title = f"Trigger: {claim.text}" if claim.is_trigger else claim.text
    return draw_trend(title, _points(checks[0], history), checks)


def _points(check: Check, history: History) -> list[Point]:
    """Of a test that joins several figures, those of the one that decided it."""
    test, figure = parse(check.test), parse(check.figure.formula)
    deciding = next((one for one in comparisons(test) if one.left == figure), test)
    return history.of(deciding, last=CHARTED)


def draw_trend(title: str, points: Sequence[Point], checks: Sequence[Check]) -> bytes:
    """Draw the first check's `points`, with a line for each check that tests the same figure."""
    first = checks[0]
    lines = [c for c in checks if c.threshold is not None and c.figure.is_same(first.figure)]

    figures = [point.figure for point in points]
    if not any(figure.period == first.figure.period for figure in figures):
        figures.append(first.figure)  # It is not comparable with them, so it stands apart.

    def draw(canvas: Canvas) -> None:
        axes = canvas.subplots()
        places, values = range(len(figures)), [float(figure.value) for figure in figures]
        axes.plot(values[: len(points)], color=BLUE, linewidth=2, zorder=3)
        axes.scatter(places, values, color=BLUE, zorder=3)
        for place, figure in list(enumerate(figures))[::-1][:: 1 + len(figures) // 8]:
            axes.annotate(
                figure.shown,
                (place, values[place]),
                xytext=(0, 9),
                textcoords="offset points",
                ha="center",
                color=BLUE,
                fontweight="bold",
                bbox={"facecolor": "white", "edgecolor": "none", "pad": 1, "alpha": 0.8},
            )
        for check in lines:
            own = check.falsifier is None
            axes.axhline(
                float(check.threshold or 0),
                color=GREEN if own else RED,
                linestyle="--" if own else ":",
                linewidth=1.8,
                label=f"{'Claim' if own else 'Wrong if'} {check.bound}",
            )
        axes.set_xticks(places, [_label(figure) for figure in figures], fontsize=9)
        axes.set_xlim(-0.5, len(figures) - 0.5)
        axes.margins(y=0.22)
        axes.yaxis.set_major_formatter(lambda y, _: _tick(y, first.figure.unit))
        canvas.suptitle(wrapped(title), x=0.01, ha="left", fontweight="bold", fontsize=12)
        axes.set_title(wrapped(first.read_as, 84), color=MUTED, fontsize=10, fontweight="normal")
        if lines:
            canvas.legend(loc="outside lower left", ncols=3, fontsize=10)

    return png(draw)


def _label(figure: Figure) -> str:
    """With the year on a line of its own, so that twelve fit side by side."""
    period, _, year = figure.period_label.rpartition(" ")
    return f"{wrapped(period, 9, 3)}\n{year}".strip()


def _tick(value: float, unit: str) -> str:
    power = next((power for power in (12, 9, 6) if abs(value) >= 10**power), 0)
    sign, currency = "−" if value < 0 else "", "$" if unit.startswith("usd") else ""
    size = f"{round(abs(value) / 10**power, 6):,g}{SUFFIXES.get(power, '')}"
    return f"{sign}{currency}{size}{_UNITS.get(unit, '')}"
