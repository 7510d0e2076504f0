import json

import numpy as np
import pytest
from scipy.sparse import csr_array

from core.beliefs.settling import Rule, settle
from evals.accuracy.beliefs_echo import misjudged, run

ECHO = Rule(decay=0.05, asymptote=1e-6, max_cycles=1000)


def test_a_steady_input_holds_a_node_where_it_balances_the_decay():
    state = settle(csr_array((2, 2)), np.array([0.15, -0.05]), ECHO)
    assert state.settled
    assert state.activation == pytest.approx([0.75, -0.5], abs=1e-4)


def test_a_rejected_node_passes_current_only_where_there_is_no_threshold():
    weights, drive = csr_array([[0, 0], [0.05, 0]]), np.array([-0.05, 0])
    assert settle(weights, drive, ECHO).activation[1] < -0.3
    gated = Rule(decay=0.05, asymptote=1e-6, max_cycles=1000, threshold=0.1)
    assert settle(weights, drive, gated).activation[1] == 0


def test_all_of_thagards_networks_accept_and_reject_what_he_reports(shared):
    echo = json.loads((shared / "echo.json").read_text())
    assert len(echo["networks"]) == 11
    for network in echo["networks"]:
        state = run(network, echo["parameters"])
        assert (network["name"], misjudged(network, state)) == (network["name"], [])
        assert state.settled


def test_on_javaechos_weights_it_gives_javaechos_activations(shared):
    echo = json.loads((shared / "echo.json").read_text())
    for network in echo["networks"]:
        state, theirs = run(network, echo["parameters"], javaecho=True), network["javaecho_run"]
        wanted = [theirs["activations"][unit] for unit in network["units"]]
        assert state.activation == pytest.approx(wanted, abs=1e-5)
        assert state.cycles == theirs["cycles"]
