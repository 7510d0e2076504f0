"""What a clause says, sorted by the part that each word plays in it.

Word order matters little in shorthand: "GM >40%" and "40%+ GM" fill the same slots.
"""

from dataclasses import dataclass, field
from enum import StrEnum

from core.claims.grammar.refusals import Obstacle, Unread
from core.claims.grammar.tokens import NOTHING, Kind, Token

Said = StrEnum(
    "Said",
    "NOT NO TO BY ABOUT GIVE_OR_TAKE HOLD REACH IS ONLY SHARE PER_SHARE LEVERAGE "
    # "…than Cloud grows", "the decline narrows" and "faster than last year".
    "THEIR_GROWTH OF_THE_DECLINE THAN_BEFORE THAN_AVERAGE",
)
"""Small words that bear on the meaning."""


@dataclass
class Slots:
    tokens: list[Token]
    """The whole clause, for a refusal to quote."""
    subject: list[Token] = field(default_factory=list)
    other: list[Token] = field(default_factory=list)
    """What the subject is compared with."""
    whole: list[Token] = field(default_factory=list)
    """What the amount is a share or a multiple of."""
    amount: Token | None = None
    move: Token | None = None
    state: Token | None = None
    bound: Token | None = None
    comparison: Token | None = None
    growth: bool = False
    basis: str | None = None
    length: Kind | None = None
    period: str | None = None
    streak: Token | None = None
    window: Token | None = None
    """A record or an average, with the time that it is over."""
    said: dict[Said, Token] = field(default_factory=dict)
    implied: str = ""
    cause: list[Token] = field(default_factory=list)
    past: bool = False

    @property
    def is_perfect(self) -> bool:
        """Whether it tells what has happened up to now, as "has risen" and "has not fallen" do."""
        has = any(token.word in ("has", "have") for token in self.tokens)
        return has and any(token.past or token.word == "been" for token in self.tokens)

    @property
    def move_kind(self) -> Kind:
        return (self.move or NOTHING).kind

    @property
    def state_kind(self) -> Kind:
        return (self.state or NOTHING).kind

    @property
    def bound_kind(self) -> Kind:
        return (self.bound or NOTHING).kind

    @property
    def companies(self) -> tuple[str | None, str | None]:
        """The tickers of the subject and of the other side, where they are another company's."""
        sides = (self.subject, self.other)
        one, other = (
            [t.meaning for t in side if t.kind is Kind.NOUN and t.meaning] for side in sides
        )
        if (
            len({*one}) > 1
            or len({*other}) > 1
            or any(t.kind is Kind.NOUN and t.meaning for t in self.whole)
        ):
            raise Unread(Obstacle.SEVERAL, *self.tokens)
        return next(iter(one), None), next(iter(other), None)

    @property
    def unit(self) -> str | None:
        return self.amount.unit if self.amount else None

    @property
    def is_signed(self) -> bool:
        return self.amount is not None and self.amount.text[:1] in ("+", "-")

    @property
    def is_negated(self) -> bool:
        return Said.NOT in self.said or Said.NO in self.said
