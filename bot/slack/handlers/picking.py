"""Picking a test for a line that was not read, or taking it on by hand."""

from bot.slack.blocks import Block
from bot.slack.handlers.writing import announce
from bot.slack.turn import FieldError, Turn
from bot.slack.views.forms import group_form
from bot.slack.views.picker import TITLE, picker_form
from core.errors import BadInput
from core.theses.pick import BadPick, Period, Pick, Side


async def open_picker(turn: Turn) -> None:
    thesis, line, place = turn.text.split()

    async def form() -> Block:
        return picker_form(await turn.desk.lines.picking(turn.actor, thesis, line, int(place)))

    await turn.open_slowly(TITLE, form(), None)


async def submit_picker(turn: Turn) -> None:
    thesis, line, place, version = turn.text.split()
    pick = None if turn.request.fields.get("manual") else _picked(turn.request.fields)
    try:
        saved = await turn.desk.lines.pick(turn.actor, thesis, line, int(place), pick, int(version))
    except BadPick as error:
        raise FieldError(error.part.replace("in_a_row", "period"), str(error)) from None
    turn.accept()
    await announce(turn, saved)


async def open_group(turn: Turn) -> None:
    thesis, name = turn.text.split(maxsplit=1)
    turn.actor.must_review(await turn.desk.theses.find(turn.actor, thesis))
    await turn.open(group_form(thesis, name), None)


async def submit_group(turn: Turn) -> None:
    thesis, name = turn.text.split(maxsplit=1)
    try:
        saved = await turn.desk.lines.name_group(
            turn.actor, thesis, name, turn.request.fields["tickers"]
        )
    except BadInput as error:
        raise FieldError("tickers", str(error)) from None
    turn.accept()
    await announce(turn, saved)


def _picked(fields: dict[str, str]) -> Pick:
    if not fields.get("measure"):
        raise FieldError("measure", "Choose a measure.")
    period = fields["period"]
    return Pick(
        measure=fields["measure"],
        growth=fields["basis"] == "growth",
        side=Side(fields["side"]),
        threshold=fields.get("threshold", ""),
        period=Period.LATEST if period.isdecimal() else Period(period),
        in_a_row=int(period) if period.isdecimal() else 1,
    )
