"""Answering a question from a company's filings, through the same gates as a verdict."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass

from pydantic import Field

from core.errors import ThesisError
from core.figures.figure import Figure
from core.filings.citation import Citation
from core.record import Record
from core.services.model import Model, ModelFailed, Usage
from core.verdicts.answer import Answer
from core.verdicts.model import prompts
from core.verdicts.model.advice import asks_for_advice
from core.verdicts.model.gates import Gate, Tripped, checked_prose, relied_on
from core.verdicts.model.retrying import through_gates

Figures = Sequence[tuple[Figure, tuple[Citation, ...]]]
"""Each with the rows that it was computed from."""
LookUp = Callable[[str], Awaitable[tuple[Figures, Sequence[Citation]]]]
"""From a figure in plain words, or a search query, to figures and passages."""

BEST_PASSAGES = 3
"""As many as fit on a phone's screen, when the passages are the whole answer."""
ROUNDS = 2
"""How often a model may ask for more."""
LOOK_UPS = 3
"""In one round."""
NO_ADVICE = "Thesis gives no investment advice. It reports what the filings say about your claims."
_CLOSEST = "Here is what comes closest in the filings."


class Reply(Record):
    look_up: list[str] = Field(default_factory=list)
    passages: list[int] = Field(description="The keys of the passages relied on")
    calculations: list[str] = Field(default_factory=list)
    answered: bool
    text: str


@dataclass(frozen=True)
class _Sources:
    passages: tuple[Citation, ...]
    figures: tuple[Figure, ...] = ()
    rows: tuple[Citation, ...] = ()

    def plus(self, figures: Figures, passages: Sequence[Citation] = ()) -> "_Sources":
        """What is new comes last, so that each passage keeps its key."""
        return _Sources(
            _unique([*self.passages, *passages]),
            tuple(dict.fromkeys([*self.figures, *(figure for figure, _ in figures)])),
            _unique([*self.rows, *(row for _, rows in figures for row in rows)]),
        )

    def unwritten(self, why: str) -> Answer:
        citations = _unique([*self.rows, *self.passages[:BEST_PASSAGES]])
        if not citations and not self.figures:
            return Answer(
                note="Nothing in the filings held bears on that. Try the filing's own words."
            )
        return Answer(citations=citations, figures=self.figures, note=f"{why} {_CLOSEST}")

    def gated(self, reply: Reply) -> Answer:
        if not reply.answered or not reply.text.strip():
            return self.unwritten("The model found no answer.")
        citations = _unique([*relied_on(reply.passages, self.passages), *self.rows])
        if not citations:
            raise Tripped(Gate.NO_CITATION)
        # The question is no source: "did sales rise 45%?" must not make "they rose 45%" true.
        text = checked_prose(
            reply.text, citations, self.figures, given=(), calculations=reply.calculations
        )
        return Answer(text=text, citations=citations, figures=self.figures, by_model=True)


async def answer(
    model: Model | None,
    question: str,
    passages: Sequence[Citation],
    figures: Figures,
    usage: Usage,
    *,
    beliefs: Sequence[str] = (),
    thread: Sequence[str] = (),
    look_up: LookUp | None = None,
) -> Answer:
    """`passages` come best first.

    `thread` holds the earlier questions and answers, oldest first. They are no source of numbers.
    """
    if asks_for_advice(question):
        return Answer(note=NO_ADVICE)
    sources = _Sources(()).plus(figures, passages)
    if model is None or not (passages or figures or look_up):
        return sources.unwritten("No model is set to write an answer.")
    asked: list[str] = []
    try:
        for rounds_left in range(ROUNDS if look_up else 0, -1, -1):
            instructions = prompts.ANSWER_OR_LOOK_UP if rounds_left else prompts.ANSWER
            prompt = prompts.answer_prompt(
                question, sources.passages, sources.figures, beliefs, thread, asked
            )
            reply = await model.ask(Reply, instructions, prompt, usage)
            wanted = [one for one in dict.fromkeys(reply.look_up) if one not in asked][:LOOK_UPS]
            if not (look_up and rounds_left and wanted):
                break
            asked += wanted
            sources = await _looked_up(sources, wanted, look_up)
        return await through_gates(model, reply, sources.gated, prompts.ANSWER, prompt, usage)
    except ModelFailed as failure:
        return sources.unwritten(str(failure))
    except Tripped as tripped:
        return sources.unwritten(f"The model's answer was set aside: {tripped}.")


async def _looked_up(sources: _Sources, queries: Sequence[str], look_up: LookUp) -> _Sources:
    for query in queries:
        try:
            figures, passages = await look_up(query[:200])
        except ThesisError:  # The model's wording is no fault of the person who asked.
            continue
        sources = sources.plus(figures, passages[:BEST_PASSAGES])
    return sources


def _unique(citations: Iterable[Citation]) -> tuple[Citation, ...]:
    return tuple({(c.filing, c.start, c.end): c for c in citations}.values())
