"""The brief: the message above a run's cards, with its progress, its findings and how it ended."""

from bot.brief import Brief, Headline, Item, Tone, brief_of
from bot.cards import state_of
from bot.slack.blocks import (
    Block,
    bold,
    capped,
    context,
    dotted,
    escape,
    link,
    option,
    person,
    prose,
    section,
    select,
    table,
)
from bot.slack.delivery.messages import Content
from bot.slack.views.card import outcome, state_options
from bot.slack.views.citations import source
from bot.slack.views.controls import controls, standing
from bot.slack.views.states import MARK, tally
from core.runs.delta import Delta
from core.runs.run import Run
from core.theses.thesis import Status

_MOST_HEADLINES = 8
_MOST_NAMED = 6
_MOST_NOTIFIED = 3
_MARK = {
    Tone.BROKEN: MARK[Status.POSSIBLY_INVALIDATED],
    Tone.GRAVE: "🚨",
    Tone.LEVEL: "🔔",
    Tone.WEAKENED: MARK[Status.WEAKENED],
    Tone.BEHIND: "📉",
}


def summary(run: Run) -> Content:
    said, filing = brief_of(run, "/thesis"), run.filing
    title = dotted(bold(run.ticker), link(filing.url, filing.title) if filing else None)
    blocks = [section(title, tally(state_of(delta) for delta in run.deltas if delta.showing))]
    headlines = capped([_headline(one) for one in said.headlines], _MOST_HEADLINES)
    warnings = [f"⚠️ {prose(warning)}" for warning in run.warnings]
    blocks += [section(*lines) for lines in (headlines, warnings) if lines]
    blocks += [table(said.table)] if said.table else []
    blocks += [*_news(run, said), *_left_to_people(run, said)]
    blocks += [section(standing(run)), *controls(run), _small_print(run, said)]
    return Content(blocks=blocks, text=_notification(run, said))


def _notification(run: Run, said: Brief) -> str:
    """What broke comes first, since a lock screen shows only the first hundred characters."""
    name = escape(run.filing.title, 80) if run.filing else None
    told = capped([_headline(one, 120) for one in said.headlines], _MOST_NOTIFIED)
    if not told:
        states = tally(state_of(delta) for delta in run.deltas if delta.showing)
        return f"{dotted(bold(run.ticker), name, states)}\n{standing(run)}"
    return "\n".join([f"{bold(run.ticker)} {told[0]}", *told[1:], dotted(name, standing(run))])


def _headline(one: Headline, limit: int = 300) -> str:
    figure = f": {escape(one.figure, 200)}" if one.figure else ""
    return f"{_MARK[one.tone]} {bold(f'{one.label}:')} {escape(one.text, limit)}{figure}"


def _news(run: Run, said: Brief) -> list[Block]:
    guidance = [_labelled(*line.partition(": ")[::2]) for line in said.guidance]
    blocks = [section(*guidance)] if guidance else []
    for item in said.news:
        blocks += [section(_labelled(item.label, item.text)), context(_provenance(run, item))]
    return blocks


def _labelled(label: str, text: str) -> str:
    return f"{bold(f'{label}:')} {escape(text, 240)}" if text else bold(label)


def _provenance(run: Run, item: Item) -> str:
    where = source(item.citation, run.sources) if item.citation else None
    if not where and run.baselines:
        where = link(run.baselines[0].url, run.baselines[0].title)
    lines = " and ".join(f"“{escape(text, 60)}”" for text in item.bears_on[:2])
    return dotted(where, lines and f"bears on {lines}")


def _left_to_people(run: Run, said: Brief) -> list[Block]:
    """How much is left to people, and the lines on which Thesis has nothing to say."""
    states = [] if run.abandoned else [o for d in said.yours for o in _state_options(run, d)]
    picker = select("Set a state", "decide:state", states) if states else None
    blocks = [section(bold(" · ".join(said.to_do)), accessory=picker)] if said.to_do else []
    named = {
        "Thesis cannot watch": [_named(run, delta, _last_review(delta)) for delta in said.yours],
        "Not settled by this filing": [_named(run, *line) for line in said.unsettled],
    }
    lines = [f"{why}: {'; '.join(capped(its, _MOST_NAMED))}" for why, its in named.items() if its]
    return [*blocks, context(*lines)] if lines else blocks


def _state_options(run: Run, delta: Delta) -> list[Block]:
    """One menu serves all such lines, so each choice names its line."""
    return [
        option(f"{one['text']['text']}: {delta.claim.text}", one["value"])
        for one in ([] if delta.decided else state_options(run, delta))
    ]


def _last_review(delta: Delta) -> str | None:
    is_reviewed = delta.before is not Status.UNKNOWN
    return f"last reviewed as {delta.claim.state(delta.before).label}" if is_reviewed else None


def _named(run: Run, delta: Delta, note: str | None) -> str:
    note = outcome(run, delta) if delta.decided else note
    text = f"{'trigger ' * delta.claim.is_trigger}“{escape(delta.claim.text.rstrip('.'), 80)}”"
    return f"{text} ({note})" if note else text


def _small_print(run: Run, said: Brief) -> Block:
    asked = "from EDGAR" if run.background else f"asked by {person(run.requested_by)}"
    against = f"compared with the {escape(run.baselines[0].title, 80)}" if run.baselines else None
    title = escape(run.title, 100) if run.thesis != run.ticker.lower() else None
    about = dotted(title, f"Run `{run.id}`", asked, against, said.left_out)
    return context(*map(escape, said.levels), about)
