import asyncio

from core.store.database import open_database
from core.store.inbox import InboxStore


async def test_a_flood_is_stored_in_order_in_few_commits_and_each_key_is_new_once(tmp_path):
    async with open_database(tmp_path / "db") as db:
        commits = 0

        async def count():
            nonlocal commits
            while await db.next_commit().wait():
                commits += 1

        counting = asyncio.create_task(count())
        inbox = InboxStore(db)
        keys = [f"é {n // 2}" for n in range(400)]
        new = await asyncio.gather(*(inbox.add(key, f"body of {key}") for key in keys))
        counting.cancel()
        assert new == [True, False] * 200 and commits <= 2
        await asyncio.gather(*(inbox.finish(key) for key in keys[4:]))
        assert await inbox.resume() == [("body of é 0", 1), ("body of é 1", 1)]
        assert not await inbox.add(keys[-1], "again")
