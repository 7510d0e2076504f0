"""A thesis as text: each line, where it stands, and how it is watched."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bot.lines import coverage, lines_of
from bot.terminal.output import COLOURS, say
from bot.terminal.views.notes import show_notes
from core.theses.note import Note, notes_on
from core.theses.thesis import Claim
from core.theses.version import Version

if TYPE_CHECKING:
    from core.desk.replay import Backtest


def show_thesis(
    version: Version, backtest: "Backtest | None" = None, notes: Sequence[Note] = ()
) -> None:
    """With where each line stands or, just after saving, with its backtest."""
    thesis = version.thesis
    if thesis.levels:
        say(" · ".join(f"{name} {price:,g}" for name, price in thesis.levels if price), dim=True)
    show_notes(notes_on(notes, thesis, None))
    for claim in thesis.lines:
        if backtest is None:
            _show_reviewed(version, claim)
            show_notes(notes_on(notes, thesis, claim.id))
        else:
            say(f"\n{'Trigger: ' * claim.is_trigger}{claim.text}  [{claim.id}]")
            show_watches(version, claim, backtest)
    if covered := coverage(version):
        say(f"\n{covered}", bold=True)
    if filing := version.watches.filing:
        say(f"Today's figures are from the {filing.title}.", dim=True)
    if backtest and backtest.note:
        say(backtest.note, dim=True)
    if any(line.is_unread for claim in thesis.lines for line in lines_of(version, claim)):
        say(f"`thesis pick {thesis.id} ID` gives a line a test, or leaves it to you.", dim=True)


def show_watches(version: Version, claim: Claim, backtest: "Backtest | None" = None) -> None:
    for line in lines_of(version, claim):
        if line.place:
            say(f"Wrong if: {line.text}", 2)
        if line.how:
            say(line.how, 4, dim=True)
        if line.is_met:
            say("Already met, on today's figure.", 4, fg="red")
        if past := backtest and backtest.of(claim, line.place):
            say(past, 4, dim=True)


def _show_reviewed(version: Version, claim: Claim) -> None:
    state, standing = version.state(claim), version.standings.get(claim.id)
    heading = f"{'trigger ' * claim.is_trigger}{state.label}: {claim.text}  [{claim.id}]"
    say(f"\n● {heading}", fg=COLOURS.get(state))
    if claim.rationale:
        say(f"Because: {claim.rationale}", 2)
    if claim.test:
        say(f"Test: {claim.test}", 2)
    show_watches(version, claim)
    if standing:
        say(standing.explanation, 2, dim=True)
        when = f"{standing.decided_at:%Y-%m-%d}"
        say(f"{standing.filing.title} · approved by {standing.decided_by}, {when}", 2, dim=True)
