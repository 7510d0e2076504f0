"""Writing, looking at and asking about theses."""

import asyncio
import csv
import io

from bot.slack import turn
from bot.slack.intake import inbox
from core.theses.file import read_thesis
from core.theses.thesis import Claim, Falsifier

TYPED = """• Services keeps growing at double digits, wrong if growth falls below 8%
• Management stays disciplined"""


async def test_a_new_thesis_is_saved_and_says_how_it_was_read(slack, desk, bot, ana, channel):
    await ana.command("new qlfx", channel)
    await ana.submit(await ana.form(), {"Claims": TYPED, "Stop price": "$34.50"})
    saved = await slack.message(channel, "saved version 1", button="Check")
    for part in ("Read as: Services", "≥ 10%", "< 8%", "Judged by reading", "has no falsifier"):
        assert part in saved.text
    holding = await desk.store.theses.get("qlfx")
    assert (holding.channel, holding.private, holding.thesis.levels.stop) == (channel, False, 34.5)


async def test_a_rejected_form_keeps_what_was_typed(slack, bot, ana, channel):
    await ana.command("new", channel)
    form = await ana.form()
    for typed, blamed in [
        ({"Ticker": "not a ticker", "Claims": "wrong if sales fall"}, "ticker"),
        ({"Ticker": "brk.b", "Exit price": "high"}, "exit"),
        ({"Exit price": ""}, "claims"),
    ]:
        await ana.submit(form, typed)
        assert form.open and list(form.errors) == [blamed]
    assert form.value("Claims") == "wrong if sales fall"
    await ana.submit(form, {"Claims": "Float keeps growing"})
    await slack.message(channel, "BRK.B")


async def test_a_form_refused_after_it_closed_gives_the_text_back(
    bot, qlfx, ana, channel, monkeypatch
):
    monkeypatch.setattr(inbox, "FORM_SECONDS", 0)
    await ana.command("new qlfx", channel)
    await ana.submit(await ana.form(), {"Claims": TYPED})
    await ana.told("already a thesis", "Management stays disciplined")


async def test_of_two_editors_the_second_keeps_their_text(slack, bot, qlfx, ana, ben, channel):
    await ana.command("edit", channel)
    await ben.command("edit QLFX", channel)
    first, second = await ana.form(), await ben.form()
    await ana.submit(first, {"Claims": first.value("Claims") + "\n- Pricing holds"})
    await slack.message(channel, "saved version 2", "Pricing holds")
    await ben.submit(second, {"Title": "Another"})
    assert second.open and "version 2" in second.errors["claims"]


async def test_a_thesis_longer_than_one_field_is_edited_whole(bot, add_thesis, ana, channel):
    falsifiers = (Falsifier(text="It stops " + "and stays so " * 15 + "for good"),)
    claims = [Claim(id=f"c{n}", text=f"Claim {n} holds", falsifiers=falsifiers) for n in range(60)]
    await add_thesis(channel, claims=tuple(claims))
    await ana.command("edit", channel)
    await ana.submit(await ana.form())
    await ana.told("Nothing changed")
    await ana.command("show", channel)
    await ana.told("Claim 59 holds")


async def test_a_slow_draft_opens_at_once_and_is_filled_in(slack, desk, cards, ana, monkeypatch):
    monkeypatch.setattr(turn, "_PROMPT_SECONDS", 0)
    await ana.click(await ana.home(), "Draft from a filing")
    form = await ana.form()
    await ana.submit(form, {"Ticker": "QLFX"})
    await slack.wait_for(lambda: "Claims" in form.inputs)
    assert "Drafted from the 10-Q" in form.text


async def test_show_list_and_history_give_the_reviewed_state(
    slack, cards, ana, channel, settled, finish
):
    await finish(cards["summary"])
    await ana.command("show", channel)
    await ana.told("Version 2 of 2", "14.0% in Q2 FY25", "approved by <@UANA>")
    await ana.command("show qlfx v1", channel)
    await ana.told("Version 1 of 2", "5 unknown")
    await ana.command("list", channel)
    await ana.told("1 possibly invalidated", "version 2")
    await ana.command("history", channel)
    history = await slack.message(channel, "*Version 2*", "unknown → *supported*", "342", "Added:")
    await settled()
    assert len([file for reply in slack.thread(history) for file in reply.files]) == 3


async def test_export_gives_the_file_and_the_decisions(slack, cards, qlfx, ana, settled, finish):
    await finish(cards["summary"])
    await ana.command("export qlfx", slack.channel("COTHER", ana))
    await settled()
    thesis, log = (file for message in ana.private for file in message.files)
    assert read_thesis(thesis.data) == qlfx.thesis
    assert len(list(csv.DictReader(io.StringIO(log.data.decode("utf-8-sig"))))) == 4
    assert slack.posted("COTHER") == []


async def test_an_archived_thesis_leaves_the_book_and_can_come_back(slack, cards, ana, channel):
    await ana.command("archive qlfx", channel)
    await slack.message(channel, "is archived")
    await slack.wait_for(lambda: not cards["Services"].buttons)
    await ana.command("list", channel)
    await ana.told("There is no thesis yet")
    await ana.command("restore qlfx", channel)
    await slack.message(channel, "back on the book")


async def test_a_question_under_a_card_is_answered_there_with_its_source(
    slack, cards, ana, channel
):
    card = cards["The largest"]
    await ana.say("what do you make of this?", channel, thread=card)
    await ana.say("@Thesis why is the distributor at risk?", channel, thread=card)
    answer = await slack.reply(card, "out to tender", "10-Q for Q2 FY25 · ")
    assert f"<{slack.url}/files/" in answer.text
    assert len(slack.thread(card)) == 2


async def test_a_question_in_a_dm_gets_the_figure_that_it_names(cards, ana):
    await ana.say("show me what QLFX services gross margin was", ana.dm)
    await ana.told("QLFX services gross margin was 69.9% in Q2 FY25")


async def test_asking_for_advice_gets_the_thesiss_state(slack, cards, ana, channel):
    await ana.say("@Thesis should I buy?", channel, thread=cards["summary"])
    await slack.reply(cards["summary"], "At version 1", "Services keeps growing")


async def test_an_empty_home_shows_how_to_start_and_starts_it(slack, desk, bot, ana, channel):
    await ana.click(await ana.home(), "New thesis")
    form = await ana.form()
    await ana.submit(form, {"Ticker": "QLFX", "Claims": TYPED, "Channel": slack.channel("CNOT")})
    assert list(form.errors) == ["channel"]
    await ana.submit(form, {"Channel": channel})
    await slack.message(channel, "saved version 1")
    await slack.wait_for(lambda: "QLFX" in slack.homes[ana.id].text)


async def test_home_shows_what_waits_and_what_is_near(slack, cards, add_thesis, ana, finish):
    await add_thesis("CDESK", id="calm", ticker="CALM")
    home = await ana.home()
    assert "4 to decide" in home.text and cards["summary"].ts.replace(".", "") in home.text
    await finish(cards["summary"])
    home = await ana.home()
    assert home.text.index("QLFX") < home.text.index("CALM")
    for part in ("🔴 Free cash flow", "*6.0 points* from its falsifier", "Last filing: "):
        assert part in home.text
    assert "Waiting for you" not in home.text
    await ana.click(home, "Edit", nth=1)
    assert "Edit CALM" in str((await ana.form()).content["title"])


async def test_home_pages_through_500_theses_in_few_calls(slack, desk, bot, add_thesis, ana):
    rooms = [slack.channel(f"C{n}", ana, private=bool(n % 2)) for n in range(50)]
    async with desk.store.transaction():
        for n in range(500):
            room = slack.channels[rooms[n % 50]]
            await add_thesis(room.id, private=room.private, id=f"t{n:03}", ticker=f"T{n:03}")
    home = await ana.home()
    assert "500 theses" in home.text and len(slack.calls) < 15
    await ana.click(home, "Page 1 of 25", "Page 25")
    await slack.wait_for(lambda: "T499" in slack.homes[ana.id].text)
    await asyncio.gather(ana.command("list 20", rooms[0]), ana.told("Page 10 of 10"))


async def test_what_is_said_in_a_dm_is_told_apart_from_a_question(bot, qlfx, ana):
    for said, answer in [
        ("Hello!", "*Check filings*"),
        ("please show qlfx", "Version 1 of 1"),
        ("`/thesis list`", "5 unknown"),
        ("chekc qlfx", "Did you mean `/thesis check`?"),
        ("help me understand the margin", "No filing of QLFX is held"),
        ("history of margins?", "No filing of QLFX is held"),
    ]:
        await ana.say(said, ana.dm)
        await ana.told(answer)
