"""What a clause is about: a measure, a part of the company, or a sum or ratio of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from core.claims.grammar.lexer import listed
from core.claims.grammar.tokens import Token, Unread
from core.formulas import tree
from core.formulas.tree import Arithmetic, Call, Item, Node
from core.vocabulary.measures import MEASURES, Measure, Named, by_phrase
from core.vocabulary.names import NAMES, telling, words

_WHOLE = frozenset(words("total consolidated company overall group companywide firmwide"))
_LINKS = ("and", "of", "in", "to", "by", ",")
_LONGEST_NAME = 8
_SPLIT_BY_SEGMENT = ("gross_profit", "operating_income", "earnings", "ebitda", "backlog")


@dataclass(frozen=True)
class Subject:
    node: Node
    measure: Measure | None = None
    name: str = ""
    loss: bool = False
    """Whether it was named by its negative, as "cash burn" names free cash flow."""
    whole: bool = False
    """Whether the claim says that it is the whole company's."""
    is_implied: bool = False
    """Whether the clause left it unsaid."""

    @property
    def key(self) -> str | None:
        return self.measure.key if self.measure else None

    @property
    def statement(self) -> str:
        return self.measure.statement if self.measure else ""

    @property
    def kind(self) -> str | None:
        """None for a printed label, whose kind only the filing can tell."""
        if isinstance(self.node, Call) and self.node.function == "share":
            return "percent"
        if isinstance(self.node, Arithmetic):
            return "ratio" if self.node.operator == "/" else "money"
        return self.measure.kind if self.measure else None

    @property
    def is_adverse(self) -> bool:
        if self.loss or (self.measure and (self.measure.cost or self.measure.lower_is_better)):
            return not self.measure or self.measure.key not in ("buybacks", "dividends_paid")
        is_vague = self.measure is None or self.measure.key == "earnings"
        heads = [word for word in words(self.name) if word not in ("ratio", "rate", "time")][-1:]
        return is_vague and not listed("adverse").isdisjoint(heads)

    def in_total(self) -> "Subject":
        """Beside another sum of money, "the dividend" is all that was paid."""
        is_dividend = self.measure is MEASURES["dividend"] and isinstance(self.node, Item)
        return of_measure("dividends_paid", self.name) if is_dividend else self

    def strictly(self) -> "Subject":
        """In a sum, "cash" is cash and equivalents alone."""
        return (
            of_measure("cash", self.name) if self.node == Item("cash_position", self.name) else self
        )

    def itself(self) -> "Subject":
        """Without what it was taken as a share of."""
        is_share = isinstance(self.node, Call) and self.node.function == "share"
        return replace(self, node=tree.children(self.node)[0]) if is_share else self

    def named(self, name: str) -> "Subject":
        return replace(self, node=Item(self.key, name), name=name)


THE_WHOLE = Subject(Item(None, ""), whole=True)


def of_measure(key: str, name: str = "") -> Subject:
    return Subject(Item(key, name), MEASURES[key], name)


def read_subject(tokens: Sequence[Token]) -> Subject | None:
    """None if the tokens name nothing. They hold only nouns and what may stand between them."""
    kinds = [token.kind for token in tokens]
    if "noun" not in kinds:
        return None
    for operators in (("share_of",), ("slash",), ("excluding", "including"), ("plus", "minus")):
        at = next((at for at in reversed(range(len(kinds))) if kinds[at] in operators), None)
        if at is not None:
            return _compound(tokens[:at], tokens[at], tokens[at + 1 :])
    return _simple(tokens)


def _compound(before: Sequence[Token], operator: Token, after: Sequence[Token]) -> Subject:
    if operator.kind in ("excluding", "including"):
        return _qualified(before, operator, after)
    left, right = read_subject(before), read_subject(after)
    if left is None or right is None or left.loss or right.loss:
        raise Unread
    left, right = left.in_total(), right.in_total()
    if operator.kind == "share_of":
        return share_of(left, right)
    if operator.kind == "slash":
        return ratio_of(left, right)
    left, right = left.strictly(), right.strictly()
    if left.measure is None and right.name and isinstance(left.node, Item) and right.measure:
        left = of_measure(right.measure.key, left.name)
    return replace(
        left, node=Arithmetic("+" if operator.kind == "plus" else "-", left.node, right.node)
    )


def ratio_of(part: Subject, whole: Subject) -> Subject:
    """Debt is set against a year's EBITDA, whatever the filing's period."""
    whole = of_measure("interest_expense") if whole.node == Item(None, "interest") else whole
    base = (
        Call("ttm", (whole.node,))
        if whole.key == "ebitda" and part.key != "capex"
        else whole.in_total().node
    )
    return replace(part, node=Arithmetic("/", part.in_total().node, base))


def share_of(part: Subject, whole: Subject) -> Subject:
    part, node, base = part.in_total(), part.in_total().node, whole.in_total().node
    is_of_segment = part.name and part.key not in (None, "revenue", "total_expenses", "earnings")
    if whole.measure is None and not whole.name:
        base = Item(part.key or "revenue")
    elif base == Item("revenue") and is_of_segment and not whole.whole:
        # "Cloud R&D is 10% of revenue" is about Cloud's revenue.
        base = Item("revenue", part.name)
    elif node == Item(None, part.name) and whole.key in _SPLIT_BY_SEGMENT:
        # "Services is 40% of gross profit" is about Services' gross profit.
        node = Item(whole.key, part.name)
    if base == node:
        raise Unread
    return replace(part, node=Call("share", (node, base)))


def _qualified(before: Sequence[Token], operator: Token, after: Sequence[Token]) -> Subject:
    """Takes "GM ex credits", and "ex-China revenue" where the measure comes last."""
    left, right = read_subject(before), read_subject(after)
    if right is None:
        raise Unread
    part = _text(after)
    if (left is None or left.measure is None) and right.measure and right.name:
        left, part = of_measure(right.measure.key, left.name if left else ""), right.name
    left = left or of_measure("revenue")
    if operator.kind == "including":
        return left.named(f"{left.name} including {part}".strip())
    return replace(left, node=Call("excluding", (left.node,), part))


def _simple(tokens: Sequence[Token]) -> Subject:
    """A measure's phrase, with the other words as the name of a part. Without one, a label."""
    said = _text(tokens).split()
    is_whole = not _WHOLE.isdisjoint(words(" ".join(said)))
    found = _measure_among(said)
    if found is None or _is_modifier(said[found.end :]):
        name = _name(said)
        return Subject(Item(None, name), None, name, whole=is_whole and not name)
    measure, rest = found.measure, list(found.rest)
    if other := _measure_among(rest):
        joints = {word.lower() for word in rest} & {"and", "&", "to"}
        if joints and not _name(other.rest):
            pair = (
                (other.measure, measure) if other.start < found.start else (measure, other.measure)
            )
            return _paired(*pair, is_ratio="to" in joints)
        rest = list(other.rest) if other.measure is measure else rest
    if measure.kind == "count":
        rest = [
            word for word in rest if not set(words(word)) <= NAMES.counted | {"average", "fleet"}
        ]
        if _name(rest) and not (measure.statement or measure.define):
            # "Online stores" may be a line of revenue, and "retail stores" a count.
            return Subject(Item(None, _name(said)), None, _name(said))
    name = _name(rest)
    return Subject(Item(measure.key, name), measure, name, found.loss, is_whole and not name)


def _paired(first: Measure, second: Measure, is_ratio: bool) -> Subject:
    """ "Debt to EBITDA", or a sum such as "capex and dividends"."""
    one, other = (of_measure(each.key).in_total() for each in (first, second))
    if is_ratio:
        return ratio_of(one, other)
    are_outlays = all(each.measure and each.measure.cost for each in (one, other))
    if not (are_outlays or one.statement == other.statement == "balance"):
        raise Unread
    return replace(one, node=Arithmetic("+", one.strictly().node, other.strictly().node))


def _is_modifier(after: list[str]) -> bool:
    """Whether a measure's word only describes the nouns after it, as in "inventory reserves"."""
    if not after or not after[0].islower() or not words(after[0]):
        return False
    idle = NAMES.qualifiers | NAMES.implied | {"day", "percent"}
    return not set(telling(words(" ".join(after)))) <= idle and _measure_among(after) is None


def _measure_among(said: list[str]) -> Named | None:
    """The longest phrase for a measure, placed among the words as they were typed."""
    best, longest = None, 0
    for start, end in combinations(range(len(said) + 1), 2):
        if end - start <= _LONGEST_NAME and words(said[start]) and words(said[end - 1]):
            phrase = words(" ".join(said[start:end]))
            if (found := by_phrase().get(phrase)) and len(phrase) >= longest:
                best, longest = Named(*found, start, end, (*said[:start], *said[end:])), len(phrase)
    return best


def _name(said: Sequence[str]) -> str:
    kept = [re.sub(r"['’]s?$", "", word) for word in said]

    def says_nothing(word: str) -> bool:
        return set(telling(words(word))) <= {"percent"}

    while kept and says_nothing(kept[-1]):
        kept.pop()
    while kept and says_nothing(kept[0]) and kept[0].lower() != "net":
        kept.pop(0)
    name = " ".join(kept).strip(" ,")
    if len(words(name)) > _LONGEST_NAME:
        raise Unread
    return name if set(words(name)) - NAMES.neutral else ""


def _text(tokens: Sequence[Token]) -> str:
    """The nouns as they were typed, with the small words that join them."""
    nouns = [at for at, token in enumerate(tokens) if token.kind == "noun"]
    text = ""
    last: Token | None = None
    for at in range(nouns[0], nouns[-1] + 1):
        token = tokens[at]
        is_link = token.kind in _LINKS and tokens[at - 1].kind in ("noun", ",") and at + 1 in nouns
        if token.kind == "noun" or is_link or (token.kind == "," and tokens[at + 1].kind == "and"):
            prefix = last is not None and last.text.lower() in ("non", "e", "pre", "same")
            text += ("" if token.kind == "," else "-" if prefix else " ") + token.text
            last = token
    return text.strip()
