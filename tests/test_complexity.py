"""No new function has over twenty branches. `complex.txt` lists the old ones, and only shrinks."""

from pathlib import Path

from radon.complexity import cc_visit

ROOT = Path(__file__).resolve().parents[1]


def scores(*folders):
    return {
        f"{path.relative_to(ROOT).as_posix()}::{block.fullname}": block.complexity
        for folder in folders
        for path in (ROOT / folder).rglob("*.py")
        for block in cc_visit(path.read_text(encoding="utf-8"))
        if block.letter != "C"
    }


def test_only_the_listed_functions_have_over_twenty_branches():
    old = Path(__file__).with_name("complex.txt").read_text(encoding="utf-8").split()
    assert sorted(name for name, score in scores("bot", "core").items() if score > 20) == old


def test_few_functions_of_the_grammar_have_over_ten():
    found = scores("core/claims").values()
    assert sum(score > 10 for score in found) <= len(found) / 10
