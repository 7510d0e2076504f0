"""Yahoo Finance on loopback, behind the real yfinance, for tests in the same process.

    with FakeYahoo() as fake:
        fake.company("ACME")                      # fictional replies for all twelve tools
        yahoo = open_yahoo(fake.settings())       # or monkeypatch.setenv("THESIS_YAHOO", "on")

`FakeYahoo(shared / "yahoo")` serves the recordings too. `fake.trouble = RATE_LIMIT` answers every
request so, and `fake.mishaps = [OUTAGE] * 2` the next two. yfinance keeps one HTTP session for the
process; it is given one that sends every address here, and keeps it after the server has stopped.
"""

import json
import math
import random
import threading
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from core.settings import Settings

RATE_LIMIT = (429, "Too Many Requests")
OUTAGE = (503, "<html>Will be right back</html>")
GARBAGE = (200, "<html>Sign in</html>")
SILENCE = (0, "")
CRUMB = "fictional-crumb"
_UNKNOWN = {"result": None, "error": {"code": "Not Found", "description": "No data found"}}
_RECORDED = {
    "chart": "chart-{}-*",
    "summary": "quoteSummary-all-{}.json",
    "quote": "quote-{}.json",
    "series": "fundamentalsTimeSeries-{}-*",
    "options": "options-{}.json",
}


def walk(days=400, *, last=100.0, end=date(2024, 6, 28), volatility=0.25, seed=1):
    """Fictional closes on weekdays, as {date: price}, oldest first."""
    draw, closes, day, price = random.Random(seed), {}, end, last
    while len(closes) < days:
        if day.weekday() < 5:
            closes[day] = round(price, 4)
            price *= math.exp(draw.gauss(0, volatility / math.sqrt(252)))
        day -= timedelta(days=1)
    return dict(sorted(closes.items()))


def price_csv(closes=None, column="Close"):
    rows = (f"{day},{price}\n" for day, price in (closes or walk()).items())
    return f"Date,{column}\n{''.join(rows)}".encode()


def send_yfinance_to(address):
    from curl_cffi.requests import Session
    from yfinance.data import YfData

    class Loopback(Session):
        def request(self, method, url, **options):
            return super().request(method, address + url.partition("://")[2], **options)

    YfData(session=Loopback(trust_env=False))


class FakeYahoo:
    def __init__(self, recordings=None):
        self.requests = []
        self.trouble = None
        self.mishaps = []
        self.replies = {}
        """By kind and symbol, such as ("chart", "ACME"): the list under the reply's `result`."""
        self._recordings = recordings
        self._stopping = threading.Event()

    def __enter__(self):
        fake = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
                status, reply = fake._answer(self.path, body)
                if (status, reply) == SILENCE:
                    fake._stopping.wait()
                    return
                data = (reply if isinstance(reply, str) else json.dumps(reply)).encode()
                with suppress(OSError):
                    self.send_response(status)
                    self.send_header("Content-Length", str(len(data)))
                    self.end_headers()
                    self.wfile.write(data)

            do_POST = do_GET

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/"
        send_yfinance_to(self.url)
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._stopping.set()
        self._server.shutdown()
        self._server.server_close()

    def settings(self):
        return Settings(thesis_yahoo=True)

    def company(self, symbol, closes=None, *, dividends=None, splits=None, currency="USD"):
        closes = closes or walk()
        last, prices = max(closes), list(closes.values())
        quote = dict.fromkeys(("open", "high", "low", "close"), prices)
        chart = {
            "meta": {
                "currency": currency,
                "symbol": symbol,
                "instrumentType": "EQUITY",
                "exchangeTimezoneName": "America/New_York",
                "priceHint": 2,
                "validRanges": ["1d", "5d", "1y", "max"],
            },
            "timestamp": [_stamp(day) for day in closes],
            "indicators": {
                "quote": [quote | {"volume": [1000] * len(prices)}],
                "adjclose": [{"adjclose": prices}],
            },
            "events": {
                "dividends": {
                    str(_stamp(day)): {"date": _stamp(day), "amount": amount}
                    for day, amount in (dividends or {}).items()
                },
                "splits": {
                    str(_stamp(day)): {"date": _stamp(day), "numerator": new, "denominator": 1}
                    for day, new in (splits or {}).items()
                },
            },
        }
        listing = {
            "symbol": symbol,
            "longName": f"{symbol.title()} Corp",
            "currency": currency,
            "regularMarketPrice": closes[last],
            "regularMarketTime": _stamp(last),
            "marketCap": 5_000_000_000,
            "dividendYield": 1.5,
        }
        contract = {"strike": 100, "lastPrice": 4.2, "bid": 0, "ask": 4.4, "lastTradeDate": 0}
        expiry = _stamp(last + timedelta(days=21))
        chain = {
            "calls": [contract | {"impliedVolatility": 0.31}],
            "puts": [contract | {"impliedVolatility": 0.00001}],
        }
        self.replies |= {
            ("chart", symbol): [chart],
            ("quote", symbol): [listing],
            ("summary", symbol): [_modules(last)],
            ("series", symbol): list(_statements(last)),
            ("options", symbol): [{"expirationDates": [expiry], "options": [chain]}],
            ("news", symbol): [_story(f"{symbol.title()} opens a plant & hires <200>", last)],
        }

    def _answer(self, path, body):
        parts = urlsplit(path)
        query = {name: values[0] for name, values in parse_qs(parts.query).items()}
        route, _, symbol = parts.path.rpartition("/")
        if symbol == "getcrumb" or "finance" not in parts.path:
            return self.trouble or (200, CRUMB)
        self.requests.append(parts.path)
        if trouble := self.mishaps.pop(0) if self.mishaps else self.trouble:
            return trouble
        if body:
            (symbol,) = json.loads(body)["variables"]["listInput"]["queryVariables"]["tickerSymbol"]
            edges = [{"node": {"asset": story}} for story in self._result("news", symbol)]
            return 200, {"data": {"lightyearList": {"main": {"edges": edges}}}}
        if symbol == "quote":
            return 200, {"quoteResponse": {"result": self._result("quote", query["symbols"])}}
        if route.endswith("/options"):
            return 200, {"optionChain": {"result": self._result("options", symbol)}}
        if route.endswith("/timeseries"):
            held = {one["meta"]["type"][0]: one for one in self._result("series", symbol)}
            asked = [
                held.get(name, {"meta": {"type": [name]}}) for name in query["type"].split(",")
            ]
            return 200, {"timeseries": {"result": asked, "error": None}}
        if route.endswith("/chart"):
            # Whatever the dates asked for: the product must cut what it was not meant to see.
            result = self._result("chart", symbol)
            return (200, {"chart": {"result": result, "error": None}}) if result else _no("chart")
        names = query["modules"].split(",")
        result = [{n: one[n] for n in names if n in one} for one in self._result("summary", symbol)]
        return (200, {"quoteSummary": {"result": result}}) if result else _no("quoteSummary")

    def _result(self, kind, symbol):
        if (kind, symbol) in self.replies or not self._recordings or kind not in _RECORDED:
            return self.replies.get((kind, symbol), [])
        files = sorted(self._recordings.glob(_RECORDED[kind].format(symbol)))
        replies = [next(iter(json.loads(file.read_text()).values())) for file in files]
        return [one for reply in replies for one in reply["result"]]


def _no(name):
    return 404, {name: _UNKNOWN}


def _stamp(day, at=time(14, 30)):
    return int(datetime.combine(day, at, UTC).timestamp())


def _statements(last):
    lines = {"TotalRevenue": 900e6, "TotalAssets": 2e9, "CapitalExpenditure": -40e6}
    ends = [date(last.year - 2, 12, 31), date(last.year - 1, 12, 31)]
    for span, share in (("annual", 1), ("quarterly", 0.25)):
        for line, value in (lines | {"NetIncome": 80e6}).items():
            # Net income has the later period only, as lines often do.
            given = list(zip(ends, (0.9, 1), strict=True))[line not in lines :]
            yield {
                "meta": {"type": [span + line]},
                "timestamp": [_stamp(end, time()) for end, _ in given],
                span + line: [
                    {"asOfDate": str(end), "reportedValue": {"raw": value * share * growth}}
                    for end, growth in given
                ],
            }


def _modules(last):
    year_end = date(last.year - 1, 12, 31)
    counts = {"strongBuy": 1, "buy": 4, "hold": 3, "sell": 2, "strongSell": 0}
    surprise = {"epsActual": 1.1, "epsEstimate": 1.0, "surprisePercent": 0.1}
    holder = {"organization": "Example Pension", "position": 4e6, "pctHeld": 0.08, "maxAge": 1}
    return {
        "assetProfile": {"sector": "Industrials"},
        "financialData": {"profitMargins": 0.089, "debtToEquity": 45.0, "financialCurrency": "USD"},
        "earnings": {
            "financialsChart": {
                "yearly": [{"date": year_end.year, "revenue": 9e8, "earnings": 8e7}]
            }
        },
        "earningsHistory": {
            "history": [
                {"quarter": {"fmt": str(year_end)}} | {k: {"raw": v} for k, v in surprise.items()}
            ]
        },
        "recommendationTrend": {"trend": [{"period": "0m"} | counts, {"period": "-1m"} | counts]},
        "institutionOwnership": {"ownershipList": [holder | {"reportDate": _stamp(year_end)}]},
    }


def _story(title, day):
    return {
        "__typename": "Story",
        "id": "story-1",
        "title": title,
        "contentAttributes": {
            "publishTime": f"{day}T12:00:00Z",
            "provider": {"displayName": "Example Wire"},
            "canonicalUrl": "https://news.example.com/story-1",
        },
    }
