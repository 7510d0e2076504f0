"""Answering a question from a company's filings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, zip_longest

from core.desk.filings import Filings
from core.desk.runs import Runs
from core.desk.theses import Theses
from core.errors import BadInput
from core.evidence.absence import unmentioned
from core.evidence.search.query import understand
from core.figures.figure import Figure
from core.figures.lookup import figures_named
from core.filings.citation import Citation
from core.filings.document import Document
from core.filings.filing import Filing
from core.runs.delta import Delta
from core.services.model import Usage
from core.text.stems import terms
from core.theses.access import Actor
from core.theses.holding import Holding
from core.theses.ids import ticker_key
from core.theses.plain import one_line
from core.theses.validation import MAX_TEXT
from core.verdicts.answer import Answer
from core.verdicts.model.advice import asks_for_advice
from core.verdicts.model.answering import answer
from core.workflows.beliefs.asking import context_for
from core.workflows.workbench import Workbench

_OTHER_FILINGS = 2
_PASSAGES = 5
_NAME_IT = "Put a thesis's ticker in the question, or ask in the thread of one of its cards."
_PERIODS = ("YOY", "QOQ", "YTD", "TTM", "LTM")
_WHY = re.compile(r"\b(?:why|drove|driv\w+|cause[ds]?|reasons?|explain)\b", re.IGNORECASE)
_ASKING = terms(
    "why drove drive driver cause reason explain happen behind tell say said go went get got "
    "fall fell drop decline decrease shrink slip slow down rise rose grow grew increase improve "
    "jump up change move miss low lower high higher weak weaker strong so quarter year management"
)

Figures = list[tuple[Figure, tuple[Citation, ...]]]


@dataclass(frozen=True, slots=True)
class Reply:
    answer: Answer
    filings: dict[str, Filing] = field(default_factory=dict)
    """By digest, to name and link the source of each citation."""
    instead: Holding | None = None
    """For a request for advice: the thesis whose state is shown in its place."""


class Questions:
    def __init__(self, bench: Workbench, theses: Theses, runs: Runs, filings: Filings) -> None:
        self._bench = bench
        self._theses = theses
        self._runs = runs
        self._filings = filings

    async def ask(
        self, actor: Actor, question: str, *, run_id: str | None = None, claim: str | None = None
    ) -> Reply:
        """Under a card, give its run and claim. Elsewhere the question names the company."""
        question = one_line(question)[:MAX_TEXT]
        if not question:
            raise BadInput("Ask a question, such as “why did the margin fall?”")
        run = await self._runs.get(actor, run_id) if run_id else None
        holding = await self._runs.holding(run) if run else await self._subject(actor, question)
        if asks_for_advice(question):
            instead = holding and await self._theses.shown(actor, holding)
            return Reply(await answer(None, question, (), (), Usage()), instead=instead)
        about = run or holding
        assert about
        held = await self._filings.held(actor, about.ticker, holding.id if holding else None)
        own = [run.filing] if run and run.filing and not run.filing.withheld else []
        filings = list({one.digest: one for one in (*_named(question, held), *own, *held)}.values())
        if not filings:
            raise BadInput(
                f"No filing of {about.ticker} is held yet. Start with `{actor.command} check`."
            )
        delta = run.delta(claim) if run and claim else None
        passages, figures = await self._bench.workers.run(
            lambda: self._look_up(question, filings, delta)
        )
        beliefs = await context_for(self._bench, actor.readers, question, about.ticker)
        model = self._bench.model
        written = await answer(model, question, passages, figures, Usage(), beliefs=beliefs)
        return Reply(written, {one.digest: one for one in filings})

    def _look_up(
        self, question: str, filings: Sequence[Filing], delta: Delta | None
    ) -> tuple[list[Citation], Figures]:
        finder, shelf = self._bench.finder, self._bench.library.documents
        document, *others = shelf(filings[: 1 + _OTHER_FILINGS])
        found = finder.search(document, question, _PASSAGES)
        about_the_card = delta is not None and _is_about(question, delta)
        if delta:
            # "The margin" is the card's margin, yet a question may also change the subject.
            in_context = finder.search(document, f"{question} {delta.claim.text}", _PASSAGES)
            found = in_context if about_the_card else _merged(found, in_context)
        query = f"{question} {delta.claim.text}" if delta and about_the_card else question
        if _WHY.search(question):  # A table shows what happened, and only prose says why.
            found.sort(key=lambda passage: bool(passage.context))
        elsewhere = [finder.search(other, query, 1 if found else 2) for other in others]
        passages = [*found[:2], *chain.from_iterable(elsewhere), *found[2:_PASSAGES]]
        earlier = [one for one in filings if one.precedes(filings[0])]
        if delta and about_the_card and delta.verdict.figure:
            return passages, [(delta.verdict.figure, delta.verdict.citations)]
        return passages, figures_named(question, document, shelf(earlier))

    async def _subject(self, actor: Actor, question: str) -> Holding:
        words = re.findall(r"\$?\w[\w.\-]*\w|\$?\w", re.sub(r"['’]s\b", "", question))
        lower = {word.lower() for word in words}
        # ALL, ON and NOW are tickers, so a short one counts only when written as one.
        tickers = {ticker_key(w) for w in words if len(w) > 3 or w.isupper() or w.startswith("$")}
        holdings = await self._theses.visible(actor)
        companies = {f.ticker: f.company for f in await self._filings.held(actor) if f.company}
        for holding in holdings:
            if holding.id in lower and holding.id != holding.ticker.lower():
                return holding
        for holding in holdings:
            company = re.match(r"(?:the )?(\w*)", (companies.get(holding.ticker) or "").lower())
            if ticker_key(holding.ticker) in tickers or (company and company[1] in lower):
                return await self._theses.find(actor, holding.ticker)
        try:
            only = await self._theses.find(actor, None)
        except BadInput:
            raise BadInput(f"Which company is that about? {_NAME_IT}") from None
        for filing in (await self._filings.held(actor, only.ticker, only.id))[:1]:
            document = await self._bench.open(filing)
            if strangers := await self._bench.workers.run(partial(_strangers, question, document)):
                raise BadInput(
                    f"No thesis here is about {strangers[0]}, and {only.ticker}'s latest filing "
                    f"never mentions it. {_NAME_IT}"
                )
        return only


def _strangers(question: str, document: Document) -> list[str]:
    """Names and tickers in the question that may be another company's."""
    symbols = [
        word
        for word in re.findall(r"\b[A-Z]{3,5}\b", "" if question.isupper() else question)
        if word not in document.text
        and word not in _PERIODS
        and not understand(word, document).names_an_item
    ]
    return [*symbols, *unmentioned(document, [question])]


def _named(question: str, held: Sequence[Filing]) -> list[Filing]:
    """The latest filing of the form that the question names, if it names one."""
    asked = question.lower().replace("annual report", "10-k").replace("-", "")
    forms = re.findall(r"\b(?:10k|10q|8k|20f|6k)\b", asked)
    return [one for one in held if (one.form or "").lower().replace("-", "") in forms][:1]


def _merged(plain: Sequence[Citation], in_context: Sequence[Citation]) -> list[Citation]:
    both = [one for one in in_context if one in plain]
    merged: list[Citation] = []
    for one in filter(None, chain(both, *zip_longest(plain, in_context))):
        if not any(one.start < kept.end and kept.start < one.end for kept in merged):
            merged.append(one)
    return merged


def _is_about(question: str, delta: Delta) -> bool:
    """Whether it names nothing that the card does not."""
    card = " ".join([delta.claim.text, *(check.read_as for check in delta.verdict.checks)])
    return set(terms(question)) <= {*terms(card), *_ASKING}
