from pathlib import Path

import pytest

FILE = """
principles:
  - {id: pricing, text: A business that can raise prices outlasts inflation., domains: [quality], anchor: true}
  - {id: trading-down, text: Squeezed shoppers leave premium brands., domains: [macro]}
  - {id: discounters, text: Dollar stores open new branches., domains: [macro]}
links:
  - {from: trading-down, to: pricing, type: contradicts, weight: 0.8}
  - {from: trading-down, to: discounters, type: causes}
"""  # noqa: E501
QUESTION = "What if squeezed shoppers leave premium brands?"


@pytest.fixture
def beliefs(thesis):
    Path("beliefs.yaml").write_text(FILE)
    return thesis("beliefs", "add", "beliefs.yaml", "--json").json


@pytest.mark.parametrize("mode", [(), ("--hard",)])
def test_why_prints_the_pathway_as_json(thesis, beliefs, mode):
    found = thesis("why", QUESTION, *mode, "--json").json
    assert found["domains"][0] == "macro"
    seed, lit = found["pathway"]
    assert (seed["id"], seed["via"]) == ("trading-down", None)
    assert lit["via"] == {
        "from": "trading-down",
        "to": "discounters",
        "type": "causes",
        "weight": 1,
    }
    assert seed["activation"] > lit["activation"] > 0
    assert [(one["id"], one["by"]) for one in found["cancelled"]] == [("pricing", "trading-down")]
    assert found["coherence"] == 1  # The rival never lit.
    assert found["settled"] is True


def test_the_coherence_index_is_shown_only_where_beliefs_conflict(thesis, beliefs):
    assert "Coherence" not in thesis("why", QUESTION).out
    both = "Squeezed shoppers leave premium brands. A business that can raise prices outlasts it."
    assert 0 < thesis("why", both, "--json").json["coherence"] < 1
    assert "Coherence index" in thesis("why", both).out


def test_why_reads_as_a_chain_and_draws_one(thesis, beliefs):
    out = thesis("why", *QUESTION.split(), "--chart", "why.png").out
    for part in (
        "↳ Dollar stores",
        "caused by trading-down",
        "pricing · contradicted by",
    ):
        assert part in out
    assert Path("why.png").read_bytes().startswith(b"\x89PNG")
    assert len(thesis("why", QUESTION, "--top", 1, "--json").json["pathway"]) == 1


def test_an_empty_graph_is_no_error(thesis):
    assert thesis("why", "anything", "--json").json["pathway"] == []
    assert "thesis beliefs starter" in thesis("why", "anything").out


@pytest.mark.parametrize(
    "arguments",
    [
        ("why", " "),
        ("why", "x", "--top", "0"),
        ("beliefs", "add", "missing.yaml"),
        ("beliefs", "link", "pricing", "likes", "discounters"),
        ("beliefs", "remove", "pricing", "discounters"),
        ("beliefs", "links", "--accept", "7=supports"),
        ("beliefs", "export", "--version", "9" * 30),
    ],
)
def test_bad_input_exits_with_2_and_changes_nothing(thesis, beliefs, arguments):
    printed = thesis(*arguments, "--json")
    assert (printed.status, printed.out, printed.err.count("\n")) == (2, "", 1)
    assert len(thesis("beliefs", "history", "--json").json) == 1


def test_believing_suggests_links_to_decide_and_the_export_adds_back_unchanged(thesis, beliefs):
    added = thesis("beliefs", "believe", "Premium brands keep their shoppers.", "--json").json
    first = added["suggestions"][0]
    assert first["to"] == "trading-down"
    assert "1 linked" in thesis("beliefs", "links", "--accept", f"{first['id']}=contradicts").out
    assert "Version 3 · 4 principles · 3 links" in thesis("beliefs", "list").out
    Path("out.yaml").write_text(thesis("beliefs", "export").out)
    assert "Nothing changed" in thesis("beliefs", "add", "out.yaml").out


def test_the_starter_set_answers_by_meaning(thesis):
    thesis("beliefs", "starter")
    found = thesis("why", "What if China tariffs double?", "--json").json
    assert found["domains"][0] == "macro"
    assert {"tariffs-raise-costs", "inflation-squeezes"} <= {one["id"] for one in found["pathway"]}
    assert "supply-chains-adapt" in {one["id"] for one in found["cancelled"]}
