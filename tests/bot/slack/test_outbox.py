import asyncio
import random
from collections import Counter
from contextlib import asynccontextmanager

import aiohttp
import pytest

from bot.slack.blocks import actions, button, section, table
from bot.slack.client.api import SlackApi
from bot.slack.delivery import lane
from bot.slack.delivery.messages import Message, Rank, Upload, Whisper
from bot.slack.delivery.outbox import Outbox
from core.store.database import open_database
from core.store.outbox import OutboxStore, Place
from tests.fakes.slack.workspace import BOT_TOKEN


@pytest.fixture
def running(slack, tmp_path):
    async def make_file(recipe):
        return " ".join(recipe).encode()

    async def authors(channel):
        return ["UBEN"]

    @asynccontextmanager
    async def start():
        async with open_database(tmp_path / "db") as db, aiohttp.ClientSession() as session:
            api = SlackApi(session, f"{slack.url}/api/", BOT_TOKEN, Counter())
            outbox = Outbox(api, OutboxStore(db), make_file, authors)
            await outbox.start()
            try:
                yield outbox
            finally:
                await outbox.stop(0)

    return start


@pytest.fixture
async def outbox(running, channel):
    async with running() as outbox:
        yield outbox


def note(key, text=None, channel="CDESK", **more):
    return Message(key=key, channel=channel, blocks=[section(text or key)], **more)


async def emptied(outbox):
    async with asyncio.timeout(30):
        while await outbox.table.depth():
            await asyncio.sleep(0.01)


def texts(slack, channel="CDESK"):
    return [message.text for message in slack.channels[channel].messages]


async def test_a_key_is_posted_once_and_then_edited_only_when_it_changes(slack, outbox):
    for text in ("one", "one", "two", "two"):
        await outbox.send(note("a", text))
        await emptied(outbox)
    assert texts(slack) == ["two"]
    assert len(slack.called("chat.update")) == 1


async def test_edits_that_may_wait_become_one(slack, outbox):
    await outbox.send(note("a", "0", delay=30))
    await emptied(outbox)
    for step in "123":
        await outbox.send(note("a", step, delay=30))
    await outbox.send(note("a", "done"))
    await emptied(outbox)
    assert [call.args["text"] for call in slack.called("chat.update")] == ["done"]


async def test_cards_go_before_thread_replies(slack, outbox):
    reply = note("reply", parent="a", rank=Rank.EVIDENCE)
    await outbox.send(note("watched", rank=Rank.WATCHED), note("a"), reply, note("b"))
    await emptied(outbox)
    assert texts(slack) == ["a", "b", "watched", "reply"]
    assert [m.text for m in slack.thread(slack.posted("CDESK")[0])] == ["reply"]


@pytest.mark.parametrize("fault", ["lost", "late 500", 500, "internal_error"])
@pytest.mark.parametrize("parent", [None, "first"])
async def test_a_post_with_no_clear_answer_appears_once_and_in_order(slack, outbox, fault, parent):
    await outbox.send(note("first"))
    await emptied(outbox)
    slack.fail("chat.postMessage", fault)
    await outbox.send(note("a", parent=parent), note("b", parent=parent))
    await emptied(outbox)
    await outbox.send(note("a", "edited", parent=parent))
    await emptied(outbox)
    assert texts(slack) == ["first", "edited", "b"]


async def test_a_post_made_just_before_a_crash_is_found_under_later_talk(
    slack, running, channel, ana
):
    async with running() as outbox:
        slack.on_call = lambda call: [one.task.cancel() for one in outbox._lanes.values()]
        await outbox.send(note("a", "before"))
        await slack.message(channel, "before")
    slack.on_call = None
    for n in range(40):
        await ana.say(f"talk {n}", channel)
    async with running() as outbox:
        await outbox.send(note("a", "after"))
        await emptied(outbox)
    assert [message.text for message in slack.posted(channel)] == ["after"]


async def test_where_history_cannot_be_read_a_doubtful_post_is_made_again(slack, outbox):
    slack.unknown.add("conversations.history")
    slack.fail("chat.postMessage", 500)
    await outbox.send(note("a"))
    await emptied(outbox)
    assert texts(slack) == ["a"]


async def test_retry_after_is_honoured_and_holds_up_no_other_channel(slack, outbox, ana):
    slack.channel("COTHER", ana)
    slack.fail("chat.postMessage", 429)
    await outbox.send(note("a"), note("b"))
    await slack.wait_for(lambda: slack.called("chat.postMessage"))
    await outbox.send(note("c", channel="COTHER"))
    await emptied(outbox)
    calls = slack.called("chat.postMessage")
    assert [call.args["text"] for call in calls] == ["a", "c", "a", "b"]
    assert calls[2].at - calls[0].at >= 1


async def test_a_deleted_card_comes_back_with_its_thread_only_if_it_is_kept(slack, outbox):
    await outbox.send(note("card", keep=True), note("why", parent="card", keep=True), note("old"))
    await emptied(outbox)
    slack.channels["CDESK"].messages.clear()
    await outbox.send(note("card", "card again", keep=True), note("old", "old again"))
    await emptied(outbox)
    assert texts(slack) == ["card again", "why"]
    card = slack.posted("CDESK")[0]
    slack.delete(card)
    await outbox.deleted(Place(card.channel, card.ts))
    await slack.message("CDESK", "card again")


async def test_an_archived_channel_is_reported_and_gets_its_cards_later(slack, outbox, ana):
    slack.channels["CDESK"].archived = True
    await outbox.send(note("a", owner=ana.id), note("b", owner=ana.id))
    await ana.told("archived", "Nothing is lost")
    slack.channels["CDESK"].archived = False
    outbox.heard_from("CDESK")
    await emptied(outbox)
    assert texts(slack) == ["a", "b"]
    assert len(ana.private) == 1


@pytest.mark.parametrize("code", ["restricted_action_read_only_channel", "never_heard_of"])
async def test_refused_posts_are_kept_in_order_and_hold_up_no_other_channel(
    slack, running, channel, ana, code
):
    slack.channels[channel].refusal = code
    async with running() as outbox:
        await outbox.send(*(note(key, owner=ana.id) for key in "abc"), note("r", parent="a"))
        await ana.told(code, "admin", "Nothing is lost")
        await outbox.send(note("elsewhere", channel=slack.channel("COTHER", ana)))
        await slack.message("COTHER", "elsewhere")
        await asyncio.sleep(0.2)
        assert len([call for call in slack.calls if call.args["channel"] == channel]) <= 3
    slack.channels[channel].refusal = None
    async with running() as outbox:
        await emptied(outbox)
    assert texts(slack) == ["a", "b", "c", "r"]
    assert len(ana.private) == 1


async def test_a_closed_channel_is_retried_unasked_by_one_post_at_a_time(
    slack, outbox, ben, monkeypatch
):
    def tries():
        return [call.args["text"] for call in slack.calls if call.args["channel"] == "CDESK"]

    monkeypatch.setattr(lane, "FIRST_REFUSED_RETRY", 0.1)
    slack.channels["CDESK"].refusal = "restricted_action_read_only_channel"
    await outbox.send(note("a"), note("b"), note("c"))
    await ben.told("restricted")  # Nobody asked for these, so the theses' author hears.
    await slack.wait_for(lambda: len(tries()) >= 3)
    assert set(tries()) == {"a"}
    slack.channels["CDESK"].refusal = None
    await emptied(outbox)
    assert texts(slack) == ["a", "b", "c"]


@pytest.mark.parametrize("method", ["chat.postMessage", "chat.update"])
async def test_one_refused_message_lets_the_others_by(slack, outbox, ana, method):
    if method == "chat.update":
        await outbox.send(note("a", "before"))
        await emptied(outbox)
    slack.fail(method, "never_heard_of")
    await outbox.send(note("a", owner=ana.id), note("b"))
    await ana.told("never_heard_of")
    await slack.wait_for(lambda: "b" in texts(slack))
    assert "a" not in texts(slack)
    outbox.heard_from("CDESK")
    await emptied(outbox)
    assert sorted(texts(slack)) == ["a", "b"]


async def test_somebody_who_takes_no_direct_messages_is_told_in_the_channel(slack, outbox, ana):
    slack.channels["CDESK"].refusal = "restricted_action_thread_only_channel"
    slack.dm(ana.id).refusal = "messages_tab_disabled"
    await outbox.send(note("a", owner=ana.id))
    assert (await ana.told("thread_only")).channel == "CDESK"


async def test_blocks_that_slack_refuses_still_leave_the_right_buttons(slack, outbox):
    blocks = [section("Margins hold"), section("detail"), actions(button("Approve", "decide", "x"))]
    slack.fail("chat.postMessage", "msg_blocks_too_long")
    await outbox.send(Message(key="a", channel="CDESK", blocks=blocks))
    card = await slack.message("CDESK", "Margins hold", button="Approve")
    slack.fail("chat.update", "msg_blocks_too_long")
    await outbox.send(Message(key="a", channel="CDESK", blocks=blocks[:2]))
    await emptied(outbox)
    assert card.buttons == []


async def test_once_slack_refuses_a_table_they_go_as_text(slack, outbox):
    async def posted(key):
        await outbox.send(Message(key=key, channel="CDESK", blocks=[table([[key, "$960M"]])]))
        message = await slack.message("CDESK", key)
        assert "$960M" in message.text
        return message.blocks[0]["type"]

    assert await posted("first") == "table"
    slack.fail("chat.postMessage", "invalid_blocks")
    assert [await posted("second"), await posted("third")] == ["section", "section"]


@pytest.mark.parametrize("fault", [None, "lost", 500])
async def test_a_file_goes_into_its_thread_once(slack, outbox, fault):
    slack.fail("files.completeUploadExternal", fault)
    chart = Upload(key="f", channel="CDESK", parent="a", name="a.png", title="A", recipe=("x", "y"))
    await outbox.send(chart, note("a"))
    await emptied(outbox)
    (reply,) = slack.thread(slack.posted("CDESK")[0])
    assert [(file.name, file.data) for file in reply.files] == [("a.png", b"x y")]


async def test_a_file_that_slack_will_not_take_is_reported(slack, outbox):
    slack.api.scopes.remove("files:write")
    await outbox.send(Upload(key="f", channel="CDESK", name="a.csv", title="A", data=b"1"))
    await slack.message("CDESK", "missing_scope")


async def test_a_private_reply_falls_back_to_a_direct_message(slack, outbox, ana):
    slack.channel("CWITHOUT", ana, bot=False)
    await outbox.send(Whisper(key="w", user=ana.id, channel="CWITHOUT", blocks=[section("psst")]))
    assert (await ana.told("psst")).channel == ana.dm


@pytest.mark.parametrize("seed", range(2))
async def test_through_faults_and_restarts_slack_ends_up_showing_what_is_wanted(
    slack, running, channel, seed
):
    dice, wanted = random.Random(seed), {}
    for method in ("chat.postMessage", "chat.update", "conversations.history"):
        for _ in range(20):
            slack.fail(method, dice.choice([None, None, None, "lost", "late 500", 500]))
    for _ in range(8):
        async with running() as outbox:
            for _ in range(6):
                key = dice.choice("abcdef")
                wanted[key] = f"{key} {dice.randrange(3)}"
                wanted[f"{key} reply"] = f"under {key}"
                reply = note(f"{key} reply", f"under {key}", parent=key)
                await outbox.send(note(key, wanted[key]), reply)
                await asyncio.sleep(dice.random() / 50)
    async with running() as outbox:
        await emptied(outbox)
    assert sorted(texts(slack)) == sorted(wanted.values())
