"""What a search of one filing hands on."""

from typing import Literal

from core.filings.citation import Citation
from core.record import Record

PACK_TOKENS = 2000
"""The most that a claim's evidence may cost, counting quotes and contexts."""


class Evidence(Record):
    pack: tuple[Citation, ...]
    """Best first. No two overlap, and the first two are short enough for a card."""
    bears: bool
    """False only when plainly no passage bears on the claim."""
    unmentioned: tuple[str, ...] = ()
    """Names in the claim that the filing never uses, so that its best passages may be beside it."""


class RiskChange(Record):
    """A risk factor that came or went since the baseline, and a claim that it bears on."""

    claim: str
    """The claim's id."""
    kind: Literal["added", "dropped"]
    title: str
    citation: Citation
    """For a dropped risk factor, this is from the baseline."""
