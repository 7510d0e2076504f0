"""Why a line was not read, in words for its author."""

from enum import Enum

from core.claims.grammar.tokens import Token


class Obstacle(Enum):
    """What no reported figure can follow. `lexicon.toml` lists the words of each."""

    CONDITION = "says what would or might happen, which no reported figure settles"
    EVENT = "ties it to an event or a risk, which takes reading"
    GUIDANCE = "is about what is expected, not what was reported"
    CONSENSUS = "is about analysts' estimates, which no filing gives"
    OTHERS = "is about other companies or the economy, which this company's filings do not give"
    STRANGER = "is not the company, or one part of it that the filing reports"
    SEVERAL = "is about several parts at once. Name one part in each line"
    VAGUE = "is too vague to test. Write the number that you mean"
    DEGREE = "gives no amount. Write the number that you mean"
    PEAK = "is a distance from a high, which only a formula tests. Write one with prior_high"
    TIME = "is no period that a filing reports. Name a quarter or a year"
    QUESTION = "makes it a question. Write what you expect"
    PRICE = "is about the share price or a multiple of it, which no filing settles"


class Unread(Exception):
    """The words do not wholly fit the grammar. Its message names those that stopped it."""

    def __init__(self, why: str | Obstacle, *words: Token | str | None) -> None:
        """`why` is what to say after the words: "could be a floor or a ceiling"."""
        self.obstacle = why if isinstance(why, Obstacle) else None
        self.why = why.value if isinstance(why, Obstacle) else why
        said = (each if isinstance(each, str) else each.text for each in words if each)
        self.words = " ".join(filter(None, said))

    def __str__(self) -> str:
        return f"“{self.words}” {self.why}."


def out_of_place(token: Token) -> Unread:
    """The refusal for a word that no rule has a use for."""
    if token.meaning in Obstacle.__members__:
        return Unread(Obstacle[token.meaning], token)
    return Unread("was not understood there", token)
