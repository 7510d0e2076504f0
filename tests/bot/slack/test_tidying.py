"""What the inbox and the outbox forget, and what they must not."""

import asyncio

import pytest

from bot.slack import app
from bot.slack.delivery.messages import SAID_ONCE
from core.runs.notice import Notice, NoticeKind
from core.store.outbox import Place, Wanted

WEEK = 7 * 24 * 3600


@pytest.fixture
def keys(desk):
    async def of(table):
        return {row["key"] for row in await desk.db.all(f"SELECT key FROM {table}")}

    return of


async def a_week_passes(desk):
    await desk.db.execute("UPDATE inbox SET received_at = received_at - ?", [WEEK])
    await desk.db.execute("UPDATE outbox SET due = due - ?", [WEEK])


async def test_the_server_forgets_old_replies_and_notices_and_can_still_edit_old_cards(
    slack, desk, serving, qlfx, check, ana, channel, settled, keys, monkeypatch
):
    async with serving():
        cards = await check()
        await ana.command("history qlfx", channel)
        await desk.store.notices.add(
            Notice(key="d", kind=NoticeKind.DIGEST, channel=channel, title="Routine")
        )
        await settled()
        await a_week_passes(desk)
        recent = await ana.command("help", channel)
        await settled()
    before, said = await keys("outbox"), len(slack.channels[channel].messages)
    assert {key.split()[0] for key in before} == {"run", "reply", "notice"}

    monkeypatch.setattr(app, "FIRST_TIDY_SECONDS", 0)
    async with serving(), asyncio.timeout(20):
        while await keys("outbox") == before:
            await asyncio.sleep(0.01)
        (request,) = await keys("inbox")
        runs = {key for key in before if key.startswith("run ")}
        assert await keys("outbox") == runs | {f"reply {request} 0 0"}

        await slack.delivery.resend(recent)
        await ana.say("@Thesis cancel", channel, thread=cards["Services"])
        await settled()
    assert not any(card.buttons for card in cards.values())
    assert len(slack.channels[channel].messages) == said + 1
    assert sum("/thesis check" in one.text for one in ana.private) == 1


async def test_what_is_unsent_or_may_be_asked_for_again_is_kept(desk, keys):
    inbox, outbox = desk.mailbox.inbox, desk.mailbox.outbox

    async def add(key, parent=None, *, sent=True):
        await outbox.want([Wanted(key, "C", 0, "digest", "body", parent)])
        if sent:
            await outbox.sent(key, 1, Place("C", key))

    await add("reply done")
    await add("reply done file", "reply done")
    await add("reply parent")
    await add("reply refused", "reply parent", sent=False)
    await add("greeting C")
    await inbox.add("crashed", "body")
    await add("reply crashed")
    await a_week_passes(desk)
    await desk.mailbox.tidy(SAID_ONCE)
    assert await keys("outbox") == {"reply parent", "reply refused", "greeting C", "reply crashed"}
    assert await keys("inbox") == {"crashed"}
