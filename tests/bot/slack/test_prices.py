from tests.fakes.yahoo import price_csv, walk
from tests.support.company import Q2

THESIS = b"ticker: QLFX\nlevels: {stop: 30}\ntriggers: [Closes below $34]\n"


async def test_an_attached_price_file_is_checked(bot, slack, ana, channel, settled):
    await ana.upload("qlfx.yaml", THESIS, channel, "@Thesis add")
    await settled()
    await ana.upload("closes.csv", price_csv(walk(30, last=33)), channel, "@Thesis check qlfx")
    await settled()

    said = "\n".join(one.text for one in slack.posted(channel))
    assert "2024-06-28: *$33.00*" in said and "above your stop level of $30.00" in said
    assert "*Trigger met:* Closes below $34: $33.00 on 28 Jun 2024" in said
    assert "⚠️ QLFX closed" not in said


async def test_check_it_anyway_keeps_the_price_file(bot, slack, ana, channel, settled):
    await ana.upload("vxhq.yaml", THESIS.replace(b"QLFX", b"VXHQ"), channel, "@Thesis add")
    await settled()
    files = {"10-q.html": Q2.read_bytes(), "closes.csv": price_csv(walk(30, last=33))}
    files = [slack.add_file(name, data, user=ana.id) for name, data in files.items()]
    await ana.say("@Thesis check vxhq", channel, files=files)
    await settled()

    await ana.click(ana.private[-1], "Check it anyway")
    await settled()

    assert "2024-06-28: *$33.00*" in "\n".join(one.text for one in slack.posted(channel))
