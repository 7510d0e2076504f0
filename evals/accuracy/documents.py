"""How many lines of thesis documents land in their place, with no model.

    python -m evals.accuracy.documents [DATA] [--folder DIR] [--only PATTERN] [--misses]

A line is in its place if a claim, or for a trigger a trigger or a falsifier, has four fifths of its
words and is at most twice as long, give or take a label.
"""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from core.theses.documents.found import Found
from core.theses.documents.read import read_document
from evals.cases import ThesisDocument, command_line, load_documents


def is_among(expected: str, texts: Iterable[str]) -> bool:
    wanted = _words(expected)
    return any(
        len(wanted & words) >= 0.8 * len(wanted) and len(words) <= 2 * len(wanted) + 4
        for words in map(_words, texts)
    )


def outcomes(expected: ThesisDocument, found: Found) -> list[tuple[str, str]]:
    claims = [line.text for line in found.lines if not line.is_trigger]
    triggers = [text for line in found.lines for text in line.texts[not line.is_trigger :]]
    results = [("placed" if is_among(one, claims) else "missed", one) for one in expected.claims]
    for one in expected.triggers:
        is_claimed = any(_words(one) <= _words(claim) for claim in claims) or is_among(one, claims)
        wrong = "trigger taken for a claim" if is_claimed else "missed"
        results.append(("placed" if is_among(one, triggers) else wrong, one))
    for texts, wanted in ((claims, expected.claims), (triggers, expected.triggers)):
        results += [("extra", t) for t in texts if not any(is_among(one, [t]) for one in wanted)]
    levels = found.levels.model_dump(exclude_none=True)
    return [
        *results,
        ("ticker right" if found.ticker == expected.ticker else "ticker wrong", str(found.ticker)),
        ("levels right" if levels == expected.levels else "levels wrong", str(levels)),
    ]


def main() -> None:
    parser = command_line()
    parser.add_argument("--folder", type=Path, help="documents and their expected.jsonl")
    parser.add_argument("--only", default="", help="a pattern for the files' names")
    parser.add_argument("--misses", action="store_true", help="print what went wrong")
    options = parser.parse_args()
    tally = Counter[str]()
    for expected in load_documents(options.folder or options.data / "theses" / "documents"):
        if not re.search(options.only, expected.file.name):
            continue
        all_found = read_document(expected.file.read_bytes(), expected.file.name)
        found = next((one for one in all_found if one.ticker == expected.ticker), all_found[0])
        for outcome, text in outcomes(expected, found):
            tally[outcome] += 1
            if options.misses and outcome != "placed" and not outcome.endswith("right"):
                print(f"{expected.file.name}: {outcome}: {text}")
    taken = tally["trigger taken for a claim"]
    theses = tally["ticker right"] + tally["ticker wrong"]
    print(f"Lines in their place: {tally['placed']} of {tally['placed'] + tally['missed'] + taken}")
    print(f"Triggers taken for claims: {taken}")
    print(f"Lines that were not expected: {tally['extra']}")
    print(f"Tickers right: {tally['ticker right']} of {theses}")
    print(f"Levels right: {tally['levels right']} of {theses}")


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]+|\d+(?:\.\d+)?", text.lower()))


if __name__ == "__main__":
    main()
