import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.claims.horizon import Timing
from core.claims.splitting import claims_in
from core.errors import BadInput
from core.memos.memo import Company
from core.memos.planning.hypothesis import cleaned
from core.memos.planning.plan import Data
from core.memos.planning.terms import horizon_in, read_horizon
from core.memos.planning.tickers import read_line, tickers_in
from tests.support.memos import OUTGROWS, TODAY, planned

QLFX = Company(ticker="QLFX", name="Quillfeather Instruments, Inc.")
BRMB = Company(ticker="BRMB", name="Brambleworth Optics Corp.")


@pytest.mark.parametrize(
    ("hypothesis", "expected"),
    [
        ("Revenue grows and margins expand", ["Revenue grows", "margins expand"]),
        ("Cloud grows, ads stall, but EPS rises", ["Cloud grows", "ads stall", "EPS rises"]),
        (
            "U.S. revenue falls. Costs rise; EPS drops",
            ["U.S. revenue falls", "Costs rise", "EPS drops"],
        ),
        ("Revenue will grow and exceed $1bn", ["Revenue will grow", "Revenue will exceed $1bn"]),
        (
            "Gross margin stays above 45% and revenue doubles by FY27",
            ["Gross margin stays above 45%", "revenue doubles by FY27"],
        ),
        (
            "Cloud grows double digits, EPS keeps rising, and gross margin reaches 50% by FY27",
            ["Cloud grows double digits", "EPS keeps rising", "gross margin reaches 50% by FY27"],
        ),
        ("I think that cloud grows because prices rise", ["cloud grows", "prices rise"]),
        (
            "Revenue outgrows research and development, while margins fall",
            ["Revenue outgrows research and development", "margins fall"],
        ),
    ],
)
def test_a_compound_hypothesis_is_split_into_its_claims(hypothesis, expected):
    assert claims_in(hypothesis) == expected


@pytest.mark.parametrize(
    "hypothesis",
    [
        "Research and development grows faster than revenue",
        "The tax rate stays between 14% and 17%",
        "It is not true that revenue grows and margins expand",
        "Either revenue grows or margins expand",
        "If tariffs rise, margins fall",
        "Gross margin reaches 45% and revenue doubles by FY27",
        "Cloud grows as fast as revenue does",
    ],
)
def test_what_is_claimed_as_one_stays_whole(hypothesis):
    assert claims_in(hypothesis) == [hypothesis]


def test_a_measurable_claim_is_wrong_if_its_opposite_is_true():
    (one,) = planned(OUTGROWS)
    assert one.data is Data.FIGURES
    assert one.claim.falsifiers[0].test == (
        'growth(revenue("Services")) <= growth(revenue("Products"))'
    )


@pytest.mark.parametrize(
    ("hypothesis", "data", "tense"),
    [
        ("Revenue grew", Data.FIGURES, None),
        ("Revenue will keep growing", Data.FIGURES, Timing.THROUGHOUT),
        ("Revenue will not keep growing", Data.FIGURES, Timing.SOMETIME),
        ("Gross margin tops 50% by 2027", Data.FIGURES, Timing.BY),
        ("Its laboratories trust the brand", Data.PASSAGES, None),
        ("The stock will reach $120", Data.PRICES, Timing.SOMETIME),
    ],
)
def test_the_plan_chooses_each_claims_data_and_notes_its_tense(hypothesis, data, tense):
    (one,) = planned(hypothesis)
    assert (one.data, one.horizon and one.horizon.timing) == (data, tense)


def test_a_claim_that_names_no_company_is_made_of_each():
    assert [one.ticker for one in planned("Revenue grows", QLFX, BRMB)] == ["QLFX", "BRMB"]
    assert [one.ticker for one in planned("Revenue grows at BRMB", QLFX, BRMB)] == ["BRMB"]
    assert [one.ticker for one in planned("Revenue grows", QLFX, BRMB.but(peer=True))] == ["QLFX"]


def test_a_clause_that_names_no_company_goes_on_about_the_last_one():
    claims = planned("BRMB outgrows QLFX, and its gross margin stays above 70%", QLFX, BRMB)
    assert [(one.ticker, one.rival) for one in claims] == [("BRMB", "QLFX"), ("BRMB", None)]


@pytest.mark.parametrize(
    ("line", "tickers", "hypothesis"),
    [
        ("QLFX services grow", ("QLFX",), "services grow"),
        ("qlfx EPS grows", ("QLFX",), "EPS grows"),
        ("MSFT, ORCL margins rise horizon:2y --risk low", ("MSFT", "ORCL"), "margins rise"),
        ("NVDA HBM sales grow", ("NVDA",), "HBM sales grow"),
        ("NVDA outgrows QLFX", ("NVDA",), "NVDA outgrows QLFX"),
        ("BRK.B's float grows", ("BRK.B",), "BRK.B's float grows"),
        ("$AI revenue grows", ("AI",), "revenue grows"),
        ("AI demand grows", (), "AI demand grows"),
        ("cash grows", (), "cash grows"),
    ],
)
def test_a_word_is_a_ticker_only_where_it_could_be_nothing_else(line, tickers, hypothesis):
    read = read_line(line, ["QLFX"])
    assert (read.tickers, read.hypothesis) == (tickers, hypothesis)


@pytest.mark.parametrize(
    ("hypothesis", "tickers"),
    [
        ("NVDA outgrows AMD", ["AMD"]),
        ("gross margin is higher than AMD", ["AMD"]),
        ("Gaming grows faster than AMD's Gaming", ["AMD"]),
        ("Gaming outgrows OEM", []),
        ("Revenue grows faster than EPS", []),
        ("Revenue grows faster than SG&A", []),
    ],
)
def test_capitals_after_a_comparison_are_a_rival_unless_they_could_be_a_line(hypothesis, tickers):
    assert tickers_in(hypothesis, []) == tickers


def test_a_known_company_is_found_by_name_but_not_in_an_ordinary_word():
    known = [Company(ticker="COST", name="Target Practice Inc."), BRMB]
    assert tickers_in("Revenue outgrows cost and target practice", known) == []
    assert tickers_in("It outgrows Brambleworth Optics and $msft", known) == ["BRMB", "MSFT"]


@pytest.mark.parametrize(("text", "months"), [("6m", 6), ("2 years", 24), ("3q", 9), ("18", 18)])
def test_a_horizon_is_read_in_months(text, months):
    assert read_horizon(text) == months


@pytest.mark.parametrize("text", ["0", "9y", "soon", "-1y", "²"])
def test_a_horizon_out_of_range_is_refused(text):
    with pytest.raises(BadInput, match="6m or 2y"):
        read_horizon(text)


def test_a_year_that_has_passed_is_a_period_and_not_a_horizon():
    assert horizon_in("Revenue grew in 2024, and doubled by 2024", TODAY) is None
    assert horizon_in("Revenue grows over the next two years", TODAY) == 24
    assert horizon_in("Revenue grows; GM tops 50% by 2027", TODAY) == 29


def test_a_view_on_trading_is_taken_out_and_refused_if_it_is_all_there_is():
    assert cleaned("Buy QLFX because services outgrow products") == (
        "services outgrow products",
        True,
    )
    for hypothesis in ("QLFX is a strong buy", "Should we sell?"):
        with pytest.raises(BadInput, match="no advice"):
            cleaned(hypothesis)


WORDS = "QLFX BRMB's revenue and , will not both neither nor than grows if by 2030 $5 ? ; ( é the"


@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4), max_size=12).map(" ".join))
def test_any_text_is_either_refused_or_planned(text):
    try:
        hypothesis, _ = cleaned(read_line(text, ["QLFX"]).hypothesis)
    except BadInput:
        return
    ids = [one.claim.id for one in planned(hypothesis, QLFX, BRMB)]
    assert ids and len(ids) == len(set(ids))
