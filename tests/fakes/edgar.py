"""EDGAR on loopback, in a thread, with its two hosts as two folders.

    with FakeEdgar() as fake:
        fake.company("ACME", 42, "Acme Corp")
        accession = fake.file("ACME", "10-Q", "2031-08-01", html, period="2031-06-28")
        edgar = open_edgar(fake.settings())       # or put fake.env in a process's environment

`FakeEdgar(shared / "edgar")` serves recorded replies too. `fake.trouble = RATE_LIMIT` answers every
request so, and `fake.pages[path] = OUTAGE` one address. Like the SEC, it refuses a client whose
User-Agent has no email.
"""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from core.settings import Settings

USER_AGENT = "Example Capital research@example.com"
WWW, DATA = "/www.sec.gov", "/data.sec.gov"
FEED = f"{WWW}/cgi-bin/browse-edgar"
_COLUMNS = (
    "accessionNumber",
    "form",
    "filingDate",
    "reportDate",
    "items",
    "primaryDocument",
    "primaryDocDescription",
    "size",
)


@dataclass(frozen=True)
class Reply:
    status: int = 200
    body: bytes = b""
    headers: dict = field(default_factory=dict)
    held: threading.Event | None = None
    """It is not sent until this is set."""


def notice(status, title, **headers):
    return Reply(status, f"<html><title>SEC.gov | {title}</title></html>".encode(), headers)


RATE_LIMIT = notice(403, "Request Rate Threshold Exceeded")
UNDECLARED = notice(403, "Your Request Originates from an Undeclared Automated Tool")
OUTAGE = Reply(503, b"Service Unavailable")
NOT_FOUND = Reply(404, b"<Error><Code>NoSuchKey</Code></Error>")
CUT_SHORT = Reply(200, b"<html>", {"Content-Length": "9999"})


@dataclass(frozen=True)
class Request:
    path: str
    user_agent: str
    at: float


class FakeEdgar:
    def __init__(self, recordings=None, *, page_size=1000):
        self.requests = []
        self.pages = {}
        self.trouble = None
        self._recordings = recordings
        self._page_size = page_size
        self._companies = {}
        self._filers = {}
        self._rows = {}
        self._feed = []

    def company(self, ticker, cik, name):
        """List a company, or give a ticker that is listed already to this one."""
        self._companies[ticker] = self._filers[cik] = {
            "cik_str": cik,
            "ticker": ticker,
            "title": name,
        }
        self._list_tickers()
        self._rows.setdefault(cik, [])
        self._list(cik)

    def delist(self, ticker):
        """Its filings stay, under its CIK."""
        del self._companies[ticker]
        self._list_tickers()

    def file(
        self,
        filer,
        form,
        filed,
        main="<p>Cover.</p>",
        *,
        period="",
        items="",
        exhibits=None,
        description=None,
        announced=True,
        listed=True,
    ):
        """Announce, list and serve a ticker's or a CIK's filing.

        `exhibits` maps each type to its HTML. One that is not `listed` is, with the next one.
        """
        company = self._companies.get(filer) or self._filers[filer]
        cik, rows = company["cik_str"], self._rows[company["cik_str"]]
        accession = f"{cik:010d}-{filed[2:4]}-{len(rows) + 1:06d}"
        here = self.folder(accession)
        documents = [
            (kind, f"part{number}.htm", body.decode() if isinstance(body, bytes) else body)
            for number, (kind, body) in enumerate({form: main, **(exhibits or {})}.items(), 1)
        ]
        header = (
            f"<SEC-DOCUMENT>{accession}.txt\n<SEC-HEADER>\nACCESSION NUMBER:\t\t{accession}\n"
            f"CONFORMED SUBMISSION TYPE:\t{form}\n"
            f"CONFORMED PERIOD OF REPORT:\t{(period or filed).replace('-', '')}\n"
            f"FILED AS OF DATE:\t\t{filed.replace('-', '')}\n\nFILER:\n\tCOMPANY DATA:\n"
            f"\t\tCOMPANY CONFORMED NAME:\t\t\t{company['title']}\n"
            f"\t\tCENTRAL INDEX KEY:\t\t\t{cik:010d}\n</SEC-HEADER>\n"
        )
        parts = "".join(
            f"<DOCUMENT>\n<TYPE>{kind}\n<FILENAME>{name}\n<TEXT>\n{body}\n</TEXT>\n</DOCUMENT>\n"
            for kind, name, body in documents
        )
        index = "".join(
            f'<tr><td><a href="/ix?doc={here.removeprefix(WWW)}/{name}">{name}</a></td>'
            f"<td>{kind}</td></tr>"
            for kind, name, _ in documents
        )
        self.pages |= {f"{here}/{name}": body.encode() for _, name, body in documents}
        self.pages[f"{here}/{accession}.txt"] = f"{header}{parts}</SEC-DOCUMENT>\n".encode()
        self.pages[f"{WWW}/Archives/edgar/data/{cik}/{accession}-index.html"] = index.encode()
        rows.insert(
            0,
            (
                accession,
                form,
                filed,
                period,
                items,
                "part1.htm",
                description or form,
                len(header + parts),
            ),
        )
        rows.sort(key=lambda row: row[2], reverse=True)
        if listed:
            self._list(cik)
        if announced:
            self._feed.insert(0, _entry(company, accession, form, filed, items))
        return accession

    def facts(self, ticker, reply):
        """Serve a company's companyfacts: a reply as `tests.support.facts` makes, or a Reply."""
        path = f"{DATA}/api/xbrl/companyfacts/CIK{self._companies[ticker]['cik_str']:010d}.json"
        self.pages[path] = reply if isinstance(reply, Reply) else _json(reply)

    def folder(self, accession):
        return f"{WWW}/Archives/edgar/data/{int(accession[:10])}/{accession.replace('-', '')}"

    def asked(self, part):
        return [request for request in self.requests if part in request.path]

    @property
    def env(self):
        return {
            "SEC_USER_AGENT": USER_AGENT,
            "SEC_WWW_URL": self.url + WWW,
            "SEC_DATA_URL": self.url + DATA,
        }

    def settings(self, **more):
        return Settings(**{name.lower(): value for name, value in self.env.items()} | more)

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.fake = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def _list_tickers(self):
        rows = dict(enumerate(self._companies.values()))
        self.pages[f"{WWW}/files/company_tickers.json"] = _json(rows)

    def _list(self, cik):
        rows, size = self._rows[cik], self._page_size
        files = []
        for start in range(size, len(rows), size):
            page = rows[start : start + size]
            name = f"CIK{cik:010d}-submissions-{start // size:03d}.json"
            files.append(
                {
                    "name": name,
                    "filingCount": len(page),
                    "filingFrom": page[-1][2],
                    "filingTo": page[0][2],
                }
            )
            self.pages[f"{DATA}/submissions/{name}"] = _json(_columns(page))
        filings = {"recent": _columns(rows[:size]), "files": files}
        self.pages[f"{DATA}/submissions/CIK{cik:010d}.json"] = _json({"filings": filings})

    def _reply_to(self, request):
        self.requests.append(request)
        if "@" not in request.user_agent:
            return UNDECLARED
        path = request.path
        reply = self.trouble or self.pages.get(path) or self._latest(path) or self._recorded(path)
        if isinstance(reply, list):
            reply = reply.pop(0) if len(reply) > 1 else reply[0]
        return reply if isinstance(reply, Reply) else Reply(body=reply)

    def _latest(self, path):
        address = urlsplit(path)
        query = dict(parse_qsl(address.query))
        if (address.path, query.get("action"), query.get("output")) != (FEED, "getcurrent", "atom"):
            return None
        start = int(query.get("start", 0))
        entries = "".join(self._feed[start : start + min(int(query.get("count", 40)), 100)])
        feed = f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>'
        head = '<?xml version="1.0" encoding="ISO-8859-1" ?>'
        return self.pages.get(FEED) or (head + feed).encode("latin-1", "xmlcharrefreplace")

    def _recorded(self, path):
        file = self._recordings and self._recordings / path.lstrip("/")
        return file.read_bytes() if file and file.is_file() else NOT_FOUND


def _entry(company, accession, form, filed, items):
    role = "Issuer" if form in ("4", "4/A") else "Filer"
    title = f"{form} - {company['title']} ({company['cik_str']:010d}) ({role})"
    summary = f"<b>Filed:</b> {filed} <b>AccNo:</b> {accession} <b>Size:</b> 11 KB" + "".join(
        f"\n<br>Item {item}: Its name" for item in items.split(",") if item
    )
    return (
        f'<entry><title>{escape(title)}</title><summary type="html">{escape(summary)}</summary>'
        f'<category scheme="https://www.sec.gov/" label="form type" term="{form}"/>'
        f"<id>urn:tag:sec.gov,2008:accession-number={accession}</id></entry>"
    )


def _columns(rows):
    return {name: [row[place] for row in rows] for place, name in enumerate(_COLUMNS)}


def _json(value):
    return json.dumps(value).encode()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        request = Request(self.path, self.headers["User-Agent"] or "", time.monotonic())
        reply = self.server.fake._reply_to(request)
        if reply.held:
            reply.held.wait(60)
        self.send_response(reply.status)
        for name, value in ({"Content-Length": len(reply.body)} | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(ConnectionError):  # A client that wants only a header hangs up early.
            self.wfile.write(reply.body)

    def log_message(self, *_):
        pass
