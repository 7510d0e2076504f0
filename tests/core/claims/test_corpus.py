"""Sentences and the formulas that they are read as. No filing is needed."""

import csv
from pathlib import Path

from core.formulas import tree
from core.theses.thesis import Claim, Falsifier
from core.verdicts.conditions import conditions
from tests.support.memos import planned

HERE = Path(__file__).parent


def rows(name):
    with (HERE / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def checked(claim, falsifier=""):
    falsifiers = (Falsifier(text=falsifier),) if falsifier else ()
    test = conditions(Claim(id="", text=claim, falsifiers=falsifiers), None)[-1].test
    return tree.write(test) if test else ""


def in_a_memo(claim):
    return " and ".join(filter(None, (checked(one.said or "") for one in planned(claim))))


def test_each_sentence_is_read_as_its_formula():
    corpus = rows("corpus.tsv")
    assert [
        row for row in corpus if checked(row["claim"], row["falsifier"]) != row["formula"]
    ] == []


def test_a_memo_reads_each_claim_as_a_check_does():
    claims = [row for row in rows("corpus.tsv") if not row["falsifier"]]
    differ = [row["claim"] for row in claims if in_a_memo(row["claim"]) != row["formula"]]
    assert differ == (HERE / "exceptions.txt").read_text(encoding="utf-8").splitlines()
