"""A claim and its falsifiers as formulas: the ones written for them, or else their English."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from core.errors import BadInput
from core.figures import tree
from core.figures.checks import Tested, run_test
from core.figures.english.leaning import Topic
from core.figures.english.sentence import Reading, readings
from core.figures.english.subjects import Subject
from core.figures.formula import parse_test
from core.figures.ledger import Ledger
from core.figures.measures import MEASURES
from core.figures.mentions import is_stranger, kept_whole, parts_mentioned
from core.figures.tree import Item, Node
from core.figures.undecided import Undecided, Unnamed
from core.filings.document import Document
from core.theses.thesis import Claim

_MOST_READINGS = 6


@dataclass(frozen=True)
class Condition:
    text: str
    test: Node | None = None
    """None where it is left to a reader."""
    topic: Topic | None = None
    tested: Tested | None = None
    failure: Undecided | None = None
    is_written: bool = False


def conditions(
    claim: Claim, ledger: Ledger | None, earlier: Sequence[Document] = ()
) -> list[Condition]:
    """The claim's, then each falsifier's. With a ledger, each is tested on it."""
    own = _condition(claim.text, claim.test, None, None, ledger, earlier)
    topic = own.topic
    if claim.test and not isinstance(own.failure, Unnamed):
        said = _condition(claim.text, None, None, None, None, ())
        topic = _topic_of(own.test, said.topic) if own.test else None
    falsifiers = [
        _condition(falsifier.text, falsifier.test, topic, place, ledger, earlier)
        for place, falsifier in enumerate(claim.falsifiers)
    ]
    if not claim.test and (sharper := _sharpened(own, falsifiers)):
        own = _tested(Condition(claim.text, sharper, own.topic), None, ledger, earlier)
    return [own, *falsifiers]


def _condition(
    text: str,
    written: str | None,
    lean: Topic | None,
    place: int | None,
    ledger: Ledger | None,
    earlier: Sequence[Document],
) -> Condition:
    if written or re.search(r'\w_\w|\w\("|^\s*(?:growth|change|share)\(', text):
        try:
            return _tested(
                Condition(text, parse_test(written or text), is_written=True),
                place,
                ledger,
                earlier,
            )
        except BadInput as error:
            if written:
                return Condition(text, failure=Undecided(str(error)))
    first: Condition | None = None
    for reading in _readings(text, lean, place is not None, ledger):
        condition = _tested(Condition(text, reading.test, reading.topic), place, ledger, earlier)
        if not isinstance(condition.failure, Unnamed):
            return _with_aside(condition, reading, ledger)
        first = first or condition
    return first or Condition(text)


def _readings(
    text: str, lean: Topic | None, is_falsifier: bool, ledger: Ledger | None
) -> Iterator[Reading]:
    for labels in (False, True) if ledger else (False,):
        whole = kept_whole(ledger) if ledger and labels else frozenset()
        for reading in islice(readings(text, lean, is_falsifier, whole), _MOST_READINGS):
            if scoped := _scoped(reading, ledger):
                yield scoped


def _scoped(reading: Reading, ledger: Ledger | None) -> Reading | None:
    """A heading that names a part of the company is about that part; one about a rival is not read."""
    if ledger is None or not reading.lead:
        return reading
    if is_stranger(reading.lead, ledger):
        return None
    subject = reading.topic.subject
    parts = [] if subject.name or subject.whole else parts_mentioned(reading.lead, ledger)
    if not parts:
        return reading
    if len(parts) > 1 or not reading.is_heading:
        return None if reading.is_heading else reading

    def narrow(node: Node) -> Node | None:
        return (
            replace(node, name=parts[0])
            if node == subject.node and isinstance(node, Item)
            else None
        )

    topic = replace(
        reading.topic,
        subject=subject.named(parts[0]),
        figure=tree.rewrite(reading.topic.figure, narrow),
    )
    return replace(reading, test=tree.rewrite(reading.test, narrow), topic=topic)


def _tested(
    condition: Condition, place: int | None, ledger: Ledger | None, earlier: Sequence[Document]
) -> Condition:
    if ledger is None or condition.test is None:
        return condition
    try:
        return replace(condition, tested=run_test(condition.test, ledger, earlier, place))
    except Undecided as failure:
        return replace(condition, failure=failure)
    except ArithmeticError:
        return replace(condition, failure=Undecided("The numbers are too large to work with."))


def _with_aside(condition: Condition, reading: Reading, ledger: Ledger | None) -> Condition:
    is_company = (
        ledger is not None and not set(re.findall(r"\w+", reading.lead.lower())) - ledger.company
    )
    left = [f"“{text}”" for text in ("" if is_company else reading.lead, reading.aside) if text]
    if condition.tested is None or not left:
        return condition
    warning = f"Only the figure was tested, not {' or '.join(left)}."
    return replace(
        condition, tested=replace(condition.tested, warnings=(*condition.tested.warnings, warning))
    )


def _topic_of(test: Node, said: Topic | None) -> Topic:
    """What a written formula is about, for the falsifiers that lean on it."""
    figure, length, period = tree.judged(test), None, None
    if isinstance(figure, tree.Call) and figure.function in tree.PERIOD_FUNCTIONS:
        length, period = (None, figure.option) if figure.option else (figure.function, None)
        figure = figure.arguments[0]
    node, basis = figure, None
    if isinstance(node, tree.Call) and node.function in ("growth", "change"):
        node, basis = node.arguments[0], node.option
    if isinstance(node, tree.Call) and node.function == "share":
        node = node.arguments[0]
    item = tree.items(node)[0] if tree.items(node) else Item(None)
    subject = Subject(
        node, MEASURES.get(item.measure or ""), item.name, loss=bool(said and said.subject.loss)
    )
    return Topic(subject, figure, basis, length, period)


def _sharpened(own: Condition, falsifiers: list[Condition]) -> Node | None:
    """A claim about "margins" means the margin that its falsifier names."""
    if own.test is None or own.topic is None or own.topic.subject.measure is not MEASURES["margin"]:
        return None
    keys = {
        each.topic.subject.measure.key
        for each in falsifiers
        if each.topic and each.topic.subject.measure
    }
    named = [key for key in keys if key.endswith("_margin")]
    if len(named) != 1:
        return None
    vague = Item("margin", own.topic.subject.name)
    return tree.substitute(own.test, vague, replace(vague, measure=named[0]))
