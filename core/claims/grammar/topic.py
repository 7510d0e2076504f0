"""The subject of a clause. In the falsifier "falls below 70%", it is what the claim is about."""

from dataclasses import dataclass, replace

from core.claims.grammar.lexicon import listed
from core.claims.grammar.refusals import Unread
from core.claims.grammar.slots import Said, Slots
from core.claims.grammar.subjects import Subject, of_measure, read_subject
from core.claims.grammar.tokens import OF_PROFIT, Kind, Token, text_of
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
    good_end: int = 0
    """Of a range: 1 if its top is the good end, −1 if its bottom, and 0 if neither."""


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
    if subject is None or subject.node == Item(None, ""):
        return _unnamed(slots, lean, is_whole=subject is not None and subject.whole)
    if lean and (same := _same(subject, lean.subject, slots)):
        return same, lean
    return _in_segment(subject, lean, slots), None


def _unnamed(slots: Slots, lean: Topic | None, is_whole: bool) -> tuple[Subject, Topic | None]:
    """With no figure named, it is the claim's, or else the company's revenue or earnings."""
    if lean and not is_whole:
        return replace(_taken_over(slots, lean), is_implied=True), lean
    if not (
        is_whole
        or slots.state_kind in OF_PROFIT
        or (slots.growth and (slots.amount or slots.streak))
    ):
        raise Unread("does not say which figure", *slots.tokens)
    company = of_measure("earnings" if slots.state_kind in OF_PROFIT else "revenue")
    return replace(company, whole=is_whole, is_implied=not is_whole, is_company=is_whole), None


def other_side(subject: Subject, lean: Topic | None) -> Subject | None:
    """In the falsifier "Products grows faster", what it outgrows is the claim's other side."""
    if lean is None or lean.rival is None:
        return None
    if subject.node == lean.subject.node:
        return lean.rival
    said, rival = _words_of(subject), _words_of(lean.rival)
    return lean.subject if subject.node == lean.rival.node or (said and said <= rival) else None


def _is_word_for_ratio(tokens: list[Token]) -> bool:
    said = {word for token in tokens if token.kind is Kind.NOUN for word in words(token.text)}
    return said <= listed("ratio")


def _own(slots: Slots) -> Subject | None:
    subject = read_subject(slots.subject)
    if Said.PER_SHARE in slots.said:
        return _per_share(subject, slots)
    if slots.implied and (subject is None or subject.measure is None) and _fits_verb(slots):
        return read_subject([*slots.subject, Token(Kind.NOUN, slots.implied)])
    if subject and subject.may_be_loss and slots.implied in ("cash burn", "loss"):
        return replace(subject, loss=True)  # "Burns $5m of free cash"
    number = slots.amount.number if slots.amount else None
    is_large = number is not None and abs(number.value) > _LARGEST_PER_SHARE
    return subject.in_total() if subject and is_large else subject


def _fits_verb(slots: Slots) -> bool:
    """Whether the verb names the subject: "delivers 500 jets" does, "delivers 5%" does not."""
    if slots.implied in _COUNTED:
        return slots.amount is not None and slots.unit is None
    is_payout = slots.unit == "percent" and slots.whole and slots.implied == "shareholder returns"
    return (
        bool(is_payout)
        or not slots.amount
        or slots.unit not in (None, "percent", "points", "ratio")
    )


def _per_share(subject: Subject | None, slots: Slots) -> Subject | None:
    if subject is None:
        return _eps("", slots.implied == "loss") if slots.implied else None
    if subject.kind == "per_share":
        return subject
    if subject.key in ("dividend", "dividends_paid", "payout_ratio"):
        return of_measure("dividend_per_share", subject.name)
    if subject.key in ("earnings", "net_income") or (slots.implied and not subject.key):
        return _eps(subject.name, slots.implied == "loss" or subject.loss)
    return _divided_by_shares(subject)


def _eps(name: str, loss: bool) -> Subject:
    kept = (word for word in name.replace(",", " ").split() if word.lower() != "diluted")
    return replace(of_measure("eps", " ".join(kept)), loss=loss)


def _divided_by_shares(subject: Subject) -> Subject:
    said = subject.measure.phrases if subject.measure else [subject.name]
    if known := next(filter(None, (measure_called(f"{each} per share") for each in said)), None):
        return of_measure(known.key, subject.name if subject.measure else "")
    if subject.measure is None:
        return subject.named(f"{subject.name} per share")
    if subject.kind != "money":
        raise Unread("is no sum of money, and so has no amount for a share", subject.title)
    return replace(subject, node=Arithmetic("/", subject.node, Item("diluted_shares")))


def _same(subject: Subject, topic: Subject, slots: Slots) -> Subject | None:
    """The topic, if the subject is a shorter way to say it: "China" for "Greater China"."""
    if _spells_out(subject, topic, slots):
        return subject
    if not isinstance(subject.node, Item) or subject.whole:
        return None
    said = _words_of(subject)
    is_within = said <= _words_of(topic) and not (said and isinstance(topic.node, Arithmetic))
    if subject.measure is None:
        is_about_it = is_within and _is_level(slots, topic)
        return topic if is_about_it or _is_short_for(said, topic) else None
    return _same_measure(subject, topic, is_within)


def _spells_out(subject: Subject, topic: Subject, slots: Slots) -> bool:
    """Whether it names the topic in full, as "R&D above 30% of sales" does R&D / revenue."""
    node = topic.node
    is_its_ratio = bool(slots.whole) and isinstance(node, Arithmetic) and subject.node == node.left
    return is_its_ratio or subject.node == node


def _same_measure(subject: Subject, topic: Subject, is_within: bool) -> Subject | None:
    if subject.key == "payout_ratio" and topic.key in _PAYOUTS:
        return topic
    if not is_within:
        return None
    if topic.measure is None and subject.key == "revenue":
        return subject.named(topic.name) if isinstance(topic.node, Item) else topic
    is_it = {
        "margin": str(topic.key).endswith("margin"),
        "earnings": topic.kind == "money" and topic.may_be_loss,
        topic.key: True,
    }
    return replace(topic, loss=subject.loss) if is_it.get(subject.key) else None


def _words_of(subject: Subject) -> set[str]:
    return set(telling(words(subject.name)))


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
    said = _words_of(subject)
    its = _words_of(lean.subject) if lean and isinstance(subject.node, Item) else set()
    says_segment = {"segment", "division"} & set(words(text_of(slots.subject)))
    is_of_all = (subject.whole or said) and said <= NAMES.qualifiers and subject.is_profit
    if says_segment and is_of_all and not its and isinstance(subject.node, Item):
        return subject.named(f"Segment {subject.name}".strip())
    is_unnamed = says_segment and not (said or subject.whole)
    if is_unnamed and not its:
        raise Unread("does not say which segment", *slots.subject)
    is_shortened = said and said <= its and not its & NAMES.qualifiers
    return subject.named(lean.subject.name) if lean and (is_unnamed or is_shortened) else subject


def _taken_over(slots: Slots, lean: Topic) -> Subject:
    subject, figure = lean.subject, lean.figure
    if isinstance(figure, Call) and figure.function == "change":
        figure = figure.arguments[0]
    is_its_own_ratio = bool(slots.whole) or Said.SHARE in slots.said
    if isinstance(figure, Call) and figure.function == "growth":
        is_rate = slots.unit == "percent" or slots.amount is None
        slots.growth |= is_rate and not (slots.move or is_its_own_ratio)
    elif tree.is_ratio(figure) and not (is_its_own_ratio or slots.growth):
        return replace(subject, node=figure)
    is_of_earnings = slots.state_kind in OF_PROFIT and not subject.is_profit
    return of_measure("earnings", subject.name) if is_of_earnings else subject


def _is_level(slots: Slots, topic: Subject) -> bool:
    """Whether "Services falls below 70%" can only be about the claim's margin."""
    is_bounded = slots.bound_kind in (Kind.ABOVE, Kind.BELOW, Kind.UNDER, Kind.OVER)
    return topic.kind != "percent" or (is_bounded and not slots.whole and not slots.growth)
