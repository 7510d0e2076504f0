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
    prose,
    quoted,
    section,
    sections,
    unbroken,
)
from bot.slack.views.states import MARK, move
from bot.slack.views.thesis import title
from core.desk.replay import Backtest, Replay, Trial
from core.theses.changes import Change, Revision
from core.theses.holding import Holding
from core.theses.thesis import Status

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


def replay_blocks(holding: Holding, backtest: Backtest) -> list[Block]:
    blocks = [section(dotted(title(holding.thesis), "when it would have tripped"))]
    if not backtest.lines:
        return [*blocks, section("None of its lines is settled by arithmetic.")]
    blocks += [
        section(_line(one), "   ".join(map(_trial, one.trials)), escape(one.summary))
        for one in backtest.lines
    ]
    note = "Today's thesis, by arithmetic, on only what was public each time. Nothing was saved."
    return [*blocks, context(backtest.note and prose(backtest.note), note)]


def _line(replay: Replay) -> str:
    claim = replay.claim
    if replay.place:
        return f"Wrong if: {bold(claim.texts[replay.place], 300)}"
    return dotted(bold(claim.text, 300), "trigger" if claim.is_trigger else None)


def _trial(trial: Trial) -> str:
    check = trial.check
    tripped = Status.WEAKENED if check.falsifier is None else Status.POSSIBLY_INVALIDATED
    mark = MARK[tripped if trial.tripped else Status.SUPPORTED]
    return unbroken(escape(f"{mark} {check.figure.period_label}: {check.figure.shown}"))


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
