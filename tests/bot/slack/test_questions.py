from tests.support.company import Q2


async def test_a_follow_up_is_read_with_its_thread(slack, bot, qlfx, ana, channel, settled):
    await ana.upload("q2.html", Q2.read_bytes(), channel, "@Thesis check")
    await settled()
    await ana.say("@Thesis QLFX services revenue last quarter?", channel)
    await settled()
    asked = next(one for one in slack.channels[channel].messages if "last quarter" in one.text)
    await slack.reply(asked, "was $342M in Q2 FY25")

    await ana.say("@Thesis and last year?", channel, thread=asked)

    assert await slack.reply(asked, "services revenue was $300M in Q2 FY24")
