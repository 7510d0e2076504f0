"""From a question to its pathway: resolve the domains, seed, spread and trace."""

import re
from collections.abc import Sequence

import numpy as np

from core.beliefs.graph import Graph
from core.beliefs.matching import Likeness, Matcher
from core.beliefs.network import Network
from core.beliefs.pathway import TOKENS, TOP, Domain, Pathway
from core.beliefs.settling import Levels
from core.beliefs.tracing import trace
from core.theses.ids import ticker_key

# Chosen on the tuning half of `evals.accuracy.beliefs`.
SEEDS = 4
SEED_DRIVE = 4.0
"""The best match's input, which alone holds it at 0.8."""
SHARPNESS = 6
"""A match four fifths as good as the best gets a quarter of its input."""
NEAR_BEST = 0.55
UNRELATED = {True: 0.15, False: 0.05}
"""Likeness below this is chance, by meaning and by words alone."""
CLOSE = {True: 0.33, False: 0.1}
"""The least likeness for a match that is printed with nobody there to ask again."""
ANCHOR_DRIVE = 0.4
LEAST_OPEN = 0.65
"""How freely current flows in a domain that the question is not about."""

_DOMAINS_SHOWN = 3
_NEAR_PRINCIPLE = 0.35
_NAMED_COMPANY = 0.15
_OTHER_COMPANY = 0.5


class Reasoner:
    """Everything about a graph that does not depend on the question. Blocking and thread-safe."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.matcher = Matcher(graph)
        self._network = Network(graph)
        self._members: dict[str, list[int]] = {domain: [] for domain in graph.domains}
        self._claims: dict[str, list[int]] = {}
        """By ticker."""
        self._named: dict[str, list[int]] = {}
        """By the id of a node or a thesis, in lower case."""
        self._tickers: dict[str, str] = {}
        for place, node in enumerate(graph.nodes):
            for domain in node.domains:
                self._members[domain].append(place)
            self._named.setdefault(node.id.lower(), []).append(place)
            if node.ticker and node.thesis:
                self._claims.setdefault(ticker_key(node.ticker), []).append(place)
                self._named.setdefault(node.thesis, []).append(place)
                self._tickers[ticker_key(node.ticker)] = node.ticker
                self._tickers.setdefault(ticker_key(node.thesis), node.ticker)
        is_claim = np.array([node.thesis is not None for node in graph.nodes], bool)
        self._kinds = (np.flatnonzero(is_claim), np.flatnonzero(~is_claim))

    def ticker_in(self, question: str) -> str | None:
        """The first company on the book that the question names, by ticker or thesis id."""
        words = re.findall(r"\$?\w(?:[\w.\-]*\w)?", question)
        for word in sorted(words, key=lambda word: not word.isupper()):
            ticker = self._tickers.get(ticker_key(word))
            if ticker and (len(words) == 1 or not self._may_be_english(word)):
                return ticker
        return None

    def _may_be_english(self, word: str) -> bool:
        """A, ALL, ON and COST are all tickers."""
        if word.startswith("$") or (word.isupper() and len(word) > 1):
            return False
        as_a_word = re.compile(rf"\b{re.escape(word.lower())}s?\b")
        return len(word) < 4 or any(map(as_a_word.search, self.matcher.texts))

    def resolve(self, likeness: Likeness) -> list[Domain]:
        """A domain scores by its own description and by its two nearest principles."""
        scores = {}
        for (name, places), own in zip(self._members.items(), likeness.domains, strict=True):
            nearest = np.sort(likeness.nodes[places])[-2:]
            # One principle says less of its domain than two, so the description counts for more.
            scores[name] = own + _NEAR_PRINCIPLE * (nearest - own).sum()
        if (
            max(likeness.nodes.max(initial=0), likeness.domains.max(initial=0))
            < UNRELATED[likeness.by_meaning]
        ):
            return []
        ranked = sorted(scores, key=lambda name: -scores[name])[:_DOMAINS_SHOWN]
        return [
            Domain(name=name, weight=round((scores[name] / scores[ranked[0]]) ** 2, 2))
            for name in ranked
            if scores[name] > max(0.5 * scores[ranked[0]], 0)
        ]

    def pathway(
        self,
        question: str,
        likeness: Likeness,
        domains: Sequence[Domain],
        *,
        ticker: str | None = None,
        subject: str | None = None,
        hard: bool = False,
        strict: bool = False,
        top: int = TOP,
        budget: int = TOKENS,
    ) -> Pathway:
        """`ticker` favours one company's claims. `subject` is the node whose text is asked.

        If `strict`, only a close match is a seed, and without one not even an anchor is.
        """
        name = question.strip("?. ")
        if named := self._named.get(name.lower()) or self._claims.get(ticker_key(name)):
            # A name means nothing to an embedder, so its likeness and domains are noise.
            domains, matched = (), np.zeros(len(self.graph.nodes))
            matched[named] = SEED_DRIVE
        else:
            matched = self._seeds(question, likeness, ticker, subject, strict)
        openness = self._openness(domains)
        matched *= openness
        anchored = matched.any() or not strict
        seeds = matched + ANCHOR_DRIVE * anchored * self._network.anchors
        spread = self._network.spread(seeds, openness, hard=hard)
        found = trace(self._network, spread, matched, question, top, budget)
        return found.but(domains=tuple(domains))

    def _openness(self, domains: Sequence[Domain]) -> Levels:
        """A node in no domain, such as a claim, is never held back."""
        openness = np.ones(len(self.graph.nodes))
        for places in self._members.values() if domains else ():
            openness[places] = LEAST_OPEN
        for domain in sorted(domains, key=lambda domain: domain.weight):
            openness[self._members[domain.name]] = LEAST_OPEN + (1 - LEAST_OPEN) * domain.weight
        return openness

    def _seeds(
        self,
        question: str,
        likeness: Likeness,
        ticker: str | None,
        subject: str | None,
        strict: bool,
    ) -> Levels:
        scores, floor = likeness.nodes.copy(), UNRELATED[likeness.by_meaning]
        for key, places in self._claims.items() if ticker else ():
            if ticker and key == ticker_key(ticker):
                scores[places] = np.maximum(scores[places] + _NAMED_COMPANY, floor)
            else:
                scores[places] *= _OTHER_COMPANY
        if strict:
            floor = CLOSE[likeness.by_meaning]
        own = self.graph.places.get(subject or "")
        cited = re.findall(r"\w[\w.\-]*/[\w.\-]*\w", question.lower())
        given = [place for name in cited for place in self._named.get(name, ())]
        given += [] if own is None else [own]
        # These are seeds anyway, and a text's perfect match with itself would crowd out the rest.
        scores[given] = 0
        best = scores.max(initial=floor)
        seeds = np.zeros(len(scores))
        seeds[given] = SEED_DRIVE
        # Claims and principles apart, or on a large book the claims would take every place.
        for kind in self._kinds:
            nearest = kind[np.argsort(-scores[kind], kind="stable")[:SEEDS]]
            nearest = nearest[scores[nearest] >= max(floor, NEAR_BEST * best)]
            seeds[nearest] = SEED_DRIVE * (scores[nearest] / best) ** SHARPNESS
        return seeds
