"""What management has guided, for the figure and the period that a question names."""

from collections.abc import Sequence
from dataclasses import replace

from core.answers.findings import Findings, Found
from core.answers.subjects import listed_in, readings_of
from core.claims.question_periods import When
from core.claims.questions import Question
from core.figures.figure import Figure
from core.figures.spans import calendar_of
from core.filings.document import Document
from core.formulas import tree
from core.formulas.guidance import ANY
from core.formulas.tree import Call, Item
from core.guidance.matching import Wanted, prominence
from core.guidance.record import Given, figure_of_guide, span_of, standing
from core.guidance.wording import name_of, show_amount, show_path
from core.history.series import History

_MOST = 6


def guides_asked(question: Question, ticker: str, history: History) -> Findings:
    filed = [one.document for one in history.reports if not (one.ledger and one.ledger.is_data)]
    guides = standing(filed)
    whole = _of(question, question.subject, ticker, guides, filed)
    names = listed_in(question.subject)
    if whole.gaps and len(names) > 1:
        return Findings.joined(_of(question, name, ticker, guides, filed) for name in names)
    return whole


def _of(
    question: Question, words: str, ticker: str, guides: Sequence[Given], filed: Sequence[Document]
) -> Findings:
    nodes = readings_of(words, question.leans_on, ticker, None) if words else [Item(None, ANY)]
    if words and not words.lower().endswith(("guide", "guidance")):
        nodes.append(Item(None, words))
    nodes = [node for node in nodes if len(tree.items(node)) == 1]
    found = Findings()
    for when in question.periods or [When()]:
        in_period = [one for one in guides if _is_for(one, when, filed[0])]
        each = (_latest(Wanted.of(node), in_period, question) for node in nodes)
        if not (chosen := next(filter(None, each), None)):
            asked = " ".join(filter(None, [when.words, words, "guidance"]))
            found.gaps.append(f"Not answered: no {asked} was read in {ticker}'s stored filings.")
        for given in chosen or ():
            found = Findings.joined([found, _stated(given, ticker, filed[0])])
    return found


def _is_for(given: Given, when: When, newest: Document) -> bool:
    span, calendar = span_of(given.guide, newest), calendar_of(newest)
    if when == When(when.words):
        return True
    if when.first:
        return when.first == when.last and Wanted(Item(None), period=when.first).is_in_period(given.guide)
    if span is None or calendar is None or when.month or when.function or when.back > 0:
        return False
    if when.words.lower().startswith(("last", "past")):
        return span.quarters == when.quarters and 0 <= span.back < span.quarters * when.count
    is_next_year = when.back == -4 and calendar.quarter != 4
    return span.quarters == when.quarters and (span.back < -4 if is_next_year else span.back < 0)


def _latest(wanted: Wanted, guides: Sequence[Given], question: Question) -> list[Given]:
    """Those of the newest document that has any. On every basis, unless one is named."""
    fitting = [one for one in guides if wanted.among([one.guide])]
    if question.move:
        fitting = [one for one in fitting if one.guide.movement] or fitting
    newest = [one for one in fitting if one.document is fitting[0].document]
    return sorted(newest, key=lambda one: prominence(one.guide))[:_MOST]


def _stated(given: Given, ticker: str, newest: Document) -> Findings:
    guide, name = given.guide, name_of(given.guide)
    found = Findings([f"{ticker} guide for {name}: {show_path([guide])}."])
    found.quotes += guide.citations[:1]
    span, calendar = span_of(guide, newest), calendar_of(newest)
    if span and span.back >= 0:
        found.notes.append(f"The guide for {name} is for a period that has since been reported.")
    ends = {"midpoint": guide.range.midpoint}
    if guide.range.low != guide.range.high:
        ends = {"low": guide.range.low, "high": guide.range.high}
        ends |= {"midpoint": guide.range.midpoint} if None not in ends.values() else {}
    for end, value in ends.items():
        if value is not None and guide.unit and calendar:
            shown = show_amount(value, guide.unit)
            figure = Figure(
                value=value,
                unit="count" if guide.unit == "shares" else guide.unit,
                period=guide.period or "",
                period_end=calendar.end_of(span) if span else calendar.end,
                formula=tree.write(Call("guide", (figure_of_guide(guide),), end)),
                shown=shown,
                working=shown,
            )
            one = Found(ticker, f"{name} guide ({end})", figure, guide.citations[:1])
            found.figures.append(replace(one, is_context=True))
    return found
