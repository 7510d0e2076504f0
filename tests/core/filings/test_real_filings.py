import json

import pytest

from core.errors import BadInput
from core.filings.document import SectionKind
from core.filings.read import read_filing
from evals.accuracy.reading import match_companyfacts, score_stripped, strip_tags

STATEMENTS = {SectionKind.INCOME_STATEMENT, SectionKind.BALANCE_SHEET, SectionKind.CASH_FLOW}


@pytest.mark.parametrize("name", ["aapl-10-k-2024-11-01.html", "aapl-10-q-2025-08-01.html"])
def test_tagged_facts_are_the_secs_own_values(shared, name):
    facts = json.loads(next(shared.glob("edgar/**/companyfacts/*320193.json")).read_bytes())
    document = read_filing((shared / "filings" / name).read_bytes())
    count, missed = match_companyfacts(document, facts)
    assert count > 200
    assert missed == []


@pytest.mark.parametrize(
    "name", ["ba-10-q*", "nvda-10-q*", "pg-10-q*", "Oracle.10-Q*", "nke-10-k*"]
)
def test_tables_read_the_same_without_their_tags(shared, name):
    data = next((shared / "filings").glob(name)).read_bytes()
    tagged, stripped = read_filing(data), read_filing(strip_tags(data))
    counts = score_stripped(tagged, stripped)
    assert counts["right"] / counts["read"] >= 0.97
    assert counts["right"] / counts["tagged"] >= 0.9
    assert {section.kind for section in stripped.sections} >= STATEMENTS
    for field in ("ticker", "form", "period_end", "fiscal_year", "fiscal_period"):
        assert getattr(stripped, field) == getattr(tagged, field)


def test_a_pdf_gives_its_statements_with_their_pages(shared):
    document = read_filing(next(shared.glob("financebench/**/BESTBUY_2024Q2_10Q.pdf")).read_bytes())
    assert (document.ticker, document.fiscal_year, document.fiscal_period) == ("BBY", 2024, "Q2")
    assert {section.kind for section in document.sections} >= STATEMENTS
    revenue = next(fact for fact in document.facts if fact.label == "Revenue")
    assert (revenue.period.months, revenue.scale) == (3, 6)
    assert document.passages[revenue.passage].page == 4


def test_the_secs_error_pages_are_refused(shared):
    pages = list((shared / "edgar" / "errors").iterdir())
    assert pages
    for path in pages:
        with pytest.raises(BadInput, match=r"block page|error page"):
            read_filing(path.read_bytes())
