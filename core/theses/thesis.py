"""Why a team owns a stock: claims, each with what would prove it wrong."""

import re
from collections.abc import Iterable
from datetime import date
from enum import StrEnum

from pydantic import Field

from core.errors import BadInput
from core.record import Record


class Status(StrEnum):
    """In order of concern, worst first."""

    POSSIBLY_INVALIDATED = "possibly_invalidated"
    WEAKENED = "weakened"
    UNKNOWN = "unknown"
    SUPPORTED = "supported"

    @property
    def rank(self) -> int:
        return list(Status).index(self)

    @property
    def is_failing(self) -> bool:
        return self in (Status.POSSIBLY_INVALIDATED, Status.WEAKENED)

    @property
    def met(self) -> bool | None:
        """What it says of a trigger."""
        return None if self is Status.UNKNOWN else self is Status.POSSIBLY_INVALIDATED

    @property
    def label(self) -> str:
        return self.value.replace("_", " ")


class TriggerState(StrEnum):
    """What people call a trigger's `Status`."""

    MET = "met"
    UNTESTED = "untested"
    NOT_MET = "not_met"

    @property
    def status(self) -> Status:
        return next(status for status, state in _OF_A_TRIGGER.items() if state is self)

    @property
    def label(self) -> str:
        return self.value.replace("_", " ")


State = Status | TriggerState
"""A line's state in the words that fit it."""

_OF_A_TRIGGER = {
    Status.POSSIBLY_INVALIDATED: TriggerState.MET,
    Status.UNKNOWN: TriggerState.UNTESTED,
    Status.SUPPORTED: TriggerState.NOT_MET,
}


def status_of(state: State) -> Status:
    return state.status if isinstance(state, TriggerState) else state


def read_state(text: str) -> State:
    word = re.sub(r"[\s-]+", "_", text.strip().lower())
    for states in (Status, TriggerState):
        if word in list(states):
            return states(word)
    raise BadInput(
        f"“{text[:40]}” is not a state. Use supported, weakened or possibly_invalidated, "
        "or for a trigger met or not_met."
    )


class Falsifier(Record):
    text: str
    test: str | None = None
    """A formula that is true when the falsifier is met. It takes the place of reading `text`."""


Tests = tuple[str | None, ...]
"""A claim's formula, then one for each falsifier. None leaves that one as it is."""


class Claim(Record):
    """A claim, or a trigger: a falsifier of the whole thesis, which is reviewed as a claim is.

    A trigger has no falsifiers, and its `test` is true when it is met. A met one has the state
    `possibly_invalidated`, one that is not met `supported`, and an untested one `unknown`.
    """

    id: str
    text: str
    falsifiers: tuple[Falsifier, ...] = ()
    rationale: str | None = None
    test: str | None = None
    """A formula that is true while the claim holds. It takes the place of reading `text`."""
    is_trigger: bool = False
    manual: bool = False
    """Whether its author said "I will judge this one", so that no filing gives it a card."""
    written: date | None = None
    """The day from which "next year" is counted, if it or a falsifier says such a thing."""

    @property
    def texts(self) -> tuple[str, ...]:
        """Its text, then each falsifier's."""
        return (self.text, *(falsifier.text for falsifier in self.falsifiers))

    @property
    def tests(self) -> Tests:
        return (self.test, *(falsifier.test for falsifier in self.falsifiers))

    @property
    def places(self) -> tuple[int | None, ...]:
        """For each of its `texts`, the `Check.falsifier` of the check that tests it."""
        return (0,) if self.is_trigger else (None, *range(len(self.falsifiers)))

    @property
    def noun(self) -> str:
        return "trigger" if self.is_trigger else "claim"

    @property
    def settable(self) -> tuple[State, ...]:
        """The states that a reviewer may give it, worst first."""
        return tuple(
            state
            for state in (TriggerState if self.is_trigger else Status)
            if status_of(state) is not Status.UNKNOWN
        )

    def state(self, status: Status) -> State:
        return _OF_A_TRIGGER[status] if self.is_trigger else status

    def with_tests(self, tests: Tests) -> "Claim":
        own, *others = tests
        falsifiers = tuple(
            falsifier.but(test=test or falsifier.test)
            for falsifier, test in zip(self.falsifiers, others, strict=True)
        )
        return self.but(test=own or self.test, falsifiers=falsifiers)

    def says_the_same(self, other: "Claim") -> bool:
        """Whether a state reviewed for one still holds for the other."""
        mine = self.text, self.test, self.falsifiers, self.is_trigger
        return mine == (other.text, other.test, other.falsifiers, other.is_trigger)


class Levels(Record):
    """The team's own prices. Thesis gives their odds and never proposes one."""

    entry: float | None = None
    exit: float | None = None
    stop: float | None = None


class Thesis(Record):
    id: str
    ticker: str
    title: str
    claims: tuple[Claim, ...]
    triggers: tuple[Claim, ...] = ()
    levels: Levels | None = None
    groups: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Names for sets of other companies, by their tickers."""

    @property
    def lines(self) -> tuple[Claim, ...]:
        """Its claims, then its triggers. They share one space of ids."""
        return (*self.claims, *self.triggers)

    def claim(self, claim_id: str) -> Claim | None:
        """The claim or the trigger with that id."""
        return next((line for line in self.lines if line.id == claim_id), None)

    def with_lines(self, lines: Iterable[Claim]) -> "Thesis":
        given = tuple(lines)
        claims = tuple(line for line in given if not line.is_trigger)
        return self.but(claims=claims, triggers=tuple(line for line in given if line.is_trigger))
