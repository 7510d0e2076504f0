"""People who review cards at a person's pace, and how long they wait to see each click's effect."""

import asyncio
import random
import time
from dataclasses import dataclass, field

from core.runs.run import Run
from tests.fakes.slack.person import Person
from tests.fakes.slack.server import FakeSlack
from tests.fakes.slack.workspace import Message

READING_SECONDS = (5, 15)
"""A card is meant to take ten."""
REST = "Approve the rest"
_REJECTS, _APPROVES_THE_REST = 0.2, 0.3
_PATIENCE = 900


def _values(message: Message, label: str) -> list[str]:
    """What its buttons of that name carry. Each begins with the run's id."""
    return [element["value"] for name, _, element in message.controls if name == label]


def _run_of(message: Message) -> str | None:
    """None if it has nothing left to decide."""
    values = (value for label in ("Approve", "Skip", REST) for value in _values(message, label))
    return next((value.split()[0] for value in values), None)


@dataclass
class Reviewers:
    slack: FakeSlack
    clicked: list[str] = field(default_factory=list)
    shown: list[float] = field(default_factory=list)
    """Seconds from each click until its button had gone from the message."""
    closed: list[float] = field(default_factory=list)
    """Seconds from a review's last click until its brief and all its cards showed that."""
    going_home: bool = False

    async def review(self, person: Person, channels: list[str]) -> None:
        """Work through one run after another."""
        chance = random.Random(person.id)
        async with asyncio.TaskGroup() as closing:
            taken: set[str | None] = {None}
            while not self.going_home:
                channel = chance.choice(channels)
                briefs = (m for m in self.slack.posted(channel) if REST in m.buttons)
                fresh = (m for m in briefs if _run_of(m) not in taken and "⏳" not in m.text)
                brief = next(fresh, None)
                if brief is None:
                    await asyncio.sleep(0.5)
                    continue
                taken.add(_run_of(brief))
                if last_click := await self._review_run(person, brief, chance):
                    closing.create_task(self._see_closed(brief, *last_click))

    def lost(self, runs: list[Run]) -> int:
        """How many clicks are not among the decisions."""
        by_id, lost = {run.id: run for run in runs}, 0
        for value in self.clicked:
            run_id, *choice = value.split()
            run = by_id[run_id]
            if choice:
                what, *lines = choice
                lost += any(run.delta(one.rpartition("@")[0]).decision != what for one in lines)
            else:
                lost += run.open
        return lost

    async def _review_run(
        self, person: Person, brief: Message, chance: random.Random
    ) -> tuple[str | None, float] | None:
        """Returns the run and the time of its last click, unless the day ended first."""
        run = _run_of(brief)
        while True:
            await asyncio.sleep(chance.uniform(*READING_SECONDS))
            cards = [m for m in self._open(brief.channel, run) if m is not brief]
            if self.going_home or not cards:
                return None
            card = chance.choice(cards)
            label = "Reject" if chance.random() < _REJECTS else "Approve"
            is_all_read = not any("Skip" in one.buttons for one in cards)
            if "Skip" in card.buttons:
                label = "Skip"
            elif is_all_read and chance.random() < _APPROVES_THE_REST:
                card, label = brief, REST
            is_last = label == REST or (cards == [card] and card.buttons.count(label) == 1)
            started = await self._click(person, card, label)
            if is_last:
                return run, started

    async def _click(self, person: Person, message: Message, label: str) -> float:
        value, started = _values(message, label)[0], time.monotonic()
        self.clicked.append(value)
        await person.click(message, label)
        await self.slack.wait_for(lambda: value not in _values(message, label), _PATIENCE)
        self.shown.append(time.monotonic() - started)
        return started

    async def _see_closed(self, brief: Message, run: str | None, since: float) -> None:
        left = self._open(brief.channel, run)
        await self.slack.wait_for(
            lambda: not any(map(_run_of, left)) and "⏳" not in brief.text, _PATIENCE
        )
        self.closed.append(time.monotonic() - since)

    def _open(self, channel: str, run: str | None) -> list[Message]:
        return [message for message in self.slack.posted(channel) if _run_of(message) == run]
