"""A claim and its falsifiers as formulas: the ones written for them, or else their English."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from core.claims.grammar.sentence import Reading, readings
from core.claims.grammar.topic import Topic, topic_of
from core.errors import BadInput
from core.figures import caution
from core.figures.checks import Tested, run_test
from core.figures.ledger import Ledger
from core.figures.mentions import is_company, is_stranger, is_theme, kept_whole, parts_mentioned
from core.figures.undecided import Ambiguous, Undecided, Unnamed
from core.filings.document import Document
from core.formulas import tree
from core.formulas.parser import parse_test
from core.formulas.tree import Item, Node
from core.theses.thesis import Claim

_MOST_READINGS = 6
_LOOKS_WRITTEN = re.compile(r'\w_\w|\w\("|^\s*(?:growth|change|share)\(')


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
    reader = _Reader(ledger, earlier)
    own = reader.read(claim.text, claim.test, None, None)
    falsifiers = []
    for place, falsifier in enumerate(claim.falsifiers):
        read = reader.read(falsifier.text, falsifier.test, own.topic, place)
        falsifiers.append(reader.in_light_of(own, read, place))
    if not own.is_written and (sharper := _sharpened(own, falsifiers)):
        own = reader.test(Condition(claim.text, sharper, own.topic), None)
    return [own, *falsifiers]


@dataclass(frozen=True)
class _Reader:
    ledger: Ledger | None
    earlier: Sequence[Document]

    def read(
        self, text: str, written: str | None, lean: Topic | None, place: int | None
    ) -> Condition:
        """Of the ways to read English, the first whose names the filing knows."""
        if written:
            try:
                return self._written(text, written, place)
            except BadInput as error:
                return Condition(text, failure=Undecided(str(error)))
        if _LOOKS_WRITTEN.search(text):
            with suppress(BadInput):
                return self._written(text, text, place)
        first: Condition | None = None
        for reading in self._readings(text, lean, place is not None):
            condition = self.test(Condition(text, reading.test, reading.topic), place)
            if not isinstance(condition.failure, Unnamed):
                return self._with_asides(condition, reading)
            first = first or condition
        return first or Condition(text)

    def test(self, condition: Condition, place: int | None) -> Condition:
        if self.ledger is None or condition.test is None:
            return condition
        try:
            return replace(
                condition, tested=run_test(condition.test, self.ledger, self.earlier, place)
            )
        except Undecided as failure:
            return replace(condition, failure=failure)
        except ArithmeticError:
            return replace(condition, failure=Undecided("The numbers are too large to work with."))

    def in_light_of(self, claim: Condition, falsifier: Condition, place: int) -> Condition:
        """A falsifier that names no part of the company may still mean the one in its claim."""
        subject = falsifier.topic.subject if falsifier.topic else None
        if self.ledger is None or subject is None or falsifier.test is None or falsifier.is_written:
            return falsifier
        if (
            subject.name
            or subject.whole
            or (claim.tested and claim.topic and not claim.topic.subject.name)
        ):
            return falsifier
        was_refused = claim.test is None and next(readings(claim.text), None) is not None
        if was_refused or (claim.tested is None and is_stranger(claim.text, self.ledger)):
            return Condition(falsifier.text)
        parts = parts_mentioned(claim.text, self.ledger)
        if not parts:
            is_clear = not subject.is_implied or is_company(
                claim.text.partition(" ")[0], self.ledger
            )
            return falsifier if is_clear or claim.tested else Condition(falsifier.text)
        narrowed = _narrowed(falsifier.test, subject.node, parts[0])
        of_part = self.test(Condition(falsifier.text, narrowed, falsifier.topic), place)
        if subject.is_implied:
            return of_part if len(parts) == 1 else Condition(falsifier.text)
        if (
            of_part.tested
            and falsifier.tested
            and of_part.tested.check.holds != falsifier.tested.check.holds
        ):
            doubt = f"It could be about {parts[0]} or the whole company, and they differ."
            return replace(falsifier, tested=None, failure=Ambiguous(doubt))
        return falsifier

    def _written(self, text: str, formula: str, place: int | None) -> Condition:
        test = parse_test(formula)
        return self.test(Condition(text, test, topic_of(test), is_written=True), place)

    def _readings(self, text: str, lean: Topic | None, is_falsifier: bool) -> Iterator[Reading]:
        found = islice(readings(text, lean, is_falsifier), _MOST_READINGS)
        yield from filter(None, map(self._scoped, found))
        if self.ledger:
            found = islice(
                readings(text, lean, is_falsifier, kept_whole(self.ledger)), _MOST_READINGS
            )
            yield from filter(None, map(self._scoped, found))

    def _scoped(self, reading: Reading) -> Reading | None:
        """Under a heading that names a part of the company, a figure is that part's."""
        if self.ledger is None or not reading.lead:
            return reading
        if is_stranger(reading.lead, self.ledger):
            return None
        topic, subject = reading.topic, reading.topic.subject
        if reading.heading is None or subject.name or subject.whole or subject.is_implied:
            return reading
        parts = parts_mentioned(reading.lead, self.ledger)
        if len(parts) != 1:
            return reading if not parts and is_theme(reading.heading, self.ledger) else None
        figure = _narrowed(topic.figure, subject.node, parts[0])
        topic = replace(topic, subject=subject.named(parts[0]), figure=figure)
        return replace(reading, test=_narrowed(reading.test, subject.node, parts[0]), topic=topic)

    def _with_asides(self, condition: Condition, reading: Reading) -> Condition:
        if condition.tested is None or self.ledger is None:
            return condition
        lead = "" if is_company(reading.lead, self.ledger) else reading.lead
        if not (left := [f"“{text}”" for text in (lead, reading.aside) if text]):
            return condition
        warnings = (
            *condition.tested.warnings,
            caution.assumed(f"Only the figure was tested, not {' or '.join(left)}."),
        )
        return replace(condition, tested=replace(condition.tested, warnings=warnings))


def _narrowed(test: Node, subject: Node, part: str) -> Node:
    """Only the subject's first mention: a later one is what it is a share of."""
    if not isinstance(subject, Item):
        return test
    mentions = iter([replace(subject, name=part)])
    return tree.rewrite(test, lambda node: next(mentions, node) if node == subject else None)


def _sharpened(own: Condition, falsifiers: list[Condition]) -> Node | None:
    """A claim about "margins" means the margin that its falsifier names."""
    if own.test is None or own.topic is None or own.topic.subject.key != "margin":
        return None
    keys = {each.topic.subject.key or "" for each in falsifiers if each.topic}
    named = [key for key in keys if key.endswith("_margin")]
    vague = Item("margin", own.topic.subject.name)
    return (
        tree.substitute(own.test, vague, replace(vague, measure=named[0]))
        if len(named) == 1
        else None
    )
