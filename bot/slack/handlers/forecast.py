"""`/thesis forecast`, and its form."""

import json
import re

from bot.slack.blocks import actions, prose
from bot.slack.intake.options import split_options
from bot.slack.intake.request import SharedFile
from bot.slack.turn import FieldError, Turn
from bot.slack.views.forecast import Typed, forecast_blocks, forecast_form, form_button
from core.errors import BadInput, NotAllowed, ThesisError
from core.market.assumptions import Assumptions, BadAssumption, named_levels
from core.market.request import read_request, write_levels
from core.text.units import SYMBOLS

_SETTINGS = ("days", "drift", "shock", "required-return", "odds", "as-of", "seed", "level")
_NAMED_LEVELS = ("entry", "exit", "stop")
_QUESTION = re.compile(r'["“]|(?:what|if|how|suppose) ', re.IGNORECASE)
_ONLY_LEVELS = re.compile(rf"(?:entry|exit|stop|[\d\s.,;:{SYMBOLS}])+", re.IGNORECASE)


async def forecast(turn: Turn) -> None:
    typed, desk = _typed(turn.text), turn.desk
    request = read_request(typed)
    await turn.must_be_able_to_post()
    try:
        ticker, holding = await desk.forecasts.subject(turn.actor, request.name)
    except BadInput as error:
        if request.name or isinstance(error, NotAllowed):
            raise
        await _ask(turn, typed)
        return
    typed["ticker"] = holding.id if holding and holding.id != ticker.lower() else ticker
    if holding and not typed["levels"]:
        typed["levels"] = write_levels(named_levels(holding.thesis.levels))
    if turn.request.files or desk.forecasts.has_yahoo:
        await _simulate(turn, typed)
    else:
        await _ask(turn, typed, "Yahoo Finance is turned off here, so give a price file.")


async def open_form(turn: Turn) -> None:
    await _ask(turn, json.loads(turn.text))


async def submit(turn: Turn) -> None:
    typed = json.loads(turn.text) | turn.request.fields
    try:
        request = read_request(typed)
    except BadAssumption as error:
        raise FieldError(error.field, str(error)) from None
    await turn.desk.forecasts.subject(turn.actor, request.name)
    await turn.must_be_able_to_post()
    turn.accept()
    await _simulate(turn, typed)


async def _ask(turn: Turn, typed: Typed, why: str | None = None) -> None:
    if not turn.request.trigger:  # Slack opens no form for a message.
        await turn.tell(why or "Which ticker?", actions(form_button("Open the form", typed)))
        return
    defaults = Assumptions()
    shown = {"days": str(defaults.days), "drift": f"{defaults.drift:g}%", "shock": "0%"}
    shown |= {"odds": f"{defaults.odds:g}%"} | {name: text for name, text in typed.items() if text}
    form = forecast_form(shown, has_yahoo=turn.desk.forecasts.has_yahoo, why=why)
    await turn.open(form, f"forecast {typed.get('ticker', '')}")


async def _simulate(turn: Turn, typed: Typed) -> None:
    earlier = SharedFile(id=typed["file"]) if typed.get("file") else None
    file = next(iter(turn.request.files), earlier)
    forecasts = turn.desk.forecasts
    try:
        async with turn.workspace.reading:
            data = (await turn.download(file)).data if file else None
            outlook = await forecasts.outlook(
                turn.actor, read_request(typed), data, file.name if file else ""
            )
    except ThesisError as error:
        await turn.tell(prose(str(error)), actions(form_button("Open the form", typed)))
        return
    blocks = forecast_blocks(outlook, {**typed, "file": file.id if file else ""})
    home = outlook.holding and outlook.holding.channel
    message = await (turn.share(blocks, home) if home else turn.post(blocks))
    ticker, chart = outlook.forecast.ticker, await forecasts.chart(outlook.forecast)
    await turn.attach(message, f"{ticker.lower()}-forecast.png", f"{ticker} forecast", chart)


def _typed(text: str) -> dict[str, str]:
    """TICKER, then settings, and either levels or a scenario in words."""
    typed, levels = {}, []
    words, options = split_options(text)
    for name, value in options:
        if name not in (*_SETTINGS, *_NAMED_LEVELS) or not value:
            raise BadInput(
                f"“{name[:40]}” is not a setting with a value. Write one like `days=63`: "
                f"{', '.join((*_SETTINGS, *_NAMED_LEVELS))}. "
                "For prices, attach a CSV or use the form."
            )
        if name == "level" or name in _NAMED_LEVELS:
            levels.append(value if name == "level" else f"{name} {value}")
        else:
            typed[name.replace("-", "_")] = value
    words = words.removeprefix("for ")
    ticker, _, rest = ("", "", words) if _QUESTION.match(words) else words.partition(" ")
    if _ONLY_LEVELS.fullmatch(rest):
        levels.insert(0, rest)
    else:
        typed["scenario"] = rest.strip('"“”')
    return typed | {"ticker": ticker.rstrip(",:"), "levels": "; ".join(levels)}
