"""The modals. A view's `private_metadata` is what it is about, and comes back as `Turn.text`."""

import hashlib
import json
from collections.abc import Sequence
from decimal import Decimal
from typing import TYPE_CHECKING

from bot.slack.blocks import (
    TEXT_LIMIT,
    VIEW_BLOCKS,
    VIEW_BYTES,
    Block,
    bold,
    context,
    escape,
    field,
    is_user,
    modal,
    option,
    prose,
    section,
    text_input,
)
from bot.slack.views.card import CORRECT
from bot.slack.views.imported import MOST_DOUBTS, doubt_fields, left_out_blocks
from bot.slack.views.thesis import title
from core.errors import BadInput
from core.runs.delta import Delta
from core.runs.run import Run
from core.theses.documents.found import Found
from core.theses.holding import Holding
from core.theses.thesis import Claim, Levels, Thesis
from core.theses.typed import write_claims

if TYPE_CHECKING:
    from core.verdicts.alternatives import Alternative

LEVELS = tuple(Levels.model_fields)

_HOW = (
    "One claim a line. After it, or on the next line, write “wrong if …” for each falsifier. "
    "Or paste your whole thesis."
)
_HOW_TRIGGERS = "One a line: what would prove the whole thesis wrong."
_A_CLAIM = "Services grows at double digits, wrong if below 8%"
_A_TRIGGER = "Gross margin under 45% for two quarters running"
# Each field is left some room to type in.
_CLAIMS_A_FIELD, _LINES_A_FIELD = TEXT_LIMIT - 500, TEXT_LIMIT - 200
_RADIO_BUTTONS = 10


def upload_form(holding: Holding, why: str | None = None) -> Block:
    hint = "A 10-K, 10-Q, release or transcript: HTML, PDF, Word or text."
    blocks = [
        section(title(holding.thesis), why and prose(why)),
        field("filing", "Filing", {"type": "file_input", "max_files": 1}, hint=hint),
        context(f"Too big for this form? Post it with `@Thesis check {escape(holding.id)}`."),
    ]
    return modal("Check a filing", blocks, "upload", "Check") | {"private_metadata": holding.id}


def thesis_form(
    thesis: Thesis,
    *,
    version: int | None = None,
    ask_where: bool = False,
    note: str = "",
    held: tuple[str, Found] | None = None,
) -> Block:
    """With `version`, it edits that version. Without, it makes a new thesis.

    `held` is the key and the content of a document that is being corrected.
    """
    blocks = [section(note)] if note else []
    if version is None:
        blocks.append(field("ticker", "Ticker", text_input(thesis.ticker, "AAPL")))
    named = "" if thesis.title == thesis.ticker else thesis.title
    blocks.append(field("title", "Title", text_input(named, "Why you own it"), optional=True))
    resets = " Rewording a claim resets its state to unknown." if version else ""
    blocks += _box("claims", thesis.claims, _A_CLAIM, _HOW + resets)
    blocks += _box("triggers", thesis.triggers, _A_TRIGGER, _HOW_TRIGGERS)
    asked = held[1].doubts[:MOST_DOUBTS] if held else []
    blocks += doubt_fields(asked)
    if ask_where:
        channels = {"type": "conversations_select", "filter": {"include": ["public", "private"]}}
        hint = "Its cards go there. Leave it empty to keep the thesis to yourself."
        blocks.append(field("channel", "Channel", channels, hint=hint, optional=True))
    for name, price in thesis.levels or Levels():
        typed = "" if price is None else f"{Decimal(repr(price)).normalize():f}"
        blocks.append(field(name, f"{name.title()} price", text_input(typed), optional=True))
    blocks += left_out_blocks([t for t in held[1].left_out if t not in asked]) if held else []
    # Measured as it is sent, where a character outside ASCII takes six bytes or twelve.
    if len(blocks) > VIEW_BLOCKS or len(json.dumps(blocks)) > VIEW_BYTES:
        raise BadInput(
            "That thesis is too long for a form. Get its file with `/thesis export`, "
            "and post the new one with `@Thesis add`."
        )
    view = modal(f"Edit {thesis.ticker}" if version else "New thesis", blocks, "thesis")
    about = [*([thesis.id, str(version)] if version else []), *(held[:1] if held else [])]
    return view | {"private_metadata": " ".join(about)}


def _box(name: str, lines: Sequence[Claim], example: str, hint: str) -> list[Block]:
    """As many fields as the lines need. A thesis may leave either of its boxes empty."""
    first, *more = _in_fields(write_claims(lines))
    label = name.title()
    return [
        field(name, label, text_input(first, example, multiline=True), hint=hint, optional=True),
        *(
            field(
                f"{name} {n:02}",
                f"{label}, part {n}",
                text_input(text, multiline=True),
                optional=True,
            )
            for n, text in enumerate(more, 2)
        ),
    ]


def draft_form() -> Block:
    hint = "With a model set up, a pasted pitch is turned into claims too."
    blocks = [
        field("ticker", "Ticker", text_input(placeholder="NVDA")),
        field("pitch", "Pitch", text_input(multiline=True), hint=hint, optional=True),
    ]
    return modal("Draft a thesis", blocks, "draft", "Draft")


def correction_form(run: Run, delta: Delta, found: Sequence["Alternative"]) -> Block:
    checks = {check.falsifier: check for check in delta.verdict.checks}
    now = [f"Read as: {escape(check.read_as, 300)}" for check in delta.verdict.checks[:1]]
    blocks = [section(bold(delta.claim.text, 500), *now)]
    if found:
        choices = {alternative_id(one): one for one in found}
        options = [option(one.label, name) for name, one in choices.items()]
        kind = "radio_buttons" if len(options) <= _RADIO_BUTTONS else "static_select"
        picker = {"type": kind, "options": options[:100]}
        blocks.append(field("alternative", "It means", picker, optional=True))
    names = [f"the {delta.claim.noun}", *(f"“{text}”" for text in delta.claim.texts[1:])]
    for number, (falsifier, name) in enumerate(zip(delta.claim.places, names, strict=True)):
        label = f"{'Or a' if found and not number else 'A'} formula for {name}"
        hint = f"Now: {checks[falsifier].test}" if falsifier in checks else None
        blocks.append(field(f"test {number}", label, text_input(), hint=hint, optional=True))
    blocks.append(
        context("The card is worked out again. Approve it to keep this for later filings.")
    )
    view = modal(CORRECT, blocks, "correct", "Recalculate")
    return view | {"private_metadata": f"{run.id} {delta.claim.id}"}


def alternative_id(alternative: "Alternative") -> str:
    return hashlib.sha256(repr(alternative.tests).encode()).hexdigest()[:16]


def reason_form(run: Run, deltas: Sequence[Delta]) -> Block:
    why = text_input(deltas[0].note or "", multiline=True)
    blocks = [
        section(*(bold(delta.claim.text, 300) for delta in deltas)),
        field("reason", "Reason", why, hint="It goes on the card, and in the decision log."),
    ]
    about = " ".join([run.id, *(delta.claim.id for delta in deltas)])
    return modal("Add a reason", blocks, "reason") | {"private_metadata": about}


def group_form(thesis: str, name: str) -> Block:
    hint = "Their amounts are added up, each for its own latest quarter."
    blocks = [
        section(f"Who is meant by {bold(name, 80)}?"),
        field("tickers", "Tickers", text_input("", "MSFT, GOOGL, META"), hint=hint),
    ]
    return modal("Name a group", blocks, "group") | {"private_metadata": f"{thesis} {name}"}


def reviewers_form(holding: Holding) -> Block:
    people: Block = {"type": "multi_users_select"}
    if named := [name for name in holding.reviewers if is_user(name)]:
        people["initial_users"] = named
    rule = option("The author cannot decide this thesis's cards", "independent")
    independent: Block = {"type": "checkboxes", "options": [rule]}
    if holding.independent:
        independent["initial_options"] = [rule]
    hint = "They decide its cards and edit it. Leave it empty for the channel's members."
    blocks = [
        section(title(holding.thesis)),
        field("people", "Reviewers", people, hint=hint, optional=True),
        field("independent", "Independent review", independent, optional=True),
    ]
    return modal("Reviewers", blocks, "reviewers") | {"private_metadata": holding.id}


def _in_fields(text: str) -> list[str]:
    """Slack's fields hold 3,000 characters. The parts are read back joined by line breaks."""
    parts = [""]
    for line in text.splitlines():
        # By choice between claims, since a falsifier is told from a claim by how it begins.
        room = _CLAIMS_A_FIELD if line.startswith("-") else _LINES_A_FIELD
        if parts[-1] and len(parts[-1]) + len(line) >= room:
            parts.append(line)
        else:
            parts[-1] += f"\n{line}" if parts[-1] else line
    return parts
