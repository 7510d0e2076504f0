from datetime import date

import pytest

from core.filings.document import Period
from core.filings.read import read_filing
from core.formulas.parser import parse
from core.history.series import History
from tests.core.figures.harbor import SECOND_QUARTER, YEAR, YEAR_EARLIER, read
from tests.support.company import report


def history(*documents):
    return History.from_documents(documents)


def shown(history, formula, length=None):
    return [(one.figure.period, one.figure.shown) for one in history.of(parse(formula), length)]


@pytest.fixture
def harbor():
    return history(read(SECOND_QUARTER), read(YEAR), read(YEAR_EARLIER))


def test_a_series_has_every_like_period_oldest_first(harbor):
    assert shown(harbor, "revenue > $1bn") == [
        ("Q1 2023", "$900M"),
        ("Q2 2023", "$950M"),
        ("Q1 2024", "$900M"),
        ("Q2 2024", "$1,000M"),
        ("Q1 2025", "$1,080M"),
        ("Q2 2025", "$1,000M"),
    ]


def test_a_point_has_its_dates_and_its_row_even_where_it_is_a_difference(harbor):
    first, second = harbor.of(parse("revenue"), last=2)
    assert first.period == Period(date(2025, 1, 1), date(2025, 3, 31))
    assert second.period == Period(date(2025, 4, 1), date(2025, 6, 30))
    (cited,) = second.citations
    assert "1,000" in cited.quote == harbor[0].text[cited.start : cited.end]


def test_a_series_of_cash_flows_keeps_to_one_length(harbor):
    assert [period for period, _ in shown(harbor[:1], "free_cash_flow")] == ["H1 2024", "H1 2025"]


def test_another_length_can_be_asked_for(harbor):
    assert {one.quarters for one in harbor.of(parse("revenue"), 4)} == {4}


def test_a_test_of_one_named_period_has_its_like_periods(harbor):
    assert shown(harbor, 'during(revenue, "Q2 2025") > $1bn') == shown(harbor, "revenue")


def test_a_ratio_is_in_the_unit_of_its_threshold(harbor):
    (point,) = harbor.of(parse("cost_of_revenue / revenue < 70%"), last=1)
    assert point.figure.unit == "percent" and 1 < point.figure.value < 100


def test_a_restated_figure_displaces_the_first_one():
    first = read_filing(report(2024, 2, services=(290, 250)))
    later = read_filing(report(2025, 2, services=(342, 300)))
    found = shown(history(later, first), 'revenue("Services")')
    assert [figure for _, figure in found] == ["$250M", "$300M", "$342M"]
    growth = shown(history(later, first), 'growth(revenue("Services"))')
    assert [figure for _, figure in growth] == ["+16.0%", "+14.0%"]


def test_a_line_that_no_document_gives_has_no_points(harbor):
    assert shown(harbor, 'revenue("Zeppelins")') == shown(history(), "revenue") == []
