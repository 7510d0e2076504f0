"""Block Kit's limits, and what in a message would notify people who did not ask for it."""

import json
import re

ELEMENTS = {"button", "static_select", "overflow", "checkboxes", "radio_buttons"}
ELEMENTS |= {"multi_users_select", "users_select", "multi_static_select", "conversations_select"}
INPUTS = (ELEMENTS - {"button", "overflow"}) | {"plain_text_input", "file_input", "number_input"}
MOST_OPTIONS = {"overflow": 5, "checkboxes": 10, "radio_buttons": 10}
MESSAGE_CHARACTERS = 13_000


class Invalid(Exception):
    """Slack would refuse it. The arguments are the error code and the detail."""


def walk(value):
    """Every object inside a message or a view."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            yield from walk(inner)


def pings(content):
    """Each piece of a message or a view that would notify a channel or a group."""
    found = re.findall(r"<!(?!date)[^>]*>", content.get("text") or "")
    if content.get("link_names"):
        found.append("link_names")
    for part in walk(content.get("blocks") or []):
        if part.get("type") in ("mrkdwn", "markdown"):
            found += re.findall(r"<!(?!date)[^>]*>", part["text"])
            if not part.get("verbatim"):
                found += re.findall(r"@(?:here|channel|everyone)\b", part["text"])
        elif part.get("type") in ("broadcast", "usergroup"):
            found.append(part["type"])
    return found


def check_message(content, *, update=False):
    text, blocks = content.get("text") or "", content.get("blocks") or []
    if not text and not blocks:
        raise Invalid("no_text", "neither text nor blocks")
    if len(text) > (4_000 if update else 40_000):
        raise Invalid("msg_too_long", f"text of {len(text)} characters")
    _check_blocks(blocks, 50)
    _require(sum(block["type"] == "table" for block in blocks) <= 1, "only_one_table_allowed")
    if len(json.dumps(blocks, ensure_ascii=False)) > MESSAGE_CHARACTERS:
        raise Invalid("msg_blocks_too_long", "blocks of over 13,000 characters")
    _require(all(part.get("type") != "file_input" for part in walk(blocks)), "file_input")


def check_view(view):
    blocks = view.get("blocks") or []
    _check_blocks(blocks, 100)
    _require(all(block["type"] != "table" for block in blocks), "a table in a view")
    _require(len(json.dumps(view).encode()) <= 250_000, "view over 250 kB")
    _require(len(view.get("private_metadata", "")) <= 3_000, "private_metadata")
    _require(len(view.get("callback_id", "")) <= 255, "callback_id")
    if view.get("type") == "home":
        return
    _require(view.get("type") == "modal", "view type")
    _text(view.get("title"), 24, plain=True)
    for name in {"submit", "close"} & set(view):
        _text(view[name], 24, plain=True)
    _require("submit" in view or all(b["type"] != "input" for b in blocks), "inputs need submit")


def _require(holds, detail):
    if not holds:
        raise Invalid("invalid_blocks", detail)


def _text(text, most, *, plain=False):
    _require(isinstance(text, dict), f"not a text object: {text!r}")
    _require(text.get("type") in (("plain_text",) if plain else ("plain_text", "mrkdwn")), text)
    _require(0 < len(text.get("text", "")) <= most, f"text not within 1..{most}: {text!r:.200}")
    _require(("emoji" if text["type"] == "mrkdwn" else "verbatim") not in text, text)


def _check_blocks(blocks, most):
    _require(len(blocks) <= most, f"{len(blocks)} blocks")
    ids = [block["block_id"] for block in blocks if "block_id" in block]
    _require(len(ids) == len(set(ids)), "a block_id is repeated")
    _require(all(0 < len(name) <= 255 for name in ids), "block_id length")
    for block in blocks:
        _check_block(block)
    markdown = sum(len(block["text"]) for block in blocks if block["type"] == "markdown")
    _require(markdown <= 12_000, "markdown over 12,000 characters")


def _check_block(block):
    match block.get("type"):
        case "section":
            _require("text" in block or block.get("fields"), "an empty section")
            if "text" in block:
                _text(block["text"], 3_000)
            _require(len(block.get("fields", [])) <= 10, "over 10 fields")
            for field in block.get("fields", []):
                _text(field, 2_000)
            if "accessory" in block:
                _check_element(block["accessory"], ELEMENTS)
        case "header":
            _text(block.get("text"), 150, plain=True)
        case "context":
            _require(0 < len(block["elements"]) <= 10, "context takes 1 to 10 elements")
            for element in block["elements"]:
                _text(element, 3_000)
        case "actions":
            _require(0 < len(block["elements"]) <= 25, "actions takes 1 to 25 elements")
            ids = [element.get("action_id") for element in block["elements"]]
            _require(len(ids) == len(set(ids)), "an action_id is repeated in one block")
            for element in block["elements"]:
                _check_element(element, ELEMENTS)
        case "input":
            _text(block.get("label"), 2_000, plain=True)
            if "hint" in block:
                _text(block["hint"], 2_000, plain=True)
            _check_element(block["element"], INPUTS)
        case "table":
            _check_table(block)
        case "image":
            _require(block.get("alt_text"), "an image needs alt_text")
        case other:
            _require(other in ("divider", "markdown", "rich_text"), f"block type {other}")


def _check_table(block):
    rows, columns = block["rows"], block.get("column_settings", [])
    _require(0 < len(rows) <= 100 and all(0 < len(row) <= 20 for row in rows), "table size")
    cells = [cell for row in rows for cell in row]
    _require(all(cell["type"] == "raw_text" and cell["text"] for cell in cells), "an empty cell")
    _require(sum(len(cell["text"]) for cell in cells) <= 10_000, "table over 10,000 characters")
    _require(len(columns) <= 20, "over 20 column settings")
    _require(all(set(column) <= {"align", "is_wrapped"} for column in columns), "column settings")


def _check_element(element, allowed):
    kind = element.get("type")
    _require(kind in allowed, f"{kind} is not allowed here")
    _require(len(element.get("action_id", "")) <= 255, "action_id length")
    if "placeholder" in element:
        _text(element["placeholder"], 150, plain=True)
    if kind == "button":
        _text(element.get("text"), 75, plain=True)
        _require(0 < len(element.get("value", "-")) <= 2_000, "button value length")
        _require(element.get("style") in (None, "primary", "danger"), "button style")
    elif kind == "plain_text_input":
        _require(len(element.get("initial_value", "")) <= 3_000, "initial_value over 3,000")
        _require(element.get("max_length", 0) <= 3_000, "max_length over 3,000")
    elif kind == "file_input":
        _require(1 <= element.get("max_files", 10) <= 10, "max_files")
    elif kind in ("static_select", "multi_static_select", *MOST_OPTIONS):
        options = element.get("options", [])
        _require(0 < len(options) <= MOST_OPTIONS.get(kind, 100), f"{len(options)} options")
        _require(len({o["value"] for o in options}) == len(options), "a value is repeated")
        for option in options:
            _text(option.get("text"), 75, plain=kind not in ("checkboxes", "radio_buttons"))
            _require(0 < len(option["value"]) <= 150, "option value length")
            if "description" in option:
                _text(option["description"], 75)
        chosen = element.get("initial_options", [])
        chosen = [element["initial_option"]] if "initial_option" in element else chosen
        _require(all(option in options for option in chosen), "an initial option is not offered")
