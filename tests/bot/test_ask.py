import asyncio

import httpx
from fastapi import FastAPI

from bot.http.api import api_routes
from tests.fakes.edgar import FakeEdgar
from tests.support.company import Q2
from tests.support.facts import steady_company
from tests.support.people import OPERATOR, upload


def test_the_command_gives_the_answer_its_figures_and_their_sources(thesis):
    thesis("filings", "--add", Q2)
    found = thesis("ask", "services revenue in Q2 and Q3 2019", "--ticker", "qlfx", "--json").json
    assert list(found) == ["answer", "figures", "citations"] and not found["figures"]
    assert "Q2 FY19 and Q3 FY19" in thesis("ask", "QLFX revenue in Q2 and Q3 2019").out


async def test_the_route_takes_a_follow_up(desk):
    await desk.filings.add(OPERATOR, upload())
    app = FastAPI()
    app.include_router(api_routes(desk, asyncio.Event()))
    body = {"question": "and Services?", "before": ["QLFX revenue last quarter"]}
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://api") as api:
        found = (await api.post("/api/ask", json=body)).json()
    assert found["figures"][0] == {
        "ticker": "QLFX",
        "period": "Q2 2025",
        "value": 342e6,
        "unit": "usd",
        "formula": 'revenue("Services")',
    }


def test_a_listed_company_is_answered_from_the_secs_data_alone(thesis, monkeypatch):
    with FakeEdgar() as edgar:
        edgar.company("QLFX", 9900001, "Quillfeather Instruments, Inc.")
        edgar.facts("QLFX", steady_company())
        for name, value in edgar.env.items():
            monkeypatch.setenv(name, value)
        found = thesis("ask", "quillfeather revenue, last 2 quarters", "--json").json
    assert [(one["ticker"], one["value"]) for one in found["figures"]] == [
        ("QLFX", 2800e6),
        ("QLFX", 2900e6),
    ]
