"""A few of the seeded kills. `python -m evals.reliability.faults` makes two hundred."""

from tests.support.crashes import AFTER_A_CALL, AFTER_AN_ACK, AT_RANDOM, ordeal


async def test_checks_and_memos_come_through_kills_whole(tmp_path):
    async with ordeal(tmp_path, seed=7) as trial:
        await trial.episode("check", [AFTER_A_CALL, AFTER_AN_ACK])
        await trial.episode("memo", [AT_RANDOM])

    assert trial.kills.total() >= 2
