"""How many measurable claims arithmetic decides, and how many of its verdicts are right.

python -m evals.accuracy.arithmetic [DATA] [--quiet]
"""

import sys
import time
from collections.abc import Sequence
from functools import cache
from itertools import groupby
from pathlib import Path

from core.figures.ledger import ledger_of
from core.filings.document import Document
from core.filings.read import read_filing
from core.theses.thesis import Status
from core.verdicts.arithmetic import judge_by_arithmetic, read_as
from core.verdicts.verdict import Verdict
from evals.accuracy.reading import strip_tags
from evals.cases import OWN_CLAIMS, Case, data_folder, load_cases, load_findver, score

BATCHES = {"Desk shorthand": "fresh", "Independently written claims": "independent"}


@cache
def read(file: Path, stripped: bool) -> Document:
    data = file.read_bytes()
    if stripped and b"<ix:" not in data:
        return read(file, False)
    return read_filing(strip_tags(data) if stripped else data, file.name)


def judge(case: Case, stripped: bool) -> Verdict:
    earlier = [read(file, stripped) for file in case.earlier]
    return judge_by_arithmetic(case.claim, read(case.filing, stripped), earlier)


def report(title: str, cases: Sequence[Case], stripped: bool) -> None:
    results = [(case, judge(case, stripped)) for case in cases]
    total = score(results)
    print(
        f"{title}{', tags stripped' if stripped else ''}: "
        f"decided {total.measurable_decided} of {total.measurable} ({total.coverage:.0%}); "
        f"precision {total.right} of {total.decided} ({total.precision:.1%}); "
        f"same figure in {total.figures_right}"
    )
    for case, verdict in results if "--quiet" not in sys.argv else ():
        if fault := _fault(case, verdict):
            reading = read_as(case.claim, read(case.filing, stripped))[0]
            print(f"  {fault} {case.id}: {case.claim.text}")
            print(f"      expected {case.status}, {case.value}; read as: {reading}")
            print(f"      {verdict.reason or verdict.status}: {verdict.explanation}")


def _fault(case: Case, verdict: Verdict) -> str | None:
    if verdict.status is Status.UNKNOWN:
        return "undecided" if case.measurable else None
    if verdict.status is not case.status:
        return "WRONG"
    return "other figure" if case.measurable and not case.figure_agrees(verdict.figure) else None


def report_findver(data: Path) -> None:
    statements = load_findver(data)
    results = [
        (each, judge_by_arithmetic(each.claim, read(each.report, False))) for each in statements
    ]
    opposite = [(each, verdict) for each, verdict in results if each.is_opposed_by(verdict)]
    decided = sum(verdict.status is not Status.UNKNOWN for _, verdict in results)
    print(
        f"FinDVer: {len(opposite)} opposite verdicts in {len(results)} statements "
        f"({len(opposite) / len(results):.1%}); {decided} decided"
    )
    for each, verdict in opposite:
        print(f"  OPPOSITE {each.id}: {each.claim.text}\n      {verdict.explanation}")


def report_speed(cases: Sequence[Case]) -> None:
    """In CPU time, on the filing with most figures."""
    by_filing = groupby(sorted(cases, key=lambda case: case.filing), lambda case: case.filing)
    groups = [(read(file, False), list(group)[:8]) for file, group in by_filing]
    document, group = max(groups, key=lambda each: (len(each[1]), len(each[0].facts)))
    ledger_of.cache_clear()
    start = time.process_time()
    ledger_of(document)
    indexed = time.process_time()
    for case in group:
        judge_by_arithmetic(case.claim, document)
    print(
        f"{document.ticker} {document.form}, {len(document.facts)} facts: "
        f"indexed in {(indexed - start) * 1000:.0f} ms, "
        f"then {len(group)} claims in {(time.process_time() - indexed) * 1000:.0f} ms"
    )


def main() -> None:
    data = data_folder()
    cases = load_cases(data)
    for stripped in (False, True):
        report("cases.jsonl", cases, stripped)
    claims = [case for case in load_cases(data, OWN_CLAIMS) if case.filing.exists()]
    for title, prefix in BATCHES.items():
        own = [case for case in claims if str(case.batch).startswith(prefix)]
        for stripped in (False, True) if own else ():
            report(title, own, stripped)
    if (data / "findver").is_dir():
        report_findver(data)
    report_speed(cases)


if __name__ == "__main__":
    main()
