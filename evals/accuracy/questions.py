"""Numeric questions, answered with no model.

    python -m evals.accuracy.questions [DATA] --questions FILE [--quiet]

Each line has `tickers`, `filings`, `companyfacts` (whether the SEC's data may be used), `before`
(the thread's earlier questions), `question`, `values` and `unit`. A question is right if every
labelled value is among the answer's figures. It is wrong if the answer gives figures, none of them
labelled, and does not say that it could not answer.
"""

import json
from collections import Counter
from functools import cache, reduce
from pathlib import Path
from typing import Any

from core.answers.asking import findings_for
from core.answers.findings import Findings
from core.claims.companies import Company
from core.claims.question_reading import read_question
from core.filings.document import Document
from core.filings.filing import Filing
from core.filings.read import read_filing
from core.history.reports import in_order
from core.history.series import History
from core.history.structured import from_company_facts
from evals.cases import POINTS_ALLOWED, SHARE_ALLOWED, command_line


@cache
def document_at(path: Path) -> Document:
    return read_filing(path.read_bytes(), path.name)


@cache
def company_of(
    data: Path, ticker: str, files: tuple[str, ...], with_data: bool
) -> tuple[Company, History]:
    documents = {
        Filing(digest=one.digest, name="", form=one.form, period_end=one.period_end): one
        for one in (document_at(data / name) for name in files)
    }
    replies = sorted((data / "companyfacts").glob(f"{ticker}[.-]*")) if with_data else []
    reply = json.loads(replies[0].read_bytes()) if replies else None
    names = [one.company for one in documents.values()] + [reply and reply["entityName"]]
    statements = from_company_facts(reply) if reply else []
    reports = in_order(list(documents), statements, documents.__getitem__, ticker=ticker)
    return Company(ticker=ticker, name=next(filter(None, names), None)), History(reports)


def files_of(ticker: str, row: dict[str, Any], data: Path) -> tuple[str, ...]:
    def is_its(name: str) -> bool:
        its = document_at(data / name).ticker or Path(name).name.partition("-")[0]
        return len(row["tickers"]) == 1 or its.upper() == ticker

    return tuple(filter(is_its, row["filings"]))


def answer(row: dict[str, Any], data: Path) -> Findings:
    """As the desk would, with the row's companies as its book."""
    book = {
        ticker: company_of(data, ticker, files_of(ticker, row, data), bool(row["companyfacts"]))
        for ticker in row["tickers"]
    }
    companies = [company for company, _ in book.values()]
    thread = (read_question(text, companies) for text in (*row["before"], row["question"]))
    question = reduce(lambda earlier, later: later.after(earlier), thread)
    tickers = question.tickers or (list(book) if question.of_the_book or len(book) == 1 else [])
    return findings_for(question, {ticker: book[ticker][1] for ticker in tickers})


def outcome(row: dict[str, Any], found: Findings) -> str:
    is_a_rate = row["unit"] in ("percent", "points")
    given = [
        float(one.figure.value)
        for one in found.figures
        if (one.figure.unit in ("percent", "points")) == is_a_rate
    ]
    hits = [
        any(
            abs(value - label) <= (POINTS_ALLOWED if is_a_rate else SHARE_ALLOWED * abs(label))
            for value in given
        )
        for label in row["values"]
    ]
    if all(hits):
        return "right"
    return "partial" if any(hits) else "wrong" if found.figures and not found.gaps else "unanswered"


def report(file: Path, data: Path, quiet: bool) -> None:
    tally: Counter[str] = Counter()
    for row in map(json.loads, filter(str.strip, file.read_text().splitlines())):
        found = answer(row, data)
        tally[result := outcome(row, found)] += 1
        if result != "right" and not quiet:
            print(f"{result}: {' / '.join([*row['before'], row['question']])} {row['values']}")
            print(f"    {' '.join([*found.lines, *found.gaps])}")
    counts = ", ".join(f"{tally[k]} {k}" for k in ("right", "partial", "unanswered", "wrong"))
    print(f"Of {tally.total()}: {counts}. {tally['right'] / tally.total():.1%} right.")


if __name__ == "__main__":
    parser = command_line()
    parser.add_argument("--questions", type=Path, required=True, metavar="FILE")
    parser.add_argument("--quiet", action="store_true", help="Give the scores alone.")
    given = parser.parse_args()
    report(given.questions, given.data, given.quiet)
