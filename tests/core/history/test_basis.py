"""No series shows a jump that comes only from a split, a restatement or a change of source."""

import json
from datetime import date
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.filings.filing import Filing
from core.filings.read import read_filing
from core.formulas.parser import parse
from core.history.reports import in_order, statements_as_of
from core.history.series import History
from core.history.structured import from_company_facts
from core.theses.thesis import Claim
from core.verdicts.latest import latest_checks
from tests.support.company import report
from tests.support.facts import PER_SHARE, SHARES, company_facts, filed

TEN_Q = Filing(digest="q", name="q", form="10-Q", period_end=date(2025, 6, 30))
QUARTERS = [(year, quarter) for year in (2023, 2024, 2025) for quarter in (1, 2, 3)]


def history(reply, filing=None, as_of=None):
    statements = statements_as_of(from_company_facts(reply), as_of)
    held = [TEN_Q] if filing else []
    return History(in_order(held, statements, lambda _: filing, ticker="QLFX"))


def values(history, formula, length=None):
    return [float(one.figure.value) for one in history.of(parse(formula), length)]


@settings(max_examples=15)
@given(st.integers(1, 8), st.sampled_from([0.1, 1.25, 1.5, 2, 10]), st.booleans())
def test_a_split_gives_no_cliff_and_no_growth(since, ratio, prints_shares):
    def one(place):
        times = ratio if place >= since else 1
        other = {SHARES: (100 * times,) * 2} if prints_shares else {"NetIncomeLoss": (300, 300)}
        return filed(*QUARTERS[place], **{PER_SHARE: (3 / times,) * 2}, **other)

    split = history(company_facts(*map(one, range(9))))
    assert set(values(split, "eps")) == {3 / ratio}
    assert values(split, "growth(eps)") == [0] * 9
    assert set(values(split, "growth(eps, qoq)")) <= {0}


def test_new_shares_are_no_split():
    counts = [100 * 1.3**n for n in range(-3, 9)]
    reports = (filed(*q, **{SHARES: (counts[n + 3], counts[n])}) for n, q in enumerate(QUARTERS))
    assert len(values(history(company_facts(*reports)), "diluted_shares")) == 12


@pytest.mark.parametrize(("last_year", "found"), [(400, [400, 410, 420, 430]), (300, [300, 420])])
def test_a_trailing_year_is_not_added_up_across_a_restatement(last_year, found):
    reply = company_facts(
        filed(2024, 1, Revenues=(100, 90)),
        filed(2024, 4, Revenues=(420, last_year)),
        filed(2025, 1, Revenues=(110, last_year / 4)),
    )
    assert [value / 1e6 for value in values(history(reply), "ttm(revenue)")] == found


@pytest.mark.parametrize(("same_quarter", "points", "latest"), [(960, 6, 3), (700, 2, 2)])
def test_data_is_used_only_where_it_agrees_with_the_filing(same_quarter, points, latest):
    reports = [filed(2025, q, Revenues=(same_quarter, 900)) for q in (1, 2, 3)]
    both = history(company_facts(*reports), read_filing(report()))
    assert len(values(both, "revenue")) == points
    ((check, _),) = latest_checks(Claim(id="c", text="It sells.", test="revenue > $800m"), both)
    assert check.holds and check.figure.period == f"Q{latest} 2025"


def test_a_rate_with_a_single_quarter_is_given_by_the_year_and_a_level_is_not():
    years = [filed(2023, 4, Revenues=(440, 400)), filed(2024, 4, Revenues=(528, 440))]
    few = history(company_facts(*years, filed(2025, 1, Revenues=(150, 120))))
    assert values(few, "growth(revenue)") == [10, 20]
    assert values(few, "growth(revenue)", 1) == [25]
    assert {one.quarters for one in few.of(parse("revenue"))} == {1}


@pytest.mark.parametrize(
    ("ticker", "as_of"), [("NVDA", None), ("NVDA", date(2024, 12, 1)), ("TSLA", date(2023, 8, 1))]
)
def test_real_splits_leave_the_count_of_shares_smooth(shared, ticker, as_of):
    reply = json.loads((shared / f"companyfacts/{ticker}.json").read_bytes())
    split = history(reply, as_of=as_of)
    counts = values(split, "diluted_shares", 1)
    assert len(counts) >= 24 and all(0.7 < a / b < 1.3 for a, b in pairwise(counts))
