"""Compiling on saving, what a model adds once, and the picker."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.desk import lines
from core.desk.desk import open_desk
from core.errors import BadInput, NotAllowed, VersionConflict
from core.formulas.parser import parse_test
from core.market.falsifiers import falsifier_odds
from core.runs.review import Rest
from core.theses.pick import BadPick, Period, Pick, Side
from core.theses.thesis import Claim
from core.theses.watch import Watches
from core.verdicts.compiling import WRITTEN_BY_MODEL
from core.workflows import compiling
from tests.fakes.edgar import FakeEdgar
from tests.fakes.model import HANG, OUTAGE, FakeModel, reading
from tests.support.company import Q2, Q3
from tests.support.people import (
    ANA,
    OPERATOR,
    OTHER_DESK,
    SECRET_DESK,
    checked,
    decided,
    reworded,
    upload,
)
from tests.support.watched import WATCHED

SERVICES = 'revenue("Services")'
VAGUE = Claim(id="vague", text="The annuity side of the house cools to under 15% growth")
COOLS = WATCHED.but(claims=(), triggers=(VAGUE.but(is_trigger=True),))
FORMULA = f"growth({SERVICES}) < 15%"


async def watch(desk, line, place=0, actor=ANA):
    return (await desk.theses.version(actor, "qlfx", None)).watches.lines[line][place]


@pytest.fixture
async def held(desk):
    await desk.filings.add(ANA, upload())
    return (await desk.theses.create(ANA, WATCHED)).holding


async def test_saving_gives_each_line_its_kind_reading_and_value(desk, held):
    watches = (await desk.theses.find(ANA, "qlfx")).head.watches

    assert watches == held.head.watches and watches.filing.form == "10-Q"
    assert {line: [one.kind for one in its] for line, its in watches.lines.items()} == {
        "services": ["figure", "figure"],
        "margin": ["target", "figure"],
        "flywheel": ["reading"],
        "brand": ["manual"],
        "cash": ["figure"],
        "floor": ["figure"],
        "tender": ["event"],
        "stop": ["price"],
    }
    assert watches.lines["services"][0].today.shown == "+14.0%"
    assert [watches.lines[one][0].met for one in ("cash", "floor", "stop")] == [True, False, None]
    assert watches.coverage == "Thesis watches 6 of these 10 by itself."
    again = await desk.theses.add(ANA, WATCHED)
    assert (again.changed, again.holding.head) == (False, held.head)


async def test_watches_follow_a_later_filing_and_a_reviewers_formula(desk, held):
    run = await checked(desk, Q3)
    assert (await desk.theses.find(ANA, "qlfx")).head.watches.lines["cash"][0].met is False

    await desk.reviews.correct(ANA, run.id, "floor", ('gross_margin("Products") < 45%',))
    await decided(desk, run, rest=Rest.APPROVE)

    floor = await watch(desk, "floor")
    assert (floor.read_as, floor.met) == ("Products gross margin < 45%", True)


async def test_a_version_without_watches_gets_them_when_it_is_shown(desk, held):
    await desk.store.theses.replace_watches(held.head.but(watches=Watches()))

    assert (await watch(desk, "services")).today.shown == "+14.0%"
    assert (await desk.theses.find(ANA, "qlfx")).head.watches == held.head.watches


async def test_a_figure_comes_only_from_what_the_channel_may_see_and_goes_with_it(desk):
    await desk.filings.add(SECRET_DESK, upload(Q3))
    await desk.theses.create(ANA, WATCHED)
    assert (await watch(desk, "services", actor=OPERATOR)).today is None

    filing = await desk.filings.add(ANA, upload())
    assert (await watch(desk, "services")).today.period == "Q2 2025"

    await desk.withdrawals.withdraw(ANA, filing.digest)
    (stored,) = await desk.store.theses.versions("qlfx")
    assert "14.0%" not in stored.model_dump_json()
    assert (await watch(desk, "services")).today is None


@pytest.fixture
def edgar():
    with FakeEdgar() as fake:
        fake.company("QLFX", 9900001, "Quillfeather Instruments, Inc.")
        fake.file("QLFX", "10-Q", "2025-08-01", Q2.read_text("utf-8"), period="2025-06-30")
        yield fake


async def test_saving_fetches_a_report_if_none_is_held(edgar):
    async with open_desk(edgar.settings()) as desk:
        saved = await desk.theses.create(ANA, WATCHED)
        assert saved.holding.head.watches.lines["cash"][0].met
        asked = len(edgar.requests)
        await desk.theses.edit(ANA, "qlfx", WATCHED.but(title="Another"), 1)
        assert len(edgar.requests) == asked


@pytest.mark.parametrize(("ticker", "seconds"), [("NOPE", 8), ("QLFX", 0)])
async def test_a_fetch_that_fails_or_is_slow_never_loses_the_save(
    edgar, ticker, seconds, monkeypatch
):
    monkeypatch.setattr(lines, "FETCH_SECONDS", seconds)
    async with open_desk(edgar.settings()) as desk:
        await desk.theses.create(ANA, WATCHED.but(ticker=ticker))
        floor = await watch(desk, "floor")
        assert (floor.read_as, floor.today) == ("Gross margin < 45%", None)


@pytest.fixture
def model():
    agrees = {"differences": "None.", "same": True}
    written = {"claim": None, "falsifiers": [FORMULA]}
    with FakeModel(Formulas=written, Comparison=agrees, Reading=reading("unknown")) as fake:
        yield fake


@pytest.mark.parametrize("is_held", [True, False])
async def test_a_model_compiles_a_trigger_once_and_checks_use_its_formula(model, is_held):
    async with open_desk(model.settings()) as desk:
        if is_held:
            await desk.filings.add(ANA, upload())
        await desk.theses.create(ANA, COOLS)
        assert len(model.asked("Formulas")) == is_held

        for data in (None, Q3):
            run = await checked(desk, data)
            verdict = run.delta("vague").verdict
            assert (verdict.status.met, verdict.by, verdict.tests) == (
                True,
                "arithmetic",
                (FORMULA,),
            )
            assert WRITTEN_BY_MODEL in verdict.warnings
            await decided(desk, run, rest=Rest.REJECT)
            await desk.theses.add(ANA, COOLS.but(title=run.id))

        found = await watch(desk, "vague")
        assert (found.kind, found.test, found.met) == ("figure", FORMULA, True)
        assert [r.schema for r in model.requests if r.schema != "Audit"] == [
            "Formulas",
            "Comparison",
        ]


@pytest.mark.parametrize("is_held", [True, False])
async def test_a_line_with_no_formula_is_not_asked_about_again_until_it_is_reworded(model, is_held):
    model.script(Formulas={"claim": None, "falsifiers": [f"growth({SERVICES}) < 20%"]})
    async with open_desk(model.settings()) as desk:
        if is_held:
            await desk.filings.add(ANA, upload())
        thesis = COOLS.but(claims=(VAGUE.but(id="own"),))
        await desk.theses.create(ANA, thesis)
        for data in (None, Q3):
            await decided(desk, await checked(desk, data), rest=Rest.APPROVE)
        assert len(model.asked("Formulas")) == 2
        assert (await watch(desk, "vague")).kind == "reading"

        await desk.theses.add(ANA, reworded(thesis, "own", f"{VAGUE.text} at worst"))
        assert len(model.asked("Formulas")) == 3


@pytest.mark.parametrize("trouble", [OUTAGE, HANG])
async def test_a_model_that_fails_on_saving_is_asked_by_the_first_check(
    model, trouble, monkeypatch
):
    monkeypatch.setattr(compiling, "MODEL_SECONDS", 0.3)
    model.script(Formulas=trouble)
    async with open_desk(model.settings()) as desk:
        await desk.filings.add(ANA, upload())
        assert (await desk.theses.create(ANA, COOLS)).changed
        model.script(Formulas={"claim": None, "falsifiers": [FORMULA]})

        assert (await checked(desk)).delta("vague").verdict.tests == (FORMULA,)


async def test_a_model_is_never_sent_a_line_that_is_yours(model):
    async with open_desk(model.settings()) as desk:
        await desk.filings.add(ANA, upload())
        await desk.theses.create(ANA, WATCHED.but(claims=(VAGUE.but(manual=True),)))
        run = await checked(desk)

    assert [run.delta(one).showing for one in ("vague", "stop")] == ["line", "line"]
    assert model.requests
    assert not any("annuity" in one.user or "$34" in one.user for one in model.requests)


async def test_the_picker_offers_what_the_filing_gives_likeliest_first(desk, held):
    offers = (await desk.lines.picking(ANA, "qlfx", "services", 1)).offers

    assert (offers[0].formula, offers[0].today.shown) == (SERVICES, "$342M")
    formulas = {one.formula for one in offers}
    assert {"free_cash_flow", 'gross_margin("Services")'} <= formulas and "eps" not in formulas


async def test_a_pick_is_an_ordinary_edit(desk, held):
    pick = Pick(measure=SERVICES, growth=True, side="at_least", threshold="10", in_a_row=2)

    saved = await desk.lines.pick(ANA, "qlfx", "Flywheel", 0, pick)

    head = saved.holding.head
    assert (head.number, head.author) == (2, "UANA")
    assert head.thesis.claim("flywheel").test == f"consecutive(growth({SERVICES}) >= 10%, 2)"
    assert head.watches.lines["flywheel"][0].kind == "figure"
    with pytest.raises(VersionConflict):
        await desk.lines.pick(ANA, "qlfx", "tender", 0, None, base_version=1)
    with pytest.raises(NotAllowed):
        await desk.lines.pick(OTHER_DESK, "qlfx", "tender", 0, None)


@pytest.mark.parametrize(
    ("change", "part"),
    [
        ({"measure": '"Turbines"'}, "measure"),
        ({"measure": "revenue > 0"}, "measure"),
        ({"threshold": "$5bn"}, "measure"),
        ({"threshold": "5% or so"}, "threshold"),
        ({"in_a_row": 40}, "in_a_row"),
    ],
)
async def test_a_pick_that_cannot_run_is_refused(desk, held, change, part):
    pick = Pick(measure="gross_margin", side="below", threshold="40%").but(**change)
    with pytest.raises(BadPick) as refusal:
        await desk.lines.pick(ANA, "qlfx", "tender", 0, pick)
    assert refusal.value.part == part
    assert (await desk.theses.find(ANA, "qlfx")).head.number == 1


async def test_taking_on_a_falsifier_never_stops_its_claim_being_tested(desk, held):
    with pytest.raises(BadInput, match="judged with its claim"):
        await desk.lines.pick(ANA, "qlfx", "services", 1, None)


@given(
    st.sampled_from(["gross_margin", SERVICES, '"Paid memberships"']),
    st.booleans(),
    st.sampled_from(Side),
    st.sampled_from(["6%", "-200bps", " $1.2bn", "2.5x", "−3", "+4 pts", "0"]),
    st.sampled_from(Period),
    st.integers(1, 12),
)
def test_every_pick_is_a_formula(measure, growth, side, threshold, period, in_a_row):
    pick = Pick(
        measure=measure,
        growth=growth,
        side=side,
        threshold=threshold,
        period=period,
        in_a_row=in_a_row,
    )
    assert parse_test(pick.formula) and measure in pick.formula


async def test_a_trigger_is_replayed_and_has_odds(desk, held):
    backtest = await desk.history.replay(ANA, "qlfx")
    history = await desk.bench.histories.of(held, ANA.readers)

    assert backtest.of(held.thesis.claim("cash"), 0).startswith("Would have tripped in 1 of 1")
    (odds,) = falsifier_odds(held.thesis.claim("cash"), history, seed=0)
    assert (odds.is_trigger, odds.met, odds.lacks_history) == (True, True, True)
    assert falsifier_odds(held.thesis.claim("stop"), history, seed=0) == []
