"""Why a formula has no value on a filing."""


class Undecided(Exception):
    """Its message is a sentence for the card."""


class Missing(Undecided):
    """The line is known, but the filing does not give it for the period."""


class Unnamed(Undecided):
    """No line of the filing has this name."""

    def __init__(self, message: str, name: str) -> None:
        super().__init__(message)
        self.name = name


class Ambiguous(Undecided):
    """There is more than one answer, or the arithmetic has no meaning."""
