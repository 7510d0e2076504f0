"""The subject of a clause. In the falsifier "falls below 70%", it is what the claim is about."""

from dataclasses import dataclass, replace

from core.claims.grammar.lexer import listed
from core.claims.grammar.slots import Slots
from core.claims.grammar.subjects import Subject, of_measure, read_subject
from core.claims.grammar.tokens import OF_PROFIT, Token, Unread
from core.formulas import tree
from core.formulas.tree import Arithmetic, Call, Item, Node
from core.vocabulary.measures import MEASURES, measure_called
from core.vocabulary.names import NAMES, telling, words

_COUNTED = ("deliveries", "production", "shipments", "headcount")
_PAYOUTS = ("shareholder_returns", "fcf_payout", "dividends_paid")
_LARGEST_PER_SHARE = 10_000


@dataclass(frozen=True)
class Topic:
    subject: Subject
    figure: Node
    """What was tested of it, such as its growth or its share of revenue."""
    basis: str | None = None
    length: str | None = None
    period: str | None = None
    toward: int = 0
    """1 if the claim set a floor, −1 if a ceiling."""
    rival: Subject | None = None
    """What the claim compared its subject with."""


def topic_of(test: Node) -> Topic:
    """What a written formula is about."""
    figure, length, period, basis = tree.judged(test), None, None, None
    if isinstance(figure, Call) and figure.function in tree.PERIOD_FUNCTIONS:
        length, period = (None, figure.option) if figure.option else (figure.function, None)
        figure = figure.arguments[0]
    node = figure
    if isinstance(node, Call) and node.function in tree.MOVES:
        basis, node = node.option, node.arguments[0]
    item = next(iter(tree.items(node)), Item(None))
    subject = Subject(node, MEASURES.get(item.measure or ""), item.name)
    return Topic(subject.itself(), figure, basis, length, period)


def subject_of(slots: Slots, lean: Topic | None) -> tuple[Subject, Topic | None]:
    """The clause's subject, and the topic if that is of the same subject."""
    subject = _own(slots)
    if subject and lean and tree.is_ratio(lean.figure) and _is_word_for_ratio(slots.subject):
        return replace(lean.subject, node=lean.figure), lean
    if subject and subject.node != Item(None, ""):
        if lean and (same := _same(subject, lean.subject, slots)):
            return same, lean
        return _in_segment(subject, lean, slots), None
    is_whole = subject is not None and subject.whole
    if lean and not is_whole:
        return replace(_taken_over(slots, lean), is_implied=True), lean
    if not (is_whole or slots.state in OF_PROFIT or (slots.growth and slots.amount)):
        raise Unread
    company = of_measure("earnings" if slots.state in OF_PROFIT else "revenue")
    return replace(company, whole=is_whole, is_implied=not is_whole), None


def other_side(subject: Subject, lean: Topic | None) -> Subject | None:
    """In the falsifier "Products grows faster", what it outgrows is the claim's other side."""
    if lean is None or lean.rival is None:
        return None
    if subject.node == lean.subject.node:
        return lean.rival
    said, rival = (set(telling(words(each.name))) for each in (subject, lean.rival))
    return lean.subject if subject.node == lean.rival.node or (said and said <= rival) else None


def _is_word_for_ratio(tokens: list[Token]) -> bool:
    said = {word for token in tokens if token.kind == "noun" for word in words(token.text)}
    return said <= listed("ratio")


def _own(slots: Slots) -> Subject | None:
    subject = read_subject(slots.subject)
    if "per_share" in slots.said:
        return _per_share(subject, slots)
    if slots.implied and (subject is None or subject.measure is None) and _fits_verb(slots):
        return read_subject([*slots.subject, Token("noun", slots.implied)])
    number = slots.amount.number if slots.amount else None
    return (
        subject.in_total()
        if subject and number and abs(number.value) > _LARGEST_PER_SHARE
        else subject
    )


def _fits_verb(slots: Slots) -> bool:
    """ "Delivers 500 jets" is about deliveries, and "delivers 5% growth" is not."""
    if slots.implied in _COUNTED:
        return slots.amount is not None and slots.unit is None
    is_payout = slots.unit == "percent" and slots.whole and slots.implied == "shareholder returns"
    return (
        bool(is_payout)
        or not slots.amount
        or slots.unit not in (None, "percent", "points", "ratio")
    )


def _per_share(subject: Subject | None, slots: Slots) -> Subject | None:
    if subject is None and not slots.implied:
        return None
    name = subject.name if subject else ""
    if subject and subject.kind == "per_share":
        return subject
    if subject and subject.key in ("dividend", "dividends_paid"):
        return of_measure("dividend_per_share", name)
    if (
        subject is None
        or subject.key in ("earnings", "net_income")
        or (slots.implied and not subject.key)
    ):
        name = " ".join(
            word for word in name.replace(",", " ").split() if word.lower() != "diluted"
        )
        return replace(
            of_measure("eps", name), loss=slots.implied == "loss" or bool(subject and subject.loss)
        )
    said = subject.measure.phrases if subject.measure else [name]
    if known := next(filter(None, (measure_called(f"{each} per share") for each in said)), None):
        return of_measure(known.key, name if subject.measure else "")
    if subject.measure is None:
        return subject.named(f"{name} per share")
    return replace(subject, node=Arithmetic("/", subject.node, Item("diluted_shares")))


def _same(subject: Subject, topic: Subject, slots: Slots) -> Subject | None:
    """The topic, if the subject is a shorter way to say it: "China" for "Greater China"."""
    if subject.node == topic.node:
        return subject
    said, its = (set(telling(words(each.name))) for each in (subject, topic))
    if not isinstance(subject.node, Item) or subject.whole:
        return None
    if subject.measure is None:
        if _is_short_for(said, topic):
            return topic
        is_about_it = topic.key in (None, "revenue") or _is_level(slots, topic)
        return (
            topic
            if said <= its and is_about_it and not isinstance(topic.node, Arithmetic)
            else None
        )
    if subject.key == "payout_ratio" and topic.key in _PAYOUTS:
        return topic
    if not said <= its or (isinstance(topic.node, Arithmetic) and said):
        return None
    if topic.measure is None:
        if subject.key != "revenue":
            return None
        return subject.named(topic.name) if isinstance(topic.node, Item) else topic
    is_its_margin = subject.key == "margin" and str(topic.key).endswith("margin")
    is_its_profit = subject.key == "earnings" and topic.kind == "money" and topic.measure.loss
    if subject.measure is topic.measure or is_its_margin or is_its_profit:
        return replace(topic, loss=subject.loss)
    return None


def _is_short_for(said: set[str], topic: Subject) -> bool:
    """As "conversion" is for FCF conversion, and "CR" for the combined ratio."""
    name = words(topic.measure.name if topic.measure else topic.name)
    initials = "".join(word[0] for word in name)
    return (
        bool(said)
        and len(name) > 1
        and (said == {initials} or (bool(topic.measure) and name[-1] in said and said <= set(name)))
    )


def _in_segment(subject: Subject, lean: Topic | None, slots: Slots) -> Subject:
    """Another figure of the claim's segment, where the clause names it in part or as "segment"."""
    said = set(telling(words(subject.name)))
    its = set(telling(words(lean.subject.name))) if lean else set()
    if (
        lean
        and said
        and said <= its
        and isinstance(subject.node, Item)
        and not its & NAMES.qualifiers
    ):
        return subject.named(lean.subject.name)
    says_segment = any({"segment", "division"} & set(words(token.text)) for token in slots.subject)
    if said or subject.whole or not says_segment:
        return subject
    if not (lean and its and isinstance(subject.node, Item)):
        raise Unread
    return subject.named(lean.subject.name)


def _taken_over(slots: Slots, lean: Topic) -> Subject:
    subject, figure = lean.subject, lean.figure
    if isinstance(figure, Call) and figure.function == "change":
        figure = figure.arguments[0]
    is_its_own_ratio = bool(slots.whole) or "share" in slots.said
    if isinstance(figure, Call) and figure.function == "growth":
        is_rate = slots.unit == "percent" or slots.amount is None
        slots.growth |= is_rate and not (slots.move or is_its_own_ratio)
    elif tree.is_ratio(figure) and not (is_its_own_ratio or slots.growth):
        return replace(subject, node=figure)
    is_profit = subject.kind == "percent" or (subject.measure and subject.measure.loss)
    return (
        of_measure("earnings", subject.name)
        if slots.state in OF_PROFIT and not is_profit
        else subject
    )


def _is_level(slots: Slots, topic: Subject) -> bool:
    """Whether "Services falls below 70%" can only be about the claim's margin."""
    is_bounded = slots.bound_kind in ("above", "below", "under", "over")
    return topic.kind != "percent" or (is_bounded and not slots.whole and not slots.growth)
