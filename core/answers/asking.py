"""A question put to one company or to several."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from core.answers.figures import figures_asked
from core.answers.findings import Findings, Found
from core.answers.guides import guides_asked
from core.answers.risks import risks_asked
from core.answers.targets import targets_asked
from core.answers.yes_or_no import yes_or_no
from core.claims.questions import Intent, Question
from core.history.series import RATES, History
from core.text.wording import count, listed
from core.theses.thesis import Claim


def findings_for(
    question: Question,
    histories: Mapping[str, History],
    claims: Mapping[str, Sequence[Claim]] | None = None,
) -> Findings:
    """What code can answer, by ticker. Opens files, so call it from a worker."""
    each = {
        ticker: _of_company(question, ticker, history, (claims or {}).get(ticker, ()))
        for ticker, history in histories.items()
    }
    if question.of_the_book and question.intent is Intent.FIGURE:
        return _screened(question, each)
    found = Findings.joined(each.values())
    if found.figures:
        found.gaps += [
            f"Not answered: {ticker}." for ticker, one in each.items() if one == Findings()
        ]
    return found


def _of_company(
    question: Question, ticker: str, history: History, claims: Sequence[Claim]
) -> Findings:
    match question.intent:
        case Intent.GUIDE:
            return guides_asked(question, ticker, history)
        case Intent.TARGET:
            return targets_asked(question, ticker, history, claims)
        case Intent.RISKS:
            return risks_asked(question, ticker, history)
    if question.of_the_book:
        return figures_asked(replace(question, wants_a_number=True), ticker, history)
    return yes_or_no(question, ticker, history) or figures_asked(question, ticker, history)


def _screened(question: Question, each: Mapping[str, Findings]) -> Findings:
    """The companies that pass the question's test, largest figure first, and those that do not."""
    tested = {
        ticker: asked[-1] for ticker, found in each.items() if (asked := _as_asked(question, found))
    }
    order = sorted(tested, key=lambda ticker: tested[ticker].figure.value, reverse=True)
    passing = [ticker for ticker in order if _passes(question, tested[ticker])]
    found = Findings.joined(each[ticker] for ticker in passing)
    every = Findings.joined(each.values())
    found.gaps = every.gaps
    found.notes = [f"{ticker}: {note}" for ticker, one in each.items() for note in one.notes]
    if tested and (question.bound or question.direction):
        names = listed(passing) or "None"
        found.lines.insert(0, f"{names}, of the {count(len(tested), 'name')} that could be tested.")
    if others := [_in_brief(tested[one]) for one in order if one not in passing]:
        found.lines.append(f"Not {listed(others)}.")
        found.figures += [
            replace(tested[one], is_context=True) for one in order if one not in passing
        ]
    return found


def _in_brief(found: Found) -> str:
    return f"{found.ticker} ({found.name}, {found.figure.period_label}: {found.figure.shown})"


def _as_asked(question: Question, found: Findings) -> list[Found]:
    """The figure to test: a change if one was asked for, in percent unless the bound is money."""
    asked = [one for one in found.figures if not one.is_context]
    if question.move and found.gaps:
        return []
    unit = question.bound and question.bound[1].unit
    rates = [one for one in asked if one.figure.unit in RATES]
    return rates if rates and unit in (None, *RATES) else asked


def _passes(question: Question, found: Found) -> bool:
    value = found.figure.value
    if question.bound is None:
        return not question.direction or value * question.direction > 0
    side, amount = question.bound
    # "Down more than 5%" is about the size of the fall.
    size = -value if question.direction < 0 else value
    is_its_way = value * question.direction >= Decimal(0)
    return is_its_way and (size - amount.value) * side > 0
