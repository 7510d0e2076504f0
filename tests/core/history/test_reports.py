from datetime import date

from core.filings.filing import Filing
from core.history.reports import filings_as_of, in_order, statements_as_of
from core.history.structured import from_company_facts
from tests.support.facts import company_facts, filed

JUNE = date(2025, 6, 30)
REPORT = Filing(digest="a", name="a", form="10-Q", period_end=JUNE)
RELEASE = Filing(digest="r", name="r", form="8-K", period_end=date(2025, 7, 24))
UNDATED = Filing(digest="b", name="undated")
STATEMENTS = from_company_facts(
    company_facts(*(filed(2025, q, Revenues=(9, 8)) for q in (1, 2, 3)))
)


def test_a_filing_counts_only_once_it_is_known_to_be_out():
    dated, annual = REPORT.but(filed=date(2025, 7, 20)), REPORT.but(form="10-K")
    held = [dated, REPORT, annual, UNDATED]
    assert filings_as_of(held, date(2025, 7, 19)) == []
    assert filings_as_of(held, date(2025, 7, 20)) == [dated]
    assert filings_as_of(held, date(2025, 8, 31)) == [dated, REPORT]
    assert filings_as_of(held) == held


def test_no_number_of_events_crowds_out_a_report():
    assert REPORT in filings_as_of([*(RELEASE.but(digest=str(n)) for n in range(50)), REPORT])


def test_data_counts_from_the_day_on_which_it_was_filed():
    def quarters(as_of):
        return [one.fiscal_period for one in statements_as_of(STATEMENTS, as_of)]

    assert quarters(None) == ["Q3", "Q2", "Q1"]
    assert quarters(date(2025, 8, 1)) == quarters(REPORT) == ["Q2", "Q1"]
    assert quarters(date(2025, 7, 31)) == quarters(RELEASE) == ["Q1"]
    assert quarters(UNDATED) == []


def test_a_report_comes_before_its_release_and_in_place_of_its_data_which_dates_it():
    reports = in_order([RELEASE, REPORT], STATEMENTS, lambda filing: filing, ticker="QLFX")
    assert [one.period_end.month for one in reports] == [9, 6, 7, 3]
    assert (reports[1].document, reports[1].public) == (REPORT, date(2025, 8, 1))
