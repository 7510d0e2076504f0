from core.desk.filings import Upload
from core.theses.access import Actor
from tests.support.outlooks import SPRING, SUMMER, release_text

FIRST, SECOND = release_text(1, *SPRING).encode(), release_text(2, *SUMMER).encode()
THESIS = b"""ticker: QLFX
claims:
  - claim: Revenue reaches $4.5bn in FY25
  - claim: Adjusted EPS guide goes up
  - claim: Revenue beats the top of the guide
triggers: [Any guidance cut]
"""


async def test_the_record_is_posted_only_where_its_sources_may_be_seen(
    slack, bot, desk, ana, ben, channel, settled
):
    secret = slack.channel("CSECRET", ben, private=True)
    for data in (FIRST, SECOND):
        await desk.filings.add(
            Actor(name="UBEN", channel=secret, private=True), Upload(data, "release.md")
        )
    await ana.command("guidance qlfx", channel)
    assert await ana.told("No guidance was read in 0 stored filings")
    await ben.command("guidance qlfx", secret)
    await settled()
    (record,) = slack.posted(secret)
    assert "$4.1B to $4.2B → $3.8B to $3.9B (cut)" in record.text
    assert not slack.posted(channel)


async def test_a_check_tells_of_a_cut_and_shows_a_target_its_guide(
    slack, bot, desk, ana, channel, settled
):
    await desk.filings.add(Actor(name="UANA", channel=channel), Upload(FIRST, "q1.md"))
    await ana.upload("qlfx.yaml", THESIS, channel, "@Thesis add")
    await settled()
    await ana.upload("q2.md", SECOND, channel, "@Thesis check qlfx")
    await settled()
    said = "\n".join(message.text for message in slack.channels[channel].messages)
    assert "*Guidance cut:* FY25 revenue, $4.1B to $4.2B → $3.8B to $3.9B" in said
    assert "Trigger met" in said
    assert "(guided: $3.8B to $3.9B)" in said
