import os
import time

from core.runs.review import Rest
from core.workflows.pruning import DAY, KEPT_DAYS, prune
from tests.support.company import Q1
from tests.support.people import ANA, checked, decided


def files(folder):
    return {path for path in folder.rglob("*") if path.is_file()}


async def test_spent_locks_and_old_caches_go_and_every_record_stays(desk):
    store = desk.store
    ended = await decided(desk, await checked(desk, Q1.read_bytes()), rest=Rest.APPROVE)
    paused = await checked(desk)
    assert not ended.open and paused.open
    for name in (ended.id, paused.id, "server"):
        (store.locks / f"{name}.lock").touch()
    for name in ("documents-1", "imports", "placings"):
        (store.cache / name).mkdir()
        (store.cache / name / "old").touch()
    fresh = files(store.home) - {store.cache / "documents-1" / "old"}

    await prune(store)
    assert files(store.home) == fresh

    originals, long_ago = files(store.blobs.folder), time.time() - (KEPT_DAYS + 1) * DAY
    for path in files(store.locks) | files(store.cache) | originals:
        os.utime(path, (long_ago, long_ago))
    await prune(store)

    assert {path.stem for path in files(store.locks)} == {paused.id, "server"}
    assert not list(store.cache.glob("*/old"))
    assert not list(store.cache.glob("documents-*/*")) and files(store.blobs.folder) == originals
    desk.bench.library.forget(paused.filing.digest)
    assert desk.bench.library.open(paused.filing).ticker == "QLFX"
    await decided(desk, paused, rest=Rest.APPROVE)
    assert (await desk.theses.find(ANA, "qlfx")).head.number == 3
