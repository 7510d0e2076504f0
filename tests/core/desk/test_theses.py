import asyncio
from datetime import UTC, datetime

import pytest

from core.errors import BadInput, NotAllowed, NotFound, VersionConflict
from core.runs.review import Rest
from core.theses.thesis import Claim
from core.theses.validation import new_thesis
from tests.support.people import (
    ANA,
    BEN,
    OPERATOR,
    OTHER_DESK,
    SAMPLE,
    SECRET_DESK,
    checked,
    decided,
    reworded,
    states,
)

EDITED = reworded(SAMPLE, "cash", "Free cash flow stays positive.")


async def test_the_same_content_makes_no_version(desk):
    saves = [await desk.theses.add(OPERATOR, thesis) for thesis in (SAMPLE, SAMPLE, EDITED)]

    assert [(s.holding.head.number, s.changed) for s in saves] == [(1, True), (1, False), (2, True)]


async def test_of_two_edits_of_one_version_only_one_is_saved(desk):
    await desk.theses.create(ANA, SAMPLE)

    first, second = await asyncio.gather(
        desk.theses.edit(ANA, "qlfx", EDITED, 1),
        desk.theses.edit(BEN, "qlfx", SAMPLE.but(title="Another"), 1),
        return_exceptions=True,
    )

    assert first.holding.head.number == 2 and isinstance(second, VersionConflict)


async def test_editing_a_claim_resets_its_state_alone(desk):
    await decided(desk, await checked(desk), rest=Rest.APPROVE)

    await desk.theses.edit(ANA, "qlfx", EDITED, 2)

    assert set(await states(desk)) == {"services", "products-margin"}
    revisions = await desk.theses.revisions(ANA, "qlfx")
    assert [c.kind for c in revisions[1].changes] == ["moved"] * 3
    assert [(c.kind, c.claim.id) for c in revisions[2].changes] == [("edited", "cash")]


async def test_a_second_desk_gets_an_id_of_its_own_and_finds_its_own_first(desk):
    await desk.theses.create(ANA, SAMPLE)

    assert (await desk.theses.create(OTHER_DESK, EDITED)).holding.id == "qlfx-2"

    found = [(await desk.theses.find(who, "QlFx")).id for who in (ANA, OTHER_DESK, OPERATOR)]
    assert found == ["qlfx", "qlfx-2", "qlfx"]
    assert (await desk.theses.find(OTHER_DESK, None)).id == "qlfx-2"
    with pytest.raises(NotAllowed):
        await desk.theses.edit(ANA, "qlfx-2", SAMPLE, 1)
    with pytest.raises(BadInput, match="already a thesis qlfx here"):
        await desk.theses.create(BEN, EDITED)


async def test_a_private_channels_thesis_shows_nowhere_else(desk):
    run = await checked(desk, actor=SECRET_DESK)
    member = frozenset({"GSECRET"})
    in_public = SECRET_DESK.but(channel="CTECH", private=False, member_of=member)

    for elsewhere in (ANA, in_public, ANA.but(channel=None, dm="DANA")):
        assert await desk.book.positions(elsewhere) == []
        assert await desk.runs.briefs(elsewhere) == []
        assert await desk.filings.held(elsewhere) == []
        with pytest.raises(NotFound):
            await desk.runs.get(elsewhere, run.id)
        with pytest.raises(NotFound) as error:
            await desk.theses.find(elsewhere, "qlfz")
        assert "qlfx" not in str(error.value)
    (position,) = await desk.book.positions(in_public.but(channel=None))
    assert position.waiting[0].id == run.id


async def test_a_channel_made_private_takes_its_theses_and_runs_out_of_sight(desk):
    await checked(desk)

    await desk.channels.set_private("CTECH", True)

    assert await desk.theses.visible(OTHER_DESK) == await desk.runs.briefs(OTHER_DESK) == []


async def test_a_file_may_not_undo_later_edits_when_it_is_checked(desk):
    await desk.theses.add(OPERATOR, SAMPLE)
    await desk.theses.edit(ANA, "qlfx", EDITED, 1)
    extra = Claim(id="debt", text="Debt stays low.")

    for stale in (SAMPLE, SAMPLE.but(claims=(*SAMPLE.claims, extra))):
        with pytest.raises(BadInput, match="would undo the edit that made version 2"):
            await desk.theses.add(OPERATOR, stale, keep_edits=True)
    current = EDITED.but(claims=(*EDITED.claims, extra))
    assert (await desk.theses.add(OPERATOR, current, keep_edits=True)).changed


async def test_a_checked_file_keeps_the_formulas_that_reviewers_chose(desk):
    run = await checked(desk, actor=OPERATOR)
    await desk.reviews.correct(OPERATOR, run.id, "services", ("growth(revenue) > 1%", None))
    await decided(desk, run, rest=Rest.APPROVE, actor=OPERATOR)

    saved = await desk.theses.add(OPERATOR, SAMPLE, keep_edits=True)

    assert not saved.changed and saved.holding.thesis.claim("services").test


async def test_archiving_ends_open_runs_and_can_be_undone(desk):
    run = await checked(desk)

    await desk.theses.archive(ANA, "qlfx")

    assert await desk.theses.visible(ANA) == []
    assert (await desk.runs.get(ANA, run.id)).state == "cancelled"
    with pytest.raises(BadInput, match="/thesis restore qlfx"):
        await desk.theses.edit(ANA, "qlfx", EDITED, 1)
    await desk.theses.archive(ANA, "qlfx", archived=False)
    assert len(await desk.theses.visible(ANA)) == 1


async def test_the_book_puts_the_worst_first(desk):
    await desk.theses.create(ANA, SAMPLE.but(id="aaa", ticker="AAA"))
    await desk.theses.create(ANA, SAMPLE)
    await decided(desk, await checked(desk), rest=Rest.APPROVE)

    first, second = await desk.book.positions(ANA)

    assert (first.holding.id, second.holding.id) == ("qlfx", "aaa")
    assert first.last_filing.form == "10-Q"
    assert {claim.id for claim, _ in first.nearest} == {"services", "products-margin"}


async def test_next_year_keeps_its_day_until_the_words_change(desk, monkeypatch):
    async def saved(day, *texts):
        monkeypatch.setattr("core.desk.theses.now", lambda: datetime(2025, 8, day, tzinfo=UTC))
        claims = tuple(Claim(id=f"c{n}", text=text) for n, text in enumerate(texts))
        done = await desk.theses.add(ANA, new_thesis("ZZZZ", claims))
        return done.changed, [one.written and one.written.day for one in done.holding.thesis.claims]

    assert await saved(1, "Revenue grows next year", "EPS grows") == (True, [1, None])
    assert await saved(2, "Revenue grows next year", "EPS grows") == (False, [1, None])
    assert await saved(3, "Revenue grows next year", "EPS grows next year") == (True, [1, 3])
