"""What a question or a belief is about, and which way each of those things moves."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, lru_cache

from core.claims.grammar.lexicon import phrases
from core.claims.grammar.tokens import Kind
from core.record import Record
from core.text.stems import terms
from core.vocabulary.drivers import Naming, Stems, driver_words, drivers, namings, stems

_LONGEST_PHRASE = 5
_STEM = 6
"""Enough of a word to take "prepays" and "prepayments" for one."""
_REACH = 3
"""How many words may stand between a move and the name that it comes before."""
_RISING = (Kind.GROW, Kind.UP, Kind.RISE, Kind.LIFT, Kind.ACCELERATE)
_FALLING = (Kind.DOWN, Kind.FALL, Kind.DECLINE, Kind.TRIM, Kind.SLOW)
_ARTICLES = frozenset({"the", "a", "an", "its", "their", "our", "all", "every"})
_APART = frozenset({"and", "or", "for", "at", "with", "by", "we", "they", "it", "is", "are"})
_LEVEL = r"\$?(\d+(?:\.\d+)?)\S*"
_FROM_TO = re.compile(rf"(?i)\b(?:from {_LEVEL} to {_LEVEL}|to {_LEVEL} from {_LEVEL})")


class Move(Record):
    driver: str
    """A key of `drivers()`, or else the stems of a name that no table has, each after a "?"."""
    name: str
    direction: int
    """1 for up, -1 for down, and 0 where the text does not say."""
    is_said: bool = True
    """False where a rise is only taken as meant, as in "Tariffs hurt importers"."""

    is_a_condition: bool = False
    """Whether it is only supposed, as in "Demand holds when rates rise"."""

    @property
    def is_known(self) -> bool:
        return self.driver in drivers()

    @property
    def words(self) -> list[str]:
        return [self.driver] if self.is_known else self.driver.split()

    def is_of(self, other: "Move") -> bool:
        """Whether both are about one thing."""
        return not set(self.words).isdisjoint(other.words)

    def __str__(self) -> str:
        return f"{self.name}{('', ' up', ' down')[self.direction]}"


class _Part(Enum):
    NAME = auto()
    """Of a driver."""
    NOUN = auto()
    """Any other word that means something."""
    MOVE = auto()
    SMALL = auto()
    BREAK = auto()


@dataclass(slots=True)
class _Word:
    part: _Part
    said: Stems
    naming: Naming | None = None
    sign: int = 0
    """Of a move. Of a name or a noun, that of the move which was found to be its own."""
    is_of_goodness: bool = False


@lru_cache(maxsize=16384)
def moves_in(text: str) -> tuple[Move, ...]:
    """In order, and each driver once: a belief's condition comes before what follows from it."""
    found: dict[str, Move] = {}
    for is_a_condition, clause in _clauses(text):
        for at, word in enumerate(clause):
            if word.part is _Part.MOVE:
                _attach(clause, at)
        for move in _with_their_likes(list(_moves(clause, text))):
            known = found.get(move.driver)
            if known is None or (move.is_said and not known.is_said):
                found[move.driver] = move.but(is_a_condition=is_a_condition)
    return tuple(found.values())


def is_borne(claim: str) -> bool:
    """As in "A strong dollar is only a modest drag"."""
    return any((word,) in driver_words("borne") for word in stems(claim))


def supposed(question: str) -> tuple[Move, ...]:
    """A question's moves. Beside one that it states, a driver that is only named does not rise."""
    moves = moves_in(question) or _topic(question)
    if not any(move.is_said for move in moves):
        return moves
    return tuple(move if move.is_said else move.but(direction=0) for move in moves)


def spoken_of(move: Move, text: str) -> Move | None:
    """A name that no table has, where a text uses it with no move of its own: "Coal revenue"."""
    if move.is_known or not set(move.words) <= set(map(_key, stems(text))):
        return None
    return move.but(direction=0, is_said=False)


def stance(asked: Sequence[Move], held: Sequence[Move]) -> float:
    """1 if a belief is about a move that is asked of, -1 if about its opposite, and otherwise 0.

    It is half of that for a driver that only goes with one of them.
    """
    directed = [move for move in asked if move.direction]
    signs = [a.direction * b.direction for a in directed for b in held if a.is_of(b)]
    if any(signs):
        return max(filter(None, signs))
    # A belief about a recession is no answer on a consumer who is booming.
    related = ((a, drivers()[a.driver].related) for a in directed if a.is_known)
    signs = [a.direction * b.direction * its.get(b.driver, 0) for a, its in related for b in held]
    return max(filter(None, signs), default=0) / 2


@lru_cache(maxsize=16384)
def first_move(text: str) -> int:
    """The sign of the first word for a move, whatever it is of. 0 if there is none."""
    for _, clause in _clauses(text):
        for at, word in enumerate(clause):
            if word.part is _Part.MOVE:
                return word.sign * (-1 if _is_denied(clause[:at]) else 1)
    return 0


def _topic(question: str) -> tuple[Move, ...]:
    """Of a question that is only a name, such as "coal volumes"."""
    nouns = [word for word in _words(stems(question)) if word.part is _Part.NOUN]
    return (_unknown(nouns, question).but(is_said=False),) if 0 < len(nouns) <= _REACH else ()


def _unknown(nouns: Sequence[_Word], text: str) -> Move:
    said = [one.said[0] for one in nouns]
    name = " ".join(w for w in re.findall(r"[\w&]+", text) if set(stems(w)) <= set(said))
    return Move(driver=" ".join(map(_key, said)), name=name, direction=nouns[0].sign)


def _key(stem: str) -> str:
    return f"?{stem[:_STEM]}"


def _as_a_word(found: re.Match[str]) -> str:
    start, end = (found[1], found[2]) if found[1] else (found[4], found[3])
    return "higher" if float(end) > float(start) else "lower"


@cache
def _move_words() -> dict[Stems, tuple[int, bool]]:
    """Each phrase's sign, and whether that is of goodness, as "worsens" is."""
    signs = dict.fromkeys(_RISING, 1) | dict.fromkeys(_FALLING, -1)
    found = {
        stems(" ".join(said)): (signs[token.kind], False)
        for said, token in phrases().items()
        if token.kind in signs
    }
    found = {said: sign for said, sign in found.items() if said not in driver_words("not_moves")}
    found |= dict.fromkeys(driver_words("up"), (1, False))
    found |= dict.fromkeys(driver_words("down"), (-1, False))
    raises = {said for driver in drivers().values() for said in driver.raises}
    found = dict.fromkeys(raises, (1, False)) | found
    found |= dict.fromkeys(driver_words("better"), (1, True))
    found |= dict.fromkeys(driver_words("worse"), (-1, True))
    return found | {("+",): (1, False), ("-",): (-1, False), ("−",): (-1, False)}


def _words(said: Stems) -> Iterator[_Word]:
    at, last = 0, _Word(_Part.BREAK, ())
    while at < len(said):
        word = _word_at(said[at : at + _LONGEST_PHRASE])
        at += len(word.said)
        if word.said in driver_words("heads") and last.part in (_Part.NAME, _Part.NOUN):
            continue
        yield (last := word)


def _word_at(said: Stems) -> _Word:
    for phrase in (said[:length] for length in range(len(said), 0, -1)):
        if phrase in driver_words("not_names"):
            return _Word(_Part.NOUN, phrase)
        if naming := namings().get(phrase):
            return _Word(_Part.NAME, phrase, naming)
        if move := _move_words().get(phrase):
            return _Word(_Part.MOVE, phrase, None, *move)
        if "".join(said[len(phrase) :])[:1].isdigit():
            for bound, sign in (("above", 1), ("below", -1)):
                if phrase in driver_words(bound):
                    return _Word(_Part.MOVE, phrase, None, sign)
    first = said[:1]
    if first in driver_words("breaks") or not first[0][0].isalnum():
        return _Word(_Part.BREAK, first)
    is_idle = first in driver_words("idle") or first in driver_words("negations")
    is_small = is_idle or first[0][0].isdigit() or not terms(first[0])
    return _Word(_Part.SMALL if is_small else _Part.NOUN, first)


def _clauses(text: str) -> list[tuple[bool, list[_Word]]]:
    """Each with whether it states a condition. Those come first."""
    clauses = [(False, list[_Word]())]
    for word in _words(stems(_FROM_TO.sub(_as_a_word, text))):
        if word.part is _Part.BREAK:
            clauses.append((word.said in driver_words("conditions"), []))
        else:
            clauses[-1][1].append(word)
    return sorted(clauses, key=lambda one: not one[0])


def _is_denied(before: Sequence[_Word], reach: int = _REACH) -> bool:
    return any(one.said in driver_words("negations") for one in before[-reach:])


def _attach(clause: list[_Word], at: int) -> None:
    """Give a move to the name that it comes before, or else to the one that it follows."""
    move, before, after = clause[at], clause[:at][::-1], clause[at + 1 :]
    subject, takes_an_object = _subject(before), _takes_an_object(move, after)
    near = after[: _REACH + 1]
    ahead = next((n for n, one in enumerate(near) if one.part is _Part.NAME), None)
    if ahead is not None and _leads_to(near[:ahead], has_a_subject=subject is not None):
        owners = [_head(after[ahead:])]
    elif subject and not takes_an_object:
        owners = [subject]
    else:
        owners = (not takes_an_object and _nouns(before)) or _nouns(after)
    is_denied = _is_denied(clause[:at])
    for owner in [*owners, *(one for each in owners for one in _compounded(each, clause))]:
        owner.sign = owner.sign or _sign(move, owner.naming) * (-1 if is_denied else 1)


def _head(names: Sequence[_Word]) -> _Word:
    """In "lifts China tariffs" the move is of the tariffs. A region only says where."""
    first, second = names[0].naming, names[1].naming if names[1:] else None
    return names[bool(first and first.driver.is_a_region and second and not second.driver.own)]


def _compounded(name: _Word, clause: Sequence[_Word]) -> list[_Word]:
    """The names that make one with it: "consensus EPS". A region only says where."""
    at = next(n for n, one in enumerate(clause) if one is name)
    beside = [*clause[:at][-1:], *clause[at + 1 : at + 2]] if name.naming else []
    return [
        one
        for one in beside
        if one.naming and not (one.naming.is_a_move or one.naming.driver.is_a_region)
    ]


def _subject(before: Sequence[_Word]) -> _Word | None:
    """The nearest name, if it has no move yet. In "lending in China slows" it is not China."""
    named = [n for n, one in enumerate(before) if one.part is _Part.NAME or _is_moved(one)]
    if not named or before[0].said == ("and",):
        return None
    is_a_place = named[1:2] == [named[0] + 2] and before[named[0] + 1].said == ("in",)
    subject = before[named[is_a_place]]
    return None if subject.sign else subject


def _takes_an_object(move: _Word, after: Sequence[_Word]) -> bool:
    """As in "tariffs raise the cost". "Households cut their spending" is about households."""
    if move.said[1:] or not after[1:] or after[0].said[0] not in _ARTICLES:
        return False
    return not (after[0].said[0] in ("its", "their") and after[1].said in driver_words("heads"))


def _is_moved(word: _Word) -> bool:
    return word.part is _Part.NOUN and bool(word.sign)


def _leads_to(between: Sequence[_Word], *, has_a_subject: bool) -> bool:
    """In "a fall in demand" the fall is of demand, and in "sales fall in China" it is of sales."""
    small = {one.said[0] for one in between if one.part is _Part.SMALL} - _ARTICLES
    parts = {one.part for one in between}
    if _Part.MOVE in parts or (has_a_subject and _Part.NOUN in parts):
        return False
    return not small if has_a_subject else not small & _APART


def _nouns(words: Sequence[_Word]) -> list[_Word]:
    """The nearest that stand together, if no other move or name has them."""
    found: list[_Word] = []
    for word in words[: 2 * _REACH]:
        if word.part is _Part.NOUN and not word.sign and len(found) < _REACH:
            found.append(word)
        elif found or word.part is not _Part.SMALL:
            break
    return found


def _sign(move: _Word, naming: Naming | None) -> int:
    """The move of what is named, which for "jobs" is the opposite of unemployment's."""
    if naming is None:
        return move.sign
    if naming.is_a_move:
        return -1 if move.said in driver_words("passing") else 1
    if move.said in naming.driver.raises | naming.driver.lowers:
        return naming.sign if move.said in naming.driver.raises else -naming.sign
    if move.is_of_goodness:
        return move.sign * (-1 if naming.driver.bad else 1) * naming.sign
    return move.sign


def _with_their_likes(moves: Sequence[Move]) -> Iterator[Move]:
    """In "hyperscalers raise capex", the move is of both."""
    for move in moves:
        related = drivers()[move.driver].related if move.is_known and not move.direction else {}
        like = next((one for one in moves if one.direction and related.get(one.driver) == 1), None)
        yield move.but(direction=like.direction, is_said=like.is_said) if like else move


def _moves(clause: Sequence[_Word], text: str) -> Iterator[Move]:
    nouns: list[_Word] = []
    for at, word in enumerate([*clause, _Word(_Part.BREAK, ())]):
        if _is_moved(word):
            nouns.append(word)
            continue
        if nouns:
            yield _unknown(nouns, text)
            nouns = []
        if naming := word.naming:
            implied = -1 if _is_denied(clause[:at], 2) else int(naming.is_a_move)
            sign = word.sign or implied
            yield Move(
                driver=naming.driver.key,
                name=naming.driver.name,
                direction=sign * naming.sign or int(naming.driver.bad and naming.sign > 0),
                is_said=bool(sign),
            )
