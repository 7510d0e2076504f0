import pytest
from hypothesis import given
from hypothesis import settings as property_settings
from hypothesis import strategies as st

from core.formulas.tree import Item
from core.history.series import History
from core.memos.analysis.commentary import commentary
from core.theses.thesis import Status
from core.verdicts.arithmetic import judge_by_arithmetic
from core.verdicts.verdict import Reason
from tests.support.memos import OUTGROWS, RIVAL, analysed, document

SUPPORTED, WEAKENED = Status.SUPPORTED, Status.WEAKENED
REFUTED, UNKNOWN = Status.POSSIBLY_INVALIDATED, Status.UNKNOWN


@pytest.fixture(scope="module")
def own():
    """Services +14%, Products +3%, revenue $960M and +6.7%, gross margin 49.2%."""
    return [document(), document(2025, 1, services=(300, 300))]


@pytest.fixture(scope="module")
def rival():
    """Revenue $550M and +10%, gross margin 11.3%."""
    return [document(products=(440, 400), services=(110, 100), **RIVAL)]


@pytest.mark.parametrize(
    ("hypothesis", "status"),
    [
        (OUTGROWS, SUPPORTED),
        ("Products revenue outgrows Services revenue", REFUTED),
        ("Services does not outgrow Products", REFUTED),
        (f"It is not true that {OUTGROWS}", REFUTED),
        ("Does Services grow faster than Products?", SUPPORTED),
        ("Quillfeather Instruments is growing", SUPPORTED),
        ("Services and Products revenue both grow", SUPPORTED),
        ("Neither Services nor Products is growing", REFUTED),
        ("Services grows double digits but Products shrinks", REFUTED),
        ("Services grows double digits and its laboratories trust the brand", UNKNOWN),
        ("Products will keep outgrowing Services", REFUTED),
        ("Products will outgrow Services", WEAKENED),
        ("Revenue will double in five years", UNKNOWN),
        ("Revenue will grow 15% over the next three years", UNKNOWN),
        ("Revenue grows 5% next year", UNKNOWN),
        ("Revenue grows approx. 20%", REFUTED),
        ("Adj. EPS grows 1%", UNKNOWN),
        ("If prices rise, revenue falls", UNKNOWN),
        ("Software revenue grows", UNKNOWN),
        ("The stock will reach $120", UNKNOWN),
    ],
)
def test_the_verdict_follows_the_hypothesis(own, hypothesis, status):
    assert analysed(hypothesis, QLFX=own).status is status


def test_no_data_is_unknown():
    (finding,) = analysed(OUTGROWS, QLFX=[]).findings
    assert (finding.verdict.status, finding.verdict.reason) == (UNKNOWN, Reason.NOT_DISCLOSED)


OPPOSITES = [
    (OUTGROWS, "Products revenue outgrows Services revenue"),
    ("Services will keep outgrowing hardware", "Services will not keep outgrowing hardware"),
    ("Revenue will exceed $1bn", "Revenue will not exceed $1bn"),
    (
        "Revenue grows and gross margin expands",
        "It is false that revenue grows and gross margin expands",
    ),
]
PAIRS = st.tuples(st.integers(200, 700), st.integers(200, 700))


@property_settings(max_examples=15)
@given(products=PAIRS, services=PAIRS)
def test_a_statement_and_its_opposite_are_never_both_supported(products, services):
    shelf = [document(products=products, services=services)]
    for pair in OPPOSITES:
        assert {analysed(one, QLFX=shelf).status for one in pair} != {SUPPORTED}


def test_the_future_is_tested_on_the_latest_period_and_projected_apart(own):
    (finding,) = analysed(
        "Services will keep outgrowing hardware for the next 2 years", QLFX=own
    ).findings
    assert finding.verdict.figure.period == "Q2 2025"
    assert [(one.period, one.shown) for one in finding.projections] == [
        ("Q2 2027", "$444M"),
        ("Q2 2027", "$656M"),
    ]
    assert any("“hardware” was read as" in warning.text for warning in finding.verdict.warnings)


@pytest.mark.parametrize("hypothesis", ["Revenue will exceed $1bn", "Revenue will not exceed $1bn"])
def test_a_line_that_only_the_projection_crosses_is_unknown(own, hypothesis):
    (finding,) = analysed(hypothesis, QLFX=own).findings
    assert finding.verdict.reason is Reason.HYPOTHETICAL


@pytest.mark.parametrize(
    "hypothesis", ["Revenue will exceed $5bn", "Products keeps outgrowing Services"]
)
def test_a_check_of_the_claim_as_it_would_be_tracked_agrees_with_the_memo(own, hypothesis):
    (finding,) = analysed(hypothesis, QLFX=own).findings
    assert (
        judge_by_arithmetic(finding.claim, own[0]).status is finding.verdict.status is not UNKNOWN
    )


def test_the_record_says_in_which_periods_the_claim_was_met(own):
    (finding,) = analysed(OUTGROWS, QLFX=own).findings
    assert [(p.period, p.holds) for p in finding.history] == [("Q1 FY25", False), ("Q2 FY25", True)]


@pytest.mark.parametrize(
    ("hypothesis", "status"),
    [
        ("BRMB outgrows QLFX", SUPPORTED),
        ("QLFX outgrows BRMB", REFUTED),
        ("QLFX does not outgrow BRMB", SUPPORTED),
        ("Revenue grows more slowly than BRMB's", SUPPORTED),
        ("QLFX has a higher gross margin than Brambleworth Optics", SUPPORTED),
        ("Gross margin at BRMB is better than at QLFX", REFUTED),
        ("QLFX Services revenue grows faster than BRMB Products revenue", SUPPORTED),
        ("QLFX is bigger than BRMB", SUPPORTED),
        ("BRMB grows twice as fast as QLFX", UNKNOWN),
        ("QLFX has better management than BRMB", UNKNOWN),
    ],
)
def test_two_companies_are_each_measured_on_their_own_filings(own, rival, hypothesis, status):
    assert analysed(hypothesis, QLFX=own, BRMB=rival).status is status


@pytest.mark.parametrize(("year", "why"), [(None, "no data on BRMB"), (2023, "too far apart")])
def test_a_rival_without_figures_of_the_same_time_is_not_compared(own, year, why):
    theirs = [document(year, **RIVAL)] if year else []
    (finding,) = analysed("QLFX outgrows BRMB", QLFX=own, BRMB=theirs).findings
    assert finding.verdict.status is UNKNOWN and why in finding.verdict.explanation


def test_management_is_quoted_only_on_the_line_in_question():
    said = "Services revenue increased during the quarter, due mainly to more calibration plans."
    other = "Services cost of revenue increased due to the wages of our field engineers."
    filing = document(discussion=(other, f"It was a busy spring. {said}"))
    (quoted,) = commentary(
        [Item("revenue", "Services"), Item("revenue")], History.from_documents([filing])
    )
    assert quoted.quote == said == filing.text[quoted.start : quoted.end]
