"""Who is asking, and what they may see and do."""

from core.errors import NotAllowed
from core.record import Record
from core.theses.audience import Audience, Readers
from core.theses.holding import Holding


class Actor(Record):
    name: str
    """A Slack user id, or a name such as `terminal:ada`."""
    channel: str | None = None
    """The channel that they are acting in. None in a DM, on the Home tab or outside Slack."""
    private: bool = False
    """Whether that channel is private."""
    member_of: frozenset[str] = frozenset()
    """Other channels that they are known to belong to."""
    dm: str | None = None
    """Their direct conversation with the bot, if that is where they are."""
    outsider: bool = False
    """From another organisation, in a shared channel."""
    guests: bool = False
    """Whether they are a guest, or are acting where a guest or another organisation can read."""
    operator: bool = False
    """Holds the data folder or the API token, and so could read or change anything anyway."""

    @property
    def here(self) -> str | None:
        return self.channel or self.dm

    @property
    def command(self) -> str:
        """How they call Thesis, for errors that name the next step."""
        return "thesis" if self.operator else "/thesis"

    @property
    def audience(self) -> Audience:
        """That of whatever they give here."""
        return Audience(self.here, self.private or (self.channel is None and self.dm is not None))

    @property
    def readers(self) -> Readers:
        """Who reads an answer to them. Their other channels count only where they are alone."""
        places = [self.channel] if self.channel else [self.name, self.dm, *self.member_of]
        return Readers(frozenset(filter(None, places)), self.guests or self.outsider, self.operator)

    def belongs_to(self, channel: str | None) -> bool:
        return channel in (None, self.channel, self.dm) or channel in self.member_of

    def sees(self, channel: str | None, private: bool) -> bool:
        """Whether what lives in `channel` may be shown to them where they are now."""
        return not self.outsider and self.readers.may_see(Audience(channel, private))

    def reviews(self, holding: Holding) -> bool:
        if self.operator:
            return True
        if holding.reviewers:
            return not self.outsider and self.name in holding.reviewers
        return not self.outsider and self.belongs_to(holding.channel)

    def approves(self, holding: Holding) -> bool:
        return self.reviews(holding) and not (holding.independent and self.name == holding.author)

    def must_be_ours(self) -> None:
        if self.outsider:
            raise NotAllowed("Thesis takes requests only from this workspace's own people.")

    def must_review(self, holding: Holding) -> None:
        self.must_be_ours()
        if not self.reviews(holding):
            who = "its named reviewers" if holding.reviewers else "members of its channel"
            raise NotAllowed(
                f"Only {who} can decide or change {holding.id}. "
                f"`/thesis reviewers {holding.id}` shows who can."
            )

    def must_approve(self, holding: Holding) -> None:
        self.must_review(holding)
        if not self.approves(holding):
            raise NotAllowed(
                f"You wrote {holding.id}, and it is set so that its author cannot decide its "
                "cards. Ask another reviewer."
            )
