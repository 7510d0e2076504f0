import asyncio
import threading

import pytest

from core.desk import history
from tests.support.company import Q1
from tests.support.people import ANA, checked, upload


@pytest.mark.parametrize(("patience", "waits"), [(600, True), (0.01, False)])
async def test_a_cards_chart_gives_way_to_a_check_but_not_for_ever(
    desk, monkeypatch, patience, waits
):
    run, go_on, gather = (
        await checked(desk, Q1.read_bytes()),
        threading.Event(),
        desk.bench.finder.gather,
    )
    monkeypatch.setattr(history, "CHART_PATIENCE", patience)
    monkeypatch.setattr(history, "_chart", lambda *_: b"drawn")
    monkeypatch.setattr(
        desk.bench.finder, "gather", lambda *a, **k: go_on.wait(60) and gather(*a, **k)
    )
    later = await desk.checks.start(ANA, "qlfx", upload())

    chart = asyncio.create_task(desk.history.chart(run, "services"))
    await asyncio.wait([chart], timeout=0.5 if waits else 60)
    assert chart.done() is not waits

    go_on.set()
    assert await chart == b"drawn"
    await desk.settle(later.run.id)
