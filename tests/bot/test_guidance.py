"""Guidance in a run, at the terminal and in the API, with EDGAR's releases and with a model."""

import asyncio
from pathlib import Path

import httpx
import pytest
from fastapi import FastAPI

from bot import shapes
from bot.http.api import api_routes
from core.desk.desk import open_desk
from core.desk.filings import Upload
from core.filings.citation import cite
from core.filings.filing import Withheld
from core.runs.withholding import Withholding
from core.theses.thesis import Claim
from core.theses.validation import new_thesis
from core.verdicts.model.guides import Proposal, verified
from tests.fakes.edgar import FakeEdgar
from tests.fakes.model import FakeModel
from tests.support.outlooks import SPRING, SUMMER, release, release_text
from tests.support.people import ANA

UNUSUAL = "Our outlook pencils in $310 million at worst, $330 million at best, as free cash flow."
PROPOSAL = {
    "passage": 1,
    "quote": UNUSUAL,
    "name": "free cash flow",
    "period": "FY 2025",
    "low": "310",
    "high": "330",
    "unit": "million",
}


async def checked(desk, text, *outlook):
    await desk.theses.create(ANA, new_thesis("QLFX", (Claim(id="c", text=text),)))
    filing = Upload(release_text(2, *outlook).encode(), "q2.md")
    return await desk.settle((await desk.checks.start(ANA, "qlfx", filing)).run.id)


def test_the_record_has_each_revision_and_result(thesis):
    assert "No guidance was read" in thesis("guidance", "qlfx").err
    for quarter, outlook in ((1, SPRING), (2, SUMMER)):
        Path(f"q{quarter}.md").write_text(release_text(quarter, *outlook), encoding="utf-8")
        thesis("filings", "--add", f"q{quarter}.md")
    record = thesis("guidance", "qlfx", "--json").json
    assert [(one["low"], one["change"]) for one in record["guides"][0]["revisions"]] == [
        (4.1e9, None),
        (3.8e9, "cut"),
    ]
    assert record["outcomes"] == {"above": 0, "within": 1, "below": 1}
    assert "0 above the last guide, 1 within it" in thesis("guidance", "qlfx").out
    first = thesis("read", "q2.md", "--json").json["guidance"][0]
    assert (first["measure"], first["period"], first["high"]) == ("revenue", "FY 2025", 3.9e9)


async def test_a_run_keeps_its_guides_and_withholds_what_came_from_a_hidden_source(desk):
    spring = await desk.filings.add(ANA, Upload(release_text(1, *SPRING).encode(), "q1.md"))
    run = await checked(desk, "They do not cut the revenue guide", *SUMMER)
    assert run.delta("c").verdict.status == "weakened"
    assert shapes.run(run)["guidance"][0]["change"] == "cut"

    without_prior = Withholding({spring.digest}, Withheld.PRIVATE).run(run)
    assert "4100000000" not in without_prior.model_dump_json()
    assert "4.1" not in str(without_prior.guidance)
    assert not Withholding({run.filing.digest}, Withheld.PRIVATE).run(run).guidance

    app = FastAPI()
    app.include_router(api_routes(desk, asyncio.Event()))
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://t") as http:
        path = next(path for path in app.openapi()["paths"] if "guidance" in path)
        assert (await http.get(path.format(ticker="qlfx"))).json()["outcomes"]["below"] == 1


async def test_earlier_releases_are_fetched_for_a_guidance_line():
    outlook = "".join(f"<p>{sentence}</p>" for sentence in SPRING)
    exhibits = {"EX-99.1": f"<h1>Quillfox Reports First Quarter 2025 Results</h1>{outlook}"}
    with FakeEdgar() as edgar:
        edgar.company("QLFX", 9900001, "Quillfox Inc.")
        edgar.file("QLFX", "8-K", "2025-04-25", items="2.02", exhibits=exhibits)
        edgar.file("QLFX", "8-K", "2025-05-01", items="5.07")
        async with open_desk(edgar.settings()) as desk:
            run = await checked(desk, "They cut the revenue guide", *SUMMER)
            assert run.delta("c").verdict.status == "supported"
            assert len(await desk.filings.held(ANA, "QLFX")) == 2


async def test_a_model_finds_a_guide_that_code_missed_and_code_does_the_rest():
    with FakeModel(Proposals={"guides": [PROPOSAL]}) as model:
        async with open_desk(model.settings()) as desk:
            run = await checked(desk, "FY25 FCF guide stays above $400m", UNUSUAL)
    verdict = run.delta("c").verdict
    assert (verdict.status, verdict.by, verdict.figure.value) == ("weakened", "arithmetic", 320e6)
    assert "A model found this guide" in verdict.warnings[0].text


@pytest.mark.parametrize(
    "wrong",
    [
        {"low": "31"},
        {"unit": "billion"},
        {"name": "revenue"},
        {"period": "Q2 2025"},
        {"quote": UNUSUAL.replace("pencils", "puts")},
        {"passage": 2},
    ],
)
def test_a_proposal_that_its_quote_does_not_bear_out_is_dropped(wrong):
    document = release(2, UNUSUAL)
    passages = [cite(document, one) for one in document.passages if UNUSUAL in document.quote(one)]
    assert verified(Proposal(**PROPOSAL), passages, document).by_model
    assert verified(Proposal(**PROPOSAL | wrong), passages, document) is None
