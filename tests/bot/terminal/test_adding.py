import pytest

from tests.fakes.model import OUTAGE, FakeModel
from tests.support.company import Q2, THESIS

NOTE = """# Quillfax (QLFX)
Entry: $42 | Target: $65

## What must be true
- Services revenue grows 10% y/y

## Kill criteria
- Gross margin falls below 40%

## Risks
- Budgets are cut

## Sleepless nights
- Renewals drop below 80%

## Colour
Labs never switch suppliers, I am told. A recall would be the end of it.
"""


@pytest.fixture
def note(tmp_path):
    path = tmp_path / "note.md"
    path.write_text(NOTE)
    return path


def test_a_document_is_added_once_and_a_dry_run_saves_nothing(thesis, note):
    dry = thesis("add", note, "--dry-run", "--json").json
    assert thesis("list", "--json").json == []

    added = thesis("add", note, "--json").json

    assert added | {"created_at": ""} == dry | {"created_at": ""}
    assert [one["claim"] for one in added["claims"]] == ["Services revenue grows 10% y/y"]
    assert [(t["text"], t["met"]) for t in added["triggers"]] == [
        ("Gross margin falls below 40%", None)
    ]
    assert added["levels"] == {"entry": 42, "exit": 65, "stop": None}
    assert {"Budgets are cut", "Renewals drop below 80%"} <= set(added["left_out"])
    assert "“Renewals drop below 80%” may be a trigger" in added["warnings"][0]
    again = thesis("add", note)
    assert "unchanged, at version 1" in again.out and "Budgets are cut" in again.out


def test_a_document_keeps_what_it_cannot_say(thesis, note, tmp_path):
    file = tmp_path / "qlfx.yaml"
    file.write_text(
        "ticker: QLFX\ntitle: Quillfax (QLFX)\nlevels: {entry: 42, exit: 65}\n"
        "groups: {rivals: [VXHQ]}\n"
        "claims: [{claim: Services revenue grows 10% y/y, test: revenue > 0}]\n"
        "triggers: [Gross margin falls below 40%, Renewals drop below 80%]"
    )
    thesis("add", file)

    assert thesis("add", note, "--json").json["changed"] is False


def test_the_ticker_is_asked_for(thesis, note):
    note.write_text(NOTE.replace(" (QLFX)", ""))

    refused = thesis("add", note)

    assert refused.status == 2 and "--ticker" in refused.err
    assert thesis("add", note, "--ticker", "qlfx", "--json").json["ticker"] == "QLFX"
    assert "about QLFX, not VXHQ" in thesis("add", THESIS, "--ticker", "VXHQ").err


def test_a_sheet_adds_every_company_or_none(thesis, tmp_path):
    sheet = tmp_path / "book.csv"
    rows = "Ticker,Pillar,Sell if\nQLFX,Sales grow,Sales fall\nVXHQ,Tests double,\n"
    sheet.write_text(f"{rows},,\n???,Kits sell,\n")
    assert thesis("add", sheet).status == 2
    assert thesis("list", "--json").json == []
    sheet.write_text(rows)

    assert [one["id"] for one in thesis("add", sheet, "--json").json] == ["qlfx", "vxhq"]
    assert "several companies" in thesis("check", sheet, Q2).err


def test_check_takes_a_document(thesis, note):
    run = thesis("check", note, Q2, "--json").json

    assert (run["thesis"], run["deltas"][0]["status"]) == ("qlfx", "supported")


def test_a_thesis_file_is_one_whatever_its_name(thesis, note):
    note.write_text("ticker: QLFX\nclaims:\n  - Sales grow\n   - Debt falls\n")
    assert "Line 4" in thesis("add", note).err

    note.write_bytes(THESIS.read_bytes())
    assert thesis("add", note, "--json").json["claims"][0]["id"] == "services"


def test_a_filing_is_no_thesis(thesis):
    assert thesis("add", Q2, "--ticker", "QLFX").status == 2


def sorting(*placed):
    def reply(request):
        lines = request.body["messages"][-1]["content"].splitlines()
        numbered = [line for line in lines if line[:1].isdigit()]
        return {
            "lines": [
                {
                    "line": int(next(n for n in numbered if word in n).split(".")[0]),
                    "quote": quote,
                    "kind": kind,
                }
                for word, quote, kind in placed
            ]
        }

    return reply


def test_a_model_sorts_only_the_authors_own_words(thesis, note, monkeypatch):
    reply = sorting(
        ("Labs", "Labs never switch suppliers", "claim"),
        ("Labs", "A recall", "trigger"),
        ("Labs", "Labs love the brand", "claim"),
        ("Budgets", "Budgets are cut", "claim"),
        ("Renewals", "Renewals drop below 80%", "claim"),
    )
    with FakeModel(Placing=[reply, {"lines": []}]) as model:
        for name, value in model.env.items():
            monkeypatch.setenv(name, value)
        added = thesis("add", note, "--json").json
        again = thesis("add", note, "--json").json

    assert [one["claim"] for one in added["claims"]][1:] == ["Labs never switch suppliers"]
    assert [one["text"] for one in added["triggers"]][1:] == ["A recall"]
    assert again["changed"] is False


def test_a_model_that_fails_costs_only_its_help(thesis, note, monkeypatch):
    with FakeModel(Placing=OUTAGE) as model:
        for name, value in model.env.items():
            monkeypatch.setenv(name, value)
        added = thesis("add", note, "--json").json

    assert len(added["claims"]) == 1 and "without a model" in added["warnings"][0]
