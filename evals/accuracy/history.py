"""Quarterly revenue and operating cash flow from the SEC's companyfacts alone.

    python -m evals.accuracy.history [DATA] [--only TICKER ...] [--quiet]

Each quarter of the last ten years is set beside a reference, worked out from the reply with none of
the product's code: the figure as last printed, or one year to date less the one before as both were
last filed (or first filed, if it was never printed). Then the fourth quarters that companies did
print are taken out of the reply, and derived.
"""

import json
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from statistics import median
from typing import Any

from core.formulas.parser import parse
from core.history.reports import in_order
from core.history.series import History
from core.history.structured import from_company_facts
from evals.cases import SHARE_ALLOWED, command_line

CONCEPTS = {
    "revenue": (
        "RevenuesNetOfInterestExpense",
        "Revenues",
        "RevenueFromContractWithCustomerExcludingAssessedTax",
        "SalesRevenueNet",
    ),
    "operating_cash_flow": (
        "NetCashProvidedByUsedInOperatingActivities",
        "NetCashProvidedByUsedInOperatingActivitiesContinuingOperations",
    ),
}
YEARS = 10
Reply = dict[str, Any]


def history_of(reply: Reply) -> History:
    def never(_: object) -> Any:
        raise AssertionError("No filing is held.")

    return History(in_order([], from_company_facts(reply), never, ticker=""))


def rows(reply: Reply, measure: str) -> Iterator[dict[str, Any]]:
    """Each report's figures under the first of the measure's concepts that it uses."""
    chosen: dict[str, str] = {}
    for concept in CONCEPTS[measure]:
        units = reply["facts"].get("us-gaap", {}).get(concept, {}).get("units", {})
        for row in units.get("USD", ()):
            if row["form"][:4] in ("10-K", "10-Q") and (
                chosen.setdefault(row["accn"], concept) == concept
            ):
                yield row


def reference(reply: Reply, measure: str) -> dict[date, list[float]]:
    """The values that are right for the quarter that ends on each day."""
    stated: dict[tuple[date, date], list[float]] = defaultdict(list)
    for row in sorted(rows(reply, measure), key=lambda row: row["filed"]):
        stated[date.fromisoformat(row["start"]), date.fromisoformat(row["end"])].append(row["val"])
    right = {end: values[-1:] for (start, end), values in stated.items() if _is_quarter(start, end)}
    for (start, end), whole in stated.items():
        for (same, before), part in stated.items():
            if same == start and _is_quarter(before, end):
                first = [] if end in right else [whole[0] - part[0]]
                right[end] = [*right.get(end, ()), *first, whole[-1] - part[-1]]
    latest = max(right, default=date.min)
    return {end: values for end, values in right.items() if (latest - end).days < YEARS * 365}


def without_fourth_quarters(reply: Reply) -> tuple[Reply, dict[date, list[float]]]:
    """The reply with no fourth quarter's revenue in it, and what was printed for each."""
    found = list(rows(reply, "revenue"))
    years = {row["end"] for row in found if _days(row) > 350}
    printed: dict[date, list[float]] = defaultdict(list)
    for row in found:
        if row["end"] in years and _days(row) < 125:
            printed[date.fromisoformat(row["end"])].append(row["val"])
    bare = json.loads(json.dumps(reply))
    for concept in bare["facts"].get("us-gaap", {}).values():
        for unit in concept["units"].values():
            unit[:] = [row for row in unit if not (row["end"] in years and 0 < _days(row) < 125)]
    return bare, printed


def score(
    name: str, history: History, measure: str, right: dict[date, list[float]], quiet: bool
) -> Counter[str]:
    given = {one.period.end: float(one.figure.value) for one in history.of(parse(measure), 1)}
    tally: Counter[str] = Counter()
    for end, values in sorted(right.items()):
        value = next((v for day, v in given.items() if abs((day - end).days) < 8), None)
        agrees = value is not None and any(abs(value - v) <= SHARE_ALLOWED * abs(v) for v in values)
        outcome = "right" if agrees else "missing" if value is None else "wrong"
        tally[outcome] += 1
        if not (agrees or quiet):
            print(f"  {outcome} {name} {measure} {end}: {value}, expected {values}")
    return tally


def report(files: list[Path], quiet: bool) -> None:
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    seconds = []
    for file in files:
        reply = json.loads(file.read_bytes())
        history = history_of(reply)
        for measure in CONCEPTS:
            totals[measure] += score(file.stem, history, measure, reference(reply, measure), quiet)
            started = time.perf_counter()
            history.of(parse(measure), 1)
            seconds.append(time.perf_counter() - started)
        bare, printed = without_fourth_quarters(reply)
        totals["printed Q4s, derived"] += score(
            f"{file.stem} Q4", history_of(bare), "revenue", printed, quiet
        )
    for name, tally in totals.items():
        print(f"{name}: of {tally.total()}, {', '.join(f'{n} {k}' for k, n in tally.items())}")
    print(f"A whole series, warm: median {median(seconds):.3f} s, at most {max(seconds):.3f} s")


def _is_quarter(start: date, end: date) -> bool:
    return 75 < (end - start).days < 125


def _days(row: dict[str, Any]) -> int:
    return (date.fromisoformat(row["end"]) - date.fromisoformat(row.get("start", row["end"]))).days


if __name__ == "__main__":
    parser = command_line()
    parser.add_argument("--only", nargs="+", metavar="TICKER")
    parser.add_argument("--quiet", action="store_true", help="Give the scores alone.")
    given = parser.parse_args()
    found = sorted((given.data / "companyfacts").glob("*.json"))
    report([f for f in found if not given.only or f.stem in given.only], given.quiet)
