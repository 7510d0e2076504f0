"""An open red or weakened card, in the book."""

import asyncio

from bot.slack.views.book import book_list
from bot.slack.views.home import home_view
from bot.slack.views.thesis import thesis_blocks
from core.runs.review import Rest
from core.theses.access import Actor
from core.theses.thesis import Status
from tests.support.people import ANA, SAMPLE, approve, checked, decided, reject


async def test_a_breach_is_first_and_pending_until_its_review_ends(desk, thesis):
    await desk.theses.create(ANA, SAMPLE.but(id="aaa", ticker="AAA"))
    await desk.theses.create(ANA, SAMPLE)
    run = await checked(desk)

    positions = await desk.book.positions(ANA)
    red, weakened = positions[0].pending
    assert (red.status, weakened.status) == (Status.POSSIBLY_INVALIDATED, Status.WEAKENED)
    for drawn in (home_view(positions, {}, 1), book_list(positions, 1)):
        assert f"Pending, possibly invalidated:* {red.line.text}" in str(drawn)
        assert red.figure.shown in str(drawn)
    first, second = (await asyncio.to_thread(thesis, "list", "--json")).json
    assert (first["pending"][0]["run"], second["pending"]) == (run.id, [])
    assert first["pending"][0]["figure"]["value"] == float(red.figure.value)
    assert f"{red.line.text} · {red.level}" in (await asyncio.to_thread(thesis, "list")).out
    holding = positions[0].holding
    assert (
        f"{red.line.text} · {red.level}"
        in (await asyncio.to_thread(thesis, "show", holding.id)).out
    )
    shown = thesis_blocks(holding, holding.head, (), await desk.book.pending(ANA, holding.head))
    assert f"Pending, possibly invalidated:* {red.line.text}" in str(shown)

    await decided(desk, run, approve(red.line.id), reject(weakened.line.id))
    assert (await desk.book.positions(ANA))[0].pending == (red,)
    await decided(desk, run, rest=Rest.APPROVE)
    assert (await desk.book.positions(ANA))[0].pending == ()


async def test_a_breach_has_no_figure_for_one_who_may_not_see_its_source(desk):
    await desk.theses.create(ANA, SAMPLE)
    await checked(desk)
    await desk.channels.set_private(ANA.channel, True)
    assert await desk.book.positions(Actor(name="UCAL")) == []

    await desk.channels.set_private(ANA.channel, False)

    (position,) = await desk.book.positions(Actor(name="UCAL"))
    assert [one.figure for one in position.pending] == [None, None]
