import asyncio
import sqlite3
from contextlib import closing

import pytest

from core.desk.desk import open_desk
from core.errors import BadInput, OutsideFailure, StoreFailure, VersionConflict
from core.runs.review import Rest
from core.settings import Settings
from core.store.backup import back_up
from core.store.migrate import migrations
from core.store.store import RECORDS, open_store
from tests.support.people import ANA, SAMPLE, approve, checked, decided, states


def test_migrations_are_numbered_without_gaps():
    assert list(migrations()) == list(range(1, len(migrations()) + 1))


async def test_a_folder_from_a_newer_release_is_refused_untouched(tmp_path):
    home = tmp_path / "newer"
    async with open_store(home):
        pass
    with closing(sqlite3.connect(home / RECORDS)) as connection:
        connection.execute("PRAGMA user_version = 999")
    before = {path.name: path.read_bytes() for path in home.iterdir()}

    with pytest.raises(BadInput, match="newer Thesis"):
        async with open_store(home):
            pass

    assert {path.name: path.read_bytes() for path in home.iterdir()} == before


async def test_several_first_starts_at_once_all_succeed(tmp_path):
    async def start():
        async with open_store(tmp_path / "fresh") as store:
            return await store.theses.all()

    assert await asyncio.gather(*(start() for _ in range(5))) == [[]] * 5


async def test_a_file_that_is_no_database_is_reported_as_such(tmp_path):
    (tmp_path / RECORDS).write_bytes(b"not a database" * 100)

    with pytest.raises(StoreFailure, match="THESIS_HOME"):
        async with open_store(tmp_path):
            pass


async def test_versions_are_immutable_and_the_head_moves_by_compare_and_swap(desk):
    head = (await desk.theses.create(ANA, SAMPLE)).holding.head
    await desk.store.theses.advance(head.edited(SAMPLE, "first"))

    with pytest.raises(VersionConflict):
        await desk.store.theses.advance(head.edited(SAMPLE, "second"))
    for statement in ("UPDATE versions SET body = ''", "DELETE FROM versions"):
        with pytest.raises(sqlite3.IntegrityError, match="immutable"):
            await desk.db.execute(statement)


async def test_a_cancelled_transaction_leaves_nothing_and_frees_the_writer(desk):
    written = asyncio.Event()

    async def write():
        async with desk.store.transaction():
            await desk.theses.create(ANA, SAMPLE)
            written.set()
            await asyncio.Event().wait()

    task = asyncio.create_task(write())
    await written.wait()
    assert await desk.theses.visible(ANA) == []
    task.cancel()

    assert (await desk.theses.create(ANA, SAMPLE)).changed


async def test_a_backup_restores_with_its_paused_run(desk, tmp_path):
    run = await decided(desk, await checked(desk), approve("cash"))

    await asyncio.to_thread(back_up, desk.store, tmp_path / "copy")

    async with open_desk(Settings(thesis_home=tmp_path / "copy")) as restored:
        assert (await decided(restored, run, rest=Rest.REJECT)).version == 2
        assert await states(restored) == {"cash": "possibly_invalidated"}
        assert (await restored.bench.open(run.filing)).ticker == "QLFX"
    assert (await desk.runs.get(ANA, run.id)).open
    for unfit in (tmp_path / "copy", desk.store.home / "inside"):
        with pytest.raises(BadInput):
            back_up(desk.store, unfit)


async def test_a_damaged_original_is_reported_and_mended_by_adding_it_again(desk):
    name = desk.store.blobs.put(b"a filing")
    (desk.store.blobs.folder / name).write_bytes(b"rot")

    with pytest.raises(OutsideFailure, match="Add it again"):
        desk.store.blobs.get(name)
    assert desk.store.blobs.get(desk.store.blobs.put(b"a filing")) == b"a filing"
