"""The standard measures of thirty filings, set beside the face of their statements.

    python -m evals.accuracy.standard [DATA] [--quiet]

The values in `evals/data/standard.jsonl` are model-labelled, without sight of the product.
"""

import json
from collections import Counter
from pathlib import Path

from core.figures.lookup import evaluate_formula
from evals.accuracy.arithmetic import read
from evals.cases import OWN_DATA, command_line

# Narrower than for claims, since a total with its noncontrolling interests is often within 1%.
ALLOWED = 0.001


def report(data: Path, stripped: bool, quiet: bool) -> None:
    tally: Counter[str] = Counter()
    for line in (OWN_DATA / "standard.jsonl").read_text().splitlines():
        labelled = json.loads(line)
        document = read(data / labelled["filing"], stripped)
        for measure, value in labelled["values"].items():
            found = evaluate_formula(measure, document)
            given = float(found[0].value) if found else None
            is_right = given is not None and abs(given - value) <= ALLOWED * abs(value)
            tally.update(["labelled", *["found"] * bool(found), *["right"] * is_right])
            if not (is_right or quiet):
                print(f"  {labelled['filing']} {measure}: {given}, expected {value}")
    print(
        f"{'Stripped' if stripped else 'Tagged'}: found {tally['found']} of {tally['labelled']} "
        f"({tally['found'] / tally['labelled']:.1%}); right {tally['right']} "
        f"({tally['right'] / tally['found']:.1%})"
    )


if __name__ == "__main__":
    parser = command_line()
    parser.add_argument("--quiet", action="store_true", help="Give the scores alone.")
    given = parser.parse_args()
    for stripped in (False, True):
        report(given.data, stripped, given.quiet)
