"""Telling a company that has reorganised from a ticker that has passed to another company.

EDGAR links no CIK to its successor, so only plain cases are decided here. People decide the rest.
"""

import re
from datetime import date
from typing import TYPE_CHECKING

from core.services.edgar.listing import Company
from core.text.companies import short_name

if TYPE_CHECKING:
    from core.services.edgar.client import Edgar


class Registrant(Company):
    """The company that a thesis is about, under the name and ticker last listed for it."""

    listed: bool = True
    """Whether it is in the SEC's list of tickers."""
    contender: Company | None = None
    """Who has its ticker now, while nobody has said whether that is the same company."""
    contested: date | None = None
    """The day of its last report before that."""
    asked: int | None = None
    """The CIK of the contender that people have been asked about."""
    since: date | None = None
    """After a move, the first day on which the new CIK's filings are the company's."""

    def succeeded_by(self, successor: Company, last_report: date) -> "Registrant":
        return Registrant(
            cik=successor.cik,
            name=successor.name,
            ticker=successor.ticker,
            former=tuple(cik for cik in self.ciks if cik != successor.cik),
            since=self.contested or last_report,
        )

    def is_contenders(self, cik: int | None, name: str | None) -> bool:
        """Whether a filing that gives this CIK and name is the contender's."""
        if self.contender is None or cik:
            return self.contender is not None and cik == self.contender.cik
        return _words(self.contender.name) == _words(name or "") != _words(self.name)

    def disowns(self, cik: int | None, name: str | None) -> bool:
        """Whether a filing held under its ticker is that of another holder of the ticker."""
        stranger = cik and cik not in self.ciks and _words(name or "") != _words(self.name)
        return bool(stranger) or self.is_contenders(cik, name)


async def trace(edgar: "Edgar", known: Registrant, ticker: str, last_report: date) -> Registrant:
    """What has become of a company, by today's list. `ticker` is the one that its thesis has."""
    tickers = await edgar.tickers()
    holders = [one for one in map(tickers.holder, (known.ticker, ticker)) if one]
    own = next((one for one in reversed(holders) if one.cik == known.cik), None)
    own = own or tickers.of_cik(known.cik)
    other = next((one for one in holders if one.cik != known.cik), None)
    # A company that is still listed has not been succeeded, even by a spin-off with its name.
    if other and not own and await _succeeds(edgar, other, known):
        return known.succeeded_by(other, last_report)
    return known.but(
        name=(own or known).name,
        ticker=(own or known).ticker,
        listed=own is not None,
        contender=other,
        contested=other and (known.contested or last_report),
    )


async def _succeeds(edgar: "Edgar", new: Company, old: Company) -> bool:
    """By having the same name, or a like one and having told the SEC that it is a successor."""
    names = _words(new.name), _words(old.name)
    if "".join(names[0]) == "".join(names[1]):
        return True
    alike = names[0][:1] == names[1][:1]
    return alike and any(one.is_succession for one in await edgar.recent(new))


def _words(name: str) -> list[str]:
    return re.findall(r"\w+", short_name(name).lower())
