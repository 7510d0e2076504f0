import csv
import io

import pytest

from core.errors import BadInput
from core.runs.review import Rest
from tests.support.company import Q1
from tests.support.people import ANA, SAMPLE, checked, decided, reject, upload

PNG = b"\x89PNG"


async def test_each_measurable_claim_has_a_chart(desk):
    await desk.filings.add(ANA, upload(Q1.read_bytes()))
    run = await checked(desk)

    charts = await desk.history.charts(ANA, "qlfx")

    assert [claim.id for claim, _ in charts] == ["services", "products-margin", "cash"]
    assert all(png.startswith(PNG) for _, png in charts)
    assert await desk.history.chart(run, "services") == charts[0][1]
    assert await desk.history.chart(run, "distributor") is None


async def test_a_replay_shows_when_the_thesis_would_have_tripped(desk):
    await desk.theses.create(ANA, SAMPLE)
    for data in (None, Q1.read_bytes()):
        await desk.filings.add(ANA, upload(data))

    backtest = await desk.history.replay(ANA, "qlfx")

    cash = next(one for one in backtest.lines if (one.claim.id, one.place) == ("cash", 1))
    tried = [(str(one.report.period_end), one.tripped) for one in cash.trials]
    assert tried == [("2025-03-31", False), ("2025-06-30", True)]
    assert await desk.runs.briefs(ANA) == []


async def test_the_decision_log_keeps_numbers_as_numbers(desk):
    await decided(desk, await checked(desk), reject("services"), rest=Rest.APPROVE)

    log = await desk.history.decision_log(ANA, "qlfx")

    rows = {row["claim_id"]: row for row in csv.DictReader(io.StringIO(log.lstrip("\ufeff")))}
    assert (rows["cash"]["figure"], rows["cash"]["decided_by"]) == ("-28.0", "UANA")
    assert rows["services"]["decision"] == "rejected" and "dividend" not in rows


async def test_a_draft_is_made_of_claims_that_arithmetic_reads(desk):
    with pytest.raises(BadInput, match="No filing of QLFX is held"):
        await desk.drafts.draft(ANA, "qlfx")
    await desk.filings.add(ANA, upload())

    draft = await desk.drafts.draft(ANA, "qlfx", pitch="Service plans are sticky.")

    assert 5 <= len(draft.thesis.claims) <= 8 and "No model is set" in draft.note
    assert await desk.theses.visible(ANA) == []
    watches = (await desk.theses.create(ANA, draft.thesis)).holding.head.watches
    assert {bool(one.read_as) for line in watches.lines.values() for one in line} == {True}
