"""One thesis: its claims and triggers, where they stand, and how they are watched."""

from collections.abc import Sequence
from itertools import groupby

from bot.lines import Line, coverage, lines_of
from bot.slack.blocks import (
    Block,
    actions,
    bold,
    button,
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
    unbroken,
)
from bot.slack.intake.request import is_direct
from bot.slack.views.notes import note_blocks
from bot.slack.views.states import MARK, named, tally
from core.desk.replay import Backtest
from core.runs.breach import Breach
from core.theses.holding import Holding
from core.theses.note import Note, notes_on
from core.theses.thesis import Claim, Thesis
from core.theses.version import Standing, Version


def thesis_blocks(
    holding: Holding, version: Version, notes: Sequence[Note] = (), pending: Sequence[Breach] = ()
) -> list[Block]:
    breaches = {one.line.id: one for one in pending}
    blocks = [section(title(version.thesis), _with_pending(version, pending))]
    blocks += note_blocks(notes_on(notes, version.thesis, None))
    may_pick = version.number == holding.head.number and not holding.archived
    for claim in version.thesis.lines:
        state, standing = version.state(claim), version.standings.get(claim.id)
        heading = dotted(f"{MARK[state]} {bold(claim.text, 2000)}", named(state))
        if breach := breaches.get(claim.id):
            heading = f"{pending_line(breach, 2000)}\nAs last reviewed: {named(state)}"
        because = f"\nBecause: {escape(claim.rationale, 400)}" if claim.rationale else ""
        blocks += _watched(version, claim, heading + because, Backtest(), may_pick=may_pick)
        blocks += [context(basis(standing))] if standing else []
        blocks += note_blocks(notes_on(notes, version.thesis, claim.id))
    blocks += _coverage(version)
    levels = version.thesis.levels
    prices = [f"{name} {price:,g}" for name, price in levels or () if price is not None]
    made = f"{person(version.author)}, {day(version.created_at)}"
    facts = dotted(
        f"Version {version.number} of {holding.head.number}, by {made}",
        f"your levels: {', '.join(prices)}" if prices else None,
        home_of(holding),
        "watched" if holding.watched else None,
        "archived" if holding.archived else None,
    )
    blocks += _groups(version, may_pick=may_pick)
    return [*blocks, context(facts), *([] if holding.archived else [_next_steps(holding)])]


def saved_blocks(holding: Holding, warnings: Sequence[str], backtest: Backtest) -> list[Block]:
    head = holding.head
    saved = f"{person(head.author)} saved version {head.number} of {bold(holding.id)}."
    blocks = [section(title(holding.thesis), saved)]
    for claim in head.thesis.lines:
        text = f"{MARK[head.state(claim)]} {bold(claim.text, 500)}"
        heading = dotted(text, "trigger" if claim.is_trigger else None)
        blocks += _watched(head, claim, heading, backtest, may_pick=True)
    cautions = sections(f"⚠️ {prose(one)}" for one in warnings)
    note = [context(prose(backtest.note))] if backtest.note else []
    return [*blocks, *_coverage(head), *note, *cautions, _next_steps(holding)]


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


def pending_line(breach: Breach, longest: int) -> str:
    return dotted(
        f"{MARK[breach.state]} {bold(f'Pending, {named(breach.state)}:')} "
        + escape(breach.line.text, longest),
        breach.level and unbroken(escape(breach.level, 80)),
    )


def _with_pending(version: Version, pending: Sequence[Breach]) -> str:
    """A line with a breach pending never counts as green."""
    breached = {one.line.id for one in pending}
    rest = tally(version.state(one) for one in version.thesis.lines if one.id not in breached)
    return dotted(f"Pending: {tally(one.state for one in pending)}" if pending else None, rest)


def basis(standing: Standing) -> str:
    """The figure, the filing and the person behind a claim's state."""
    figure = standing.checks[0].figure if standing.checks else None
    return dotted(
        escape(f"{figure.shown} in {figure.period_label}") if figure else None,
        link(standing.filing.url, standing.filing.title),
        f"approved by {person(standing.decided_by)}, {day(standing.decided_at)}",
    )


def home_of(holding: Holding) -> str | None:
    return place_name(holding.channel) if holding.channel else None


def place_name(channel: str | None) -> str:
    return f"<#{channel}>" if channel and not is_direct(channel) else "your direct messages"


def _state(version: Version, claim: Claim) -> str:
    state = version.state(claim)
    return f"{MARK[state]} {escape(claim.text, 300)}  ·  *{named(state)}*"


def _watched(
    version: Version, claim: Claim, heading: str, backtest: Backtest, *, may_pick: bool
) -> list[Block]:
    """A claim and its falsifiers. One that was not read stands alone, beside its button."""

    def said(line: Line) -> str:
        text = f"Wrong if: {escape(line.text, 500)}" if line.place else heading
        how = f"\n↳ {escape(line.how, 500)}" if line.how else ""
        met = "\n🔴 *Already met,* on today's figure." * line.is_met
        past = backtest.of(claim, line.place)
        return text + how + met + (f"\n↳ {escape(past, 500)}" if past else "")

    blocks = []
    for is_unread, lines in groupby(lines_of(version, claim), lambda n: may_pick and n.is_unread):
        if not is_unread:
            blocks += sections(map(said, lines))
            continue
        for line in lines:
            pick = button("Pick a test", "pick", f"{version.thesis.id} {claim.id} {line.place}")
            if line.watch and (group := line.watch.group):
                pick = button("Name them", "group", f"{version.thesis.id} {group}")
            blocks.append(section(said(line), accessory=pick))
    return blocks


def _groups(version: Version, *, may_pick: bool) -> list[Block]:
    thesis = version.thesis
    return [
        section(
            f"{bold(name, 80)}: {escape(', '.join(members), 300)}",
            accessory=button("Change", "group", f"{thesis.id} {name}") if may_pick else None,
        )
        for name, members in thesis.groups.items()
    ]


def _coverage(version: Version) -> list[Block]:
    covered, filing = coverage(version), version.watches.filing
    source = (
        f"Today's figures are from the {link(filing.url, filing.title)}."
        if filing
        else "No filing is held yet, so today's figures are not shown."
    )
    return [section(bold(covered), source)] if covered else []


def _next_steps(holding: Holding) -> Block:
    return actions(
        command_button("Check", f"check {holding.id}", "primary"),
        command_button("Edit", f"edit {holding.id}"),
        command_button("History", f"history {holding.id}"),
        None if holding.watched else command_button("Watch", f"watch {holding.id}"),
    )
