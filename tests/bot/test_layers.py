"""import-linter keeps the store and the workflows out of bot/'s imports, but sees no attribute."""

import ast
from pathlib import Path

import bot

BEHIND_THE_DESK = {"store", "db", "bench", "driver"}


def test_the_fronts_reach_nothing_behind_the_desk():
    files = list(Path(bot.__file__).parent.rglob("*.py"))
    reached = [
        f"{file.name}:{node.lineno}: .{node.attr}"
        for file in files
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute) and node.attr.lstrip("_") in BEHIND_THE_DESK
    ]
    assert files and reached == []
