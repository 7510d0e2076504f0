from collections.abc import Sequence

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.claims.grammar.lexicon import lexicon
from core.figures import caution
from core.figures.caution import CautionKind
from core.filings.read import read_filing
from core.formulas import tree
from core.theses.thesis import Status
from core.verdicts.arithmetic import (
    judge_by_arithmetic,
    no_longer_reported,
    read_as,
    warm,
)
from core.verdicts.verdict import Judge, Reason
from evals.accuracy.reading import strip_tags
from evals.cases import load_cases, score
from tests.core.figures.harbor import SECOND_QUARTER, YEAR, YEAR_EARLIER, claim, judge, read
from tests.core.formulas.test_parser import CONDITIONS
from tests.support.company import report


def test_a_supported_claim_shows_its_arithmetic_both_thresholds_and_the_room():
    verdict = judge("Services keeps compounding at double digits y/y.", "Growth slows to below 8%")
    own, falsifier = verdict.checks
    assert (verdict.status, verdict.by, verdict.warnings) == (
        Status.SUPPORTED,
        Judge.ARITHMETIC,
        (),
    )
    assert (verdict.figure.period, verdict.figure.working) == ("Q2 2025", "360 / 300 − 1 = +20.0%")
    assert (own.read_as, own.bound) == ("Services revenue growth y/y ≥ 10%", "≥ 10%")
    assert (falsifier.bound, falsifier.room, falsifier.nearness) == ("< 8%", "12.0 points", 0.6)


def test_every_citation_is_the_exact_row_with_its_headings():
    document = read(SECOND_QUARTER)
    citations = judge("Services GM stays above 72%").citations
    assert [each.quote for each in citations] == [
        "Services 360 300 690 590",
        "Services 90 84 175 165",
    ]
    assert all(document.text[each.start : each.end] == each.quote for each in citations)
    assert all("Three Months Ended" in each.context for each in citations)


def test_a_claim_that_fails_without_meeting_a_falsifier_is_weakened():
    assert judge("Revenue grows 5%+", "Revenue falls more than 3%").status is Status.WEAKENED


def test_a_met_falsifier_is_named_and_its_figure_leads():
    verdict = judge(
        "Revenue is flat or better",
        "Operating cash flow turns negative",
        "FCF is down more than 10%",
    )
    assert (verdict.status, verdict.falsifier) == (
        Status.POSSIBLY_INVALIDATED,
        "FCF is down more than 10%",
    )
    assert (verdict.figure.period, verdict.figure.shown) == ("H1 2025", "−20.0%")
    assert "Free cash flow was taken as operating cash flow less capex." in [
        one.text for one in verdict.warnings
    ]


def test_a_measurable_falsifier_can_invalidate_a_qualitative_claim():
    assert (
        judge("Customers love us", "Total revenue fails to grow").status
        is Status.POSSIBLY_INVALIDATED
    )
    unmet = judge("Customers love us", "Total revenue falls 10% or more")
    assert (unmet.reason, unmet.by, len(unmet.checks)) == (Reason.NEEDS_READING, None, 1)


def test_an_untested_falsifier_is_listed():
    verdict = judge("Services grows", "A regulator caps service fees")
    assert (verdict.status, verdict.untested) == (
        Status.SUPPORTED,
        ("A regulator caps service fees",),
    )
    assert verdict.warnings[0].kind is CautionKind.UNTESTED


def test_weakened_is_not_said_where_an_unread_threshold_may_have_been_crossed():
    verdict = judge("Revenue grows 10%+", "Revenue undergoes a wobble of 2%")
    assert (verdict.status, verdict.reason) == (Status.UNKNOWN, Reason.NEEDS_READING)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("Greater China is growing again", "Year to date points the other way: −4.2%"),
        ("China grows 5%", "“China” was read as “Greater China”."),
        (
            "Services grows despite the weather",
            "Only the figure was tested, not “despite the weather”.",
        ),
        ("Margins stay above 10%", "gives the same verdict"),
    ],
)
def test_warns_of_what_a_reviewer_should_know(text, warning):
    assert any(warning in each.text for each in judge(text).warnings)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Brunswick revenue grows 5%", Reason.NOT_DISCLOSED),
        ("Inventory is down y/y", Reason.NOT_DISCLOSED),
        ("Q3 revenue tops $1bn", Reason.NOT_DUE),
        ("Boat units grow 5%", Reason.NEEDS_READING),
        ("Management allocates capital well", Reason.NEEDS_READING),
        ("Brunswick's problem: revenue grows 5%", Reason.NOT_DISCLOSED),
        ("Leisure operating income grows 10%", Reason.AMBIGUOUS),
        ("Margins stay above 20%", Reason.AMBIGUOUS),
        ("Cash stays above $400m", Reason.AMBIGUOUS),
        ("Revenue stays above €500m", Reason.AMBIGUOUS),
        ("Revenue stays above 900", Reason.AMBIGUOUS),
    ],
)
def test_says_why_it_cannot_tell(text, reason):
    verdict = judge(text)
    assert (verdict.status, verdict.reason, verdict.by) == (Status.UNKNOWN, reason, None)


@pytest.mark.parametrize(
    ("text", "figure"),
    [
        ("Harborlight keeps gross margin above 35%", "40.0%"),
        ("Services is the engine: gross margin stays above 70%", "75.0%"),
        ("Services shines, up 10% or more", "+20.0%"),
        ("Pricing lifts gross margin above 35%", "40.0%"),
        ("Leisure losses narrow", "+$5M"),
    ],
)
def test_the_words_around_a_claim_say_whose_figure_it_is(text, figure):
    verdict = judge(text)
    assert (verdict.status, verdict.figure.shown) == (Status.SUPPORTED, figure)


def test_a_falsifier_that_could_be_the_segments_or_the_companys_is_tested_only_if_both_agree():
    assert judge("Services grows", "Gross margin falls below 60%").untested
    assert not judge("Services grows", "Gross margin falls below 30%").untested


def test_a_falsifier_with_no_subject_takes_the_segment_that_a_qualitative_claim_names():
    verdict = judge("Services is the jewel", "Growth slows below 10%")
    assert verdict.checks[0].read_as == "Services revenue growth y/y < 10%"


def test_a_streak_needs_every_period():
    falsifier = "Greater China declines for two quarters in a row"
    assert not judge("Revenue holds", falsifier).checks[-1].holds
    assert judge("Services grows for two straight quarters").status is Status.SUPPORTED
    assert judge("Services grows for three straight quarters").reason is Reason.AMBIGUOUS


def test_hardware_is_read_as_products_with_a_warning():
    verdict = judge_by_arithmetic(
        claim("services will keep outgrowing hardware"), read_filing(report())
    )
    assert verdict.status is Status.SUPPORTED
    assert caution.renamed("hardware", "Products") in verdict.warnings


@pytest.mark.parametrize("strip", [False, True])
def test_tags_make_no_difference_to_the_verdict(strip):
    data = strip_tags(report()) if strip else report()
    verdict = judge_by_arithmetic(claim("Services GM stays above 72%", "< 70%"), read_filing(data))
    assert (verdict.status, verdict.figure.shown) == (Status.POSSIBLY_INVALIDATED, "69.9%")


def test_earlier_filings_are_not_opened_unless_needed():
    class Counted(Sequence):
        opened = 0

        def __len__(self):
            return 2

        def __getitem__(self, place):
            self.opened += 1
            return read((YEAR, YEAR_EARLIER)[place])

    earlier = Counted()
    judge_by_arithmetic(claim("Revenue grows", "EPS falls"), read(SECOND_QUARTER), earlier)
    assert earlier.opened == 0
    verdict = judge_by_arithmetic(claim("Inventory is down y/y"), read(SECOND_QUARTER), earlier)
    assert verdict.status is Status.WEAKENED


def test_a_filing_without_figures_decides_nothing():
    warm()
    document = read_filing(b"The board met on Tuesday and elected a new chair.")
    assert judge_by_arithmetic(claim("Revenue grows"), document).status is Status.UNKNOWN


def test_a_stored_formula_that_no_longer_parses_costs_only_its_claim():
    verdict = judge("Revenue grows", test="revenue >")
    assert verdict.reason is Reason.NEEDS_READING
    assert "a figure is missing" in verdict.explanation


def test_notices_a_line_that_is_no_longer_reported():
    document, baselines = read(SECOND_QUARTER), [read(YEAR)]
    warning = no_longer_reported(claim("Charters revenue grows"), document, baselines)
    assert warning.startswith("Charters revenue is no longer reported: the 10-K for FY24")
    assert no_longer_reported(claim("Services grows"), document, baselines) is None


def test_with_a_filing_a_name_that_it_lacks_is_left_to_a_reader():
    assert read_as(
        claim("Submarines grow 10%", "Total revenue declines"), read(SECOND_QUARTER)
    ) == (
        None,
        "Revenue growth y/y < 0%",
    )


_WORDS = [
    *(
        phrase.strip().replace("*", "")
        for said in lexicon()["kinds"].values()
        for phrase in said.split("|")[:2]
    ),
    *[
        "Services",
        "revenue",
        "GM",
        "FCF",
        "net loss",
        "10%",
        "-3%",
        "$1bn",
        "0",
        "200bps",
        "2x",
        "5-7%",
    ]
    * 8,
    *[
        "mid-teens",
        "a third",
        "doubles",
        "Q2",
        "FY25",
        "two quarters in a row",
        "(",
        ")",
        ",",
        ":",
        "/",
    ]
    * 2,
]


@settings(max_examples=400)
@given(
    st.lists(st.lists(st.sampled_from(_WORDS), max_size=7).map(" ".join), min_size=1, max_size=2)
)
def test_any_jumble_of_known_words_gets_a_verdict_that_is_cited_or_unknown(texts):
    verdict = judge(*texts)
    assert bool(verdict.citations) if verdict.reason is None else verdict.status is Status.UNKNOWN


@given(st.text(max_size=60), st.text(max_size=30))
def test_any_text_gets_a_verdict(text, falsifier):
    assert judge(text, falsifier).status in Status


@given(CONDITIONS)
def test_a_test_and_its_opposite_are_never_both_supported(node):
    states = {judge("It is so", test=tree.write(each)).status for each in (node, tree.negate(node))}
    assert states in ({Status.UNKNOWN}, {Status.SUPPORTED, Status.WEAKENED})


@pytest.mark.parametrize("strip", [False, True])
def test_decides_the_labelled_claims_on_three_real_filings(shared, strip):
    names = ("aapl-10-q-2025-08-01.html", "tsla-10-q-2025-07-24.html", "BuckleInc.8-K.EX99.1.html")
    files = {name: (shared / "filings" / name).read_bytes() for name in names}
    documents = {
        name: read_filing(strip_tags(data) if strip else data) for name, data in files.items()
    }
    cases = [case for case in load_cases(shared) if case.filing.name in names]
    total = score(
        [(case, judge_by_arithmetic(case.claim, documents[case.filing.name])) for case in cases]
    )
    assert total.coverage >= 0.85
    assert total.right == total.decided
    assert total.figures_right == total.measurable_decided


@pytest.mark.parametrize(
    ("text", "falsifier"),
    [
        ("Running +HSD", "Running revs decline"),
        ("Contract sales > $1bn", "< $500m"),
        ("Management fees grow", "Fees decline"),
        ("Fleet revenue is flat or better", "Fleet revenue grows 5%"),
        ("LatAm revs: teens growth", "Growth < 5%"),
        ("Kayaks: revenue is flat or better", "Revenue is flat"),
        ("Kayaks keep gross margin above 30%", "GM < 45%"),
        ("Marine revenue is flat or better", "Marine revenue is flat"),
        ("Leisure Racing revenue grows", "Leisure Racing revenue declines"),
    ],
)
def test_a_part_that_the_filing_lacks_is_never_taken_for_the_company_or_for_a_larger_part(
    text, falsifier
):
    verdict = judge(text, falsifier)
    assert (verdict.status, verdict.checks) == (Status.UNKNOWN, ())


def test_weakened_is_not_said_where_a_falsifier_with_a_band_was_not_matched():
    assert judge("Revenue grows 10%+", "Turnover down DD").status is Status.UNKNOWN


def test_a_filing_with_no_accounts_does_not_disclose_a_measure_that_it_only_mentions():
    document = read_filing(
        b"The board adopted a bonus plan that is tied to gross margin and revenue."
    )
    assert (
        judge_by_arithmetic(claim("Gross margin stays above 70%"), document).reason
        is Reason.NOT_DISCLOSED
    )


def test_growth_is_not_decided_on_figures_too_rough_to_tell():
    text = b"Q2 2025 revenue was $3.0 billion, compared with $2.8 billion a year ago."
    verdicts = [
        judge_by_arithmetic(claim(f"Revenue grows {rate}%+"), read_filing(text)) for rate in (7, 15)
    ]
    assert [(each.status, each.reason) for each in verdicts] == [
        (Status.UNKNOWN, Reason.AMBIGUOUS),
        (Status.WEAKENED, None),
    ]


def test_a_filing_that_names_no_period_gets_no_date():
    verdict = judge_by_arithmetic(
        claim("Revenue grows 10%+"), read_filing(b"Revenue increased 12% year over year.")
    )
    assert (verdict.status, verdict.figure.period) == (Status.SUPPORTED, "the period reported")


def test_a_fourth_quarter_is_the_year_less_nine_months_unless_a_business_was_sold():
    nine = SECOND_QUARTER.replace("June 30", "September 30").replace("Six Months", "Nine Months")
    nine = nine.replace("2024", "2023").replace("2025", "2024")
    year = judge("Revenue > $1bn", on=YEAR).figure.value
    asked = claim("Q4 revenue tops $1bn")
    verdict = judge_by_arithmetic(asked, read(YEAR), [read(nine)])
    assert verdict.figure.value == year - 2_080_000_000 and len(verdict.citations) == 2
    sold = YEAR.replace(
        "Net income |", "Income from discontinued operations | 9 | 8 | 7\nNet income |", 1
    )
    assert judge_by_arithmetic(asked, read(sold), [read(nine)]).status is Status.UNKNOWN
