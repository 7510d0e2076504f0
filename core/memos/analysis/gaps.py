"""What a reader must know of the data: which sources were off, missing or stale."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta

from core.market.forecast import STALE
from core.memos.analysis.collected import Dossier
from core.text import wording

# A quarter, and the time to report on it, twice over: a later report is then surely out.
_STALE_FIGURES = timedelta(days=200)


def gaps_in(
    dossiers: Sequence[Dossier], latest: Mapping[str, date], today: date, off: Sequence[str]
) -> Iterator[str]:
    """Those that matter most come first. `off` names the sources that are switched off."""
    for dossier in dossiers:
        if not (dossier.filings or dossier.statements):
            yield f"There is no filing of {dossier.ticker}, and no figures for it from elsewhere."
    prices = dossiers[0].prices
    if prices and today - prices.dates[-1] > STALE:
        last = prices.dates[-1]
        yield (
            f"The prices end in {last.year}, on {wording.day(last).partition(',')[0]}, so the "
            "memo says nothing of today's price."
        )
    for ticker, end in latest.items():
        if today - end > _STALE_FIGURES:
            yield f"The figures for {ticker} end on {wording.day(end)}; later ones may be out."
    for dossier in dossiers:
        yield from dossier.gaps
        if dossier.statements and not dossier.filings:
            yield (
                f"With no filing of {dossier.ticker} to read, there are company-wide figures "
                "only: no segments and no text."
            )
    if off:
        yield f"{wording.listed(off)} {'are' if off[1:] else 'is'} switched off, and not used."
