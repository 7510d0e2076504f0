"""A note to each channel once a week: what needs a look before the next filing does."""

import re
from calendar import SATURDAY
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, timedelta

from core.desk.watch.digest import DIGEST_TIME
from core.desk.watch.reminders import WEEKLY_AFTER_DAYS, how_long_waiting
from core.history.calendar import next_results
from core.runs.delta import Decision
from core.runs.notice import Line, Notice, NoticeKind
from core.runs.run import Run, RunKind
from core.store.store import Store
from core.store.watches import WatchStore
from core.text.periods import fiscal_label
from core.theses.holding import Holding
from core.theses.note import Note
from core.theses.thesis import Claim, Status
from core.theses.version import Version
from core.theses.watch import LineKind
from core.verdicts.verdict import Pace, Progress, Reason, Verdict
from core.workflows.visible import Visible, visible_in

NEAR = 0.15
"""A falsifier is near within this share of its figure."""
SOON = timedelta(days=14)

_WAITING = "Still waiting for a decision"
_NEAR = "Near its falsifier"
_TARGETS = "Behind pace, or due"
_SOON = "Reporting soon (estimated from past filing dates)"
_YOURS = "Yours to watch, and not looked at this quarter"
_HEADINGS = (_WAITING, _NEAR, _TARGETS, _SOON, _YOURS)
_PERIOD = re.compile(r"(Q[1-4]|H[12]|9M|FY) (\d{4})")
_LAST_QUARTER = {"Q1": 1, "Q2": 2, "H1": 2, "Q3": 3, "9M": 3, "Q4": 4, "H2": 4, "FY": 4}


async def post_weekly_notes(store: Store, at: datetime) -> None:
    """On Monday with the digest or, after downtime, on a later weekday of the same week."""
    at = at.astimezone(UTC)
    monday = at.date() - timedelta(days=at.weekday())
    is_due = at.weekday() < SATURDAY and at >= datetime.combine(monday, DIGEST_TIME)
    if not is_due or await store.notices.has_week(monday):
        return
    # A transaction for each channel, so that people's requests wait for one at most.
    for channel in sorted(await store.channels.in_use()):
        async with store.transaction():
            if (notice := await _note(store, channel, at, monday)).lines:
                await store.notices.add(notice)
    await store.notices.end_week(monday)


async def _note(store: Store, channel: str, at: datetime, monday: date) -> Notice:
    visible = await visible_in(store, channel)
    said: dict[str, list[str]] = defaultdict(list)
    used: list[Run] = []
    for brief in map(visible.brief, await store.runs.briefs(only_open=True)):
        days = (at - brief.created_at).days
        if brief.channel == channel and brief.pending and days >= WEEKLY_AFTER_DAYS:
            used.append(run := visible.run(await store.runs.get(brief.id)))
            said[_WAITING].append(f"{how_long_waiting(brief, days)} (run {run.id}){_red(run)}")
    for holding in await store.theses.in_channel(channel):
        if not holding.archived:
            runs = [visible.run(run) for run in await store.runs.of_thesis(holding.id)]
            runs = [run for run in runs if run.kind is RunKind.CHECK and not run.abandoned]
            used += runs
            for heading, texts in (await _of_thesis(visible, holding, runs, at.date())).items():
                said[heading] += (f"{holding.ticker}: {text}" for text in texts)
    return Notice(
        key=f"weekly {channel} {monday}",
        kind=NoticeKind.WEEKLY,
        channel=channel,
        title=f"The week of {monday:%B} {monday.day}",
        lines=tuple(
            Line(text=text, heading=heading)
            for heading in _HEADINGS
            for text in dict.fromkeys(said[heading])
        ),
        drawn_from=tuple(run.id for run in used),
    )


async def _of_thesis(
    visible: Visible, holding: Holding, runs: Sequence[Run], today: date
) -> dict[str, list[str]]:
    store, holding = visible.store, visible.holding(holding)
    notes = [
        one
        for one in await store.notes.of_thesis(holding.id)
        if all(map(one.is_for, visible.readers))
    ]
    reported = await WatchStore(store.db).results_days(holding.id)
    held = await visible.filings_of(holding.ticker, holding.id)
    reported += [
        one.filed for one in held if one.filed and one.is_periodic and not one.is_amendment
    ]
    day = next_results(reported, today)
    latest = [(line, found) for line in holding.thesis.lines if (found := _latest(line, runs))]
    return {
        _NEAR: [text for pair in latest for text in _near(*pair)],
        _TARGETS: [text for pair in latest if (text := _target(*pair))],
        _SOON: [f"around {day:%B} {day.day}"] if day and day - today <= SOON else [],
        _YOURS: list(_unattended(holding.head, notes, today)),
    }


def _red(run: Run) -> str:
    red = [d for d in run.deltas if d.verdict.status is Status.POSSIBLY_INVALIDATED]
    texts = [
        f"“{d.claim.text}”" for d in red if d.decision in (Decision.PENDING, Decision.APPROVED)
    ]
    return f". Red: {', '.join(texts)}" if texts and not run.memo else ""


def _latest(line: Claim, runs: Sequence[Run]) -> Verdict | None:
    """Its verdict on the latest figures, reviewed or not, unless somebody rejected that."""
    dated = [
        (max(figure.period_end for figure in figures), number, delta.verdict)
        for number, run in enumerate(runs)
        for delta in run.deltas
        if delta.claim.texts == line.texts and delta.decision is not Decision.REJECTED
        if (figures := [o.figure for o in (*delta.verdict.checks, delta.verdict.progress) if o])
    ]
    return max(dated)[2] if dated else None


def _near(line: Claim, verdict: Verdict) -> Iterator[str]:
    for check in () if verdict.status.met else verdict.checks:
        if check.nearness is not None and check.nearness <= NEAR and check.room:
            wrong_if = line.texts[line.places.index(check.falsifier)]
            level = f"{check.figure.shown} in {check.figure.period_label}"
            yield f"“{wrong_if}” is {check.room} away, at {level}"


def _target(line: Claim, verdict: Verdict) -> str | None:
    """What to say of a target that is behind pace, or about to be due."""
    if (progress := verdict.progress) is None or verdict.reason is not Reason.NOT_DUE:
        return None
    news = ["behind pace"] * (progress.pace is Pace.BEHIND)
    news += [f"due with the next report ({fiscal_label(progress.due or '')})"] * _is_due(progress)
    level = f"{progress.figure.shown} in {progress.figure.period_label}"
    return f"“{line.text}” is {' and '.join(news)}, at {level}" if news else None


def _is_due(progress: Progress) -> bool:
    """Whether its period ends a quarter after the one that was last reported."""
    found = (_PERIOD.fullmatch(period or "") for period in (progress.figure.period, progress.due))
    quarters = [int(one[2]) * 4 + _LAST_QUARTER[one[1]] for one in found if one]
    return len(quarters) == 2 and quarters[1] - quarters[0] <= 1


def _unattended(head: Version, notes: Sequence[Note], today: date) -> Iterator[str]:
    """The manual lines with no state set, and no note written, in this calendar quarter."""
    began = date(today.year, today.month - (today.month - 1) % 3, 1)
    for line in head.thesis.lines:
        watches = zip(line.texts, head.watches.of(line), strict=False)
        manual = [text for text, watch in watches if watch.kind is LineKind.MANUAL]
        looks = [one.created_at for one in notes if one.line == line.id]
        # Approving a claim's figure is no look at a manual falsifier of it.
        if (standing := head.standings.get(line.id)) and not standing.checks:
            looks.append(standing.decided_at)
        if all(look.date() < began for look in looks):
            yield from (f"“{text}”" for text in ([line.text] if line.manual else manual))
