import zipfile
from pathlib import Path

import pytest

from tests.support.company import Q2
from tests.support.memos import OUTGROWS, text_of

MEMO = ("memo", OUTGROWS, "--ticker", "QLFX", "--filing", Q2)


def test_a_memo_is_drafted_sent_back_approved_tracked_and_archived(thesis, tmp_path):
    out = tmp_path / "memos" / "qlfx.pdf"
    run = thesis(*MEMO, "--out", "memos/qlfx.pdf", "--json").json
    assert (run["state"], run["status"], run["pdf"]) == ("awaiting_review", "supported", str(out))
    assert [(d["status"], d["decision"]) for d in run["deltas"]] == [("supported", "pending")]
    assert "Verdict: supported" in thesis("runs", run["run"]).out

    again = thesis("review", run["run"], "--request-changes", "Mind the tone")
    assert "no rule could act on it" in again.out and "Mind the tone" in text_of(out.read_bytes())

    approved = thesis("review", run["run"], "--approve-all", "--json").json
    assert (approved["state"], approved["deltas"][0]["decision"]) == ("committed", "approved")
    assert "DRAFT" not in text_of(out.read_bytes())
    assert thesis("review", run["run"], "--approve-all").status == 0
    assert thesis("review", run["run"], "--reject-all").status == 2

    assert thesis("track", run["run"], "--json").json["id"] == "qlfx"
    archive = thesis("records", run["run"], "--json").json["archive"]
    assert zipfile.ZipFile(archive).read("memo.pdf") == out.read_bytes()


def test_approving_does_not_overwrite_what_has_taken_the_drafts_place(thesis):
    run = thesis(*MEMO, "--out", "memo.pdf", "--json").json
    Path("memo.pdf").write_text("Something else")
    approved = thesis("review", run["run"], "--approve-all", "--json").json
    assert Path("memo.pdf").read_text() == "Something else"
    assert "DRAFT" not in text_of(Path(approved["pdf"]).read_bytes())


def test_a_cancelled_memo_cannot_be_approved(thesis):
    run = thesis("memo", OUTGROWS, "--ticker", "QLFX", "--json").json
    assert thesis("cancel", run["run"], "--json").json["state"] == "cancelled"
    assert thesis("review", run["run"], "--approve-all").status == 2


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ((OUTGROWS,), "Which company"),
        ((" ", "--ticker", "QLFX"), "no hypothesis"),
        (("qlfx",), "no thesis"),
        ((OUTGROWS, "--ticker", "Q L"), "not a ticker"),
        ((*MEMO[1:4], "--risk", "wild"), "low, medium or high"),
        ((*MEMO[1:4], "--out", "."), "cannot be written"),
        ((*MEMO[1:4], "--prices", "gone.csv"), "no file"),
    ],
)
def test_bad_input_starts_nothing(thesis, arguments, why):
    printed = thesis("memo", *arguments)
    assert printed.status == 2 and why in printed.err
    assert thesis("runs", "--json").json == []


def test_apples_services_outgrow_its_products_and_not_the_other_way(thesis, shared):
    given = [
        "--ticker",
        "AAPL",
        "--prices",
        shared / "prices/stocks_20_adjusted_close.csv",
        "--json",
    ]
    for name in ("aapl-10-q-2025-08-01.html", "aapl-10-k-2024-11-01.html"):
        given += ["--filing", shared / "filings" / name]
    run = thesis("memo", OUTGROWS, *given).json
    text = text_of(Path(run["pdf"]).read_bytes())
    assert run["status"] == "supported"
    assert "27,423" in text and "13.3%" in text and "The prices end in 2022" in text
    opposite = thesis("memo", "Products revenue outgrows Services revenue", *given).json
    assert opposite["status"] == "possibly_invalidated"
