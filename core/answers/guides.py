"""What management has guided, for the figure and the period that a question names."""

import re
from collections.abc import Sequence
from decimal import Decimal

from core.answers.findings import Findings, Found
from core.answers.subjects import listed_in, readings_of
from core.claims.question_periods import When
from core.claims.questions import Question
from core.figures.figure import Figure
from core.figures.spans import calendar_of
from core.filings.citation import Citation
from core.filings.document import Document
from core.formulas import tree
from core.formulas.guidance import ANY
from core.formulas.tree import Call, Item, Node
from core.guidance.guide import Guide, Range
from core.guidance.matching import Wanted, prominence
from core.guidance.record import Track, figure_of_guide, span_of, tracks
from core.guidance.wording import name_of, show_amount, show_path
from core.history.series import History

_MOST = 6
_GAAP = re.compile(r"(?i)(?<!non)(?<!non.)\bgaap\b")


def guides_asked(question: Question, ticker: str, history: History) -> Findings:
    filed = [one.document for one in history.reports if not (one.ledger and one.ledger.is_data)]
    guides = sorted(tracks(filed), key=lambda one: filed.index(one.revisions[-1].document))
    whole = _of(question, question.subject, ticker, guides, filed)
    names = listed_in(question.subject)
    if whole.gaps and len(names) > 1:
        return Findings.joined(_of(question, name, ticker, guides, filed) for name in names)
    return whole


def _of(
    question: Question, words: str, ticker: str, guides: Sequence[Track], filed: Sequence[Document]
) -> Findings:
    nodes = readings_of(words, question.leans_on, ticker, None) if words else [Item(None, ANY)]
    if words:
        nodes.append(Item(None, words))
    nodes = [node for node in nodes if len(tree.items(node)) == 1]
    if _GAAP.search(words):
        guides = [one for one in guides if one.last.basis == "gaap"]
    found = Findings()
    for when in question.periods or [When()]:
        in_period = [one for one in guides if _is_for(one.last, when, filed[0])]
        each = (_latest(Wanted.of(node), in_period, question) for node in nodes)
        if not (chosen := next(filter(None, each), None)):
            asked = " ".join(filter(None, [when.words, words, "guidance"]))
            found.gaps.append(f"Not answered: no {asked} was read in {ticker}'s stored filings.")
        for track in chosen or ():
            found = Findings.joined([found, _stated(track, question.summary, ticker, filed[0])])
    return found


def _is_for(guide: Guide, when: When, newest: Document) -> bool:
    span, calendar = span_of(guide, newest), calendar_of(newest)
    if when == When(when.words):
        return True
    if when.first:
        wanted = Wanted(Item(None), period=when.first, quarters=when.first.quarters)
        return when.first == when.last and wanted.is_in_period(guide)
    if span is None or calendar is None or when.month or when.function or when.back > 0:
        return False
    if when.words.lower().startswith(("last", "past")):
        return span.quarters == when.quarters and 0 <= span.back < span.quarters * when.count
    is_next_year = when.back == -4 and calendar.quarter != 4
    return span.quarters == when.quarters and (span.back < -4 if is_next_year else span.back < 0)


def _latest(wanted: Wanted, guides: Sequence[Track], question: Question) -> list[Track]:
    """Those of the newest document that has any. On every basis, unless one is named."""
    fitting = [one for one in guides if wanted.among([one.last])]
    if question.move:
        fitting = [one for one in fitting if one.last.movement] or fitting
    newest = [
        one for one in fitting if one.revisions[-1].document is fitting[0].revisions[-1].document
    ]
    return sorted(newest, key=lambda one: prominence(one.last))[:_MOST]


def _stated(track: Track, which: str | None, ticker: str, newest: Document) -> Findings:
    """The guide's path and outcome in words. Its figures are the last guide's, or `which` one's."""
    guides, name = [one.guide for one in track.revisions], name_of(track.last)
    found = Findings([f"{ticker} guide for {name}: {show_path(guides)}."])
    guide, guided = guides[-1], guides[-1].range
    if which == "first":
        guide, guided = guides[0], guides[0].prior or guides[0].range
        found.notes.append("An earlier guide may be in a filing that is not stored.")
    elif which == "prior" and guide.prior:
        guided = guide.prior
    elif which == "prior":
        found.gaps.append(f"Not answered: no earlier guide for {name} is in the stored filings.")
    found.quotes += guide.citations[:1]
    span, calendar = span_of(guide, newest), calendar_of(newest)
    if calendar is None or guide.unit is None:
        return found

    def add(node: Node, words: str, value: Decimal, cited: tuple[Citation, ...]) -> None:
        shown = show_amount(value, guide.unit)
        figure = Figure(
            value=value,
            unit="count" if guide.unit == "shares" else str(guide.unit),
            period=guide.period or "",
            period_end=calendar.end_of(span) if span else calendar.end,
            formula=tree.write(node),
            shown=shown,
            working=shown,
        )
        found.figures.append(Found(ticker, words, figure, cited, is_context=True))

    function = "guide" if guided == guides[-1].range else "prior_guide"
    for end, value in _ends(guided).items():
        node = Call(function, (figure_of_guide(guide),), end)
        add(node, f"{name} guide ({end})", value, guide.citations)
    if result := track.result:
        found.lines.append(f"The result was {result.value.shown}, {result.outcome} it.")
        add(figure_of_guide(guide), name, result.amount, result.citations)
    elif span and span.back >= 0:
        found.notes.append(f"The guide for {name} is for a period that has since been reported.")
    return found


def _ends(guided: Range) -> dict[str, Decimal]:
    ends = {"low": guided.low, "high": guided.high} if guided.low != guided.high else {}
    if None not in ends.values():
        ends["midpoint"] = guided.midpoint
    return {end: value for end, value in ends.items() if value is not None}
