import pytest

from core.theses.thesis import Claim
from core.verdicts.arithmetic import judge_by_arithmetic
from core.verdicts.lines.watching import watches
from tests.core.figures.harbor import claim
from tests.support.outlooks import SPRING, SUMMER, release, year

Q1, Q2 = release(1, *SPRING), release(2, *SUMMER)
WITHDRAWN = release(2, "We are withdrawing our full year 2025 guidance.")


def judge(*texts, on=Q2, earlier=(Q1,)):
    return judge_by_arithmetic(claim(*texts), on, earlier)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("FY25 revenue guide stays above $4bn", "weakened"),
        ("Revenue guide is above $900m", "supported"),
        ("They guide Q3 revenue below $1bn", "supported"),
        ("They cut the full-year revenue guide", "supported"),
        ("Revenue guide is cut by more than 10%", "weakened"),
        ("Adjusted EPS guide is raised by at least $0.20", "supported"),
        ("GAAP EPS guide goes up", "weakened"),
        ("EPS guidance is at least maintained", "supported"),
        ("Capex guidance is narrowed", "supported"),
        ("No guidance cut", "weakened"),
        ("The full-year revenue guide is cut by no more than 1%", "weakened"),
        ("The full-year revenue guide is cut by no more than 20%", "supported"),
        ("The full-year revenue guide is raised by less than 5%", "weakened"),
        ("Revenue beats the midpoint of guidance by less than 20%", "weakened"),
        ("Q3 revenue guide is above $5bn or below $1bn", "supported"),
        ("Short thesis: they cut the full-year revenue guide", "supported"),
        ("Operating EPS guide is raised by at least $0.20", "supported"),
        ("Revenue clears the high end of the guide", "weakened"),
        ("Revenue beats the top of the guide", "weakened"),
        ("Revenue lands within guidance", "supported"),
        ("Gross margin meets guidance", "weakened"),
        ("Revenue grows 5% or more and guidance is not withdrawn", "supported"),
        ("guide(year(revenue)) < prior_guide(year(revenue))", "supported"),
    ],
)
def test_a_line_on_a_guide_gets_a_cited_verdict(text, status):
    verdict = judge(text)
    assert (verdict.status, verdict.by) == (status, "arithmetic"), verdict.explanation
    texts = {one.digest: one.text for one in (Q1, Q2)}
    assert verdict.citations
    assert all(texts[c.filing][c.start : c.end] == c.quote for c in verdict.citations)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("EPS guide goes up", "ambiguous"),  # GAAP is kept, and adjusted is raised.
        ("They raise guidance", "ambiguous"),
        ("Revenue misses guidance", "ambiguous"),  # Inside the range, under its midpoint.
        ("FCF guidance is not cut", "needs_reading"),
        ("Q3 revenue guide is raised", "needs_reading"),
        ("FY26 revenue guide is above $4bn", "needs_reading"),
        ("FY25 revenue beats guidance", "not_due"),
        ("Acme cuts its revenue guidance", "needs_reading"),
    ],
)
def test_in_doubt_there_is_no_verdict(text, reason):
    verdict = judge(text)
    assert (verdict.status, verdict.reason) == ("unknown", reason), verdict.explanation


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Comps are guided flat or better", "weakened"),
        ("They guide comps down more than 2%", "supported"),
        ("Comps guided down more than 2%", "supported"),
        ("Comps guided to fall more than 8%", "weakened"),
    ],
)
def test_a_figure_that_is_guided_to_move_is_no_revision(text, status):
    on = release(2, "For the full year 2025, we expect comparable sales to be down 3% to 5%.")
    assert judge(text, on=on, earlier=()).status == status


def test_silence_is_never_taken_for_no_cut():
    assert judge("Guidance is not cut", on=release(2)).status == "unknown"
    assert judge("Guidance is not cut", earlier=()).status == "unknown"


def test_a_falsifier_borrows_its_claims_subject():
    assert judge("Revenue grows", "Guidance is cut").status == "possibly_invalidated"
    assert judge("Adjusted EPS guide goes up", "Guidance is cut").status == "supported"


def test_a_withdrawal_is_of_every_guide():
    verdict = judge("FY EPS guide holds", "It is withdrawn", on=WITHDRAWN)
    assert verdict.status == "possibly_invalidated"
    assert judge("Revenue guide is not cut", on=WITHDRAWN).status == "weakened"


def test_a_threshold_inside_the_range_goes_by_the_midpoint_and_says_so():
    verdict = judge("FY revenue guide is above $3.82bn")
    assert verdict.status == "supported"
    assert "midpoint" in verdict.warnings[0].text


def test_guided_growth_is_worked_out_from_a_guided_amount():
    outlook = (
        "For the second quarter of 2026, we expect revenue of $1,090 million to $1,110 million."
    )
    verdict = judge(
        "Q2 guide implies revenue growth above 12%", on=release(1, outlook, year=2026), earlier=[Q2]
    )
    assert (verdict.status, verdict.figure.value) == ("weakened", 10)


def test_a_line_is_watched_as_guidance_before_any_filing_is_held():
    (watch,) = watches(Claim(id="guide", text="They cut the full-year EPS guide"))
    assert watch.kind == "guidance"
    assert "is cut" in watch.read_as


def test_a_target_has_the_guide_for_its_period_beside_it():
    assert judge("Revenue reaches $4.5bn in FY25").progress.guide.range.low == 3_800_000_000
    assert judge("Revenue reaches $4.5bn by FY27").progress.guide is None
    adjusted = release(2, year("adjusted EPS", "$4.70 to $4.90"))
    assert judge("EPS is at least $5 in FY25", on=adjusted, earlier=()).progress.guide is None


def test_a_later_release_is_never_the_guide_before():
    assert judge("They raise the full-year revenue guide", on=Q1, earlier=(Q2,)).status == "unknown"
