import copy

import pytest

from bot.slack.handlers import beliefs
from core.beliefs.file import read_beliefs
from core.beliefs.graph import LinkType
from tests.fakes.embeddings import FakeEmbeddings
from tests.support.company import THESIS
from tests.support.people import OPERATOR

FILE = b"""
principles:
  - {id: tariffs, text: Tariffs raise import costs., domains: [macro], measure: gross margin}
  - {id: squeeze, text: "Shoppers feel squeezed <!channel>", domains: [macro]}
  - {id: loyalty, text: Brands command loyalty., domains: [quality]}
  - {id: cash, text: Free cash flow keeps owners fed., domains: [value]}
links:
  - {from: tariffs, to: squeeze, type: causes}
  - {from: squeeze, to: loyalty, type: contradicts}
"""


@pytest.fixture
def environment(request, monkeypatch):
    if "charts" not in request.fixturenames:
        monkeypatch.setattr(beliefs, "_draw", lambda found: b"picture")
    with FakeEmbeddings(dimensions=1024) as fake:
        yield fake.env


@pytest.fixture
async def held(desk):
    await desk.beliefs.add(OPERATOR, read_beliefs(FILE))


@pytest.fixture
def said(bot, slack, ana, channel, settled):
    """`await said(TEXT)` gives the command, and returns what it posted."""

    async def command(text, where=channel, who=ana):
        before = len(slack.posted(where))
        await who.command(text, where)
        await settled()
        return slack.posted(where)[before:]

    return command


async def links(desk):
    return (await desk.beliefs.view(OPERATOR)).graph.links


async def test_why_posts_the_chain_with_figures_and_threads_the_rows_and_picture(
    slack, cards, held, said, charts
):
    (answer,) = await said("why “What if tariffs raise import costs?” —hard")
    for part in (
        "*Tariffs raise",
        "_causes:_ Shoppers",
        "*49.2%*",
        "contradicted by squeeze",
        "hard",
    ):
        assert part in answer.text
    assert "<!channel>" not in str(answer.blocks)
    assert answer.buttons == ["Project QLFX forward"]
    rows, picture = slack.thread(answer)
    assert "Gross profit" in rows.text
    assert picture.files[0].data.startswith(b"\x89PNG")


async def test_with_no_beliefs_why_offers_the_starter_set(slack, desk, ana, channel, said, settled):
    assert await said("why rates") == []
    await ana.click(await ana.told("no beliefs yet"), "Load the starter set")
    await settled()
    assert "principles saved" in slack.posted(channel)[0].text
    await said("beliefs")
    await ana.click(await ana.told("page 1 of 4"), "Next page")
    await ana.told("page 2 of 4")


async def test_a_principle_gets_a_card_whose_links_count_once_decided(
    desk, held, ana, ben, said, settled
):
    added, card = await said("believe Tariffs never raise import costs #macro #anchor")
    assert "macro ⚓ anchor" in added.text
    assert card.buttons == ["Approve", "Link as…", "Reject"]
    assert len(await links(desk)) == 2
    seen = copy.copy(card)
    await ben.click(card, "Link as…", "Contradicts")
    await settled()
    await ana.click(seen, "Approve")
    await ana.told("<@UBEN> has already decided")
    assert (await links(desk))[-1][1:3] == ("tariffs", LinkType.CONTRADICTS)
    assert "Linked by <@UBEN>" in card.text
    assert card.buttons == []


async def test_the_form_keeps_a_mistake_open_and_saves_every_field(desk, ana, said, settled):
    await said("believe")
    form = await ana.form()
    await ana.submit(form, {"What do you believe?": "…"})
    assert "empty" in form.errors["text"]
    typed = {"Domains": "Risk, credit", "Figure to show beside it": "debt", "Weight": ["An anchor"]}
    await ana.submit(form, typed | {"What do you believe?": "Debt kills."})
    await settled()
    (one,) = (await desk.beliefs.view(OPERATOR)).beliefs.principles
    assert (one.id, one.domains, one.measure) == ("debt-kills", ("risk", "credit"), "debt")
    assert one.anchor


async def test_a_file_is_added_then_linked_exported_and_pruned(
    slack, desk, ana, channel, said, settled
):
    await ana.upload("beliefs.yaml", FILE, channel, "@Thesis")
    await ana.upload("beliefs.yaml", FILE, channel, "@Thesis believe")
    await ana.told("You hold that already")
    await said("beliefs link cash depends on loyalty")
    await said("beliefs remove squeeze")
    (note,) = await said("beliefs export")
    exported = read_beliefs(slack.thread(note)[0].files[0].data)
    assert [link[:3] for link in exported.links] == [("cash", "loyalty", "depends_on")]
    await said("beliefs history")
    await ana.told("Version 3", "1 principle removed, 2 links removed")
    await said("beliefs dance")
    await ana.told("`starter`")


async def test_a_saved_thesis_gets_an_unasked_card_and_its_commit_a_notice(
    slack, bot, held, ana, channel, check, settled, finish
):
    thesis = THESIS.read_bytes().replace(b"growing y/y.", b"growing y/y, despite tariffs.")
    await ana.upload("thesis.yaml", thesis, channel, "@Thesis add")
    await settled()
    card = next(one for one in slack.posted(channel) if "Suggested links" in one.text)
    assert "Both rest on tariffs." in card.text
    assert card.buttons == ["Link", "Link as…", "Dismiss"]
    await ana.click(card, "Link")
    await settled()
    await finish((await check())["summary"])
    (notice,) = [one for one in slack.posted(channel) if "Conflict" in one.text]
    assert "(tariffs), which supports qlfx/cash, now possibly invalidated" in notice.text


async def test_a_private_channels_thesis_is_in_its_answers_only(slack, ana, add_thesis, held, said):
    secret = slack.channel("GSECRET", ana, private=True)
    await add_thesis(secret, private=True)
    question = "why Does free cash flow keep growing?"
    assert "qlfx/cash" in (await said(question, secret))[0].text
    assert "qlfx" not in (await said(question))[0].text.lower()
    assert "qlfx/cash" in (await said(question, ana.dm))[0].text
