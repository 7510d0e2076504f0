import asyncio
from datetime import date

import pytest

from core.beliefs.file import read_beliefs
from core.beliefs.graph import LinkType
from core.desk.desk import open_desk
from core.errors import BadInput, NotAllowed, NotFound
from core.runs.delta import Decision
from core.runs.notice import NoticeKind
from core.runs.review import Rest
from core.settings import Settings
from core.theses.access import Actor
from core.theses.thesis import Claim
from core.workflows.beliefs.asking import pathway_for
from core.workflows.check.conclusion import commit
from tests.fakes.embeddings import FakeEmbeddings
from tests.fakes.model import OUTAGE, FakeModel, reading
from tests.fakes.yahoo import RATE_LIMIT, FakeYahoo, walk
from tests.support.people import (
    ANA,
    OPERATOR,
    OTHER_DESK,
    SAMPLE,
    SECRET_DESK,
    checked,
    decided,
    reworded,
)

TARIFFS = """
principles:
  - {id: tariffs, text: Tariffs raise import costs., domains: [macro], measure: gross margin}
  - {id: squeeze, text: Shoppers feel squeezed., domains: [macro]}
  - {id: loyalty, text: Brands command loyalty., domains: [quality]}
links:
  - {from: tariffs, to: squeeze, type: causes}
  - {from: squeeze, to: loyalty, type: contradicts, weight: 0.8}
"""
LEVIES = "principles: [{id: levies, text: Tariffs raise import costs for factories.}]"
CASH = """
principles:
  - {id: cash-is-king, text: Owners get only free cash flow.}
  - {id: fade, text: Fast growth fades.}
links:
  - {from: cash-is-king, to: qlfx/cash, type: supports}
  - {from: fade, to: qlfx/services, type: contradicts}
"""


@pytest.fixture(autouse=True)
def embeddings(isolated, monkeypatch):
    with FakeEmbeddings(dimensions=1024) as fake:
        for name, value in fake.env.items():
            monkeypatch.setenv(name, value)
        yield fake


@pytest.fixture
def model(isolated, monkeypatch):
    """Ask for it before `desk`."""
    with FakeModel() as fake:
        for name, value in fake.env.items():
            monkeypatch.setenv(name, value)
        yield fake


async def add(desk, text, actor=ANA):
    return await desk.beliefs.add(actor, read_beliefs(text.encode()))


async def ids(desk, question, actor=ANA):
    return [step.node.id for step in (await desk.beliefs.why(actor, question)).steps]


async def suggested(desk, text=LEVIES, actor=ANA):
    added = await add(desk, text, actor)
    return await desk.links.suggest_for_principles(actor, added, f"v{added.version}")


async def told(desk):
    notices = [notice for _, notice in await desk.store.notices.after(0)]
    return [notice for notice in notices if notice.kind is NoticeKind.BELIEFS]


async def test_each_change_is_a_version_and_saying_it_again_is_none(desk):
    assert (await add(desk, TARIFFS)).version == 1
    assert not (await add(desk, TARIFFS)).changed
    assert not (await add(desk, "principles: [Shoppers feel squeezed.]")).changed
    changed = await add(desk, TARIFFS.replace("feel", "are").replace("causes", "supports"))
    assert (changed.version, changed.summary) == (2, "1 principle saved, 1 link saved")
    await desk.beliefs.remove(ANA, "LOYALTY")
    now, first = [(await desk.beliefs.view(ANA, one)).visible for one in (None, 1)]
    assert first == read_beliefs(TARIFFS.encode())
    assert [one.text for one in now.principles][1:] == ["Shoppers are squeezed."]
    assert [link.type for link in now.links] == [LinkType.SUPPORTS]
    with pytest.raises(NotFound, match="no version 4"):
        await desk.beliefs.view(ANA, 4)


@pytest.mark.parametrize(
    ("target", "cause"),
    [("tarifs", "Did you mean tariffs"), ("zeta/x", "THESIS/CLAIM"), ("loyalty", "to itself")],
)
async def test_a_file_with_a_bad_link_saves_nothing(desk, target, cause):
    with pytest.raises(BadInput, match=cause):
        await add(desk, f"{TARIFFS}  - {{from: loyalty, to: {target}, type: supports}}")
    assert await desk.beliefs.revisions(ANA) == []


async def test_writers_at_once_lose_nothing(desk):
    await asyncio.gather(
        *(add(desk, f"principles: [One two three four five {n}]") for n in range(5))
    )
    view = await desk.beliefs.view(ANA)
    assert view.version == len({one.id for one in view.beliefs.principles}) == 5


async def test_the_starter_set_leaves_the_teams_own_wording_alone(desk):
    await add(desk, "principles: [{id: pricing-power, text: Ours.}]")
    assert (await desk.beliefs.load_starter(SECRET_DESK)).changed
    assert not (await desk.beliefs.load_starter(ANA)).changed
    graph = (await desk.beliefs.view(ANA)).graph
    assert len(graph.nodes) >= 60
    assert graph.node("pricing-power").text == "Ours."


async def test_an_empty_graph_says_how_to_start_and_embeds_nothing(desk, embeddings):
    found = await desk.beliefs.why(ANA, "Why?")
    assert (found.steps, found.settled, embeddings.texts) == ((), True, [])
    assert "/thesis beliefs starter" in found.notes[0]


async def test_a_question_that_matches_nothing_is_told_so_and_gets_no_anchor(desk):
    await add(desk, TARIFFS.replace("domains: [quality]", "anchor: true"))
    found = await desk.beliefs.why(ANA, "Penguins?")
    assert ([step.origin for step in found.steps], found.domains) == ([], ())
    assert "None of your beliefs" in found.notes[0]


async def test_without_embeddings_it_matches_by_words_and_says_so(desk, embeddings):
    embeddings.status = 401
    await add(desk, TARIFFS)
    found = await desk.beliefs.why(ANA, "What if tariffs double?")
    assert [step.node.id for step in found.steps] == ["tariffs", "squeeze"]
    assert "shared words alone" in found.notes[0]


async def test_a_belief_is_embedded_once_until_the_service_changes_its_model(desk, embeddings):
    await add(desk, TARIFFS)
    await ids(desk, "Tariffs?!")
    async with open_desk(Settings()) as restarted:
        await ids(restarted, "Import costs")
        assert embeddings.texts.count("Brands command loyalty.") == 1
        embeddings.dimensions = 512
        assert await ids(restarted, "Import costs") == ["tariffs", "squeeze"]
    assert embeddings.texts.count("Brands command loyalty.") == 2


async def test_a_model_ranks_the_domains_but_cannot_invent_one_or_break_the_answer(model, desk):
    await add(desk, TARIFFS)
    model.script(Domains=[{"domains": ["astrology", "Quality", "macro"]}, OUTAGE])
    ranked, fallback = [await desk.beliefs.why(ANA, "Tariffs </question>") for _ in range(2)]
    assert [one.name for one in ranked.domains] == ["quality", "macro"]
    assert model.requests[0].user.count("</question>") == 1
    assert fallback.domains[0].name == "macro"
    assert "without the model" in fallback.notes[0]


async def test_a_suggested_link_counts_only_once_accepted_and_is_decided_once(desk):
    await add(desk, TARIFFS)
    (one,) = (await suggested(desk)).suggestions
    assert (one.source.id, one.target.id, one.type) == ("levies", "tariffs", None)
    assert await ids(desk, "levies") == ["levies"]
    with pytest.raises(BadInput, match="how the two are related"):
        await desk.links.decide(ANA, one.id, accept=True)
    assert (await desk.links.decide(ANA, one.id, accept=True, kind=LinkType.REFINES))[1]
    proposal, first = await desk.links.decide(ANA, one.id, accept=False)
    assert (first, proposal.suggestions[0].accepted) == (False, True)
    assert await ids(desk, "levies") == ["levies", "tariffs", "squeeze"]


async def test_a_dismissed_link_is_not_proposed_again(desk):
    await add(desk, TARIFFS)
    await desk.links.decide(ANA, (await suggested(desk)).suggestions[0].id, accept=False)
    assert await desk.links.suggest(ANA, ["tariffs"], "again") is None
    assert await desk.links.undecided(ANA) == []


@pytest.mark.parametrize(
    ("reply", "wanted"),
    [
        ({"pair": 1, "relation": "causes", "reverse": True}, [("tariffs", "causes")]),
        ({"pair": 1, "relation": "unrelated", "reverse": False}, []),
        ({"pair": 9, "relation": "causes", "reverse": False}, [("levies", None)]),
        (None, [("levies", None)]),
    ],
)
async def test_a_model_types_the_suggestions(model, desk, reply, wanted):
    model.script(Relations={"relations": [reply]} if reply else OUTAGE)
    await add(desk, TARIFFS)
    await suggested(desk)
    assert [(one.source.id, one.type) for one in await desk.links.undecided(ANA)] == wanted
    assert (await desk.beliefs.view(ANA)).graph.around("levies") == ()


async def test_only_new_claims_get_suggestions_and_never_within_their_own_thesis(desk, embeddings):
    holding = (await desk.theses.create(ANA, SAMPLE)).holding
    assert await desk.links.suggest_for_claims(holding) is None
    assert embeddings.texts == []
    await add(desk, TARIFFS)
    changed = reworded(holding.thesis, "dividend", "Tariffs never raise import costs.")
    edited = (await desk.theses.edit(ANA, "qlfx", changed, 1)).holding
    proposal = await desk.links.suggest_for_claims(edited)
    assert [(s.source.id, s.target.id) for s in proposal.suggestions] == [
        ("tariffs", "qlfx/dividend")
    ]
    assert await desk.links.suggest_for_claims(edited) == proposal


async def test_only_its_reviewers_link_a_claim_and_outsiders_get_nothing(desk):
    await desk.theses.create(ANA, SAMPLE)
    with pytest.raises(NotAllowed):
        await add(desk, CASH, OTHER_DESK)
    with pytest.raises(NotAllowed):
        await desk.beliefs.why(Actor(name="UOUT", outsider=True), "cash")
    await add(desk, CASH)
    with pytest.raises(NotAllowed):
        await desk.beliefs.remove(OTHER_DESK, "fade", "qlfx/services")
    await desk.theses.archive(ANA, "qlfx")
    assert await ids(desk, "cash-is-king") == ["cash-is-king"]
    await desk.theses.archive(ANA, "qlfx", archived=False)
    assert await ids(desk, "cash-is-king") == ["cash-is-king", "qlfx/cash"]


async def test_a_private_thesis_neither_shows_elsewhere_nor_moves_an_answer_there(desk):
    await add(desk, TARIFFS)
    before = await desk.beliefs.why(ANA, "Tariffs and gross margin")
    await desk.theses.create(SECRET_DESK, SAMPLE)
    link = "links: [{from: qlfx/products-margin, to: tariffs, type: contradicts}]"
    await add(desk, link, SECRET_DESK)
    assert "qlfx/products-margin" in repr(await desk.beliefs.why(SECRET_DESK, before.question))
    member = ANA.but(member_of=frozenset({SECRET_DESK.channel}))
    assert (await desk.beliefs.why(member, before.question)).but(version=1) == before
    assert (await pathway_for(desk.bench, "qlfx/cash", "CTECH")).steps == ()
    assert "qlfx" not in str((await desk.beliefs.view(member)).visible)
    assert await suggested(desk, "principles: [Free cash flow keeps growing.]", member) is None
    with pytest.raises(NotFound) as refused:
        await add(desk, link.replace("margin", "margins"), member)
    assert "Did you mean" not in str(refused.value)


async def test_a_thesis_leaves_the_answers_when_its_channel_goes_private(desk):
    await desk.theses.create(ANA, SAMPLE)
    assert await ids(desk, "qlfx", OTHER_DESK)
    await desk.channels.set_private(ANA.channel, True)
    assert await ids(desk, "qlfx", OTHER_DESK) == []


async def test_a_principle_written_in_private_stays_there_with_its_suggestions(desk):
    await add(desk, TARIFFS)
    secret = await suggested(desk, actor=SECRET_DESK)
    assert "levies" not in await ids(desk, "levies") and await desk.links.undecided(ANA) == []
    with pytest.raises(NotFound):
        await desk.links.decide(ANA, secret.suggestions[0].id, accept=False)
    with pytest.raises(BadInput, match="would show elsewhere"):
        await add(desk, "principles: [{id: tariffs, text: We are short Zeta.}]", SECRET_DESK)
    ours = "principles: [{id: levies, text: Something else.}]"
    assert (await add(desk, ours)).changed
    assert not (await add(desk, ours)).changed
    assert not (await add(desk, LEVIES, SECRET_DESK)).changed
    assert len((await desk.beliefs.view(OPERATOR)).beliefs.principles) == 5


async def test_figures_are_cited_and_a_met_falsifier_cancels_its_claim(desk):
    await decided(desk, await checked(desk), rest=Rest.APPROVE)
    await add(desk, TARIFFS)
    await add(desk, CASH)
    margin = (await desk.beliefs.why(ANA, "tariffs")).steps[0].readings[0]
    assert str(margin) == "QLFX gross margin, Q2 FY25: 49.2%"
    text = (await desk.bench.open(margin.filing)).text
    assert [text[c.start : c.end] for c in margin.citations] == [c.quote for c in margin.citations]
    assert margin.citations
    (cash,) = (await desk.beliefs.why(ANA, "cash-is-king")).cancelled
    assert "Free cash flow is down more than 10% y/y" in cash.reason
    assert cash.readings[0].value == pytest.approx(-28)


async def test_a_filing_uploaded_in_private_gives_no_figure_elsewhere(desk):
    await checked(desk, actor=SECRET_DESK)
    await add(desk, TARIFFS)
    for actor, shown in ((SECRET_DESK, True), (ANA, False)):
        found = await desk.beliefs.why(actor, "tariffs", ticker="QLFX")
        assert bool(found.steps[0].readings) is shown


async def test_market_figures_name_their_source_and_a_failure_is_a_note_never_a_zero(monkeypatch):
    monkeypatch.setenv("THESIS_YAHOO", "on")
    monkeypatch.setattr("core.workflows.beliefs.market.PATIENCE_SECONDS", 30)
    with FakeYahoo() as yahoo:
        yahoo.company("ACME", walk() | {date(2024, 6, 27): 1000.0})
        yahoo.replies["quote", "ACME"][0]["trailingPE"] = 21.5
        async with open_desk(Settings()) as desk:
            await add(desk, "principles: [{id: x, text: A low P/E cushions a drawdown.}]")
            ratio, fall = (await desk.beliefs.why(ANA, "x", ticker="ACME")).steps[0].readings
            assert (ratio.value, fall.shown) == (21.5, "−90.0%")
            assert fall.source.startswith("Yahoo Finance, adjusted closes from 20")
            monkeypatch.setattr("core.workflows.beliefs.market.PATIENCE_SECONDS", 0.2)
            yahoo.trouble = RATE_LIMIT
            found = await desk.beliefs.why(ANA, "x", ticker="ZETA")
    assert found.steps[0].readings == ()
    assert "ZETA's figures are missing" in found.notes[0]


async def test_a_commit_tells_its_channel_once_of_shared_drivers_and_conflicts(desk):
    run = await checked(desk)
    await add(desk, CASH)
    for actor, name in ((OTHER_DESK, "zeta"), (SECRET_DESK, "hush")):
        await desk.theses.create(actor, SAMPLE.but(id=name, ticker=name.upper()))
        await add(
            desk, f"links: [{{from: {name}/cash, to: cash-is-king, type: depends_on}}]", actor
        )
    await decided(desk, run, rest=Rest.APPROVE)
    await desk.driver.settle(run.id)
    (notice,) = await told(desk)
    assert notice.channel == ANA.channel
    assert [line.text for line in notice.lines] == [
        "“Free cash flow keeps growing y/y” (qlfx/cash) is now possibly invalidated. "
        "Resting on the same driver, "
        "“Owners get only free cash flow” (cash-is-king): zeta/cash (unknown).",
        "Conflict: you hold “Owners get only free cash flow” (cash-is-king), "
        "which supports qlfx/cash, now possibly invalidated.",
        "Conflict: you hold “Fast growth fades” (fade), which contradicts qlfx/services, "
        "now supported.",
    ]


async def test_the_notice_and_the_version_are_saved_together_or_not_at_all(desk, monkeypatch):
    run = await checked(desk)
    await add(desk, CASH)
    open_cards = [d.but(decision=Decision.SKIPPED) for d in run.pending]
    cash = run.delta("cash").but(
        decision=Decision.APPROVED, decided_by="UANA", decided_at=run.created_at
    )
    await desk.store.runs.write(run.with_deltas([*open_cards, cash]))

    async def crash(*_):
        raise OSError

    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr(desk.store.runs, "save", crash)
        await commit(desk.store, run.id)
    assert await told(desk) == []
    assert (await commit(desk.store, run.id)).version == 2
    assert len(await told(desk)) == 1


async def test_models_get_the_pathway_as_context_and_its_numbers_prove_nothing(model, desk):
    await add(desk, "principles: [The largest distributor takes 73% of any maker's profit.]")
    await add(desk, "principles: [The largest distributor is hush-hush.]", SECRET_DESK)
    model.script(Reading=reading("weakened", [1], "It takes 73% of the profit."))
    run = await checked(desk)
    await desk.questions.ask(ANA, "What of the largest distributor?", run_id=run.id)
    judging = next(r for r in model.asked("Reading") if "<claim>The largest" in r.user)
    for request in (judging, model.requests[-1]):
        assert "<beliefs>\n- The largest distributor takes 73%" in request.user
        assert "hush" not in request.user
    assert run.delta("distributor").verdict.reason == "failed_check"


async def test_with_no_principles_a_model_gets_no_context(model, desk):
    model.script(Reading=reading("unknown"))
    await checked(desk)
    assert model.asked("Reading")
    assert not any("<beliefs>" in request.user for request in model.requests)


def exposed(found):
    return [(one.thesis, one.line, one.kind, one.effect) for one in found.exposure.lines]


async def test_a_shock_lists_the_lines_across_the_book_that_would_trip(desk):
    await checked(desk)

    found = await desk.beliefs.why(OTHER_DESK, "What if revenue falls 10%?")

    assert exposed(found)[:2] == [
        ("qlfx", "services", "claim", "trips"),
        ("qlfx", "services", "falsifier", "trips"),
    ]
    assert found.exposure.lines[0].standing == "+14.0% in Q2 FY25 → +2.6%, against ≥ 10%."
    assert found.exposure.assumptions[0] == "Revenue is 10% lower than last reported."


async def test_the_theses_beyond_the_most_that_are_weighed_are_counted(desk, monkeypatch):
    monkeypatch.setattr("core.workflows.beliefs.exposure.MOST_THESES", 0)
    await checked(desk)
    found = await desk.beliefs.why(OTHER_DESK, "What if revenue falls 10%?")
    assert "1 more left out: 0 theses are weighed at a time." in found.exposure.notes


async def test_a_question_starts_from_its_channel_and_ends_with_what_is_exposed(desk):
    def thesis(name, *texts):
        claims = tuple(Claim(id=f"c{n}", text=text) for n, text in enumerate(texts))
        return SAMPLE.but(id=name, ticker=name.upper(), claims=claims)

    await desk.theses.create(ANA, thesis("shop", "Comps grow 3%", "Shoppers keep spending more"))
    await desk.theses.create(OTHER_DESK, thesis("chip", "Revenue grows 30%"))
    await desk.theses.create(SECRET_DESK, thesis("hush", "The consumer stays strong"))

    down, up = [
        await desk.beliefs.why(ANA, f"What if the consumer {way}?")
        for way in ("rolls over", "rebounds")
    ]

    assert exposed(down) == [("shop", "c0", "claim", "against"), ("shop", "c1", "claim", "against")]
    assert {one.effect for one in up.exposure.lines} == {"for"}
    assert "chip" not in repr(down) and "hush" not in repr(down)
