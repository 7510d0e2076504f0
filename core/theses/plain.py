"""YAML or JSON as people write it, read as plain text, lists and mappings.

Nothing is converted on the way in: YAML would read the ticker ON as true, and 0700 as 448.
"""

import json
import re
import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches
from typing import TypeAlias

import yaml

from core.errors import BadInput
from core.text.decode import decode

Plain: TypeAlias = "str | bool | list[Plain] | dict[str, Plain] | None"

MAX_BYTES = 2_000_000
_MAX_VALUES = 200_000
# As it comes when copied from a chat or a Markdown page.
_FENCED = re.compile(r"\s*```\w*[ \t\r]*(\n.*)```\s*", re.DOTALL)
_TRUTHS = ("true", "false", "yes", "no")
_QUOTE_IT = "Put quotes around text that holds a colon or a #."


class TooManyValues(BadInput):
    """Reading stopped before the end of the file."""


def load(data: bytes, most_values: int = _MAX_VALUES) -> Plain:
    """YAML is slow to read, so reading stops at `most_values` keys, values and list entries."""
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
        return _Reader(text, most_values).read()
    except yaml.MarkedYAMLError as error:
        line = f"Line {error.problem_mark.line + 1}" if error.problem_mark else "It"
        raise BadInput(
            f"{line} is not valid YAML or JSON ({error.problem}). Check the indenting. {_QUOTE_IT}"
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
            hint += f" {_QUOTE_IT}" if " " in key else ""
            raise BadInput(f"Unknown field “{key[:60]}” in {where}. {hint}")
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
        raise BadInput(f"Expected {where} to be text. {_QUOTE_IT}")
    return one_line(value) or None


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
            raise BadInput(f"“{key[:60]}” is given twice in one place. Is a “- ” missing?")
        mapping[key] = value
    return mapping


class _Reader(yaml.SafeLoader):
    def __init__(self, text: str, most_values: int) -> None:
        # YAML forbids indenting with tabs, and word processors put in no-break spaces.
        indent = re.compile(r"^[ \t]+", re.MULTILINE)
        self._text = indent.sub(lambda m: m[0].expandtabs(2), text.replace("\xa0", " "))
        super().__init__(self._text)
        self._most_values = most_values
        self._written = self._values = self._characters = 0

    def read(self) -> Plain:
        node = self.get_single_node()
        return None if node is None else self._plain(node)

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        self._written += 1
        if self._written > self._most_values:
            raise TooManyValues(f"It has over {self._most_values:,} entries. Split it.")
        return super().compose_node(parent, index)

    def _plain(self, node: yaml.Node) -> Plain:
        # Aliases let a small file stand for an enormous one.
        self._values += 1
        self._characters += len(node.value) if isinstance(node, yaml.ScalarNode) else 0
        if self._values > self._most_values or self._characters > MAX_BYTES:
            raise BadInput("Its aliases repeat too much. Write the entries out.")
        if isinstance(node, yaml.SequenceNode):
            return [self._plain(item) for item in node.value]
        if isinstance(node, yaml.MappingNode):
            return _mapping([(str(self._plain(k)), self._plain(v)) for k, v in node.value])
        assert isinstance(node, yaml.ScalarNode)
        if node.style is not None:
            return str(node.value)
        if re.match(r" #\d", self._text[node.end_mark.index : node.end_mark.index + 3]):
            raise BadInput(f"Line {node.end_mark.line + 1} would be cut off at its #. {_QUOTE_IT}")
        if node.value in ("", "~", "null"):
            return None
        # Curly quotes around a whole value were meant as YAML's own.
        return re.sub(r"^“([^“”]*)”$|^‘([^‘’]*)’$", lambda m: m[1] or m[2] or "", node.value)
