"""What a released Thesis stored opens whole in this one, and its paused runs can be finished."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from core.desk.desk import open_desk
from core.settings import Settings
from core.store.migrate import migrations
from core.theses.access import Actor
from tests.support.folders import files_with
from tests.support.people import OTHER_DESK

FOLDERS = sorted(Path(__file__).parent.glob("format-*"))


def test_todays_format_has_its_folder():
    assert f"format-{max(migrations())}" in [folder.name for folder in FOLDERS]


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_released_folder_opens_and_its_paused_runs_go_on(folder, thesis, tmp_path):
    shutil.copytree(folder, tmp_path / "home")

    (holding,) = thesis("list", "--json").json
    assert (holding["version"], holding["channel"], holding["watched"]) == (2, "CDESK", True)
    assert len(thesis("filings", "--json").json) == 2
    assert thesis("why", "Will service plans last?", "--json").json["pathway"]
    memo, paused, finished = thesis("runs", "--json").json
    assert thesis("runs", finished["run"], "--json").json["state"] == "committed"

    run = thesis("review", paused["run"], "--reject-all", "--json").json
    assert (run["state"], run["version"]) == ("committed", 3)
    cash = thesis("show", "qlfx", "--json").json["claims"][2]
    assert (cash["status"], cash["review"]["decided_by"]) == ("possibly_invalidated", "UANA")
    assert len(thesis("history", "qlfx", "--json").json) == 3

    assert Path(thesis("runs", memo["run"], "--json").json["pdf"]).is_file()
    approved = thesis("review", memo["run"], "--approve-all", "--json").json
    assert approved["state"] == "committed"
    assert Path(approved["pdf"]).is_relative_to(tmp_path)
    assert Path(approved["pdf"]).read_bytes().startswith(b"%PDF")
    assert thesis("check", "qlfx", "--json").status == 2, "the last filing is known as reviewed"


@pytest.mark.parametrize("change", ["Make it shorter", "Use a 2 year horizon"])
@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_released_memo_is_revised_from_its_stored_records(folder, change, thesis, tmp_path):
    shutil.copytree(folder, tmp_path / "home")
    memo = thesis("runs", "--json").json[0]
    before = thesis("runs", memo["run"], "--json").json

    revised = thesis("review", memo["run"], "--request-changes", change, "--json").json

    assert (revised["draft"], revised["status"]) == (before["draft"] + 1, before["status"])
    assert Path(revised["pdf"]).read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_source_in_a_released_folder_can_be_withdrawn(folder, thesis, tmp_path):
    home = shutil.copytree(folder, tmp_path / "home")
    said, states = "out to tender", thesis("list", "--json").json[0]["states"]
    assert files_with(home, said)

    for filing in thesis("filings", "--json").json:
        done = thesis("filings", "--remove", filing["id"], "--json").json
        assert (done["id"], done["theses"]) == (filing["id"], ["qlfx"])

    assert files_with(home, said) == [] == list((home / "files").iterdir())
    assert thesis("list", "--json").json[0]["states"] == states
    assert len(thesis("history", "qlfx", "--json").json[-1]["withdrawals"]) == 2
    assert "A source was withdrawn by terminal:" in thesis("history", "qlfx").out
    assert [run["state"] for run in thesis("runs", "--json").json][:2] == ["cancelled"] * 2
    assert thesis("filings", "--remove", filing["id"]).status == 2


@pytest.mark.parametrize("audience", ["", "CDESK"])
async def test_format_4s_uploads_become_no_more_visible(audience, tmp_path):
    home = shutil.copytree(FOLDERS[0], tmp_path / "home")
    with closing(sqlite3.connect(home / "thesis.db")) as connection, connection:
        connection.execute("UPDATE filings SET audience = ?", [audience])
    there = Actor(name="UANA", channel="CDESK")
    async with open_desk(Settings()) as desk:
        await desk.channels.set_private("CDESK", False)
        assert len(await desk.filings.held(OTHER_DESK)) == (0 if audience else 2)
        await desk.channels.set_private("CDESK", True)
        assert await desk.filings.held(OTHER_DESK) == []
        assert len(await desk.filings.held(there.but(guests=True))) == 2
        assert len(await desk.withdrawals.removable(there)) == 2
