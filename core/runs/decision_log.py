"""Every decision on a thesis, as CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable

from core.runs.delta import Delta
from core.runs.run import Run

_HEADER = (
    "decided_at,decided_by,decision,reason,thesis,saved_in_version,run,run_state,form,period_end,"
    "claim_id,claim,before,proposed,status,falsifier,by,figure,unit,period,explanation,section,quote"
)


def decision_log(runs: Iterable[Run]) -> str:
    """Every decision as CSV, after a byte-order mark, without which Excel misreads UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_HEADER.split(","))
    for run in runs:
        writer.writerows(map(_inert, _row(run, d)) for d in run.deltas if d.decided_by)
    return "\ufeff" + text.getvalue()


def _row(run: Run, delta: Delta) -> list[object]:
    verdict, filing = delta.verdict, run.filing
    figure, cited = verdict.figure, verdict.citations[0] if verdict.citations else None
    return [
        delta.decided_at and delta.decided_at.isoformat(timespec="seconds"),
        delta.decided_by,
        delta.decision,
        delta.note,
        run.thesis,
        run.version if delta in run.approved else None,
        run.id,
        run.state,
        filing and filing.form,
        filing and filing.period_end,
        delta.claim.id,
        delta.claim.text,
        *map(
            delta.claim.state, (delta.before, (delta.overruled or verdict).status, verdict.status)
        ),
        verdict.falsifier,
        verdict.by,
        figure and round(float(figure.value), 4),
        figure and figure.unit,
        figure and figure.period,
        verdict.explanation,
        cited and cited.section,
        cited and cited.quote,
    ]


def _inert(cell: object) -> object:
    """Quote text that a spreadsheet would run as a formula. Computed numbers stay numbers."""
    if not isinstance(cell, str):
        return cell
    text = " ".join(cell.split())
    return f"'{text}" if text.startswith(tuple("=+-@＝＋－＠")) else text
