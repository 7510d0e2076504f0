"""Gathers what a thesis's lines turn on besides the company's own filings."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from core.claims.companies import Company, mentions
from core.claims.others import as_companies, companies_named
from core.errors import BadInput, OutsideFailure
from core.figures.strangers import Directory, is_a_word_of
from core.filings.filing import Filing
from core.runs.baselines import best_of
from core.theses.ids import ticker_key
from core.theses.thesis import Claim, Thesis
from core.verdicts.lines.levels import price_lines
from core.verdicts.lines.outside import Outside
from core.workflows.prices import without_closes
from core.workflows.visible import Visible
from core.workflows.workbench import Workbench

if TYPE_CHECKING:
    from core.services.edgar.listing import Company as Listed

Find = Callable[[str], Company | None]


@dataclass(frozen=True)
class Named:
    """The other companies that a thesis's lines name."""

    thesis: Thesis
    companies: Sequence[Company]
    """Its own first, then the others, then its groups."""
    is_in_doubt: bool = False
    """Whether it may name more, and no filing of its own is held to tell them from its products."""

    def tickers_of(self, line: Claim) -> list[str]:
        """With the members of each group that it names."""
        groups = {name.upper(): members for name, members in self.thesis.groups.items()}
        found = mentions(_said(line), self.companies[1:])
        tickers = (ticker for one in found for ticker in groups.get(one.ticker, [one.ticker]))
        return list(dict.fromkeys(tickers))

    @property
    def tickers(self) -> list[str]:
        return list(dict.fromkeys(t for line in self.thesis.lines for t in self.tickers_of(line)))

    def lines_about(self, ticker: str) -> list[str]:
        return [
            line.id
            for line in self.thesis.lines
            if ticker_key(ticker) in map(ticker_key, self.tickers_of(line))
        ]


async def named_in(
    bench: Workbench, thesis: Thesis, visible: Visible, filing: Filing | None = None, *, ask: bool
) -> Named:
    """`filing` is one of its own in hand. With `ask`, names are looked up on EDGAR."""
    said, held = [_said(line) for line in thesis.lines], await visible.filings(thesis.ticker)
    company = Company(ticker=thesis.ticker, name=next((f.company for f in held if f.company), None))
    own = bench.library.documents([one for one in dict.fromkeys([filing, best_of(held)]) if one])
    groups = as_companies(thesis.groups)

    def named(find: Find) -> list[Company]:
        is_its_own = partial(is_a_word_of, [company, *groups], own)
        return [one for text in said for one in companies_named(text, is_its_own, find)]

    found, doubtful = [], []
    # Most theses name nobody, and that is told without the book's filings or the SEC's list.
    if await bench.workers.run(lambda: named(lambda name: Company(ticker=name))):
        known = dict.fromkeys(chain(*thesis.groups.values()), "")
        known |= {one.ticker: one.company or "" for one in await visible.filings() if one.ticker}
        listed = {one.ticker: one.name for one in await _listed(bench, ask=ask)}
        directory = await bench.workers.run(lambda: Directory(known, listed, own))
        found = await bench.workers.run(lambda: named(directory.find))
        found = [one for one in found if not directory.is_name_of(one, thesis.ticker)]
        doubtful = [] if own else await bench.workers.run(lambda: named(directory.may_be))
    others = [one for one in found if ticker_key(one.ticker) != ticker_key(thesis.ticker)]
    return Named(thesis, [company, *dict.fromkeys(others), *groups], bool(doubtful))


async def gather(
    bench: Workbench,
    thesis: Thesis,
    visible: Visible,
    day: date | None,
    patience: float,
    filing: Filing | None = None,
) -> tuple[Outside, list[Filing]]:
    """As it was on a day, or is today; and the other companies' stored filings that it holds."""
    named = await named_in(bench, thesis, visible, filing, ask=patience > 0)
    if named.tickers and filing and not filing.filed:
        # An upload does not say when it came out, but the SEC's data on it does.
        day = (await bench.histories.behind(filing, (), patience)).reports[0].public or day
    held = {ticker: await visible.filings(ticker) for ticker in named.tickers}
    histories = await asyncio.gather(
        *(bench.histories.of_held(ticker, its, day, patience) for ticker, its in held.items())
    )
    outside = Outside(named.companies, dict(zip(held, histories, strict=True)), thesis.groups, day)
    outside = replace(outside, market=without_closes(bench, thesis))
    return outside, [filing for its in held.values() for filing in its]


async def priced_in(bench: Workbench, thesis: Thesis, visible: Visible) -> dict[str, bool]:
    """By id, the lines with a test of the price, and whether that takes the company's reports."""
    named = await named_in(bench, thesis, visible, ask=False)
    outside = Outside(named.companies, groups=thesis.groups)
    return await bench.workers.run(lambda: price_lines(thesis, outside))


def _said(line: Claim) -> str:
    return "; ".join(filter(None, (*line.texts, *line.tests)))


async def _listed(bench: Workbench, *, ask: bool) -> "Iterable[Listed]":
    if bench.edgar:
        with suppress(BadInput, OutsideFailure):
            return await bench.edgar.tickers() if ask else bench.edgar.tickers_at_hand or ()
    return ()
