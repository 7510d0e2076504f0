import pytest

from core.desk.forecasts import Forecasts
from tests.fakes.yahoo import FakeYahoo, price_csv, walk

CLOSES = walk(last=48)


@pytest.fixture(autouse=True)
def quick_chart(request, monkeypatch):
    async def chart(*_):
        return b"chart"

    if "charts" not in request.fixturenames:
        monkeypatch.setattr(Forecasts, "chart", chart)


async def test_the_form_takes_a_file_and_assumptions_and_keeps_both(
    slack, bot, qlfx, ana, channel, settled
):
    await ana.command("forecast", channel)
    form = await ana.form()
    assert form.inputs["Your levels"]["element"]["initial_value"] == "entry 42, exit 65, stop 34"
    file = slack.add_file("qlfx.csv", price_csv(CLOSES))
    await ana.submit(form, {"Price file": [file], "Trading days ahead": "21", "Drift": "0.06"})
    assert list(form.errors) == ["drift"]
    await ana.submit(form, {"Drift": "4%"})
    await settled()
    (first,) = slack.posted(channel)
    for words in ("QLFX: a month on from 48.00", "falling to stop 34.00", "too little history"):
        assert words in first.text

    await ana.click(first, "Change the assumptions")
    await ana.submit(await ana.form(), {"Shock": "-15"})
    await settled()
    assert "drift of +4% a year, and a shock of −15%" in slack.posted(channel)[1].text


async def test_a_mention_with_a_file_is_answered_with_a_chart(
    slack, bot, ana, channel, settled, charts
):
    await ana.upload("p.csv", price_csv(CLOSES), channel, "@Thesis forecast zed 52 44 --days 21")
    await settled()
    said = slack.channels[channel].messages
    assert any("52.00 first" in message.text for message in said)
    assert said[-1].files[0].data.startswith(b"\x89PNG")


async def test_a_bad_file_is_explained_privately_and_what_was_typed_is_kept(
    slack, bot, ana, channel
):
    await ana.upload("p.csv", price_csv(walk(9)), channel, "@Thesis forecast zed shock=-9")
    await ana.click(await ana.told("Too little history"), "Open the form")
    assert (await ana.form()).inputs["Shock"]["element"]["initial_value"] == "-9"


async def test_an_unknown_setting_is_not_taken_for_a_scenario(bot, ana, channel):
    await ana.command("forecast zed dayz=5", channel)
    assert await ana.told("“dayz” is not a setting")


async def test_another_channel_s_private_levels_stay_there(
    slack, bot, add_thesis, ana, ben, channel, settled
):
    await add_thesis(slack.channel("CSECRET", ben, private=True), private=True, author="UBEN")
    await ana.upload("p.csv", price_csv(CLOSES), channel, "@Thesis forecast qlfx days=5")
    await settled()
    said = " ".join(message.text for message in slack.channels[channel].messages)
    assert "Nine paths in ten" in said
    assert "stop" not in said
    assert "Falsifiers" not in said


class TestWithYahoo:
    @pytest.fixture
    def environment(self):
        with FakeYahoo() as fake:
            fake.company("QLFX", CLOSES)
            yield {"THESIS_YAHOO": "on"}

    async def test_a_scenario_shows_the_beliefs_and_moves_no_number(
        self, slack, bot, qlfx, ana, channel, settled
    ):
        await ana.command("forecast qlfx days=21", channel)
        await settled()
        await ana.command("forecast days=21 What if <!channel> Services slows?", channel)
        await settled()
        plain, scenario = (message.content["blocks"] for message in slack.posted(channel))
        assert "48.00 USD" in plain[0]["text"]["text"]
        assert scenario[:5] == plain[:5]
        assert "Services keeps growing at double digits" in str(scenario)
        assert "<!channel>" not in str(scenario[:-1])  # The last block is the button.
