"""What the channel is shown of the changes since the last filing, on real filings."""

from bot.slack.views.check import draw_check
from core.theses.file import read_thesis
from tests.fakes.slack.limits import walk
from tests.support.people import ANA, upload


async def shown(desk, shared, thesis, filing, baseline):
    """The text of each top-level message of the check, the summary first."""
    holding = (await desk.theses.create(ANA, read_thesis(thesis))).holding
    new, old = (upload((shared / "filings" / name).read_bytes()) for name in (filing, baseline))
    started = await desk.checks.start(ANA, holding.id, new, baselines=[old])
    run = await desk.driver.settle(started.run.id)
    return [
        "\n".join(p["text"] for p in walk(message.blocks) if isinstance(p.get("text"), str))
        for message in draw_check(run, "CTECH")
        if message.parent is None
    ]


async def test_lowered_guidance_is_on_the_card_of_a_claim_that_arithmetic_decided(desk, shared):
    thesis = (shared / "theses" / "tsla.yaml").read_bytes()

    messages = await shown(
        desk, shared, thesis, "tsla-10-q-2025-07-24.html", "tsla-10-k-2025-01-30.html"
    )

    assert any("~$11.00~ *$9.00* billion" in text for text in messages)


async def test_the_summary_says_once_that_a_metric_is_no_longer_reported(desk, shared):
    thesis = b"ticker: NFLX\nclaims: [Paid memberships keep growing 10%+ y/y]"

    summary, *_ = await shown(
        desk, shared, thesis, "nflx-10-q-2025-07-18.html", "nflx-10-k-2025-01-27.html"
    )

    assert "Paid memberships is no longer reported" in summary
    assert summary.lower().count("no longer reported") == 1
