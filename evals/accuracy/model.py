"""Scores the configured model on the labelled claims and on FinDVer.

    THESIS_MODEL=… python -m evals.accuracy.model [DATA] [--sample N] [--seed N]

Each claim takes the path that it takes in a check: arithmetic, then a model's formula, then a
model's reading. `--sample` draws N cases and N statements from those that reach the model.
"""

import asyncio
import random
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from core.errors import ThesisError
from core.evidence.finder import Finder
from core.filings.document import Document
from core.filings.read import read_filing
from core.services.embeddings import open_embedder
from core.services.model import Model, Usage, open_model
from core.settings import Settings, load_settings
from core.theses.thesis import Claim, Status
from core.verdicts.arithmetic import judge_by_arithmetic
from core.verdicts.model.formula_writing import write_formula
from core.verdicts.model.gates import Gate
from core.verdicts.model.reading import judge_by_model, needs_model
from core.verdicts.verdict import Judge, Reason, Verdict
from evals.cases import command_line, load_cases, load_findver


@dataclass(frozen=True)
class Question:
    claim: Claim
    filing: Path
    earlier: tuple[Path, ...]
    label: str
    right: tuple[Status, ...]


@dataclass(frozen=True)
class Result:
    question: Question
    verdict: Verdict
    asked: bool
    """False if arithmetic settled it with no call."""

    @property
    def decided(self) -> bool:
        return self.verdict.status is not Status.UNKNOWN

    @property
    def right(self) -> bool:
        return self.verdict.status in self.question.right


class Examiner:
    def __init__(self, model: Model, settings: Settings) -> None:
        self.usage = Usage()
        self._model = model
        self._finder = Finder(open_embedder(settings), None)

    async def examine(self, questions: Sequence[Question], sample: int | None) -> list[Result]:
        settled = []
        waiting: list[asyncio.Task[Result]] = []
        for question in questions:
            if len(waiting) == sample:
                break
            measured = await asyncio.to_thread(self._measure, question)
            if needs_model(measured):
                waiting.append(asyncio.create_task(self._ask(question, measured)))
            elif sample is None:
                settled.append(Result(question, measured, asked=False))
        return [*settled, *await asyncio.gather(*waiting)]

    def _measure(self, question: Question) -> Verdict:
        claim, (document, earlier) = question.claim, _documents(question)
        verdict = judge_by_arithmetic(claim, document, earlier)
        pinned = [citation for citation in verdict.citations if citation.filing == document.digest]
        falsifiers = [falsifier.text for falsifier in claim.falsifiers]
        evidence = self._finder.gather(document, claim.text, falsifiers, earlier, pinned)
        return verdict.but(pack=evidence.pack)

    async def _ask(self, question: Question, verdict: Verdict) -> Result:
        model, claim, usage = self._model, question.claim, self.usage
        document, earlier = _documents(question)
        if verdict.status is Status.UNKNOWN:
            verdict = (
                await write_formula(model, claim, verdict, document, earlier, usage) or verdict
            )
        verdict = await judge_by_model(model, claim, verdict, document, usage)
        print(f"  {claim.id}: {_outcome(verdict)}", file=sys.stderr)
        return Result(question, verdict, asked=True)


def report(title: str, results: Sequence[Result]) -> str:
    asked = [result for result in results if result.asked]
    lines = [f"{title}: {len(results)} claims, of which {len(asked)} reached the model", ""]
    counts = Counter((result.question.label, result.verdict.status) for result in results)
    lines.append(f"{'label ↓  verdict →':<22}" + "".join(f"{s.label:>22}" for s in Status))
    for label in sorted({label for label, _ in counts}):
        lines.append(f"{label:<22}" + "".join(f"{counts[label, s]:>22}" for s in Status))
    lines.append("")
    decided = [result for result in results if result.decided]
    for name in ("arithmetic", "a model's formula", "a model's reading"):
        group = [result for result in decided if _decided_by(result.verdict) == name]
        right = sum(result.right for result in group)
        lines.append(f"Decided by {name}: {len(group)}, of which {right} right")
    failed = sum(result.verdict.reason is Reason.MODEL_FAILED for result in asked)
    lines += [f"Refused, cut off or unanswered: {failed}", "", "Caught by each gate:"]
    caught = Counter(result.verdict.gate for result in asked)
    lines += [f"  {gate:<22}{caught[gate]:>4}" for gate in Gate]
    wrong = [result for result in decided if not result.right]
    lines += ["", "Wrong:"] if wrong else []
    lines += [
        f"  {r.question.claim.id}: labelled {r.question.label}; {_outcome(r.verdict)}"
        for r in wrong
    ]
    return "\n".join([*lines, ""])


def questions_in(data: Path) -> dict[str, list[Question]]:
    sets = {
        "Cases": [
            Question(case.claim, case.filing, case.earlier, case.status.label, (case.status,))
            for case in load_cases(data)
        ]
    }
    if (data / "findver").is_dir():
        sets["FinDVer"] = [
            Question(s.claim, s.report, (), "true", (Status.SUPPORTED,))
            if s.true
            else Question(s.claim, s.report, (), "false", (Status.WEAKENED,))
            for s in load_findver(data)
        ]
    return sets


async def evaluate(settings: Settings, data: Path, sample: int | None, seed: int) -> None:
    model = open_model(settings)
    if model is None:
        raise SystemExit("Set THESIS_MODEL, and OPENAI_API_KEY or OPENAI_BASE_URL.")
    try:
        await model.ping()
        examiner = Examiner(model, settings)
        for title, questions in questions_in(data).items():
            if sample is not None:
                random.Random(seed).shuffle(questions)
            print(report(title, await examiner.examine(questions, sample)), flush=True)
    finally:
        await model.close()
    spent = examiner.usage
    print(
        f"{model.name}: {spent.calls} calls, {spent.prompt_tokens:,} tokens in, "
        f"{spent.completion_tokens:,} out, {spent.seconds:.0f} s"
    )


def _documents(question: Question) -> tuple[Document, list[Document]]:
    return _read(question.filing), [_read(file) for file in question.earlier]


@lru_cache(maxsize=32)
def _read(path: Path) -> Document:
    return read_filing(path.read_bytes(), path.name)


def _decided_by(verdict: Verdict) -> str:
    if verdict.by is Judge.MODEL:
        return "a model's reading"
    return "a model's formula" if verdict.tests else "arithmetic"


def _outcome(verdict: Verdict) -> str:
    if verdict.status is Status.UNKNOWN:
        return f"unknown ({verdict.gate or verdict.reason})"
    return f"{verdict.status.label} by {_decided_by(verdict)}"


def main() -> None:
    parser = command_line()
    parser.add_argument("--sample", type=int, metavar="N")
    parser.add_argument("--seed", type=int, default=0, metavar="N")
    arguments = parser.parse_args()
    try:
        asyncio.run(evaluate(load_settings(), arguments.data, arguments.sample, arguments.seed))
    except ThesisError as error:
        raise SystemExit(str(error)) from None


if __name__ == "__main__":
    main()
