"""A check reads earlier periods on its own filing's basis, or not at all."""

from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.brief import brief_of
from bot.slack.views.check import draw_check
from core.desk.replay import replay
from core.formulas.parser import parse
from core.history.reports import in_order
from core.history.series import History
from core.history.structured import from_company_facts
from core.runs.delta import Delta
from core.runs.run import Run
from core.theses.thesis import Claim, Falsifier
from core.theses.watch import Watch
from core.verdicts.arithmetic import judge_by_arithmetic
from tests.support.facts import PER_SHARE, SHARES, company_facts, filed, year_of

CASH = "NetCashProvidedByUsedInOperatingActivities"


def history(*reports, missing=None):
    statements = from_company_facts(company_facts(*reports))
    return History(in_order([], statements, None, ticker="QLFX"), missing)


def judged(test, *reports, missing=None):
    held = history(*reports, missing=missing)
    return judge_by_arithmetic(Claim(id="c", text="It holds.", test=test), held[0], held.earlier)


def per_share(year, quarter, eps, shares):
    return filed(year, quarter, **{PER_SHARE: eps, SHARES: shares})


@pytest.mark.parametrize(("times", "name"), [(4, "4-for-1"), (1.5, "3-for-2"), (0.1, "1-for-10")])
def test_earnings_from_before_a_split_are_put_in_todays_shares(times, name):
    before = per_share(2025, 1, (3, 2.4), (100, 101))
    after = per_share(2025, 2, (3.6 / times, 3 / times), (99 * times, 101 * times))
    verdict = judged("growth(eps, qoq) > 0", before, after)
    assert (verdict.status, round(verdict.figure.value)) == ("supported", 20)
    assert any(name in warning.text for warning in verdict.warnings)
    assert len({cited.filing for cited in verdict.citations}) == 2


def test_a_threshold_that_a_split_may_have_outdated_is_flagged():
    reports = per_share(2025, 1, (3, 2.4), (100, 100)), per_share(2025, 2, (1, 0.7), (400, 400))
    (warning,) = judged("eps > $2", *reports).warnings
    assert "4-for-1" in warning.text and "$0.50 now" in warning.text
    assert not judged("eps > $0.90", *reports).warnings


def test_shares_that_were_issued_for_a_merger_are_no_split():
    reports = per_share(2025, 1, (3, 2.4), (100, 100)), per_share(2025, 2, (1.5, 3), (200, 100))
    assert judged("growth(eps, qoq) > 0", *reports).figure.value == -50


def test_a_jump_that_no_usual_split_explains_gives_no_verdict():
    reports = per_share(2025, 1, (3, 2.4), (100, 100)), per_share(2025, 2, (1, 1), (345, 346))
    verdict = judged("growth(eps, qoq) > 0", *reports)
    assert verdict.status == "unknown" and "may have been split" in verdict.explanation


@settings(max_examples=10)
@given(st.lists(st.integers(50, 900), min_size=12, max_size=12))
def test_every_quarter_comes_back_from_years_to_date(amounts):
    first, second, third = amounts[:4], amounts[4:8], amounts[8:]
    held = history(*year_of(2024, CASH, second, first), *year_of(2025, CASH, third, second))
    points = held.of(parse("operating_cash_flow"), 1)
    assert [one.figure.value / 10**6 for one in points] == amounts
    assert [one.derived for one in points] == [False, True, True, True] * 3


def sold(since):
    """A fifth of sales is sold, and left out of every report from `since` on."""
    old = [*year_of(2023, "Revenues", [100] * 4, [100] * 4)]
    for year in (2024, 2025):
        whole, rest = (year_of(year, "Revenues", [n] * 4, [n] * 4) for n in (100, 80))
        old += [rest[n] if (year, n + 1) >= since else whole[n] for n in range(4)]
    return old


def test_a_fourth_quarter_is_not_the_new_year_less_the_old_nine_months():
    reports = sold((2024, 4))
    verdict = judged("quarter(revenue) > $50m", *reports[:8])
    assert verdict.status == "unknown" and "restated" in verdict.explanation
    a_year_on = history(*reports).of(parse("revenue"), 1, last=9)
    assert [one.figure.value / 10**6 for one in a_year_on] == [100, *[80] * 8]
    assert [one.recast for one in a_year_on] == [True, *[False] * 8]


def test_a_fourth_quarter_is_derived_once_both_its_parts_are_recast():
    assert judged("quarter(revenue) > $50m", *sold((2024, 2))[:8]).figure.value == 80 * 10**6


def test_a_year_that_holds_does_not_hide_a_fourth_quarter_that_broke():
    verdict = judged("growth(revenue) > 0", *year_of(2025, "Revenues", [120] * 3 + [90], [100] * 4))
    assert verdict.status == "supported"
    assert verdict.warnings[0].text == "The fourth quarter points the other way: −10.0%"


@pytest.mark.parametrize(
    ("tags", "debt"),
    [
        ({"LongTermDebtNoncurrent": 70, "DebtCurrent": 12, "LongTermDebtCurrent": 10}, 82),
        ({"LongTermDebtNoncurrent": 70, "CommercialPaper": 2, "LongTermDebtCurrent": 10}, 82),
        ({"LongTermDebt": 70, "DebtCurrent": 12}, None),
        ({"LongTermDebt": 70, "LongTermDebtNoncurrent": 70, "LongTermDebtCurrent": 10}, None),
    ],
)
def test_the_secs_data_gives_each_borrowing_once_or_none(tags, debt):
    report = filed(2025, 1, Revenues=(9, 8), balances={"Assets": 500, "Liabilities": 300} | tags)
    found = [one.figure.value / 10**6 for one in history(report).of(parse("debt"))]
    assert found == ([debt] if debt else [])


def test_the_secs_data_gives_the_total_of_depreciation_whichever_its_tag():
    tags = {
        "DepreciationDepletionAndAmortization": (12, 11),
        "DepreciationAndAmortization": (56, 50),
    }
    assert (
        judged("depreciation > $20m", filed(2025, 1, Revenues=(9, 8), **tags)).figure.value == 56e6
    )


def test_a_price_is_no_threshold_for_a_total():
    assert (
        "looks like a price"
        in judged("revenue < $100", filed(2025, 1, Revenues=(90, 8))).explanation
    )


def test_a_yearly_rate_is_between_trailing_years():
    quarters = {2022: [100] * 4, 2023: [10, 130, 130, 130], 2024: [100] * 4, 2025: [100] * 4}
    years = (year_of(y, "Revenues", quarters[y], quarters[y - 1]) for y in (2023, 2024, 2025))
    reports = [report for year in years for report in year][:9]
    assert round(judged("cagr(revenue, 2) > 50%", *reports).figure.value, 1) == Decimal("13.6")


def test_a_backtest_of_quarters_has_the_fourth():
    claim = Claim(id="c", text="Revenue grows")
    held = history(*year_of(2025, "Revenues", [120] * 3 + [90], [100] * 4))
    (found,) = replay(claim, [Watch(kind="figure", read_as="It grows")], held)
    assert found.summary == "Would have tripped in 1 of 4 quarters: Q4 FY25."


def test_growth_is_never_taken_across_a_recast():
    growth = history(*sold((2025, 2))).of(parse("growth(revenue)"), 1)
    assert len(growth) == 11 and {one.figure.value for one in growth} == {0}


def test_a_slight_restatement_leaves_only_a_close_call_undecided():
    years = [filed(2023, 4, Revenues=(100, 90)), filed(2024, 4, Revenues=(130, 101))]
    assert judged("revenue > year_ago(year_ago(revenue))", *years).status == "supported"
    years[0] = filed(2023, 4, Revenues=(100, 130.2))
    assert judged("revenue > year_ago(year_ago(revenue))", *years).status == "unknown"


def test_a_period_that_is_lacking_is_named_with_the_next_step():
    alone = filed(2025, 2, Revenues=(110, 100))
    verdict = judged("growth(revenue, qoq) > 0", alone, missing="EDGAR is off.")
    assert "Q1 FY25" in verdict.explanation and verdict.explanation.endswith("EDGAR is off.")


@pytest.mark.parametrize(
    ("text", "quarter"),
    [
        ("Revenue declines", "−10.0%"),
        ("Revenue falls below $100m", "$90M"),
        ("Revenue grows over 50% or revenue declines", "−10.0%"),
        ("Revenue declines and revenue is below $100m", "−10.0%"),
        ("Revenue declines and revenue is below $50m", None),
        ("Revenue falls below $400m", None),
        ("Full-year revenue declines", None),
    ],
)
def test_a_trigger_that_only_the_fourth_quarter_meets_is_told_with_both_figures(text, quarter):
    held = history(*year_of(2025, "Revenues", [120] * 3 + [90], [100] * 4))
    line = Claim(id="t", text=text, is_trigger=True)
    verdict = judge_by_arithmetic(line, held[0], held.earlier)
    assert (verdict.status, verdict.figure.period_label) == ("supported", "FY25")
    assert [one.met_in_quarter.shown for one in verdict.met_in_quarter] == [quarter] * bool(quarter)
    assert len({one.filing for one in verdict.citations}) >= 1 + bool(quarter)


@pytest.mark.parametrize(
    ("claim", "showing"), [("Revenue stays above $50m", "change"), ("Morale is good", "reading")]
)
def test_a_falsifier_that_only_the_fourth_quarter_meets_has_a_headline_and_a_card(claim, showing):
    held = history(*year_of(2025, "Revenues", [120] * 3 + [90], [100] * 4))
    line = Claim(id="c", text=claim, falsifiers=(Falsifier(text="Total revenue declines"),))
    verdict = judge_by_arithmetic(line, held[0], held.earlier)
    delta = Delta(claim=line, before=verdict.status, verdict=verdict).proposed()
    assert (delta.showing, delta.pending, delta.is_listed) == (showing, True, False)
    about = {"thesis": "qlfx", "ticker": "QLFX", "title": "QLFX", "base_version": 1}
    run = Run(filing=None, requested_by="UANA", deltas=(delta,), **about)
    (headline,) = brief_of(run).headlines
    assert (headline.label, headline.text, headline.figure) == (
        "Falsifier met in Q4 FY25 alone",
        "Total revenue declines",
        "−10.0%, against +12.5% in FY25",
    )
    _, card, *_ = map(str, draw_check(run, "CDESK"))
    assert "met in Q4 FY25 alone, at −10.0%" in card and "+12.5%" in card
