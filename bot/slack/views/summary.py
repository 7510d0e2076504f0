"""The message above a run's cards: its progress, then its findings, then how it ended."""

from bot.cards import behind_pace, state_of, why_unknown, yours_to_watch
from bot.lines import KINDS
from bot.slack.blocks import (
    Block,
    bold,
    context,
    dotted,
    escape,
    link,
    overflow,
    person,
    prose,
    section,
)
from bot.slack.delivery.messages import Content
from bot.slack.views.card import filings_of, level, outcome, state_options
from bot.slack.views.citations import source
from bot.slack.views.controls import controls, standing
from bot.slack.views.states import MARK, named, tally
from core.runs.delta import Delta, Showing
from core.runs.run import Run
from core.theses.thesis import Status, TriggerState

_MOST_LINES = 12


def summary(run: Run) -> Content:
    filing = run.filing
    checked = link(filing.url, filing.title) if filing else None
    title = dotted(bold(run.ticker), checked)
    states = tally(state_of(delta) for delta in run.deltas if delta.showing)
    blocks = [section(title, escape(run.title, 300) if run.title != run.ticker else None, states)]
    warnings = [f"⚠️ {prose(warning)}" for warning in run.warnings]
    parts = (warnings, _alarms(run), _news(run), _unsettled(run))
    blocks += [section(*lines) for lines in parts if lines]
    blocks += [*_yours(run), section(standing(run)), *controls(run)]
    asked = "from EDGAR" if run.background else f"asked by {person(run.requested_by)}"
    against = run.baselines and f"compared with the {escape(run.baselines[0].title, 80)}"
    blocks.append(context(dotted(f"Run `{run.id}`", asked, against or None)))
    name = escape(filing.title, 80) if filing else None
    met = tally(state_of(delta) for delta in _met_triggers(run))
    told = dotted(bold(run.ticker), name, met, *dict.fromkeys(one.title for one in run.alarms))
    return Content(blocks=blocks, text=f"{told}\n{standing(run)}")


def _met_triggers(run: Run) -> list[Delta]:
    return [d for d in run.deltas if d.showing and state_of(d) is TriggerState.MET]


def _alarms(run: Run) -> list[str]:
    """The triggers that are met, the grave events, then the targets that are behind."""
    met = [
        dotted(
            f"{MARK[TriggerState.MET]} *Trigger met:* {escape(delta.claim.text, 160)}",
            level(delta.verdict.figure),
        )
        for delta in _met_triggers(run)
    ]
    behind = [
        f"⚠️ *Behind pace:* “{escape(claim.text, 160)}”. {escape(progress.working or '', 200)}"
        for claim, progress in behind_pace(run.deltas)
    ]
    grave = [f"🚨 *{one.title}:* “{escape(one.citation.quote, 400)}”" for one in run.alarms]
    return _capped([*met, *grave, *behind])


def _news(run: Run) -> list[str]:
    from core.guidance.wording import news_of

    claims = {delta.claim.id: f"“{escape(delta.claim.text, 90)}”" for delta in run.deltas}
    lines = [
        f"• {escape(sentence, 300)} It bears on {claims[claim]}"
        for claim, sentence in run.no_longer_reported.items()
    ]
    lines += [f"• {escape(line, 200)}" for line in news_of(run.guidance)]
    risks: dict[str, list[str]] = {}
    for risk in run.risk_changes:
        where = source(risk.citation, filings_of(run))
        change = f"• Risk factor {risk.kind}: {bold(risk.title, 200)} ({where})"
        risks.setdefault(change, []).append(claims[risk.claim])
    lines += [f"{change}. It bears on {' and '.join(on[:3])}" for change, on in risks.items()]
    return ["*What is new*", *_capped(lines)] if lines else []


def _unsettled(run: Run) -> list[str]:
    lines = [
        _line(run, delta, why_unknown(delta.verdict))
        for delta in run.deltas
        if delta.showing is Showing.LINE and not delta.yours
    ]
    return ["*Not settled by this filing*", *_capped(lines)] if lines else []


def _yours(run: Run) -> list[Block]:
    """The lines that no filing settles, each with a menu that sets its state."""
    blocks = []
    for delta in run.deltas:
        if delta.yours and delta.showing is Showing.LINE:
            is_settable = not (delta.decided or run.abandoned)
            menu = overflow("decide:one", state_options(run, delta)) if is_settable else None
            blocks.append(section(_line(run, delta, KINDS[delta.yours]), accessory=menu))
    more = [context(f"…and {len(blocks) - _MOST_LINES} more")] if blocks[_MOST_LINES:] else []
    heading = section(f"*{yours_to_watch(len(blocks))}*")
    return [heading, *blocks[:_MOST_LINES], *more] if blocks else []


def _line(run: Run, delta: Delta, why: str) -> str:
    claim, is_reviewed = delta.claim, delta.before is not Status.UNKNOWN
    text = f"{MARK[state_of(delta)]} {escape(claim.text, 160)}"
    if delta.decided:
        return dotted(text, outcome(run, delta))
    stays = f"last reviewed as {claim.state(delta.before).label}"
    trigger = named(state_of(delta)) if claim.is_trigger else None
    return dotted(text, trigger, f"_{why}_", stays if delta.yours and is_reviewed else None)


def _capped(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_LINES
    return [*lines[:_MOST_LINES], f"…and {more} more"] if more > 1 else lines
