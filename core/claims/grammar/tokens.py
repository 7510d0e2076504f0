"""A word or a phrase with the part that it plays, and the families of those parts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from core.formulas.tree import Number

Kind = StrEnum(
    "Kind",
    # `lexicon.toml` lists the words of most of these, under the same name in lower case.
    "FILLER VERB PADDING PAST HOLD REACH NOT NO IMPLIED IDIOM BLOCKER REASON JOINT "
    # Movement, and where a figure stands.
    "GROW UP DOWN FALL BETTER WORSE RISE DECLINE ACCELERATE SLOW GROWTH "
    "LIFT CARRY TRIM LEVERAGES DELEVERAGES "
    "STALL FLAT STEADY FLAT_UP POSITIVE NEGATIVE PROFITABLE UNPROFITABLE BREAKEVEN "
    # Bounds on an amount, and one line against another.
    "ABOVE OVER MORE BELOW UNDER LESS BREACH AT_LEAST AT_MOST BETTER_THAN WORSE_THAN "
    "NO_WORSE NO_BETTER OR_MORE OR_LESS OR_BETTER OR_WORSE ABOUT BETWEEN GIVE_OR_TAKE "
    "FASTER SLOWER AS_FAST NO_FASTER COVERS COVERED "
    # Time.
    "YOY QOQ SINCE_YEAR_END VERSUS QUARTER YEAR YEARLY YTD TTM ANNUALIZED PERIOD STREAK "
    "RECORD AVERAGE "
    # Subjects, and what joins their parts.
    "NOUN SHARE SHARE_OF PER_SHARE PLUS MINUS SLASH EXCLUDING INCLUDING TO BY OF IN AND OR "
    # Found by their shape.
    "AMOUNT BAND RANGE FRACTION MULTIPLE COMMA COLON SEMICOLON STOP OPEN CLOSE GAP",
)

MOVES = frozenset({Kind.GROW, Kind.UP, Kind.DOWN, Kind.FALL, Kind.BETTER, Kind.WORSE, Kind.RISE})
MOVES |= {Kind.DECLINE, Kind.ACCELERATE, Kind.SLOW}
OF_PROFIT = frozenset({Kind.PROFITABLE, Kind.UNPROFITABLE, Kind.BREAKEVEN})
STATES = OF_PROFIT | {Kind.POSITIVE, Kind.NEGATIVE, Kind.FLAT, Kind.FLAT_UP, Kind.STALL}
STATES |= {Kind.STEADY}
HIGHER = frozenset({Kind.ABOVE, Kind.OVER, Kind.MORE})
LOWER = frozenset({Kind.BELOW, Kind.UNDER, Kind.LESS})
POSTFIX_BOUNDS = frozenset({Kind.OR_MORE, Kind.OR_LESS, Kind.OR_BETTER, Kind.OR_WORSE})
BOUNDS = HIGHER | LOWER | POSTFIX_BOUNDS | {Kind.AT_LEAST, Kind.AT_MOST, Kind.BREACH}
BOUNDS |= {Kind.BETTER_THAN, Kind.WORSE_THAN, Kind.NO_WORSE, Kind.NO_BETTER}
COMPARISONS = frozenset({Kind.FASTER, Kind.SLOWER, Kind.AS_FAST, Kind.NO_FASTER})
COMPARISONS |= {Kind.COVERS, Kind.COVERED}
AMOUNTS = frozenset({Kind.AMOUNT, Kind.BAND, Kind.RANGE, Kind.FRACTION})
LINKS = frozenset({Kind.AND, Kind.OF, Kind.IN, Kind.TO, Kind.BY, Kind.COMMA})
OF_SUBJECT = LINKS | {Kind.NOUN, Kind.SHARE_OF, Kind.SLASH, Kind.PLUS, Kind.MINUS}
OF_SUBJECT |= {Kind.EXCLUDING, Kind.INCLUDING}
LENGTHS = frozenset({Kind.QUARTER, Kind.YEAR, Kind.YEARLY, Kind.YTD, Kind.TTM, Kind.ANNUALIZED})
TIMES = LENGTHS | {Kind.PERIOD, Kind.YOY, Kind.QOQ, Kind.SINCE_YEAR_END, Kind.STREAK}
TIMES |= {Kind.RECORD, Kind.AVERAGE}
PREDICATES = AMOUNTS | BOUNDS | MOVES | COMPARISONS | STATES
PREDICATES |= {Kind.GROWTH, Kind.MULTIPLE, Kind.LIFT, Kind.TRIM, Kind.RECORD}
STOPS = frozenset({Kind.COLON, Kind.SEMICOLON, Kind.STOP})


@dataclass(frozen=True)
class Token:
    kind: Kind
    text: str
    start: int = 0
    end: int = 0
    number: Number | None = None
    high: Number | None = None
    """The top of a band or a range. Of a run, the periods in it that are enough."""
    meaning: str = ""
    """A period's name, the subject that a verb implies, an idiom's words, or a company's ticker."""
    past: bool = False

    @property
    def word(self) -> str:
        return self.text.lower()

    @property
    def unit(self) -> str | None:
        return self.number.unit if self.number else None


NOTHING = Token(Kind.GAP, "")


@dataclass(frozen=True)
class Place:
    """A token among its neighbours."""

    before: Sequence[Token]
    token: Token
    after: Sequence[Token]

    @property
    def last(self) -> Token:
        return self.before[-1] if self.before else NOTHING

    @property
    def next(self) -> Token:
        return self.after[0] if self.after else NOTHING


def kinds_of(tokens: Iterable[Token]) -> set[Kind]:
    return {token.kind for token in tokens}


def text_of(tokens: Iterable[Token]) -> str:
    return " ".join(token.text for token in tokens)


def has_noun(tokens: Iterable[Token]) -> bool:
    return any(token.kind is Kind.NOUN for token in tokens)


def first_of(tokens: Iterable[Token], *, but: Iterable[Kind] = (Kind.FILLER,)) -> Token:
    """The first token that is of none of these kinds."""
    return next((token for token in tokens if token.kind not in but), NOTHING)
