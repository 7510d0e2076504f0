"""The reply under a card: each condition tested, its working, and the passages in full."""

from bot.cards import card_of
from bot.slack.blocks import (
    MESSAGE_BLOCKS,
    MESSAGE_BYTES,
    Block,
    bold,
    context,
    escape,
    section,
    sections,
    size,
)
from bot.slack.delivery.messages import Content
from bot.slack.views.card import WARNING, named_and_worked
from bot.slack.views.citations import passages
from bot.slack.views.notes import latest_notes
from core.figures.figure import Check
from core.runs.delta import Delta
from core.runs.run import Run
from core.verdicts.verdict import Judge

_QUOTE = 2400
# The figures have decided, so only prose adds anything, as background.
_BESIDE_ARITHMETIC = 4
_ASK = "Ask about it here: mention Thesis, as in “why did the margin fall?”"


def evidence(run: Run, delta: Delta) -> Content:
    # The same after a reviewer sets the state, so that a click costs no second edit.
    verdict, filings = delta.overruled or delta.verdict, run.sources
    title = f"Evidence for {bold(delta.claim.text, 300)}"
    checks = {check.falsifier: check for check in verdict.checks}
    own = delta.claim.places[0]
    lines = [_tested(checks[own])] if own in checks else []
    for number, falsifier in enumerate(delta.claim.falsifiers):
        untested = " (not tested)" if falsifier.text in verdict.untested else ""
        lines.append(f"Wrong if: {escape(falsifier.text, 300)}{untested}")
        lines += [_tested(checks[number])] if number in checks else []
    blocks = [section(title, *lines), *sections(_workings(delta))]
    blocks += passages(verdict.citations, filings, _QUOTE)
    blocks += latest_notes(delta.desk_notes)
    rest = [one for one in verdict.pack if not any(one.within(c) for c in verdict.citations)]
    if verdict.by is Judge.ARITHMETIC:
        rest = [one for one in rest if not one.is_row][:_BESIDE_ARITHMETIC]
    heading: list[Block] = [section("*More that bears on it*")] if verdict.citations else []
    for citation in rest:
        more = [*heading, *passages([citation], filings, _QUOTE, tabled=False)]
        whole = [*blocks, *more, context(_ASK)]
        if len(whole) <= MESSAGE_BLOCKS and size(whole) <= MESSAGE_BYTES:
            blocks, heading = blocks + more, []
    return Content(blocks=[*blocks, context(_ASK)], text=title)


def _workings(delta: Delta) -> list[str]:
    """The arithmetic, and what its card left out or cut short."""
    said = card_of(delta.but(verdict=delta.overruled or delta.verdict))
    figures = [*([said.target.now] if said.target else []), *(w.figure for w in said.workings)]
    why = [escape(said.explanation, 1200)] if said.explanation else []
    cut = [f"⚠️ {escape(text, 600)}" for text in said.cautions if len(text) > WARNING]
    return [*dict.fromkeys(map(named_and_worked, figures)), *why, *cut]


def _tested(check: Check) -> str:
    words = ("holds", "missed") if check.falsifier is None else ("*met*", "not met")
    return f"↳ Read as: {escape(check.read_as, 300)}: {words[not check.holds]}"
