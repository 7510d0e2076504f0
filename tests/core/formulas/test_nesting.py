"""Functions of time multiply the work when nested, so a formula's work is bounded."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import BadInput
from core.figures.items import Items
from core.figures.lookup import evaluate_formula
from core.formulas.parser import MAX_READS, parse, parse_test
from core.history.series import History
from core.theses.thesis import Claim, Status
from core.theses.validation import new_thesis
from tests.core.figures.harbor import SECOND_QUARTER, YEAR, YEAR_EARLIER, judge, read

NESTED = f"{'ttm(' * 18}revenue{')' * 18} > 1"


def test_it_is_refused_when_the_thesis_is_saved():
    with pytest.raises(BadInput, match=r"Claim 1 .* over 500 figures\. Put fewer of `ttm`"):
        new_thesis("QLFX", (Claim(id="", text="It adds up.", test=NESTED),))


def test_the_longest_sensible_formula_is_not():
    assert parse_test("consecutive(change(ttm(gross_profit / revenue)) < 0bps, 12)")


def test_one_that_is_already_stored_gets_no_verdict_and_says_why():
    verdict, document = judge("It adds up.", test=NESTED), read(SECOND_QUARTER)
    assert verdict.status is Status.UNKNOWN and "over 500 figures" in verdict.explanation
    assert evaluate_formula(NESTED, document) is None
    assert History.from_documents([document]).of(parse(NESTED)) == []


@given(
    st.lists(st.sampled_from(["ttm", "average", "growth", "change", "abs"]), max_size=18),
    st.lists(st.integers(2, 12), max_size=5),
    st.sampled_from(["revenue", "equity", "free_cash_flow"]),
)
def test_any_nesting_reads_few_figures(functions, streaks, measure):
    test = f"{''.join(f'{name}(' for name in functions)}{measure}{')' * len(functions)} != 7bn"
    for count in streaks:
        test = f"consecutive({test}, {count})"
    done, read_one = [], Items.read

    def counted(*arguments):
        done.append(1)
        assert len(done) < 20 * MAX_READS
        return read_one(*arguments)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Items, "read", counted)
        judge("It adds up.", test=test, earlier=(YEAR, YEAR_EARLIER))
