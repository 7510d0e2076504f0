import pytest

from core.errors import BadInput
from core.runs.review import Rest
from core.theses.thesis import Claim
from tests.support.company import Q1
from tests.support.people import ANA, SAMPLE, SECRET_DESK, checked, decided, upload

IN_DM = ANA.but(channel=None, dm="DANA", member_of=frozenset({"CTECH"}))


async def test_a_question_under_a_card_gets_the_passage_that_explains_it(desk):
    run = await checked(desk)

    reply = await desk.questions.ask(
        ANA, "why did the margin fall?", run_id=run.id, claim="products-margin"
    )

    assert "air freight" in next(c for c in reply.answer.citations if not c.context).quote
    assert reply.answer.figures == (run.delta("products-margin").verdict.figure,)
    assert {c.filing for c in reply.answer.citations} <= set(reply.filings)


async def test_in_a_dm_the_question_names_the_company(desk):
    await checked(desk)
    await desk.theses.create(ANA, SAMPLE.but(id="all", ticker="ALL"))

    for question in ("What was QLFX's services revenue?", "all of Quillfeather services revenue?"):
        reply = await desk.questions.ask(IN_DM, question)
        assert any("342" in citation.quote for citation in reply.answer.citations)
    with pytest.raises(BadInput, match="Which company"):
        await desk.questions.ask(IN_DM, "what was services revenue?")


async def test_the_companys_other_filings_are_searched_too(desk):
    await desk.filings.add(ANA, upload(Q1.read_bytes()))
    run = await checked(desk)

    reply = await desk.questions.ask(ANA, "will the distributor renew?", run_id=run.id)

    assert len({citation.filing for citation in reply.answer.citations}) == 2


async def test_a_request_for_advice_gets_the_thesis_instead(desk):
    run = await checked(desk)

    reply = await desk.questions.ask(ANA, "Should I buy?", run_id=run.id)

    assert reply.instead.id == "qlfx" and not reply.answer.citations


async def test_a_private_channels_upload_answers_nobody_else(desk):
    await checked(desk, actor=SECRET_DESK)
    await desk.theses.create(ANA, SAMPLE)

    with pytest.raises(BadInput, match="No filing of QLFX is held"):
        await desk.questions.ask(ANA, "what was QLFX revenue?")


async def test_a_question_under_a_card_may_change_the_subject(desk):
    run = await checked(desk)

    reply = await desk.questions.ask(ANA, "what was capex?", run_id=run.id, claim="services")

    assert reply.answer.figures[0].value == 92_000_000


async def test_the_only_thesis_does_not_answer_for_another_company(desk):
    await checked(desk)

    assert (await desk.questions.ask(IN_DM, "what was FCF YTD?")).answer.figures
    for stranger in ("MRWG", "Marrowgate"):
        with pytest.raises(BadInput, match=f"No thesis here is about {stranger}"):
            await desk.questions.ask(IN_DM, f"what was {stranger}'s revenue?")


async def test_a_follow_up_takes_the_cards_figure(desk):
    run = await checked(desk)

    reply = await desk.questions.ask(ANA, "and last year?", run_id=run.id, claim="products-margin")

    assert {one.period for one in reply.answer.figures} == {"Q2 2024"}
    assert "Products gross margin" in reply.answer.text


async def test_a_question_needs_no_thesis(desk):
    await desk.filings.add(ANA, upload())

    reply = await desk.questions.ask(ANA, "services revenue last quarter", ticker="qlfx")

    assert reply.answer.text.startswith("QLFX services revenue was $342M in Q2 FY25")


async def test_the_book_is_searched_only_in_what_the_asker_may_see(desk):
    await checked(desk, actor=SECRET_DESK)
    await desk.theses.create(ANA, SAMPLE)

    theirs = await desk.questions.ask(SECRET_DESK, "who mentions air freight?")
    ours = await desk.questions.ask(ANA, "who mentions air freight?")

    assert "air freight" in theirs.answer.citations[0].quote
    assert not ours.answer.citations and ours.lines == [
        "Not searched: QLFX, with no stored filing."
    ]


async def test_a_question_that_asks_for_a_judgement_keeps_its_passages(desk):
    await checked(desk)

    reply = await desk.questions.ask(ANA, "will Products gross margin recover?")

    assert any("air freight" in citation.quote for citation in reply.answer.citations)


async def test_a_question_about_the_lines_gets_what_is_broken_even_before_its_review(desk):
    await checked(desk)

    reply = await desk.questions.ask(ANA, "Which claims are broken?")

    assert "qlfx: claim possibly invalidated, awaiting review" in reply.answer.text


async def test_a_question_about_notes_gets_those_that_may_be_shown_there(desk):
    await checked(desk)
    await desk.notes.add(ANA, "qlfx", "Lead times are shortening")
    await desk.notes.add(IN_DM.but(name="UBEN", dm="DBEN"), "qlfx", "Lead times are a secret")

    reply = await desk.questions.ask(ANA, "what did we note about lead times?")

    assert "shortening" in reply.answer.text and "secret" not in reply.answer.text


async def test_a_question_about_one_trigger_is_answered_for_that_one(desk):
    triggers = ("Revenue growth falls below 50%", "Services growth slows below 8%")
    lines = tuple(Claim(id=f"t{n}", text=text, is_trigger=True) for n, text in enumerate(triggers))
    await desk.theses.create(ANA, SAMPLE.but(triggers=lines))
    await decided(desk, await checked(desk), rest=Rest.APPROVE)

    async def said(question):
        return (await desk.questions.ask(ANA, question)).found.lines

    for question in ("Has my services trigger been hit?", "How close is the services trigger?"):
        (line,) = await said(question)
        assert "trigger not met: Services growth" in line and "points of room" in line
    assert "trigger met: Revenue growth" in (await said("Which of my triggers are met?"))[0]
