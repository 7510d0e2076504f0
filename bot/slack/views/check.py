"""Everything that a check should have in its channel, as it stands now."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import chain

from bot.cards import worst_first
from bot.slack.blocks import is_user, section
from bot.slack.delivery.messages import Content, Message, Outgoing, Rank, Upload, Whisper
from bot.slack.views.card import card, repeats_card
from bot.slack.views.controls import controls, last_reviewer, standing
from bot.slack.views.evidence import evidence
from bot.slack.views.reading import reading_list, reading_pages
from bot.slack.views.summary import summary
from core.clock import now
from core.runs.delta import Delta, Showing
from core.runs.run import Run, RunState

REPEATS_A_CARD = 8

PROGRESS_SECONDS = 1.0
_JUST_ENDED = timedelta(minutes=10)
_REVIEWED = (RunState.COMMITTED, RunState.UNCHANGED, RunState.VERSION_CONFLICT)


def run_key(run_id: str, *parts: str) -> str:
    """The outbox key of one of a run's messages. With no parts, that of its first."""
    return " ".join(["run", run_id, *parts])


def reading_key(run_id: str, page: int) -> str:
    return run_key(run_id, "reading", str(page))


def subject_of(key: str) -> tuple[str | None, str | None]:
    """The run and the claim that the message with this key is about."""
    match key.split():
        case ["run", run_id, "card", claim]:
            return run_id, claim
        case ["run", run_id, *_]:
            return run_id, None
    return None, None


def draw_check(run: Run, channel: str) -> Iterator[Outgoing]:
    def post(key: str, content: Content, keep: bool) -> Message:
        rank = Rank.WATCHED if run.background else Rank.CARD
        owner = run.requested_by if is_user(run.requested_by) else None
        return Message(key=key, channel=channel, rank=rank, owner=owner, keep=keep, **dict(content))

    def thread(parent: Message, delta: Delta, *again: str) -> Iterator[Outgoing]:
        if delta.retrieved:
            key = run_key(run.id, "evidence", delta.claim.id, *again)
            reply = post(key, evidence(run, delta), False)
            yield reply.but(parent=parent.key, rank=Rank.EVIDENCE, keep=parent.keep)
            if delta.verdict.figure and (again or not delta.is_listed):
                yield _chart(run, delta, parent).but(after=key)

    has_findings = run.alarms or any(delta.showing for delta in run.deltas)
    if run.background and run.state is RunState.RUNNING and not has_findings:
        return  # Slack notifies of a message's first text only, so that has to say what broke.
    first = post(run_key(run.id), summary(run), run.open or bool(controls(run)))
    is_running = run.state is RunState.RUNNING
    is_counting_down = run.open and any(delta.decided for delta in run.deltas)
    yield first.but(delay=PROGRESS_SECONDS * is_running, minor=is_running or is_counting_down)
    threads: list[Iterator[Outgoing]] = []
    for delta in worst_first(run.deltas):
        if _has_own_card(delta):
            key = run_key(run.id, "card", delta.claim.id)
            yield (message := post(key, card(run, delta), delta in run.pending))
            # A corrected line has a reply already, under the message that it shared.
            threads.append(thread(message, delta, *["corrected"] * delta.is_listed))
    for key, content, deltas in _shared(run):
        yield (message := post(key, content, run.open and any(d.pending for d in deltas)))
        threads += [thread(message, delta) for delta in deltas]
    # Last, so that the publisher can send the cards before these are drawn.
    yield from chain(*threads)
    yield from _closing_word(run, channel)


def _has_own_card(delta: Delta) -> bool:
    if delta.showing is Showing.READING:
        return not delta.is_listed
    return delta.showing in (Showing.CHANGE, Showing.PROGRESS)


def _shared(run: Run) -> Iterator[tuple[str, Content, Sequence[Delta]]]:
    """The messages that hold several lines: each one's key and content, and the lines in it."""
    # The order of the lines to read is known only once all of them are.
    pages = [] if run.state is RunState.RUNNING else reading_pages(run)
    for number, deltas in enumerate(pages):
        content = reading_list(run, deltas, continued=number > 0)
        yield reading_key(run.id, number), content, deltas
    for number, deltas in enumerate(_repeats(run)):
        yield run_key(run.id, "repeats", str(number)), repeats_card(run, deltas), deltas


def _repeats(run: Run) -> list[list[Delta]]:
    repeats = [delta for delta in run.deltas if delta.showing is Showing.REPEAT]
    return [repeats[n : n + REPEATS_A_CARD] for n in range(0, len(repeats), REPEATS_A_CARD)]


def _chart(run: Run, delta: Delta, parent: Message) -> Upload:
    return Upload(
        key=run_key(run.id, "chart", delta.claim.id, str(delta.revision)),
        channel=parent.channel,
        parent=parent.key,
        owner=parent.owner,
        promised=False,
        name=f"{delta.claim.id}.png",
        title=delta.claim.text,
        recipe=("run_chart", run.id, delta.claim.id),
        keep=parent.keep,
    )


def _closing_word(run: Run, channel: str) -> Iterator[Whisper]:
    """Tell the last reviewer how the run ended, since its summary has scrolled away."""
    user = last_reviewer(run)
    fresh = run.ended_at and now() - run.ended_at < _JUST_ENDED
    if user and fresh and run.state in _REVIEWED and not run.replaced_by:
        blocks = [section(standing(run)), *controls(run)]
        yield Whisper(key=run_key(run.id, "ended"), user=user, channel=channel, blocks=blocks)
