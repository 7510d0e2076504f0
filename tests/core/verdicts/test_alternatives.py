from core.filings.read import read_filing
from core.theses.thesis import Status
from core.verdicts.alternatives import MAX_LABEL, alternatives
from core.verdicts.arithmetic import judge_by_arithmetic
from tests.core.figures.harbor import SECOND_QUARTER, claim, read
from tests.support.company import report


def offered(said, document=None):
    return {each.label: each.tests for each in alternatives(said, document or read(SECOND_QUARTER))}


def test_another_period_changes_the_claim_and_its_falsifiers_alike():
    said = claim("Greater China grows", "China declines y/y", "Beijing bans our boats")
    tests = offered(said)["Greater China revenue growth y/y year to date: −4.2%"]
    assert tests[2] is None
    assert (
        judge_by_arithmetic(said.with_tests(tests), read(SECOND_QUARTER)).status
        is Status.POSSIBLY_INVALIDATED
    )


def test_an_ambiguous_claim_is_offered_each_of_its_meanings():
    assert {"Gross margin: 40.0%", "Operating margin: 15.0%"} <= offered(
        claim("Margins stay above 20%")
    ).keys()


def test_a_name_that_matched_nothing_is_offered_the_lines_like_it():
    labels = offered(claim("Canada revenue grows 5%"))
    assert "United States and Canada revenue growth y/y: −6.7%" in labels


def test_a_missing_comparison_is_offered_the_one_that_the_filing_has():
    assert "Inventory growth since the year end: +30.0%" in offered(claim("Inventory is down"))


def test_every_choice_fits_a_menu_and_holds_for_a_later_filing():
    said = claim("Services revenue grows 10%", "Services declines")
    choices = offered(said, read_filing(report(2025, 1)))
    assert choices
    for label, tests in choices.items():
        assert len(label) <= MAX_LABEL
        assert judge_by_arithmetic(said.with_tests(tests), read_filing(report(2026, 1))).figure


def test_a_qualitative_claim_has_none():
    assert offered(claim("Management is candid")) == {}
