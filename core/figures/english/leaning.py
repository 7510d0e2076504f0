"""A falsifier leans on its claim: in "falls below 70%", what falls is what the claim is about."""

from dataclasses import dataclass, replace

from core.figures import tree
from core.figures.english.lexer import Token
from core.figures.english.slots import Slots
from core.figures.english.subjects import Subject, Unread, of_measure, read_subject
from core.figures.measures import MEASURES
from core.figures.tree import Call, Item, Node
from core.figures.words import telling, words

# A falsifier may say "margin" for its claim's gross margin, or "profit" for its operating income.
_VAGUE = {"margin": "percent", "earnings": "money"}


@dataclass(frozen=True)
class Topic:
    subject: Subject
    figure: Node
    """What was tested of it, such as its growth or its share of revenue."""
    basis: str | None = None
    length: str | None = None
    period: str | None = None


def subject_of(slots: Slots, lean: Topic | None) -> tuple[Subject, Topic | None]:
    """The clause's subject, and the topic if it is the same one."""
    subject = _own(slots)
    if subject is None or subject.node == Item(None, ""):
        if subject and subject.whole or (lean is None and _is_of_company(slots)):
            return of_measure("earnings" if slots.state in _OF_PROFIT else "revenue"), None
        if lean is None:
            raise Unread
        return _taken_over(slots, lean), lean
    if lean is None:
        return subject, None
    topic = lean.subject
    if subject.node == topic.node:
        return subject, lean
    if not isinstance(subject.node, Item):
        return subject, None
    said, its = set(telling(words(subject.name))), set(telling(words(topic.name)))
    if subject.measure is None:
        if not said <= its or (isinstance(topic.node, tree.Arithmetic) and said):
            return subject, None
        if topic.measure is None or topic.measure.key == "revenue" or _is_level(slots, topic):
            return topic, lean
        return subject.named(topic.name), None
    if not isinstance(topic.node, Item):
        is_again = (
            not subject.whole
            and said <= its
            and subject.measure in (topic.measure, MEASURES["revenue"])
        )
        if is_again and (topic.measure is None or isinstance(topic.node, Call) or not said):
            return topic, lean
        return subject, None
    is_vague = _VAGUE.get(subject.measure.key) == topic.kind and (
        subject.measure.key == "earnings" or "margin" in str(topic.measure and topic.measure.key)
    )
    is_same = subject.measure is topic.measure or (
        is_vague and topic.measure and (topic.measure.loss or topic.kind == "percent")
    )
    is_same = is_same or (topic.measure is None and subject.measure.key == "revenue")
    if is_same and said <= its and not subject.whole:
        if topic.measure is None:
            return subject.named(topic.name), replace(lean, subject=subject.named(topic.name))
        return replace(topic, loss=subject.loss), lean
    is_of_part = subject.measure.statement == "income" or "margin" in subject.measure.key
    if not said and not subject.whole and its and is_of_part and _says_segment(slots.subject):
        return subject.named(topic.name), None
    return subject, None


_OF_PROFIT = ("profitable", "unprofitable", "breakeven")


def _own(slots: Slots) -> Subject | None:
    subject = read_subject(slots.subject)
    unit = slots.amount.number.unit if slots.amount and slots.amount.number else None
    is_money = unit not in (None, "percent", "points", "ratio")
    name = subject.name if subject else ""
    if "per_share" in slots.said:
        key = subject.measure.key if subject and subject.measure else "earnings"
        if key in ("earnings", "net_income", "eps"):
            kept = " ".join(
                word for word in name.replace(",", " ").split() if word.lower() != "diluted"
            )
            loss = bool(subject and subject.loss) or slots.implied == "loss"
            return replace(of_measure("eps", kept), loss=loss)
        if key in ("dividend", "dividends_paid", "dividend_per_share"):
            return of_measure("dividend_per_share", name)
        if subject and subject.kind != "per_share":
            return replace(subject, node=tree.Arithmetic("/", subject.node, Item("diluted_shares")))
    if slots.implied and (subject is None or subject.measure is None):
        is_count = slots.implied in ("deliveries", "production", "shipments", "headcount")
        is_share = (
            unit == "percent" and bool(slots.whole) and slots.implied == "shareholder returns"
        )
        if (is_count and unit is None and slots.amount) or (
            not is_count and (is_money or is_share or not slots.amount)
        ):
            return read_subject([*slots.subject, Token("noun", slots.implied)])
    return subject


def _is_of_company(slots: Slots) -> bool:
    return slots.state in _OF_PROFIT or bool(slots.growth and slots.amount)


def _taken_over(slots: Slots, lean: Topic) -> Subject:
    subject = lean.subject
    figure = lean.figure
    if isinstance(figure, Call) and figure.function == "change":
        figure = figure.arguments[0]
    is_share = isinstance(figure, Call) and figure.function == "share"
    if is_share and not (slots.whole or slots.growth or "share" in slots.said):
        return replace(subject, node=figure)
    if isinstance(figure, Call) and figure.function == "growth" and not slots.move:
        unit = slots.amount.number.unit if slots.amount and slots.amount.number else "percent"
        slots.growth = slots.growth or (
            unit == "percent" and not slots.whole and "share" not in slots.said
        )
    elif isinstance(figure, tree.Arithmetic) and figure.operator == "/" and not slots.whole:
        return replace(subject, node=figure)
    if slots.state in _OF_PROFIT and not (
        subject.measure and (subject.measure.loss or subject.kind == "percent")
    ):
        return of_measure("earnings", subject.name)
    return subject


def _is_level(slots: Slots, topic: Subject) -> bool:
    """Whether "Services falls below 70%" can only be about the claim's margin."""
    is_bounded = slots.bound is not None and slots.bound.kind in ("above", "below", "under", "over")
    return topic.kind != "percent" or (is_bounded and not slots.whole and not slots.growth)


def _says_segment(tokens: list[Token]) -> bool:
    return any(word in ("segment", "division") for token in tokens for word in words(token.text))
