import pytest

from core.beliefs.graph import Graph, Link, LinkType, Node
from core.beliefs.ripples import Conflict, ripples
from core.theses.thesis import Status


def claim(name, status=Status.UNKNOWN):
    return Node(id=name, text="A claim.", thesis=name.partition("/")[0], status=status)


@pytest.mark.parametrize(
    ("status", "link", "conflict"),
    [
        (Status.WEAKENED, "belief supports a/x", True),
        (Status.WEAKENED, "belief depends_on a/x", True),
        (Status.WEAKENED, "a/x depends_on belief", False),
        (Status.WEAKENED, "belief contradicts a/x", False),
        (Status.SUPPORTED, "a/x contradicts belief", True),
        (Status.SUPPORTED, "belief supports a/x", False),
        (Status.SUPPORTED, "a/x contradicts b/failed", False),
    ],
)
def test_a_conflict_is_a_held_belief_at_odds_with_the_verdict(status, link, conflict):
    source, kind, target = link.split()
    nodes = [claim("a/x", status), Node(id="belief", text="x"), claim("b/failed", Status.WEAKENED)]
    found = ripples(Graph(nodes, [Link(source, target, LinkType(kind))]), ["a/x"])
    assert [type(one) for one in found] == [Conflict] * conflict


def test_a_shared_driver_names_other_theses_that_rest_on_it_and_not_its_rivals():
    nodes = [claim("a/x", Status.SUPPORTED), Node(id="driver", text="x")]
    nodes += map(claim, ["a/own", "b/resting", "c/rival", "d/direct"])
    links = [Link("driver", end, LinkType.SUPPORTS) for end in ("a/x", "a/own", "b/resting")]
    links += [
        Link("driver", "c/rival", LinkType.CONTRADICTS),
        Link("a/x", "d/direct", LinkType.CAUSES),
    ]
    found = ripples(Graph(nodes, links), ["a/x"])
    assert [(one.driver and one.driver.id, [n.id for n in one.others]) for one in found] == [
        (None, ["d/direct"]),
        ("driver", ["b/resting"]),
    ]
