import json
from collections import Counter
from importlib import import_module
from pathlib import Path

import pytest

from evals import cases

FOLDER = Path(cases.__file__).parent
EVALUATIONS = sorted(f"evals.{file.parent.name}.{file.stem}" for file in FOLDER.glob("*/[!_]*.py"))


def test_each_evaluation_imports_and_gives_its_own_command():
    assert EVALUATIONS
    for name in EVALUATIONS:
        assert f"python -m {name} " in " ".join(import_module(name).__doc__.split()) + " "


def test_the_cases_kept_here_load(tmp_path):
    batches = Counter(case.batch for case in cases.load_cases(tmp_path, cases.OWN_CLAIMS))
    assert batches and None not in batches
    assert {one.label for one in cases.load_hypotheses()} == {"true", "false", "unknown"}
    assert {one.half for one in cases.load_belief_questions()} == {"tuning", "held_out"}


def test_one_file_may_hold_claims_and_triggers(tmp_path):
    about = {"ticker": "ACME", "filing": "releases/q2.htm", "class": "level"}
    rows = [
        {"id": "a", "claim": "Sales grow", "falsifiers": [], "status": "supported", **about},
        {"id": "b", "trigger": "Sales fall", "met": None, "earlier": ["q1.htm"], **about},
    ]
    (tmp_path / "more.jsonl").write_text("\n".join(map(json.dumps, rows)))

    (claim,) = cases.load_cases(tmp_path, "more.jsonl")
    (trigger,) = cases.load_triggers(tmp_path, "more.jsonl")

    assert (claim.filing, claim.earlier, claim.kind) == (tmp_path / "releases/q2.htm", (), "level")
    assert (trigger.text, trigger.met) == ("Sales fall", None)
    assert trigger.earlier == (tmp_path / "filings/q1.htm",)


def test_a_data_folder_that_is_not_there_is_refused(tmp_path, capsys):
    assert cases.command_line().parse_args([str(tmp_path)]).data == tmp_path
    with pytest.raises(SystemExit):
        cases.command_line().parse_args([str(tmp_path / "nowhere")])
    assert "there is no folder" in capsys.readouterr().err
