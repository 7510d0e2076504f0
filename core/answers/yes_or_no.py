"""A question that asks yes or no, tested as a claim would be."""

from core.answers.findings import Findings, Found
from core.claims.questions import Question
from core.formulas.describe import describe
from core.formulas.parser import parse
from core.history.series import History
from core.theses.thesis import Claim, Status
from core.verdicts.arithmetic import judge_by_arithmetic


def yes_or_no(question: Question, ticker: str, history: History) -> Findings | None:
    """None unless arithmetic settles it on the newest report."""
    reports = enumerate(history.reports if question.statement else ())
    place = next((n for n, one in reports if one.ledger and one.ledger.of("revenue")), None)
    if place is None:
        return None
    claim = Claim(id="asked", text=question.statement)
    verdict = judge_by_arithmetic(claim, history[place], history[place:].earlier)
    if verdict.status is Status.UNKNOWN or not verdict.checks:
        return None
    check = verdict.checks[0]
    figure, name = check.figure, describe(parse(check.figure.formula))
    said = f"{ticker} {name}, {figure.period_label}: {figure.shown}"
    return Findings(
        lines=[f"{'Yes' if check.holds else 'No'}. {said}. Read as: {check.read_as}."],
        figures=[Found(ticker, name, figure, verdict.citations)],
        notes=[warning.text for warning in verdict.warnings],
        is_understood=True,
        is_whole=True,
    )
