"""What a card says, with no markup. Slack and the terminal each lay it out in their own way."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby

from core.errors import BadInput
from core.figures import caution
from core.figures.figure import Check, Figure
from core.filings.citation import Citation
from core.filings.document import CLOSES_FORM
from core.filings.rows import Column, Grid, Row, grid_of
from core.formulas import tree
from core.formulas.describe import describe
from core.formulas.guidance import GUIDANCE
from core.formulas.parser import parse
from core.runs import news
from core.runs.delta import Decision, Delta, Showing
from core.text.display import show_threshold
from core.text.periods import fiscal_label
from core.text.wording import capital, plural
from core.theses.thesis import Claim, State, Status, TriggerState
from core.verdicts.verdict import Judge, Pace, Progress, Reason, Verdict

EXCERPT = 320
"""The characters of a quote that a card has room for."""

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
    Judge.RULE: "by rule",
    Judge.MODEL: "read by a model",
    Judge.REVIEWER: "read by a reviewer",
}


@dataclass(frozen=True, slots=True)
class Target:
    """How far a target has come."""

    now: Figure
    goal: str
    """Such as "15%, due FY27"."""
    pace: str | None
    working: str | None
    """The path so far, and what the rest of the time needs."""


@dataclass(frozen=True, slots=True)
class Working:
    """A figure, and the conditions that were tested on it."""

    figure: Figure
    checks: tuple[Check, ...]

    @property
    def against(self) -> str | None:
        """Now against before: "$342M, from $300M in Q2 FY24"."""
        moved = next((check.movement for check in self.checks if check.movement), None)
        if moved is None:
            # A guide's working is no arithmetic, but says what was guided now and before.
            is_guide = _is_of_a_guide(self.checks[0])
            return capital(self.figure.working) if is_guide and self.is_worked_out else None
        before = f"from {moved.before.shown} in {moved.before.period_label}"
        return f"{moved.change or moved.now.shown}, {before}"

    @property
    def is_worked_out(self) -> bool:
        return self.figure.working != self.figure.shown


@dataclass(frozen=True, slots=True)
class Card:
    claim: Claim
    before: State
    status: State
    why_unknown: str | None
    judge: str | None
    """Who gave the verdict: "by arithmetic"."""
    falsifier_met: str | None
    look_for: tuple[str, ...]
    """Its falsifiers, where a person has to read the passages."""
    workings: tuple[Working, ...]
    target: Target | None
    keeps_reading: bool
    """Whether approving it saves the formulas that it was tested by."""
    explanation: str | None
    is_plain_reading: bool
    """Whether it is unknown only because nobody has read it."""
    quotes: tuple[Citation, ...]
    """The one or two passages that bear on it most."""
    sources: tuple[Citation, ...]
    """What else it cites, such as the rows behind its figures."""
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
    verdict, claim = delta.verdict, delta.claim
    return Card(
        claim=claim,
        before=claim.state(delta.before),
        status=state_of(delta),
        why_unknown=why_unknown(verdict) if delta.unknown else None,
        judge=_JUDGE[verdict.by] if verdict.by else None,
        falsifier_met=None if claim.is_trigger else verdict.falsifier,
        look_for=claim.texts[1:] if _is_unread(delta) else (),
        workings=_workings(verdict),
        target=_target(verdict.progress) if verdict.progress and delta.unknown else None,
        keeps_reading=bool(verdict.tests),
        explanation=_explanation(delta),
        is_plain_reading=verdict.reason is Reason.NEEDS_READING and not verdict.figure,
        quotes=(quotes := _quotes(delta)),
        sources=tuple(one for one in distinct(verdict.citations) if one not in quotes),
        cautions=_cautions(delta),
    )


def ruling_of(delta: Delta) -> Ruling | None:
    if not (delta.decided and delta.decision and delta.decided_by):
        return None
    action = f"set to {state_of(delta).label}" if delta.overruled else delta.decision
    return Ruling(delta.decision, action.capitalize(), delta.decided_by, delta.note)


def state_of(delta: Delta) -> State:
    return delta.claim.state(delta.verdict.status)


def counted_states(states: Iterable[State]) -> list[tuple[State, str]]:
    """Each with words such as "1 trigger met" or "3 supported": worst first, triggers apart."""
    counts = Counter(states)
    order = (TriggerState.MET, *Status, TriggerState.UNTESTED, TriggerState.NOT_MET)

    def said(state: State) -> str:
        noun = f"{plural('trigger', counts[state])} " if isinstance(state, TriggerState) else ""
        return f"{counts[state]} {noun}{state.label}"

    return [(state, said(state)) for state in order if counts[state]]


def counted_lines(lines: Iterable[Claim], adjective: str = "") -> str:
    """Such as "2 claims and 1 trigger"."""
    counts = Counter(f"{adjective} {line.noun}".strip() for line in lines)
    said = [f"{number:,} {plural(noun, number)}" for noun, number in sorted(counts.items())]
    return " and ".join(said)


def behind_pace(deltas: Iterable[Delta]) -> list[tuple[Claim, Progress]]:
    """The targets that are not due yet, and would be missed at the pace so far."""
    return [
        (delta.claim, progress)
        for delta in deltas
        if delta.showing is Showing.PROGRESS
        and (progress := delta.verdict.progress)
        and progress.pace is Pace.BEHIND
    ]


def yours_to_watch(number: int) -> str:
    return f"{number} {'is' if number == 1 else 'are'} yours to watch"


def worst_first(deltas: Iterable[Delta]) -> list[Delta]:
    """What needs reading comes after every verdict, as it takes longest."""
    return sorted(
        likeliest_news_first(deltas), key=lambda d: (_is_unread(d), d.verdict.status.rank)
    )


def likeliest_news_first(deltas: Iterable[Delta]) -> list[Delta]:
    return sorted(deltas, key=lambda delta: -(delta.urgency or 0))


def threshold(said: Card, check: Check) -> tuple[str, str]:
    """What a figure was held to, and how it did: "Falsifier < 8%" and "6.0 points away"."""
    if check.falsifier is None:
        return f"Claim {check.bound}", "holds" if check.holds else "missed"
    found = "met" if check.holds else f"{check.room} away" if check.room else "not met"
    if quarter := check.met_in_quarter:
        own = f"{quarter.period_label} alone, at {quarter.shown}"
        when = "the last quarter alone" if quarter.is_same(check.figure) else own
        found = f"not met, but met in {when}"
    return f"{'Trigger' if said.claim.is_trigger else 'Falsifier'} {check.bound}", found


def in_words(citation: Citation) -> tuple[list[str], str]:
    """A passage's lines and its caption. In a table's row, each cell follows its heading."""
    grid, lines = grid_of(citation), citation.quote.splitlines()
    if grid is None:
        headings = " ".join(citation.context.split())
        return ([f"Columns: {headings}", *lines], "") if citation.is_row else (lines, headings)
    return [line for row in grid.rows for line in _row_in_words(row, grid)], grid.caption


def _row_in_words(row: Row, grid: Grid) -> list[str]:
    if not row.cells:
        has_figures = any(map(str.isdigit, row.label))
        headings = " | ".join(column.heading for column in grid.columns)
        return [f"{row.label} (columns: {headings})" if has_figures else row.label]
    pairs: Iterable[tuple[Column, str]] = zip(grid.columns, row.cells, strict=True)
    lines = [
        f"{over} {' · '.join(f'{column.name}: {cell}' for column, cell in cells)}".strip()
        for over, cells in groupby(pairs, lambda pair: pair[0].over)
    ]
    return [row.label, *lines] if row.label else lines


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


def _is_unread(delta: Delta) -> bool:
    return delta.unknown and delta.verdict.reason is not Reason.NOT_DUE


def _target(progress: Progress) -> Target:
    from core.guidance.wording import show_range

    goal, guide = show_threshold(progress.target, progress.figure.unit), progress.guide
    goal = f"{goal}, due {fiscal_label(progress.due)}" if progress.due else goal
    return Target(
        now=progress.figure,
        goal=f"{goal} (guided: {show_range(guide.range, guide.unit)})" if guide else goal,
        pace=progress.pace.label if progress.pace else None,
        working=progress.working,
    )


def _workings(verdict: Verdict) -> tuple[Working, ...]:
    by_figure: dict[tuple[str, str], list[Check]] = {}
    for check in verdict.checks:
        by_figure.setdefault((check.figure.period, check.figure.working), []).append(check)
    return tuple(Working(checks[0].figure, tuple(checks)) for checks in by_figure.values())


def _explanation(delta: Delta) -> str | None:
    """Left out where it would only say the arithmetic, or the reviewer's ruling, over again."""
    verdict = delta.verdict
    computed = verdict.by is Judge.ARITHMETIC and verdict.checks and not delta.unknown
    is_a_target = verdict.progress and verdict.reason is Reason.NOT_DUE
    is_said = computed or is_a_target or verdict.by is Judge.REVIEWER
    return None if is_said else verdict.explanation or None


def _quotes(delta: Delta) -> tuple[Citation, ...]:
    """Its best passage, and an amount that the company has quietly changed if that bears on it.

    A figure's rows say nothing that the card does not.
    """
    verdict, claim = delta.verdict, delta.claim
    if verdict.by is Judge.REVIEWER and delta.overruled:
        verdict = delta.overruled
    if verdict.status is Status.UNKNOWN and verdict.reason is not Reason.NOT_DUE:
        best = [*filter(None, [news.best_passage(claim, verdict)])]
    else:
        best = [one for one in verdict.citations if _is_prose(one)][:1]
        best = best or list(verdict.citations[: verdict.by is Judge.MODEL])
    revised = [one for one in verdict.pack if one.revised and news.bears_on(one, claim.texts)]
    quotes = distinct([*best, *revised[:1]])
    return tuple(news.from_its_point(one, claim, EXCERPT) for one in quotes)


def _is_prose(citation: Citation) -> bool:
    return not (citation.is_row or citation.form == CLOSES_FORM or grid_of(citation))


def _is_of_a_guide(check: Check) -> bool:
    try:
        nodes = tree.walk(parse(check.test))
    except BadInput:
        return False
    return any(isinstance(node, tree.Call) and node.function in GUIDANCE for node in nodes)


def _cautions(delta: Delta) -> tuple[str, ...]:
    verdict = delta.verdict
    is_plain = _is_unread(delta) or delta.claim.is_trigger or verdict.by is Judge.REVIEWER
    untested = () if is_plain else verdict.untested
    unsaid = [text for text in untested if not any(text == one.item for one in verdict.warnings)]
    return tuple(one.text for one in (*verdict.warnings, *map(caution.untested, unsaid)))
