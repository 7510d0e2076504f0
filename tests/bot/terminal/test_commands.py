import json
import os
import pty
import re
import subprocess
import sys

import pytest

from tests.support.company import Q1, Q2, THESIS, report

COMMAND = [sys.executable, "-m", "bot.terminal"]


@pytest.fixture
def run(thesis):
    return thesis("check", THESIS, Q2, "--json").json


def edited(tmp_path):
    path = tmp_path / "edited.yaml"
    path.write_text(THESIS.read_text().replace("double digits", "20% or more"))
    return path


def test_new_evidence_on_a_falsifier_is_left_open_or_named_as_skipped(thesis, run):
    assert "! Open, with new evidence" in thesis("review", run["run"], "--approve-rest").out

    ended = thesis("review", run["run"], "--approve-all", "--json").json

    assert (ended["state"], ended["skipped_evidence"]) == ("committed", ["distributor"])
    assert "! Skipped, with new evidence" in thesis("runs", run["run"]).out


def test_a_run_has_the_documented_shape_and_quotes_the_text_that_read_prints(thesis, run):
    text = thesis("read", Q2, "--json").json["text"]

    assert run.items() >= {"thesis": "qlfx", "base_version": 1, "version": None}.items()
    assert run["state"] == "awaiting_review" and run["timings"]["read"] > 0
    assert run["filing"].items() >= {"ticker": "QLFX", "period_end": "2025-06-30"}.items()
    services = run["deltas"][0]
    expected = {"claim": "services", "before": "unknown", "status": "supported", "by": "arithmetic"}
    assert services.items() >= (expected | {"reason": None, "decision": "pending"}).items()
    assert (services["figure"]["value"], services["figure"]["unit"]) == (14, "percent")
    for passage in (p for delta in run["deltas"] for p in delta["citations"] + delta["pack"]):
        assert passage["quote"] == text[passage["start"] : passage["end"]]


def test_a_review_in_steps_makes_version_two(thesis, run):
    first = thesis("review", run["run"], "--approve", "cash", "--set", "distributor=Weakened")
    assert "Nothing is saved yet: 2 cards open" in first.out

    last = thesis("review", run["run"], "--reject-all", "--reason", "services=one-off", "--json")

    assert (last.status, last.json["state"], last.json["version"]) == (0, "committed", 2)
    claims = thesis("show", "QLFX", "--json").json["claims"]
    assert [c["id"] for c in claims if c["status"] != "unknown"] == ["cash", "distributor"]
    assert thesis("show", "qlfx", "--version", 1, "--json").json["claims"][2]["status"] == "unknown"
    assert "unknown → possibly invalidated" in thesis("history", "qlfx").out
    assert "one-off" in thesis("export", "qlfx", "--log").out
    assert thesis("review", run["run"], "--approve", "cash").status == 0
    assert thesis("review", run["run"], "--reject", "cash").status == 2


def test_a_stale_review_exits_with_three_and_a_recheck_takes_it_up(thesis, run, tmp_path):
    thesis("add", edited(tmp_path))

    stale = thesis("review", run["run"], "--approve-all", "--json")

    assert (stale.status, stale.json["state"]) == (3, "version_conflict")
    assert f"thesis recheck {run['run']}" in stale.err
    again = thesis("recheck", run["run"], "--json").json
    assert [d["claim"] for d in again["deltas"] if d["decision"] == "pending"] == ["services"]
    assert "would undo" in thesis("check", THESIS, Q2).err


def test_an_exported_thesis_is_the_head(thesis, tmp_path):
    assert "growth y/y ≥ 10%" in thesis("add", THESIS).out
    for flags, name in (((), "back.yaml"), (("--json",), "back.json")):
        (tmp_path / name).write_text(thesis("export", "qlfx", *flags).out)

        assert thesis("add", name, "--json").json["changed"] is False


def test_every_command_prints_one_json_value_or_else_text(thesis, run, tmp_path):
    for command in (
        ["list"],
        ["history", "qlfx"],
        ["runs"],
        ["runs", run["run"].upper()],
        ["filings", "qlfx", "--add", Q1],
        ["read", Q1],
        ["search", Q2, "distributor", "freight", "--top", 1],
        ["cancel", run["run"]],
        ["reviewers", "qlfx", "everyone"],
        ["archive", "qlfx"],
        ["restore", "qlfx"],
    ):
        as_json, as_text = thesis(*command, "--json"), thesis(*command)
        assert (as_json.status, as_text.status) == (0, 0), as_json.err
        assert as_json.json and as_text.out and not as_text.out.startswith(("{", "["))
    assert thesis("backup", tmp_path / "copy", "--json").json["files"] == 2


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["chek"], "Did you mean 'check'"),
        (["reviewers", "qlfx", "@ana"], "Slack user ids"),
        (["show"], "See `thesis show --help`"),
        (["show", "qlfz"], "Did you mean qlfx"),
        (["show", "qlfx", "--version", "9" * 30], "Choose from 1 to 1"),
        (["add", "."], "it is a folder"),
        (["add", Q2], "10-q-2025-06-30.html is not a thesis"),
        (["check", "missing.yaml"], "There is no file missing.yaml"),
        (["check", "qlfx"], "No filing of QLFX is held"),
        (["check", "qlfx", "empty.html"], "empty"),
        (["check", "qlfx", THESIS], "is a thesis file, not a filing"),
        (["check", "qlfx", "https://example.invalid/10-q.htm"], "EDGAR"),
        (["check", "qlfx", "rival.html"], "--force"),
        (["check", "qlfx", "0009900001-25-000001"], "SEC_USER_AGENT"),
        (["review", "r0", "--approve-all"], "There is no run"),
        (["review", "r0", "--set", "cash=fine"], "not a state"),
        (["review", "r0", "--set", "cash"], "CLAIM=STATE"),
        (["review", "r0", "--approve-all", "--reject-all"], "Give one"),
        (["search", Q2, " "], "query is empty"),
        (["watch", "qlfx"], "SEC_USER_AGENT"),
    ],
)
def test_bad_input_exits_with_two_and_one_line(thesis, tmp_path, command, message):
    (tmp_path / "empty.html").touch()
    (tmp_path / "rival.html").write_bytes(report(company="Marrowgate", ticker="MRWG", cik=9900002))
    thesis("add", THESIS)

    printed = thesis(*command, "--json")

    assert (printed.status, printed.out) == (2, "")
    assert message in printed.err and printed.err.count("\n") == 1


def test_a_filing_cannot_send_commands_to_the_terminal(thesis, tmp_path):
    (tmp_path / "note.txt").write_text(
        "The distributor \x1b]0;x\x07 \u202eleft us in the spring.\n"
    )

    out = thesis("search", "note.txt", "distributor").out

    assert "left us" in out and not re.search("[\x1b\x07\u202e]", out)


def test_a_note_that_names_no_period_is_given_none(thesis, tmp_path):
    (tmp_path / "note.txt").write_text("Revenue increased 12% year over year.")

    (fact,) = thesis("read", "note.txt", "--json").json["facts"]

    assert (fact["value"], fact["start"], fact["end"]) == (12, None, None)


def test_doctor_names_what_is_missing_and_passes_without_it_when_the_api_is_on(thesis, monkeypatch):
    printed = thesis("doctor", "--json")
    assert (printed.status, printed.json["ok"]) == (2, False) and "SLACK_BOT_TOKEN" in printed.err

    monkeypatch.setenv("THESIS_API_TOKEN", "a-token")
    assert thesis("doctor").status == 0


def test_the_demo_shows_all_four_states_and_touches_nothing_of_the_users(
    thesis, monkeypatch, tmp_path
):
    monkeypatch.setenv("THESIS_MODEL", "never-called")
    monkeypatch.setenv("OPENAI_BASE_URL", "not an address")

    printed = thesis("demo", "--yes")

    for words in ("fictional", "→ supported", "→ weakened", "Trigger met", "Guidance cut"):
        assert words in printed.out
    assert "unknown (needs reading)" in printed.out and "Saved as version 2" in printed.out
    assert list(tmp_path.iterdir()) == []
    assert "no terminal to ask on" in thesis("demo").out


def test_at_a_terminal_a_check_shows_its_progress_apart_from_its_result():
    ours, theirs = pty.openpty()
    command = [*COMMAND, "check", THESIS, Q2, "--json"]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=theirs, check=True)
    shown = os.read(ours, 65536).decode()
    os.close(ours)
    os.close(theirs)

    assert json.loads(done.stdout)["state"] == "awaiting_review"
    assert "Reading the filing…" in shown and "Testing the figures…" in shown
    assert not shown.split("\r")[-2].strip()


def test_at_a_terminal_the_demo_asks_about_each_card():
    ours, theirs = pty.openpty()
    with subprocess.Popen([*COMMAND, "demo"], stdin=theirs, stdout=theirs) as process:
        os.write(ours, b"a\nwhat?\nr\nr\na\nw\n")
        shown = b""
        while b"scratch folder" not in shown:
            shown += os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)

    assert process.returncode == 0 and b"with 2 approved claims and 1 approved trigger" in shown


@pytest.mark.parametrize("command", [["--help"], ["list"], ["show", "qlfx"]])
def test_short_commands_load_no_heavy_library(thesis, command):
    thesis("add", THESIS)
    program = (
        "import json, sys; from bot.terminal.main import run;"
        f"assert run({command}) == 0; print(json.dumps(list(sys.modules)), file=sys.stderr)"
    )

    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stderr

    heavy = {
        "langgraph",
        "chromadb",
        "numpy",
        "openai",
        "lxml",
        "matplotlib",
        "slack_bolt",
        "httpx",
    }
    assert heavy.isdisjoint(json.loads(loaded))


def test_apples_quarter_from_check_to_version_two(thesis, shared):
    filing = shared / "filings" / "aapl-10-q-2025-08-01.html"

    run = thesis("check", shared / "theses" / "aapl.yaml", filing, "--json").json

    assert [
        (d["reason"] or d["status"], d["figure"] and round(d["figure"]["value"], 1))
        for d in run["deltas"]
    ] == [
        ("supported", 13.3),
        ("supported", 75.6),
        ("supported", 4.4),
        ("weakened", -0.8),
        ("possibly_invalidated", -14.9),
        *[("needs_reading", None)] * 3,
    ]
    assert thesis("review", run["run"], "--approve-all", "--json").json["version"] == 2
