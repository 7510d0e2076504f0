"""From a question to its pathway: resolve the domains, seed, spread and trace."""

import re
from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import chain

import numpy as np

from core.beliefs.graph import Graph
from core.beliefs.matching import Likeness, Matcher
from core.beliefs.moves import Move, first_move, moves_in, stance, supposed
from core.beliefs.network import THRESHOLD, Network, Spread
from core.beliefs.pathway import TOKENS, TOP, Domain, Pathway
from core.beliefs.settling import Levels
from core.beliefs.tracing import trace
from core.theses.ids import ticker_key
from core.vocabulary.drivers import drivers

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
_SAME_MOVE = 0.3
"""Added to the likeness of a belief about the very move that is asked of."""
_ALIKE = {True: 0.35, False: 0.1}
"""Texts less alike than this are not taken to be on one subject."""
_DOUBT = 0.1
"""A belief that may be about the opposite move is no seed, though a link may light it."""
_SET_ASIDE = 3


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
        self._by_driver: dict[str, list[int]] = {}
        for place, node in enumerate(graph.nodes):
            for word in {word for move in moves_in(node.text) for word in move.words}:
                self._by_driver.setdefault(word, []).append(place)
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
        theses: Collection[str] = (),
        subject: str | None = None,
        hard: bool = False,
        strict: bool = False,
        top: int = TOP,
        budget: int = TOKENS,
    ) -> Pathway:
        """`ticker` favours one company's claims, and `theses` those of some theses.

        `subject` is the node whose text is asked. If `strict`, only a close match is a seed.
        """
        name, moves = question.strip("?. "), () if subject else supposed(question)
        stances = np.zeros(len(self.graph.nodes))
        if named := self._named.get(name.lower()) or self._claims.get(ticker_key(name)):
            # A name means nothing to an embedder, so its likeness and domains are noise.
            domains, moves, matched = (), (), np.zeros(len(self.graph.nodes))
            matched[named] = SEED_DRIVE
        else:
            stances = self._stances(question, moves, likeness)
            scores = self._favoured(likeness.nodes + _SAME_MOVE * stances, ticker, theses)
            floor = (CLOSE if strict else UNRELATED)[likeness.by_meaning]
            if any(move.is_known and move.is_said for move in moves):
                # With the opposite beliefs set aside, the next nearest are no answer by default.
                scores[(stances <= 0) & (likeness.nodes < _ALIKE[likeness.by_meaning])] = 0
            scores[self._network.anchors & (scores < CLOSE[likeness.by_meaning])] = 0
            matched = self._seeds(question, scores * (stances >= 0), subject, floor)
        openness = self._openness(domains) * ((stances >= -_DOUBT) | (matched > 0))
        traced = partial(trace, self._network, question=question, top=top, budget=budget)
        found = self._anchored(matched * openness, openness, hard, traced)
        nearest = np.argsort(-likeness.nodes * (stances == -1), kind="stable")[:_SET_ASIDE]
        aside = [self.graph.nodes[n] for n in nearest if stances[n] == -1 and not openness[n]]
        return found.but(
            domains=tuple(domains),
            moves=moves,
            set_aside=tuple(node for node in aside if node.thesis is None),
            cancelled=tuple(c for c in found.cancelled if openness[self.graph.places[c.node.id]]),
        )

    def _anchored(
        self,
        matched: Levels,
        openness: Levels,
        hard: bool,
        traced: Callable[[Spread, Levels], Pathway],
    ) -> Pathway:
        """With the anchors only if they put out a belief that would have stood without them."""
        network, places = self._network, self.graph.places
        idle = network.anchors & (matched == 0)
        plain = traced(network.spread(matched, openness * ~idle, hard=hard), matched)
        if not (plain.steps and idle.any()):
            return plain
        spread = network.spread(matched + ANCHOR_DRIVE * idle * openness, openness, hard=hard)
        stood = {step.node.id for step in plain.steps}
        if all(spread.activation[places[one]] > THRESHOLD for one in stood):
            return plain
        return traced(spread, matched)

    def _stances(self, question: str, moves: Sequence[Move], likeness: Likeness) -> Levels:
        """Above 0 for a node about a move that is asked of, and below 0 for its opposite."""
        nodes, stances = self.graph.nodes, np.zeros(len(self.graph.nodes))
        related = (drivers()[move.driver].related for move in moves if move.is_known)
        words = [*(word for move in moves for word in move.words), *chain(*related)]
        for place in {place for word in words for place in self._by_driver.get(word, ())}:
            held = [move for move in moves_in(nodes[place].text) if move.direction]
            # A belief that starts from the move says more of it than one that comes to it.
            first = [move for move in held if move.is_known][:1] + held[:1]
            stances[place] = stance(moves, held) * (1 if stance(moves, first) else 0.5)
        # Where no driver is matched with a move, texts on one subject go by their first moves.
        nearest = np.argsort(-likeness.nodes)[: 2 * SEEDS]
        bar = max(_ALIKE[likeness.by_meaning], NEAR_BEST * likeness.nodes.max())
        alike = {*nearest[likeness.nodes[nearest] >= bar].tolist(), *self._about(moves)}
        for place in (one for one in {*alike, *nearest.tolist()} if not stances[one]):
            sign = first_move(question) * first_move(nodes[place].text)
            stances[place] = 0.4 * sign if place in alike else _DOUBT * min(sign, 0)
        return stances

    def _about(self, moves: Sequence[Move]) -> set[int]:
        """The nodes that name the question's first driver."""
        words = next(
            (move.words for move in moves if move.direction), moves[0].words if moves else []
        )
        return {place for word in words for place in self._by_driver.get(word, ())}

    def _favoured(self, scores: Levels, ticker: str | None, theses: Collection[str]) -> Levels:
        for key, places in self._claims.items():
            if ticker and key == ticker_key(ticker):
                scores[places] = np.maximum(scores[places], 0) + _NAMED_COMPANY
            elif ticker:
                scores[places] *= _OTHER_COMPANY
            elif theses:
                scores[[n for n in places if self.graph.nodes[n].thesis not in theses]] = 0
        return scores

    def _openness(self, domains: Sequence[Domain]) -> Levels:
        """A node in no domain, such as a claim, is never held back."""
        openness = np.ones(len(self.graph.nodes))
        for places in self._members.values() if domains else ():
            openness[places] = LEAST_OPEN
        for domain in sorted(domains, key=lambda domain: domain.weight):
            openness[self._members[domain.name]] = LEAST_OPEN + (1 - LEAST_OPEN) * domain.weight
        return openness

    def _seeds(self, question: str, scores: Levels, subject: str | None, floor: float) -> Levels:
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
