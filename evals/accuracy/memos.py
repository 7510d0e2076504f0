"""Whether a memo's verdict follows its hypothesis, with no model.

    python -m evals.accuracy.memos [DATA] [--misses]

`hypotheses.tsv` has tickers, a label and a hypothesis a line. It is model-labelled, on the latest
filing of each company in the data folder. The labelled claims are tried as hypotheses too, and
everything is tried a second time, denied.
"""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache
from pathlib import Path

from core.filings.document import Document
from core.filings.read import read_filing
from core.history.series import History
from core.memos.analysis.findings import Analysis
from core.memos.analysis.judgement import judge
from core.memos.memo import Company, Request
from core.memos.planning.plan import plan_of
from core.theses.thesis import Status
from evals.cases import data_folder, load_cases, load_hypotheses

TODAY = date(2025, 9, 1)
"""Just after the latest filing, so that "by 2029" always means the same."""

Trial = tuple[dict[str, list[Path]], str, str]


@cache
def document(path: Path) -> Document:
    return read_filing(path.read_bytes(), path.name)


def verdict(filings: dict[str, list[Path]], hypothesis: str) -> Status:
    shelves = {
        t: History.from_documents(list(map(document, paths))) for t, paths in filings.items()
    }
    companies = [Company(ticker=t, name=s[0].company if s else None) for t, s in shelves.items()]
    request = Request(hypothesis=hypothesis, companies=tuple(companies))
    findings = [judge(one, shelves, request.months) for one in plan_of(request, TODAY).claims]
    return Analysis(findings=tuple(findings), origins={}).status


def hypotheses(data: Path) -> Iterator[Trial]:
    def newest_first(ticker: str) -> list[Path]:
        paths = (data / "filings").glob(f"{ticker.lower()}-10-?-*.html")
        return sorted(paths, key=lambda path: path.stem[-10:], reverse=True)

    for one in load_hypotheses():
        yield {ticker: newest_first(ticker) for ticker in one.tickers}, one.label, one.text


def claims(data: Path) -> Iterator[Trial]:
    """Not those whose falsifier is met: the claim itself may still be true."""
    labels = {Status.SUPPORTED: "true", Status.WEAKENED: "false"}
    for case in load_cases(data):
        if case.measurable and case.status in labels:
            paths = [case.filing, *case.earlier]
            yield {case.ticker: paths}, labels[case.status], case.claim.text


def score(name: str, trials: Sequence[Trial]) -> None:
    tally: Counter[str] = Counter()
    for filings, label, text in trials:
        status = verdict(filings, text)
        said = {Status.SUPPORTED: "true", Status.UNKNOWN: "unknown"}.get(status, "false")
        outcome = "right" if said == label else "undecided" if said == "unknown" else "wrong"
        both = status is verdict(filings, f"It is not true that {text}") is Status.SUPPORTED
        tally.update([outcome, *["both ways"] * both])
        if "--misses" in sys.argv and (outcome != "right" or both):
            print(f"  {outcome}{' both ways' * both}: {', '.join(filings)}: {text} ({status})")
    counts = ", ".join(f"{tally[key]} {key}" for key in ("right", "undecided", "wrong"))
    print(f"{name}: {counts}, of {len(trials)}; supported both ways: {tally['both ways']}")


if __name__ == "__main__":
    score("Hypotheses", list(hypotheses(data_folder())))
    score("Labelled claims", list(claims(data_folder())))
