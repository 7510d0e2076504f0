from tests.fakes.yahoo import price_csv, walk

THESIS = b"ticker: QLFX\nlevels: {stop: 30}\ntriggers: [Closes below $34]\n"


async def test_an_attached_price_file_is_checked(bot, slack, ana, channel, settled):
    await ana.upload("qlfx.yaml", THESIS, channel, "@Thesis add")
    await settled()
    await ana.upload("closes.csv", price_csv(walk(30, last=33)), channel, "@Thesis check qlfx")
    await settled()

    said = "\n".join(one.text for one in slack.posted(channel))
    assert "2024-06-28 close 33" in said and "above your stop level of $30.00" in said
