"""A thesis on the book: its newest version, where it lives and who looks after it."""

from datetime import datetime

from core.errors import BadInput
from core.record import Record
from core.theses.audience import Audience
from core.theses.thesis import Thesis
from core.theses.version import Version


class Withdrawal(Record):
    """That a source was taken out of a thesis's evidence."""

    filing: str
    """Its digest."""
    by: str
    at: datetime
    version: int = 0
    """The head at the time."""


class Holding(Record):
    head: Version
    name: str
    """The id that was asked for. It differs from `id` where another desk had taken it."""
    author: str
    channel: str | None = None
    private: bool = False
    reviewers: tuple[str, ...] = ()
    """Who decides and edits. Empty means the channel's members."""
    independent: bool = False
    """Whether the author is kept from approving their own thesis's cards."""
    archived: bool = False
    watched: bool = False
    withdrawals: tuple[Withdrawal, ...] = ()

    @property
    def audience(self) -> Audience:
        return Audience(self.channel, self.private)

    @property
    def thesis(self) -> Thesis:
        return self.head.thesis

    @property
    def id(self) -> str:
        return self.head.thesis.id

    @property
    def ticker(self) -> str:
        return self.head.thesis.ticker

    def must_be_live(self, command: str) -> None:
        if self.archived:
            raise BadInput(f"{self.id} is archived. `{command} restore {self.id}` brings it back.")
