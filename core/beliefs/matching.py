"""How near a text is to each node: by meaning where there are vectors, and by shared words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from core.beliefs.graph import Graph
from core.beliefs.settling import Levels
from core.services.embeddings import Vectors
from core.text.stems import terms
from core.vocabulary.jargon import spelled_out

GLOSSES = {
    "value": "Valuation: is the stock cheap or expensive, multiples, intrinsic worth, a bargain.",
    "quality": "Business quality: moat, brand, pricing power, margins, management, returns.",
    "growth": "Growth: new markets and products, adoption, expansion, reinvestment, scale.",
    "momentum": "Momentum: share price trends, rallies, sell-offs, earnings surprises, sentiment.",
    "macro": "The economy: interest rates, inflation, recession, tariffs, currencies, oil, jobs.",
    "risk": "Risk: debt, default, fraud, lawsuits, regulation, concentration, losing capital.",
}
"""What the usual domains mean. Any other is known by its name and its principles."""

_WORDS_SHARE = 0.3


@dataclass(frozen=True, slots=True)
class Likeness:
    nodes: Levels
    """From about 0, unrelated, to 1."""
    domains: Levels
    """In the order of `Graph.domains`."""
    by_meaning: bool


class Matcher:
    def __init__(self, graph: Graph) -> None:
        self._nodes = len(graph.nodes)
        self.texts = [spelled_out(node.text) for node in graph.nodes]
        """What to embed: the nodes, then the domains."""
        self.texts += [GLOSSES.get(domain, domain) for domain in graph.domains]
        self._holders: dict[str, list[int]] = {}
        details = [node.detail for node in graph.nodes]
        for place, (text, detail) in enumerate(zip_longest(self.texts, details, fillvalue="")):
            for term in set(terms(f"{text} {detail}")):
                self._holders.setdefault(term, []).append(place)
        squares = np.zeros(len(self.texts))
        for term, places in self._holders.items():
            squares[places] += self._rarity(term) ** 2
        self._lengths = np.sqrt(np.maximum(squares, 1e-9))

    def likeness(self, text: str, vector: Vectors | None, vectors: Vectors | None) -> Likeness:
        """`text` is spelled out already. `vector` is its own, and `vectors` those of `texts`."""
        scores = self._shared_words(sorted(set(terms(text))))
        by_meaning = vector is not None and vectors is not None
        if vector is not None and vectors is not None:
            scores = (1 - _WORDS_SHARE) * (vectors @ vector) + _WORDS_SHARE * scores
        return Likeness(scores[: self._nodes], scores[self._nodes :], by_meaning)

    def _shared_words(self, asked: Sequence[str]) -> Levels:
        """The cosine of the two sets of terms, each weighted by its rarity."""
        scores = np.zeros(len(self.texts))
        for term in asked:
            scores[self._holders.get(term, [])] += self._rarity(term) ** 2
        length = math.hypot(*map(self._rarity, asked)) or 1
        return scores / self._lengths / length

    def _rarity(self, term: str) -> float:
        return math.log(1 + len(self.texts) / max(len(self._holders.get(term, ())), 1))
