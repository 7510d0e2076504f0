from core.desk.figures import Figures
from core.theses.access import Actor
from tests.support.company import THESIS
from tests.support.people import upload


async def test_a_figure_is_posted_with_its_sources_only_where_they_may_be_seen(
    slack, bot, desk, ana, ben, channel, settled, monkeypatch
):
    async def chart(*_):
        return b"chart"

    monkeypatch.setattr(Figures, "chart", chart)
    secret = slack.channel("CSECRET", ben, private=True)
    await desk.filings.add(Actor(name="UBEN", channel=secret, private=True), upload())

    await ana.command("figure qlfx Services revenue", channel)
    assert await ana.told("There are no figures of QLFX")
    await ben.command("figure qlfx Services revenue last=1", secret)
    await settled()

    table, *_, file = slack.channels[secret].messages
    for words in ("QLFX: Services revenue", "Q2 FY25", "$342M", "10-Q", "EDGAR is off"):
        assert words in table.text
    assert file.files[0].data == b"chart" and not slack.posted(channel)


async def test_what_is_missing_or_unknown_is_explained(bot, ana, channel):
    await ana.command("figure qlfx", channel)
    assert await ana.told("Name a company and a figure")
    await ana.command("figure qlfx revenue --years 3", channel)
    assert await ana.told("“years” is not a setting")


async def test_being_told_to_figure_something_out_is_a_question(bot, qlfx, ana, channel):
    await ana.say("@Thesis figure out why the margin fell", channel)
    assert await ana.told("No filing of QLFX is held")


async def test_a_saved_thesis_says_when_it_would_have_tripped(
    slack, bot, desk, ana, channel, settled
):
    await desk.filings.add(Actor(name="UANA", channel=channel), upload())
    await ana.upload("qlfx.yaml", THESIS.read_bytes(), channel, "@Thesis add")
    await settled()
    await ana.command("replay", channel)
    await settled()
    saved, *_, replayed = slack.posted(channel)
    assert "Would have tripped in 1 of 1 report: H1 FY25" in saved.text
    assert "Would have tripped in 1 of 1 report: H1 FY25" in replayed.text
