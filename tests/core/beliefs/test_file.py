from collections import Counter

import pytest

from core.beliefs.file import is_beliefs_file, read_beliefs, starter_set, write_beliefs
from core.beliefs.graph import Link, LinkType, graph_of
from core.beliefs.matching import GLOSSES
from core.errors import BadInput
from tests.support.company import THESIS


def test_a_file_is_read_as_people_write_it():
    read = read_beliefs(
        b"""
principles:
  - Cash is king.
  - {id: on, text: Debt kills, domains: "Risk, macro", anchor: Yes}
links:
  - {from: on, to: acme/cash, type: Depends on}
"""
    )
    plain, full = read.principles
    assert (plain.id, plain.text, plain.anchor) == ("", "Cash is king.", False)
    assert (full.id, full.domains, full.anchor) == ("on", ("risk", "macro"), True)
    assert read.links == (Link("on", "acme/cash", LinkType.DEPENDS_ON, 1.0),)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty. See docs/beliefs.md"),
        ("principles: []", "no principles and no links"),
        ("principals: [a]", "Did you mean “principles”"),
        ("principles: [{id: a}]", "“text” is missing from principle 1"),
        ("principles: ['...']", "A principle is empty"),
        ("principles: [{id: a/b, text: x}]", "cannot be an id"),
        ("principles: [{id: a, text: x}, {id: A, text: y}]", "Two principles"),
        ("principles: [{text: x, anchor: maybe}]", "true or false"),
        (f"principles: [{'x' * 2001}]", "Shorten"),
        ("links: [{from: a, to: b, type: likes}]", "Use supports, contradicts"),
        ("links: [{from: a, type: causes}]", "“to” is missing"),
        *(
            (f"links: [{{from: a, to: b, type: causes, weight: {weight}}}]", "at most 1")
            for weight in ("-0.5", "1.5", "nan", "inf", "heavy")
        ),
    ],
)
def test_a_mistake_is_named(text, cause):
    with pytest.raises(BadInput, match=f"^ours.yaml: .*{cause}"):
        read_beliefs(text.encode(), "ours.yaml")


def test_the_starter_set_covers_each_domain_contradicts_itself_and_survives_export():
    starter = starter_set()
    graph, domains = graph_of(starter), Counter(one.domains[0] for one in starter.principles)
    assert set(domains) == set(GLOSSES)
    assert min(domains.values()) >= 9
    assert len(graph.links) == len(starter.links)
    assert sum(link.opposes for link in graph.links) >= 20
    assert all(graph.around(node.id) for node in graph.nodes)
    assert read_beliefs(write_beliefs(starter).encode()) == starter


def test_a_beliefs_file_is_told_from_a_thesis_file():
    assert is_beliefs_file(b'{"principles": []}')
    assert not any(map(is_beliefs_file, [THESIS.read_bytes(), b"[1", b""]))


@pytest.mark.parametrize(("written", "anchor"), [("true", True), ("false", False), ("1", True)])
def test_an_anchor_may_be_json_s_own_true_or_false(written, anchor):
    data = f'{{"principles": [{{"text": "Cash is a fact.", "anchor": {written}}}]}}'
    assert read_beliefs(data.encode()).principles[0].anchor is anchor


@pytest.mark.parametrize(
    "text", ['{"principles": true}', "links: false", '{"principles":[{"text":"x","domains":true}]}']
)
def test_true_or_false_is_no_list(text):
    with pytest.raises(BadInput, match="to be a list, not true or false"):
        read_beliefs(text.encode())


def test_aliases_cannot_repeat_a_long_text():
    text = f"principles:\n- &long {'word ' * 399}\n" + "- *long\n" * 10_000
    with pytest.raises(BadInput, match="aliases repeat too much"):
        read_beliefs(text.encode())
