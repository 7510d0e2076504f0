import re
from pathlib import Path

import pytest

from core.formulas.parser import FUNCTIONS, parse
from core.verdicts.lines.conditions import conditions
from core.vocabulary.measures import MEASURES
from tests.core.figures.harbor import claim

PAGE = (Path(__file__).resolve().parents[3] / "docs" / "formulas.md").read_text(encoding="utf-8")
ENGLISH, LANGUAGE = PAGE.split("## The formula language")
EXAMPLES = [row.split(" | ") for row in re.findall(r"^\| (.+) \| `.+` \|$", ENGLISH, re.MULTILINE)]
FORMULAS = re.findall(r"^\| .+ \| `(.+)` \|$", ENGLISH, re.MULTILINE)


@pytest.mark.parametrize(("texts", "formula"), list(zip(EXAMPLES, FORMULAS, strict=True)))
def test_each_phrasing_is_read_as_the_page_says(texts, formula):
    assert conditions(claim(*texts), None)[-1].test == parse(formula)


def test_the_page_has_every_function_and_measure_and_its_formulas_parse():
    rows = "\n".join(line for line in LANGUAGE.split("\n") if line.startswith("|"))
    formulas = re.findall(r"`([^`]+)`", rows)
    assert all(parse(formula) for formula in formulas)
    assert set(MEASURES) <= set(formulas)
    assert set(FUNCTIONS) <= {formula.partition("(")[0] for formula in formulas}
