"""A package that is only installed for another's sake can vanish with that one's next release."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parent.parent
OWN = ("bot", "core")


def normal(name):
    return re.sub(r"[-_.]+", "-", name).lower()


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def requirements():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return project["dependencies"]


def test_every_imported_package_is_declared():
    declared = {normal(re.match(r"[\w.-]+", line)[0]) for line in requirements()}
    providers = packages_distributions()
    undeclared = {
        module: str(path.relative_to(ROOT))
        for package in OWN
        for path in (ROOT / package).rglob("*.py")
        for module in imported(path)
        if module not in {*OWN, *sys.stdlib_module_names}
        and declared.isdisjoint(map(normal, [module, *providers.get(module, ())]))
    }
    assert undeclared == {}


def test_every_dependency_has_both_bounds():
    assert [line for line in requirements() if not re.search(r">=[\d.]+,<[\d.]+", line)] == []
