"""Slips that are valid YAML, and would silently drop, cut or merge what someone wrote."""

import re
from itertools import pairwise

import yaml

from core.errors import BadInput

QUOTE_IT = "Put quotes around text that holds a colon or a #, or starts with a sign such as > or *."
_DASH_IT = "Start each entry with “- ”, straight under the one before."
# A narrower line did not end for want of room.
_WRAPPED_WIDTH = 70

_BULLET = re.compile(r"[•◦▪‣·●○■□\uf0b7\uf0a7]|[*+–—] |-(?=[A-Za-z])|\(?\d{1,2}[.)] ")
_JOINING = (
    "and|or|but|nor|then|than|which|while|with|without|for|from|of|in|on|at|to|by|as|so|because|"
    "unless|until|versus|vs|excluding|including|driven|due|net of|even|especially"
)
_GOES_ON = re.compile(rf"(?:{_JOINING}|ex-\w+|not|[yq]/[yq])\b|\(")
_UNFINISHED = re.compile(
    rf"(?:[,;(–—&/-]|\b(?:{_JOINING}|the|an?|its|their|our|above|below|under|over|if|is|are)\.?)$"
)
# "#" stands for "number" in "the # of labs", "store # falls" and "the #1 brand".
_NUMBER_SIGN = re.compile(
    r" #(?:\d| ?of (?!course|note)| ?[<>≥≤]"
    r"| (?:fall|drop|decline|shrink|grow|rise|stay|keep|increase|decrease)s\b)"
)
_BEFORE_A_NOUN = re.compile(r" (?:the|an?|its|their|our|and|or|of|total|average)$")
_LOST_ENTRY = re.compile(r"[ \t]+#(?![ \t]*(?:todo|tbd|fixme|add|none)\b)", re.IGNORECASE)


def with_numbers_whole(text: str) -> str:
    """The text with the comma of "1,000" masked, so that it ends no entry of a `[…]` list."""
    return re.sub(r"(?<=\d),(?=\d)", "_", text)


def check_text(node: yaml.ScalarNode, source: str, *, is_entry: bool, is_list: bool) -> None:
    """`is_entry`: it stands in a list of lines. `is_list`: it stands in place of such a list."""
    written = source[node.start_mark.index : node.end_mark.index]
    if re.match(r"!(?!!)|[>|]\d+\s*$", written):
        raise _slip(node.start_mark.line, f"would lose its “{written.split()[0]}”. {QUOTE_IT}")
    if node.style is None:
        _check_comment(node, source, is_entry)
    if node.style is None or (is_list and node.style in "|>"):
        _check_merging(node, written, is_entry, is_list)


def check_commas(node: yaml.SequenceNode | yaml.MappingNode) -> None:
    """Refuse a line that a comma has cut in two, inside `[…]` or `{…}`."""
    if not node.flow_style:
        return
    if isinstance(node, yaml.MappingNode):
        rests = [key for key, value in node.value if value.value == "" and " " in key.value]
    else:
        rests = [after for before, after in pairwise(node.value) if _is_cut(before, after)]
    if rests:
        raise _slip(
            rests[0].start_mark.line,
            f"would be cut in two at the comma before “{rests[0].value[:40]}”. "
            "Put quotes around each text.",
        )


def _is_cut(before: yaml.Node, after: yaml.Node) -> bool:
    if not all(isinstance(one, yaml.ScalarNode) and one.style is None for one in (before, after)):
        return False
    is_date = re.search(r"[A-Z][a-z]+\.? \d{1,2}, \d{4}\b", f"{before.value}, {after.value[:5]}")
    in_brackets = before.value.count("(") > before.value.count(")")
    return " " in before.value and bool(is_date or in_brackets or _GOES_ON.match(after.value))


def _check_comment(node: yaml.ScalarNode, source: str, is_entry: bool) -> None:
    after = source[node.end_mark.index : node.end_mark.index + 200]
    is_cut = (
        _NUMBER_SIGN.match(after)
        or (_BEFORE_A_NOUN.search(node.value) and after.lstrip().startswith("#"))
        or (is_entry and not node.value and _LOST_ENTRY.match(after))
    )
    if is_cut:
        raise _slip(node.end_mark.line, f"would be cut off at its #. {QUOTE_IT}")


def _check_merging(node: yaml.ScalarNode, written: str, is_entry: bool, is_list: bool) -> None:
    """YAML joins the lines of a text, so entries that lack their own dash become one."""
    lines = [
        (number, line)
        for number, line in enumerate(written.split("\n"), node.start_mark.line)
        if line.strip()
    ][bool(node.style) :]
    for place, (number, line) in enumerate(lines):
        if line.lstrip().startswith("- "):
            raise _slip(number, f"would be joined to the line above. {_DASH_IT}")
        if (is_list or (is_entry and place)) and _BULLET.match(line.lstrip()):
            raise _slip(number, f"starts with a bullet that YAML does not know. {_DASH_IT}")
    for (_, above), (number, line) in pairwise(lines):
        if _UNFINISHED.search(above.rstrip()) or _GOES_ON.match(line.lstrip()):
            continue
        starts_anew = len(above) < _WRAPPED_WIDTH and re.match(r"\s*[A-Z]\S* \S", line)
        if is_list or (is_entry and starts_anew):
            raise _slip(
                number,
                f"would be joined to the line above. {_DASH_IT} If the two are one text, "
                "put quotes around it.",
            )


def _slip(line: int, trouble: str) -> BadInput:
    return BadInput(f"Line {line + 1} {trouble}")
