from dataclasses import replace
from datetime import date

import pytest

from core.desk import history as timeline
from core.desk.replay import replay
from core.history.series import History
from core.theses.thesis import Claim, Falsifier
from core.verdicts.lines.watching import watches
from tests.support.facts import PER_SHARE, SHARES, company_facts, filed, history_of, steady_company
from tests.support.people import ANA, SAMPLE

HISTORY = history_of(steady_company())


def said(text, history=HISTORY):
    trigger = Claim(id="t", text=text, is_trigger=True)
    return [one.summary for one in replay(trigger, watches(trigger), history)]


@pytest.mark.parametrize(
    ("trigger", "summary"),
    [
        ("Gross margin below 50%", "Would have tripped in 2 of 12 quarters: Q2 FY23, Q3 FY23."),
        (
            "Gross margin below 40%",
            "Would have tripped: never, in 12 quarters (nearest: 45.0% in Q2 FY23).",
        ),
        (
            "Gross margin below 50% for two quarters running",
            "Would have tripped in 1 of 12 quarters: Q3 FY23.",
        ),
        (
            "Cloud revenue growth below 5%",
            "No history yet. No report that is held gives its figure.",
        ),
    ],
)
def test_a_line_is_tried_on_each_of_three_years_reports(trigger, summary):
    assert said(trigger) == [summary]


def test_a_target_is_not_failed_by_the_past_and_a_reader_s_line_is_left_out():
    wrong_if = [Falsifier(text=text) for text in ("The founder leaves", "Revenue declines")]
    claim = Claim(id="c", text="Gross margin reaches 70% by FY27", falsifiers=wrong_if)

    target, falsifier = replay(claim, watches(claim), HISTORY)

    assert not target.trials and "It has a date" in target.summary
    assert (falsifier.place, len(falsifier.trials), falsifier.trips) == (2, 12, [])


def test_a_period_is_judged_as_first_reported_and_counts_once():
    first, recast = filed(2024, 1, Revenues=(90, 100)), filed(2025, 1, Revenues=(120, 110))
    reports = history_of(company_facts(first, recast)).reports
    again = replace(reports[1], public=date(2024, 6, 1))

    assert said("Revenue declines", History([reports[0], again, reports[1]])) == [
        "Would have tripped in 1 of 2 quarters: Q1 FY24."
    ]


def test_a_threshold_per_share_is_not_tried_on_the_shares_before_a_split():
    before = filed(2024, 1, **{PER_SHARE: (10, 9), SHARES: (100, 100)})
    after = filed(2025, 1, **{PER_SHARE: (1.2, 1), SHARES: (1000, 1000)})

    (summary,) = said("EPS above $2", history_of(company_facts(before, after)))

    assert "never, in 1 quarter" in summary and "split" in summary


async def test_a_backtest_that_fails_leaves_the_save_whole(desk, monkeypatch):
    monkeypatch.setattr(timeline, "BACKTEST_SECONDS", 0)
    saved = await desk.theses.create(ANA, SAMPLE)

    backtest = await desk.history.on_saving(ANA, saved)

    assert not backtest.lines and "/thesis replay qlfx" in backtest.note
