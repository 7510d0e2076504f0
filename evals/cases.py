"""The labelled claims that verdicts are scored on, and the rules of scoring."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from core.figures.figure import Figure
from core.theses.thesis import Claim, Falsifier, Status
from core.verdicts.verdict import Verdict

DEFAULT_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
POINTS_ALLOWED = 0.15
SHARE_ALLOWED = 0.01


@dataclass(frozen=True)
class Case:
    id: str
    ticker: str
    filing: Path
    baseline: Path | None
    kind: str
    """`figure`, `text` or `trap`."""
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
        in_points = self.unit in ("percent", "points")
        allowed = POINTS_ALLOWED if in_points else abs(self.value) * SHARE_ALLOWED
        return abs(float(figure.value) - self.value) <= allowed

    def evidence_in(self, quotes: Iterable[str]) -> bool:
        """Whether any one of the evidence strings stands, word for word, in the quotes."""
        text = _runs(" ".join(quotes))
        return any(_runs(evidence) in text for evidence in self.evidence)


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


def data_folder() -> Path:
    """The folder named on the command line, or the one beside the checkout."""
    named = [argument for argument in sys.argv[1:] if not argument.startswith("-")]
    return Path(named[0]) if named else DEFAULT_DATA


def load_cases(data: Path, file: Path | None = None) -> list[Case]:
    """The cases in `file`, by default the data folder's own."""
    return [
        Case(
            id=row["id"],
            ticker=row["ticker"],
            filing=_locate(data, row["filing"]),
            baseline=_locate(data, row["baseline"]) if row.get("baseline") else None,
            kind=row["kind"],
            claim=Claim(
                id=row["id"],
                text=row["claim"],
                falsifiers=tuple(Falsifier(text=text) for text in row["falsifiers"]),
            ),
            status=Status(row["status"]),
            falsifier_met=row.get("falsifier_met"),
            value=row.get("value"),
            unit=row.get("unit"),
            evidence=tuple(row.get("evidence") or ()),
        )
        for row in map(json.loads, _lines(file or data / "cases.jsonl"))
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
        for row in map(json.loads, _lines(data / "findver" / "claims.jsonl"))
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


def _locate(data: Path, name: str) -> Path:
    """A bare name is in `filings/`; a path starts at the data folder."""
    return data / name if "/" in name else data / "filings" / name


def _lines(file: Path) -> list[str]:
    return [line for line in file.read_text(encoding="utf-8").split("\n") if line.strip()]


def _runs(text: str) -> str:
    return f" {' '.join(re.findall(r'[a-z0-9]+', text.lower()))} "
