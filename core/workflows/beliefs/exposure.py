"""What a what-if exposes across the book, starting from the theses where it was asked."""

import asyncio
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from core.beliefs.exposing import (
    by_counting,
    by_direction,
    is_own,
    lines_of,
    named_by,
    of_the_company,
    pushes,
)
from core.beliefs.exposure import Exposed, Exposure
from core.beliefs.moves import Move
from core.beliefs.shocks import assumptions, shocks_in
from core.claims.companies import Company
from core.figures.shock import Shock
from core.figures.undecided import Undecided, Unnamed
from core.history.series import History
from core.text.wording import capital, listed
from core.theses.holding import Holding
from core.vocabulary.drivers import times_spoken_of
from core.vocabulary.measures import MEASURES
from core.workflows.histories import PATIENCE
from core.workflows.visible import Visible
from core.workflows.workbench import Workbench

MOST_THESES = 60
_READ = 2
"""How many of a company's newest filings are looked through for a driver."""
_OFTEN = 3
"""A risk factor names nearly every driver once."""
_NAMED = 6


@dataclass
class _Found:
    lines: list[Exposed] = field(default_factory=list)
    uncounted: list[str] = field(default_factory=list)
    """The tickers that have a line which a shock may move, by an amount that cannot be told."""
    unread: list[str] = field(default_factory=list)


async def exposure_to(
    bench: Workbench,
    visible: Visible,
    question: str,
    moves: Sequence[Move],
    holdings: Sequence[Holding],
    near: Collection[str],
) -> Exposure:
    """`near` has the ids of the theses that it was asked among. Others must name its driver."""
    companies = await _companies(visible, holdings)
    shocks = await bench.workers.run(lambda: shocks_in(question, companies))
    moves = of_the_company(moves)
    if not (shocks or moves):
        return Exposure()
    wanted = await bench.workers.run(
        lambda: [h for h in holdings if shocks or h.id in near or _names(h, moves)]
    )
    wanted.sort(key=lambda one: one.id not in near)
    chosen, found = wanted[:MOST_THESES], _Found()
    held = [await visible.filings_of(one.ticker, one.id) for one in chosen]
    histories = await asyncio.gather(
        *(
            bench.histories.of_held(h.ticker, f, None, PATIENCE)
            for h, f in zip(chosen, held, strict=True)
        )
    )
    each = list(zip(chosen, histories, strict=True))
    for holding, history in each if shocks else ():
        await bench.workers.run(partial(_count, found, holding, history, shocks))
    if not found.lines and any(shock.item.name for shock in shocks):
        shocks = []  # It is no part of any company here, as "hyperscaler capex" is not.
    for holding, history in () if shocks else each:
        if holding.id in near or _names(holding, moves):
            await bench.workers.run(
                partial(_weigh, found, holding, history, moves, holding.id in near)
            )
    found.lines.sort(key=lambda one: (one.effect.rank, one.thesis not in near, _nearness(one)))
    return Exposure(
        lines=tuple(found.lines),
        assumptions=tuple(assumptions(shocks) if shocks else _assumed(moves, found.lines)),
        notes=(*(_notes(found, len(wanted) - len(chosen)) if shocks else ()), *_ages(found.lines)),
    )


async def _companies(visible: Visible, holdings: Sequence[Holding]) -> list[Company]:
    names = {one.ticker: one.company for one in await visible.filings() if one.ticker}
    return [Company(ticker=one.ticker, name=names.get(one.ticker)) for one in holdings]


def _names(holding: Holding, moves: Sequence[Move]) -> bool:
    shared = [move for move in moves if not is_own(move)]
    return any(named_by(text, shared) for line in holding.thesis.lines for text in line.texts)


def _count(found: _Found, holding: Holding, history: History, shocks: Sequence[Shock]) -> None:
    by_part = any(shock.item.name for shock in shocks)
    lines = list(lines_of(holding, history, by_part=by_part))
    if not any(line.check for line in lines):
        found.unread.append(holding.ticker)
    for line in lines:
        try:
            found.lines += filter(None, [by_counting(line, shocks)])
        except (Undecided, ArithmeticError) as failure:
            # A company with no such segment is not exposed to it.
            if not (
                isinstance(failure, Unnamed)
                and failure.item in (s.item for s in shocks)
                and by_part
            ):
                found.uncounted.append(holding.ticker)


def _weigh(
    found: _Found, holding: Holding, history: History, moves: Sequence[Move], is_near: bool
) -> None:
    """A driver moves a company's measures only if its thesis or its filings speak of it."""
    said = [text for line in holding.thesis.lines for text in line.texts]
    filings = (one for one in history.reports if one.ledger is None or not one.ledger.is_data)
    filed = [one.document.text for one in islice(filings, _READ if is_near else 0)]
    felt = [
        move
        for move in moves
        if move.is_known
        if is_own(move)
        or times_spoken_of(move.driver, said)
        or times_spoken_of(move.driver, filed) >= _OFTEN
    ]
    exposed = (by_direction(line, moves, pushes(felt)) for line in lines_of(holding, history))
    found.lines += filter(None, exposed)


def _nearness(one: Exposed) -> float:
    """A line that is broken already is no news, and one with no figure has no room to tell."""
    return 3 if one.is_broken else 2 if one.nearness is None else one.nearness


def _assumed(moves: Sequence[Move], lines: Sequence[Exposed]) -> Iterator[str]:
    used = {one.through for one in lines}
    for move in (one for one in moves if one.is_known and one.driver not in MEASURES):
        pushed = [(MEASURES[key].name, sign) for key, sign in pushes([move]).items()]
        ways = [
            f"{verb} {listed(names)}"
            for verb, way in (("lowers", -1), ("lifts", 1))
            if (names := [name for name, sign in pushed if sign == way and name in used])
        ]
        if ways:
            yield f"{capital(str(move))} {' and '.join(ways)}, where a company speaks of it."


def _ages(lines: Sequence[Exposed]) -> Iterator[str]:
    ends = {(one.ticker, one.now.period_end) for one in lines if one.now}
    tickers = Counter(ticker for ticker, _ in ends)
    if mixed := sorted(ticker for ticker, periods in tickers.items() if periods > 1)[:_NAMED]:
        yield (
            f"The lines of {listed(mixed)} are on different periods: the newest data lacks some "
            "figures. Check the latest filing to bring them level."
        )


def _notes(found: _Found, left: int) -> Iterator[str]:
    if not found.lines:
        yield "It moves the figure of no line that could be tested."
    for tickers, why in (
        (found.uncounted, "Some lines of {} could not be counted: the reports lack a figure."),
        (found.unread, "No line of {} could be tested. Check a filing first."),
    ):
        if names := list(dict.fromkeys(tickers)):
            more = [f"{len(names) - _NAMED} more"] * (len(names) > _NAMED)
            yield why.format(listed([*names[:_NAMED], *more]))
    if left:
        yield f"{left:,} more left out: {MOST_THESES} theses are weighed at a time."
