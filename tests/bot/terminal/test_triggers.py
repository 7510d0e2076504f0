"""Triggers, targets and the lines that are a person's own, from the file to the log."""

import csv
import io
import re
from pathlib import Path

import pytest

from core.theses.file import write_thesis
from tests.support.company import Q1, Q2, Q3
from tests.support.watched import FILE, TRIGGERS_ONLY

OF_A_CLAIM = re.compile(r"(?i)supported|weakened|invalidated|unknown|\bclaims?\b(?![= ]\W)")


@pytest.fixture
def added(thesis):
    Path("t.yaml").write_bytes(FILE)
    thesis("filings", "--add", Q1, "--add", Q2)
    return thesis("add", "t.yaml")


def test_add_and_show_say_how_each_line_is_watched(thesis, added):
    for out in (added.out, thesis("show", "qlfx").out):
        assert "Figure. Read as: Gross margin < 45%. Today: 49.2% in Q2 FY25." in out
        assert out.count("Already met") == 1 and "Thesis watches 6 of these 10 by itself." in out

    again, shown = thesis("add", "t.yaml", "--json").json, thesis("show", "qlfx", "--json").json
    assert not again["changed"] and again["claims"] == shown["claims"]
    margin, (cash, *_, stop) = shown["claims"][1], shown["triggers"]
    assert (margin["watch"]["kind"], margin["falsifier_watches"][0]["met"]) == ("target", False)
    assert (cash["met"], cash["watch"]["met"], cash["watch"]["today"]["value"]) == (None, True, -28)
    assert (stop["watch"]["kind"], stop["watch"]["read_as"]) == ("price", None)


def test_a_check_shows_a_met_trigger_a_targets_pace_and_what_is_yours(thesis, added):
    out = thesis("check", "qlfx", Q2).out

    assert out.index("Trigger met") < out.index("unknown → supported")
    assert "target, not due yet · behind pace" in out and "Target: 25%, due FY27. From 19.2%" in out
    assert "Behind pace: “Operating margin reaches 25% by FY27”" in out
    assert "2 are yours to watch" in out
    run = thesis("check", "qlfx", Q2, "--json").json
    assert [one["decision"] for one in run["deltas"]] == ["pending", None, None, None]


def test_a_trigger_is_reviewed_in_its_own_words(thesis, added):
    run = thesis("check", "qlfx", Q2, "--json").json["run"]
    assert "Set it to met or not_met" in thesis("review", run, "--set", "tender=supported").err
    assert "services is a claim" in thesis("review", run, "--set", "services=met").err

    done = thesis("review", run, "--set", "tender=not met", "--set", "stop=met", "--approve-all")

    assert "with 1 approved claim and 4 approved triggers" in done.out
    met = [one["met"] for one in thesis("show", "qlfx", "--json").json["triggers"]]
    assert met == [True, False, False, True]
    (listed,) = thesis("list", "--json").json
    assert sum(listed["states"].values()) == 4 and listed["trigger_states"]["met"] == 2
    assert "2 triggers met, 3 unknown, 1 supported, 2 triggers not met" in thesis("list").out
    last = thesis("history", "qlfx", "--json").json[-1]
    assert [one["claim"] for one in last["changes"]] == ["services"] and len(last["triggers"]) == 4
    log = csv.DictReader(io.StringIO(thesis("export", "qlfx", "--log").out.lstrip("\ufeff")))
    tender = next(row for row in log if row["claim_id"] == "tender")
    assert (tender["proposed"], tender["status"]) == ("untested", "not_met")


def test_a_line_of_yours_can_be_set_after_its_run_has_ended(thesis, added):
    run = thesis("check", "qlfx", Q2, "--json").json["run"]
    thesis("review", run, "--approve-all")

    for _ in range(2):
        assert thesis("review", run, "--set", "brand=weakened").status == 0

    shown = thesis("show", "qlfx", "--json").json
    assert (shown["version"], shown["claims"][3]["status"]) == (3, "weakened")
    Path("q3.html").write_bytes(Q3)
    later = thesis("check", "qlfx", "q3.html", "--json").json["run"]
    thesis("review", later, "--set", "brand=supported", "--approve-all")
    assert "has changed since" in thesis("review", run, "--set", "brand=weakened").err


def test_a_thesis_of_triggers_alone_is_never_spoken_of_as_claims(thesis):
    Path("t.yaml").write_text(write_thesis(TRIGGERS_ONLY))
    said = [thesis("check", "t.yaml", Q2)]
    run = thesis("runs", "--json").json[0]["run"]
    said += [thesis("review", run, "--approve-all"), thesis("list")]
    said += [thesis(command, "qlfx") for command in ("show", "history")]

    assert [one.status for one in said] == [0] * 5
    lines = [line for one in said for line in one.out.splitlines() if "thesis review" not in line]
    assert [line for line in lines if OF_A_CLAIM.search(line)] == []


@pytest.mark.parametrize("file", [FILE, write_thesis(TRIGGERS_ONLY).encode()], ids=["both", "only"])
def test_an_update_memo_leads_with_a_met_trigger(thesis, file):
    Path("t.yaml").write_bytes(file)
    thesis("filings", "--add", Q2)
    thesis("add", "t.yaml")

    memo = thesis("memo", "qlfx", "--json").json

    assert memo["status"] == "possibly_invalidated"
    assert memo["headline"].startswith(
        "The trigger “Free cash flow is down more than 10% y/y” is met"
    )
    assert [one["met"] for one in memo["triggers"]] == [True, False, None, None]
    assert Path(memo["pdf"]).read_bytes().startswith(b"%PDF")


def test_pick_lists_measures_and_gives_a_line_a_test(thesis, added):
    assert re.search(r"gross_margin +49.2%", thesis("pick", "qlfx", "tender").out)
    assert thesis("pick", "qlfx", "tender", "revenue").status == 2

    out = thesis("pick", "qlfx", "tender", "gross_margin", "--growth", "--below", "-200bps").out

    assert "version 2" in out and "Read as: Gross margin change y/y < −200 bps. Today: " in out
    mine = thesis("pick", "qlfx", "flywheel", "--manual", "--json").json["claims"][2]
    assert (mine["manual"], mine["watch"]["kind"]) == (True, "manual")
