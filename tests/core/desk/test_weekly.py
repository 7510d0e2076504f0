"""The weekly note, and the estimate of who reports soon."""

from datetime import UTC, date, datetime, timedelta

import pytest

from core.clock import now
from core.desk.desk import open_desk
from core.desk.watch.weekly import post_weekly_notes
from core.history.calendar import next_results
from core.runs.review import Rest
from core.services.edgar.listing import Company, Listing
from core.settings import Settings
from core.store.watches import WatchStore
from core.theses.thesis import Claim
from core.theses.validation import new_thesis
from tests.support.people import ANA, BEN, OPERATOR, OTHER_DESK, checked, decided
from tests.support.watched import WATCHED

MONDAY = datetime(2031, 4, 14, 11, tzinfo=UTC)
BRAND = Claim(id="brand", text="Labs trust the brand", manual=True)


async def notes(desk):
    return [notice for _, notice in await desk.feed.notices(0) if notice.kind == "weekly"]


def said(notice):
    return [f"{line.heading} | {line.text}" for line in notice.lines]


@pytest.mark.parametrize(
    ("reported", "expected"),
    [
        ("2030-04-23 2030-05-02 2030-07-23 2030-10-22 2031-01-28 2031-03-10", "2031-04-22"),
        ("2030-04-16 2030-07-23 2030-10-22 2031-01-28 2031-04-08", "2031-07-22"),
        ("2030-10-22 2031-01-21", "2031-04-22"),
        ("2031-01-21 2031-02-10", "None"),
        ("2027-01-21 2027-04-21", "None"),
    ],
)
def test_results_are_expected_when_they_came_before(reported, expected):
    assert str(next_results(map(date.fromisoformat, reported.split()), MONDAY.date())) == expected


async def test_it_comes_once_a_week_across_restarts_and_not_with_nothing_to_say(desk):
    await desk.theses.create(ANA, new_thesis("ACME", (BRAND,)))
    await desk.theses.create(OTHER_DESK, new_thesis("VXHQ", (Claim(id="a", text="Sales grow"),)))
    days = ("2030-10-22", "2031-01-21")
    listed = [Listing(cik=1, accession=day, form="10-Q", filed=day, url="") for day in days]
    await WatchStore(desk.db).begin("acme", Company(cik=1, name="Acme", ticker="ACME"), listed)

    await post_weekly_notes(desk.store, MONDAY - timedelta(hours=1))
    assert await notes(desk) == []
    for day in (1, 2, 7, 8):
        async with open_desk(Settings()) as again:
            await post_weekly_notes(again.store, MONDAY + timedelta(days=day))

    first, second = await notes(desk)
    assert (first.channel, second.title) == (ANA.channel, "The week of April 21")
    assert said(first) == [
        "Reporting soon (estimated from past filing dates) | ACME: around April 22",
        "Yours to watch, and not looked at this quarter | ACME: “Labs trust the brand”",
    ]


@pytest.mark.parametrize(("writer", "listed"), [(BEN, 0), (BEN.but(channel=None, dm="DBEN"), 1)])
async def test_a_note_that_the_channel_can_read_counts_as_a_look(desk, writer, listed):
    await desk.theses.create(ANA, new_thesis("ACME", (BRAND,)))
    writer = writer.but(member_of=frozenset([ANA.channel]))
    note = await desk.notes.add(writer, "acme", "Three labs renewed", "brand")
    await desk.store.notes.save(note.but(created_at=MONDAY - timedelta(days=13)))

    await post_weekly_notes(desk.store, MONDAY)

    assert len(await notes(desk)) == listed


async def test_it_names_what_waits_is_near_or_is_behind_until_the_source_is_withdrawn(desk):
    await desk.theses.create(ANA, WATCHED)
    run = await checked(desk)
    monday = now().replace(hour=12) + timedelta(days=14 - now().weekday())
    await post_weekly_notes(desk.store, monday)
    await decided(desk, run, rest=Rest.APPROVE)
    await post_weekly_notes(desk.store, monday + timedelta(days=7))

    first, second = ("\n".join(said(one)) for one in await notes(desk))
    assert f"(run {run.id}). Red: “Free cash flow is down more than 10% y/y”" in first
    assert "Still waiting" not in second
    assert "Near its falsifier | QLFX: “Gross margin under 45%” is " in second
    assert "reaches 25% by FY27” is behind pace, at 19.2% in Q2 FY25" in second

    await desk.withdrawals.withdraw(OPERATOR, run.filing.digest)
    await post_weekly_notes(desk.store, monday + timedelta(days=14))
    assert "19.2%" not in repr(await notes(desk))


async def test_a_target_is_due_when_the_next_report_settles_it(desk):
    texts = ("Operating margin reaches 25% by Q3 FY25", "Gross margin reaches 60% by FY27")
    await desk.theses.create(ANA, new_thesis("QLFX", tuple(Claim(id="", text=t) for t in texts)))
    await checked(desk)

    await post_weekly_notes(desk.store, MONDAY)

    (due,) = [text for text in said((await notes(desk))[0]) if "next report" in text]
    assert texts[0] in due and "due with the next report (Q3 FY25)" in due
