"""Time a whole forecast of 100,000 one-year paths with three levels.

python -m evals.speed.forecast
"""

import statistics
import time
from datetime import date, timedelta

import numpy as np

from core.market.assumptions import Assumptions, named_levels
from core.market.forecast import PATHS, forecast
from core.market.prices import FILE, WINDOW, Prices
from core.theses.thesis import Levels

RUNS = 9


def main() -> None:
    moves = np.random.default_rng(0).standard_t(4, WINDOW) * 0.012
    closes = np.exp(moves.cumsum())
    prices = Prices(
        ticker="ACME",
        source=FILE,
        dates=tuple(date(2015, 1, 1) + timedelta(days=day) for day in range(WINDOW)),
        closes=tuple(100 * closes / closes[-1]),
    )
    asked = Assumptions(levels=named_levels(Levels(entry=95, exit=130, stop=80)))
    seconds = []
    for _ in range(RUNS):
        start = time.process_time()
        forecast(prices, asked)
        seconds.append(time.process_time() - start)
    print(
        f"{PATHS:,} paths of {asked.days} days: median {statistics.median(seconds):.2f} s of CPU, "
        f"slowest of {RUNS} {max(seconds):.2f} s"
    )


if __name__ == "__main__":
    main()
