"""Each named rule's example runs, and it is that rule which reads it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.claims.grammar.lexicon import phrases
from core.claims.grammar.refusals import Unread
from core.claims.grammar.rules import ALL_RULES
from core.claims.grammar.tidy import REWRITES
from core.claims.reader import readings
from core.formulas import tree
from core.formulas.parser import parse


def formula(text, claim=""):
    try:
        lean = next(readings(claim)).topic if claim else None
        return tree.write(next(readings(text, lean, bool(claim))).test)
    except Unread:
        return None


@pytest.mark.parametrize("rule", ALL_RULES, ids=lambda rule: rule.apply.__name__)
def test_a_rule_reads_its_example(rule, monkeypatch):
    apply, fitted = rule.apply, []

    def watched(given):
        fitted.append(True)
        made = apply(given)
        if made is None:
            fitted.pop()
        return made

    monkeypatch.setattr(rule, "apply", watched)
    assert formula(rule.example, rule.claim) == rule.formula
    assert fitted


@pytest.mark.parametrize(("pattern", "rewrite"), REWRITES, ids=[one["name"] for _, one in REWRITES])
def test_a_rewrite_reads_its_example(pattern, rewrite):
    text, meant = rewrite["example"]
    assert pattern.search(text) and formula(text) == meant


WORDS = sorted(" ".join(phrase) for phrase in phrases())
PIECES = [
    "revenue",
    "GM",
    "Cloud",
    "net loss",
    "10%",
    "$1bn",
    "2x",
    "by FY27",
    "next year",
    ",",
    ":",
]


@given(st.lists(st.sampled_from(PIECES) | st.sampled_from(WORDS), min_size=1, max_size=7))
def test_any_words_give_a_formula_that_parses_or_a_refusal_with_a_reason(words):
    try:
        test = next(readings(" ".join(words))).test
    except Unread as refusal:
        assert refusal.why
    else:
        assert tree.write(parse(tree.write(test))) == tree.write(test)
