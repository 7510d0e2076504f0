"""Questions about the desk's own records: what is broken, and what it has noted."""

from collections.abc import Iterator, Sequence

from core.answers.findings import Findings
from core.desk.book import Position
from core.text.stems import terms
from core.text.wording import count, listed
from core.theses.note import Note

_MOST_LINES = 20


def states_asked(positions: Sequence[Position]) -> Findings:
    """Met triggers and failing claims, with those that await review first."""
    lines = [line for position in positions for line in _troubles(position)]
    calm = [one.holding.id for one in positions if not (one.pending or one.troubled)]
    unchecked = [one.holding.id for one in positions if one.last_filing is None]
    if calm := [one for one in calm if one not in unchecked]:
        lines.append(f"No trigger is met and no claim is failing in {listed(calm)}.")
    if not positions:
        lines = ["There is no thesis on that company here."]
    found = Findings(_capped(lines))
    found.gaps += [f"Not checked against a filing yet: {listed(unchecked)}."] * bool(unchecked)
    return found


def notes_asked(topic: str, notes: Sequence[Note]) -> Findings:
    """Those with any of the topic's words, newest first."""
    wanted = set(terms(topic))
    lines = [
        f"The desk's note on {one.thesis}, {one.created_at:%b %d, %Y}: “{one.text}”"
        for one in sorted(notes, key=lambda one: one.created_at, reverse=True)
        if not wanted or wanted.intersection(terms(f"{one.text} {one.line or ''}"))
    ]
    about = f" about “{topic}”" if wanted else ""
    return Findings(_capped(lines) or [f"The desk has no note{about} that can be shown here."])


def _troubles(position: Position) -> Iterator[str]:
    holding = position.holding
    for one in position.pending:
        level = f" ({one.level})" if one.level else ""
        state = f"{one.line.noun} {one.state.label}, awaiting review"
        yield f"{holding.id}: {state}: {one.line.text.rstrip('.')}{level}."
    for line in position.troubled:
        state = f"{line.noun} {line.state(holding.head.status(line.id)).label}"
        yield f"{holding.id}: {state}: {line.text.rstrip('.')}."


def _capped(lines: list[str]) -> list[str]:
    more = len(lines[_MOST_LINES:])
    return [*lines[:_MOST_LINES], f"…and {count(more, 'more line')}."] if more else lines
