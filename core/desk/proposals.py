"""What a request in plain words would do. Nothing changes until a person confirms it."""

import asyncio
import re
import shlex
from dataclasses import dataclass

from core.desk.intents import AddLine, Intent, Mark, PriceAlert
from core.desk.runs import Runs
from core.desk.theses import Saved, Theses
from core.errors import BadInput
from core.runs.delta import Delta
from core.runs.review import choices_of, decide
from core.runs.run import Run, RunKind
from core.text.wording import capital
from core.theses.access import Actor
from core.theses.holding import Holding
from core.theses.plain import one_line
from core.theses.thesis import Claim, State, Status, Thesis, status_of
from core.theses.validation import new_thesis

_FILLER = {"it", "this", "that", "the", "one", "claim", "trigger", "line", "on", "for", "in", "of"}
_FILLER |= {"a", "my", "our", "about", "card", "s"}


@dataclass(frozen=True, slots=True)
class NewLine:
    holding: Holding
    text: str
    is_trigger: bool

    @property
    def summary(self) -> str:
        noun, number = "trigger" if self.is_trigger else "claim", self.holding.head.number + 1
        return f"Add the {noun} “{self.text}” to {self.holding.id}, as version {number}."

    @property
    def caution(self) -> str | None:
        if self.holding.watched:
            return None
        return f"{self.holding.id} is not watched, so this is tested only when you run a check."

    @property
    def command(self) -> str:
        flags = ["--trigger"] * self.is_trigger + ["--"] * self.text.startswith("-")
        return shlex.join(["thesis", "append", self.holding.id, *flags, self.text])


@dataclass(frozen=True, slots=True)
class NewState:
    run: Run
    delta: Delta
    state: State

    @property
    def summary(self) -> str:
        source = f", on the {self.run.filing.title}" if self.run.filing else ""
        return f"Set “{self.delta.claim.text}” of {self.run.thesis} to {self.state.label}{source}."

    @property
    def caution(self) -> str | None:
        others = [one for one in self.run.pending if one.claim.id != self.delta.claim.id]
        return "It is saved once the review's other cards are decided." if others else None

    @property
    def command(self) -> str:
        setting = f"{self.delta.claim.id}={self.state}"
        return shlex.join(["thesis", "review", self.run.id, "--set", setting])


Proposal = NewLine | NewState


class Proposals:
    def __init__(self, theses: Theses, runs: Runs) -> None:
        self._theses = theses
        self._runs = runs

    async def propose(
        self, actor: Actor, intent: Intent, about: str | None = None, line: str | None = None
    ) -> Proposal:
        """`about` and `line` are the thesis and the line that they are writing under, if any."""
        if isinstance(intent, Mark):
            return await self._new_state(actor, intent, about, line)
        if isinstance(intent, PriceAlert):
            intent = await self._price_trigger(actor, intent, about)
        holding = await self._theses.find(actor, intent.thesis or about)
        actor.must_review(holding)
        holding.must_be_live(actor.command)
        text = capital(one_line(intent.text))
        if await asyncio.to_thread(_with_line, holding, text, intent.is_trigger) == holding.thesis:
            raise BadInput(f"{holding.id} already has that line.")
        return NewLine(holding, text, intent.is_trigger)

    async def add_line(self, actor: Actor, name: str, text: str, *, is_trigger: bool) -> Saved:
        """Make the next version, with one more line. Adding it again changes nothing."""
        holding = await self._theses.find(actor, name)
        thesis = await asyncio.to_thread(_with_line, holding, one_line(text), is_trigger)
        return await self._theses.edit(actor, holding.id, thesis, holding.head.number)

    async def _price_trigger(self, actor: Actor, alert: PriceAlert, about: str | None) -> AddLine:
        from core.history.market import is_abroad

        name = alert.thesis and alert.thesis.removeprefix("$")
        if alert.otherwise and not await self._names_a_thesis(actor, name or ""):
            return alert.otherwise
        holding = await self._theses.find(actor, name or about)
        sign = alert.sign or ("" if is_abroad(holding.ticker) else "$")
        return AddLine(f"Closes {alert.side} {sign}{alert.level}", True, holding.id)

    async def _names_a_thesis(self, actor: Actor, word: str) -> bool:
        known = await self._theses.visible(actor)
        return any(word.lower() in (one.id, one.ticker.lower()) for one in known)

    async def _new_state(
        self, actor: Actor, mark: Mark, about: str | None, under: str | None
    ) -> NewState:
        words = [w for w in re.findall(r"\w+(?:[.-]\w+)*", mark.words) if w not in _FILLER]
        names = [w for w in words[:1] + words[-1:] if await self._names_a_thesis(actor, w)]
        name = next(iter(names), None)
        holding = await self._theses.find(actor, name or about)
        actor.must_approve(holding)
        words = [word.lower() for word in words if word != name]
        line = _named_line(holding.thesis, words, None if name else under)
        state = _state_for(line, mark.state)
        run = await self._run_to_set(actor, holding, line)
        choices = choices_of((), (), (), [(line.id, state)])
        if run.open:
            decide(run, choices, None, actor.name)  # It raises now what the click would.
        return NewState(run, run.delta(line.id), state)

    async def _run_to_set(self, actor: Actor, holding: Holding, line: Claim) -> Run:
        """The latest check in which the line's state can still be set."""
        for brief in await self._runs.briefs(actor, thesis_id=holding.id):
            run = await self._runs.get(actor, brief.id)
            delta = next((one for one in run.deltas if one.claim.id == line.id), None)
            if run.kind is not RunKind.CHECK or run.abandoned or not delta:
                continue
            if not delta.decided and (run.open or delta.can_be_set_later):
                return run
            if delta.decided and not delta.superseded_by:
                break
        raise BadInput(
            f"“{line.text[:200]}” has no open card, and a state is set on a filing's evidence. "
            f"Start a check with `{actor.command} check {holding.id}`, "
            f"or record your view with `{actor.command} note {holding.id} …`."
        )


def _with_line(holding: Holding, text: str, is_trigger: bool) -> Thesis:
    """The thesis with the line as the form would read it, "wrong if" and all."""
    from core.theses.typed import read_claims, read_triggers

    old = holding.thesis
    read = (read_triggers if is_trigger else read_claims)(text, ())
    if not read:
        raise BadInput("Write the line too, as in “Add a claim: Gross margin stays above 70%”.")
    new = [line for line in read if not any(line.texts == one.texts for one in old.lines)]
    return old.with_lines(new_thesis(old.ticker, (*old.lines, *new)).lines)


def _named_line(thesis: Thesis, words: list[str], under: str | None) -> Claim:
    """The line with that id, or the only one that has all the words. With none, the card's."""
    found = [line for line in thesis.lines if [line.id.lower()] == words] or [
        line
        for line in thesis.lines
        if set(words) <= set(re.findall(r"\w+(?:[.-]\w+)*", line.text.lower()))
    ]
    if len(found) > 1 and (own := [line for line in found if line.id == under]):
        return own[0]
    if len(found) == 1:
        return found[0]
    ids = ", ".join(line.id for line in (found or thesis.lines)[:12])
    raise BadInput(f"Which line of {thesis.id}? Write under its card, or name one: {ids}.")


def _state_for(line: Claim, state: State) -> State:
    """A trigger that is "broken" is met. No other state is taken for one of the other kind."""
    if line.is_trigger and status_of(state) is Status.POSSIBLY_INVALIDATED:
        return line.state(Status.POSSIBLY_INVALIDATED)
    if state not in line.settable:
        states = " or ".join(one.label for one in line.settable)
        raise BadInput(f"“{line.text[:200]}” is a {line.noun}. Mark it {states}.")
    return state
