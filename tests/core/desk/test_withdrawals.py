"""Withdrawing a source."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from core.desk.desk import open_desk
from core.desk.filings import Upload
from core.desk.memos import Order
from core.errors import BadInput, NotAllowed, NotFound
from core.runs.review import Rest
from core.settings import Settings
from core.theses.thesis import Status
from core.workflows.erasing import Eraser
from tests.support.company import marked
from tests.support.folders import files_with
from tests.support.people import (
    ANA,
    BEN,
    OPERATOR,
    SAMPLE,
    SECRET_DESK,
    approve,
    checked,
    decided,
    states,
)

WORD = "Zanzibarcompany"
SECRET = Upload(marked(WORD, services=7321), f"{WORD}.html", f"https://files.example/{WORD}")


async def checked_secret(desk, actor=ANA):
    holding = (await desk.theses.add(actor, SAMPLE)).holding
    return await desk.settle((await desk.checks.start(actor, holding.id, SECRET)).run.id)


async def approved(desk, run):
    return await decided(desk, run, approve("distributor", Status.WEAKENED), rest=Rest.APPROVE)


async def filled(desk, filing):
    document = await desk.bench.open(filing)
    await asyncio.to_thread(desk.bench.finder.fill, document, lambda: False)
    return desk.store.cache / "chroma"


async def test_nothing_of_it_is_left_in_the_data_folder_and_the_states_stay(desk):
    run = await approved(desk, await checked_secret(desk))
    memo = await desk.settle((await desk.memos.start(ANA, Order("qlfx"))).id)
    await desk.memos.request_changes(ANA, memo.id, "use a 2 year horizon")
    await desk.settle(memo.id)
    later = await approved(desk, await checked(desk, marked("Northwind", 3)))
    waiting = await checked(desk, marked("Southwind", 1, 2026))
    chroma, home, before = await filled(desk, run.filing), desk.store.home, await states(desk)
    assert WORD in repr(later) and len(files_with(home, WORD)) > 5 and any(chroma.iterdir())

    done = await desk.withdrawals.withdraw(ANA, run.filing.short_id)

    assert files_with(home, WORD) == files_with(home, "7,321 / 300") == []
    assert not any(chroma.iterdir()) and not any((home / "memos").iterdir())
    assert {path.name for path in (home / "files").iterdir()} == {
        one.filing.digest for one in (later, waiting)
    }
    assert (done.ended, done.theses) == ((memo.id,), ("qlfx",))
    assert await states(desk) == before
    history = await desk.theses.revisions(BEN, "qlfx")
    assert [(one.by, one.filing) for one in history[-1].withdrawals] == [
        ("UANA", run.filing.digest)
    ]
    assert {change.standing.filing.title for change in history[1].changes} == {"withdrawn source"}
    assert "Northwind" in repr(history[2])
    assert (await approved(desk, waiting)).state == "committed"


async def test_an_open_run_on_it_ends_and_gives_back_the_cards_that_it_retired(desk):
    older = await checked(desk, marked("Northwind", 1))
    run = await checked_secret(desk)

    await desk.withdrawals.withdraw(ANA, run.filing.digest)

    assert (await desk.runs.get(ANA, run.id)).state == "cancelled"
    assert (await desk.runs.get(ANA, older.id)).delta("cash").pending
    assert files_with(desk.store.home, WORD) == []
    assert WORD in repr(await checked_secret(desk)), "it can be given again"


async def test_a_check_that_is_comparing_with_it_meanwhile_keeps_none_of_it(desk, monkeypatch):
    run = await approved(desk, await checked_secret(desk))
    gather, loop = desk.bench.finder.gather, asyncio.get_running_loop()

    def withdraw_then_gather(*arguments, **options):
        monkeypatch.setattr(desk.bench.finder, "gather", gather)
        withdrawing = desk.withdrawals.withdraw(ANA, run.filing.digest)
        asyncio.run_coroutine_threadsafe(withdrawing, loop).result()
        return gather(*arguments, **options)

    monkeypatch.setattr(desk.bench.finder, "gather", withdraw_then_gather)
    later = await checked(desk, marked("Northwind", 3))

    assert later.state == "awaiting_review" and files_with(desk.store.home, WORD) == []


async def test_only_its_owner_or_the_operator_may(desk):
    run = await checked_secret(desk)
    private = await desk.filings.add(SECRET_DESK, Upload(marked("Northwind"), "note.html"))
    for filing_id, error in (
        (run.filing.digest, NotAllowed),
        (private.digest, NotFound),
        ("%" * 12, NotFound),
        ("", BadInput),
    ):
        with pytest.raises(error):
            await desk.withdrawals.withdraw(BEN, filing_id)
    assert len(await desk.filings.held(OPERATOR)) == 2
    assert (await desk.withdrawals.withdraw(OPERATOR, private.digest)).erased


async def test_another_desks_copy_of_the_same_file_stays(desk):
    ours, theirs = await checked_secret(desk), await checked_secret(desk, SECRET_DESK)

    assert not (await desk.withdrawals.withdraw(ANA, ours.filing.digest)).erased

    assert WORD not in repr(await desk.store.runs.get(ours.id))
    assert await desk.runs.get(SECRET_DESK, theirs.id) == theirs
    assert await desk.bench.open(theirs.filing)


async def test_the_server_drops_its_vectors_after_another_process_withdraws(desk):
    run = await checked_secret(desk)
    chroma = await filled(desk, run.filing)
    async with open_desk(Settings()) as terminal:
        await terminal.withdrawals.withdraw(OPERATOR, run.filing.digest)
    assert any(chroma.iterdir()) and files_with(desk.store.home, WORD) == []

    await Eraser(desk.bench).catch_up()

    assert not any(chroma.iterdir()) and not desk.bench.finder._vectors._memory
    with pytest.raises(Exception, match="missing"):
        await desk.bench.open(run.filing)


async def test_a_crash_before_the_files_go_is_made_good(desk, monkeypatch):
    run = await checked_secret(desk)
    with monkeypatch.context() as patched, pytest.raises(ZeroDivisionError):
        patched.setattr(Eraser, "catch_up", lambda _: 1 / 0)
        await desk.withdrawals.withdraw(ANA, run.filing.digest)
    assert files_with(desk.store.home, WORD)
    await Eraser(desk.bench).catch_up()
    assert files_with(desk.store.home, WORD) == []


async def test_the_table_still_refuses_a_change_of_state(desk):
    await approved(desk, await checked_secret(desk))
    sql = "UPDATE versions SET body = json_set(body, '$.standings.cash.status', 'supported')"
    connection = sqlite3.connect(desk.store.home / "thesis.db")
    with closing(connection), pytest.raises(sqlite3.IntegrityError, match="immutable"):
        connection.execute(f"{sql} WHERE number = 2")
