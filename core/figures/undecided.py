"""Why a formula has no value on a filing."""

from core.filings.citation import Citation
from core.formulas.tree import Item


class Undecided(Exception):
    """Its message is a sentence for the card."""


class Missing(Undecided):
    """The line is known, but the filing does not give it for the period."""


class NoComparative(Missing):
    """A report prints last year beside each figure, so a reader may find what code did not."""


class NotDue(Missing):
    """Its period is still to come."""


class Unnamed(Undecided):
    """No line of the filing has this name."""

    def __init__(self, message: str, item: Item) -> None:
        super().__init__(message)
        self.item = item


class Ambiguous(Undecided):
    """There is more than one answer, or the arithmetic has no meaning."""


class Recast(Ambiguous):
    """It would add or compare periods from before and after a restatement."""

    def __init__(self, message: str, place: int) -> None:
        super().__init__(message)
        self.place = place
        """Among the earlier reports, that of the newest from before it."""


class ToRead(Undecided):
    """It turns on words that arithmetic cannot test."""


class ToReadAt(ToRead):
    """And these passages are the ones to read."""

    def __init__(self, message: str, citations: tuple[Citation, ...]) -> None:
        super().__init__(message)
        self.citations = citations


class TooClose(Ambiguous):
    """The threshold is within the rounding of the figures."""
