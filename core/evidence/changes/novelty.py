"""What a filing says that the company's earlier ones did not."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from core.evidence.changes.rewording import changed_words
from core.evidence.recent import per_document
from core.filings.citation import Citation
from core.filings.document import Document, PassageKind
from core.text.months import MONTH_NAMES
from core.text.numbers import SCALE_WORD, any_of
from core.text.sentences import sentences
from core.text.stems import is_figure, terms
from core.text.units import SYMBOLS

REWORDED = 0.55
"""The share of two sentences' words, weighted by rarity, that makes one a rewording."""
_NEARLY_THE_SAME = 0.85
_FEWEST_WORDS = 4
_COMPARED = 12
_PROBES = 8  # A rewording shares at least one of a sentence's rarest few words.

# A figure keeps its point and its sign, since (1.5) is neither 1.5 nor (15).
_TOKEN = re.compile(rf"(?:\(|(?<![\w%])[-−])(?=[{SYMBOLS}]? ?\d)|\d+(?:\.\d+)?|[^\W\d_]+")
_OPENERS = frozenset(
    terms(
        f"{' '.join(MONTH_NAMES)} "
        "addition additionally further furthermore however moreover result currently company "
        "fiscal year quarter month ended first second third fourth three six nine"
    )
)
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")
_ENDS_IN_FIGURES = re.compile(r"[\d%)—–-]\s*$")
_ENDS_A_SENTENCE = re.compile(r"[.?!:;][”’\")]*$")
# A label that opens with a capital and leads to a figure, after the last cell of a row.
_NEXT_ROW = re.compile(
    r"(?:(?<=[\d%)])(?<!\b(?:19|20)\d\d)|(?<=illion)|(?<=no change)|(?<=[Uu]nchanged)) "
    rf"(?!(?i:{SCALE_WORD}|per|or|and|to)\b)(?=[A-Z][A-Za-z-]+\b[^\d.]{{0,70}}\d)"
)

_AMOUNT = re.compile(rf"[{SYMBOLS}] ?\d[\d,.]*|\d[\d,.]* ?(?:%|percent|{SCALE_WORD}|basis points)")
_PERIOD = re.compile(
    r"\b(?:(?:19|20)\d\d|Q[1-4]|\w+(?=[ -](?:fiscal )?(?:quarter|half|months|weeks))"
    rf"|{any_of(name[:3].title() for name in MONTH_NAMES)}(?=[a-z.]* \d))"
)
_ROLLING = re.compile(r"\bnext \w+[ -](?:months?|years)|\bnext quarter|to.date\b|\bremainder of")
_EXPECTS = re.compile(r"\b(?:expect|anticipate|forecast|project|plan|target)s? |\bguidance\b")


class _Wording:
    """An earlier filing, as the sentences and rows that it printed."""

    def __init__(self, document: Document) -> None:
        self._prose: list[str] = []
        printed: list[str] = []
        for passage in document.passages:
            if passage.kind is PassageKind.FURNITURE:
                continue
            said = _pieces(document.quote(passage))
            printed += map(_plain, said)
            if passage.kind in (PassageKind.PROSE, PassageKind.HEADING):
                self._prose += said
        self.printed = frozenset(printed)
        self._running = f" {' '.join(printed)} "

    def says(self, sentence: str) -> bool:
        plain = _plain(sentence)
        if plain in self.printed or not plain:
            return True
        # A page break may have cut the sentence in two, in either filing.
        is_cut = not sentence.rstrip('”’")').endswith(".") or sentence[0].islower()
        return f" {plain} " in self._running and (is_cut or self._spans_a_break(plain))

    def _spans_a_break(self, plain: str) -> bool:
        cuts = (found.start() for found in re.finditer(" ", plain))
        return any(plain[:at] in self.printed and plain[at + 1 :] in self.printed for at in cuts)

    @cached_property
    def _holding(self) -> dict[str, list[int]]:
        holding = defaultdict(list)
        for number, sentence in enumerate(self._prose):
            for word in _words(sentence):
                holding[word].append(number)
        return dict(holding)

    def closest(self, sentence: str) -> tuple[float, str]:
        """The sentence most like this one, and how alike they are, from 0 to 1."""
        words = _words(sentence)
        if len(words) < _FEWEST_WORDS:
            return 0, ""
        holding = self._holding
        probes = sorted(words & holding.keys(), key=lambda word: (len(holding[word]), word))
        hits = Counter(number for word in probes[:_PROBES] for number in holding[word])
        figures = set(terms(sentence)) - words

        def likeness(old: str) -> tuple[float, int, str]:
            theirs = _words(old)
            share = 2 * self._weight(words & theirs) / (self._weight(words) + self._weight(theirs))
            return round(share, 6), len(figures.intersection(terms(old))), old

        olds = (self._prose[number] for number, _ in hits.most_common(_COMPARED))
        share, _, old = max(
            (likeness(old) for old in olds if not _other_subject(sentence, old)),
            default=(0, 0, ""),
        )
        return share, old

    def _weight(self, words: Iterable[str]) -> float:
        count = len(self._prose)
        return sum(math.log(2 + count / (2 + len(self._holding.get(w, ())))) for w in words)


@per_document(keep=24)
def wording_of(document: Document) -> _Wording:
    return _Wording(document)


def is_carried_over(sentence: str, baselines: Sequence[Document]) -> bool:
    """Whether a baseline printed this very sentence. Quicker and rougher than `mark`."""
    if not baselines:
        return False
    pieces = {_plain(piece) for piece in _pieces(sentence) or [sentence]}
    return any(pieces <= wording_of(baseline).printed for baseline in baselines)


def is_revised(sentence: str, baselines: Sequence[Document]) -> bool:
    """Whether it gives another amount than it did for the same period, as new guidance does.

    Most changed figures have only rolled forward, and their periods with them.
    """
    if not (baselines and _can_be_revised(sentence)):
        return False
    return _revises(sentence, _as_it_was(sentence, [wording_of(one) for one in baselines]))


def has_rolled_forward(citation: Citation) -> bool:
    """Whether it speaks of a period that its earlier wording did not."""
    return bool(_period(citation.quote) - _period(citation.was or ""))


def mark(citations: Iterable[Citation], baselines: Sequence[Document]) -> tuple[Citation, ...]:
    """Set `new`, `was` and `revised` against the baselines, newest first, if there are any."""
    if not baselines:
        return tuple(citations)
    earlier = [wording_of(baseline) for baseline in baselines]
    digests = {baseline.digest for baseline in baselines}
    return tuple(
        citation.but(new=False, was=None, revised=False)
        if citation.filing in digests
        else _marked(citation, earlier)
        for citation in citations
    )


def _marked(citation: Citation, earlier: Sequence[_Wording]) -> Citation:
    said = _pieces(citation.quote)
    before = [_as_it_was(sentence, earlier) for sentence in said]
    reworded = any(old not in (None, now) for old, now in zip(before, said, strict=True))
    was = " ".join(dict.fromkeys(filter(None, before))) if reworded else None
    revised = any(map(_revises, said, before))
    return citation.but(new=before != said, was=was, revised=revised)


def _can_be_revised(sentence: str) -> bool:
    """Whether it gives an amount for a period that stays put from one filing to the next."""
    if not _amounts(sentence) or _ROLLING.search(sentence):
        return False
    # "Sales rose 5% in the quarter" means another quarter each time.
    return any(map(str.isdigit, _period(sentence))) or bool(_EXPECTS.search(sentence))


def _revises(sentence: str, old: str | None) -> bool:
    if old is None or not _can_be_revised(sentence) or _period(old) != _period(sentence):
        return False
    before, now = _amounts(old), _amounts(sentence)
    return len(before) == len(now) and before != now


def _as_it_was(sentence: str, earlier: Sequence[_Wording]) -> str | None:
    """The sentence itself if it is carried over, its earlier wording, or None."""
    same = next((at for at, wording in enumerate(earlier) if wording.says(sentence)), None)
    if _ENDS_IN_FIGURES.search(sentence):
        # A row with other figures is another period's, not a rewording.
        return None if same is None else sentence
    for wording in earlier[:same]:
        share, old = wording.closest(sentence)
        if same is None and share >= REWORDED:
            return _as_far_as(old, sentence)
        # Guidance that goes back to what it was two filings ago has still changed.
        if share >= _NEARLY_THE_SAME and _figures(old) != _figures(sentence):
            return old
    return None if same is None else sentence


def _pieces(text: str) -> list[str]:
    """Its sentences, and the rows of a table that were run together as one.

    Two PDFs break such a run in different places, so only its rows can be paired.
    """
    return [
        piece
        for said in sentences(text)
        for piece in ([said] if _ENDS_A_SENTENCE.search(said) else _NEXT_ROW.split(said))
    ]


def _as_far_as(old: str, sentence: str) -> str:
    """The old wording, up to where a page break cut the new. What follows was not struck out."""
    if _ENDS_A_SENTENCE.search(sentence) or not old.endswith("."):
        return old
    change, words = changed_words(old, sentence)[-1]
    return " ".join(old.split()[: -len(words.split())]) if change == "removed" else old


def _other_subject(one: str, other: str) -> bool:
    """Whether they open on different subjects: Japan's sentence is no rewording of Europe's."""
    ours, theirs = (
        [word for word in terms(text) if word not in _OPENERS and not is_figure(word)]
        for text in (one, other)
    )
    return bool(ours and theirs) and ours[0] not in theirs and theirs[0] not in ours


def _plain(text: str) -> str:
    return " ".join(_TOKEN.findall(_THOUSANDS.sub("", text.casefold()))).replace("−", "-")


def _words(sentence: str) -> set[str]:
    return {term for term in terms(sentence) if not is_figure(term)}


def _amounts(sentence: str) -> list[str]:
    return sorted(map(_plain, _AMOUNT.findall(sentence)))


def _period(sentence: str) -> set[str]:
    return {word.casefold() for word in _PERIOD.findall(sentence)}


def _figures(sentence: str) -> list[str]:
    return [term for term in terms(sentence) if is_figure(term)]
