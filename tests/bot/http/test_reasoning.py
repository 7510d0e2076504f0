import httpx
from fastapi import FastAPI

from bot.http.api import API
from bot.http.reasoning import reasoning_routes
from tests.support.memos import PRICES
from tests.support.people import checked


async def test_why_and_the_forecast_have_typed_routes(desk):
    app = FastAPI()
    app.include_router(reasoning_routes(desk, API))
    await checked(desk)
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://t") as http:
        why = (await http.post("/why", json={"question": "What if revenue falls 10%?"})).json()
        asked = {"ticker": "qlfx", "prices": PRICES.data.decode(), "days": 21, "levels": ["50"]}
        odds = (await http.post("/forecast", json=asked)).json()

    assert why["drivers"] == [{"name": "revenue", "direction": -1}]
    assert (why["exposed"][0]["effect"], why["exposed"][0]["then"]["shown"]) == ("trips", "+2.6%")
    assert odds["thesis"] == "qlfx" and 0 <= odds["levels"][0]["probability"] <= 1
    assert {"PathwayData", "OutlookData"} <= set(app.openapi()["components"]["schemas"])
