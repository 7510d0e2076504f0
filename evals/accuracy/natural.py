"""Claims, targets and triggers as investors write them, with no model.

    python -m evals.accuracy.natural [DATA] [--cases FILE] [--quiet]

Lines of the class `event` are left out. An alarm is a met trigger or falsifier.
"""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from core.theses.thesis import Claim, Status
from core.verdicts.arithmetic import judge_by_arithmetic, read_as
from core.verdicts.verdict import Verdict
from evals.accuracy.arithmetic import read
from evals.cases import OWN_DATA, Case, command_line, load_cases, load_triggers

_STATES = {True: Status.POSSIBLY_INVALIDATED, False: Status.SUPPORTED, None: Status.UNKNOWN}


def lines(data: Path, file: Path) -> Iterator[Case]:
    yield from load_cases(data, file)
    for one in load_triggers(data, file):
        claim = Claim(id=one.id, text=one.text, is_trigger=True)
        common = one.id, one.ticker, one.filing, one.earlier, one.kind, None
        yield Case(*common, claim, _STATES[one.met], None, one.value, one.unit, ())


def _has_its_figure(case: Case, verdict: Verdict) -> bool:
    return any(case.figure_agrees(check.figure) for check in verdict.checks)


def report(data: Path, file: Path, quiet: bool) -> None:
    tally: Counter[str] = Counter()
    for case in (case for case in lines(data, file) if case.kind != "event"):
        document = read(case.filing, False)
        earlier = [read(file, False) for file in case.earlier]
        earlier.sort(key=lambda one: one.period_end or date.min, reverse=True)
        verdict = judge_by_arithmetic(case.claim, document, earlier)
        decidable, decided = case.status is not Status.UNKNOWN, verdict.status is not Status.UNKNOWN
        is_alarm = case.status is Status.POSSIBLY_INVALIDATED
        is_target = case.kind == "target" and case.measurable
        shows = verdict.progress is not None and case.figure_agrees(verdict.progress.figure)
        marks = {
            "decidable": decidable,
            "decided": decidable and decided,
            "verdicts": decided,
            "right": decided and verdict.status is case.status,
            "alarms": is_alarm,
            "red": is_alarm and verdict.status is case.status,
            "targets": is_target,
            "shown": is_target and shows,
        }
        if decided and case.measurable and not is_target and not _has_its_figure(case, verdict):
            tally["figures"] += 1
            if not quiet:
                print(f"  FIGURE {case.ticker}: {case.claim.text}: expected {case.value}")
                print(f"      {verdict.explanation}")
        tally.update(name for name, counts in marks.items() if counts)
        if not quiet and (verdict.status is not case.status or (is_target and not shows)):
            fault = (
                "no level" if verdict.status is case.status else "WRONG" if decided else "missed"
            )
            print(f"  {fault} {case.ticker}: {' || '.join(case.claim.texts)}")
            print(
                f"      expected {case.status}, {case.value}; read as "
                f"{read_as(case.claim, document)}"
            )
            print(f"      {verdict.explanation}")
    pairs = ("decided", "decidable"), ("right", "verdicts"), ("red", "alarms"), ("shown", "targets")
    shares = (
        f"{a} {tally[a]} of {tally[b]} {b} ({tally[a] / (tally[b] or 1):.0%})" for a, b in pairs
    )
    print(f"{file.name}: {'; '.join(shares)}; {tally['figures']} on another figure")


if __name__ == "__main__":
    parser = command_line()
    parser.add_argument("--cases", type=Path, action="append", metavar="FILE")
    parser.add_argument("--quiet", action="store_true", help="Give the scores alone.")
    given = parser.parse_args()
    for path in given.cases or (Path("natural_cases.jsonl"), OWN_DATA / "natural.jsonl"):
        report(given.data, path, given.quiet)
