"""Whether 8-Ks' items are read, and departures and changes of auditor raised with no false alarm.

    python -m evals.accuracy.events [--labels FILE]

A label gives a filing's items and a sentence on what it reports. A change of auditor is expected
of Item 4.01, and a departure where that sentence has a CEO or CFO leaving.
"""

import argparse
import json
import re
from pathlib import Path

from core.events.read import events_of
from core.filings.read import read_filing
from evals.cases import DEFAULT_DATA

_ROLES = {"ceo_departure": "CEO|chief executive", "cfo_departure": "CFO|chief financial"}
_LEAVES = r"leav|resign|retir|steps? down|terminat|depart|separat|fired|succeed|replac|dies"


def expected(label: dict) -> set[str]:
    clauses = [one for one in re.split(r"; |\. (?=No)", label["what"]) if not one.startswith("No")]
    kinds = {
        kind
        for kind, role in _ROLES.items()
        if "5.02" in label["items"]
        and any(re.search(role, one, re.I) and re.search(_LEAVES, one) for one in clauses)
    }
    return kinds | ({"auditor_change"} if "4.01" in label["items"] else set())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--labels", type=Path, default=DEFAULT_DATA / "events.jsonl")
    labels = [json.loads(line) for line in parser.parse_args().labels.read_text().splitlines()]
    reports = [one for one in labels if one["form"].startswith("8-K")]
    whole = raised = due = false = 0
    for label in reports:
        events = events_of(read_filing((DEFAULT_DATA / label["file"]).read_bytes()))
        kinds = {kind for kind in (*_ROLES, "auditor_change") for e in events if e.is_a(kind)}
        wanted = expected(label)
        whole += {one.item for one in events if one.item} == set(label["items"])
        raised, due = raised + len(kinds & wanted), due + len(wanted)
        false += len(kinds - wanted)
        print(f"{label['file']}: {', '.join(one.kind for one in events)}\n    {label['what']}")
    print(f"Every item read, and no other: {whole} of {len(reports)} filings")
    print(f"Departures and changes of auditor raised: {raised} of {due}; false alarms: {false}")


if __name__ == "__main__":
    main()
