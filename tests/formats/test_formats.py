"""What a released Thesis stored opens whole in this one, and its paused runs can be finished."""

import shutil
from pathlib import Path

import pytest

from core.store.migrate import migrations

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
