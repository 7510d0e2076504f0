"""Backtest the falsifier odds on the quarterly figures in the SEC's companyfacts for Apple.

    python -m evals.accuracy.forecast_falsifiers [DATA]

At each quarter, lines are drawn above and below the latest figure, at multiples of the standard
deviation of the quarters known. The odds of crossing each within four quarters are set against
what followed. It is one company, and the cases overlap, so this is a check and not a proof.
"""

import json
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np

from core.market.quarters import project
from evals.cases import data_folder

FACTS = "edgar/data.sec.gov/api/xbrl/companyfacts/CIK0000320193.json"
REVENUE = ("SalesRevenueNet", "RevenueFromContractWithCustomerExcludingAssessedTax")
LINES = ("GrossProfit", "OperatingIncomeLoss", "NetIncomeLoss", "ResearchAndDevelopmentExpense")
DISTANCES = (-2, -1, -0.5, 0.5, 1, 2)
KNOWN = (6, 12, 20)

Series = dict[int, float]


def quarterly(facts: dict[str, Any], *concepts: str) -> Series:
    """As first reported. A fourth quarter is the year less its first three."""
    spans: dict[tuple[int, int], float] = {}
    for concept in concepts:
        for fact in facts[concept]["units"]["USD"]:
            start, end = date.fromisoformat(fact["start"]), date.fromisoformat(fact["end"])
            place = round((end - date(2000, 3, 31)).days / 91.3125)
            spans.setdefault((place, round((end - start).days / 91)), fact["val"])
    found = {n: value for (n, length), value in spans.items() if length == 1}
    for (n, length), value in spans.items():
        if length == 4 and all(n - back in found for back in (1, 2, 3)):
            found.setdefault(n, value - sum(found[n - back] for back in (1, 2, 3)))
    return found


def figures(facts: dict[str, Any]) -> dict[str, list[Series]]:
    revenue, lines = quarterly(facts, *REVENUE), [quarterly(facts, line) for line in LINES]
    amounts = [revenue, *lines]
    return {
        "growth": [{n: s[n] / s[n - 4] - 1 for n in s if n - 4 in s} for s in amounts],
        "margins": [{n: s[n] / revenue[n] for n in s if n in revenue} for s in lines],
        "amounts": amounts,
    }


def cases(series: Series, known: int) -> Iterator[tuple[float, bool]]:
    for now in sorted(series):
        if any(now + n not in series for n in range(1 - known, 5)):
            continue
        history = {n: series[now + n] for n in range(1 - known, 1)}
        paths = np.array(list(project(history, 4, seed=now).values()))
        followed = np.array([series[now + n] for n in range(1, 5)])
        for distance in DISTANCES:
            line = history[0] + distance * np.std(list(history.values()))
            crossed = ((paths - line) * distance > 0).any(axis=0)
            yield crossed.mean(), ((followed - line) * distance > 0).any()


def main(data: Path) -> None:
    facts = json.loads((data / FACTS).read_text())["facts"]["us-gaap"]
    every = []
    print(
        f"{'':10}{'known':>6}{'cases':>7}{'said':>8}{'happened':>10}{'Brier':>8}{'base rate':>11}"
    )
    for kind, group in figures(facts).items():
        for known in KNOWN:
            found = [case for series in group for case in cases(series, known)]
            said, met = np.array(found).T
            every += found
            print(
                f"{kind:10}{known:6}{len(met):7,}{said.mean():8.1%}{met.mean():10.1%}"
                f"{((said - met) ** 2).mean():8.3f}{met.var():11.3f}"
            )
    said, met = np.array(every).T
    print(f"{'all':16}{len(met):7,}{said.mean():8.1%}{met.mean():10.1%}", end="")
    print(f"{((said - met) ** 2).mean():8.3f}{met.var():11.3f}\n")
    for low, high in ((0, 5), (5, 20), (20, 40), (40, 60), (60, 80), (80, 101)):
        chosen = (low <= 100 * said) & (100 * said < high)
        print(
            f"{f'{low}-{min(high, 100)}%':16}{chosen.sum():7,}"
            f"{said[chosen].mean():8.1%}{met[chosen].mean():10.1%}"
        )


if __name__ == "__main__":
    main(data_folder())
