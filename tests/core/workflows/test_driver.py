import asyncio
import shutil
import sqlite3
from contextlib import closing

import pytest

from core.desk.desk import open_desk
from core.errors import StoreFailure
from core.runs.review import Rest
from core.settings import Settings
from core.store.store import CHECKPOINTS
from core.workflows.driver import MAX_ATTEMPTS
from core.workflows.priority_gate import PriorityGate
from tests.support.people import ANA, BEN, SAMPLE, approve, checked, decided, states, upload


def checkpoints(home):
    with closing(sqlite3.connect(home / CHECKPOINTS)) as connection:
        return connection.execute("SELECT count(*) FROM checkpoints").fetchone()[0]


async def accepted_but_never_driven():
    async with open_desk(Settings()) as desk:
        await desk.theses.create(ANA, SAMPLE)
        return (await desk.checks.start(ANA, "qlfx", upload())).run


async def test_every_click_resumes_the_graph_and_its_end_clears_the_checkpoints(desk):
    run = await checked(desk)
    paused = checkpoints(desk.store.home)

    await decided(desk, run, approve("cash"))
    assert checkpoints(desk.store.home) > paused > 0

    await decided(desk, run, rest=Rest.APPROVE)
    assert checkpoints(desk.store.home) == 0


async def test_an_unfinished_run_goes_on_at_start_up_without_its_caches():
    run = await accepted_but_never_driven()
    shutil.rmtree(Settings().thesis_home / "cache")

    async with open_desk(Settings()) as desk:
        sweeping = asyncio.create_task(desk.driver.sweep())
        async for _ in desk.db.changes():
            if (run := await desk.runs.get(ANA, run.id)).state != "running":
                break
        sweeping.cancel()

    assert run.state == "awaiting_review"


async def test_a_paused_run_survives_the_loss_of_its_checkpoints():
    async with open_desk(Settings()) as desk:
        run = await decided(desk, await checked(desk), approve("cash"))
    (Settings().thesis_home / CHECKPOINTS).unlink()

    async with open_desk(Settings()) as desk:
        assert (await decided(desk, run, rest=Rest.REJECT)).version == 2
        assert await states(desk) == {"cash": "possibly_invalidated"}


async def test_two_processes_on_one_run_make_one_version(desk):
    run = await checked(desk)

    async with open_desk(Settings()) as other:
        ends = await asyncio.gather(
            decided(desk, run, rest=Rest.APPROVE), decided(other, run, rest=Rest.APPROVE, actor=BEN)
        )

    assert [(end.state, end.version) for end in ends] == [("committed", 2)] * 2
    assert len(await desk.theses.revisions(ANA, "qlfx")) == 2


async def test_a_click_made_before_the_graph_pauses_is_kept(desk):
    await desk.theses.create(ANA, SAMPLE)
    run = (await desk.checks.start(ANA, "qlfx", upload())).run
    async for _ in desk.db.changes():
        if (await desk.runs.get(ANA, run.id)).pending:
            break

    run = await decided(desk, run, approve("cash"))

    assert run.delta("cash").decision == "approved" and run.delta("cash").verdict.pack


async def test_a_run_that_keeps_killing_the_process_fails_and_can_be_taken_up_again():
    run = await accepted_but_never_driven()

    async with open_desk(Settings()) as desk:
        for _ in range(MAX_ATTEMPTS):
            await desk.store.runs.begin_drive(run.id)
        failed = await desk.driver.settle(run.id)
        assert failed.state == "failed" and "again and again" in failed.error
        assert await desk.store.runs.waiting_for_a_driver() == []

        again = await desk.checks.recheck(ANA, run.id)
        assert (await desk.driver.settle(again.run.id)).state == "awaiting_review"


async def test_a_full_disk_delays_a_run_and_does_not_fail_it():
    run = await accepted_but_never_driven()

    async with open_desk(Settings()) as desk:
        await desk.db.execute("PRAGMA max_page_count = 1")  # No smaller than it is, and no larger.
        for _ in range(MAX_ATTEMPTS + 1):
            with pytest.raises(StoreFailure, match="full"):
                await desk.driver.settle(run.id)
        await desk.db.execute("PRAGMA max_page_count = 1000000")

        assert (await desk.driver.settle(run.id)).state == "awaiting_review"


async def test_people_go_ahead_of_background_work_which_never_fills_every_place():
    gate, entered, leave = PriorityGate(places=2, background_places=1), [], asyncio.Event()

    async def work(name, background):
        async with gate.place(background):
            entered.append(name)
            await leave.wait()

    names = ["watcher 1", "watcher 2", "gives up", "person 1", "person 2"]
    tasks = [asyncio.create_task(work(name, "person" not in name)) for name in names]
    await asyncio.sleep(0.01)
    assert entered == ["watcher 1", "person 1"]

    tasks[2].cancel()
    leave.set()
    await asyncio.wait(tasks)
    assert entered[2:] == ["person 2", "watcher 2"] and gate.idle
