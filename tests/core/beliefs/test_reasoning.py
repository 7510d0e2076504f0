from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.beliefs.file import starter_set
from core.beliefs.graph import Graph, Link, LinkType, Node, graph_of
from core.beliefs.matching import Likeness
from core.beliefs.network import RULE, Network
from core.beliefs.pathway import Cause
from core.beliefs.picture import picture
from core.beliefs.reasoning import Reasoner
from core.services.tokens import count_tokens
from core.theses.thesis import Status
from core.vocabulary.jargon import spelled_out

WORDS = ["apples", "bridges", "candles", "dolphins", "engines", "forests", "glaciers", "harbours"]
ALLIED = [kind for kind in LinkType if kind is not LinkType.CONTRADICTS]
BOTH_MODES = pytest.mark.parametrize("hard", [False, True])


def graph(*links, **traits):
    """Links read "apples supports bridges 0.5". A node's text is its id, unless traits say."""
    parsed = [Link(a, b, LinkType(k), float(*w or [1])) for a, k, b, *w in map(str.split, links)]
    ids = dict.fromkeys([*traits, *(end for link in parsed for end in link[:2])])
    return Graph([Node(**{"id": one, "text": one} | traits.get(one, {})) for one in ids], parsed)


def claim(status=Status.UNKNOWN, ticker="ACME", **more):
    return {"thesis": ticker.lower(), "ticker": ticker, "status": status} | more


def why(network, question, **options):
    reasoner = Reasoner(network)
    likeness = reasoner.matcher.likeness(spelled_out(question), None, None)
    return reasoner.pathway(question, likeness, reasoner.resolve(likeness), **options)


def levels(found):
    return {step.node.id: step.activation for step in found.steps}


def causes(found):
    return {one.node.id: one.by and one.by.id for one in found.cancelled}


@given(
    st.lists(st.tuples(st.sampled_from(ALLIED), st.booleans()), min_size=2, max_size=7),
    st.lists(st.sampled_from(["macro", "value", "odd"]), min_size=8, max_size=8),
    st.booleans(),
    st.booleans(),
)
def test_along_a_chain_activation_falls_with_each_hop_and_reaches_two(hops, domains, hard, anchor):
    links = [
        f"{a} {kind} {b}" if forwards else f"{b} {kind} {a}"
        for (kind, forwards), (a, b) in zip(hops, pairwise(WORDS), strict=False)
    ]
    traits = {word: {"domains": (domain,)} for word, domain in zip(WORDS, domains, strict=True)}
    traits["apples"]["anchor"] = anchor
    found = why(graph(*links, **traits), "of apples", hard=hard)
    assert list(levels(found)) == WORDS[: max(len(found.steps), 3)]
    assert all(a > b > 0 for a, b in pairwise(levels(found).values()))
    assert [step.parent for step in found.steps] == [None, *WORDS[: len(found.steps) - 1]]
    assert found.settled
    assert found.coherence > 0.95


def test_a_lighter_link_and_a_foreign_domain_conduct_less():
    macro, other = {"domains": ("macro",)}, {"domains": ("value",)}
    links = ("apples causes bridges", "apples causes candles 0.4", "apples causes dolphins")
    found = why(
        graph(*links, apples=macro, bridges=macro, candles=macro, dolphins=other), "of apples"
    )
    assert [domain.name for domain in found.domains] == ["macro"]
    assert list(levels(found)) == ["apples", "bridges", "dolphins", "candles"]


@BOTH_MODES
def test_a_contradicted_branch_never_lights_what_lies_behind_it(hard):
    branch = ("apples supports bridges", "apples supports candles 0.6", "candles causes dolphins")
    assert "dolphins" in levels(why(graph(*branch), "of apples", hard=hard))
    found = why(graph(*branch, "bridges contradicts candles"), "of apples", hard=hard)
    assert list(levels(found)) == ["apples", "bridges"]
    assert causes(found) == {"candles": "bridges"}
    assert 0 < found.coherence < 0.95


@BOTH_MODES
def test_of_two_rivals_the_better_supported_survives(hard):
    network = graph("apples contradicts bridges", "candles supports bridges")
    found = why(network, "apples, bridges and candles", hard=hard)
    assert set(levels(found)) == {"bridges", "candles"}
    assert causes(found) == {"apples": "bridges"}
    assert found.cancelled[0].reason == "contradicted by bridges, in a close call"
    assert not why(network, "bridges and candles", hard=hard).cancelled[0].narrowly


def test_soft_lets_a_mild_contradiction_stand_and_says_so_where_hard_keeps_one():
    network = graph("apples contradicts bridges 0.3")
    soft, hard = (why(network, "apples and bridges", hard=mode) for mode in (False, True))
    assert len(soft.steps) == 2
    assert soft.tensions == tuple(network.links)
    assert max(levels(soft).values()) < levels(hard)["apples"]
    assert (list(levels(hard)), causes(hard)) == (["apples"], {"bridges": "apples"})


@BOTH_MODES
def test_no_support_outvotes_a_met_falsifier(hard):
    friends = {f"friend{n}": claim() for n in range(40)}
    network = graph(
        *(f"{friend} supports apples" for friend in friends),
        "apples causes bridges",
        apples=claim(Status.POSSIBLY_INVALIDATED, falsifier="Sales fall"),
        **friends,
    )
    found = why(network, "$acme", hard=hard, top=100)
    assert set(levels(found)) == set(friends)
    (cancelled,) = found.cancelled
    assert (cancelled.cause, cancelled.reason) == (Cause.FALSIFIER, "falsifier met: “Sales fall”")


def test_what_depends_on_a_refuted_claim_falls_with_it_and_what_it_contradicted_is_freed():
    refuted = claim(Status.POSSIBLY_INVALIDATED)
    network = graph("bridges depends_on apples", "apples contradicts candles", apples=refuted)
    found = why(network, "apples, bridges and candles")
    assert list(levels(found)) == ["candles"]
    assert causes(found) == {"apples": None, "bridges": "apples"}


def test_a_reviewed_verdict_moves_a_claim_but_lights_none_that_the_question_does_not_reach():
    states = {"bridges": Status.WEAKENED, "candles": Status.UNKNOWN, "dolphins": Status.SUPPORTED}
    claims = {name: claim(status) for name, status in states.items()}
    network = graph(
        *(f"apples supports {name}" for name in states), engines=claim(Status.SUPPORTED), **claims
    )
    assert list(levels(why(network, "of apples"))) == ["apples", "dolphins", "candles", "bridges"]


def test_a_nodes_input_is_capped():
    network = Network(graph(*(f"friend{n} supports apples" for n in range(300))))
    spread = network.spread(np.full(301, 1000.0), np.ones(301))
    assert spread.settled
    assert spread.activation.max() == pytest.approx(RULE.cap / (RULE.cap + RULE.decay), abs=1e-3)


def test_a_network_that_does_not_settle_is_reported():
    rivals = {f"rival{n}": claim() for n in range(30)}
    network = graph(*(f"{a} contradicts {b}" for a, b in combinations(rivals, 2)), **rivals)
    found = why(network, "$acme")
    assert (found.settled, found.cycles) == (False, RULE.max_cycles)
    assert "did not settle" in found.notes[0]


def test_the_token_budget_holds_and_says_when_it_bites():
    long = {word: {"text": f"{word} " + "and so on " * 30} for word in WORDS[1:]}
    found = why(graph(*(f"apples causes {word}" for word in long), **long), "apples", budget=250)
    assert len(found.steps) == 3
    assert found.tokens == sum(map(count_tokens, found.context())) <= 250
    assert "250 tokens" in found.notes[0]


def test_a_name_alone_seeds_what_it_names_and_a_named_company_comes_first():
    margins = {"text": "Margins widen"}
    network = graph(one=claim(**margins), two=claim(), three=claim(ticker="ZETA", **margins))
    assert set(levels(why(network, "$acme"))) == {"one", "two"}
    assert list(levels(why(network, "three"))) == ["three"]
    assert list(levels(why(network, "Do margins widen?", ticker="ZETA"))) == ["three"]


@pytest.mark.parametrize(
    ("question", "ticker"),
    [
        ("Is COST safe?", "COST"),
        ("What does it cost?", None),
        ("A recession", None),
        ("and $a too", "A"),
        ("how are acme's margins", "ACME"),
    ],
)
def test_a_ticker_that_is_also_a_word_counts_only_when_written_as_one(question, ticker):
    claims = {name: claim(ticker=name) for name in ("COST", "A", "ACME")}
    assert (
        Reasoner(graph(**claims, x={"text": "Tariffs raise costs"})).ticker_in(question) == ticker
    )


def test_jargon_finds_a_principle_in_plain_words():
    found = why(graph_of(starter_set()), "What if the CEO is gone?")
    assert found.steps[0].node.id == "key-person"


LINKS = st.builds(
    "{0[0]} {1} {0[1]} {2}".format,
    st.lists(st.sampled_from(WORDS), min_size=2, max_size=2, unique=True),
    st.sampled_from([*LinkType, LinkType.CONTRADICTS]),
    st.sampled_from([0.1, 0.5, 1]),
)


@given(
    st.lists(LINKS, max_size=20), st.sets(st.sampled_from(WORDS)), st.booleans(), st.integers(1, 8)
)
def test_any_pathway_is_a_well_formed_outline(links, asked, hard, top):
    network = graph(*links, apples={"anchor": True}, bridges=claim(Status.POSSIBLY_INVALIDATED))
    found = why(network, f"of {' '.join(sorted(asked))}", hard=hard, top=top)
    ids = list(levels(found))
    assert len(ids) == len(list(found.outline())) <= top
    assert "bridges" not in ids
    assert not set(ids) & set(causes(found))
    assert 0 <= found.coherence <= 1
    for place, step in enumerate(found.steps):
        assert 0 < step.activation < 1
        assert step.via is None or (step.parent in ids[:place] and not step.via.opposes)
    clashes = {k for k in network.links if k.opposes and k.source in ids and k.target in ids}
    assert clashes == set(found.tensions)
    assert not (hard and clashes)


def test_the_picture_takes_any_text_and_grows_with_the_pathway():
    odd = {"text": r"apples $\frac{1}$ 利率 " + "x" * 500}
    full = why(graph("apples causes bridges", "bridges contradicts candles", apples=odd), "apples")
    pictures = [picture(found) for found in (why(graph(apples={}), "nothing $_$"), full)]
    assert all(one.startswith(b"\x89PNG") for one in pictures)
    empty_height, full_height = (int.from_bytes(one[20:24]) for one in pictures)
    assert full_height > 2 * empty_height


@pytest.mark.parametrize(("nearest", "lit"), [(0.2, set()), (0.5, {"apples", "bridges"})])
def test_for_print_a_loose_match_lights_nothing_not_even_an_anchor(nearest, lit):
    reasoner = Reasoner(graph("apples causes bridges", apples={}, candles={"anchor": True}))
    likeness = Likeness(np.array([nearest, 0, 0]), np.zeros(0), by_meaning=True)
    assert "apples" in levels(reasoner.pathway("Fruit?", likeness, ()))
    assert set(levels(reasoner.pathway("Fruit?", likeness, (), strict=True))) == lit


def test_a_domain_with_one_principle_is_known_mostly_by_its_description():
    reasoner = Reasoner(graph(apples={"domains": ("macro",)}, bridges={"domains": ("quality",)}))
    likeness = Likeness(np.array([0.1, 0.2]), np.array([0.25, 0.05]), by_meaning=True)
    assert reasoner.resolve(likeness)[0].name == "macro"


def test_an_anchor_is_shown_only_where_it_puts_out_a_belief():
    idle = graph("apples causes bridges", "bridges supports candles", candles={"anchor": True})
    assert list(levels(why(idle, "of apples"))) == ["apples", "bridges"]

    telling = graph(
        "apples causes bridges 0.3", "candles contradicts bridges", candles={"anchor": True}
    )
    found = why(telling, "of apples")
    assert "candles" in levels(found) and causes(found) == {"bridges": "candles"}


@pytest.mark.parametrize(
    ("question", "shown", "not_shown"),
    [
        ("What if the Fed cuts 100bps?", "easy-money", "rates-cut-multiples"),
        ("What if the Fed hikes 100bps?", "rates-cut-multiples", "easy-money"),
        ("What if the dollar strengthens?", "strong-dollar", "easy-money"),
        ("What if the US consumer rolls over?", "trading-down", "avoid-ruin"),
    ],
)
def test_the_answer_is_about_the_move_that_is_asked_of(question, shown, not_shown):
    found = why(graph_of(starter_set()), question).in_short()
    assert shown in levels(found)
    assert not_shown not in [*levels(found), *causes(found)]


def test_a_belief_about_the_opposite_move_is_named_and_not_used():
    found = why(graph_of(starter_set()), "What if the dollar weakens?")
    assert [node.id for node in found.set_aside] == ["strong-dollar"]
    assert "strong-dollar" not in levels(found) and "Coherence" not in found.gist
