import json
from datetime import date
from decimal import Decimal

import pytest

from core.errors import OutsideFailure
from core.formulas.parser import parse
from core.history.reports import statements_as_of
from core.history.series import History
from core.history.structured import as_document, from_company_facts
from core.memos.analysis.judgement import with_odds
from core.theses.thesis import Status
from tests.support.facts import company_facts, filed
from tests.support.memos import analysed


def row(start, end, value, accession="a", form="10-Q"):
    about = {"accn": accession, "form": form, "fy": 2025, "fp": "Q2", "filed": "2025-08-01"}
    return {"start": start, "end": end, "val": value * 10**6} | about


def facts(*rows):
    return {"facts": {"us-gaap": {"Revenues": {"units": {"USD": list(rows)}}}}}


def shelf(reply, until=None):
    statements = statements_as_of(from_company_facts(reply), until)
    return History.from_documents([as_document(one, None, "QLFX") for one in statements])


QUARTERS = (row("2025-04-01", "2025-06-30", 960), row("2024-04-01", "2024-06-30", 900))


def test_the_quarter_is_told_from_the_year_to_date_by_its_dates_and_is_cited():
    documents = shelf(facts(row("2025-01-01", "2025-06-30", 1800), *QUARTERS))
    verdict = analysed("Revenue grows", QLFX=documents).findings[0].verdict
    assert verdict.figure.working == "960 / 900 − 1 = +6.7%"
    (cited,) = verdict.citations
    assert cited.quote == documents[0].text[cited.start : cited.end] and "960" in cited.quote


def test_a_proxy_statements_figure_does_not_displace_the_reports():
    proxy = row("2025-04-01", "2025-06-30", 1, "b", "DEF 14A")
    assert [one.accession for one in from_company_facts(facts(proxy, *QUARTERS))] == ["a"]


def test_a_line_is_its_best_concept_alone_and_a_sum_is_never_one_of_its_parts():
    balances = {"InventoryNet": 70, "InventoryFinishedGoodsNetOfReserves": 30}
    balances["CashAndCashEquivalentsAtCarryingValue"] = 50
    documents = shelf(company_facts(filed(2025, 2, Revenues=(960, 900), balances=balances)))
    assert [one.figure.shown for one in documents.of(parse("inventory"))] == ["$70M"]
    assert documents.of(parse("cash")) and not documents.of(parse("cash_and_investments"))


def test_a_segment_is_never_answered_with_the_total():
    assert analysed("Services revenue grows", QLFX=shelf(facts(*QUARTERS))).status is Status.UNKNOWN


@pytest.mark.parametrize("reply", [{}, {"facts": []}, facts({"form": "10-Q", "end": "soon"})])
def test_a_reply_of_another_shape_is_an_outside_failure(reply):
    with pytest.raises(OutsideFailure, match="could not be understood"):
        from_company_facts(reply)


def test_apples_recorded_facts_agree_with_its_filing(shared):
    path = shared / "edgar/data.sec.gov/api/xbrl/companyfacts/CIK0000320193.json"
    documents = shelf(json.loads(path.read_bytes()), date(2025, 8, 1))
    (finding,) = analysed("Revenue grows", QLFX=documents).findings
    assert finding.verdict.figure.working == "94,036 / 85,777 − 1 = +9.6%"
    past = {point.period: round(point.figures[0].value, 1) for point in finding.history}
    assert (past["Q2 FY25"], past["Q4 FY24"]) == (Decimal("5.1"), Decimal("6.1"))
    (odds,) = with_odds(finding, documents).odds
    assert 0 < odds.probability < 1 and odds.periods >= 8
