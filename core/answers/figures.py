"""The figures that a question asks of one company, for each period that it names."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial, reduce

from core.answers.findings import Findings, Found
from core.answers.periods import MOST_PERIODS, spans_of
from core.answers.subjects import each_named, listed_in, readings_of
from core.claims.question_periods import When
from core.claims.questions import Question
from core.figures.evaluate import Evaluator
from core.figures.items import title_of
from core.figures.latest import on_latest
from core.figures.ledger import Ledger
from core.figures.lookup import is_a_line
from core.figures.shown import citations_of, figure_of, meaning
from core.figures.spans import Span
from core.figures.undecided import Ambiguous, Missing, NotDue, Undecided, Unnamed
from core.figures.values import Printed
from core.formulas import tree
from core.formulas.describe import describe
from core.formulas.tree import Arithmetic, Call, Item, Node
from core.guidance.record import quarters_between
from core.history.series import RATES, History
from core.text.periods import during
from core.text.wording import listed
from core.vocabulary.measures import MEASURES

_MOST_LISTED, _MOST_RIVALS = 6, 3
_BASES = {"qoq": ("qoq",), "both": (None, "qoq"), "ytd": ("ytd",)}
_ON = {None: "y/y", "qoq": "q/q", "ytd": "since the year end"}
_TABLED = 4


@dataclass(frozen=True)
class _Read:
    found: Found
    span: Span
    """Counted from the company's newest report."""
    is_balance: bool
    notes: tuple[str, ...]
    is_rough: bool

    @property
    def when(self) -> str:
        return during(self.found.figure.period, is_balance=self.is_balance)


def figures_asked(question: Question, ticker: str, history: History) -> Findings:
    """Empty if the question is not about a figure. Opens files, so call it from a worker."""
    ledgers = (one.ledger for one in history.reports if one.ledger)
    if not (newest := next(ledgers, None)):
        lacking = f"There are no figures of {ticker}. {history.missing or 'Add a filing.'}"
        return Findings(gaps=[lacking] * question.wants_a_number)
    # An 8-K about an event has a figure or two, and says nothing of which period is the latest.
    reports = (one.ledger for one in history.reports if one.ledger)
    newest = next((one for one in reports if one.of("revenue")), newest)
    return _Company(question, ticker, history, newest).findings()


class _Company:
    def __init__(self, question: Question, ticker: str, history: History, newest: Ledger) -> None:
        self._question = question
        self._ticker = ticker
        self._history = history
        self._newest = newest
        self._calendar = newest.calendar

    def findings(self) -> Findings:
        question, ledger = self._question, self._newest
        words = question.subject or ("revenue" if question.move else "")
        if not words:
            return Findings(
                gaps=["Which figure? Name one, such as revenue."] * question.wants_a_number
            )
        whole = readings_of(words, question.leans_on, self._ticker, ledger)
        names = listed_in(words)
        if len(names) == 1:
            return self._of(words, whole)
        # "Cash and investments" may be one line, but is a sum only if a sum is asked for.
        whole = [
            one for one in whole if question.summary == "sum" or not isinstance(one, Arithmetic)
        ]
        as_one = self._of(words, [] if " vs " in words else whole)
        if as_one.figures or len(names) > _MOST_LISTED:
            return as_one
        each = each_named(words, self._ticker, ledger)
        is_numeric = any(map(_has_a_measure, each))
        found = Findings.joined(map(partial(self._of, insist=is_numeric), names, each))
        return found if found.figures else as_one

    def _of(self, words: str, readings: Sequence[Node], *, insist: bool = False) -> Findings:
        """By the first reading that the company has. With `insist`, having none is said."""
        question = self._question
        insist = insist or question.wants_a_number
        if not (insist or question.leans_on or (" " not in words and not question.wants_prose)):
            readings = [node for node in readings if self._names_lines(node)]
        nearest = ""
        for node in readings:
            try:
                found = self._answer(node)
            except Unnamed as failure:
                nearest = nearest or "".join(str(failure).partition(" The nearest:")[1:])
                continue
            lent, own = (tree.items(one)[0] for one in (readings[0], node))
            if question.leans_on and lent.measure == own.measure and lent.name and not own.name:
                found.notes.append(f"It reports no {describe(lent)}, so this is the company's.")
            return found
        if not (insist or (_has_a_measure(readings) and not question.wants_prose)):
            return Findings()
        why = "No such line was found." if readings else "It was not read as a figure."
        return Findings(gaps=[f"Not answered: “{words}” for {self._ticker}. {why}{nearest}"])

    def _names_lines(self, node: Node) -> bool:
        return all(is_a_line(item, self._newest) for item in tree.items(node))

    def _answer(self, node: Node) -> Findings:
        """Raises Unnamed if no report has such a line."""
        found, spans = Findings(is_understood=True), []
        for when in self._periods():
            try:
                spans += self._spans(node, when)
            except Unnamed:
                raise
            except (Undecided, ArithmeticError) as failure:
                found.gaps.append(self._gap(node, when.words, failure))
        spans = list(dict.fromkeys(spans))
        if len(spans) > MOST_PERIODS:
            found.gaps.append(f"Only the last {MOST_PERIODS} periods are given. `figure` has all.")
        reads = self._reads(node, spans[-MOST_PERIODS:], found)
        if self._question.summary and reads:
            self._summarise(node, spans, found)
        if reads:
            self._write(node, reads, found)
        if self._question.wants_an_extreme and len(reads) > 1:
            self._name_extremes(reads, found)
        return found

    def _summarise(self, node: Node, spans: Sequence[Span], found: Findings) -> None:
        """The mean of the periods, or the yearly rate of growth across them."""
        function, first, last = str(self._question.summary), spans[0], spans[-1]
        if function == "sum":
            self._add_up(node, spans, found)
            return
        if function == "average":
            option = f"{len(spans)} {'years' if last.quarters == 4 else 'quarters'}"
        elif self._names_its_ends():
            option = self._calendar.name(first)
        else:
            option = str(len(spans) * last.quarters // 4)
        whole = Call(function, (node,), option)
        for read in self._reads(whole, [last], found):
            found.figures.append(read.found)
            figure = read.found.figure
            found.lines.append(
                f"{self._ticker} {read.found.name}, to {figure.period_label}: {figure.shown}."
            )

    def _add_up(self, node: Node, spans: Sequence[Span], found: Findings) -> None:
        if len(spans) == 1 or found.gaps:
            return
        parts: list[Node] = [Call("during", (node,), self._calendar.name(one)) for one in spans]
        for read in self._reads(reduce(partial(Arithmetic, "+"), parts), spans[-1:], found):
            if not read.is_balance and read.found.figure.unit not in (*RATES, "ratio"):
                period = f"{self._calendar.name(spans[0])} to {self._calendar.name(spans[-1])}"
                figure = read.found.figure.but(period=period)
                found.figures.append(replace(read.found, name=describe(node), figure=figure))
                found.lines.append(f"Together, {figure.period_label}: {figure.shown}.")

    def _periods(self) -> Sequence[When]:
        periods = self._question.periods
        is_stepwise = self._question.move in _BASES
        return periods or [When(quarters=1 if is_stepwise else None)]

    def _spans(self, node: Node, when: When) -> list[Span]:
        is_usual = when.is_relative or when == When(when.words)
        usual = self._at(node, None).span if is_usual else self._calendar.latest
        if when.is_relative and when.back % 4:
            usual = Span(usual.back, 1)
        return spans_of(when, self._calendar, usual)

    def _reads(self, node: Node, spans: Sequence[Span], found: Findings) -> list[_Read]:
        reads: list[_Read] = []
        failures: list[tuple[Span, Exception]] = []
        for span in spans:
            try:
                reads.append(self._at(node, span))
            except (Undecided, ArithmeticError) as failure:
                failures.append((span, failure))
        if failures and not reads:
            with suppress(Missing, Ambiguous, ArithmeticError):
                self._at(node, None)  # It raises Unnamed if the name is at fault, not the period.
        if failures:
            names = listed([self._calendar.label(span) for span, _ in failures])
            found.gaps.append(self._gap(node, names, failures[-1][1]))
        return reads

    def _gap(self, node: Node, period: str, failure: Exception) -> str:
        why = str(failure) if isinstance(failure, Undecided) else "It cannot be worked out."
        if isinstance(failure, Unnamed) or why.startswith("The filing"):
            why = "No report at hand gives it."
        asked = " for ".join(filter(None, [f"{self._ticker} {describe(node)}", period]))
        return f"Not answered: {asked}. {why}"

    def _write(self, node: Node, reads: Sequence[_Read], found: Findings) -> None:
        """The sentence, and the figures in it: each level, with its change."""
        question, said = self._question, []
        for read in reads:
            moves = list(self._moves(node, read, reads, found))
            level = replace(read.found, is_context=any(not one.is_context for one, _ in moves))
            figures = [level, *(one for one, _ in moves)]
            found.figures += sorted(figures, key=lambda one: one.is_context)
            found.notes += [note for note in read.notes if note not in found.notes]
            beside = f" ({', '.join(words for _, words in moves)})" if moves else ""
            said.append(f"{read.found.figure.shown} {read.when}{beside}")
        name = reads[-1].found.name.removeprefix("the ")
        is_run = len(said) >= _TABLED and any(
            one.count > 1 or one.first != one.last or one.step for one in question.periods
        )
        verb = "were" if re.search(r"[a-rt-z]s$", name) else "was"
        course = f"went from {said[0]} to {said[-1]}" if is_run else f"{verb} {listed(said)}"
        found.lines.append(f"{self._ticker} {name} {course}.")
        if not question.periods and reads[-1].span.back:
            found.notes.append(f"No later report of {self._ticker} gives {reads[-1].found.name}.")
        if any(one.is_this_year for one in question.periods) and self._calendar.quarter != 4:
            found.notes.append("The year is not over, so this is the year to date.")

    def _name_extremes(self, reads: Sequence[_Read], found: Findings) -> None:
        """Both ends, since which one is "worst" depends on the figure."""
        if self._question.move:
            found.gaps.append("Not answered: which change was the largest or the smallest.")
            return
        low, *_, high = sorted(reads, key=lambda one: one.found.figure.value)
        ends = [f"{one.found.figure.shown} {one.when}" for one in (low, high)]
        found.lines.append(f"Of these, the lowest was {ends[0]}, and the highest {ends[1]}.")

    def _moves(
        self, node: Node, read: _Read, reads: Sequence[_Read], found: Findings
    ) -> Iterator[tuple[Found, str]]:
        """Each change that goes with a level, and its words."""
        move = self._question.move
        functions = ["growth", "change"] if move else ["growth"]
        if read.found.figure.unit in (*RATES, "ratio") or read.found.figure.value < 0:
            functions = ["change"]
        for basis, label, is_asked in self._bases(node, read, reads):
            span = Span(read.span.back, 1) if basis == "qoq" and read.is_balance else read.span
            moved, why = self._changes([Call(f, (node,), basis) for f in functions], span)
            if moved:
                *others, last = (replace(one, is_context=move is None) for one in moved)
                yield from ((one, one.figure.shown) for one in others)
                yield last, f"{last.figure.shown} {label}"
            elif is_asked and why:
                period = read.found.figure.period_label
                found.gaps.append(self._gap(Call(functions[0], (node,), basis), period, why))

    def _bases(
        self, node: Node, read: _Read, reads: Sequence[_Read]
    ) -> Iterator[tuple[str | None, str, bool]]:
        """What a level is compared with, the words for that, and whether it was asked for."""
        move = self._question.move
        if (_is_a_rate(node) and move in (None, "any", "yoy")) or (not move and len(reads) > 1):
            return
        first, *_, last = sorted([*reads, read], key=lambda one: -one.span.back)
        is_across = move == "any" and first is not last and self._names_its_ends()
        for basis in _BASES.get(move or "", (None,)):
            yield basis, _ON[basis], bool(move) and not is_across
        if is_across and read is last and first.span != last.span.earlier(4):
            yield self._calendar.name(first.span), f"on {first.found.figure.period_label}", True

    def _names_its_ends(self) -> bool:
        """Whether a change is from one named period to another, as "from FY22 to FY24" is."""
        return all(one.first for one in self._question.periods)

    def _changes(self, nodes: Sequence[Node], span: Span) -> tuple[list[Found], Exception | None]:
        moved, why = [], None
        for node in nodes:
            try:
                moved.append(self._at(node, span).found)
            except (Undecided, ArithmeticError) as failure:
                why = failure
        return moved, why

    def _at(self, node: Node, span: Span | None) -> _Read:
        """From the newest report that gives it. With no span, for its latest period."""
        if span and span.back < 0:
            raise NotDue("It has not been reported yet.")
        history = self._history.trusted_on(node)
        read = history.newest(partial(self._in_first, node, span), recent=span is None)
        if read.is_rough:  # A release recalls "$1.6 billion" where an earlier table has it all.
            with suppress(Undecided, ArithmeticError):
                return history.newest(partial(self._exactly, node, read.span))
        return read

    def _exactly(self, node: Node, span: Span, history: History) -> _Read:
        read = self._in_first(node, span, history)
        if read.is_rough or "per_share" in read.found.figure.unit:  # It may precede a split.
            raise Missing("It is roughly rounded.")
        return read

    def _in_first(self, node: Node, span: Span | None, history: History) -> _Read:
        ledger = history.reports[0].ledger
        age = quarters_between(self._newest.document, ledger.document) if ledger else None
        age = 0 if ledger is self._newest else age
        if ledger is None or age is None or age < 0 or (span and span.back < age):
            raise Missing("No report at hand gives it.")
        if span is None:
            value, evaluator, there = on_latest(
                node, ledger, history.earlier, lambda each, at: each.value(node, at)
            )
        else:
            there = span.earlier(-age)
            evaluator = Evaluator(ledger, history.earlier, prefers_printed=True)
            is_trailing = there.quarters == 4 and ledger.calendar.quarter_at(there.back) != 4
            value = evaluator.value(Call("ttm", (node,)) if is_trailing else node, there)
        notes = [note.text for note in evaluator.trail.notes]
        notes += _rivals(node, evaluator, there, history)
        meant = meaning(node, evaluator.trail)
        figure = figure_of(meant, value, ledger)
        found = Found(self._ticker, describe(meant), figure, citations_of(evaluator.trail))
        is_balance = value.span is not None and not value.span.quarters
        is_rough = any(isinstance(step, Printed) and step.rounding for step in value.steps)
        if is_rough and len(value.steps) > 1:
            notes.append(f"{figure.shown} is approximate: {figure.working}, as roughly printed.")
        return _Read(found, there.earlier(age), is_balance, tuple(notes), is_rough)


def _has_a_measure(readings: Sequence[Node]) -> bool:
    return any(item.measure for node in readings for item in tree.items(node))


def _is_a_rate(node: Node) -> bool:
    """Whether it is a change already, as comparable sales are."""
    kinds = (MEASURES[item.measure].kind for item in tree.items(node) if item.measure)
    return tree.moves(node) or "rate" in kinds


def _rivals(node: Node, evaluator: Evaluator, span: Span, history: History) -> Iterator[str]:
    """A note on each name that fits several lines, with what the others give."""

    def by_way(item: Item, way: int) -> str | None:
        other = Evaluator(evaluator.ledger, history.earlier, {item: way})
        with suppress(Undecided, ArithmeticError):
            return other.value(node, span).shown
        return None

    for item, ways in evaluator.trail.rivals.items():
        values = {title_of(way): by_way(item, n) for n, way in enumerate(ways[:_MOST_RIVALS])}
        (first, shown), *others = values.items()
        if differing := [f"“{name}” gives {its}" for name, its in others if its and its != shown]:
            yield f"Read as “{first}”, while {listed(differing)}."
