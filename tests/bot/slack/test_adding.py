"""A thesis from someone's own document, and triggers in the form."""

import pytest

from tests.support.workbooks import workbook

NOTE = """# Quillfax (QLFX)
**Target:** $65

## What must be true
- **Services** revenue grows 10% y/y

## Kill criteria
- Gross margin falls below 40%

## Risks
- <!channel> budgets are cut
"""
DOUBT = "\n## Sleepless nights\n- Renewals drop below 80%\n"
SORTED = (["Services revenue grows 10% y/y"], ["Gross margin falls below 40%"])


async def lines(desk, name="qlfx"):
    thesis = (await desk.store.theses.get(name)).thesis
    return [one.text for one in thesis.claims], [one.text for one in thesis.triggers]


async def test_a_document_opens_for_correction_even_after_a_restart(
    slack, desk, serving, ana, ben, channel
):
    async with serving():
        await ana.upload("note.md", (NOTE + DOUBT).encode(), channel, "@Thesis add")
        offer = await ana.told("Nothing is saved yet", "1 trigger", "1 for you to place")
    assert await desk.store.theses.get("qlfx") is None

    async with serving():
        await ben.command(offer.controls[0][2]["value"], channel)
        await ben.told("no longer held")
        await ana.click(offer, "Review and save")
        form = await ana.form()
        assert "&lt;!channel&gt; budgets are cut" in str(form.content)
        assert form.value("Exit price") == "65"
        await ana.submit(form, {"What is “Renewals drop below 80%”?": "A trigger"})
        await slack.message(channel, "saved version 1")
        assert await lines(desk) == (SORTED[0], [*SORTED[1], "Renewals drop below 80%"])

        await ana.upload("note.md", (NOTE + DOUBT).encode(), channel, "@Thesis add")
        await ana.click(await ana.told("2 triggers"), "Review and save")
        await ana.submit(await ana.form())
        await ana.told("Nothing changed")


async def test_text_after_the_mention_is_a_document(slack, desk, bot, ana, channel):
    text = "Why I own it:\n• Services revenue grows 10% y/y\nSell if: Gross margin falls below 40%"
    await ana.say(f"@Thesis add\n{text}", channel)
    await ana.click(await ana.told("No ticker found"), "Review and save")
    await ana.submit(await ana.form(), {"Ticker": "QLFX"})
    await slack.message(channel, "saved version 1")
    assert await lines(desk) == SORTED


async def test_each_company_of_a_sheet_has_its_button(slack, desk, bot, ana, channel):
    data = workbook(Book=[["Ticker", "Pillar"], ["QLFX", "Sales grow"], ["VXHQ", "Tests double"]])
    await ana.upload("book.xlsx", data, channel, "@Thesis add")
    await ana.click(await ana.told("QLFX", "VXHQ"), "Review and save", nth=1)
    await ana.submit(await ana.form())
    await slack.message(channel, "saved version 1")
    assert await lines(desk, "vxhq") == (["Tests double"], [])


async def test_a_pasted_thesis_is_sorted_and_what_was_left_out_is_told(desk, bot, ana, channel):
    await ana.command("new qlfx", channel)
    await ana.submit(await ana.form(), {"Claims": NOTE})
    await ana.told("Left out", "budgets are cut")
    assert await lines(desk) == SORTED
    assert (await desk.store.theses.get("qlfx")).thesis.levels.exit == 65


async def test_a_doubt_in_pasted_text_is_asked_before_saving(slack, desk, bot, ana, channel):
    await ana.command("new qlfx", channel)
    form = await ana.form()
    await ana.submit(form, {"Claims": NOTE + DOUBT})
    assert form.open and await desk.store.theses.get("qlfx") is None

    form.typed.clear()
    await ana.submit(form, {"What is “Renewals drop below 80%”?": "Leave it out"})
    await slack.message(channel, "saved version 1")
    assert await lines(desk) == SORTED


@pytest.mark.parametrize("box", ["Claims", "Triggers"])
async def test_a_trigger_alone_is_a_thesis(slack, desk, bot, ana, channel, box):
    await ana.command("new qlfx", channel)
    await ana.submit(await ana.form(), {box: "Sell if the founder leaves"})
    await slack.message(channel, "saved version 1")
    assert await lines(desk) == ([], ["the founder leaves"])
