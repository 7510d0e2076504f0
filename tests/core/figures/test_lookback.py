"""Lines over several periods, on a history whose every quarter is known."""

import random
from functools import cache

import pytest

from core.errors import BadInput
from core.formulas.describe import read_as
from core.formulas.parser import parse, parse_test
from core.formulas.tree import write
from core.history.series import History
from core.history.structured import as_document, from_company_facts
from core.theses.thesis import Claim, Status
from core.verdicts.arithmetic import judge_by_arithmetic
from tests.support.facts import company_facts, filed

# From Q1 2021 to Q4 2024.
SALES = (100, 110, 120, 130, 140, 190, 150, 160, 150, 170, 165, 170, 160, 165, 160, 180)


@cache
def history(sales=SALES, lacking=()):
    """A report for each quarter from 2022, newest first. Inventory is a tenth of sales."""
    reports = []
    for at in (at for at in range(4, len(sales)) if at not in lacking):
        year, quarter = 2021 + at // 4, at % 4 + 1
        so_far = [sum(sales[end - quarter + 1 : end + 1]) for end in (at, at - 4)]
        own = so_far if quarter == 4 else (sales[at], sales[at - 4])
        rows = filed(year, quarter, Revenues=own, balances={"InventoryNet": sales[at] // 10})
        for concept, row in filed(year, quarter, Revenues=so_far) if quarter in (2, 3) else ():
            rows.append((concept, row | {"start": f"{row['end'][:4]}-01-01"}))
        reports.append(rows)
    statements = from_company_facts(company_facts(*reports))
    return History.from_documents([as_document(each, "Harbor", "HRBR") for each in statements])


def judge(text, past):
    return judge_by_arithmetic(Claim(id="", text=text), past[0], past[1:])


def said(verdict):
    return " ".join((verdict.explanation, *(warning.text for warning in verdict.warnings)))


@pytest.mark.parametrize(
    ("back", "text", "holds", "shown"),
    [
        (0, "Revenue grows two years running", True, "+1.5% (FY24), +2.3% (FY23)"),
        (0, "Revenue grows two quarters in a row", False, "+5.9% (Q4 FY24), −3.0% (Q3 FY24)"),
        (0, "Inventory exceeds $16.5m two quarters in a row", False, "(Sep 30, 2024)"),
        (0, "Revenue falls in 2 of the last 3 quarters", True, "−2.9% (Q2 FY24)"),
        (0, "Revenue falls in 3 of the last 4 quarters", False, "(Q1 FY24)"),
        (0, "Revenue hits a record", True, "only as far back as FY21"),
        (0, "Quarterly revenue hits a record", False, "$190M (Q2 FY22)"),
        (0, "Revenue is its highest since Q2 2022", True, "back to Q3 FY22"),
        (0, "Revenue averages $165m over four quarters", True, "$160M + $165M + $160M) / 4"),
        (1, "Revenue falls to a two-year low", False, "$150M (Q1 FY23)"),
        (1, "Revenue is the lowest in three years", False, "$130M (Q4 FY21)"),
        (1, "Revenue stays above its three-year average", True, "Averaged: $160M (Q3 FY24)"),
        (1, "Revenue growth decelerates for two quarters", True, "(Q2 FY24)"),
        (1, "3-year revenue CAGR above 10%", True, "(160 / 120) ^ (1/3)"),
        (1, "TTM revenue grows", True, "(485 + 655 − 485) / (485 + 640 − 480) − 1"),
    ],
)
def test_a_line_over_several_periods_shows_each(back, text, holds, shown):
    verdict = judge(text, history()[back:])
    assert verdict.status is (Status.SUPPORTED if holds else Status.WEAKENED)
    assert shown in said(verdict)


def test_one_period_that_beats_it_settles_a_record_and_a_gap_settles_nothing():
    past = history(lacking=(9, 13))[1:]
    assert judge("Revenue is its highest in three years", past).status is Status.WEAKENED
    for text in ("Revenue falls two quarters in a row", "Revenue is its lowest in three quarters"):
        verdict = judge(text, History(past.reports[:1]))
        assert verdict.status is Status.UNKNOWN and "FY24" in verdict.explanation


def test_a_year_ago_alone_makes_no_record():
    verdict = judge("Revenue hits a record", history()[:1])
    assert verdict.status is Status.UNKNOWN and "FY22" in verdict.explanation


@pytest.mark.parametrize("seed", range(3))
def test_a_verdict_on_part_of_the_history_is_the_verdict_on_all_of_it(seed):
    draw = random.Random(seed)
    sales = tuple(draw.randrange(100, 200) for _ in SALES[:-1])
    lacking = tuple(draw.sample(range(4, 14), 3))
    truths = {
        "Revenue hits a two-year high": sales[-1] >= max(sales[-8:]),
        "Revenue hits a two-year low": sales[-1] <= min(sales[-8:]),
        "Revenue grows in 3 of the last 5 quarters": (
            sum(sales[-n] > sales[-n - 4] for n in range(1, 6)) >= 3
        ),
    }
    for text, holds in truths.items():
        right = Status.SUPPORTED if holds else Status.WEAKENED
        assert judge(text, history(sales)).status is right
        assert judge(text, history(sales, lacking)).status in (right, Status.UNKNOWN)


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("revenue >= prior_high(revenue)", "the highest earlier revenue on record"),
        ('revenue <= prior_low(revenue, "FY 2021")', "the lowest earlier revenue since FY21"),
        ('revenue > average(revenue, "3 years")', "average revenue over 3 years"),
        ('occurs(revenue > $150m, "2 of 3")', "in at least 2 of 3 latest periods"),
    ],
)
def test_each_function_is_written_described_and_charted(formula, words):
    assert write(parse(formula)) == formula and read_as(parse(formula)).endswith(words)
    points = history()[1:].of(parse(formula), last=3)
    assert [point.figure.shown for point in points] == ["$160M", "$165M", "$160M"]


@pytest.mark.parametrize(
    "formula",
    [
        "revenue > prior_high(revenue, 3)",
        'revenue > prior_high(revenue, "11 years")',
        'revenue > average(revenue, "FY 2021")',
        'occurs(revenue > 0, "4 of 3")',
        "revenue > prior_high(prior_low(revenue))",
    ],
)
def test_a_window_that_cannot_be_worked_out_is_refused(formula):
    with pytest.raises(BadInput):
        parse_test(formula)
