"""Why a team owns a stock: claims, each with what would prove it wrong."""

import re
from datetime import date
from enum import StrEnum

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
    def label(self) -> str:
        return self.value.replace("_", " ")


def read_status(text: str) -> Status:
    try:
        return Status(re.sub(r"[\s-]+", "_", text.strip().lower()))
    except ValueError:
        raise BadInput(
            f"“{text[:40]}” is not a state. Use supported, weakened or possibly_invalidated."
        ) from None


class Falsifier(Record):
    text: str
    test: str | None = None
    """A formula that is true when the falsifier is met. It takes the place of reading `text`."""


Tests = tuple[str | None, ...]
"""A claim's formula, then one for each falsifier. None leaves that one as it is."""


class Claim(Record):
    id: str
    text: str
    falsifiers: tuple[Falsifier, ...] = ()
    rationale: str | None = None
    test: str | None = None
    """A formula that is true while the claim holds. It takes the place of reading `text`."""
    written: date | None = None
    """The day from which "next year" is counted, if it or a falsifier says such a thing."""

    @property
    def lines(self) -> tuple[str, ...]:
        """Its text, then each falsifier's."""
        return (self.text, *(falsifier.text for falsifier in self.falsifiers))

    def with_tests(self, tests: Tests) -> "Claim":
        own, *others = tests
        falsifiers = tuple(
            falsifier.but(test=test or falsifier.test)
            for falsifier, test in zip(self.falsifiers, others, strict=True)
        )
        return self.but(test=own or self.test, falsifiers=falsifiers)

    def says_the_same(self, other: "Claim") -> bool:
        """Whether a state reviewed for one still holds for the other."""
        return (self.text, self.test, self.falsifiers) == (other.text, other.test, other.falsifiers)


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
    levels: Levels | None = None

    def claim(self, claim_id: str) -> Claim | None:
        return next((claim for claim in self.claims if claim.id == claim_id), None)
