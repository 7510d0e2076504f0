"""Sentences and the formulas that they are read as, and sentences that must be refused.

No filing is needed. Both files are model-written.
"""

import csv
from pathlib import Path

import pytest

from core.formulas import tree
from core.theses.thesis import Claim, Falsifier
from core.verdicts.lines.conditions import conditions
from core.verdicts.lines.watching import watches
from tests.support.memos import planned


def rows(name):
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def claim_of(text, falsifier=""):
    return Claim(id="", text=text, falsifiers=(Falsifier(text=falsifier),) if falsifier else ())


def read(text, falsifier=""):
    """The formula and the timing of the last line, if it is shown as read."""
    last = conditions(claim_of(text, falsifier), None)[-1]
    if watches(claim_of(text, falsifier))[-1].read_as is None:
        return "", ""
    return tree.write(last.test), last.horizon.timing if last.horizon and last.horizon.words else ""


def test_each_sentence_is_read_as_its_formula():
    corpus = rows("corpus.tsv")
    found = [read(row["claim"], row["falsifier"]) for row in corpus]
    assert found == [(row["formula"], row["timing"]) for row in corpus]


def test_each_sentence_of_the_negative_corpus_is_refused_at_its_words():
    for row in rows("refused.tsv"):
        last = watches(claim_of(row["claim"], row["falsifier"]))[-1]
        read = conditions(claim_of(row["claim"], row["falsifier"]), None)[-1]
        why = str(read.refusal or read.why_unread)
        assert last.read_as is None and why.startswith(f"“{row['stopped by']}” "), row


@pytest.mark.parametrize("name", ["corpus.tsv", "refused.tsv"])
def test_a_memo_reads_each_claim_as_a_check_does(name):
    differ = []
    for row in (row for row in rows(name) if not row["falsifier"] and "?" not in row["claim"]):
        parts = {one.said: read(one.said) for one in planned(row["claim"])}
        formulas = (formula or f'reading("{said}")' for said, (formula, _) in parts.items())
        is_read = any(formula for formula, _ in parts.values())
        in_a_memo = " and ".join(formulas) * is_read, max(when for _, when in parts.values())
        differ += [(row["claim"], in_a_memo)] * (in_a_memo != read(row["claim"]))
    assert differ == []
