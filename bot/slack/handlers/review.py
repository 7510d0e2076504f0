"""The buttons on a run's cards and summary."""

from bot.slack.blocks import actions, bold, button, context, escape, untouched
from bot.slack.handlers.checks import say_started
from bot.slack.handlers.questions import thread_subject
from bot.slack.intake.request import Kind
from bot.slack.turn import FieldError, Turn
from bot.slack.views.card import outcome
from bot.slack.views.check import reading_key
from bot.slack.views.controls import standing
from bot.slack.views.forms import alternative_id, correction_form, reason_form
from bot.slack.views.reading import left_open, reading_pages
from core.desk.mailbox import Place
from core.errors import BadInput, NotFound
from core.runs.delta import Decision
from core.runs.review import Choice, Rest, Review
from core.theses.thesis import read_state


async def decide(turn: Turn) -> None:
    run_id, what, *targets = turn.text.split()
    claims = [target.rpartition("@")[::2] for target in targets]
    if what == "correct":
        turn.text = f"{run_id} {claims[0][0]}"
        await open_correction(turn)
        return
    status = None if what in list(Decision) else read_state(what)
    decision = Decision.APPROVED if status else Decision(what)
    choices = [
        Choice(claim=claim, decision=decision, status=status, revision=int(revision))
        for claim, revision in claims
    ]
    review = await turn.desk.reviews.decide(turn.actor, run_id, choices)
    await _tell_what_was_decided_before(turn, review)
    if decision is Decision.REJECTED and review.made:
        about = " ".join([run_id, *(delta.claim.id for delta in review.made)])
        await turn.tell(
            "You rejected " + ", ".join(bold(delta.claim.text, 120) for delta in review.made),
            actions(button("Add a reason", "reason", about)),
            context("Or later, in the card's thread: `@Thesis reason …`"),
        )


async def approve_rest(turn: Turn) -> None:
    review = await turn.desk.reviews.decide(
        turn.actor, turn.text, rest=Rest.APPROVE, keep_news=True
    )
    if unread := [delta for delta in review.run.pending if delta.has_new_evidence]:
        await turn.tell(*left_open(review.run, unread))
    elif not (review.made or turn.resumed):
        await turn.tell(f"No card was left open. {standing(review.run)}")


async def recheck(turn: Turn) -> None:
    await say_started(turn, await turn.desk.checks.recheck(turn.actor, turn.text))


async def cancel(turn: Turn) -> None:
    run = await turn.desk.reviews.cancel(turn.actor, await _run_to_cancel(turn))
    if turn.request.kind is not Kind.CLICK:
        await turn.tell(f"Run `{run.id}` of {escape(run.ticker)} is cancelled. Nothing was saved.")


async def open_correction(turn: Turn) -> None:
    run_id, claim = turn.text.split()
    run = await turn.desk.reviews.reviewable(turn.actor, run_id)

    async def form() -> dict[str, object]:
        found = await turn.desk.reviews.alternatives(turn.actor, run_id, claim)
        return correction_form(run, run.delta(claim), found)

    await turn.open_slowly("Wrong metric or period", form(), None)


async def submit_correction(turn: Turn) -> None:
    run_id, claim = turn.text.split()
    fields, reviews = turn.request.fields, turn.desk.reviews
    delta = (await reviews.reviewable(turn.actor, run_id)).delta(claim)
    names = [f"test {number}" for number in range(1 + len(delta.claim.falsifiers))]
    tests = tuple(fields.get(name, "").strip() or None for name in names)
    blamed = next((name for name, test in zip(names, tests, strict=True) if test), None)
    if fields.get("alternative"):
        found = await reviews.alternatives(turn.actor, run_id, claim)
        chosen = next((one for one in found if alternative_id(one) == fields["alternative"]), None)
        if chosen is None:
            raise BadInput("The card was corrected a moment ago. Close this and read it again.")
        tests = tuple(own or its for own, its in zip(tests, chosen.tests, strict=True))
    elif blamed is None:
        raise BadInput("Choose a reading, or write a formula.")
    try:
        await reviews.correct(turn.actor, run_id, claim, tests)
    except BadInput as error:
        raise FieldError(blamed or "alternative", str(error)) from None


async def open_reason(turn: Turn) -> None:
    run_id, *claims = turn.text.split()
    run = await turn.desk.reviews.reviewable(turn.actor, run_id)
    await turn.open(reason_form(run, [run.delta(claim) for claim in claims]), None)


async def submit_reason(turn: Turn) -> None:
    run_id, *claims = turn.text.split()
    run = await turn.desk.reviews.reviewable(turn.actor, run_id)
    typed, shown = turn.request.fields["reason"], run.delta(claims[0]).note
    if shown and untouched(typed, shown) and not turn.resumed:
        return
    for claim in claims:
        await turn.desk.reviews.explain(turn.actor, run_id, claim, typed)


async def reason(turn: Turn) -> None:
    run_id, claim = await thread_subject(turn)
    if run_id and not claim:
        claim = await _line_last_read(turn, run_id)
    if not (run_id and claim):
        raise BadInput(
            "Write `@Thesis reason …` in the thread of a claim's or a trigger's own card."
        )
    await turn.desk.reviews.explain(turn.actor, run_id, claim, turn.text)
    await turn.tell("Your reason is on the card, and in the decision log.")


async def _line_last_read(turn: Turn, run_id: str) -> str | None:
    """In the thread that lines left to a reader share: the one that this person decided last."""
    request = turn.request
    place = Place(request.channel or "", request.thread or "")
    key = await turn.workspace.outbox.table.key_at(place)
    run = await turn.desk.reviews.reviewable(turn.actor, run_id)
    theirs = [
        (delta.decided_at, delta.claim.id)
        for number, page in enumerate(reading_pages(run))
        if key == reading_key(run_id, number)
        for delta in page
        if delta.decided_at and delta.decided_by == turn.actor.name
    ]
    return max(theirs)[1] if theirs else None


async def _tell_what_was_decided_before(turn: Turn, review: Review) -> None:
    # After a crash, a click finds its own decision.
    others = [d for d in review.already if not (turn.resumed and d.decided_by == turn.actor.name)]
    if others:
        lines = [f"{bold(d.claim.text, 200)}\n{outcome(review.run, d)}" for d in others]
        rest = "" if review.made else " Your click changed nothing."
        await turn.tell("\n".join([f"That was already decided.{rest}", *lines]))


async def _run_to_cancel(turn: Turn) -> str:
    """A run's id, a thesis with one open run, or nothing where only one is open."""
    briefs = await turn.desk.runs.briefs(turn.actor, only_open=True)
    if name := turn.name or (await thread_subject(turn))[0]:
        try:
            return (await turn.desk.runs.get(turn.actor, name.strip("`"))).id
        except NotFound:
            named = [b for b in briefs if name.lower() in (b.thesis, b.ticker.lower())]
            briefs = [brief for brief in named if brief.channel == turn.actor.here] or named
    elif turn.actor.channel:
        briefs = [brief for brief in briefs if brief.channel == turn.actor.channel]
    if len(briefs) == 1:
        return briefs[0].id
    if not briefs:
        which = f"goes by “{name[:40]}”" if name else "is here"
        raise NotFound(f"No open run {which}. `/thesis runs` lists them.")
    ids = ", ".join(f"{brief.id} ({brief.ticker})" for brief in briefs[:10])
    raise BadInput(f"Several runs are open: {ids}. Name one: `/thesis cancel {briefs[0].id}`.")
