from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pytest

from core.figures.undecided import Undecided
from core.filings.read import read_filing
from core.formulas.parser import parse_test
from core.history.closes import Closes, Split
from core.history.market import Market
from core.history.reports import Report
from core.history.series import History
from core.history.valuation import run_on_closes
from core.market.closes import closes_from_file, closes_from_yahoo
from core.services.yahoo.records import Bar, PriceHistory
from core.theses.thesis import Claim
from core.verdicts.arithmetic import judge_by_arithmetic
from core.verdicts.lines.outside import Outside

LAST = date(2025, 3, 14)
REPORT = """Acme Corp
FORM 10-K
For the fiscal year ended December 31, 2024

CONSOLIDATED STATEMENTS OF OPERATIONS
(In millions, except per share amounts)

                                  Year Ended December 31,
                                     2024        2023
Revenue                          $  1,000    $    900
Cost of revenue                       600         550
Operating income                      250         200
Net income                            200         160
Diluted earnings per share       $   {eps}    $   1.60
Diluted weighted average shares       100         100
"""


def closes(*prices, **fields):
    days = [day for back in range(600) if (day := LAST - timedelta(back)).weekday() < 5]
    rows = tuple(zip(days[: len(prices)][::-1], map(Decimal, prices), strict=True))
    return replace(Closes("ACME", "a test", "USD", rows), **fields)


def run(formula, its, written=LAST, eps="2.00"):
    report = Report(
        lambda: read_filing(REPORT.format(eps=eps).encode()), date(2024, 12, 31), date(2025, 2, 10)
    )
    market = Market("ACME", its, written={"line": written}, history=History([report]))
    return run_on_closes(parse_test(formula), market, "line", 0)


@pytest.mark.parametrize(
    ("formula", "prices", "holds", "shown"),
    [
        ("price < $120", [130, 120], False, "$120.00"),
        ("for_days(price < $120, 3)", [110, 125, 110, 110], False, "$110.00"),
        ("for_days(price < $120, 3)", [125, 110, 110, 110], True, "$110.00"),
        ("price < moving_average(3)", [10, 100, 110, 104], True, "$104.00"),
        ("price_below(highest_close(1)) >= 25%", [500, 90, 90, 100, 90, 80, 75], True, "25.0%"),
        ("pe > 40x", [90], True, "45.00x"),
        ("market_cap > $10bn", [90], False, "$9,000M"),
    ],
)
def test_a_figure_of_the_price_is_cited_from_the_stored_text(formula, prices, holds, shown):
    its = closes(*prices)
    tested = run(formula, its)

    assert (tested.check.holds, tested.check.figure.shown) == (holds, shown)
    cited = tested.citations[0]
    assert its.text[cited.start : cited.end] == cited.quote == f"{LAST} close {prices[-1]}"
    assert Closes.from_text(its.text) == its


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Stock trades above 30x the FY25 EPS guide", "36.00x"),
        ("Trades over 30x guided EPS", "36.00x"),
        ("Forward P/E on management's guidance above 30x", "36.00x"),
        ("Stock trades above 30x the FY26 EPS guide", None),
    ],
)
def test_a_multiple_may_be_on_the_companys_own_guide(text, shown):
    outlook = "Reports Its Year\n\nFor fiscal 2025, we expect diluted EPS of $2.40 to $2.60.\n"
    document = read_filing(REPORT.format(eps="2.00").replace("FORM 10-K", outlook).encode())
    market = Market("ACME", closes(90), history=History.from_documents([document]))
    trigger = Claim(id="t", text=text, is_trigger=True)
    verdict = judge_by_arithmetic(trigger, document, (), Outside(market=market))
    assert (verdict.figure and verdict.figure.shown) == shown
    assert shown is None or (verdict.status.met and "$2.40 to $2.60" in verdict.citations[-1].quote)


def test_a_breach_just_before_the_last_close_is_told():
    (warning,) = run("price < $95", closes(100, 80, 104)).warnings
    assert warning.text == "It was the other way on the close of 2025-03-13."


def test_a_split_that_no_report_shows_yet_moves_the_earnings_and_an_older_level():
    its = closes(9, 9, splits=(Split(LAST, Decimal(10)),))

    assert run("pe > 40x", its).check.figure.value == 45
    assert not run("price < $80", its, written=date(2025, 1, 2)).check.holds
    assert run("price < $95", its, written=date(2025, 1, 2)).check.holds


def test_pounds_are_set_against_pence():
    assert run("price < £4.60", closes(450, ticker="ACME.L", currency="GBp")).check.holds


UNADJUSTED = b"Date,Close\n2025-03-12,200\n2025-03-13,100\n2025-03-14,101\n"


@pytest.mark.parametrize(
    ("formula", "its", "eps", "why"),
    [
        ("pe > 40x", closes(90), "(.50)", "no meaning"),
        ("pe > 40x", closes(90, currency="EUR"), "2.00", "report is in USD"),
        ("pe > 40x", closes(90, ticker="ACME.B"), "2.00", "one class"),
        ("pe > 40x", closes_from_file(UNADJUSTED, "ACME"), "2.00", "looks like a split"),
        ("price < $150", closes_from_file(UNADJUSTED, "ACME"), "2.00", "looks like a split"),
        ("price < 4.6", closes(450, ticker="ACME.L", currency="GBp"), "2.00", "pence"),
        ("price < moving_average(200)", closes(90, 91), "2.00", "too late"),
        ("price < entry_level", closes(90), "2.00", "no entry level"),
    ],
)
def test_in_doubt_there_is_no_verdict(formula, its, eps, why):
    with pytest.raises(Undecided, match=why):
        run(formula, its, eps=eps)


@pytest.mark.parametrize(("hour", "last"), [(19, 13), (21, 14)])
def test_only_completed_sessions_count_and_dividends_are_not_adjusted_for(hour, last):
    bars = [Bar(day=date(2025, 3, day), close=day, adjusted=1, volume=1) for day in (13, 14)]
    fetched = datetime(2025, 3, 14, hour, tzinfo=UTC)
    history = PriceHistory(ticker="ACME", fetched=fetched, currency="USD", bars=bars)

    assert closes_from_yahoo(history).rows[-1] == (date(2025, 3, last), last)
