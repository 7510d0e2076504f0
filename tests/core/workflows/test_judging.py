"""The check with a model, behind the real openai client."""

import asyncio

import pytest

from core.desk.desk import open_desk
from core.runs.review import Rest
from core.theses.thesis import Claim, Falsifier
from tests.fakes.model import HANG, OUTAGE, REFUSAL, FakeModel, reading, second_look
from tests.support.people import ANA, SAMPLE, approve, checked, decided, upload

KEY = "sk-never-stored-anywhere"


def reader(request):
    if "distributor stays" in request.user:
        return reading("weakened", [request.key_of("tender")], "The contract goes out to tender.")
    return reading("unknown")


@pytest.fixture
def model():
    with FakeModel(Reading=reader, SecondLook=second_look()) as fake:
        yield fake


async def until(desk, run, condition):
    async for _ in desk.db.changes():
        if condition(run := await desk.runs.get(ANA, run.id)):
            break
    return run


async def test_a_model_reads_only_what_arithmetic_left_and_its_key_is_stored_nowhere(model):
    async with open_desk(model.settings(openai_api_key=KEY)) as desk:
        run = await checked(desk)

        verdict = run.delta("distributor").verdict
        assert (verdict.status, verdict.by) == ("weakened", "model")
        assert run.delta("cash").verdict.by == "arithmetic"
        assert not any("Free cash flow keeps" in one.user for one in model.asked("Reading"))
        assert run.model_use.calls == len(model.requests) and run.model_use.prompt_tokens
        files = [path for path in desk.store.home.rglob("*") if path.is_file()]
        assert not any(KEY.encode() in path.read_bytes() for path in files)


async def test_an_outage_costs_only_the_claims_that_needed_the_model(model):
    model.script(Reading=OUTAGE)

    async with open_desk(model.settings()) as desk:
        run = await checked(desk)

    assert [d.verdict.reason for d in run.deltas[:4]] == [None, None, None, "model_failed"]
    assert run.delta("distributor").showing == "reading"


async def test_cards_go_out_while_the_model_thinks_and_a_restart_pays_only_for_the_rest(model):
    supplier = Claim(
        id="supplier",
        text="Services keeps growing at double digits y/y.",
        falsifiers=(Falsifier(text="The sensor supplier stops delivering"),),
    )
    model.script(Reading=lambda r: HANG if "stops delivering" in r.user else reader(r))
    async with open_desk(model.settings()) as desk:
        await desk.theses.create(ANA, SAMPLE.but(claims=(*SAMPLE.claims, supplier)))
        run = (await desk.checks.start(ANA, "qlfx", upload())).run
        run = await until(desk, run, lambda run: sum(not d.showing for d in run.deltas) == 1)
        assert run.state == "running" and run.delta("supplier").showing is None
        await desk.reviews.decide(ANA, run.id, [approve("distributor")])
        while not any("stops delivering" in one.user for one in model.asked("Reading")):
            await asyncio.sleep(0.01)
    model.script(Reading=reader)
    model.requests.clear()

    async with open_desk(model.settings()) as desk:
        run = await desk.driver.settle(run.id)
        assert all("stops delivering" in request.user for request in model.requests)
        assert run.delta("supplier").verdict.status == "supported"
        assert (await decided(desk, run, rest=Rest.REJECT)).version == 2


async def test_cancelling_stops_the_wait_for_the_model(model):
    model.script(Reading=HANG)
    async with open_desk(model.settings()) as desk:
        await desk.theses.create(ANA, SAMPLE)
        run = (await desk.checks.start(ANA, "qlfx", upload())).run
        await until(desk, run, lambda run: run.step == "judge")

        await desk.reviews.cancel(ANA, run.id)

        assert (await asyncio.wait_for(desk.driver.settle(run.id), 10)).state == "cancelled"


MARGIN = Claim(
    id="margin",
    text="Gross margin stays above 95%.",
    falsifiers=(Falsifier(text="Gross margin falls below 90%"),),
)
OBJECTS = {"objections": [{"pair": n, "differs_in": "scope"} for n in (1, 2)]}


@pytest.mark.parametrize(
    ("audit", "read", "outcome"),
    [
        (OBJECTS, reading("supported", [1], "The margin held."), "conflicting"),
        (OBJECTS, reading("possibly_invalidated", [1], falsifier=1), "possibly_invalidated"),
        (OBJECTS, REFUSAL, "possibly_invalidated"),
        (REFUSAL, reading("supported", [1]), "possibly_invalidated"),
    ],
)
async def test_an_objection_has_the_line_read_and_never_hides_a_met_falsifier(
    model, audit, read, outcome
):
    model.script(Audit=audit, Reading=read)
    async with open_desk(model.settings()) as desk:
        await desk.theses.create(ANA, SAMPLE.but(claims=(MARGIN,), triggers=()))
        delta = (await checked(desk)).delta("margin")

    verdict = delta.verdict
    assert (verdict.reason or verdict.status) == outcome
    assert not delta.is_listed and delta.has_new_evidence == (outcome == "conflicting")
    assert delta.pending and verdict.checks[1].holds and "is met" in verdict.explanation
    assert ("The margin held." in verdict.explanation) == (outcome == "conflicting")
    assert any("misread the scope" in one.text for one in verdict.warnings) == (audit is OBJECTS)


async def test_a_reading_is_audited_once_on_saving_and_no_card_then_waits_for_a_model(model):
    async with open_desk(model.settings()) as desk:
        await desk.filings.add(ANA, upload())
        await desk.theses.create(ANA, SAMPLE)
        (audit,) = model.asked("Audit")
        assert "Free cash flow keeps" in audit.user and "<condition>" in audit.user
        model.script(Audit=HANG, Reading=HANG)

        run = (await desk.checks.start(ANA, "qlfx", upload())).run
        run = await until(desk, run, lambda run: run.step == "judge")

        assert run.delta("cash").showing and model.asked("Audit") == [audit]
