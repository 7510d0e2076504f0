"""`/thesis figure`: any figure's history."""

from bot.slack.handlers import questions
from bot.slack.intake.options import split_options
from bot.slack.intake.request import Kind
from bot.slack.turn import Turn
from bot.slack.views.figure import figure_blocks
from core.errors import BadInput

_OPTIONS = ("length", "last", "as-of")
_SHOWN = 12


async def figure(turn: Turn) -> None:
    from core.desk.figures import figure_request

    if turn.request.kind is Kind.MESSAGE and turn.name == "out":  # "Figure out why it fell."
        await questions.ask(turn)
        return
    words, options = split_options(turn.text)
    ticker, _, formula = words.partition(" ")
    if not formula:
        raise BadInput("Name a company and a figure, as in `/thesis figure NVDA gross margin`.")
    for name, value in options:
        if name not in _OPTIONS or not value:
            raise BadInput(
                f"“{name[:40]}” is not a setting with a value. "
                "Use `length=year`, `last=8` or `as-of=2024-01-31`."
            )
    length, last, as_of = map(dict(options).get, _OPTIONS)
    request = figure_request(ticker.rstrip(",:"), formula, length, last, as_of)
    await turn.must_be_able_to_post()
    found = await turn.desk.figures.history(turn.actor, request.but(last=request.last or _SHOWN))
    message = await turn.post(figure_blocks(found))
    chart = await turn.desk.figures.chart(found)
    await turn.attach(message, f"{found.ticker.lower()}-figure.png", found.title, chart)
