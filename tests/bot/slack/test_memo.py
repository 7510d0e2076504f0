import copy
import io
import zipfile

import pytest

from core.desk.filings import Upload
from core.theses.access import Actor
from tests.fakes.model import FakeModel
from tests.fakes.yahoo import RATE_LIMIT, FakeYahoo
from tests.support.company import report
from tests.support.memos import OUTGROWS, PRICES, text_of


@pytest.fixture
async def held(desk):
    await desk.filings.add(
        Actor(name="terminal:test", operator=True), Upload(report(), "10-q.html")
    )


def files(slack, card):
    return {file.name: file.data for reply in slack.thread(card) for file in reply.files}


async def test_a_memo_goes_from_a_command_through_changes_to_an_approved_pdf_and_a_thesis(
    bot, held, slack, ana, ben, channel, settled
):
    await ana.command("memo qlfx services will keep outgrowing hardware", channel)
    assert "Cancel" in (await slack.message(channel, "Collect", "Render")).buttons
    card = await slack.message(channel, "Supported", "14.0%", button="Approve")
    assert card.buttons[:4] == ["Approve", "Reject", "Request changes", "Track as thesis"]
    first = copy.copy(card)

    await ben.click(card, "Request changes")
    await ben.submit(await ben.form(), {"What should change?": "Use a 2 year horizon <!here>"})
    await slack.message(channel, "Draft 2", button="Approve")
    assert "&lt;!here&gt;" in str((await slack.reply(card, "starts from *Analyse*")).blocks)
    await ana.click(first, "Approve")
    await ana.told("Draft 2 has replaced that one")

    second = copy.copy(card)
    await ana.click(card, "Approve")
    await slack.message(channel, "*Approved* by <@UANA>")
    await ben.click(second, "Reject")
    await ben.told("already decided", "Approved")
    await ben.click(card, "Download the archive")
    await ben.click(card, "Track as thesis")
    await ben.told("is now a thesis")
    await settled()

    sent = files(slack, card)
    assert "DRAFT 2" in text_of(sent["QLFX-memo-draft-2.pdf"])
    assert "DRAFT" not in text_of(sent["QLFX-memo-approved.pdf"])
    assert "plan/plan.json" in zipfile.ZipFile(io.BytesIO(sent["QLFX-memo-final.zip"])).namelist()
    assert card.buttons == ["Check it", "Watch it", "Download the archive"]


async def test_a_rejected_memo_is_not_delivered(bot, slack, ana, channel, settled):
    attached = [slack.add_file("10-q.html", report()), slack.add_file("closes.csv", PRICES.data)]
    await ana.say(f"@Thesis memo QLFX {OUTGROWS}", channel, files=attached)
    card = await slack.message(channel, "Supported", "The prices end in 2024", button="Reject")
    await ana.click(card, "Reject")
    await slack.message(channel, "*Rejected* by <@UANA>")
    await settled()
    assert list(files(slack, card)) == ["QLFX-memo-draft-1.pdf"]


class TestWithAModelAndYahooAnswering429:
    @pytest.fixture
    def environment(self):
        summary = {"sentences": [{"facts": [1], "text": "Services led, at 14.0%."}]}
        with FakeModel(MemoCode={"code": None}, MemoSummary=summary) as model, FakeYahoo() as yahoo:
            yahoo.trouble = RATE_LIMIT
            yield model.env | {"THESIS_YAHOO": "on"}

    async def test_the_failure_is_named_and_the_rest_goes_on(
        self, bot, held, slack, ana, channel, settled
    ):
        await ana.command(f"memo QLFX {OUTGROWS}", channel)
        card = await slack.message(channel, "Supported", "(429)", button="Approve", timeout=60)
        await settled()
        text = text_of(files(slack, card)["QLFX-memo-draft-1.pdf"])
        assert "Services led, at 14.0%." in text and "limiting requests (429)" in text


async def test_an_unclear_company_is_asked_for(bot, held, slack, ana, channel, settled):
    await ana.command(f"memo {OUTGROWS}", channel)
    await ana.click(await ana.told("Which company"), "Name the company")
    form = await ana.form()
    assert form.value("Hypothesis") == OUTGROWS and slack.posted(channel) == []
    await ana.submit(form, {"Ticker": "qlfx", "Horizon": "for ever"})
    assert "6m or 2y" in form.errors["horizon"]
    await ana.submit(form, {"Horizon": "6m", "Risk appetite": "low"})
    await slack.message(channel, "Supported", "6 months, low risk appetite")
    await settled()


async def test_a_refused_pdf_is_announced_only_once_it_is_there(
    bot, held, slack, ana, channel, settled
):
    slack.file_refusal = "file_uploads_disabled"
    await ana.command("memo qlfx services will keep outgrowing hardware", channel)
    card = await slack.message(channel, "Draft 1", button="Approve")
    await ana.told("refused a file", "file_uploads_disabled")
    await ana.click(card, "Approve")
    await slack.reply(card, "Slack refused", "approved.pdf")
    assert not any("is in th" in message.text for message in slack.channels[channel].messages)
    slack.file_refusal = None
    await ana.command("runs", channel)
    await slack.reply(card, "Its PDF is in this thread")
    assert sorted(files(slack, card)) == ["QLFX-memo-approved.pdf", "QLFX-memo-draft-1.pdf"]
