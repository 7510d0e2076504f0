"""Looking after a thesis: watching EDGAR for it, naming its reviewers, archiving it."""

import re
from collections.abc import Sequence

from bot.slack.blocks import actions, bold, button, escape, is_user, person, section
from bot.slack.turn import Turn
from bot.slack.views.forms import reviewers_form
from bot.slack.views.thesis import who_decides
from core.errors import BadInput
from core.theses.holding import Holding

_MENTION = re.compile(r"<@(\w+)(?:\|[^>]*)?>")
_INDEPENDENT = re.compile(r"(?:--|—)?independent", re.IGNORECASE)
_EVERYONE = ("everyone", "anyone", "members")


async def watch(turn: Turn) -> None:
    holding = await turn.desk.theses.find(turn.actor, turn.name)
    await turn.must_be_able_to_post(holding.channel)
    holding = await turn.desk.watching.watch(turn.actor, holding.id)
    news = f"is watching EDGAR for {escape(holding.ticker)}. Each new filing is checked here."
    if await turn.desk.watching.follows_prices(holding):
        what = await turn.desk.watching.what_is_checked(holding)
        news = f"is watching {escape(holding.ticker)}. Thesis checks {what} here."
    await _announce(turn, holding, f"👀 {bold(holding.id)} {news}")


async def unwatch(turn: Turn) -> None:
    holding = await turn.desk.watching.unwatch(turn.actor, turn.name)
    await _announce(turn, holding, f"{bold(holding.id)} is no longer watching EDGAR.")


async def reviewers(turn: Turn) -> None:
    people = _MENTION.findall(turn.text)
    words = _MENTION.sub(" ", turn.text).replace(",", " ").split()
    independent = any(_INDEPENDENT.fullmatch(word) for word in words)
    everyone = any(word.lower() in _EVERYONE for word in words)
    names = [w for w in words if not _INDEPENDENT.fullmatch(w) and w.lower() not in _EVERYONE]
    if names[1:] or any(name.startswith("@") for name in names):
        raise BadInput(
            "Pick each person from Slack's list, as in `/thesis reviewers aapl @ana @ben`, "
            "or leave them out to get a form."
        )
    holding = await turn.desk.theses.find(turn.actor, next(iter(names), None))
    if people or everyone or independent:
        named = people or (() if everyone else holding.reviewers)
        await _set_reviewers(turn, holding.id, named, independent or holding.independent)
    elif turn.actor.reviews(holding):
        await turn.tell(who_decides(holding), actions(button("Change", "reviewers", holding.id)))
    else:
        await turn.tell(who_decides(holding))


async def open_reviewers(turn: Turn) -> None:
    holding = await turn.desk.theses.find(turn.actor, turn.text)
    turn.actor.must_review(holding)
    await turn.open(reviewers_form(holding), None)


async def submit_reviewers(turn: Turn) -> None:
    fields = turn.request.fields
    people, independent = fields["people"].split(), bool(fields.get("independent"))
    holding = await turn.desk.theses.find(turn.actor, turn.text)
    # The form cannot show reviewers who were named at the terminal.
    same = set(people) == set(filter(is_user, holding.reviewers))
    if same and independent == holding.independent and not turn.resumed:
        await turn.tell(f"Nothing changed. {who_decides(holding)}")
    else:
        await _set_reviewers(turn, turn.text, people, independent)


async def archive(turn: Turn) -> None:
    if turn.name is None:
        raise BadInput("Name the thesis to archive, as in `/thesis archive aapl`.")
    holding = await turn.desk.theses.archive(turn.actor, turn.name)
    undo = f"`/thesis restore {escape(holding.id)}` brings it back."
    await _announce(turn, holding, f"{bold(holding.id)} is archived, with its history. {undo}")


async def restore(turn: Turn) -> None:
    if turn.name is None:
        known = await turn.desk.theses.visible(turn.actor, archived=True)
        ids = ", ".join(holding.id for holding in known if holding.archived) or "none"
        raise BadInput(f"Name the thesis to restore. Archived: {ids}.")
    holding = await turn.desk.theses.archive(turn.actor, turn.name, archived=False)
    await _announce(turn, holding, f"{bold(holding.id)} is back on the book.")


async def _set_reviewers(turn: Turn, name: str, people: Sequence[str], independent: bool) -> None:
    if turn.workspace.bot.user_id in people:
        raise BadInput("Thesis cannot be a reviewer: people decide. Take it off the list.")
    theses = turn.desk.theses
    holding = await theses.set_reviewers(turn.actor, name, people, independent=independent)
    turn.accept()
    await _announce(turn, holding, who_decides(holding))
    if not turn.actor.reviews(holding):
        await turn.tell(
            "⚠️ You left yourself out, so you can no longer decide its cards or edit it."
        )


async def _announce(turn: Turn, holding: Holding, news: str) -> None:
    """Post the news in the thesis's channel, and tell them too if they asked from elsewhere."""
    if holding.channel:
        await turn.post([section(f"{news}  ·  by {person(turn.actor.name)}")], holding.channel)
    if holding.channel != turn.request.channel or not holding.channel:
        await turn.tell(news)
