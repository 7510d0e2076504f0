"""Backtest the falsifier odds on twelve companies' figures in the SEC's companyfacts.

    python -m evals.accuracy.forecast_falsifiers [DATA] [--tuning]

At each period, lines are drawn above and below the latest figure, at multiples of the standard
deviation of the periods known. The odds of crossing each within four quarters are set against what
followed, with every figure as it was first reported. Two base rates use only the cases of the same
kind and length that were settled by then: all of them, and those with a line as far away.

The model was tuned on six companies. By default the other six are scored. The cases overlap, so
there are far fewer independent ones than are counted.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np

from core.figures.spans import QUARTER_DAYS
from core.formulas.parser import parse
from core.history.reports import in_order
from core.history.series import History
from core.history.structured import from_company_facts
from core.market.engine import Floats
from core.market.falsifiers import kind_of
from core.market.quarters import FEWEST_QUARTERS, FEWEST_YEARS, Kind, probability, project
from evals.cases import command_line

TUNING = ("NVDA", "COST", "MCD", "TSLA", "ABBV", "JPM-trimmed")
KEPT_BACK = ("AVGO", "BRK-B", "LPA", "MRVL", "NKE", "SNOW")
AMOUNTS = ("revenue", "gross_profit", "operating_income", "net_income", "operating_cash_flow")
FORMULAS = (
    *AMOUNTS,
    *(f"growth({amount})" for amount in AMOUNTS),
    *(f"share({amount}, revenue)" for amount in AMOUNTS[1:]),
    "inventory",
    "cash",
)
DISTANCES = np.array((-2, -1, -0.5, 0.5, 1, 2))
KNOWN = {1: (6, 8, 12, 20), 4: (6,)}
"""By the length of a period in quarters, the lengths of history that are tried."""
_PATHS = 1000
_REPORTS = 6
"""Enough to derive a quarter and its growth."""

Series = dict[int, float]
"""By the count of quarters since 2000."""
Group = tuple[Kind, int, int]
"""A kind of figure, the length of its periods and how many are known."""


@dataclass(frozen=True)
class Case:
    quarter: int
    said: Floats
    met: Floats
    """For each of the distances."""


def first_reported(file: Path) -> Iterator[tuple[Kind, int, Series]]:
    statements = from_company_facts(json.loads(file.read_text()))
    history = History(in_order((), statements, open, ticker=file.stem))  # type: ignore[arg-type]
    for node, length in ((parse(one), length) for one in FORMULAS for length in KNOWN):
        points = [
            point
            for n, report in enumerate(history.reports)
            if length == 1 or (report.ledger and report.ledger.calendar.annual)
            for point in history[n : n + _REPORTS].of(node, length, last=1)
            if point.period.end == report.period_end
        ]
        if points and (length == 1 or points[0].quarters):
            series = {_quarter(one.period.end): float(one.figure.value) for one in points}
            yield kind_of(node, points[0]), length, series


def _quarter(day: date) -> int:
    return round((day - date(2000, 3, 20)).days / QUARTER_DAYS)


def cases(series: Series, kind: Kind, length: int, known: int) -> Iterator[Case]:
    ahead = 4 // length
    for now in sorted(series):
        if any(now + n * length not in series for n in range(1 - known, ahead + 1)):
            continue
        history = {n: series[now + n * length] for n in range(1 - known, 1)}
        lines = history[0] + DISTANCES * np.std(list(history.values()))
        paths = np.array(list(project(history, kind, ahead, now, _PATHS).values()))
        followed = np.array([series[now + n * length] for n in range(1, ahead + 1)])
        sides = list(zip(lines, DISTANCES, strict=True))
        said = [probability(((paths - line) * side > 0).any(axis=0)) for line, side in sides]
        met = [((followed - line) * side > 0).any() for line, side in sides]
        yield Case(now, np.array(said), np.array(met, float))


def grouped(data: Path, companies: Sequence[str]) -> dict[Group, list[Case]]:
    groups = defaultdict(list)
    for company in companies:
        for kind, length, series in first_reported(data / "companyfacts" / f"{company}.json"):
            for known in KNOWN[length]:
                groups[kind, length, known] += cases(series, kind, length, known)
    return groups


def scored(found: Sequence[Case], pool: Sequence[Case]) -> Floats:
    """Rows of what was said, what happened, and the two base rates that `pool` gave by then."""
    quarters, outcomes = np.array([one.quarter for one in pool]), np.array([c.met for c in pool])
    rows = []
    for case in found:
        settled = outcomes[quarters + 4 <= case.quarter]
        as_far = (settled.sum(axis=0) + 1) / (len(settled) + 2)
        rows.append([case.said, case.met, np.full_like(as_far, as_far.mean()), as_far])
    return np.concatenate(rows, axis=1)


def _row(name: str, scores: Floats, note: str = "") -> None:
    said, met, *bases = scores
    briers = "".join(f"{((each - met) ** 2).mean():10.3f}" for each in (said, *bases))
    print(f"{name:32}{len(met):7,}{said.mean():8.1%}{met.mean():8.1%}{briers}  {note}".rstrip())


def main(data: Path, *, tuning: bool = False) -> None:
    tuned = grouped(data, TUNING)
    groups = tuned if tuning else grouped(data, KEPT_BACK)
    print(f"{'':32}{'cases':>7}{'said':>8}{'met':>8}{'Brier':>10}{'base rate':>10}{'as far':>10}")
    shown = []
    for group, found in sorted(groups.items()):
        if not found:
            continue
        kind, length, known = group
        scores = scored(found, found if tuning else [*found, *tuned[group]])
        is_shown = known >= (FEWEST_QUARTERS if length == 1 else FEWEST_YEARS).get(kind, known + 1)
        shown += [scores] * is_shown
        name = f"{kind}, {known} {'quarters' if length == 1 else 'years'}"
        _row(name, scores, "" if is_shown else "no odds are shown")
    every = np.concatenate(shown, axis=1)
    _row("all that are shown", every)
    for low, high in ((0, 10), (10, 20), (20, 40), (40, 60), (60, 80), (80, 90), (90, 101)):
        chosen = (low <= 100 * every[0]) & (100 * every[0] < high)
        if chosen.any():
            _row(f"  said {low} to {min(high, 100)}%", every[:, chosen])


if __name__ == "__main__":
    parser = command_line()
    parser.add_argument("--tuning", action="store_true", help="score the six tuned on")
    asked = parser.parse_args()
    main(asked.data, tuning=asked.tuning)
