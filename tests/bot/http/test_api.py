"""The real `thesis serve`, without Slack."""

import os
import re
import signal
import socket
import subprocess
import sys

import httpx
import pytest

from tests.support.company import Q2, THESIS

TOKEN = "api-token-of-the-test"


class Server:
    def __init__(self, **settings):
        self.process = subprocess.Popen(
            [sys.executable, "-m", "bot.terminal", "serve"],
            env=os.environ | {"THESIS_PORT": "0", "THESIS_API_TOKEN": TOKEN} | settings,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.log = ""
        while not (address := re.search(r"http://[\d.:]+", self.log)):
            line = self.process.stderr.readline()
            assert line, self.log
            self.log += line
        headers = {"Authorization": f"Bearer {TOKEN}"}
        self.http = httpx.Client(base_url=address[0], headers=headers, timeout=60, trust_env=False)

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        self.log += self.process.communicate()[1]
        return self.process.returncode


@pytest.fixture
def serve():
    servers = []
    yield lambda **settings: servers.append(Server(**settings)) or servers[-1]
    for server in servers:
        if server.process.returncode is None:
            server.stop(signal.SIGKILL)


def start_run(http):
    http.post("/api/theses", content=THESIS.read_bytes()).raise_for_status()
    filing = http.post("/api/filings", content=Q2.read_bytes()).json()
    return http.post("/api/runs?wait=true", json={"thesis": "QLFX", "filing": filing["id"]}).json()


def test_a_check_is_reviewed_through_the_api_beside_the_terminal(serve, thesis, monkeypatch):
    server = serve()
    http = server.http
    assert http.get("/healthz").json()["status"] == "ok"
    assert http.get("/api/theses", headers={"Authorization": "Bearer no"}).status_code == 401
    assert "/api/runs/{run}/review" in http.get("/openapi.json").json()["paths"]
    assert http.get("/api/runs/r0").status_code == 404
    assert "empty" in http.post("/api/filings", content=b"").json()["detail"]
    assert http.post("/api/filings", files={"file": Q2.read_bytes()}).status_code == 415
    monkeypatch.setenv("THESIS_API_TOKEN", TOKEN)
    assert "already running" in thesis("serve").err

    run = start_run(http)
    review = f"/api/runs/{run['run']}/review"
    assert run == thesis("runs", run["run"], "--json").json
    assert thesis("review", run["run"], "--approve", "cash").status == 0
    assert http.post(review, json={"reject": ["cash"]}).status_code == 409
    http.post("/api/theses", content=THESIS.read_bytes().replace(b"compounder", b"utility"))
    stale = http.post(review, json={"rest": "reject"})
    assert (stale.status_code, stale.json()["state"]) == (409, "version_conflict")
    again = http.post(f"/api/runs/{run['run']}/recheck").json()
    assert "event: committed" in http.get(f"/api/runs/{again['run']}/events").text
    assert http.get("/api/theses/qlfx").json()["claims"][2]["status"] == "possibly_invalidated"

    source = f"/api/filings/{run['filing']['id']}"
    assert http.delete(source).json()["withdrawn_by"] == "api"
    assert http.get(source).status_code == http.delete(source).status_code == 404
    assert http.get("/api/theses/qlfx/history").json()[-1]["withdrawals"]

    metrics = http.get("/metrics").text
    assert 'thesis_step_seconds_count{step="measure"} 2' in metrics
    assert 'thesis_runs_total{state="version_conflict"} 1' in metrics
    assert server.stop() == 0
    assert f"run={run['run']}" in server.log
    assert TOKEN not in server.log and "Traceback" not in server.log


def test_the_event_stream_resumes_across_a_kill(serve):
    first = serve()
    run = start_run(first.http)["run"]
    with first.http.stream("GET", f"/api/runs/{run}/events") as stream:
        seen = next(line for line in stream.iter_lines() if line.startswith("id: "))[4:]
    first.stop(signal.SIGKILL)

    http = serve().http
    with http.stream("GET", f"/api/runs/{run}/events", headers={"Last-Event-ID": seen}) as stream:
        http.post(f"/api/runs/{run}/review", json={"rest": "approve"})
        rest = stream.read().decode()

    kinds = ["measure", "proposed", "retrieve", "awaiting_review", "decided", "committed"]
    assert re.findall("event: (.*)", rest) == kinds
    last = {"Last-Event-ID": re.findall(r"id: (\d+)", rest)[-1]}
    assert http.get(f"/api/runs/{run}/events", headers=last).status_code == 204


def test_without_its_token_the_api_is_off(serve):
    http = serve(THESIS_API_TOKEN="", SEC_USER_AGENT="Test Desk desk@example.com").http

    statuses = [http.get(path).status_code for path in ("/api/theses", "/docs", "/metrics")]

    assert statuses == [404, 404, 200]


def test_a_server_with_nothing_to_serve_says_what_to_set(thesis):
    printed = thesis("serve")

    assert printed.status == 2 and "SLACK_BOT_TOKEN" in printed.err


def test_the_token_is_checked_first_and_every_body_is_bounded(serve):
    http = serve().http

    def answer(path, token, framing, body=b""):
        """The status that comes while the body is still unfinished."""
        head = f"POST {path} HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer {token}\r\n"
        head += f"Content-Type: application/json\r\n{framing}\r\n\r\n"
        with socket.create_connection((http.base_url.host, http.base_url.port), 20) as line:
            line.sendall(head.encode() + body)
            return int(line.recv(4096).split()[1])

    routes = http.get("/openapi.json").json()["paths"]
    posts = {path: one["post"] for path, one in routes.items() if "post" in one}
    huge, chunked = "Content-Length: 400000000", "Transfer-Encoding: chunked"
    for path, route in posts.items():
        assert answer(path, "wrong", huge) == answer(path, "wrong", chunked) == 401
        assert "requestBody" not in route or answer(path, TOKEN, huge) == 413
    for path in ("/api/runs", "/api/theses", "/api/runs/r0/review"):
        assert answer(path, TOKEN, chunked, b"1000000\r\n" + b" " * 2_200_000) == 413
    assert "2,000,000" in http.post("/api/theses", content=b" " * 2_000_001).json()["detail"]


def test_a_document_is_added_through_the_api(serve):
    http = serve().http
    note = b"## Pillars\n- Sales grow\n## Kill criteria\n- Sales fall\n## Risks\n- Rain"
    sheet = b"Ticker,Pillar\nQLFX,Sales grow\nVXHQ,Tests double"

    assert "ticker" in http.post("/api/theses", content=note).json()["detail"]
    dry = http.post("/api/theses?ticker=QLFX&dry_run=true", content=note).json()
    assert (dry["triggers"][0]["text"], dry["left_out"]) == ("Sales fall", ["Risks", "Rain"])
    assert http.get("/api/theses").json() == []
    assert [one["id"] for one in http.post("/api/theses", content=sheet).json()] == ["qlfx", "vxhq"]


def test_a_test_is_picked_through_the_api(serve):
    http, line = serve().http, "/api/theses/qlfx/lines/distributor/pick"
    http.post("/api/filings", content=Q2.read_bytes())
    http.post("/api/theses", content=THESIS.read_bytes())
    test = {"measure": "revenue", "growth": True, "side": "below", "threshold": "0%"}

    assert "revenue" in [one["measure"] for one in http.get(line).json()]
    assert http.post(line, json={"test": test | {"measure": "eps"}}).status_code == 400
    saved = http.post(line, json={"falsifier": 1, "test": test}).json()

    (watch,) = saved["claims"][3]["falsifier_watches"]
    assert (saved["version"], watch["read_as"]) == (2, "Revenue growth y/y < 0%")
    assert http.post(line, json={"test": None, "version": 1}).status_code == 409


def test_prices_that_are_not_text_are_bad_input(serve):
    http = serve().http
    http.post("/api/theses", content=THESIS.read_bytes()).raise_for_status()
    body, kind = rb'{"thesis": "qlfx", "prices": "\ud800"}', {"Content-Type": "application/json"}
    assert http.post("/api/runs", content=body, headers=kind).status_code == 400
