"""YAML or JSON as people write it, read as plain text, lists and mappings.

Nothing is converted on the way in: YAML would read the ticker ON as true, and 0700 as 448.
"""

import json
import re
import unicodedata
from collections.abc import Container, Sequence
from difflib import get_close_matches
from typing import TypeAlias

import yaml

from core.errors import BadInput
from core.text.decode import decode
from core.theses.slips import QUOTE_IT, check_commas, check_text, with_numbers_whole

Plain: TypeAlias = "str | bool | list[Plain] | dict[str, Plain] | None"

MAX_BYTES = 2_000_000
_MAX_VALUES = 200_000
# As it comes when copied from a chat or a Markdown page.
_FENCED = re.compile(r"\s*```\w*[ \t\r]*(\n.*)```\s*", re.DOTALL)
_TRUTHS = ("true", "false", "yes", "no")


class TooManyValues(BadInput):
    """Reading stopped before the end of the file."""


class _Fields(dict[str, Plain]):
    """A mapping that knows the line of each key, counted from 1."""

    lines: dict[str, int]


def load(data: bytes, most_values: int = _MAX_VALUES, lists: Container[str] = ()) -> Plain:
    """YAML is slow to read, so reading stops at `most_values` keys, values and list entries.

    `lists` are the fields that hold lists of sentences, where a missing dash would merge two.
    """
    if len(data) > MAX_BYTES:
        raise BadInput("It is over 2 MB. Is it the right file?")
    text = decode(data)
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1]
    if not text.strip():
        raise BadInput("It is empty. See docs/theses.md for what it should hold.")
    try:
        if text.lstrip().startswith("{"):
            try:
                value: Plain = json.loads(
                    text,
                    parse_int=str,
                    parse_float=str,
                    parse_constant=str,
                    object_pairs_hook=_mapping,
                )
                return value
            except json.JSONDecodeError:
                pass  # YAML's braces are more forgiving, and its errors as precise.
        return _Reader(text, most_values, lists).read()
    except yaml.MarkedYAMLError as error:
        # A line with no dash or colon is noticed only on the next one.
        mark = error.context_mark if "simple key" in (error.context or "") else error.problem_mark
        line = f"Line {mark.line + 1}" if mark else "It"
        raise BadInput(
            f"{line} is not valid YAML or JSON ({error.problem}). Check the indenting, and that "
            f"each entry of a list starts with “- ”. {QUOTE_IT}"
        ) from None
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        raise BadInput("It is not YAML or JSON. Save it as plain text.") from None


def fields(
    value: Plain, where: str, required: Sequence[str], optional: Sequence[str]
) -> dict[str, Plain]:
    known = [*required, *optional]
    if not isinstance(value, dict):
        raise BadInput(f"Expected {where} to have the fields {', '.join(known)}.")
    for key in value:
        if key not in known:
            near = get_close_matches(key, known, 1)
            hint = f"Did you mean “{near[0]}”?" if near else f"Use {', '.join(known)}."
            hint += f" {QUOTE_IT}" if " " in key or not near else ""
            line = f", on line {value.lines[key]}" if isinstance(value, _Fields) else ""
            raise BadInput(f"Unknown field “{key[:60]}” in {where}{line}. {hint}")
    for key in required:
        if value.get(key) is None:
            raise BadInput(f"“{key}” is missing from {where}. Add it.")
    return value


def items(value: Plain, where: str) -> list[Plain]:
    if isinstance(value, dict):
        raise BadInput(f"Expected {where} to be a list. Start each with “- ”.")
    if isinstance(value, bool) or (isinstance(value, str) and value.lower() in _TRUTHS):
        raise BadInput(f"Expected {where} to be a list, not true or false. Write each one out.")
    if value is None:
        return []
    return [value] if isinstance(value, str) else value


def text_of(value: Plain, where: str) -> str | None:
    if value is None:
        return None
    if not isinstance(value, str):
        raise BadInput(f"Expected {where} to be text. {QUOTE_IT}")
    return one_line(value) or None


def truth_of(value: Plain, where: str) -> bool:
    """False if it is not given."""
    if isinstance(value, str) and value.lower() in _TRUTHS:
        return value.lower() in ("true", "yes")
    if value is None or isinstance(value, bool):
        return bool(value)
    raise BadInput(f"Expected {where} to be true or false.")


def one_line(text: str) -> str:
    """Text with single spaces, and nothing that a terminal would obey or UTF-8 cannot hold."""
    spaced = " ".join(text.split())
    kept = "".join(c for c in spaced if unicodedata.category(c) not in ("Cc", "Cs"))
    return " ".join(unicodedata.normalize("NFC", kept).split())


def _mapping(pairs: Sequence[tuple[str, Plain]]) -> dict[str, Plain]:
    mapping: dict[str, Plain] = {}
    for written, value in pairs:
        key = one_line(written).lower()
        if key in mapping:
            raise _given_twice(key)
        mapping[key] = value
    return mapping


def _given_twice(key: str, line: str = "") -> BadInput:
    return BadInput(f"“{key[:60]}” is given twice in one place{line}. Is a “- ” missing?")


class _Reader(yaml.SafeLoader):
    def __init__(self, text: str, most_values: int, lists: Container[str]) -> None:
        # YAML forbids indenting with tabs, and word processors put in no-break spaces.
        indent = re.compile(r"^[ \t]+", re.MULTILINE)
        self._text = indent.sub(lambda m: m[0].expandtabs(2), text.replace("\xa0", " "))
        super().__init__(with_numbers_whole(self._text))
        self._lists = lists
        self._most_values = most_values
        self._written = self._values = self._characters = 0

    def read(self) -> Plain:
        node = self.get_single_node()
        return None if node is None else self._plain(node)

    def prefix(self, length: int = 1) -> str:
        """The scanner takes its values from here, so they come without the mask."""
        return self._text[self.index : self.index + length]

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        self._written += 1
        if self._written > self._most_values:
            raise TooManyValues(f"It has over {self._most_values:,} entries. Split it.")
        return super().compose_node(parent, index)

    def _plain(self, node: yaml.Node, *, is_entry: bool = False, is_list: bool = False) -> Plain:
        # Aliases let a small file stand for an enormous one.
        self._values += 1
        self._characters += len(node.value) if isinstance(node, yaml.ScalarNode) else 0
        if self._values > self._most_values or self._characters > MAX_BYTES:
            raise BadInput("Its aliases repeat too much. Write the entries out.")
        if isinstance(node, yaml.SequenceNode):
            check_commas(node)
            return [self._plain(item, is_entry=is_list) for item in node.value]
        if isinstance(node, yaml.MappingNode):
            check_commas(node)
            return self._fields(node)
        assert isinstance(node, yaml.ScalarNode)
        check_text(node, self._text, is_entry=is_entry, is_list=is_list)
        if node.style is not None:
            return str(node.value)
        if node.value in ("", "~", "null"):
            return None
        # Curly quotes around a whole value were meant as YAML's own.
        return re.sub(r"^“([^“”]*)”$|^‘([^‘’]*)’$", lambda m: m[1] or m[2] or "", node.value)

    def _fields(self, node: yaml.MappingNode) -> _Fields:
        found = _Fields()
        found.lines = {}
        for key_node, value in node.value:
            key, line = one_line(str(self._plain(key_node))).lower(), key_node.start_mark.line + 1
            if key in found:
                raise _given_twice(key, f", on line {line}")
            found[key], found.lines[key] = self._plain(value, is_list=key in self._lists), line
        return found
