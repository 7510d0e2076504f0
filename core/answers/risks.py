"""What changed in a company's risk factors."""

from core.answers.findings import Findings
from core.claims.questions import Question
from core.evidence.changes.risks import latest_changes
from core.history.series import History
from core.text.wording import count

_MOST_QUOTED = 5


def risks_asked(question: Question, ticker: str, history: History) -> Findings:
    """The newest filing that has risk factors, against those before it."""
    if (changes := latest_changes(history)) is None:
        why = "that takes two stored reports that list them, one of them annual"
        return Findings(gaps=[f"Not answered: what changed in {ticker}'s risk factors: {why}."])
    latest, added, revised, dropped = changes
    updates = f", updates {len(revised)}" if revised else ""
    period = f" for {latest.period_end}" if latest.period_end else ""
    found = Findings(
        [
            f"{ticker}'s {latest.form or 'report'}{period} adds "
            f"{count(len(added), 'risk factor')}{updates} and drops {len(dropped)}."
        ],
        notes=[] if revised else ["A risk factor that was only reworded is not counted."],
    )
    for word, risks in (("Added", added), ("Updated", revised), ("Dropped", dropped)):
        found.lines += [f"{word}: {one.quote}" for one in risks[:_MOST_QUOTED]]
        found.quotes += risks[:_MOST_QUOTED]
        if more := len(risks[_MOST_QUOTED:]):
            found.lines.append(f"{word}: {more} more.")
    found.gaps += [
        f"Not answered: “{when.words}”. Only the newest report is compared."
        for when in question.periods
        if when.first or when.month or when.back
    ]
    return found
