import pytest

from core.errors import BadInput
from core.events.insiders import trades_in
from core.filings.read import read_filing
from core.theses.thesis import Claim
from core.verdicts.arithmetic import judge_by_arithmetic
from core.verdicts.lines.outside import Outside
from tests.support.insiders import form_4

SALE = ("2025-03-03", "S", 60000, 500, 1000)


def shares(*forms):
    return sum(one.shares for one in trades_in([read_filing(form) for form in forms]))


def test_only_trades_on_the_open_market_count():
    assert shares(form_4(SALE, *(("2025-03-03", code, 7, 1, 9) for code in "AMFG"))) == 60000


def test_an_amendment_or_a_joint_filing_is_not_counted_twice():
    assert shares(form_4(SALE), form_4(SALE, owner="Lee Family Trust")) == 60000
    assert shares(form_4(("2025-03-03", "S", 6000, 500, 1000), form="4/A"), form_4(SALE)) == 6000


def test_a_damaged_form_is_refused():
    with pytest.raises(BadInput, match="cut short"):
        read_filing(form_4(SALE)[:-30])


@pytest.mark.parametrize(
    ("text", "met"),
    [
        ("Insiders sell more than $50m in a quarter", True),
        ("Insiders sell more than $50m in a month", None),
        ('insider_sales("anyone in 90 days") > $50m', True),
        ("The CEO sells more than 50,000 shares", True),
        ("The CEO sells more than 100,000 shares", None),
        ("Insider buying", None),
        ("Insiders sell more than $50m outside 10b5-1 plans", None),
    ],
)
def test_lines(text, met):
    before = form_4(("2025-01-10", "S", 50000, 480, 0), owner="Chan Bo", title="CFO")
    outside = Outside(insider_forms=[read_filing(before)])
    line = Claim(id="t", text=text, is_trigger=True)
    verdict = judge_by_arithmetic(line, read_filing(form_4(SALE)), (), outside)
    assert verdict.status.met is met
