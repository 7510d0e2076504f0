"""The guides read from releases and calls, set beside labelled ranges.

    python -m evals.accuracy.guidance [DATA] [--labels FILE] [--quiet]

A range is read if its two ends and its unit match. The labels call a margin's change `percent`,
which is `points` here. Each document is read alone, so `change` is scored in two ways: where the
document itself gives one, and over all the ranges that were read.
"""

import json
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from core.filings.read import read_filing
from core.guidance.guide import Guide
from core.guidance.read import guides_of
from core.guidance.reading.names import read_name
from evals.cases import command_line

Label = dict[str, Any]

LABELLED = {
    "revenue", "comparable_sales", "eps", "gross_margin", "operating_margin", "operating_income",
    "capex", "free_cash_flow",
}  # fmt: skip
FIELDS = ("period", "basis", "measure")


def has_range(guide: Guide, label: Label) -> bool:
    ends = [None if end is None else float(end) for end in (guide.range.low, guide.range.high)]
    unit = "percent" if guide.unit == "points" else guide.unit
    return ends == [label["low"], label["high"]] and label["unit"] in (unit, guide.unit)


def right_fields(guide: Guide, label: Label) -> set[str]:
    name = read_name(label["measure"])
    moves = label["kind"].endswith(("_growth", "_change")) and guide.measure != "comparable_sales"
    right = {
        "period": guide.period == re.sub(r"^(\w+ )FY|^(FY)", _spaced, label["period"]),
        "basis": name and guide.basis == name.basis,
        "measure": name and guide.measure == name.key and bool(guide.movement) == moves,
        "change": guide.change == label["change"],
    }
    return {field for field, is_right in right.items() if is_right}


def _spaced(match: re.Match[str]) -> str:
    return match[1] or "FY "


def shown(guide: Guide) -> str:
    return (
        f"{guide.label} ({guide.basis}), {guide.period}: {guide.range.low} to {guide.range.high} "
        f"{guide.unit}, {guide.change}"
    )


def score(guides: tuple[Guide, ...], labels: list[Label], tally: Counter[str]) -> list[str]:
    """Add one document to the tally, and say what is amiss in it."""
    faults = []
    for label in labels:
        said = f"{label['measure']}, {label['period']}: {label['low']} to {label['high']}"
        found = [guide for guide in guides if has_range(guide, label)]
        tally["labelled"] += 1
        if not found:
            faults.append(f"missed {said}")
            continue
        best = max(found, key=lambda guide: len(right_fields(guide, label)))
        right = right_fields(best, label)
        tally.update(["read", *right])
        if best.change and label["change"]:
            tally.update(["stated", *["stated right"] * ("change" in right)])
        else:
            right.add("change")
        if wrong := {*FIELDS, "change"} - right:
            faults.append(f"wrong {', '.join(sorted(wrong))} of {said}; read {shown(best)}")
    for guide in guides:
        is_labelled = guide.unit and guide.measure in LABELLED and not guide.part
        if is_labelled and not any(has_range(guide, label) for label in labels):
            tally["unlabelled"] += 1
            faults.append(f"no label for {shown(guide)}: “{guide.citations[0].quote[:160]}”")
    return faults


def report(data: Path, labels: Path, quiet: bool) -> None:
    by_file: dict[Path, list[Label]] = defaultdict(list)
    for label in map(json.loads, (data / labels).read_text().splitlines()):
        by_file[data / label["file"]].append(label)
    tally: Counter[str] = Counter()
    for file, labelled in by_file.items():
        faults = score(guides_of(read_filing(file.read_bytes(), file.name)), labelled, tally)
        for fault in () if quiet else faults:
            print(f"  {file.name}: {fault}")
    read = tally["read"]
    print(f"Ranges read: {read} of {tally['labelled']} ({read / tally['labelled']:.1%})")
    print("Of those, right:", "; ".join(f"{name} {tally[name]}" for name in (*FIELDS, "change")))
    print(f"Changes that the document gives: {tally['stated right']} of {tally['stated']} right")
    print(f"Company-wide guides that match no label: {tally['unlabelled']}")


if __name__ == "__main__":
    parser = command_line()
    parser.add_argument("--labels", type=Path, default="guidance.jsonl", metavar="FILE")
    parser.add_argument("--quiet", action="store_true", help="Give the scores alone.")
    given = parser.parse_args()
    report(given.data, given.labels, given.quiet)
