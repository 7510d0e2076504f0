"""What a question asks for, and what a follow-up takes from the question before it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto

from core.claims.question_periods import When
from core.formulas.tree import Number

_LENT = ("move", "direction", "wants_a_number")


class Intent(Enum):
    FIGURE = auto()
    """Or whatever else the passages may answer."""
    GUIDE = auto()
    TARGET = auto()
    RISKS = auto()
    MENTION = auto()
    STATES = auto()
    """Which of the team's own lines are broken."""
    NOTES = auto()


@dataclass(frozen=True)
class Question:
    intent: Intent = Intent.FIGURE
    tickers: tuple[str, ...] = ()
    subject: str = ""
    """The words for its figures, or for what is mentioned."""
    leans_on: tuple[str, ...] = ()
    """The subjects before it in the thread, oldest first, which lend a measure or a segment."""
    statement: str = ""
    """What a question that asks yes or no supposes, to be read as a claim is."""
    periods: tuple[When, ...] = ()
    move: str | None = None
    """`yoy`, `qoq`, `both` or `ytd` for a change, or `any` if it does not say on what."""
    summary: str | None = None
    """`sum`, `average` or `cagr`, of its periods together. Of a guide, `first` or `prior`."""
    direction: int = 0
    """The sign of the change that it speaks of."""
    bound: tuple[int, Number] | None = None
    """Above (1) or below (−1) an amount."""
    of_the_book: bool = False
    wants_prose: bool = False
    """Whether it asks for reasons, a judgement or management's words."""
    wants_a_number: bool = False
    wants_a_result: bool = False
    """Whether it says "actual", and so leaves a thread's guides."""
    wants_an_extreme: bool = False
    compares: bool = False
    is_a_fragment: bool = False
    """Whether it is a figure's name alone, which after a guide asks for another guide."""
    is_elliptical: bool = False
    """Whether it only makes sense after another, as "and last year?" does."""

    def after(self, earlier: "Question") -> "Question":
        """With what it leaves out taken from the question before."""
        is_new = bool(self.tickers or self.of_the_book)
        whose = self if is_new else earlier
        merged = replace(self, tickers=whose.tickers, of_the_book=whose.of_the_book)
        is_of_a_guide = self.is_a_fragment and earlier.intent is Intent.GUIDE and not is_new
        if not (self.is_elliptical or is_of_a_guide):
            is_alike = not is_new and self.intent is earlier.intent
            return (
                replace(merged, periods=_periods_after(self, earlier.periods))
                if is_alike
                else merged
            )
        if self.compares and not self.subject:
            merged = replace(merged, tickers=tuple(dict.fromkeys(earlier.tickers + self.tickers)))
        if earlier.intent is Intent.GUIDE:
            subject, which = split_first(self.subject, EARLIER_GUIDES)
            merged = replace(merged, subject=subject.strip(), summary=which)
        return merged._completed_by(earlier)

    def _completed_by(self, earlier: "Question") -> "Question":
        unsaid = {name: getattr(earlier, name) for name in _LENT if not getattr(self, name)}
        completed = replace(self._on_subject_of(earlier), **unsaid)
        if self.move == "any" and earlier.move:
            completed = replace(completed, move=earlier.move)
        if self.intent is not Intent.FIGURE:
            return completed
        return replace(
            completed,
            intent=Intent.FIGURE
            if any([self.wants_prose, self.wants_a_result])
            else earlier.intent,
            periods=_periods_after(self, earlier.periods),
            summary=self.summary or (None if self.periods else earlier.summary),
        )

    def _on_subject_of(self, earlier: "Question") -> "Question":
        if A_SHARE.match(self.subject):
            return replace(self, subject=f"{earlier.subject} {self.subject}")
        if not self.subject:
            bound = self.bound or earlier.bound
            return replace(self, subject=earlier.subject, leans_on=earlier.leans_on, bound=bound)
        return (
            replace(self, leans_on=(*earlier.leans_on, earlier.subject))
            if earlier.subject
            else self
        )


def _periods_after(question: Question, earlier: tuple[When, ...]) -> tuple[When, ...]:
    """After a question about Q2, "and last year?" is last year's Q2."""
    if len(question.periods) != 1:
        return question.periods or earlier
    (when,), before = question.periods, earlier or (When(),)
    if question.is_elliptical and re.fullmatch(r"(?i)last (?:year|yr)", when.words):
        when = When(when.words, back=4)
    if when.is_relative:
        return tuple(replace(one, words=when.words, back=one.back + when.back) for one in before)
    return (when.in_year(before[-1].last.year) if before[-1].last else when,)


def whole_words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)(?<![\w&])(?:{pattern})(?![\w&])")


A_SHARE = re.compile(r"(?i)(?:as (?:a )?)?(?:%|percent\w*|pct|share) of\b|mix$")
EARLIER_GUIDES = {
    "first": whole_words(r"original(?:ly)?|initial(?:ly)?|first(?![ -](?:quarter|half))"),
    "prior": whole_words(r"(?:prior|previous(?:ly)?|old|before(?: that)?)(?![ -](?:quarter|year))"),
}


def split_first(text: str, patterns: Mapping[str, re.Pattern[str]]) -> tuple[str, str | None]:
    name = next((name for name, pattern in patterns.items() if pattern.search(text)), None)
    return patterns[name].sub(" ", text) if name else text, name
