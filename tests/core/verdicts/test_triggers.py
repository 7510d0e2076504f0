"""Lines as investors write them. Revenue is flat, Services is up 20%, and GM is 40%."""

import pytest

from core.filings.read import read_filing
from core.theses.thesis import Claim, Status
from core.theses.watch import LineKind, coverage
from core.verdicts.arithmetic import judge_by_arithmetic
from core.verdicts.lines.outside import Outside
from core.verdicts.lines.watching import watches
from core.verdicts.verdict import Pace, Reason
from tests.core.figures.harbor import SECOND_QUARTER, YEAR, claim, judge, read


def trigger(text):
    return Claim(id="t", text=text, is_trigger=True)


@pytest.mark.parametrize(
    ("text", "met"),
    [
        ("Sell if GM < 45% (pricing is gone) → exit", True),
        ("GM < 35%", False),
        ("Revenue growth under 5%, or the founder leaves", True),
        ("The founder leaves or revenue growth is under 5%", True),
        ("Services shrinks, or the founder leaves", None),
        ("Services shrinks and the dollar strengthens 10%", False),
        ("GM < 45% while morale falls", None),
        ("GM < 45% while Services grows", True),
        ("Services shrinks; GM < 45%", True),
        ("Services growth under 25% (sustained)", True),
        ("Services growth under 19% for two quarters", False),
        ("Gross margin compression below 45%", True),
        ("Services growth of 25-30%", True),
        ("Shares close below $120", None),
        ("Customers cut capex", None),
        ("Brunswick raises capex", None),
        ("Brunswick lifts gross margin above 30%", None),
        ("Competition cuts gross margin below 45%", True),
        ("Services market grows", None),
        ("Services share below 90%", None),
        ("Either Services shrinks or GM < 45%", True),
        ("Any of: Services shrinks, GM < 45%", True),
        ("What would worry me is GM under 45%", True),
        ("Services grows and gross margin is over 60%", None),
        ("Services grows and total gross margin is over 60%", False),
        ("Services growth ends", False),
        ("Net loss widens", False),
    ],
)
def test_a_trigger_is_met_not_met_or_untested(text, met):
    verdict = judge_by_arithmetic(trigger(text), read(SECOND_QUARTER))
    assert verdict.status.met is met
    assert bool(verdict.citations) or met is None


def test_a_claim_with_a_falsifier_inside_it_is_not_read_as_two_conditions():
    verdict = judge("GM holds above 30%; sell below 25%")
    assert (
        verdict.status is Status.UNKNOWN
        and "“sell below 25%” is a falsifier" in verdict.explanation
    )


def test_each_side_is_tested_on_its_own_period():
    verdict = judge_by_arithmetic(
        trigger("Revenue growth under 5% or FCF < 0"), read(SECOND_QUARTER)
    )
    assert (verdict.status.met, verdict.figure.period) == (True, "Q2 2025")


def test_a_run_that_holds_now_and_cannot_be_counted_gets_a_card():
    verdict = judge_by_arithmetic(trigger("GM < 90% for four quarters"), read(SECOND_QUARTER))
    assert verdict.reason.readable and "40" in verdict.explanation


@pytest.mark.parametrize(
    ("text", "falsifier"),
    [
        ("Gross margin is the moat", "Falls below 45%"),
        ("ZEPHYR gives them pricing power", "Gross margin under 45%"),
        ("Revenue grows 15% in FY26", "Growth under 5%"),
        ("Services is the quiet second growth leg", "Services sales grow less than 25%"),
    ],
)
def test_a_falsifier_is_tested_whatever_becomes_of_its_claim(text, falsifier):
    assert judge(text, falsifier).status is Status.POSSIBLY_INVALIDATED


def test_past_the_good_end_of_a_range_is_supported_with_a_note():
    verdict = judge("Services grows 10-15%")
    assert verdict.status is Status.SUPPORTED and "good end" in verdict.warnings[0].text
    assert judge("Services grows 25-30%").status is Status.WEAKENED
    assert judge("The tax rate stays between 40% and 50%").status is Status.WEAKENED


def test_a_yearly_rate_since_a_year_is_not_the_total():
    total = judge("Revenue grows since 2022", on=YEAR).figure.value
    yearly = judge("Revenue grows at least 1% a year since 2022", on=YEAR).figure.value
    assert float((1 + yearly / 100) ** 2) == pytest.approx(float(1 + total / 100))


def test_a_target_shows_its_level_and_the_pace_that_it_needs():
    progress = judge("Services reaches $720m a quarter by Q2 2027").progress
    assert (progress.figure.value, progress.target, progress.due) == (360e6, 720e6, "Q2 2027")
    assert progress.pace is Pace.BEHIND and "+41.4% a year" in progress.working
    assert judge("Services reaches $400m a quarter by Q2 2027").progress.pace is Pace.AHEAD


def test_a_year_that_has_begun_says_what_its_rest_needs():
    last_year = judge("Revenue grows in 2024", on=YEAR).figure
    whole = judge("Revenue > $1bn", on=YEAR).figure.value
    verdict = judge_by_arithmetic(
        claim("Revenue grows 15% in 2025"), read(SECOND_QUARTER), [read(YEAR)]
    )
    rest = (float(whole) * 1.15 - 2080e6) / (float(whole) - 1900e6) * 100 - 100
    assert last_year.period == "FY 2024" and verdict.reason is Reason.NOT_DUE
    assert float(verdict.progress.needed) == pytest.approx(rest)
    assert verdict.progress.pace is Pace.BEHIND and "H1 FY25 was +9.5%" in verdict.explanation


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("GM under 65% for two quarters running", LineKind.FIGURE),
        ("Op margin reaches 15% by FY27", LineKind.TARGET),
        ("They cut the full-year EPS guide", LineKind.GUIDANCE),
        ("Closes below $120", LineKind.PRICE),
        ("Trailing P/E over 40x", LineKind.PRICE),
        ("Stock trades under 25x forward earnings", LineKind.MANUAL),
        ("Hyperscaler capex keeps growing", LineKind.OTHER_COMPANY),
        ("Customers keep raising capex", LineKind.OTHER_COMPANY),
        ("Chandlers revenue keeps growing", LineKind.OTHER_COMPANY),
        ("The CFO leaves", LineKind.EVENT),
        ("The navy ends its contract", LineKind.EVENT),
        ("App Store economics survive the courts", LineKind.READING),
        ("Market share stays above 80%", LineKind.MANUAL),
        ("Revenue misses consensus", LineKind.MANUAL),
    ],
)
@pytest.mark.parametrize("filing", [SECOND_QUARTER, None], ids=["a filing", "no filing"])
def test_each_line_has_a_kind_and_shows_only_a_reading_that_runs(text, kind, filing):
    (watch,) = watches(
        claim(text), filing and read(filing), outside=Outside(groups={"chandlers": ["ROPE"]})
    )
    assert watch.kind is kind
    runs = kind in ("guidance", "figure", "target", "price") or text == "The CFO leaves"
    assert bool(watch.read_as) == runs and (watch.read_as or watch.why)


def test_a_segment_that_a_release_leaves_out_is_not_another_company():
    release = b"Harbor Marine reports third quarter 2025 results\n\nRevenue was $90 million.\n"
    (watch,) = watches(claim("Marinas gross margin stays above 30%"), read_filing(release, "r.txt"))
    assert watch.kind is not LineKind.OTHER_COMPANY


def test_a_release_that_gives_only_the_quarters_cash_flow_is_judged_on_that():
    release = (
        b"Harbor Marine reports third quarter 2025 results\n\n"
        b"Results for the quarter ended September 30, 2025.\n\n"
        b"Free cash flow was $150 million, down 14% year over year.\n"
    )
    line = trigger("Free cash flow is down more than 10% y/y")
    assert judge_by_arithmetic(line, read_filing(release)).status.met


def test_coverage_counts_the_lines_that_arithmetic_settles():
    found = watches(claim("GM above 30%", "GM below 20%", "The CFO leaves"), read(SECOND_QUARTER))
    assert coverage(found) == "Thesis watches 3 of these 3 by itself."
    assert found[0].today.shown == "40.0%"


def test_a_joined_trigger_shows_the_figure_of_each_side():
    verdict = judge_by_arithmetic(trigger("GM < 45% while Services grows"), read(SECOND_QUARTER))
    assert verdict.figure.shown == "40.0%"
    assert "Services revenue growth y/y > 0%: yes, at +20.0%." in [w.text for w in verdict.warnings]


@pytest.mark.parametrize(
    ("filing", "text", "said"),
    [
        ("nvda-10-q-2025-08-27", "Compute operating margin below 70%", "not be the same business"),
        ("tsla-10-q-2025-07-24", "Automotive sales fall 15%+", "Automotive sales revenue"),
        ("nflx-10-q-2025-07-18", "EMEA grows faster than UCAN ex-FX", "EMEA ex-FX revenue"),
    ],
)
def test_names_that_are_nearly_the_same_are_kept_apart(shared, filing, text, said):
    document = read_filing((shared / "filings" / f"{filing}.html").read_bytes())
    verdict = judge_by_arithmetic(trigger(text), document)
    assert said in " ".join([verdict.explanation, *(one.text for one in verdict.warnings)])
