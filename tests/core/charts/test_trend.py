from datetime import date, timedelta
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure

from core.charts import trend
from core.charts.timeline import TimeAxis
from core.theses.thesis import Claim, Falsifier
from tests.support.facts import company_facts, filed, history_of, steady_company


def drawn(monkeypatch, claim, history):
    canvas = Figure()
    monkeypatch.setattr(trend, "png", lambda draw: draw(canvas))
    trend.trend_chart(claim, history)
    return canvas.axes[0]


def test_the_chart_is_of_the_falsifier_that_was_met(monkeypatch):
    wrong_if = ("Revenue falls", "Gross margin below 65%")
    claim = Claim(id="c", text="Revenue grows", falsifiers=[Falsifier(text=t) for t in wrong_if])

    axes = drawn(monkeypatch, claim, history_of(steady_company()))

    assert axes.get_title() == "Met: Gross margin < 65%"
    assert set(axes.get_legend_handles_labels()[1]) == {trend.DERIVED, "Met: < 65%"}
    assert list(axes.lines[-1].get_ydata()) == [65, 65]


def test_a_quarter_is_not_charted_among_years(monkeypatch):
    years = [filed(year, 4, Revenues=(4400, 4000)) for year in (2023, 2024)]
    history = history_of(company_facts(*years, filed(2025, 2, Revenues=(1200, 1100))))

    axes = drawn(monkeypatch, Claim(id="c", text="Revenue grows"), history)

    assert [one.get_text() for one in axes.get_xticklabels()] == ["Q2\nFY25"]


@given(st.sets(st.integers(0, 40), min_size=1))
def test_gaps_break_the_line_and_labels_keep_apart(backs):
    ends = [date(2025, 6, 30) - timedelta(weeks=13 * n) for n in sorted(backs, reverse=True)]
    axis = TimeAxis.of(ends, 1)

    assert sorted([*axis.places, *axis.gaps]) == list(range(min(backs) - max(backs), 1))
    runs = [axis.places[run] for run in axis.runs]
    assert sum(runs, ()) == axis.places
    assert all(b - a == 1 for run in runs for a, b in pairwise(run))
    labelled = [axis.places[n] for n in axis.labelled(["$1,234M"] * len(ends), 70)]
    each = (axis.limits[1] - axis.limits[0]) / 70
    assert labelled[-1] == 0 and all(b - a > 7 * each for a, b in pairwise(labelled))
