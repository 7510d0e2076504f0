"""What the rest of a period needs for a thesis's targets to be met."""

from collections.abc import Sequence

from core.answers.findings import Findings, Found
from core.answers.subjects import readings_of
from core.claims.question_periods import When
from core.claims.questions import Question
from core.figures.lookup import evaluate_formula
from core.figures.spans import Calendar, Span
from core.formulas import tree
from core.formulas.describe import describe
from core.formulas.parser import parse
from core.formulas.periods import read_period
from core.history.series import History
from core.text.display import show
from core.text.stems import terms
from core.theses.thesis import Claim
from core.verdicts.arithmetic import judge_by_arithmetic
from core.verdicts.verdict import Progress


def targets_asked(
    question: Question, ticker: str, history: History, claims: Sequence[Claim]
) -> Findings:
    """Each target among the claims, on the newest report that gives its measure."""
    found = [
        _of_target(question, ticker, claim, *latest)
        for claim in claims
        if (latest := _progress(claim, history)) and _is_asked(question, ticker, claim, latest[0])
    ]
    if found:
        return Findings.joined(found)
    about = f" for “{question.subject}”" if question.subject else ""
    return Findings(
        gaps=[
            f"Not answered: no thesis on {ticker} here has a target{about} that its reports "
            "measure. A target is a claim with a number and a date."
        ]
    )


def _progress(claim: Claim, history: History) -> tuple[Progress, History] | None:
    for place in range(min(len(history), 4)):
        since = history[place:]
        if progress := judge_by_arithmetic(claim, since[0], since.earlier).progress:
            return progress, since
    return None


def _is_asked(question: Question, ticker: str, claim: Claim, progress: Progress) -> bool:
    its = tree.items(parse(progress.figure.formula))
    meant = readings_of(question.subject, (), ticker, None)
    is_its_measure = any(tree.items(node)[0] in its for node in meant)
    return is_its_measure or set(terms(question.subject)) <= set(terms(claim.text))


def _of_target(
    question: Question, ticker: str, claim: Claim, progress: Progress, history: History
) -> Findings:
    figure, ledger = progress.figure, history.reports[0].ledger
    assert ledger
    name = describe(parse(figure.formula))
    read = evaluate_formula(figure.formula, history[0], history.earlier)
    cited = read[1] if read else ()
    working = progress.working or f"It was {figure.shown} in {figure.period_label}."
    pace = f" It is {progress.pace.label}." if progress.pace else ""
    found = Findings([f"{ticker}, “{claim.text}”: {working}{pace}"])
    found.figures.append(Found(ticker, name, figure, cited, is_context=True))
    if progress.needed is not None:
        shown = show(progress.needed, figure.unit)
        needed = figure.but(
            value=progress.needed,
            period=progress.due or "",
            formula=f"needed({figure.formula})",
            shown=shown,
            working=shown,
        )
        found.figures.append(Found(ticker, f"{name} still needed", needed, cited, is_context=True))
    found.gaps += [
        f"Not answered: what “{claim.text}” needs in {when.words} alone."
        for when in question.periods
        if not _is_what_is_left(when, progress, ledger.calendar)
    ]
    return found


def _is_what_is_left(when: When, progress: Progress, calendar: Calendar) -> bool:
    period = read_period(progress.due or "")
    due = calendar.named(period) if period else None
    if due is None or when.first is None:
        return when.quarters == 4
    return calendar.named(when.first) in (due, Span(due.back, -due.back))
