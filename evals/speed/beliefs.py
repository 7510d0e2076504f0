"""A question on 10,000 nodes and 100,000 links, in CPU time.

    python -m evals.speed.beliefs

The graph is random, with a fifth of its links contradictions, and the vectors are random too.
"""

import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import TypeVar

import numpy as np

from core.beliefs.graph import Graph, Link, LinkType, Node
from core.beliefs.matching import GLOSSES
from core.beliefs.network import Network
from core.beliefs.pathway import Pathway
from core.beliefs.reasoning import Reasoner

NODES, LINKS, QUESTIONS, DIMENSIONS = 10_000, 100_000, 30, 384

T = TypeVar("T")


def random_graph(nodes: int, links: int, random: np.random.Generator) -> Graph:
    domains, kinds = list(GLOSSES), list(LinkType)
    words = random.integers(5000, size=(nodes, 12))
    source = random.integers(nodes, size=links)
    target = (source + random.integers(1, nodes, size=links)) % nodes
    drawn = (source, target, random.integers(len(kinds), size=links), random.uniform(0.2, 1, links))
    return Graph(
        [
            Node(
                id=f"n{n}",
                text=" ".join(f"w{word}" for word in words[n]),
                domains=(domains[n % len(domains)],),
                anchor=n < 5,
            )
            for n in range(nodes)
        ],
        [Link(f"n{a}", f"n{b}", kinds[k], float(w)) for a, b, k, w in zip(*drawn, strict=True)],
    )


def timed(work: Callable[[], T]) -> tuple[T, float]:
    started = time.process_time()
    return work(), 1000 * (time.process_time() - started)


def main() -> None:
    random = np.random.default_rng(0)
    graph = random_graph(NODES, LINKS, random)
    print(f"once a version: matrices {timed(lambda: Network(graph))[1]:.0f} ms", end="")
    reasoner, spent = timed(lambda: Reasoner(graph))
    print(f", {spent:.0f} ms with the word index")
    vectors = random.normal(size=(len(reasoner.matcher.texts), DIMENSIONS)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)

    def ask(near: np.ndarray, hard: bool) -> Pathway:
        question, vector = graph.nodes[near[0]].text, vectors[near].sum(axis=0) / len(near) ** 0.5
        likeness = reasoner.matcher.likeness(question[:20], vector, vectors)
        return reasoner.pathway(question, likeness, reasoner.resolve(likeness), hard=hard)

    ask(np.arange(6), False)  # The first question also loads the token encoding.
    for hard in (False, True):
        runs = [
            timed(partial(ask, near, hard)) for near in random.integers(NODES, size=(QUESTIONS, 6))
        ]
        times = [spent for _, spent in runs]
        print(
            f"{'hard' if hard else 'soft'}: match, resolve, seed, settle and trace: "
            f"median {median(times):.0f} ms, slowest {max(times):.0f} ms; "
            f"median {median(found.cycles for found, _ in runs):.0f} cycles; "
            f"{sum(found.settled for found, _ in runs)} of {QUESTIONS} settled"
        )


if __name__ == "__main__":
    main()
