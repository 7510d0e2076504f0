import pytest

from core.filings.read import read_filing
from core.theses.thesis import Status
from core.verdicts.arithmetic import judge_by_arithmetic, read_as
from core.verdicts.draft import draft_claims
from tests.core.figures.harbor import SECOND_QUARTER, YEAR, read
from tests.support.company import report


@pytest.mark.parametrize("source", [SECOND_QUARTER, YEAR, None], ids=["10-Q", "10-K", "tagged"])
def test_drafts_five_to_eight_claims_that_read_back_and_hold(source):
    document = read(source) if source else read_filing(report())
    claims = draft_claims(document)
    assert 5 <= len(claims) <= 8
    assert len({claim.id for claim in claims}) == len(claims)
    for claim in claims:
        assert all(read_as(claim))
        verdict = judge_by_arithmetic(claim, document)
        assert (verdict.status, verdict.untested) == (Status.SUPPORTED, ())


def test_a_growing_part_gets_a_claim_short_of_todays_rate_and_a_falsifier_beyond_it():
    services = next(each for each in draft_claims(read(SECOND_QUARTER)) if "Services" in each.text)
    assert services.text == "Services revenue grows at least 16% y/y."
    assert services.falsifiers[0].text == "Services revenue growth slows to below 8% y/y"
    assert services.rationale == "Q2 FY25: +20.0%."


def test_a_filing_without_figures_gives_no_draft():
    assert draft_claims(read_filing(b"The board met on Tuesday and elected a new chair.")) == ()
