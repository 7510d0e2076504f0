"""Lines that name a time to come. On Q2 FY25 revenue is flat at $1,000M, and Services is up 20%."""

from datetime import date

import pytest

from core.theses.thesis import Status
from core.verdicts.arithmetic import judge_by_arithmetic
from core.verdicts.verdict import Reason
from tests.core.figures.harbor import SECOND_QUARTER, YEAR, claim, judge, read


@pytest.mark.parametrize(
    "text",
    [
        "Services grows 5% next year",
        "Services grows 5% in FY26",
        "Services grows 15% by FY28",
        "Services grows 15% over the next three years",
        "GM reaches 90% by FY27",
        "Services revenue falls below $500m by FY27",
    ],
)
def test_a_period_to_come_gets_no_verdict_but_shows_the_latest_figure(text):
    verdict = judge(text)
    assert (verdict.status, verdict.reason) == (Status.UNKNOWN, Reason.NOT_DUE)
    assert verdict.figure.period == "Q2 2025" and verdict.citations and not verdict.checks


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("GM reaches 30% by FY27", Status.SUPPORTED),
        ("GM stays above 30% through FY27", Status.SUPPORTED),
        ("GM stays above 90% for the next three years", Status.WEAKENED),
        ("GM won't drop below 60% through FY27", Status.WEAKENED),
        ("GM rises to 30% over the next two years", Status.SUPPORTED),
        ("GM reaches 90% by Q2 2025", Status.WEAKENED),
    ],
)
def test_a_level_that_is_reached_held_or_due_is_decided(text, status):
    assert judge(text).status is status


@pytest.mark.parametrize(
    ("text", "falsifier", "status"),
    [
        ("GM reaches 90% by FY27", "Falls below 60%", Status.POSSIBLY_INVALIDATED),
        ("GM reaches 90% by FY27", "Falls below 60% by FY26", Status.POSSIBLY_INVALIDATED),
        ("GM reaches 90% by FY27", "Fails to reach 60% by FY26", Status.UNKNOWN),
        ("GM reaches 90% by FY27", "Still below 60%", Status.UNKNOWN),
        ("GM reaches 90% by FY27", "Below 60% by FY26", Status.UNKNOWN),
        ("Revenue reaches $9bn in FY27", "Revenue for the year under $8bn", Status.UNKNOWN),
        ("Revenue reaches $9bn by FY27", "Comes in under $8bn", Status.UNKNOWN),
        (
            "Revenue reaches $9bn by FY27",
            "Revenue under $2bn a quarter",
            Status.POSSIBLY_INVALIDATED,
        ),
    ],
)
def test_a_falsifier_is_tested_now_unless_it_is_about_the_targets_period(text, falsifier, status):
    assert judge(text, falsifier).status is status


def test_next_year_is_counted_from_the_day_that_it_was_written():
    def verdict(written, filing):
        return judge_by_arithmetic(
            claim("Revenue grows next year").but(written=written), read(filing)
        )

    assert "FY26" in verdict(date(2025, 8, 1), SECOND_QUARTER).explanation
    due = verdict(date(2023, 8, 1), YEAR)
    assert (due.status, due.figure.period) == (Status.SUPPORTED, "FY 2024")


def test_a_total_over_years_says_what_it_takes_and_is_left_to_a_person_once_due():
    assert "14.9% a year" in judge("Revenue doubles by 2029").explanation
    assert judge("Revenue doubles by 2024", on=YEAR).reason is Reason.NEEDS_READING


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("GM stays above 90% and revenue doubles by FY27", Status.WEAKENED),
        ("Revenue grows double digits and GM reaches 90% by FY27", Status.WEAKENED),
        ("Revenue doubles by FY27 and GM stays above 90%", Status.WEAKENED),
        ("GM stays above 30% and revenue doubles by FY27", Status.UNKNOWN),
        ("GM stays above 30% and revenue triples over the next three years", Status.UNKNOWN),
        ("GM reaches 90% and revenue doubles by FY27", Status.UNKNOWN),
        ("Revenue grows 20% and GM reaches 90% by FY27", Status.UNKNOWN),
        ("Revenue returns to double-digit growth and GM reaches 90% by FY27", Status.UNKNOWN),
        ("By FY27, GM stays above 90% and revenue doubles", Status.UNKNOWN),
        ("!GM falls below 60% or GM fails to reach 90% by FY27", Status.POSSIBLY_INVALIDATED),
        ("!GM falls below 10% or GM fails to reach 90% by FY27", Status.UNKNOWN),
    ],
)
def test_a_clause_that_is_of_now_does_not_wait_for_anothers_date(text, status):
    line = claim(text.lstrip("!")).but(is_trigger=text.startswith("!"))
    verdict = judge_by_arithmetic(line, read(SECOND_QUARTER))
    assert verdict.status is status and verdict.reason in (None, Reason.NOT_DUE)
