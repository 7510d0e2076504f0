"""A claim and its falsifiers as formulas: the ones written for them, or else their English."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from core.claims.grammar.refusals import Obstacle, Unread
from core.claims.grammar.sentence import Reading
from core.claims.grammar.topic import Topic, topic_of
from core.claims.reader import MAX_CHARACTERS, readings, topic_in
from core.errors import BadInput
from core.figures import caution
from core.figures.checks import Tested, run_each, run_test
from core.figures.ledger import Ledger, ledger_of
from core.figures.mentions import (
    company_in,
    is_company,
    kept_whole,
    parts_mentioned,
)
from core.figures.undecided import Ambiguous, Missing, ToRead, Undecided, Unnamed
from core.filings.document import Document
from core.formulas import tree
from core.formulas.parser import parse_test
from core.formulas.tree import Call, Comparison, Item, Logic, Node
from core.theses.thesis import Claim, Falsifier
from core.theses.watch import LineKind
from core.verdicts.lines.condition import Condition
from core.verdicts.lines.kinds import kind_of_unread
from core.verdicts.lines.outside import NOTHING_OUTSIDE, Outside, Setting
from core.verdicts.lines.scope import (
    as_printed,
    carried_over,
    is_company_wide,
    is_of_a_stranger,
    may_lean,
    narrowed_to,
    under_its_heading,
)
from core.verdicts.lines.sources import read_outside, source_of
from core.verdicts.lines.timing import (
    Waiting,
    falsifier_horizon,
    run_when_due,
    with_fiscal_quarters,
)

_MOST_READINGS = 6
_LOOKS_WRITTEN = re.compile(r'\w_\w|\w\("|^\s*(?:growth|change|share)\(| of "\w+"$')
_OF_ITS_CLAIM = "may be about whatever its claim is about, which is not known. Name the figure"


def conditions(
    claim: Claim,
    document: Document | None,
    earlier: Sequence[Document] = (),
    outside: Outside = NOTHING_OUTSIDE,
) -> list[Condition]:
    """The claim's, then each falsifier's; or a trigger's alone. With a filing, they are tested."""
    reader = _Reader(claim, document, ledger_of(document) if document else None, earlier, outside)
    if claim.is_trigger:
        return [reader.read(claim, 0, None)]
    own = reader.read(claim, None, None)
    falsifiers = [reader.read(each, place, own) for place, each in enumerate(claim.falsifiers)]
    if not _is_of_others(own):
        falsifiers = [reader.in_light_of(own, each) for each in falsifiers]
    if not own.is_written and (sharper := _sharpened(own, falsifiers)):
        own = reader.test(replace(own, test=sharper))
    return [own, *falsifiers]


@dataclass(frozen=True)
class _Reader:
    claim: Claim
    document: Document | None
    ledger: Ledger | None
    earlier: Sequence[Document]
    outside: Outside

    def read(self, line: Claim | Falsifier, place: int | None, own: Condition | None) -> Condition:
        """`own` is the claim's condition, for a falsifier to lean on."""
        unread = Condition(line.text, place)
        try:
            if line.test or _LOOKS_WRITTEN.search(line.text):
                test = parse_test(line.test or line.text)
                return self.test(replace(unread, test=test, topic=topic_of(test), is_written=True))
        except BadInput as error:
            if line.test:
                return replace(unread, failure=Undecided(str(error)))
        if outside := self._from_outside(unread, own):
            return outside
        read = self._from_english(unread, own)
        if own and isinstance(own.failure, Unnamed) and isinstance(read.failure, Unnamed):
            # It took its claim's words for its own name, as "Wearables" for "Wearables' next leg".
            alone = self._from_english(unread, None)
            subject = alone.topic and alone.topic.subject
            return alone if subject and (subject.name or is_company_wide(subject)) else read
        return read

    def test(self, condition: Condition) -> Condition:
        ledger, place = self.ledger, condition.place
        test, run = condition.test, partial(self._run, place)
        try:
            if test and source_of(test) and not (ledger and condition.horizon):
                tested = run(test)
            elif test and ledger:
                horizon, written = condition.horizon, self.claim.written
                tested = run_when_due(
                    test, horizon, written, ledger.calendar, run, condition.of_now
                )
            else:
                return condition
        except Undecided as failure:
            return replace(condition, tested=None, failure=failure)
        except ArithmeticError:
            too_large = Undecided("The numbers are too large to work with.")
            return replace(condition, tested=None, failure=too_large)
        return replace(condition, tested=tested, failure=None)

    def _run(self, place: int | None, test: Node) -> Tested:
        if source := source_of(test):
            if isinstance(test, Logic):
                return run_each(test, partial(self._run, place))
            return source.test(test, self._setting(place, None))
        if isinstance(test, Call) and test.function == "reading":
            raise ToRead(f"“{test.option}” takes reading.")
        if self.ledger is None:
            raise Missing("No figures could be read from this filing.")
        return run_test(test, self.ledger, self.earlier, place)

    def _setting(self, place: int | None, own: Condition | None) -> Setting:
        return Setting(self.claim, place, own, self.document, self.earlier, self.outside)

    def _from_outside(self, unread: Condition, own: Condition | None) -> Condition | None:
        def of_statements(clause: str) -> Node | None:
            read = self._from_english(Condition(clause, unread.place), own)
            is_read = read.is_understood or (read.is_measurable and read.is_standard)
            return read.test if is_read and not read.horizon else None

        try:
            text = unread.text[:MAX_CHARACTERS]
            test = read_outside(text, self._setting(unread.place, own), of_statements)
        except Unread as refusal:
            return replace(unread, refusal=refusal)
        return self.test(replace(unread, test=test)) if test else None

    def in_light_of(self, claim: Condition, falsifier: Condition) -> Condition:
        """A falsifier that names no part of the company may still mean the one in its claim."""
        ledger = self.ledger
        if ledger is None or falsifier.topic is None or not may_lean(falsifier, claim):
            return falsifier
        if is_of_a_stranger(claim, falsifier.topic, ledger):
            return falsifier.refused(_OF_ITS_CLAIM)
        if parts := parts_mentioned(claim.text, ledger):
            return self._of_a_part(falsifier, falsifier.topic, parts)
        is_clear = claim.is_understood or is_company(claim.text.partition(" ")[0], ledger)
        is_clear = is_clear or (claim.topic is None and topic_in(claim.text) is not None)
        is_implied = falsifier.topic.subject.is_implied
        return falsifier.refused(_OF_ITS_CLAIM) if is_implied and not is_clear else falsifier

    def _of_a_part(self, falsifier: Condition, topic: Topic, parts: list[str]) -> Condition:
        assert falsifier.test
        narrowed = narrowed_to(falsifier.test, topic.subject.node, parts[0])
        of_part = self.test(replace(falsifier, test=narrowed))
        if topic.subject.is_implied:
            return of_part if len(parts) == 1 else falsifier.refused(_OF_ITS_CLAIM)
        return _if_both_agree(falsifier, of_part, parts[0])

    def _if_clear_whose(self, condition: Condition, reading: Reading) -> Condition:
        """A clause that names no part may mean the one that the clause before it named."""
        if not (self.ledger and (other := carried_over(reading, self.ledger))):
            return condition
        test, part = other
        is_a_list = isinstance(test, Logic) and test.operator == "or"
        if is_a_list and condition.tested and condition.tested.check.holds:
            return condition  # Alternatives stand alone, so one that is met as written counts.
        return _if_both_agree(condition, self.test(replace(condition, test=test)), part)

    def _from_english(self, unread: Condition, own: Condition | None) -> Condition:
        """Of the ways to read it, the first whose names the filing knows, or else some of them."""
        lean, refusals, unknown = _topic_to_lean_on(own), list[Unread](), list[Condition]()
        for reading in self._readings(unread, lean, refusals):
            horizon = reading.horizon
            if unread.place is not None:
                horizon = falsifier_horizon(
                    unread.text, reading, lean, own.horizon if own else None
                )
            condition = replace(unread, test=reading.test, topic=reading.topic, horizon=horizon)
            condition = replace(condition, of_now=reading.of_now)
            if (known := self._known(condition, reading)) != reading.test:
                unknown.insert(
                    0 if not any(map(_is_partly_known, unknown)) else len(unknown),
                    self.test(replace(condition, test=known)),
                )
            elif isinstance((condition := self.test(condition)).failure, Unnamed):
                unknown.append(condition)
            else:
                condition = self._if_clear_whose(self._past_its_end(condition), reading)
                return self._with_asides(condition, reading)
        return unknown[0] if unknown else replace(unread, refusal=refusals[0])

    def _known(self, condition: Condition, reading: Reading) -> Node:
        """Its test, with the clauses that name no line of the filing left to a reader."""
        test, is_joined = reading.test, isinstance(reading.test, Logic)
        for part, said in reading.parts if is_joined else ():
            alone = self.test(Condition(said, condition.place, part))
            is_of_others = (
                not alone.tested and kind_of_unread(said, self.ledger) is not LineKind.READING
            )
            is_unnamed = (
                isinstance(alone.failure, Unnamed) if self.ledger else not alone.is_measurable
            )
            if is_unnamed or (is_of_others and not alone.is_standard):
                test = tree.substitute(test, part, tree.to_read(said))
        return test if tree.items(test) else reading.test

    def _past_its_end(self, condition: Condition) -> Condition:
        """A claim holds past the good end of its range, and a falsifier past the bad end."""
        test, tested = condition.test, condition.tested
        good = condition.topic.good_end if condition.topic else 0
        if not (good and tested and isinstance(test, Call) and test.function == "between"):
            return condition
        figure, low, high = test.arguments
        is_open_above = (good > 0) == (condition.place is None)
        bound = Comparison(">=", figure, low) if is_open_above else Comparison("<=", figure, high)
        beyond = self.test(replace(condition, test=bound)).tested
        if tested.check.holds or not (beyond and beyond.check.holds):
            return condition
        side = "good" if condition.place is None else "bad"
        note = caution.remark(f"It is past the {side} end of the range, {tested.check.bound}.")
        return replace(condition, tested=replace(beyond, warnings=(note, *beyond.warnings)))

    def _readings(
        self, line: Condition, lean: Topic | None, refusals: list[Unread]
    ) -> Iterator[Reading]:
        """First with the grammar's own words, then with the filing's labels kept whole."""
        companies = self.outside.companies
        if self.ledger and len(companies) < 2:
            companies = company_in(self.ledger.document) or companies
        text = with_fiscal_quarters(line.text, self.ledger.calendar) if self.ledger else line.text
        for with_labels in (False, True) if self.ledger else (False,):
            labels = kept_whole(self.ledger) if self.ledger and with_labels else frozenset()
            try:
                found = readings(text, lean, line.place is not None, labels, companies)
            except Unread as refusal:
                refusals.append(refusal)
                continue
            for reading in islice(found, _MOST_READINGS):
                if scoped := under_its_heading(reading, self.ledger) if self.ledger else reading:
                    yield as_printed(scoped, line.text, self.ledger) if self.ledger else scoped
                else:
                    refusals.append(Unread(Obstacle.STRANGER, reading.lead))

    def _with_asides(self, condition: Condition, reading: Reading) -> Condition:
        if condition.tested is None or self.ledger is None:
            return condition
        lead = "" if is_company(reading.lead, self.ledger) else reading.lead
        notes = []
        if left := [f"“{text}”" for text in (lead, reading.aside) if text]:
            notes.append(f"Only the figure was tested, not {' or '.join(left)}.")
        warnings = (*condition.tested.warnings, *map(caution.assumed, notes))
        return replace(condition, tested=replace(condition.tested, warnings=warnings))


def _if_both_agree(whole: Condition, of_part: Condition, part: str) -> Condition:
    if whole.tested and isinstance(of_part.failure, ToRead):
        return of_part  # The whole's figure would settle it, and the part's does not.
    if not (whole.tested and of_part.tested):
        return whole
    if whole.tested.check.holds == of_part.tested.check.holds:
        return whole
    so, not_so = (part, "the whole company")[:: 1 if of_part.tested.check.holds else -1]
    doubt = (
        f"It could be about {part} or the whole company, and they differ: it is so of {so}, and "
        f"not of {not_so}. Write “{part}” or “total” before the figure."
    )
    return replace(whole, tested=None, failure=Ambiguous(doubt))


def _is_of_others(claim: Condition) -> bool:
    items = tree.items(claim.test) if claim.test else []
    return bool(items) and all(item.company for item in items)


def _is_partly_known(condition: Condition) -> bool:
    return not isinstance(condition.failure, Unnamed)


def _topic_to_lean_on(claim: Condition | None) -> Topic | None:
    """A period that is still to come is not passed on: a rate is tested now."""
    if claim and _is_of_others(claim):
        return None  # A falsifier that borrows from it has been read as the other company's.
    if claim is None or claim.topic is None:
        return topic_in(claim.text) if claim else None
    return replace(claim.topic, period=None) if isinstance(claim.failure, Waiting) else claim.topic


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
