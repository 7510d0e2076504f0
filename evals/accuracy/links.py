"""The links that are suggested across a book of theses, for someone to judge.

    python -m evals.accuracy.links [tuning | held_out | last]

data/books.json was written by a model without sight of the product. Each thesis is saved in turn,
beside the starter set, and each card's suggestions are printed.
"""

import json
import sys
from pathlib import Path

from core.beliefs.file import starter_set
from core.beliefs.graph import Graph, Node, graph_of
from core.beliefs.matching import Matcher
from core.beliefs.suggestions import best, neighbours
from core.services.embeddings import LocalEmbedder

BOOKS = Path(__file__).parents[1] / "data" / "books.json"


def suggest(half: str) -> None:
    nodes, embedder = list(graph_of(starter_set()).nodes), LocalEmbedder()
    for thesis in json.loads(BOOKS.read_text())[half]:
        ticker = thesis["ticker"]
        own = [
            Node(id=f"{ticker}/{number}", text=text, thesis=ticker, ticker=ticker)
            for number, text in enumerate(thesis["claims"])
        ]
        graph = Graph(nodes := [*nodes, *own], [])
        matcher = Matcher(graph)
        vectors, near = embedder.embed(matcher.texts), []
        for place, node in enumerate(own, len(nodes) - len(own)):
            likeness = matcher.likeness(matcher.texts[place], vectors[place], vectors)
            near += neighbours(graph, node, likeness)
        for one in best(near, set()):
            print(f"{one.source.line} | {one.target.line} | {one.shared}")


if __name__ == "__main__":
    suggest(sys.argv[1] if sys.argv[1:] else "held_out")
