"""The command that answers a question."""

from typing import Annotated

import typer

from bot.terminal.output import AsJson, emit, say
from bot.terminal.session import at_desk

app = typer.Typer()


@app.command()
def ask(
    question: Annotated[list[str], typer.Argument(help="Such as “NVDA capex last year?”")],
    ticker: Annotated[
        str | None, typer.Option(help="The company, if the question names none.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Answer a question from the filings, with citations."""
    from bot.answers import answered

    text = " ".join(question)
    reply = at_desk(lambda desk, actor: desk.questions.ask(actor, text, ticker=ticker))
    if as_json:
        emit(answered(reply).model_dump(mode="json"))
        return
    say("\n".join(reply.lines), bold=True)
    for one in reply.found.figures:
        is_told = one.figure.working in reply.answer.text
        if not (one.is_context or is_told):
            say(f"{one.ticker} {one.name}, {one.figure.period_label}: {one.figure.working}", 2)
    for note in reply.found.notes:
        say(note, 2, fg="yellow")
    for citation in reply.answer.citations:
        filing = reply.filings.get(citation.filing)
        source = f"{filing.ticker} {filing.title}" if filing else citation.form
        say(f"> {' '.join(citation.quote.split())}", 2)
        say(" · ".join(filter(None, [source, citation.section, citation.context])), 4, dim=True)
