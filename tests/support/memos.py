"""The steps that most tests of memos begin with."""

from datetime import date

import pypdfium2

from core.desk.filings import Upload
from core.desk.memos import Order
from core.filings.read import read_filing
from core.history.series import History
from core.memos.analysis.findings import Analysis
from core.memos.analysis.judgement import judge
from core.memos.memo import Company, Request
from core.memos.planning.plan import plan_of
from tests.fakes.yahoo import price_csv
from tests.support.company import report
from tests.support.people import ANA

TODAY = date(2025, 8, 15)
OUTGROWS = "Services revenue outgrows Products revenue"
"""On `report()`: 342 / 300 against 618 / 600."""
PRICES = Upload(price_csv(), "closes.csv")
RIVAL = {"company": "Brambleworth Optics Corp.", "ticker": "BRMB", "cik": 9900002}


def planned(hypothesis, *companies):
    companies = companies or (Company(ticker="QLFX", name="Quillfeather Instruments, Inc."),)
    return plan_of(Request(hypothesis=hypothesis, companies=companies), TODAY).claims


def analysed(hypothesis, **shelves):
    """By arithmetic alone. Each keyword is a ticker, with its documents."""
    companies = [Company(ticker=t, name=s[0].company if s else None) for t, s in shelves.items()]
    histories = {ticker: History.from_documents(shelf) for ticker, shelf in shelves.items()}
    findings = [judge(one, histories, 12) for one in planned(hypothesis, *companies)]
    return Analysis(findings=tuple(findings), origins={})


def document(*when, **figures):
    return read_filing(report(*when, **figures))


async def drafted(desk, text=OUTGROWS, actor=ANA, **order):
    order = {"tickers": ["QLFX"], "filings": [Upload(report(), "10-q.html")]} | order
    run = await desk.memos.start(actor, Order(text, **order))
    return await desk.driver.settle(run.id)


def pages(pdf):
    """The text of each, with single spaces."""
    opened = pypdfium2.PdfDocument(pdf)
    return [" ".join(page.get_textpage().get_text_range().split()) for page in opened]


def text_of(pdf):
    return " ".join(pages(pdf))
