"""How well, and how fast, filings are read.

    python -m evals.accuracy.reading [DATA]

The folder holds `filings/*.html` and, under `edgar/`, the SEC's companyfacts replies.
Speed is set beside edgartools if that is installed: `uv run --with edgartools python -m …`.
"""

import gc
import json
import re
import sys
import time
import tracemalloc
from collections import Counter, defaultdict
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path

from core.filings.document import Document, Fact, Origin, PassageKind
from core.filings.read import read_filing
from evals.cases import data_folder

_HEADER = re.compile(rb"<ix:header\b.*?</ix:header>", re.I | re.S)
_TAG = re.compile(rb"</?ix:[^>]*>", re.I)
# With fewer tags than this, a filing's statements are in another file.
_FEWEST_TAGS = 100

_Place = tuple[str, int, int]
"""A row's text, which of the rows with that text it is, and a cell's offset in it."""


def strip_tags(data: bytes) -> bytes:
    """The same page without its inline XBRL, header included."""
    return _TAG.sub(b"", _HEADER.sub(b"", data))


def match_companyfacts(document: Document, facts: dict) -> tuple[int, list[str]]:
    """How many values the SEC lists for this filing, and those that were not read alike."""
    listed = [
        (f"{taxonomy}:{name}", value)
        for taxonomy, concepts in facts["facts"].items()
        for name, concept in concepts.items()
        for values in concept["units"].values()
        for value in values
        if (value["form"], value.get("fy"), value.get("fp"))
        == (document.form, document.fiscal_year, document.fiscal_period)
    ]
    read = {
        (fact.concept, str(fact.period.start), str(fact.period.end), _as_filed(fact))
        for fact in document.facts
        if fact.origin is Origin.XBRL and not fact.dimensions
    }
    return len(listed), [
        f"{concept} {value.get('start', '')} {value['end']} {value['val']}"
        for concept, value in listed
        if (concept, str(value.get("start")), value["end"], Decimal(str(value["val"]))) not in read
    ]


def _as_filed(fact: Fact) -> Decimal:
    return fact.value / 100 if fact.unit == "percent" else fact.value


def score_stripped(tagged: Document, stripped: Document) -> Counter[str]:
    """Count the tagged cells of tables, those read without their tags, and those read rightly.

    A cell is right if its size, its period's last day and its period's length in months are the
    tag's. Signs are not compared: XBRL gives a payment as positive where a table brackets it.
    """
    read = _by_place(stripped, Origin.TABLE)
    counts: Counter[str] = Counter()
    for place, truths in _by_place(tagged, Origin.XBRL).items():
        counts["tagged"] += 1
        for fact in read.get(place, [])[:1]:
            counts["read"] += 1
            counts["right"] += any(_gist(fact) == _gist(truth) for truth in truths)
    return counts


def _gist(fact: Fact) -> tuple[object, ...]:
    return abs(fact.value), fact.period.end, fact.period.months


def _by_place(document: Document, origin: Origin) -> dict[_Place, list[Fact]]:
    seen: Counter[str] = Counter()
    rows = {}
    for passage in document.passages:
        if passage.kind is PassageKind.ROW:
            seen[text := document.quote(passage)] += 1
            rows[passage.id] = (text, seen[text], passage.start)
    found = defaultdict(list)
    for fact in document.facts:
        if fact.origin is origin and fact.passage in rows and fact.offset is not None:
            text, nth, start = rows[fact.passage]
            # A figure within a row's label, such as a par value, is not one of its cells.
            if fact.offset > start:
                found[text, nth, fact.offset - start].append(fact)
    return found


def _seconds(work: Callable[[bytes], object], data: bytes) -> float:
    gc.collect()
    start = time.process_time()
    work(data)
    return time.process_time() - start


def _report_accuracy(folder: Path, filings: dict[str, bytes]) -> None:
    known = {int(path.stem[3:]): path for path in folder.glob("edgar/**/companyfacts/CIK*.json")}
    total: Counter[str] = Counter()
    print(f"{'Tables, with the tags stripped':34}{'cells':>7}{'precision':>11}{'recall':>8}")
    matches = []
    for name, data in filings.items():
        tagged = read_filing(data)
        if tagged.cik in known:
            count, missed = match_companyfacts(tagged, json.loads(known[tagged.cik].read_bytes()))
            matches.append((name, count, missed))
        if sum(fact.origin is Origin.XBRL for fact in tagged.facts) >= _FEWEST_TAGS:
            total += (counts := score_stripped(tagged, read_filing(strip_tags(data))))
            _print_score(name, counts)
    _print_score("All", total)
    print("\nThe SEC's own values (companyfacts)")
    for name, count, missed in matches:
        if count:
            print(f"{name:34}{count - len(missed):>7} of {count}", *missed, sep="\n  missed ")


def _print_score(name: str, counts: Counter[str]) -> None:
    precision, recall = (counts["right"] / max(1, counts[key]) for key in ("read", "tagged"))
    print(f"{name:34}{counts['tagged']:>7}{precision:>11.1%}{recall:>8.1%}")


def _report_speed(reports: dict[str, bytes]) -> None:
    try:
        from edgar.documents import parse_html
    except ImportError:
        parse_html = None

    def theirs(data: bytes) -> object:
        document = parse_html(data.decode())
        return document.text(), list(document.sections), document.tables

    readers = [read_filing, theirs] if parse_html else [read_filing]
    print(f"\n{'CPU seconds, best of three':34}{'Thesis':>7}{'edgartools':>12}")
    # Round by round, so that no filing is read straight after itself.
    rounds = [
        {name: [_seconds(reader, data) for reader in readers] for name, data in reports.items()}
        for _ in range(3)
    ]
    best = {name: [*map(min, *(one[name] for one in rounds))] for name in reports}
    best["All"] = [*map(sum, zip(*best.values(), strict=True))]
    for name, (ours, *others) in best.items():
        beside = "".join(f"{other:>12.2f}{other / ours:>7.1f} times" for other in others)
        print(f"{name:34}{ours:>7.2f}{beside}")


def _report_scaling(name: str, data: bytes) -> None:
    start, end = data.index(b">", data.lower().index(b"<body")) + 1, data.lower().rindex(b"</body")
    print(f"\n{name}, with its body repeated")
    for times in (1, 10):
        larger = data[:start] + data[start:end] * times + data[end:]
        seconds = _seconds(read_filing, larger)
        tracemalloc.start()
        read_filing(larger)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"{len(larger) / 2**20:6.1f} MB: {seconds:.2f} s, {peak / 2**20:.0f} MB at the peak")


def main(folder: Path) -> None:
    filings = {path.name: path.read_bytes() for path in sorted(folder.glob("filings/*.htm*"))}
    if not filings:
        sys.exit(f"There are no filings in {folder / 'filings'}. Give the data folder.")
    _report_accuracy(folder, filings)
    if reports := {name: data for name, data in filings.items() if "10-k" in name.lower()}:
        _report_speed(reports)
        _report_scaling(*next(iter(reports.items())))


if __name__ == "__main__":
    main(data_folder())
