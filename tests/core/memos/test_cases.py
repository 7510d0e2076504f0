import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import BadInput
from core.filings.citation import Citation
from core.guidance.guide import Guide, Range
from core.memos.analysis.ahead import Guided
from core.memos.analysis.cases import Today, valued
from core.memos.memo import Basis, Case
from core.memos.outline import Source
from core.memos.planning.cases import read_cases, split_cases
from core.memos.prose.quoting import quoted
from core.memos.prose.sources import Sources
from core.theses.thesis import Claim
from core.verdicts.arithmetic import judge_by_arithmetic
from tests.core.figures.harbor import SECOND_QUARTER, read

BASE = Case(name="base", growth=12, margin=20, multiple=25)
TODAY = Today(
    revenue=1000,
    unit="usd",
    period="FY25",
    shares=100,
    growth=5,
    margins={Basis.NET: 10},
    multiples={},
    tax_rate=25,
    net_debt=500,
    citations=(),
)


@pytest.mark.parametrize(
    "text",
    [
        "base: growth 12%, net margin 20%, multiple 25x",
        "Base case 12% growth, 20% margin and a 25x multiple",
        "base: 12%/20%/25x",
        "BASE = revenue grows 12% a year, margins of 20%, P/E 25",
        "base (25 times earnings, 20% net margin, 12% revenue growth)",
    ],
)
def test_a_case_is_read_however_it_is_written(text):
    assert [one.model_dump() for one in read_cases([text])] == [BASE.model_dump()]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("base: growth 12%, gross margin 60%, 25x", "needs a profit"),
        ("base: EBITDA margin 30%, P/E 20", "different profits"),
        ("base: growth 1200%", "growth of"),
        ("base: growth 5%, growth 6%", "growth of"),
        ("rosy: growth 12%", "was not read as a case"),
    ],
)
def test_a_case_that_is_not_clear_is_refused(text, cause):
    with pytest.raises(BadInput, match=cause):
        read_cases([text])


def test_a_hypothesis_that_only_uses_the_words_has_no_case():
    text = "The installed base grows 10% and the bull case is intact"
    assert split_cases(text) == (text, ())


@pytest.mark.parametrize(
    ("basis", "value"),
    [(Basis.NET, 56), (Basis.CASH, 56), (Basis.OPERATING, 42), (Basis.EBITDA, 51)],
)
def test_each_basis_comes_to_a_value_a_share(basis, value):
    assert valued(BASE.but(basis=basis), TODAY, 12, []).value == pytest.approx(value)


@pytest.mark.parametrize(
    ("case", "note"),
    [(BASE.but(multiple=None), "needs a multiple"), (BASE.but(margin=-5), "has no profit")],
)
def test_a_case_that_cannot_be_worked_out_says_why(case, note):
    notes = []
    assert valued(case, TODAY, 12, notes) is None and note in notes[0]


@given(st.integers(0, 12), st.integers(0, 12))
def test_a_long_quotation_keeps_its_point_and_ends_with_a_sentence(before, after):
    filler, point = "The weather was mild in most of our regions. ", "Tariffs cost us two points. "
    text = (filler * before + point + filler * after).strip()
    passage = Citation(filing="f", quote=text, start=0, end=len(text), section="", context="")
    said = quoted(passage, Sources({"f": Source(text="10-Q")}), "tariffs").text
    assert point.strip() in said and said.endswith(".”")


@pytest.mark.parametrize(
    ("text", "growth"),
    [("bear: sales shrink 5% a year, 18x", -5), ("bear: flat sales", 0), ("bull: +9% top line", 9)],
)
def test_growth_in_plain_words(text, growth):
    assert read_cases([text])[0].growth == growth


def test_a_quotation_keeps_the_heading_that_says_whose_it_is():
    text = f"Middle Market. {'The weather was mild in most regions. ' * 20}Tariffs cost two points."
    passage = Citation(filing="f", quote=text, start=0, end=len(text), section="", context="")
    said = quoted(passage, Sources({"f": Source(text="10-Q")}), "tariffs").text
    assert said == "“Middle Market. … Tariffs cost two points.”"


@pytest.mark.parametrize(("low", "high", "breaks"), [(12, 13, True), (13, 16, False)])
def test_a_guide_is_against_a_line_only_if_all_of_its_range_is(low, high, breaks):
    claim = Claim(id="c", text="Operating margin stays above 14%")
    (check,) = judge_by_arithmetic(claim, read(SECOND_QUARTER), ()).checks
    guide = Guide(
        measure="operating_margin",
        label="Operating margin",
        period="FY 2025",
        range=Range(low=low, high=high),
        unit="percent",
        citations=(),
    )
    assert Guided(name="", path="", range="", citations=(), guide=guide).breaks(check) is breaks
