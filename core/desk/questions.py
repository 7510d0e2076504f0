"""Answering a question from the history of one company, of several, or of the whole book."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, zip_longest

from core.answers.asking import findings_for
from core.answers.findings import Findings, Found
from core.answers.mentions import mentions_asked
from core.answers.subjects import readings_of
from core.claims.companies import Company
from core.claims.question_periods import When
from core.claims.question_reading import read_question
from core.claims.questions import Intent, Question
from core.desk.backfill import Backfill
from core.desk.book import Book
from core.desk.filings import Filings
from core.desk.question_companies import listed_on_edgar, on_the_desk, strangers
from core.desk.question_passages import is_about, of_the_form_named, passages_for
from core.desk.question_theses import notes_asked, states_asked
from core.desk.runs import Runs
from core.desk.theses import Theses
from core.errors import BadInput
from core.figures.figure import Figure
from core.filings.citation import Citation
from core.filings.filing import Filing
from core.formulas import tree
from core.formulas.describe import describe
from core.formulas.parser import parse
from core.formulas.periods import read_period
from core.formulas.tree import Call
from core.history.series import History
from core.runs.delta import Delta
from core.runs.run import Run
from core.services.model import Usage
from core.theses.access import Actor
from core.theses.holding import Holding
from core.theses.ids import clean_ticker
from core.theses.plain import one_line
from core.theses.validation import MAX_TEXT
from core.verdicts.answer import Answer
from core.verdicts.model.advice import asks_for_advice
from core.verdicts.model.answering import answer
from core.workflows.beliefs.asking import context_for
from core.workflows.histories import LONG_PATIENCE
from core.workflows.workbench import Workbench

MOST_COMPANIES = 60
_MOST_SEARCHED = 6
_REMEMBERED = 12
_NAME_IT = "Put its ticker in the question, or ask in the thread of one of its cards."


@dataclass(frozen=True, slots=True)
class Said:
    """An earlier message of the thread."""

    text: str
    is_question: bool = True


@dataclass(frozen=True, slots=True)
class Reply:
    answer: Answer
    filings: dict[str, Filing] = field(default_factory=dict)
    """By digest, to name and link the source of each citation."""
    instead: Holding | None = None
    """For a request for advice: the thesis whose state is shown in its place."""
    found: Findings = field(default_factory=Findings)
    """What code worked out, with whose each figure is, and what it could not answer."""

    @property
    def lines(self) -> list[str]:
        """The written answer, which ends with what was not answered."""
        said = [*self.answer.text.splitlines(), *self.found.gaps, self.answer.note]
        return list(filter(None, said))


@dataclass(frozen=True, slots=True)
class _Asked:
    """A question as it was understood, and where it was asked."""

    actor: Actor
    text: str
    question: Question
    holdings: Mapping[str, Holding]
    """The nearest thesis on each of its companies that has one."""
    run: Run | None
    delta: Delta | None
    thread: Sequence[Said]


class Questions:
    def __init__(
        self, bench: Workbench, theses: Theses, runs: Runs, filings: Filings, backfill: Backfill
    ) -> None:
        self._bench = bench
        self._theses = theses
        self._runs = runs
        self._filings = filings
        self._backfill = backfill

    async def ask(
        self,
        actor: Actor,
        text: str,
        *,
        ticker: str | None = None,
        run_id: str | None = None,
        claim: str | None = None,
        thread: Sequence[Said] = (),
    ) -> Reply:
        """What the text leaves out comes from the thread, the card's run and claim, or `ticker`."""
        text = one_line(text)[:MAX_TEXT]
        if not text:
            raise BadInput("Ask a question, such as “why did the margin fall?”")
        run = await self._runs.get(actor, run_id) if run_id else None
        delta = run.delta(claim) if run and claim else None
        asked = await self._understand(
            _Asked(actor, text, _opening(ticker, run, delta), {}, run, delta, thread[-_REMEMBERED:])
        )
        if asks_for_advice(text):
            holding = next(iter(asked.holdings.values()), None)
            instead = holding and await self._theses.shown(actor, holding)
            return Reply(await answer(None, text, (), (), Usage()), instead=instead)
        if asked.question.intent in (Intent.STATES, Intent.NOTES):
            found = await self._of_the_desk(actor, asked.question)
            return Reply(Answer(text="\n".join(found.lines)), found=found)
        tickers = asked.question.tickers[:MOST_COMPANIES]
        held = {one: await self._held(asked, one) for one in tickers}
        found = await self._find(asked, held)
        if left := len(asked.question.tickers[MOST_COMPANIES:]):
            found.gaps.append(f"Not answered for {left} more companies. Name them in a question.")
        filings = {one.digest: one for one in chain.from_iterable(held.values())}
        return Reply(await self._write(asked, held, found), filings, found=found)

    async def _of_the_desk(self, actor: Actor, question: Question) -> Findings:
        book = await Book(self._bench.store, self._theses).positions(actor)
        asked = [one for one in book if one.holding.ticker in question.tickers]
        if question.intent is Intent.STATES:
            return states_asked(question.subject, asked)
        notes = [await self._bench.store.notes.of_thesis(one.holding.id) for one in asked]
        shown = [one for one in chain.from_iterable(notes) if one.is_for(actor.readers)]
        return notes_asked(question.subject, shown)

    async def _understand(self, asked: _Asked) -> _Asked:
        actor = asked.actor
        holdings = await self._theses.visible(actor)
        companies = on_the_desk(holdings, await self._filings.held(actor))
        texts = [*(one.text for one in asked.thread if one.is_question), asked.text]
        question, by_id = asked.question, {}
        for text in texts:
            for holding in holdings:
                name = rf"(?i)(?<![\w-]){re.escape(holding.id)}(?![\w-])"
                if holding.id != holding.ticker.lower() and re.search(name, text):
                    text, by_id[holding.ticker] = re.sub(name, f"${holding.ticker}", text), holding
            companies += await self._others(actor, text, question, companies)
            read = await self._bench.workers.run(partial(read_question, text, companies))
            question = _after(read, question, is_first=question is asked.question)
        if question.of_the_book:
            if not holdings:
                raise BadInput(f"There are no theses here yet. Start with `{actor.command} add`.")
            question = replace(question, tickers=tuple(dict.fromkeys(h.ticker for h in holdings)))
        elif not question.tickers:
            question = replace(question, tickers=((await self._only(actor, asked.text)).ticker,))
        if asked.run and (own := await self._runs.holding(asked.run)):
            by_id.setdefault(own.ticker, own)
        for holding in sorted(holdings, key=lambda one: one.channel != actor.channel):
            by_id.setdefault(holding.ticker, holding)
        nearest = {one: by_id[one] for one in question.tickers if one in by_id}
        return replace(asked, question=question, holdings=nearest)

    async def _others(
        self, actor: Actor, text: str, so_far: Question, known: Sequence[Company]
    ) -> list[Company]:
        read = read_question(text, known)
        if read.of_the_book or read.intent is Intent.MENTION:
            return []
        theirs = read.tickers or so_far.tickers or [one.ticker for one in known if len(known) == 1]
        held = await self._filings.held(actor, theirs[0]) if theirs else []
        in_hand = await self._bench.open(held[0]) if held else None
        return await listed_on_edgar(self._bench, text, known, in_hand)

    async def _only(self, actor: Actor, text: str) -> Holding:
        """The only thesis here, unless the question seems to be about another company."""
        try:
            only = await self._theses.find(actor, None)
        except BadInput:
            raise BadInput(f"Which company is that about? {_NAME_IT}") from None
        for filing in (await self._filings.held(actor, only.ticker, only.id))[:1]:
            document = await self._bench.open(filing)
            if names := await self._bench.workers.run(partial(strangers, text, document)):
                raise BadInput(
                    f"No thesis here is about {names[0]}, and {only.ticker}'s latest filing "
                    f"never mentions it. {_NAME_IT}"
                )
        return only

    async def _held(self, asked: _Asked, ticker: str) -> list[Filing]:
        """The company's filings that the asker may see, with any that the question needs."""
        actor, question, holding = asked.actor, asked.question, asked.holdings.get(ticker)
        if question.intent is Intent.GUIDE and not question.of_the_book:
            await self._backfill.for_guidance(ticker)
        elif question.intent is Intent.FIGURE and not (holding or question.wants_prose):
            for node in readings_of(question.subject, question.leans_on, ticker, None)[:1]:
                await self._backfill.for_figure(actor, ticker, node, None)
        held = await (
            self._filings.held(actor, ticker, holding.id)
            if holding
            else self._filings.held_today(actor, ticker)
        )
        own = asked.run.filing if asked.run and asked.run.ticker == ticker else None
        is_lacking = own and not own.withheld and all(one.digest != own.digest for one in held)
        return [own, *held] if own and is_lacking else held

    async def _find(self, asked: _Asked, held: Mapping[str, Sequence[Filing]]) -> Findings:
        bench, question = self._bench, asked.question
        if question.intent is Intent.MENTION:
            shelves = {one: bench.library.documents(_recent(its)) for one, its in held.items()}
            return await bench.workers.run(lambda: mentions_asked(question, shelves, bench.finder))
        if (
            (verdict := asked.delta and asked.delta.verdict)
            and verdict.figure
            and _of_the_card(asked)
        ):
            name = describe(parse(verdict.figure.formula))
            card = Found(question.tickers[0], name, verdict.figure, verdict.citations)
            return Findings(figures=[card])
        histories = await self._histories(held)
        if len(held) == 1 and not any(histories.values()):
            (ticker,), (history,) = held, histories.values()
            raise BadInput(
                f"No filing of {ticker} is held yet. Start with `{asked.actor.command} check`. "
                f"{history.missing or ''}".strip()
            )
        claims = {ticker: one.thesis.claims for ticker, one in asked.holdings.items()}
        found = await bench.workers.run(partial(findings_for, question, histories, claims))
        if found.gaps:
            found.notes += dict.fromkeys(one.missing for one in histories.values() if one.missing)
        return found

    async def _histories(self, held: Mapping[str, Sequence[Filing]]) -> dict[str, History]:
        of_held = partial(self._bench.histories.of_held, day=None, patience=LONG_PATIENCE)
        each = await asyncio.gather(*(of_held(one, its) for one, its in held.items()))
        return dict(zip(held, each, strict=True))

    async def _write(
        self, asked: _Asked, held: Mapping[str, Sequence[Filing]], found: Findings
    ) -> Answer:
        """Code's own words where they answer it. Otherwise passages, and a model's on them."""
        question, bench = asked.question, self._bench
        written = "\n".join(found.lines)
        figures = tuple(one.figure for one in found.figures)
        by_code = Answer(text=written, citations=found.citations, figures=figures)
        is_open = question.intent in (Intent.FIGURE, Intent.GUIDE) and not question.of_the_book
        # A line that is lacking may be in the prose. A period that is lacking is not.
        is_open = is_open and not found.is_whole
        if not is_open or ((found.lines or found.is_understood) and not question.wants_prose):
            return by_code
        passages = await bench.workers.run(lambda: self._search(asked, asked.text, held))
        if found.gaps and not passages:
            return by_code
        ticker = question.tickers[0]
        said = await answer(
            bench.model,
            asked.text,
            passages,
            [(one.figure, one.citations) for one in found.figures],
            Usage(),
            beliefs=await context_for(bench, asked.actor.readers, asked.text, ticker),
            thread=[one.text for one in asked.thread],
            look_up=partial(self._look_up, asked, held, found),
        )
        if said.by_model and not found.lines:
            found.gaps.clear()
        return said if said.by_model else said.but(text=written)

    async def _look_up(
        self, asked: _Asked, held: Mapping[str, Sequence[Filing]], so_far: Findings, query: str
    ) -> tuple[list[tuple[Figure, tuple[Citation, ...]]], list[Citation]]:
        """What a model asks for, from the same companies and filings as the question."""
        read = read_question(query, on_the_desk((), list(chain.from_iterable(held.values()))))
        theirs = {one: held[one] for one in read.tickers if one in held} or held
        histories = await self._histories(theirs)
        found = await self._bench.workers.run(partial(findings_for, read, histories))
        so_far.figures += [replace(one, is_context=True) for one in found.figures]
        alone = replace(asked, delta=None)
        passages = await self._bench.workers.run(lambda: self._search(alone, query, theirs))
        return [(one.figure, one.citations) for one in found.figures], passages

    def _search(
        self, asked: _Asked, text: str, held: Mapping[str, Sequence[Filing]]
    ) -> list[Citation]:
        """The best passages, taken from each company in turn."""
        if asked.question.is_elliptical and asked.thread and text == asked.text:
            text = f"{text} {asked.question.subject}"
        own = asked.run.filing if asked.run else None
        each = []
        for ticker, filings in list(held.items())[:_MOST_SEARCHED]:
            first = [
                *of_the_form_named(text, filings),
                *(f for f in filings if own and f.digest == own.digest),
            ]
            delta = asked.delta if asked.run and asked.run.ticker == ticker else None
            if in_order := list(dict.fromkeys([*first, *filings])):
                each.append(passages_for(self._bench, text, in_order, delta))
        return list(filter(None, chain.from_iterable(zip_longest(*each))))


def _opening(ticker: str | None, run: Run | None, delta: Delta | None) -> Question:
    """The card that a thread is under, as if it were the thread's first question."""
    about = run.ticker if run else ticker and clean_ticker(ticker)
    question = Question(tickers=(about,) if about else ())
    if not (delta and (figure := delta.verdict.figure)):
        return question
    node, move = tree.undated(parse(figure.formula)), None
    if isinstance(node, Call) and node.function in tree.MOVES and node.option in (None, "qoq"):
        move = node.option or "yoy"
        node = node.arguments[0]
    period = read_period(figure.period)
    when = (When(figure.period_label, first=period, last=period),) if period else ()
    return replace(question, subject=tree.write(node), periods=when, move=move)


def _after(question: Question, earlier: Question, *, is_first: bool) -> Question:
    """A card lends its figure and period only to a question that has none of its own."""
    if is_first and not (question.is_elliptical and question.intent is Intent.FIGURE):
        earlier = Question(tickers=earlier.tickers)
    return question.after(earlier)


def _of_the_card(asked: _Asked) -> bool:
    """Whether it asks about the card's own figure, as "why did it fall?" does."""
    is_its_company = asked.run is not None and asked.question.tickers == (asked.run.ticker,)
    is_alone = not any(one.is_question for one in asked.thread)
    is_plain = is_alone and not read_question(asked.text).periods
    return bool(asked.delta and is_its_company and is_plain and is_about(asked.text, asked.delta))


def _recent(held: Sequence[Filing]) -> Sequence[Filing]:
    """The newest, back to the last annual report."""
    annual = next((place for place, one in enumerate(held) if one.is_annual), len(held))
    return held[: annual + 1]
