"""One check of a thesis against a filing, or one memo, from the request to the last decision."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import TYPE_CHECKING

from pydantic import Field

from core.clock import now
from core.errors import BadInput
from core.events.event import Event as FilingEvent
from core.evidence.evidence import RiskChange
from core.filings.filing import Filing
from core.guidance.guide import Guide
from core.memos.memo import Memo
from core.record import Record
from core.runs.delta import Decision, Delta
from core.runs.highlights import Highlights

if TYPE_CHECKING:
    from core.services.model import Usage

# No vowels, so that an id never spells a word, and nothing that looks like another character.
_ID_ALPHABET = "23456789bcdfghjkmnpqrstvwxz"


class RunKind(StrEnum):
    CHECK = "check"
    MEMO = "memo"


class RunState(StrEnum):
    RUNNING = "running"
    AWAITING_REVIEW = "awaiting_review"
    COMMITTED = "committed"
    UNCHANGED = "unchanged"
    VERSION_CONFLICT = "version_conflict"
    CANCELLED = "cancelled"
    FAILED = "failed"

    @property
    def label(self) -> str:
        return self.value.replace("_", " ")


class ModelUse(Record):
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    seconds: float = 0


def new_run_id() -> str:
    return "r" + "".join(secrets.choice(_ID_ALPHABET) for _ in range(7))


class Run(Record):
    id: str = Field(default_factory=new_run_id)
    kind: RunKind = RunKind.CHECK
    state: RunState = RunState.RUNNING
    thesis: str | None
    ticker: str
    title: str
    base_version: int | None
    version: int | None = None
    """The version that its review made."""
    filing: Filing | None
    baselines: tuple[Filing, ...] = ()
    """What its passages are compared with, newest first."""
    earlier: tuple[Filing, ...] = ()
    """Where figures of earlier periods may come from, newest first."""
    others: tuple[Filing, ...] = ()
    """The other companies' stored filings that it cites, and the closes that it is tested on."""
    deltas: tuple[Delta, ...] = ()
    only: tuple[str, ...] | None = None
    """The ids of the lines that it is about, if its source bears on no others: another company's
    report, a day's close, an insider's trade."""
    warnings: tuple[str, ...] = ()
    events: tuple[FilingEvent, ...] = ()
    """What its filing says has happened."""
    guidance: tuple[Guide, ...] = ()
    """The filing's guides, each against the one before."""
    risk_changes: tuple[RiskChange, ...] = ()
    no_longer_reported: dict[str, str] = Field(default_factory=dict)
    """By claim id, a sentence on the metric that the baseline gave and this filing does not."""
    highlights: Highlights = Field(default_factory=Highlights)
    levels: dict[str, bool] = Field(default_factory=dict)
    """A sentence on the last close against each of the thesis's levels, and if it is reached."""
    memo: Memo | None = None
    """Set exactly when its kind is `memo`."""
    step: str = "read"
    """The step under way, for showing progress."""
    timings: dict[str, float] = Field(default_factory=dict)
    model_use: ModelUse = Field(default_factory=ModelUse)
    error: str | None = None

    requested_by: str
    channel: str | None = None
    private: bool = False
    background: bool = False
    """Started by the watcher, so that people's requests go first."""
    quiet: bool = False
    """A routine filing that has given nobody anything to decide: a digest line, not a post."""
    rechecks: str | None = None
    """The run whose decisions it keeps where they still apply."""
    replaced_by: str | None = None
    follows: tuple[str, ...] = ()
    """Runs on earlier filings that were open when it began."""
    created_at: datetime = Field(default_factory=now)
    ended_at: datetime | None = None
    ended_by: str | None = None
    partial: bool = Field(default=False, exclude=True)
    """True of a copy that lacks what its readers may not see, which must never be saved."""

    @property
    def sources(self) -> tuple[Filing, ...]:
        """Every filing that it may quote."""
        named = self.memo.request.filings if self.memo else ()
        return (*filter(None, [self.filing]), *self.baselines, *self.earlier, *self.others, *named)

    @property
    def closes(self) -> Filing | None:
        return next((one for one in (self.filing, *self.others) if one and one.is_closes), None)

    @property
    def is_of_another_company(self) -> bool:
        """Whether its filing is of a company that a line names, or was forced."""
        return self.filing is not None and self.filing.ticker != self.ticker

    @property
    def lacks_its_source(self) -> bool:
        """Whether a check's own filing is withheld, or any that a memo was made from."""
        return any(one.withheld for one in self.sources)

    @property
    def alarms(self) -> tuple[FilingEvent, ...]:
        """The grave events that are news, which are told whether or not a line names them."""
        return tuple(one for one in self.events if one.is_alarm)

    @property
    def open(self) -> bool:
        return self.state in (RunState.RUNNING, RunState.AWAITING_REVIEW)

    @property
    def reviewed(self) -> bool:
        """Whether people finished it."""
        return self.state in (RunState.COMMITTED, RunState.UNCHANGED)

    @property
    def abandoned(self) -> bool:
        """Whether it ended with its decisions unsaved."""
        return not (self.open or self.reviewed)

    @property
    def pending(self) -> tuple[Delta, ...]:
        """The deltas that can be decided now. A memo is one decision, so one stands for it."""
        pending = tuple(delta for delta in self.deltas if delta.pending) if self.open else ()
        return pending[:1] if self.memo else pending

    @property
    def approved(self) -> tuple[Delta, ...]:
        """The deltas that committing would save."""
        return tuple(
            d for d in self.deltas if d.decision is Decision.APPROVED and not d.superseded_by
        )

    @property
    def affects(self) -> tuple[str, ...]:
        """The other runs that may have to be driven after this one."""
        return (*self.follows, *{d.returned_in for d in self.deltas if d.returned_in})

    def decides(self, claim_id: str) -> bool:
        """Whether it has a verdict on the claim that is saved, or still may be."""
        return not self.abandoned and any(
            d.claim.id == claim_id
            and d.decision in (Decision.PENDING, Decision.APPROVED)
            and not (d.unknown or d.superseded_by)
            for d in self.deltas
        )

    def is_later_than(self, other: "Run") -> bool:
        """Whether the dates show its filing to be the same company's later disclosure."""
        ours, theirs = self.filing, other.filing
        return bool(ours and theirs and ours.ticker == theirs.ticker and theirs.precedes(ours))

    def same_filing(self, other: "Run") -> bool:
        return bool(self.filing and other.filing and self.filing.digest == other.filing.digest)

    def must_have_its_source(self) -> None:
        if self.lacks_its_source:
            raise BadInput(
                f"Run {self.id} used a source that is withdrawn, or not shared here. "
                "Start a new one."
            )

    def delta(self, claim_id: str) -> Delta:
        for delta in self.deltas:
            if delta.claim.id.lower() == claim_id.lower():
                return delta
        known = ", ".join(delta.claim.id for delta in self.deltas)
        raise BadInput(f"Run {self.id} has no claim or trigger “{claim_id}”. It has {known}.")

    def with_deltas(self, changed: Iterable[Delta]) -> "Run":
        by_claim = {delta.claim.id: delta for delta in changed}
        return self.but(deltas=tuple(by_claim.get(d.claim.id, d) for d in self.deltas))

    def took(self, step: str, seconds: float) -> "Run":
        return self.but(timings=self.timings | {step: round(seconds, 3)})

    def spent(self, usage: "Usage") -> "Run":
        total = {name: used + getattr(usage, name) for name, used in self.model_use}
        return self.but(model_use=ModelUse(**total))

    def ended(self, state: RunState, by: str | None = None) -> "Run":
        return self.but(state=state, ended_at=now(), ended_by=by)


class Event(Record):
    """Something that happened to a run. Ids rise across all runs and are never reused."""

    id: int
    run: str
    kind: str
    """`started`, a step done, something that a reviewer did, or the state that it went into."""
    actor: str | None
    detail: str | None
    at: datetime


@dataclass(frozen=True, slots=True)
class RunBrief:
    """A run without its verdicts, for lists of hundreds."""

    id: str
    kind: RunKind
    thesis: str | None
    ticker: str
    created_at: datetime
    state: RunState
    pending: int
    filing: Filing | None
    channel: str | None
    private: bool
    quiet: bool
