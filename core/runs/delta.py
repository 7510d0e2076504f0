"""A verdict on one claim or trigger, as put to a reviewer."""

from collections.abc import Mapping, Set
from datetime import datetime
from enum import StrEnum

from pydantic import Field

from core.evidence.evidence import Evidence
from core.figures import caution
from core.filings.citation import Citation
from core.record import Record
from core.runs import news
from core.theses.note import Note
from core.theses.thesis import Claim, Status
from core.theses.watch import LineKind
from core.verdicts.verdict import Reason, Verdict


class Decision(StrEnum):
    PENDING = "pending"
    APPROVED = "approved"
    REJECTED = "rejected"
    SKIPPED = "skipped"


class Showing(StrEnum):
    """How a delta is put to the channel."""

    CHANGE = "change"
    """A card of its own."""
    REPEAT = "repeat"
    """One card for all such claims."""
    READING = "reading"
    """Its best passage, the state picker and Skip, in a message for all such lines."""
    PROGRESS = "progress"
    """A card with nothing to decide, for a line that is not due yet."""
    LINE = "line"
    """A line in the summary."""


class Delta(Record):
    claim: Claim
    before: Status
    verdict: Verdict = Field(
        default_factory=lambda: Verdict(status=Status.UNKNOWN, reason=Reason.NEEDS_READING)
    )
    yours: LineKind | None = None
    """Its kind, if none of the company's filings will settle it and so a person has to watch it."""
    retrieved: bool = False
    """Whether its pack has been gathered."""
    bears: bool = True
    """False if plainly no passage of the filing bears on the claim."""
    judged: bool = False
    """Whether nothing but a reviewer will change its verdict."""
    showing: Showing | None = None
    """None until it is proposed. From then on only a correction changes it, to CHANGE."""
    decision: Decision | None = None
    decided_by: str | None = None
    decided_at: datetime | None = None
    note: str | None = None
    """The reviewer's reason."""
    overruled: Verdict | None = None
    """What was proposed, where the reviewer set the state."""
    revision: int = 0
    """Counts corrections, so that a click on an outdated card approves nothing unseen."""
    superseded_by: str | None = None
    """The run of a newer filing that has taken this claim over."""
    returned_in: str | None = None
    """The run in which its retired card came back, this one having ended."""
    carried_from: str | None = None
    """The earlier run on which the decision was made."""
    desk_notes: tuple[Note, ...] = Field(default=(), exclude=True)
    """Added to a copy for its readers, and never stored, so that no judge can see them."""
    urgency: int | None = None
    """Orders the lines left to a reader in their shared message. None of any other line, and of
    those of format 6 and earlier, which each have a card in Slack already."""
    unchanged: bool = False
    """Whether it is not asked about only because none of its passages is news."""

    @property
    def pending(self) -> bool:
        return self.decision is Decision.PENDING

    @property
    def decided(self) -> bool:
        return self.decision not in (None, Decision.PENDING)

    @property
    def retired(self) -> bool:
        """Whether its card was closed for a newer filing's, with no decision of a person's."""
        return (
            bool(self.superseded_by) and self.decision is Decision.SKIPPED and not self.decided_by
        )

    @property
    def unknown(self) -> bool:
        return self.verdict.status is Status.UNKNOWN

    @property
    def can_be_set_later(self) -> bool:
        """Whether its run may end without asking about it, though a person may have a view."""
        is_unasked = bool(self.yours) or self.unchanged or self.showing is Showing.PROGRESS
        return self.decision is None and is_unasked

    @property
    def is_listed(self) -> bool:
        """Whether it is in the message that the lines left to a reader share."""
        return self.urgency is not None

    @property
    def has_new_evidence(self) -> bool:
        """Whether it is left to a reader with a new passage on a falsifier or a trigger."""
        is_unread = self.unknown and self.showing is Showing.READING
        return is_unread and (self.is_contested or news.could_break(self.claim, self.verdict))

    @property
    def is_contested(self) -> bool:
        """Whether a model's reading goes against figures that arithmetic tested."""
        return self.verdict.reason is Reason.CONFLICTING and bool(self.verdict.checks)

    @property
    def to_read(self) -> tuple[Citation, ...]:
        return news.to_read(self.claim, self.verdict)

    @property
    def has_reading(self) -> bool:
        """Whether arithmetic took it to mean some metric and period, which could be wrong."""
        return bool(self.verdict.checks) or self.verdict.reason is Reason.AMBIGUOUS

    @property
    def tested(self) -> Claim:
        """The claim with the formulas that its verdict used."""
        return self.claim.with_tests(self.verdict.tests) if self.verdict.tests else self.claim

    @property
    def passages(self) -> tuple[Citation, ...]:
        """What its card quotes: the citations, or else the best of the pack."""
        return self.verdict.citations or self.verdict.pack[: news.BEST_PASSAGES]

    def measured(self, verdict: Verdict, has_model: bool) -> "Delta":
        """With arithmetic's verdict, which is final unless reading could still change it."""
        if verdict.status is Status.UNKNOWN:
            return self.but(verdict=verdict)
        waits = has_model and verdict.untested and verdict.status is not Status.POSSIBLY_INVALIDATED
        return self.but(verdict=verdict, judged=not waits)

    def with_evidence(self, evidence: Evidence, marked: Mapping[Citation, Citation]) -> "Delta":
        """A copy with its pack, and its citations as `marked` against the baseline."""

        def add(verdict: Verdict) -> Verdict:
            citations = tuple(marked.get(citation, citation) for citation in verdict.citations)
            warnings = verdict.warnings
            if evidence.unmentioned and verdict.reason is Reason.NEEDS_READING:
                names = " or ".join(evidence.unmentioned)
                warnings += (caution.remark(f"The filing never mentions {names}."),)
            return verdict.but(pack=evidence.pack, citations=citations, warnings=warnings)

        return self.but(
            verdict=add(self.verdict),
            overruled=self.overruled and add(self.overruled),
            retrieved=True,
            bears=evidence.bears,
        )

    def proposed(self, seen: Set[str] = frozenset(), *, is_first: bool = False) -> "Delta":
        """With its showing. `seen` are the quotes on which a person has already decided it.

        `is_first` if nobody has checked the baselines, so that old passages have not been read.
        """
        status, reason = self.verdict.status, self.verdict.reason
        bears = self.verdict.citations or (self.bears and self.verdict.pack)
        if reason is Reason.NEEDS_READING and not (bears or self.verdict.met_in_quarter):
            why = f"No passage of this filing bears on it. {self.verdict.explanation}".strip()
            silent = self.verdict.but(reason=Reason.NOT_DISCLOSED, explanation=why)
            return self.but(verdict=silent).proposed()
        if status is Status.UNKNOWN:
            showing = self._showing_of_unknown(bool(bears))
        elif status is self.before and status is not Status.POSSIBLY_INVALIDATED:
            # A formula that approving would keep has to be seen, and so has a bad last quarter.
            is_news = self.verdict.tests or self.verdict.met_in_quarter
            showing = Showing.CHANGE if is_news else Showing.REPEAT
        else:
            showing = Showing.CHANGE
        decision = None if showing in (Showing.LINE, Showing.PROGRESS) else Decision.PENDING
        delta = self.but(showing=showing, decision=decision, urgency=None, unchanged=False)
        return delta._left_to_a_reader(seen, is_first) if showing is Showing.READING else delta

    def _left_to_a_reader(self, seen: Set[str], is_first: bool) -> "Delta":
        verdict = self.verdict
        if self.is_contested or verdict.met_in_quarter:
            return self  # The shared message has no room for the figures and both findings.
        has_news = any(news.is_new(one) and one.quote not in seen for one in self.to_read)
        is_missed = any(check.falsifier is None and not check.holds for check in verdict.checks)
        is_unread = is_first and self.before is Status.UNKNOWN and bool(verdict.untested)
        if has_news or is_missed or is_unread or verdict.reason is not Reason.NEEDS_READING:
            return self.but(urgency=news.urgency(self.claim, verdict))
        verdict = verdict.but(explanation="Its passages say nothing new.")
        return self.but(verdict=verdict, showing=Showing.LINE, decision=None, unchanged=True)

    def _showing_of_unknown(self, bears: bool) -> Showing:
        verdict = self.verdict
        if verdict.met_in_quarter:
            return Showing.READING
        if verdict.reason is Reason.NOT_DUE:
            has_figures = verdict.progress or verdict.figure or verdict.checks
            return Showing.PROGRESS if has_figures else Showing.LINE
        readable = verdict.reason and verdict.reason.readable and bears and not self.yours
        return Showing.READING if readable else Showing.LINE

    def unretired(self) -> "Delta":
        return self.but(
            decision=Decision.PENDING, decided_at=None, superseded_by=None, carried_from=None
        )

    def decided_as(self, other: "Delta", run: str) -> "Delta":
        return self.but(
            decision=other.decision,
            decided_by=other.decided_by,
            decided_at=other.decided_at,
            note=other.note,
            carried_from=other.carried_from or run,
        )
