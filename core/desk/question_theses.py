"""Questions about the desk's own records: what is broken, and what it has noted."""

import re
from collections.abc import Iterator, Sequence

from core.answers.findings import Findings
from core.desk.book import Position
from core.runs.breach import Breach
from core.text.stems import terms
from core.text.wording import count, listed
from core.theses.note import Note
from core.theses.thesis import Claim, Status

_MOST_LINES = 20
_ASKING = """trigger falsifier claim thesis met hit trip tripping fired breached broken red weakened
invalidated close near far room company quarter year"""


def states_asked(said: str, positions: Sequence[Position]) -> Findings:
    """The lines that it names, or else those met and failing, with any under review first."""
    if named := _named(said, positions):
        return Findings(_capped([_standing(*one) for one in named]))
    lines = [line for position in positions for line in _troubles(position)]
    calm = [one.holding.id for one in positions if not (one.pending or one.troubled)]
    unchecked = [one.holding.id for one in positions if one.last_filing is None]
    if calm := [one for one in calm if one not in unchecked]:
        lines.append(f"No trigger is met and no claim is failing in {listed(calm)}.")
    if not positions:
        lines = ["There is no thesis on that company here."]
    found = Findings(_capped(lines))
    found.gaps += [f"Not checked against a filing yet: {listed(unchecked)}."] * bool(unchecked)
    found.gaps += [
        f"Not settled, and so not known to hold: {count(number, 'line')} of {one.holding.id}."
        for one in positions[:_MOST_LINES]
        if one.last_filing and (number := _unsettled(one))
    ]
    return found


def _unsettled(position: Position) -> int:
    head = position.holding.head
    return sum(head.status(line.id) is Status.UNKNOWN for line in position.settled)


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


def _named(said: str, positions: Sequence[Position]) -> list[tuple[Position, Claim]]:
    """The lines with most of its words. If it asks how near they are, and names none, all."""
    wanted, is_of_triggers = set(terms(said)) - set(terms(_ASKING)), "trigger" in said.lower()
    lines = [(one, line) for one in positions for line in one.holding.thesis.lines]
    lines = [(one, line) for one, line in lines if line.is_trigger or not is_of_triggers]
    scores = [len(wanted.intersection(terms(" ".join(line.texts)))) for _, line in lines]
    is_wanted = any(scores) or re.search(r"(?i)\b(?:close|near|far|room)\b", said)
    return [
        one for one, score in zip(lines, scores, strict=True) if is_wanted and score == max(scores)
    ]


def _standing(position: Position, line: Claim) -> str:
    holding = position.holding
    if pending := [one for one in position.pending if one.line.id == line.id]:
        return _awaiting(holding.id, pending[0])
    standing = holding.head.standings.get(line.id)
    figures = [
        f" {one.figure.period_label}: {one.figure.shown}"
        + (f", with {room} of room." if (room := one.distance[0]) else ".")
        for one in (standing.checks[-1:] if standing else ())
    ]
    return "".join([_reviewed(position, line), *figures])


def _awaiting(thesis: str, breach: Breach) -> str:
    level = f" ({breach.level})" if breach.level else ""
    state = f"{breach.line.noun} {breach.state.label}, awaiting review"
    return f"{thesis}: {state}: {breach.line.text.rstrip('.')}{level}."


def _reviewed(position: Position, line: Claim) -> str:
    state = line.state(position.holding.head.status(line.id))
    return f"{position.holding.id}: {line.noun} {state.label}: {line.text.rstrip('.')}."


def _troubles(position: Position) -> Iterator[str]:
    yield from (_awaiting(position.holding.id, one) for one in position.pending)
    yield from (_reviewed(position, line) for line in position.troubled)


def _capped(lines: list[str]) -> list[str]:
    more = len(lines[_MOST_LINES:])
    return [*lines[:_MOST_LINES], f"…and {count(more, 'more line')}."] if more else lines
