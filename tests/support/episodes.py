"""The runs besides a plain check and a memo, each with what starts it and what it should post."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

from core.clock import now
from tests.support.company import report
from tests.support.insiders import form_4

COMPANIES = 200
"""Each episode has one of its own, and another that its thesis may name."""


@dataclass(frozen=True)
class Company:
    number: int

    @property
    def ticker(self):
        return "ZQ" + "".join(chr(ord("A") + part) for part in divmod(self.number, 26))

    @property
    def cik(self):
        return 9910000 + self.number

    @property
    def name(self):
        return f"{self.ticker.title()}hall Laboratories, Inc."

    @property
    def other(self):
        return Company(self.number + COMPANIES)


@dataclass(frozen=True)
class Watched:
    lines: str
    """The thesis file after its ticker, with one line, whose id is `line`."""
    happen: Callable
    """Given the fake EDGAR, the fake Yahoo and the company."""
    messages: int = 2
    """A brief and a card, and any notice."""


def list_companies(edgar):
    """All at the start, since the server keeps the SEC's list of tickers."""
    for company in map(Company, range(2 * COMPANIES)):
        edgar.company(company.ticker, company.cik, company.name)


def _day(back=0):
    return now().date() - timedelta(days=back)


def _close(edgar, yahoo, company):
    yahoo.company(company.ticker, {_day(back): 89 if back == 1 else 110 for back in (4, 3, 2, 1)})


def _departure(edgar, yahoo, company):
    text = "<p>Item 5.02 Departures.</p><p>Ann Lee resigned as Chief Financial Officer.</p>"
    edgar.file(company.ticker, "8-K", str(_day()), f"<p>{company.name}</p>{text}", items="5.02")


def file_report(edgar, company, days_ago=0):
    """Its 10-Q for the last quarter to have ended by then."""
    filed = _day(days_ago)
    ended = date(filed.year, (filed.month - 1) // 3 * 3 + 1, 1) - timedelta(days=1)
    whose = {"company": company.name, "ticker": company.ticker, "cik": company.cik}
    body = report(ended.year, ended.month // 3, **whose)
    edgar.file(company.ticker, "10-Q", str(filed), body, period=str(ended))


def _others_report(edgar, yahoo, company):
    file_report(edgar, company.other)


def _sale(edgar, yahoo, company):
    form = form_4((_day(), "S", 600_000, 100, 9)).replace(b"ACME", company.ticker.encode())
    edgar.file(
        company.ticker, "4", str(_day()), form.replace(b"0000000042", b"%010d" % company.cik)
    )


CLOSE = "daily close"
WATCHED = {
    CLOSE: Watched(
        "levels: {stop: 90}\ntriggers: [{id: line, text: Closes below $100}]", _close, 3
    ),
    "8-K event": Watched("triggers: [{id: line, text: The CFO leaves}]", _departure),
    "other company's filing": Watched(
        "claims: [{id: line, claim: OTHER revenue falls y/y}]", _others_report
    ),
    "Form 4": Watched(
        "triggers: [{id: line, text: Insiders sell more than $50m in a quarter}]", _sale
    ),
}

TO_READ = b"""\
ticker: QLFX
claims:
  - {id: distributor, claim: The largest distributor keeps ordering}
  - {id: supplier, claim: The supplier of optical sensors keeps delivering}
  - {id: plans, claim: Laboratories keep renewing their service plans}
"""
SAID_OF_THEM = (
    "Our supplier of optical sensors delivered late twice in the quarter.",
    "Most laboratories renewed their service plans.",
)
