import io
import zipfile

import httpx
from fastapi import FastAPI

from bot.http.api import API
from bot.http.memos import memo_routes
from core.desk.filings import Upload
from tests.support.company import report
from tests.support.memos import OUTGROWS, PRICES, text_of


async def test_a_memo_is_written_changed_tracked_and_downloaded(desk):
    app = FastAPI()
    app.include_router(memo_routes(desk, API))
    filing = await desk.filings.add(API, Upload(report(), "10-q.html"))
    asked = {"hypothesis": OUTGROWS, "filings": [filing.digest], "prices": PRICES.data.decode()}
    async with httpx.AsyncClient(
        transport=httpx.ASGITransport(app), base_url="http://test"
    ) as http:
        run = (await http.post("/memos?wait=true", json=asked | {"risk": "high"})).json()
        here = f"/memos/{run['run']}"
        assert (run["status"], run["tickers"]) == ("supported", ["QLFX"])
        assert "one-in-4 case" in text_of((await http.get(f"{here}/pdf")).content)

        changes = {"comment": "Drop the forecast and the charts", "draft": 1}
        assert (await http.post(f"{here}/changes?wait=true", json=changes)).json()["draft"] == 2
        assert "one-in-4" not in text_of((await http.get(f"{here}/pdf")).content)

        assert (await http.post(f"{here}/track")).json()["claims"][0]["claim"] == OUTGROWS
        archive = zipfile.ZipFile(io.BytesIO((await http.get(f"{here}/archive")).content))
        assert "prices/prices.csv" in archive.namelist()
