"""The labelled cases that the evaluations run on, where they are kept, and the rules of scoring.

The small sets are in `evals/data/`. Real filings and published sets are in a data folder, which is
named on the command line or else lies beside the checkout.
"""

import json
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core.figures.figure import Figure
from core.theses.thesis import Claim, Falsifier, Status
from core.verdicts.verdict import Verdict

DEFAULT_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
OWN_DATA = Path(__file__).resolve().parent / "data"
OWN_CLAIMS = OWN_DATA / "claims.jsonl"
POINTS_ALLOWED = 0.15
SHARE_ALLOWED = 0.01


@dataclass(frozen=True)
class Case:
    id: str
    ticker: str
    filing: Path
    earlier: tuple[Path, ...]
    """Filings to store before `filing` is judged."""
    kind: str | None
    """Such as `figure`, `text` or `trap`."""
    batch: str | None
    """The set that it was written in."""
    claim: Claim
    status: Status
    falsifier_met: int | None
    value: float | None
    unit: str | None
    evidence: tuple[str, ...]

    @property
    def measurable(self) -> bool:
        return self.value is not None

    def figure_agrees(self, figure: Figure | None) -> bool:
        if figure is None or self.value is None:
            return False
        in_points = (self.unit or figure.unit) in ("percent", "points")
        allowed = POINTS_ALLOWED if in_points else abs(self.value) * SHARE_ALLOWED
        return abs(float(figure.value) - self.value) <= allowed

    def evidence_in(self, quotes: Iterable[str]) -> bool:
        """Whether any one of the evidence strings stands, word for word, in the quotes."""
        text = _runs(" ".join(quotes))
        return any(_runs(evidence) in text for evidence in self.evidence)


@dataclass(frozen=True)
class Trigger:
    """A falsifier that stands alone, with no claim."""

    id: str
    ticker: str
    filing: Path
    earlier: tuple[Path, ...]
    kind: str | None
    text: str
    met: bool | None
    """None if the filing cannot tell."""
    value: float | None
    unit: str | None


@dataclass(frozen=True)
class Hypothesis:
    tickers: tuple[str, ...]
    label: str
    """`true`, `false` or `unknown`, on each company's latest filing."""
    text: str


@dataclass(frozen=True)
class BeliefQuestion:
    question: str
    domain: str
    relevant: frozenset[str]
    """The ids of the starter principles that bear on it."""
    half: str
    """`tuning` or `held_out`."""


@dataclass(frozen=True)
class PageQuestion:
    """One of FinanceBench's questions (Islam et al., 2023)."""

    company: str
    filing: Path
    question: str
    pages: frozenset[int]
    """Where its evidence is, counted from 1."""


@dataclass(frozen=True)
class Statement:
    """One of FinDVer's true or false statements (Zhao et al., 2024)."""

    id: str
    report: Path
    claim: Claim
    true: bool
    evidence: tuple[str, ...]

    def is_opposed_by(self, verdict: Verdict) -> bool:
        return verdict.status == (Status.WEAKENED if self.true else Status.SUPPORTED)


@dataclass(frozen=True)
class ThesisDocument:
    """What a document says of one company."""

    file: Path
    ticker: str
    claims: tuple[str, ...]
    triggers: tuple[str, ...]
    levels: dict[str, float]


@dataclass(frozen=True)
class Score:
    measurable: int
    measurable_decided: int
    decided: int
    right: int
    figures_right: int
    """Among the measurable cases that were decided."""

    @property
    def coverage(self) -> float:
        return self.measurable_decided / self.measurable if self.measurable else 0.0

    @property
    def precision(self) -> float:
        return self.right / self.decided if self.decided else 0.0


def command_line() -> ArgumentParser:
    """A parser that takes the data folder as `data`. An evaluation adds its own options."""
    parser = ArgumentParser(
        description=sys.modules["__main__"].__doc__, formatter_class=RawDescriptionHelpFormatter
    )
    parser.add_argument("data", nargs="?", type=_folder, default=str(DEFAULT_DATA), metavar="DATA")
    return parser


def data_folder() -> Path:
    """The folder named on the command line, or the one beside the checkout."""
    return command_line().parse_known_args()[0].data


def load_cases(data: Path, file: Path | str = "cases.jsonl") -> list[Case]:
    """The lines of a case file that have a claim. A relative `file` is in the data folder."""
    return [
        Case(
            **_common(data, row),
            batch=row.get("batch"),
            claim=Claim(
                id=row["id"],
                text=row["claim"],
                falsifiers=tuple(Falsifier(text=text) for text in row["falsifiers"]),
            ),
            status=Status(row["status"]),
            falsifier_met=row.get("falsifier_met"),
            evidence=tuple(row.get("evidence") or ()),
        )
        for row in _rows(data / file)
        if "trigger" not in row
    ]


def load_triggers(data: Path, file: Path | str) -> list[Trigger]:
    """The lines of a case file that `load_cases` leaves."""
    return [
        Trigger(**_common(data, row), text=row["trigger"], met=row["met"])
        for row in _rows(data / file)
        if "trigger" in row
    ]


def load_hypotheses() -> list[Hypothesis]:
    rows = (line.split("\t") for line in _lines(OWN_DATA / "hypotheses.tsv"))
    return [Hypothesis(tuple(tickers.split(",")), label, text) for tickers, label, text in rows]


def load_belief_questions() -> list[BeliefQuestion]:
    return [
        BeliefQuestion(row["question"], row["domain"], frozenset(row["relevant"]), row["half"])
        for row in _rows(OWN_DATA / "belief_questions.jsonl")
    ]


def load_financebench(data: Path) -> list[PageQuestion]:
    folder = data / "financebench"
    return [
        PageQuestion(
            row["company"],
            folder / "pdfs" / row["filing"],
            row["question"],
            frozenset(row["pages"]),
        )
        for row in _rows(folder / "questions.jsonl")
    ]


def load_findver(data: Path) -> list[Statement]:
    return [
        Statement(
            id=row["id"],
            report=data / "findver" / "reports" / row["report"],
            claim=Claim(id=row["id"], text=row["claim"]),
            true=row["true"],
            evidence=tuple(row["evidence"]),
        )
        for row in _rows(data / "findver" / "claims.jsonl")
    ]


def load_documents(folder: Path) -> list[ThesisDocument]:
    return [
        ThesisDocument(
            folder / row["file"],
            row["ticker"],
            tuple(row["claims"]),
            tuple(row["triggers"]),
            row.get("levels") or {},
        )
        for row in _rows(folder / "expected.jsonl")
    ]


def score(results: Sequence[tuple[Case, Verdict]]) -> Score:
    decided = [(case, verdict) for case, verdict in results if verdict.status != Status.UNKNOWN]
    return Score(
        measurable=sum(case.measurable for case, _ in results),
        measurable_decided=sum(case.measurable for case, _ in decided),
        decided=len(decided),
        right=sum(case.status == verdict.status for case, verdict in decided),
        figures_right=sum(case.figure_agrees(verdict.figure) for case, verdict in decided),
    )


def _folder(name: str) -> Path:
    if not Path(name).is_dir():
        raise ArgumentTypeError(f"there is no folder {name}. Name the one with the real filings.")
    return Path(name)


def _common(data: Path, row: dict[str, Any]) -> dict[str, Any]:
    """The fields that a claim's line and a trigger's share, whichever file spells them."""
    earlier = row.get("earlier") or filter(None, [row.get("baseline")])
    return {
        "id": row["id"],
        "ticker": row["ticker"],
        "filing": _locate(data, row["filing"]),
        "earlier": tuple(_locate(data, name) for name in earlier),
        "kind": row.get("kind") or row.get("class"),
        "value": row.get("value"),
        "unit": row.get("unit"),
    }


def _locate(data: Path, name: str) -> Path:
    """A bare name is in `filings/`; a path starts at the data folder."""
    return data / name if "/" in name else data / "filings" / name


def _rows(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in _lines(file)]


def _lines(file: Path) -> list[str]:
    return [line for line in file.read_text(encoding="utf-8").split("\n") if line.strip()]


def _runs(text: str) -> str:
    return f" {' '.join(re.findall(r'[a-z0-9]+', text.lower()))} "
