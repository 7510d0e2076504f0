"""How near a text is to each node: by meaning where there are vectors, and by shared words."""

import math
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest
from pathlib import Path

import numpy as np

from core.beliefs.graph import Graph
from core.beliefs.settling import Levels
from core.services.embeddings import Vectors
from core.text.stems import terms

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


def spelled_out(text: str) -> str:
    """With plain words added for whatever jargon it uses. This is what is matched."""
    stems = f" {' '.join(terms(text))} "
    meanings = dict.fromkeys(plain for term, plain in _jargon() if term in stems)
    return f"{text} ({'; '.join(meanings)})" if meanings else text


@cache
def _jargon() -> list[tuple[str, str]]:
    table = tomllib.loads((Path(__file__).parent / "jargon.toml").read_text(encoding="utf-8"))
    return [
        (f" {' '.join(terms(term))} ", plain)
        for plain, listed in table.items()
        for term in listed.split(",")
    ]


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
