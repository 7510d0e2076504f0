"""One thesis: its claims, where they stand, and how they are read."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bot.slack.blocks import (
    Block,
    actions,
    bold,
    command_button,
    context,
    day,
    dotted,
    escape,
    link,
    person,
    prose,
    section,
    sections,
)
from bot.slack.intake.request import is_direct
from bot.slack.views.states import MARK, named, tally
from core.theses.holding import Holding
from core.theses.thesis import Claim, Thesis
from core.theses.version import Standing, Version
from core.theses.watch import Watch

if TYPE_CHECKING:
    from core.desk.drafts import Reading

_BY_READING = "judged by reading the passages"


def thesis_blocks(holding: Holding, version: Version) -> list[Block]:
    blocks = [section(title(version.thesis), states(version))]
    for claim in version.thesis.claims:
        status, standing = version.status(claim.id), version.standings.get(claim.id)
        blocks += [
            section(
                dotted(f"{MARK[status]} {bold(claim.text, 2000)}", status.label),
                claim.rationale and f"Because: {escape(claim.rationale, 400)}",
                *(f"Wrong if: {escape(one.text, 500)}" for one in claim.falsifiers),
            ),
            *([context(basis(standing))] if standing else []),
        ]
    levels = version.thesis.levels
    prices = [f"{name} {price:,g}" for name, price in levels or () if price is not None]
    made = f"{person(version.author)}, {day(version.created_at)}"
    facts = dotted(
        f"Version {version.number} of {holding.head.number}, by {made}",
        f"your levels: {', '.join(prices)}" if prices else None,
        home_of(holding),
        "watching EDGAR" if holding.watched else None,
        "archived" if holding.archived else None,
    )
    return [*blocks, context(facts), *([] if holding.archived else [_next_steps(holding)])]


def saved_blocks(
    holding: Holding, readings: Sequence["Reading"], warnings: Sequence[str]
) -> list[Block]:
    head = holding.head
    saved = f"{person(head.author)} saved version {head.number} of {bold(holding.id)}."
    blocks = [section(title(holding.thesis), saved)]
    for reading in readings:
        claim = reading.claim
        texts = [f"{MARK[head.status(claim.id)]} {bold(claim.text, 500)}"]
        texts += [f"Wrong if: {escape(falsifier.text, 300)}" for falsifier in claim.falsifiers]
        read = zip(texts, reading.lines, strict=True)
        blocks.append(section(*(f"{text}\n{_as(line)}" for text, line in read)))
    return [*blocks, *sections(f"⚠️ {prose(one)}" for one in warnings), _next_steps(holding)]


def claim_states(holding: Holding) -> list[Block]:
    head = holding.head
    return [
        section(title(holding.thesis), f"At version {head.number}, as your team reviewed it:"),
        *sections(_state(head, claim) for claim in head.thesis.lines),
    ]


def who_decides(holding: Holding) -> str:
    named = ", ".join(map(person, holding.reviewers))
    who = named or f"the members of {home_of(holding) or 'its channel'}"
    rule = f" Its author, {person(holding.author)}, cannot decide its cards."
    return f"The reviewers of {bold(holding.id)} are {who}." + (rule if holding.independent else "")


def title(thesis: Thesis) -> str:
    own_id = None if thesis.id == thesis.ticker.lower() else f"`{escape(thesis.id)}`"
    named = None if thesis.title == thesis.ticker else escape(thesis.title, 150)
    return dotted(bold(thesis.ticker), own_id, named)


def states(version: Version) -> str:
    return tally(version.states)


def basis(standing: Standing) -> str:
    """The figure, the filing and the person behind a claim's state."""
    figure = standing.checks[0].figure if standing.checks else None
    return dotted(
        escape(f"{figure.shown} in {figure.period_label}") if figure else None,
        link(standing.filing.url, standing.filing.title),
        f"approved by {person(standing.decided_by)}, {day(standing.decided_at)}",
    )


def home_of(holding: Holding) -> str | None:
    if holding.channel is None:
        return None
    return "your direct messages" if is_direct(holding.channel) else f"<#{holding.channel}>"


def _state(version: Version, claim: Claim) -> str:
    state = version.state(claim)
    return f"{MARK[state]} {escape(claim.text, 300)}  ·  *{named(state)}*"


def _as(line: Watch) -> str:
    if line.read_as:
        return f"↳ Read as: {escape(line.read_as, 300)}"
    return f"↳ _{_BY_READING}_: {escape(line.why or '', 200)}"


def _next_steps(holding: Holding) -> Block:
    return actions(
        command_button("Check", f"check {holding.id}", "primary"),
        command_button("Edit", f"edit {holding.id}"),
        command_button("History", f"history {holding.id}"),
        None if holding.watched else command_button("Watch EDGAR", f"watch {holding.id}"),
    )
