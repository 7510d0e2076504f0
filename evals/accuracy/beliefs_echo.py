"""Thagard's ECHO networks, settled by the function that settles the belief graph.

python -m evals.accuracy.beliefs_echo [DATA]
"""

import json
from collections import Counter
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from core.beliefs.settling import Rule, Settled, settle
from evals.cases import data_folder

Json = dict[str, Any]


def weights_of(network: Json, parameters: Json, *, javaecho: bool) -> np.ndarray:
    """By Thagard's principles of explanation, analogy, contradiction and competition."""
    place = {unit: number for number, unit in enumerate(network["units"])}
    weights = np.zeros((len(place), len(place)))
    excitation, inhibition = parameters["excitation"], parameters["inhibition"]

    def join(a: str, b: str, weight: float) -> None:
        weights[place[a], place[b]] += weight
        weights[place[b], place[a]] += weight

    allies: set[frozenset[str]] = set()
    explainers: dict[str, set[str]] = {}
    explanations = Counter(one["target"] for one in network["explains"])
    for one in network["explains"]:
        share = excitation / len(one["by"])
        explainers.setdefault(one["target"], set()).update(one["by"])
        for unit in one["by"]:
            join(unit, one["target"], share)
            allies.add(frozenset((unit, one["target"])))
        for pair in combinations(one["by"], 2):
            join(*pair, share * (2 if javaecho else 1))
            allies.add(frozenset(pair))
    for analogy in network["analogous"]:
        for a, b in analogy:
            join(a, b, excitation)
    for a, b in network["contradicts"]:
        join(a, b, inhibition)
    for a, b in combinations(network["units"], 2):
        shared = [target for target, by in explainers.items() if {a, b} <= by]
        if not shared or frozenset((a, b)) in allies:
            continue
        if not javaecho:
            join(a, b, inhibition)
        elif weights[place[a], place[b]] >= 0:
            join(a, b, 2 * inhibition * len(shared) / sum(explanations[one] for one in shared))
    return weights


def run(network: Json, parameters: Json, *, javaecho: bool = False) -> Settled:
    rule = Rule(**{k: parameters[k] for k in ("decay", "asymptote", "max_cycles", "initial")})
    data = np.array([unit in network["data"] for unit in network["units"]])
    weights = csr_array(weights_of(network, parameters, javaecho=javaecho))
    return settle(weights, data * parameters["data_excitation"], rule)


def misjudged(network: Json, state: Settled) -> list[str]:
    accepted = {unit for unit, a in zip(network["units"], state.activation, strict=True) if a > 0}
    expected = network["expected"]
    return sorted({*expected["accepted"]} - accepted | {*expected["rejected"]} & accepted)


def main(folder: Path) -> None:
    echo = json.loads((folder / "echo.json").read_text(encoding="utf-8"))
    print(f"{'':17}{'Thagard’s weights':26}JavaECHO’s weights, against its own output")
    for network in echo["networks"]:
        own, java = (run(network, echo["parameters"], javaecho=one) for one in (False, True))
        reference = network["javaecho_run"]
        gap = np.abs(java.activation - [reference["activations"][u] for u in network["units"]])
        first, second = (" ".join(misjudged(network, one)) or "right" for one in (own, java))
        print(
            f"{network['name']:17}{first:10}{own.cycles:4} cycles     {second:10}{java.cycles:4} "
            f"cycles ({reference['cycles']}), activations within {gap.max():.6f}"
        )


if __name__ == "__main__":
    main(data_folder())
