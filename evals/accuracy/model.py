"""Scores the configured model on the labelled claims and on FinDVer.

    THESIS_MODEL=… python -m evals.accuracy.model [DATA] [--cases FILE] [--sample N] [--seed N]

Each line takes the path that it takes in a check: arithmetic and its audit, then a model's guides
or formula, then a model's reading. `--cases` scores that file's claims and triggers instead, and
`--sample` draws N lines from each set. No label is printed before a set's last verdict is in.
"""

import asyncio
import random
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from pathlib import Path

from core.errors import ThesisError
from core.events.read import bearing_on
from core.evidence.finder import Finder
from core.filings.document import Document
from core.filings.read import read_filing
from core.services.embeddings import open_embedder
from core.services.model import Model, Usage, open_model
from core.settings import Settings, load_settings
from core.theses.thesis import Claim, Status
from core.theses.watch import Watches
from core.verdicts.arithmetic import judge_by_arithmetic
from core.verdicts.lines.conditions import conditions
from core.verdicts.lines.guidance import lacks_a_guide
from core.verdicts.lines.outside import Outside
from core.verdicts.lines.watching import watches
from core.verdicts.model.audit import audit, judge_audited
from core.verdicts.model.formula_writing import write_formula
from core.verdicts.model.gates import Gate
from core.verdicts.model.guides import propose_guides
from core.verdicts.verdict import Judge, Reason, Verdict
from evals.accuracy import natural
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
    """False if no call was made for it."""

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

    async def examine(self, questions: Sequence[Question]) -> list[Result]:
        """Filings are read in turn, and the model is asked about all of them at once."""
        waiting = []
        for question in sorted(questions, key=lambda one: one.filing):
            measured = await asyncio.to_thread(self._measure, question)
            waiting.append(asyncio.create_task(self._ask(question, *measured)))
        return await asyncio.gather(*waiting)

    def _measure(self, question: Question) -> tuple[Verdict, Watches, list[Document]]:
        claim = question.claim
        document, *earlier = map(_read, (question.filing, *question.earlier))
        earlier.sort(key=lambda one: one.period_end or date.min, reverse=True)
        verdict = judge_by_arithmetic(claim, document, earlier)
        pinned = [citation for citation in verdict.citations if citation.filing == document.digest]
        pinned += bearing_on(claim.texts, document)
        evidence = self._finder.gather(document, claim.text, claim.texts[1:], earlier, pinned)
        known = Watches(lines={claim.id: watches(claim, document, earlier)})
        return verdict.but(pack=evidence.pack), known, [document, *earlier]

    async def _ask(
        self, question: Question, verdict: Verdict, known: Watches, documents: list[Document]
    ) -> Result:
        model, claim, usage = self._model, question.claim, Usage()
        document, *earlier = documents
        objections, verdict = await asyncio.gather(
            audit(model, [claim], known, document, usage),
            self._counted(claim, verdict, document, earlier, usage),
        )
        audited = known.with_audit(objections).of(claim)
        verdict = await judge_audited(model, claim, audited, verdict, document, usage)
        self.usage.add(usage)
        print(f"  {claim.id}: {_outcome(verdict)}", file=sys.stderr)
        return Result(question, verdict, asked=usage.calls > 0)

    async def _counted(
        self,
        claim: Claim,
        verdict: Verdict,
        document: Document,
        earlier: list[Document],
        usage: Usage,
    ) -> Verdict:
        """Arithmetic's verdict, with any guides or formulas that the model can give it."""
        if lacks_a_guide(conditions(claim, document)):
            guides = await propose_guides(self._model, claim, verdict.pack, document, usage)
            found = judge_by_arithmetic(claim, document, earlier, Outside(guides=guides))
            if len(found.checks) > len(verdict.checks):
                return found.but(pack=verdict.pack)
        if verdict.status is not Status.UNKNOWN:
            return verdict
        return await write_formula(self._model, claim, verdict, document, earlier, usage) or verdict


def report(title: str, results: Sequence[Result]) -> str:
    asked = [result for result in results if result.asked]
    lines = [f"{title}: {len(results)} claims, of which {len(asked)} reached the model", ""]
    counts = Counter((result.question.label, result.verdict.status) for result in results)
    lines.append(f"{'label ↓  verdict →':<22}" + "".join(f"{s.label:>22}" for s in Status))
    for label in sorted({label for label, _ in counts}):
        lines.append(f"{label:<22}" + "".join(f"{counts[label, s]:>22}" for s in Status))
    lines += ["", f"Right, counting a due unknown: {sum(r.right for r in results)}"]
    decided = [result for result in results if result.decided]
    for name in ("arithmetic", "a model's formula", "a model's reading"):
        group = [result for result in decided if _decided_by(result.verdict) == name]
        right = sum(result.right for result in group)
        lines.append(f"Decided by {name}: {len(group)}, of which {right} right")
    failed = sum(result.verdict.reason is Reason.MODEL_FAILED for result in asked)
    lines += [f"Refused, cut off or unanswered: {failed}", "", "Caught by each gate:"]
    caught = Counter(result.verdict.gate for result in asked)
    lines += [f"  {gate:<22}{caught[gate]:>4}" for gate in Gate]
    for heading, is_decided in (("Wrong:", True), ("Left unknown:", False)):
        missed = [r for r in results if r.decided is is_decided and not r.right]
        lines += ["", heading] if missed else []
        lines += [
            f"  {r.question.claim.id}: labelled {r.question.label}; {_outcome(r.verdict)}"
            for r in missed
        ]
    return "\n".join([*lines, ""])


def questions_in(data: Path, file: Path | None = None) -> dict[str, list[Question]]:
    cases = natural.lines(data, file) if file else load_cases(data)
    sets = {
        "Cases": [
            Question(case.claim, case.filing, case.earlier, case.status.label, (case.status,))
            for case in cases
        ]
    }
    if file is None and (data / "findver").is_dir():
        sets["FinDVer"] = [
            Question(s.claim, s.report, (), "true", (Status.SUPPORTED,))
            if s.true
            else Question(s.claim, s.report, (), "false", (Status.WEAKENED,))
            for s in load_findver(data)
        ]
    return sets


async def evaluate(
    settings: Settings, data: Path, file: Path | None, sample: int | None, seed: int
) -> None:
    model = open_model(settings)
    if model is None:
        raise SystemExit("Set THESIS_MODEL, and OPENAI_API_KEY or OPENAI_BASE_URL.")
    try:
        await model.ping()
        examiner = Examiner(model, settings)
        count = 0
        for title, questions in questions_in(data, file).items():
            random.Random(seed).shuffle(questions)
            count += len(drawn := questions[:sample])
            print(report(title, await examiner.examine(drawn)), flush=True)
    finally:
        await model.close()
    spent = examiner.usage
    print(
        f"{model.name}: {spent.calls} calls, {spent.prompt_tokens:,} tokens in "
        f"({spent.prompt_tokens // (count or 1):,} a claim), "
        f"{spent.completion_tokens:,} out, {spent.seconds:.0f} s"
    )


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
    parser.add_argument("--cases", type=Path, metavar="FILE")
    parser.add_argument("--sample", type=int, metavar="N")
    parser.add_argument("--seed", type=int, default=0, metavar="N")
    given = parser.parse_args()
    try:
        asyncio.run(evaluate(load_settings(), given.data, given.cases, given.sample, given.seed))
    except ThesisError as error:
        raise SystemExit(str(error)) from None


if __name__ == "__main__":
    main()
