"""Block Kit that fits Slack's limits whatever the text, and in which no text can ping.

Functions that take `markup` expect untrusted parts to have been through `escape`.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any
from urllib.parse import quote

Block = dict[str, Any]

TEXT_LIMIT = 3000
MESSAGE_BLOCKS, VIEW_BLOCKS = 50, 100
# Slack documents no total, but has refused messages near 13,000 characters.
MESSAGE_BYTES = 11_500
VIEW_BYTES = 240_000
TABLE_ROWS, TABLE_COLUMNS, CELL_LIMIT = 100, 20, 100

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
_BROADCAST = re.compile(r"@(?=here|channel|everyone)", re.IGNORECASE)
# Slack has no way to escape its own markup, so a pair that would format is drawn with look-alikes.
_PAIR = re.compile(r"(?<!\w)([*_~])(?=\S)(.{1,500}?)(?<=\S)\1(?!\w)")
_LOOK_ALIKE = {"*": "∗", "_": "ˍ", "~": "∼"}
_CUT_SHORT = re.compile(r"<[^>]*$|&\w*$")
_USER_ID = re.compile(r"[UW][A-Z0-9_]+")


def escape(text: str, limit: int = TEXT_LIMIT) -> str:
    """Text that Slack shows as it is written, shortened to `limit`."""
    text = shorten(_UNPRINTABLE.sub(" ", text), limit).replace("`", "ˋ")
    text = _PAIR.sub(lambda pair: _LOOK_ALIKE[pair[1]] + pair[2] + _LOOK_ALIKE[pair[1]], text)
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return _BROADCAST.sub("@\u200b", text)


def prose(text: str) -> str:
    """One of our own messages, which may quote a user and puts commands in backticks."""
    parts = text.split("`")
    return "`".join(map(escape, parts)) if len(parts) % 2 else escape(text)


def shorten(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    cut = text[: limit - 1]
    # At a space, so that a figure is never shown with its last digits missing.
    words, _, last = cut.rpartition(" ")
    return (words if words and len(last) < 30 else cut).rstrip() + "…"


def bold(text: str, limit: int = TEXT_LIMIT) -> str:
    inner = escape(" ".join(text.split()), limit).replace("*", _LOOK_ALIKE["*"]).strip()
    return f"*{inner}*" if inner else ""


def quoted(markup: str) -> str:
    return "\n".join(f"> {line}" for line in markup.splitlines() if line.strip())


def link(url: str | None, text: str) -> str:
    label = escape(" ".join(text.split()), 300)
    if not url or not url.startswith(("https://", "http://")) or len(url) > 1000:
        return label
    address = quote(url, safe="%/:?#=&~+,;@!$'()", errors="replace").replace("&", "&amp;")
    return f"<{address}|{label}>"


def is_user(name: str | None) -> bool:
    return bool(name and _USER_ID.fullmatch(name))


def person(name: str) -> str:
    """A Slack user, or somebody at the terminal or the API."""
    return f"<@{name}>" if is_user(name) else escape(name, 80)


def day(moment: datetime) -> str:
    return f"{moment.day} {moment:%b %Y}"


def unbroken(text: str) -> str:
    """Kept on one line when a phone wraps the text around it."""
    return text.replace(" ", "\xa0")


def dotted(*parts: str | None) -> str:
    return "  ·  ".join(filter(None, parts))


def capped(lines: list[str], most: int) -> list[str]:
    """Never “…and 1 more”, which takes the room of the line that it stands for."""
    more = len(lines) - most
    return [*lines[:most], f"…and {more} more"] if more > 1 else lines


def clip(markup: str, limit: int) -> str:
    if len(markup) <= limit:
        return markup
    return _CUT_SHORT.sub("", shorten(markup, limit)[:-1]) + "…"


def mrkdwn(markup: str) -> Block:
    return {"type": "mrkdwn", "text": clip(markup, TEXT_LIMIT).strip() or "–", "verbatim": True}


def plain(text: str, limit: int) -> Block:
    shown = shorten(" ".join(_UNPRINTABLE.sub(" ", text).split()), limit)
    return {"type": "plain_text", "text": shown or "–"}


def header(text: str) -> Block:
    return {"type": "header", "text": plain(text, 150)}


def section(*lines: str | None, accessory: Block | None = None) -> Block:
    block = {"type": "section", "text": mrkdwn("\n".join(filter(None, lines)))}
    return block | {"accessory": accessory} if accessory else block


def sections(lines: Iterable[str]) -> list[Block]:
    """As few sections as hold all the lines."""
    texts: list[str] = []
    for line in lines:
        if texts and len(texts[-1]) + len(line) < TEXT_LIMIT:
            texts[-1] += f"\n{line}"
        else:
            texts.append(line)
    return [section(text) for text in texts]


def context(*lines: str | None) -> Block:
    return {"type": "context", "elements": [mrkdwn("\n".join(filter(None, lines)))]}


def table(rows: Sequence[Sequence[str]], align: str = "") -> Block:
    """A table of raw text, which needs no escaping. Its first row is the heading.

    `align` has an "l" or an "r" for each column. By default all but the first are to the right.
    """
    width = min(max(map(len, rows)), TABLE_COLUMNS)
    sides = (align or "l").ljust(width, "r")[:width]
    cells = [[_cell(text) for text in (*row, *[""] * width)[:width]] for row in rows[:TABLE_ROWS]]
    settings = [{"is_wrapped": True} if side == "l" else {"align": "right"} for side in sides]
    return {"type": "table", "rows": cells, "column_settings": settings}


def _cell(text: str) -> Block:
    # Slack refuses a cell with no text.
    return {"type": "raw_text", "text": plain(text, CELL_LIMIT)["text"] if text.strip() else " "}


def tables_as_text(blocks: Sequence[Block], keep: int = 0) -> list[Block]:
    """The blocks with each table after the first `keep` drawn as preformatted text."""
    redrawn = [n for n, block in enumerate(blocks) if block["type"] == "table"][keep:]
    return [_preformatted(block) if n in redrawn else block for n, block in enumerate(blocks)]


def _preformatted(block: Block) -> Block:
    rows = [[cell["text"] for cell in row] for row in block["rows"]]
    pads = [str.rjust if "align" in column else str.ljust for column in block["column_settings"]]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = (
        "  ".join(pad(text, width) for pad, text, width in zip(pads, row, widths, strict=True))
        for row in rows
    )
    drawn = "\n".join(escape(line.rstrip()) for line in lines)
    return section(f"```\n{clip(drawn, TEXT_LIMIT - 8)}\n```")


def divider() -> Block:
    return {"type": "divider"}


def actions(*elements: Block | None) -> Block:
    return {"type": "actions", "elements": [element for element in elements if element]}


def button(label: str, action: str, value: str, style: str | None = None) -> Block:
    """`action` is a name in the registry. Add `:anything` to use one twice in a row of buttons."""
    element = {"type": "button", "text": plain(label, 75), "action_id": action, "value": value}
    return element | {"style": style} if style else element


def confirmed(element: Block, question: str, consequence: str, yes: str, no: str) -> Block:
    dialog = {"title": plain(question, 100), "text": plain(consequence, 300), "style": "danger"}
    return element | {"confirm": dialog | {"confirm": plain(yes, 30), "deny": plain(no, 30)}}


def command_button(label: str, command: str, style: str | None = None) -> Block:
    """Does what typing `/thesis COMMAND` would."""
    return button(label, f"command:{command.partition(' ')[0]}", command[:2000], style)


def option(label: str, value: str, description: str | None = None) -> Block:
    choice = {"text": plain(label, 75), "value": value}
    return choice | {"description": plain(description, 75)} if description else choice


def select(placeholder: str, action: str, options: Sequence[Block]) -> Block:
    element = {"type": "static_select", "action_id": action, "options": list(options[:100])}
    return element | {"placeholder": plain(placeholder, 150)}


def overflow(action: str, options: Sequence[Block]) -> Block:
    return {"type": "overflow", "action_id": action, "options": list(options[:5])}


def field(
    name: str, label: str, element: Block, *, hint: str | None = None, optional: bool = False
) -> Block:
    """An input, whose value arrives in `Request.fields[name]`."""
    block = {"type": "input", "block_id": name, "label": plain(label, 2000), "optional": optional}
    block["element"] = element | {"action_id": name}
    return block | {"hint": plain(hint, 2000)} if hint else block


def text_input(value: str = "", placeholder: str = "", *, multiline: bool = False) -> Block:
    element: Block = {"type": "plain_text_input", "multiline": multiline}
    if value:
        element["initial_value"] = _in_a_field(value)
    return element | {"placeholder": plain(placeholder, 150)} if placeholder else element


def untouched(typed: str, value: str) -> bool:
    """Whether a `text_input` that was given `value` has come back as it was shown."""
    return typed.split() == _in_a_field(value).split()


def _in_a_field(value: str) -> str:
    return _UNPRINTABLE.sub(" ", value)[:TEXT_LIMIT]


def modal(title: str, blocks: Sequence[Block], form: str = "", submit: str = "Save") -> Block:
    """`form` names the registry's handler for its submission. Without one it only informs."""
    view = {"type": "modal", "title": plain(title, 24), "blocks": fit_view(blocks)}
    if not form:
        return view | {"close": plain("Close", 24)}
    return view | {"callback_id": form, "submit": plain(submit, 24), "close": plain("Cancel", 24)}


def fit_view(blocks: Sequence[Block]) -> list[Block]:
    return fit(tables_as_text(blocks), VIEW_BLOCKS, VIEW_BYTES)


def fit(
    blocks: Sequence[Block], most: int = MESSAGE_BLOCKS, room: int = MESSAGE_BYTES
) -> list[Block]:
    """Shorten the longest texts, then drop the last blocks, until it fits. Controls are kept."""
    blocks = tables_as_text(blocks, keep=1)  # Slack takes one table in a message.
    if len(blocks) <= most and size(blocks) <= room:
        return blocks
    kept: list[Block] = json.loads(json.dumps(tables_as_text(blocks)))
    while len(kept) > most or size(kept) > room:
        longest = max(_texts(kept), key=lambda text: len(text["text"]), default={"text": ""})
        if len(kept) <= most and len(longest["text"]) > 200:
            longest["text"] = clip(longest["text"], len(longest["text"]) * 3 // 4)
        else:
            spare = [n for n, block in enumerate(kept) if block["type"] not in ("actions", "input")]
            del kept[spare[-1] if spare else -1]
    return kept


def pages(blocks: Iterable[Block]) -> list[list[Block]]:
    """As many messages as it takes to leave nothing out."""
    filled: list[list[Block]] = [[]]
    used = 0
    for block in blocks:
        needed = size([block])
        if filled[-1] and (len(filled[-1]) == MESSAGE_BLOCKS or used + needed > MESSAGE_BYTES):
            filled.append([])
            used = 0
        filled[-1].append(block)
        used += needed
    return filled


def size(blocks: Sequence[Block]) -> int:
    return len(json.dumps(blocks, ensure_ascii=False).encode(errors="replace"))


def first_words(blocks: Sequence[Block]) -> str:
    """What a notification or a screen reader gets of a message."""
    if blocks and blocks[0]["type"] == "header":
        return escape(blocks[0]["text"]["text"])
    return next((clip(text["text"], 1000) for text in _texts(blocks)), "Thesis")


def _texts(blocks: Sequence[Block]) -> Iterator[Block]:
    for block in blocks:
        for part in (block.get("text"), *block.get("elements", ()), *block.get("fields", ())):
            if part and part["type"] == "mrkdwn":
                yield part
