"""A figure's history and a save's backtest, at the terminal and in the API."""

import asyncio
import json
from pathlib import Path

import httpx
import pytest
from fastapi import FastAPI

from bot.http.api import api_routes
from core.desk.desk import open_desk
from core.workflows import histories
from tests.fakes.edgar import OUTAGE, FakeEdgar
from tests.support.company import Q2
from tests.support.facts import company_facts, filed, steady_company

TRIGGER = "ticker: QLFX\ntriggers: [{id: gm, text: Gross margin below 50%}]"


@pytest.fixture
def edgar(monkeypatch):
    monkeypatch.setattr(histories, "PATIENCE", 60)
    with FakeEdgar() as fake:
        fake.company("QLFX", 9900001, "Quillfeather Instruments, Inc.")
        fake.facts("QLFX", steady_company())
        for name, value in fake.env.items():
            monkeypatch.setenv(name, value)
        yield fake


def test_companyfacts_alone_gives_cited_quarters_with_the_fourth_derived(thesis, edgar):
    printed = thesis("figure", "qlfx", "revenue", "--last", 4, "--json", "--chart", "out.png")

    fourth, *later = printed.json
    assert [one["form"] for one in fourth.pop("citations")] == ["10-K", "10-Q"]
    assert fourth == {
        "period": "Q4 2024",
        "start": "2024-10-01",
        "end": "2024-12-31",
        "value": 2600e6,
        "unit": "usd",
        "derived": True,
    }
    assert [one["value"] for one in later] == [2700e6, 2800e6, 2900e6] and not printed.err
    assert Path("out.png").read_bytes().startswith(b"\x89PNG")


def test_years_end_with_what_was_filed_by_the_date(thesis, edgar):
    asked = ("--length", "year", "--as-of", "2025-01-15", "--json")
    points = thesis("figure", "QLFX", "sales", "growth", *asked).json
    assert [(one["period"], one["unit"]) for one in points] == [
        ("FY 2022", "percent"),
        ("FY 2023", "percent"),
    ]


def test_gaps_are_named(thesis, edgar):
    reports = (filed(2025, quarter, Revenues=(110, 100)) for quarter in (1, 3))
    edgar.facts("QLFX", company_facts(*reports))
    printed = thesis("figure", "QLFX", "growth(revenue)")
    assert "no comparable figure for Q2 FY25" in printed.err and "+10.0%" in printed.out


def test_without_edgar_it_uses_what_is_held_and_says_what_is_missing(thesis):
    refused = thesis("figure", "QLFX", "revenue")
    assert refused.status == 2 and "SEC_USER_AGENT" in refused.err
    thesis("filings", "--add", Q2)
    printed = thesis("figure", "QLFX", "Services revenue growth", "--json")
    assert printed.json[-1]["period"] == "Q2 2025" and "EDGAR is off" in printed.err


def test_an_outage_is_no_fault_of_the_input(thesis, edgar, monkeypatch):
    monkeypatch.setattr("core.services.edgar.http.PAUSES", ())
    edgar.facts("QLFX", OUTAGE)
    assert thesis("figure", "QLFX", "revenue").status == 1


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        (["ZZZZ", "revenue"], "no company with the ticker ZZZZ"),
        (["QLFX", "revenue excluding China"], "no history of “Revenue excluding China”"),
        (["QLFX", "growth(revenu)"], "Did you mean `revenue`?"),
        (["QLFX", "revenue > 5"], "not read as one figure"),
        (["QLFX", "revenue " * 99], "over 200 characters"),
        (["QLFX", "revenue", "--last", "0"], "no count of periods"),
        (["QLFX", "revenue", "--length", "month"], "Use quarter or year"),
        (["QLFX", "revenue", "--as-of", "2001-01-01"], "Try a later date"),
    ],
)
def test_bad_input_is_explained(thesis, edgar, arguments, error):
    printed = thesis("figure", *arguments)
    assert printed.status == 2 and error in printed.err


def test_adding_a_thesis_says_when_it_would_have_tripped(thesis, edgar):
    Path("t.yaml").write_text(TRIGGER)
    assert "Would have tripped in 2 of 12 quarters: Q2 FY23, Q3 FY23" in thesis("add", "t.yaml").out


async def test_the_api_gives_the_same(edgar):
    async with open_desk(edgar.settings()) as desk:
        app = FastAPI()
        app.include_router(api_routes(desk, asyncio.Event()))
        async with httpx.AsyncClient(
            transport=httpx.ASGITransport(app), base_url="http://t"
        ) as http:
            reply = await http.get("/api/figures/qlfx?formula=gross margin&last=99")
            added = (await http.post("/api/theses", content=TRIGGER)).json()

    assert (reply.json()[-1]["value"], reply.json()[-1]["end"]) == (60, "2025-09-30")
    assert "No earlier figure than Q1 FY21 is known." in json.loads(reply.headers["Thesis-Notes"])
    (line,) = added["backtest"]["lines"]
    assert [one["period"] for one in line["tripped"]] == ["Q2 2023", "Q3 2023"]
