from dataclasses import replace

from core.answers.risks import risks_asked
from core.claims.questions import Question
from core.evidence.changes.risks import added_and_dropped, risk_changes, updated
from core.history.series import History
from tests.core.evidence.harbor import depots, filing

STEEL = (
    "# We depend on two mills for our steel.",
    "Either mill could stop supplying us. Replacing one would take many months.",
)
STEEL_RETITLED = ("# Our raw metal comes from very few places.", STEEL[1])
STRIKE = (
    "# A strike at our Dover plant could halt production.",
    "Most workers there belong to a union. Its agreement with us ends next spring.",
)
TARIFFS = (
    "# New tariffs on imported heating elements raise our costs.",
    "Duties on parts from abroad doubled this year. We may be unable to pass them on.",
)
CLAIMS = {
    "trade": "Tariffs do not dent margins.\nDuties force a price rise",
    "labor": "Labor relations stay calm.\nWorkers strike",
    "cloud": "The recipe app gains subscribers.",
}


def report(form, *risks):
    blocks = [block for risk in risks for block in risk]
    return filing(
        ("mda", "Discussion", *depots(20)),
        ("risk_factors", "Risk Factors", "# Risks Related to Our Business", *blocks),
        form=form,
    )


def changes(document, *baselines):
    return [(c.claim, c.kind, c.title) for c in risk_changes(document, baselines, CLAIMS)]


def test_added_and_dropped_risks_are_named_for_the_claims_that_they_bear_on():
    now, before = report("10-K", STEEL, TARIFFS), report("10-K", STEEL, STRIKE)
    assert changes(now, before) == [
        ("trade", "added", TARIFFS[0][2:]),
        ("labor", "dropped", STRIKE[0][2:]),
    ]
    added, dropped = (change.citation for change in risk_changes(now, [before], CLAIMS))
    assert (added.filing, dropped.filing) == (now.digest, before.digest)
    assert dropped.quote == before.text[dropped.start : dropped.end]


def test_a_threat_to_revenue_does_not_bear_on_every_claim_about_revenue():
    loss = ("# Losing a distributor would reduce our revenue.", "A few of them buy most kettles.")
    now, before = report("10-K", STEEL, loss), report("10-K", STEEL)
    claims = {"app": "Recipe app revenue grows.", "all": "Revenue grows."}
    assert [change.claim for change in risk_changes(now, [before], claims)] == ["all"]


def test_a_title_may_run_into_its_text():
    run_in = (f"Our Workers at the Dover Plant May Strike – {STRIKE[1]}",)
    found = changes(report("10-K", STEEL, run_in), report("10-K", STEEL))
    assert found == [("labor", "added", "Our Workers at the Dover Plant May Strike")]


def test_a_quarterly_update_drops_nothing():
    found = changes(report("10-Q", TARIFFS), report("10-K", STEEL, STRIKE))
    assert found == [("trade", "added", TARIFFS[0][2:])]


def test_a_risk_added_last_quarter_is_not_added_again():
    baselines = report("10-Q", TARIFFS), report("10-K", STEEL)
    assert changes(report("10-Q", TARIFFS), *baselines) == []


def test_one_quarter_is_compared_with_another():
    added = ("trade", "added", TARIFFS[0][2:])
    assert changes(report("10-Q", TARIFFS), report("10-Q")) == [added]
    assert changes(report("10-Q", TARIFFS), report("10-Q", STRIKE)) == [
        added,
        ("labor", "dropped", STRIKE[0][2:]),
    ]


def test_a_years_list_is_not_news_against_a_quarters_few_updates():
    assert changes(report("10-K", *[STEEL] * 10, STRIKE), report("10-Q", TARIFFS)) == []


def test_nothing_is_added_without_risks_to_compare():
    assert changes(report("10-K", STEEL, STRIKE), report("10-K")) == []
    assert changes(report("10-K", STEEL, STRIKE), filing(form="8-K")) == []
    assert changes(report("10-K", STEEL, STRIKE)) == []


def test_a_report_whose_risks_could_not_be_read_drops_none():
    assert changes(report("10-K"), report("10-K", STEEL, STRIKE)) == []


def test_a_new_title_over_the_same_text_is_no_change():
    now, before = report("10-K", STEEL_RETITLED, STRIKE), report("10-K", STEEL, STRIKE)
    assert risk_changes(now, [before], {"steel": "Steel mills keep supplying us."}) == []


def test_an_old_risk_that_a_quarterly_report_repeats_is_an_update():
    quarter, year = report("10-Q", STEEL, TARIFFS), report("10-K", STEEL, STRIKE)
    added, _ = added_and_dropped(quarter, [year])
    assert [one.quote for one in updated(quarter, added)] == [STEEL[0][2:]]
    assert updated(year, []) == []


def test_an_undated_report_is_named_without_a_date():
    now = replace(report("10-K", STEEL, TARIFFS), period_end=None)
    history = History.from_documents([now, report("10-K", STEEL)])
    said = risks_asked(Question(), "HKTL", history).lines[0]
    assert said == "HKTL's 10-K adds 1 risk factor and drops 0."


def test_a_retitled_risk_that_opens_as_before_is_not_dropped_however_much_was_cut():
    longer = (*STEEL, "A flood closed one mill in May. Freight by barge then cost us double. "
              "We have since leased a yard. It holds six weeks of coil.")  # fmt: skip
    now, before = report("10-K", STEEL_RETITLED, STRIKE), report("10-K", longer, STRIKE)
    assert added_and_dropped(now, [before]) == ([], [])
