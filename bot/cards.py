"""What a card says, with no markup. Slack and the terminal each lay it out in their own way."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from core.errors import BadInput
from core.figures import caution
from core.figures.figure import Check, Figure
from core.filings.citation import Citation
from core.formulas.describe import describe
from core.formulas.parser import parse
from core.runs.delta import Decision, Delta
from core.theses.thesis import Claim, Status
from core.verdicts.verdict import Judge, Reason, Verdict

MOST_QUOTES = 4

_WHY_UNKNOWN = {
    Reason.NEEDS_READING: "needs reading",
    Reason.AMBIGUOUS: "ambiguous",
    Reason.CONFLICTING: "conflicting evidence",
    Reason.FAILED_CHECK: "the model's answer failed a check",
    Reason.MODEL_FAILED: "the model gave no answer",
    Reason.NOT_DISCLOSED: "not disclosed",
    Reason.NOT_DUE: "not due yet",
    Reason.HYPOTHETICAL: "only hypothetical",
}
_JUDGE = {
    Judge.ARITHMETIC: "by arithmetic",
    Judge.MODEL: "read by a model",
    Judge.REVIEWER: "read by a reviewer",
}


@dataclass(frozen=True, slots=True)
class Working:
    """A figure, and the conditions that were tested on it."""

    figure: Figure
    checks: tuple[Check, ...]


@dataclass(frozen=True, slots=True)
class Card:
    claim: Claim
    before: Status
    status: Status
    why_unknown: str | None
    judge: str | None
    """Who gave the verdict: "by arithmetic"."""
    falsifier_met: str | None
    look_for: tuple[str, ...]
    """Its falsifiers, where a person has to read the passages."""
    workings: tuple[Working, ...]
    keeps_reading: bool
    """Whether approving it saves the formulas that it was tested by."""
    explanation: str | None
    quotes: tuple[Citation, ...]
    cautions: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Ruling:
    """What a reviewer did with a card."""

    decision: Decision
    action: str
    """Such as "Approved" or "Set to weakened"."""
    by: str
    note: str | None


class Novelty(StrEnum):
    NEW = "new"
    REWORDED = "reworded"
    CARRIED_OVER = "carried over"


def card_of(delta: Delta) -> Card:
    verdict = delta.verdict
    return Card(
        claim=delta.claim,
        before=delta.before,
        status=verdict.status,
        why_unknown=why_unknown(verdict) if delta.unknown else None,
        judge=_JUDGE[verdict.by] if verdict.by else None,
        falsifier_met=verdict.falsifier,
        look_for=tuple(one.text for one in delta.claim.falsifiers) if delta.unknown else (),
        workings=_workings(verdict),
        keeps_reading=bool(verdict.tests),
        explanation=_explanation(delta),
        quotes=_quotes(delta),
        cautions=_cautions(delta),
    )


def ruling_of(delta: Delta) -> Ruling | None:
    if not (delta.decided and delta.decision and delta.decided_by):
        return None
    action = f"set to {delta.verdict.status.label}" if delta.overruled else delta.decision
    return Ruling(delta.decision, action.capitalize(), delta.decided_by, delta.note)


def worst_first(deltas: Iterable[Delta]) -> list[Delta]:
    """What needs reading comes after every verdict, as it takes longest."""
    return sorted(deltas, key=lambda delta: (delta.unknown, delta.verdict.status.rank))


def why_unknown(verdict: Verdict) -> str:
    return _WHY_UNKNOWN[verdict.reason or Reason.NEEDS_READING]


def name_of(figure: Figure) -> str:
    try:
        name = describe(parse(figure.formula))
    except BadInput:  # A figure that the company printed has its label in place of a formula.
        name = figure.formula
    return name[:1].upper() + name[1:]


def novelty(rows: Sequence[Citation]) -> Novelty | None:
    """How a passage, or the rows of one table, compare with the baseline. None without one."""
    if rows[0].new is None:
        return None
    if is_reworded(rows[0]):
        return Novelty.REWORDED
    return Novelty.NEW if any(row.new for row in rows) else Novelty.CARRIED_OVER


def is_reworded(citation: Citation) -> bool:
    """Prose only: every figure of a row differs each quarter, and striking them out hides it."""
    return bool(citation.was) and not citation.is_row


def distinct(citations: Iterable[Citation]) -> tuple[Citation, ...]:
    """Without those that lie within another."""
    kept: list[Citation] = []
    for citation in citations:
        if not any(citation.within(other) for other in kept):
            kept = [*(other for other in kept if not other.within(citation)), citation]
    return tuple(kept)


def _workings(verdict: Verdict) -> tuple[Working, ...]:
    by_figure: dict[tuple[str, str], list[Check]] = {}
    for check in verdict.checks:
        by_figure.setdefault((check.figure.period, check.figure.working), []).append(check)
    return tuple(Working(checks[0].figure, tuple(checks)) for checks in by_figure.values())


def _explanation(delta: Delta) -> str | None:
    """Left out where it would only say the arithmetic, or the reviewer's ruling, over again."""
    verdict = delta.verdict
    computed = verdict.by is Judge.ARITHMETIC and verdict.checks and not delta.unknown
    return None if computed or verdict.by is Judge.REVIEWER else verdict.explanation or None


def _quotes(delta: Delta) -> tuple[Citation, ...]:
    """What it cites. A number that the company has quietly changed, such as guidance, is added."""
    quotes = delta.passages[:MOST_QUOTES]
    revised = [one for one in (*quotes, *delta.verdict.pack) if one.revised]
    return distinct([*quotes, *revised[:1]])


def _cautions(delta: Delta) -> tuple[str, ...]:
    verdict = delta.verdict
    untested = () if delta.unknown or verdict.by is Judge.REVIEWER else verdict.untested
    unsaid = [text for text in untested if not any(text == one.item for one in verdict.warnings)]
    return tuple(one.text for one in (*verdict.warnings, *map(caution.untested, unsaid)))
