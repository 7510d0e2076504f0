"""Who may see what. Every thesis, run, upload and principle is shown by this one rule."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Audience:
    """The people who could see a thing where it was given."""

    place: str | None = None
    """A channel or a DM. None for what was given outside Slack, which is the workspace's."""
    private: bool = False


WORKSPACE = Audience()
PUBLIC = Audience("*")
"""What came from EDGAR."""


@dataclass(frozen=True, slots=True)
class Readers:
    """Everybody who will read an answer."""

    places: frozenset[str] = frozenset()
    """The channels and DMs that every one of them is in."""
    guests: bool = False
    """Whether one of them is a guest, or from another organisation."""
    operator: bool = False

    def may_see(self, audience: Audience) -> bool:
        if self.operator or audience == PUBLIC or audience.place in self.places:
            return True
        return not (audience.private or self.guests)

    def may_see_principle(self, kept_in: str | None) -> bool:
        """Principles are the fund's own, wherever they were written."""
        return not self.guests and self.may_see(Audience(kept_in, private=bool(kept_in)))
