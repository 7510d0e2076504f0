"""The command that answers a question."""

from typing import TYPE_CHECKING, Annotated

import typer

from bot.terminal.output import AsJson, emit, say
from bot.terminal.session import at_desk

if TYPE_CHECKING:
    from core.desk.proposals import Proposal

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
    from core.desk.intents import read_intent

    text = " ".join(question)
    if intent := read_intent(text):
        _show_proposal(
            at_desk(lambda desk, actor: desk.proposals.propose(actor, intent, ticker)), as_json
        )
        return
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
        say(" · ".join(filter(None, [source, citation.place, citation.context])), 4, dim=True)


def _show_proposal(proposal: "Proposal", as_json: bool) -> None:
    """A request for a change is never carried out here: it gets the command that would."""
    said = " ".join(filter(None, [proposal.summary, proposal.caution, "Nothing has changed."]))
    if as_json:
        emit({"answer": said, "figures": [], "citations": [], "command": proposal.command})
    else:
        say(f"{said} To do it:")
        say(proposal.command, 2, bold=True)
