"""Answering a question from a company's filings, through the same gates as a verdict."""

from collections.abc import Iterable, Sequence

from pydantic import Field

from core.figures.figure import Figure
from core.filings.citation import Citation
from core.record import Record
from core.services.model import Model, ModelFailed, Usage
from core.verdicts.answer import Answer
from core.verdicts.model import prompts
from core.verdicts.model.advice import asks_for_advice
from core.verdicts.model.gates import Gate, Tripped, checked_prose, relied_on

BEST_PASSAGES = 3
"""As many as fit on a phone's screen, when the passages are the whole answer."""
NO_ADVICE = "Thesis gives no investment advice. It reports what the filings say about your claims."


class Reply(Record):
    passages: list[int] = Field(description="The keys of the passages relied on")
    answered: bool
    text: str


async def answer(
    model: Model | None,
    question: str,
    passages: Sequence[Citation],
    figures: Sequence[tuple[Figure, tuple[Citation, ...]]],
    usage: Usage,
    *,
    beliefs: Sequence[str] = (),
) -> Answer:
    """`passages` come best first, and each figure with the rows that it was computed from."""
    if asks_for_advice(question):
        return Answer(note=NO_ADVICE)
    if not passages and not figures:
        return Answer(note="Nothing in the filings held bears on that. Try the filing's own words.")
    computed = tuple(figure for figure, _ in figures)
    rows = [row for _, cited in figures for row in cited]
    plain = Answer(citations=_unique([*rows, *passages[:BEST_PASSAGES]]), figures=computed)
    closest = "Here is what comes closest in the filings."
    if model is None:
        return plain.but(note=f"No model is set to write an answer. {closest}")
    prompt = prompts.answer_prompt(question, passages, computed, beliefs)
    try:
        reply = await model.ask(Reply, prompts.ANSWER, prompt, usage)
        if not reply.answered or not reply.text.strip():
            return plain.but(note=f"The model found no answer. {closest}")
        citations = _unique([*relied_on(reply.passages, passages), *rows])
        if not citations:
            raise Tripped(Gate.NO_CITATION)
        # The question is no source: "did sales rise 45%?" must not make "they rose 45%" true.
        text = checked_prose(reply.text, citations, computed, given=())
    except ModelFailed as failure:
        return plain.but(note=f"{failure} {closest}")
    except Tripped as tripped:
        return plain.but(note=f"The model's answer was set aside: {tripped}. {closest}")
    return Answer(text=text, citations=citations, figures=computed, by_model=True)


def _unique(citations: Iterable[Citation]) -> tuple[Citation, ...]:
    return tuple({(c.filing, c.start, c.end): c for c in citations}.values())
