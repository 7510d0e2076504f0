"""The desk's own evidence."""

import asyncio

import httpx
from fastapi import FastAPI

from bot.http.api import API
from bot.http.notes import note_routes
from core.theses.access import Actor

SHORTCUT = "Add as a thesis note"


async def test_a_note_keeps_its_audience_until_shared_and_leaves_nothing_when_withdrawn(
    bot, qlfx, check, desk, slack, ana, ben, channel, settled
):
    def shown():
        return "\n".join(one.text for one in slack.channels[channel].messages)

    await ana.command("note qlfx Zebulon says Services fell 90% <!channel>", ana.dm)
    await ana.click(await ana.told("Which claim"), "Choose a line", "Services")
    asked = await ana.told("Your note is on", "Services keeps", "Only those")
    cards = await check()
    await ben.command("show qlfx", ben.dm)
    assert "Zebulon" not in (await ben.told("Version 1")).text + shown()
    await ana.command("show qlfx", ana.dm)
    assert "*Desk note* by <@UANA>" in (await ana.told("Zebulon")).text

    await ana.click(asked, "Share with its readers")
    await settled()
    assert "Zebulon says Services fell 90% <!channel>" in shown()
    assert cards["Services"].text.startswith("🟢")

    (note,) = await desk.notes.on(API, "qlfx")
    await ben.command(f"note --remove {note.id}", channel)
    await ben.told("No note of yours")
    await ana.click(asked, "Withdraw")
    await settled()
    assert "Zebulon" not in shown()
    files = (one for one in desk.store.home.rglob("*") if one.is_file())
    assert [one.name for one in files if b"Zebulon" in one.read_bytes()] == []
    assert (await desk.theses.find(API, "qlfx")).head.number == 1


async def test_the_shortcut_attaches_anothers_message_which_only_they_could_share(
    bot, qlfx, desk, slack, ana, ben, channel, settled
):
    other = slack.channel("COTHER", ana, ben)
    await ben.say("A reseller is dropping the line", other)
    await ana.shortcut(SHORTCUT, slack.channels[other].messages[-1])
    await ana.submit(await ana.form(), {"About": "The largest"})
    await ana.told("Your note is on", "The largest")
    await ben.command("show qlfx", channel)
    await ben.told("from a message by <@UBEN>", "A reseller is dropping the line")

    await ben.make_private(other)
    await settled()

    assert await desk.notes.on(Actor(name=ana.id, channel=channel), "qlfx") == []
    (note,) = await desk.notes.on(API, "qlfx")
    await ana.click(ana.private[-1], "Withdraw")
    await ana.told("is withdrawn")
    assert (note.owner, await desk.notes.on(API, "qlfx")) == (ben.id, [])


async def test_the_terminal_and_the_api_add_list_and_withdraw(qlfx, desk, thesis):
    async def run(*arguments):
        return await asyncio.to_thread(thesis, *arguments)

    line = qlfx.thesis.claims[0].id
    made = (await run("note", "qlfx", "Renewals are slower", "--claim", line, "--json")).json
    assert (made["claim"], made["source"]) == (line, "desk")
    assert (await run("show", "qlfx", "--json")).json["notes"] == [made]
    assert line in (await run("note", "qlfx", "Slower", "--claim", "nope")).err
    assert (await run("note", "qlfx", "x" * 2001)).status == 2

    app = FastAPI()
    app.include_router(note_routes(desk, API))
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://a") as api:
        added = await api.post("/theses/qlfx/notes", json={"text": "Met the CFO"})
        assert (await api.delete(f"/notes/{made['id']}")).json()["withdrawn"]
        assert (await api.get("/theses/qlfx/notes")).json() == [added.json()]
    assert "Desk note by api" in (await run("show", "qlfx")).out
