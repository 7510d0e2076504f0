"""The ways to start a check, and what is said when one cannot start."""

import pytest

from core.errors import OutsideFailure
from tests.fakes.edgar import FakeEdgar
from tests.support.company import Q1, Q2, THESIS, report

FILING = Q2.read_bytes()


def services_card(slack, channel):
    return slack.message(channel, "Services keeps growing", button="Approve")


async def test_the_command_offers_the_upload_form(slack, bot, qlfx, ana, channel):
    await ana.command("check", channel)
    form = await ana.form()
    assert "No filing of QLFX" in form.text
    await ana.submit(form, {"Filing": [slack.add_file("q2.html", FILING)]})
    assert not form.open
    await services_card(slack, channel)


async def test_a_form_that_comes_too_late_is_offered_by_a_button(slack, bot, qlfx, ana, channel):
    slack.fail("views.open", "expired_trigger_id")
    await ana.command("check QLFX", channel)
    await ana.click(await ana.told("No filing of QLFX"), "Open the form")
    assert "Filing" in (await ana.form()).inputs


async def test_a_file_alone_gets_a_private_offer(slack, bot, qlfx, ana, channel, settled):
    await ana.upload("lunch.png", b"\x89PNG", channel)
    await ana.upload("q2.html", FILING, channel, "for the morning meeting")
    offer = await ana.told("q2.html")
    await settled()
    assert slack.posted(channel) == [] and len(ana.private) == 1
    await ana.click(offer, "Check qlfx")
    await services_card(slack, channel)


async def test_the_command_takes_the_file_that_was_just_shared(slack, bot, qlfx, ana, channel):
    await ana.upload("q2.html", FILING, channel)
    await ana.told("q2.html")
    await ana.command("check", channel)
    await services_card(slack, channel)


async def test_a_mention_under_somebodys_file_checks_it(slack, bot, qlfx, ana, ben, channel):
    await ana.upload("q2.html", FILING, channel, stub=True)
    await ben.say("@Thesis check this please", channel, thread=slack.channels[channel].messages[0])
    await services_card(slack, channel)


async def test_a_check_from_a_dm_posts_in_the_thesiss_channel(slack, bot, qlfx, ana, channel):
    await ana.upload("q2.html", FILING, ana.dm, "Hey, can you check QLFX?", stub=True)
    await ana.click(await ana.told("Share it?"), "Share it")
    await ana.told("Its cards go to <#CDESK>")
    await services_card(slack, channel)


async def test_a_thesis_file_can_come_with_the_filing(slack, bot, ana, channel):
    files = [slack.add_file("q2.html", FILING), slack.add_file("t.yaml", THESIS.read_bytes())]
    await ana.say("@Thesis check", channel, files=files)
    await slack.message(channel, "saved version 1")
    await services_card(slack, channel)


async def test_asking_twice_points_to_the_open_run(slack, cards, ben, channel):
    await ben.upload("again.html", FILING, channel, "@Thesis check")
    await ben.told("already open", cards["summary"].ts.replace(".", ""))
    await ben.command("runs", channel)
    await ben.told("awaiting review", "4 open")
    assert len(slack.posted(channel)) == len(cards)


async def test_another_companys_filing_is_refused_until_forced(slack, bot, qlfx, ana, channel):
    other = report(company="Harbor Tools Corp", ticker="HRBT", cik=77)
    await ana.upload("hrbt.html", other, channel, "@Thesis check")
    refusal = await ana.told("Harbor Tools Corp, not of QLFX")
    assert slack.posted(channel) == []
    await ana.click(refusal, "Check it anyway")
    await slack.message(channel, "It was forced")


async def test_a_file_that_cannot_be_had_or_read_is_explained(slack, bot, qlfx, ana, channel):
    for data, traits, cause in [
        (b"", {}, "empty"),
        (bytes(range(256)) * 20, {}, "q2.html"),
        (FILING, {"sign_in": True}, "sign-in page"),
        (FILING, {"cut_short": True}, "could not be downloaded"),
        (FILING, {"external": True}, "kept elsewhere"),
    ]:
        await ana.upload("q2.html", data, channel, "@Thesis check qlfx", **traits)
        await ana.told(cause)
    assert slack.posted(channel) == []


async def test_a_download_that_fails_once_is_tried_again(slack, bot, qlfx, ana, channel):
    slack.fail("download", 503)
    await ana.upload("q2.html", FILING, channel, "@Thesis check")
    await services_card(slack, channel)


async def test_mistakes_are_answered_privately_with_the_next_step(slack, bot, qlfx, ana, channel):
    for typed, answer in [
        ("chekc qlfx", "Did you mean `/thesis check`?"),
        ("check qlxf", "Did you mean qlfx?"),
        ("check qlfx report.pdf", "`/thesis upload`"),
        ("check 0009900001-25-000001", "SEC_USER_AGENT"),
        ("cancel r404", "`/thesis runs`"),
        ("show qlfx 9", "no version 9"),
        ("<!channel> & co", "`/thesis help`"),
        ("", "/thesis check [THESIS] [FILING]"),
    ]:
        await ana.command(typed, channel)
        await ana.told(answer)
    assert slack.posted(channel) == []


@pytest.mark.parametrize("private", [False, True])
@pytest.mark.parametrize("unknown", [(), ("conversations.info", "conversations.members")])
async def test_a_channel_without_the_bot_is_asked_to_invite_it(
    slack, bot, add_thesis, ana, private, unknown
):
    await add_thesis()
    slack.unknown.update(unknown)
    elsewhere = slack.channel("CELSE", ana, private=private, bot=False)
    for command in ("check qlfx", "new"):
        await ana.command(command, elsewhere)
        await ana.told("/invite @Thesis")


class TestWithEdgar:
    @pytest.fixture
    def edgar(self):
        with FakeEdgar() as edgar:
            edgar.company("QLFX", 9900001, "Quillfeather Instruments, Inc.")
            edgar.file("QLFX", "10-Q", "2025-05-01", Q1.read_bytes(), period="2025-03-31")
            yield edgar

    @pytest.fixture
    def environment(self, edgar):
        return edgar.env

    async def test_the_newest_filing_is_fetched_and_linked(self, slack, bot, qlfx, ana, channel):
        await ana.command("check", channel)
        assert "/Archives/edgar/data/9900001/" in (await services_card(slack, channel)).text

    async def test_when_edgar_fails_the_upload_form_says_why(self, bot, add_thesis, ana, channel):
        await add_thesis(channel, id="nope", ticker="NOPE")
        await ana.command("check", channel)
        assert "EDGAR" in (await ana.form()).text

    async def test_a_watched_filing_arrives_by_itself(
        self, slack, desk, edgar, bot, qlfx, ana, channel
    ):
        await ana.command("watch", channel)
        await slack.message(channel, "is watching EDGAR")
        edgar.file("QLFX", "10-Q", "2025-08-01", FILING, period="2025-06-30")
        await desk.watching.poll()
        await slack.message(channel, "10-Q for Q2 FY25", "from EDGAR")
        await services_card(slack, channel)
        await ana.command("unwatch", channel)
        await slack.message(channel, "no longer watching")

    async def test_the_channel_is_asked_about_a_tickers_new_holder(
        self, slack, desk, edgar, bot, qlfx, ana, channel
    ):
        await ana.command("watch", channel)
        await slack.message(channel, "is watching EDGAR")
        edgar.company("QLFX", 77, "Grupo <Nuevo> & Co")
        desk.filings.edgar.forget_tickers()
        with pytest.raises(OutsideFailure):
            await desk.watching.poll()
        await slack.message(channel, "QLFX now belongs to Grupo", "/thesis watch qlfx")
        await ana.command("watch qlfx", channel)
        await slack.message(channel, "QLFX now files as Grupo")

    async def test_a_draft_is_edited_and_saved(self, slack, bot, ana, channel):
        await ana.command("draft qlfx", channel)
        form = await ana.form()
        assert form.value("Claims").count("wrong if") >= 5
        await ana.submit(form, {"Title": "My own words"})
        await slack.message(channel, "My own words", "Read as:")

    async def test_past_filings_show_when_it_would_have_tripped(
        self, slack, edgar, bot, qlfx, ana, channel
    ):
        edgar.file("QLFX", "10-Q", "2025-08-01", FILING, period="2025-06-30")
        await ana.command("history", channel)
        await ana.click(await slack.message(channel, "Version 1"), "Load past filings")
        await slack.message(
            channel, "Would have tripped in 1 of 2 quarters: Q2 FY25", "never, in 2"
        )


async def test_a_check_in_a_read_only_channel_arrives_once_that_is_mended(
    slack, bot, qlfx, ana, channel, settled
):
    slack.channels[channel].refusal = "restricted_action_read_only_channel"
    await ana.upload("q2.html", Q2.read_bytes(), channel, "@Thesis check")
    await ana.told("restricted_action_read_only_channel", "Ask an admin")
    slack.channels[channel].refusal = None
    await ana.upload("q2.html", Q2.read_bytes(), channel, "@Thesis check")
    await settled()
    assert slack.thread(await slack.message(channel, "Services keeps growing", button="Approve"))


async def test_asking_again_brings_cards_that_were_recorded_as_sent_but_never_arrived(
    slack, desk, cards, ana, channel, settled
):
    shown = sorted(m.text for m in slack.channels[channel].messages if m.key)
    slack.channels[channel].messages.clear()
    await desk.db.execute("UPDATE outbox SET channel = NULL, ts = NULL")
    await ana.upload("q2.html", Q2.read_bytes(), channel, "@Thesis check")
    await ana.told("already open", "being sent again")
    await settled()
    assert sorted(m.text for m in slack.channels[channel].messages if m.key) == shown


@pytest.mark.parametrize("part", ["summary", "evidence"])
async def test_a_run_that_cannot_be_drawn_says_so(
    slack, serving, qlfx, ana, channel, monkeypatch, part
):
    monkeypatch.setattr(f"bot.slack.views.check.{part}", lambda *_: 1 / 0)
    async with serving():
        await ana.upload("q2.html", FILING, channel, "@Thesis check")
        await slack.message(channel, "cannot show all of run")
        if part == "evidence":
            await services_card(slack, channel)


async def test_a_file_that_was_shared_long_ago_is_forgotten(
    slack, serving, qlfx, ana, channel, monkeypatch
):
    monkeypatch.setattr("bot.slack.turn.OFFER_SECONDS", 0)
    async with serving():
        await ana.upload("q2.html", FILING, channel)
        await ana.told("q2.html")
        await ana.command("check", channel)
        assert "No filing of QLFX" in (await ana.form()).text
