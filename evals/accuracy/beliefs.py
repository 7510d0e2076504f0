"""Soft, hard and nearest-neighbour retrieval on the starter set.

    python -m evals.accuracy.beliefs [tuning | held_out] [--words]

The questions in data/belief_questions.jsonl are model-labelled: each has one domain, and the
principles that bear on it, which may be on both sides of a contradiction. `--words` runs as if no
embedder could be reached.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean

import numpy as np

from core.beliefs.file import starter_set
from core.beliefs.graph import Graph, graph_of
from core.beliefs.pathway import TOP
from core.beliefs.reasoning import Reasoner
from core.services.embeddings import LocalEmbedder
from core.services.tokens import count_tokens
from core.vocabulary.jargon import spelled_out
from evals.cases import load_belief_questions


@dataclass(frozen=True)
class Score:
    found: float
    """The share of the relevant principles that were returned."""
    named: float
    """The same, counting those reported as cancelled."""
    precision: float
    pairs: int
    tokens: int


def score(graph: Graph, relevant: set[str], ids: Sequence[str], cancelled: Sequence[str]) -> Score:
    return Score(
        found=len(relevant & {*ids}) / len(relevant),
        named=len(relevant & {*ids, *cancelled}) / len(relevant),
        precision=len(relevant & {*ids}) / max(len(ids), 1),
        pairs=sum(k.opposes and k.source in ids and k.target in ids for k in graph.links),
        tokens=sum(count_tokens(graph.node(one).line) for one in ids),
    )


def evaluate(half: str | None, by_meaning: bool) -> None:
    cases = [case for case in load_belief_questions() if half in (None, case.half)]
    graph = graph_of(starter_set())
    reasoner, embedder = Reasoner(graph), LocalEmbedder()
    vectors = embedder.embed(reasoner.matcher.texts) if by_meaning else None
    scores: dict[str, list[Score]] = {}
    first = listed = unsettled = 0
    for case in cases:
        question, relevant = case.question, set(case.relevant)
        text = spelled_out(question)
        vector = embedder.embed([text])[0] if by_meaning else None
        likeness = reasoner.matcher.likeness(text, vector, vectors)
        domains = reasoner.resolve(likeness)
        first += case.domain in [one.name for one in domains[:1]]
        listed += case.domain in [one.name for one in domains]
        results = {}
        for name in ("soft", "hard"):
            found = reasoner.pathway(question, likeness, domains, hard=name == "hard")
            unsettled += not found.settled
            results[name] = [s.node.id for s in found.steps], [c.node.id for c in found.cancelled]
        nearest = [graph.nodes[place].id for place in np.argsort(-likeness.nodes, kind="stable")]
        results[f"nearest {TOP}"] = nearest[:TOP], []
        # As many as soft names, kept or cancelled, so that `named` has a fair rival too.
        results["nearest, as many as soft names"] = nearest[: sum(map(len, results["soft"]))], []
        for name, (ids, cancelled) in results.items():
            scores.setdefault(name, []).append(score(graph, relevant, ids, cancelled))

    print(f"{len(cases)} questions ({half or 'all'}), by {'meaning' if by_meaning else 'words'}")
    print(f"domain first {first}, among those listed {listed}; runs unsettled {unsettled}")
    print(f"{'':32}found  named  precision  contradictory pairs  tokens")
    for name, rows in scores.items():
        print(
            f"{name:32}{mean(r.found for r in rows):5.2f}{mean(r.named for r in rows):7.2f}"
            f"{mean(r.precision for r in rows):11.2f}{sum(r.pairs for r in rows):21}"
            f"{mean(r.tokens for r in rows):8.0f}"
        )


if __name__ == "__main__":
    halves = [one for one in sys.argv[1:] if not one.startswith("--")]
    evaluate(halves[0] if halves else None, "--words" not in sys.argv)
