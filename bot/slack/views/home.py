"""The Home tab: the book at a glance, worst first."""

from collections.abc import Mapping, Sequence

from bot.slack.blocks import (
    Block,
    actions,
    bold,
    button,
    command_button,
    context,
    divider,
    dotted,
    escape,
    fit_view,
    header,
    link,
    option,
    section,
    sections,
    select,
    unbroken,
)
from bot.slack.views.book import first_steps, page_of, pending_lines, settled_states
from bot.slack.views.states import MARK, named, tally
from bot.slack.views.thesis import home_of, title
from core.desk.book import Position
from core.figures.figure import Check
from core.text.wording import count
from core.theses.thesis import Claim

THESES_A_PAGE = 20
MOST_WAITING = 10

_CLAIMS = 2


def home_view(positions: Sequence[Position], links: Mapping[str, str | None], page: int) -> Block:
    """The Home tab. `links` has the addresses of the first runs that are waiting."""
    blocks = _book(positions, links, page) if positions else _welcome()
    return {"type": "home", "blocks": fit_view(blocks)}


def _welcome() -> list[Block]:
    return [
        header("Know when a filing breaks your thesis"),
        section(
            "*1. Invite Thesis* to your desk's channel: `/invite @Thesis`",
            "*2. Write why you own the stock* with `/thesis new`: a few claims, each with what "
            "would prove it wrong.",
            "*3. Check a filing:* upload it with `@Thesis check`, or follow EDGAR with "
            "`/thesis watch`.",
            "*4. Decide.* Each claim that moved gets a cited card. Nothing changes until you "
            "approve.",
        ),
        first_steps(),
        context("`/thesis help` lists everything."),
    ]


def _book(positions: Sequence[Position], links: Mapping[str, str | None], page: int) -> list[Block]:
    shown, page, last = page_of(positions, page, THESES_A_PAGE)
    size = "1 thesis" if len(positions) == 1 else f"{len(positions):,} theses"
    pending = tally(p.pending[0].state for p in positions if p.pending)
    worst = tally(p.holding.head.state(p.troubled[0]) for p in positions if p.troubled)
    blocks = [
        *_waiting(positions, links),
        header("Your book"),
        context(
            dotted(
                f"{size}, worst first",
                pending and f"theses pending: {pending}",
                worst and f"theses by their worst line: {worst}",
            )
        ),
        first_steps(),
    ]
    for position in shown:
        blocks += [divider(), *_position(position)]
    return [*blocks, divider(), _pager(page, last)] if last > 1 else blocks


def _waiting(positions: Sequence[Position], links: Mapping[str, str | None]) -> list[Block]:
    briefs = [brief for position in positions for brief in position.waiting]
    lines = [
        dotted(
            bold(brief.ticker),
            None if brief.thesis in (None, brief.ticker.lower()) else f"`{escape(brief.thesis)}`",
            escape(brief.filing.title, 80) if brief.filing else brief.kind,
            link(links.get(brief.id), f"{brief.pending} to decide"),
        )
        for brief in briefs[:MOST_WAITING]
    ]
    if more := briefs[MOST_WAITING:]:
        lines.append(f"…and {count(len(more), 'more review')}")
    return [header("Waiting for you"), *sections(lines)] if lines else []


def _position(position: Position) -> list[Block]:
    holding, filing = position.holding, position.last_filing
    head = holding.head
    nearest = {claim.id: check for claim, check in reversed(position.nearest)}
    shown = dict.fromkeys(
        [*position.troubled[:_CLAIMS], *(claim for claim, _ in position.nearest[:_CLAIMS])]
    )
    lines = [
        dotted(
            f"{MARK[head.state(c)]} {escape(c.text, 140)}",
            named(head.state(c)) if c.is_trigger else None,
            _room(c, nearest.get(c.id)),
        )
        for c in shown
    ]
    facts = dotted(
        f"Last filing: {link(filing.url, filing.title)}" if filing else "No filing checked yet",
        f"version {head.number}",
        home_of(holding),
        "watched" if holding.watched else None,
    )
    buttons = [command_button(verb.title(), f"{verb} {holding.id}") for verb in ("check", "edit")]
    lines = [*pending_lines(position), settled_states(position), *lines]
    return [section(title(holding.thesis), *lines), context(facts), actions(*buttons)]


def _room(line: Claim, check: Check | None) -> str | None:
    if check is None:
        return None
    figure = unbroken(escape(f"({check.figure.period_label}: {check.figure.shown})", 80))
    away = "away" if line.is_trigger else "from its falsifier"
    return f"{bold(check.room or '', 40)} {away} {figure}"


def _pager(page: int, last: int) -> Block:
    first = max(1, min(page - 50, last - 99))
    pages = [option(f"Page {number}", str(number)) for number in range(first, last + 1)]
    return actions(
        button("Previous", "home:previous", str(page - 1)) if page > 1 else None,
        select(f"Page {page} of {last}", "home:page", pages),
        button("Next", "home:next", str(page + 1)) if page < last else None,
    )
