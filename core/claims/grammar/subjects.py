"""What a clause is about: a measure, a part of the company, or a sum or ratio of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from core.claims.grammar.lexicon import listed
from core.claims.grammar.refusals import Obstacle, Unread
from core.claims.grammar.tokens import LINKS, Kind, Token, has_noun, text_of
from core.formulas import tree
from core.formulas.describe import describe
from core.formulas.tree import Arithmetic, Call, Item, Node
from core.vocabulary.measures import MEASURES, Measure, Named, by_phrase
from core.vocabulary.names import NAMES, telling, words

WHOLE = frozenset(words("total consolidated company overall group companywide firmwide"))
_OPERATORS = (
    {Kind.SHARE_OF},
    {Kind.SLASH},
    {Kind.EXCLUDING, Kind.INCLUDING},
    {Kind.PLUS, Kind.MINUS},
)
_LONGEST_NAME = 8
_SPLIT_BY_SEGMENT = ("gross_profit", "operating_income", "earnings", "ebitda", "backlog")
_SUMS = ("credits", "subsidies", "grants", "gains", "charges", "impairments", "incentives")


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
    is_company: bool = False
    """Whether the clause named the company, and no figure of it."""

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
    def title(self) -> str:
        return describe(self.node)

    @property
    def may_be_loss(self) -> bool:
        return bool(self.measure and self.measure.loss)

    @property
    def is_profit(self) -> bool:
        """Whether it is a profit or a margin, and so can be called profitable."""
        return self.kind == "percent" or self.may_be_loss

    @property
    def is_adverse(self) -> bool:
        """Whether less of it is better."""
        if self.loss or (self.measure and (self.measure.cost or self.measure.lower_is_better)):
            return self.key not in ("buybacks", "dividends_paid")
        is_vague = self.key in (None, "earnings")
        heads = [word for word in words(self.name) if word not in ("ratio", "rate", "time")][-1:]
        return is_vague and not listed("adverse").isdisjoint(heads)

    def in_total(self) -> "Subject":
        """Beside another sum of money, "the dividend" is all that was paid."""
        is_dividend = self.measure is MEASURES["dividend"] and isinstance(self.node, Item)
        return of_measure("dividends_paid", self.name) if is_dividend else self

    def as_a_base(self) -> "Subject":
        """What is covered or divided by "interest" is set against the expense."""
        is_interest = self.node in (Item(None, "interest"), Item(None, "Interest"))
        return of_measure("interest_expense") if is_interest else self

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
    if not has_noun(tokens):
        return None
    for operators in _OPERATORS:
        for at in reversed(range(len(tokens))):
            if tokens[at].kind in operators:
                return _compound(tokens[:at], tokens[at], tokens[at + 1 :])
    return _simple(tokens)


def _compound(before: Sequence[Token], operator: Token, after: Sequence[Token]) -> Subject:
    if operator.kind in (Kind.EXCLUDING, Kind.INCLUDING):
        return _qualified(before, operator, after)
    left, right = read_subject(before), read_subject(after)
    if left is None or right is None or left.loss or right.loss:
        raise Unread("does not stand between two figures", operator)
    left, right = left.in_total(), right.in_total()
    if operator.kind is Kind.SHARE_OF:
        return share_of(left, right)
    if operator.kind is Kind.SLASH:
        return ratio_of(left, right)
    return _sum(left.strictly(), "+" if operator.kind is Kind.PLUS else "-", right.strictly())


def _sum(left: Subject, sign: str, right: Subject) -> Subject:
    if left.measure is None and right.name and isinstance(left.node, Item) and right.measure:
        left = of_measure(right.measure.key, left.name)
    return replace(left, node=Arithmetic(sign, left.node, right.node))


def ratio_of(part: Subject, whole: Subject) -> Subject:
    """Debt is set against a year's profit or cash flow, whatever the filing's period."""
    whole = whole.as_a_base()
    is_leverage = part.key in ("debt", "net_debt") and whole.statement in ("income", "cash")
    is_on_a_year = is_leverage or (whole.key == "ebitda" and part.key != "capex")
    base = Call("ttm", (whole.node,)) if is_on_a_year else whole.in_total().node
    return replace(part, node=Arithmetic("/", part.in_total().node, base))


def share_of(part: Subject, whole: Subject) -> Subject:
    part = part.as_a_base().in_total()
    node, base = part.node, whole.in_total().node
    is_of_segment = part.name and part.key not in (None, "revenue", "total_expenses", "earnings")
    if whole.measure is None and not whole.name:
        base = Item(part.key or "revenue")
    elif base == Item("revenue") and is_of_segment and not whole.whole:
        # "Cloud R&D is 10% of revenue" is about Cloud's revenue.
        base = Item("revenue", part.name)
    elif node == Item(None, part.name) and whole.key in _SPLIT_BY_SEGMENT and _may_be_a_part(part):
        # "Services is 40% of gross profit" is about Services' gross profit.
        node = Item(whole.key, part.name)
    if base == node:
        raise Unread("is taken as a share of itself", part.title)
    return replace(part, node=Call("share", (node, base)))


def _may_be_a_part(subject: Subject) -> bool:
    """Credits and charges are sums of money, with no profit of their own."""
    return subject.name.lower().rpartition(" ")[2] not in _SUMS


def _qualified(before: Sequence[Token], operator: Token, after: Sequence[Token]) -> Subject:
    """Takes "GM ex credits", and "ex-China revenue" where the measure comes last."""
    left, right = read_subject(before), read_subject(after)
    if right is None:
        raise Unread("is followed by no name", operator)
    part = _text(after)
    if (left is None or left.measure is None) and right.measure and right.name:
        left, part = of_measure(right.measure.key, left.name if left else ""), right.name
    left = left or of_measure("revenue")
    if operator.kind is Kind.INCLUDING:
        return left.named(f"{left.name} including {part}".strip())
    return replace(left, node=Call("excluding", (left.node,), part))


def _simple(tokens: Sequence[Token]) -> Subject:
    """A measure's phrase, with the other words as the name of a part. Without one, a label."""
    said = re.findall(r"(?i)class a\b|\S+", _text(tokens))
    if said[-1] == "market" and said[-2:-1] not in (["end"], ["mid"]):
        raise Unread(Obstacle.OTHERS, *said)
    is_whole = not WHOLE.isdisjoint(words(" ".join(said)))
    found = _measure_among(said)
    if found and "to" in map(str.lower, found.rest) and (ratio := _one_to_another(said)):
        return ratio
    if found is None or _is_modifier(said[found.end :]):
        name = _name(said)
        return Subject(Item(None, name), None, name, whole=is_whole and not name)
    other = _measure_among(list(found.rest))
    joints = {word.lower() for word in found.rest} & {"and", "&", "to"}
    if other and joints and not _name(other.rest):
        first, second = (other, found) if other.start < found.start else (found, other)
        return _paired(first.measure, second.measure, is_ratio="to" in joints)
    return _of_a_part(found, other, said, is_whole)


def _one_to_another(said: list[str]) -> Subject | None:
    """A ratio whose sides are qualified, as in "adjusted debt to adjusted EBITDA"."""
    sides = re.split(r"(?i) to ", " ".join(said))
    found = [_measure_among(side.split()) for side in sides] if len(sides) == 2 else []
    named = [(one.measure.key, _name(one.rest)) for one in found if one and not one.loss]
    qualifiers = {word for _, name in named for word in words(name)}
    if len(named) == 2 and qualifiers and qualifiers <= NAMES.qualifiers:
        return ratio_of(*(of_measure(*each) for each in named))
    return None


def _of_a_part(found: Named, other: Named | None, said: list[str], is_whole: bool) -> Subject:
    measure = found.measure
    rest = other.rest if other and other.measure is measure else found.rest
    if measure.kind == "count":
        units = NAMES.counted | {"average", "fleet"}
        rest = tuple(word for word in rest if not set(words(word)) <= units)
        if _name(rest) and not (measure.statement or measure.define):
            # "Online stores" may be a line of revenue, and "retail stores" a count.
            return Subject(Item(None, _name(said)), None, _name(said))
    name = _name(rest)
    return Subject(Item(measure.key, name), measure, name, found.loss, is_whole and not name)


def _paired(first: Measure, second: Measure, is_ratio: bool) -> Subject:
    """A ratio such as "debt to EBITDA", or a sum such as "capex and dividends"."""
    one, other = (of_measure(each.key).in_total() for each in (first, second))
    if is_ratio:
        return ratio_of(one, other)
    are_outlays = all(each.measure and each.measure.cost for each in (one, other))
    if not (are_outlays or one.statement == other.statement == "balance"):
        raise Unread("are two figures. Write a clause for each", one.title, "and", other.title)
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
        raise Unread("is too long to be the name of a line", name)
    return name if set(words(name)) - NAMES.neutral else ""


def _text(tokens: Sequence[Token]) -> str:
    """The nouns as they were typed, with the small words that join them."""
    kinds = [token.kind for token in tokens]
    nouns = [at for at, kind in enumerate(kinds) if kind is Kind.NOUN]

    def is_kept(at: int) -> bool:
        is_link = (
            kinds[at] in LINKS and kinds[at - 1] in (Kind.NOUN, Kind.COMMA) and at + 1 in nouns
        )
        return at in nouns or is_link or kinds[at : at + 2] == [Kind.COMMA, Kind.AND]

    text = text_of(tokens[at] for at in range(nouns[0], nouns[-1] + 1) if is_kept(at))
    return re.sub(
        r"(?i)(?<!\S)(non|^e|e(?= com)|pre|same) (?!store)", r"\1-", text.replace(" ,", ",")
    )
