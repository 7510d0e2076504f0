"""Kill the real server at seeded moments in runs of every kind, and see what is left.

    python -m evals.reliability.faults [--kills 200] [--seed 1]

Each episode also meets a 429, a 500 or a lost reply, and by chance racing clicks, repeated events
and a dropped socket. The first thing lost, doubled or left with stale buttons stops the run.
"""

import argparse
import asyncio
import itertools
import tempfile

from tests.support.crashes import KINDS, MOMENTS, ordeal


async def endure(kills: int, seed: int, folder: str) -> None:
    async with ordeal(folder, seed) as trial:
        kinds = itertools.cycle(KINDS)
        while (left := kills - trial.kills.total()) > 0:
            await trial.episode(next(kinds), trial.chance.choices(MOMENTS, k=min(left, 3)))
            print(f"\r{trial.kills.total()} kills", end="", flush=True)
    print(f" in {trial.episodes.total()} runs:", dict(trial.episodes))
    for (kind, moment), number in sorted(trial.kills.items()):
        print(f"{number:5} {kind}: {moment}")
    print("Nothing was lost or doubled, and no card kept stale buttons.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(endure(options.kills, options.seed, folder))


if __name__ == "__main__":
    main()
