"""Prometheus metrics. They follow the stored events, so the terminal's runs count too."""

import asyncio
from contextlib import suppress

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)

from bot.slack.app import SlackBot
from core.desk.desk import Desk
from core.errors import StoreFailure
from core.runs.run import Run, RunState
from core.verdicts.model.gates import Gate

_STEP_BUCKETS = (0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120)
_FOLLOW_SECONDS = 10


class Metrics:
    def __init__(self, desk: Desk, slack: SlackBot | None) -> None:
        self._feed = desk.feed
        self._upkeep = desk.upkeep
        self._slack = slack
        self._last: int | None = None
        self._counted: dict[Counter, float] = {}
        self._turn = asyncio.Lock()
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def counter(name: str, about: str, *labels: str) -> Counter:
            return Counter(f"thesis_{name}", about, labels, registry=registry)

        self._steps = Histogram(
            "thesis_step_seconds",
            "Time in each step of a run",
            ["step"],
            buckets=_STEP_BUCKETS,
            registry=registry,
        )
        self._queue = Gauge("thesis_queue_depth", "Work waiting", ["queue"], registry=registry)
        self._states = counter("runs", "Runs that reached each state", "state")
        self._verdicts = counter("verdicts", "Verdicts proposed", "status", "by")
        self._calls = counter("model_calls", "This server's requests to the model")
        self._tokens = counter("model_tokens", "This server's tokens", "kind")
        self._gates = counter("gate_downgrades", "Model verdicts that a gate set aside", "gate")
        self._slack_errors = counter("slack_errors", "Calls to Slack that failed", "error")
        for gate in Gate:
            self._gates.labels(gate.value)

    async def follow(self) -> None:
        """Count new events until cancelled, so that a scrape never has much to catch up on."""
        while True:
            with suppress(StoreFailure):
                await self._catch_up()
            await asyncio.sleep(_FOLLOW_SECONDS)

    async def exposition(self) -> bytes:
        await self._catch_up()
        self._queue.labels("runs").set(await self._upkeep.queued_runs())
        self._queue.labels("slack").set(await self._slack.queue_depth() if self._slack else 0)
        for error, total in self._slack.errors.items() if self._slack else ():
            self._raise_to(self._slack_errors.labels(error), total)
        spent = self._upkeep.model_usage
        self._raise_to(self._calls, spent.calls)
        self._raise_to(self._tokens.labels("prompt"), spent.prompt_tokens)
        self._raise_to(self._tokens.labels("completion"), spent.completion_tokens)
        return generate_latest(self._registry)

    async def _catch_up(self) -> None:
        async with self._turn:
            if self._last is None:
                self._last = await self._feed.last_event()
            for event in await self._feed.events(after=self._last):
                if event.kind == RunState.AWAITING_REVIEW:
                    self._observe(await self._feed.run(event.run))
                if event.kind in tuple(RunState):
                    self._states.labels(event.kind).inc()
                self._last = event.id

    def _observe(self, run: Run) -> None:
        for step, seconds in run.timings.items():
            self._steps.labels(step).observe(seconds)
        for delta in run.deltas:
            verdict = delta.overruled or delta.verdict
            self._verdicts.labels(verdict.status.value, verdict.by or "none").inc()
            if verdict.gate:
                self._gates.labels(verdict.gate).inc()

    def _raise_to(self, counter: Counter, total: float) -> None:
        """Mirror a total that another part keeps."""
        counter.inc(total - self._counted.get(counter, 0))
        self._counted[counter] = total
