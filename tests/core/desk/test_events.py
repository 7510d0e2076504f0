"""Events and insiders' trades, as the watcher finds them."""

from datetime import timedelta

from core.clock import now
from core.theses.thesis import Claim
from core.theses.validation import new_thesis
from tests.core.desk.test_watching import ANA, desk, embeddings, fake, poll, settings  # noqa: F401
from tests.support.insiders import form_4

# ruff: noqa: F811


def day(ahead=0):
    return str(now().date() + timedelta(days=ahead))


async def test_a_grave_event_is_posted_though_no_line_names_it(desk, fake):
    await desk.watching.watch(ANA, "ACME")
    text = "<p>Item 5.02 Departures.</p><p>Ann Lee resigned as Chief Financial Officer.</p>"
    fake.file("ACME", "8-K", day(), text, items="5.02")
    fake.file("ACME", "NT 10-Q", day(), "<p>The Company is unable to file its report on time.</p>")
    fake.file("ACME", "4", day(), form_4((day(), "S", 9, 9, 9)))
    runs = await poll(desk)
    assert [[one.kind for one in run.alarms] for run in runs] == [
        ["cfo_departure"],
        ["late_filing"],
    ]
    assert not any(run.quiet for run in runs)


async def test_insiders_sales_are_added_up_and_a_crossing_is_told_once(desk, fake):
    line = Claim(id="selling", text="Insiders sell more than $50m in a quarter", is_trigger=True)
    await desk.theses.create(ANA, new_thesis("ACME", (line,)).but(id="insiders"))
    fake.file("ACME", "4", day(-20), form_4((day(-20), "S", 200000, 100, 9)))
    await desk.watching.watch(ANA, "insiders")
    told = []
    for ahead in range(3):
        fake.file("ACME", "4", day(ahead), form_4((day(ahead), "S", 200000, 100, ahead)))
        told.append([(run.quiet, run.deltas[0].verdict.status.met) for run in await poll(desk)])
    assert told == [[(True, None)], [(False, True)], []]
    assert await desk.filings.held(ANA, "ACME") == []
