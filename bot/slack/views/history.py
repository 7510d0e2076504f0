"""A thesis's versions, and what its claims would have said of past filings."""

from collections.abc import Sequence

from bot.slack.blocks import (
    Block,
    actions,
    bold,
    command_button,
    context,
    day,
    divider,
    dotted,
    escape,
    link,
    person,
    quoted,
    section,
    sections,
    unbroken,
)
from bot.slack.views.states import MARK, move
from bot.slack.views.thesis import title
from core.desk.history import Replay, first_reports
from core.theses.changes import Change, Revision
from core.theses.holding import Holding

_VERSIONS = 12


def history_blocks(holding: Holding, revisions: Sequence[Revision]) -> list[Block]:
    blocks = [section(dotted(title(holding.thesis), "history, newest first"))]
    for revision in reversed(revisions[-_VERSIONS:]):
        version = revision.version
        verb = "reviewed" if version.run else "written" if version.number == 1 else "edited"
        by = f"{verb} by {person(version.author)}, {day(version.created_at)}"
        heading = dotted(f"*Version {version.number}*", by)
        changes = [_change(change) for change in revision.changes] or ["Its title or levels."]
        withdrawn = [
            f"🗑️ A source was withdrawn by {person(one.by)}, {day(one.at)}."
            for one in revision.withdrawals
        ]
        blocks += [divider(), *sections([heading, *changes, *withdrawn])]
    if earlier := len(revisions[:-_VERSIONS]):
        show = f"`/thesis show {escape(holding.id)} {earlier}`"
        blocks.append(context(f"For earlier versions, use {show}, or `/thesis export`."))
    return [
        *blocks,
        context("The thread gets a chart of each figure that the filings held can give."),
        actions(command_button("Load past filings", f"replay {holding.id}")),
    ]


def replay_blocks(holding: Holding, replays: Sequence[Replay]) -> list[Block]:
    blocks = [section(dotted(title(holding.thesis), "when it would have tripped"))]
    if not replays:
        return [*blocks, section("No filing that is held settles one of its lines by arithmetic.")]
    for claim in holding.thesis.lines:
        found = first_reports(replays, claim.id)
        if not found:
            continue
        series = "   ".join(
            unbroken(escape(f"{MARK[verdict.status]} {figure.period_label}: {figure.shown}"))
            for _, verdict in found
            if (figure := verdict.figure)
        )
        trips = [link(filing.url, filing.title) for filing, verdict in found if verdict.falsifier]
        tripped = f"*Tripped* by the {', '.join(trips)}" if trips else "Never tripped"
        name = dotted(bold(claim.text, 300), "trigger" if claim.is_trigger else None)
        blocks.append(section(name, series, tripped))
    note = "Today's thesis, by arithmetic, on only what was public each time. Nothing was saved."
    return [*blocks, context(note)]


def _change(change: Change) -> str:
    claim, standing = escape(change.claim.text, 200), change.standing
    if standing is None:
        return f"• {change.kind.capitalize()}{' trigger' * change.claim.is_trigger}: {claim}"
    before, after = map(change.claim.state, (change.before, change.after))
    line = f"{MARK[after]} {claim}  ·  {move(before, after)}"
    figure = standing.checks[0].figure if standing.checks else None
    cited = standing.citations[0] if standing.citations else None
    shown = f"{figure.period_label}: {figure.working}" if figure else cited.quote if cited else ""
    evidence = dotted(
        escape(" ".join(shown.split()), 240),
        link(standing.filing.url, standing.filing.title),
        f"approved by {person(standing.decided_by)}",
    )
    return f"{line}\n{quoted(evidence)}"
