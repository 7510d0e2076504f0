"""The JSON that the terminal and the API give. Scripts rely on it: add freely, rename nothing."""

from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING, Any

from bot.lines import coverage, lines_of
from core.desk.book import Position
from core.desk.theses import Saved
from core.events.event import Event
from core.events.read import events_of
from core.figures.figure import Check, Figure
from core.filings.citation import Citation
from core.filings.document import NOMINAL_END, Document
from core.filings.filing import Filing
from core.guidance.guide import Guide, Range
from core.memos.memo import Memo
from core.runs.delta import Delta
from core.runs.highlights import KeyFigure
from core.runs.review import skipped_evidence
from core.runs.run import Run, RunBrief
from core.theses.changes import Change, Revision
from core.theses.documents.found import Found
from core.theses.holding import Holding, Withdrawal
from core.theses.note import Note
from core.theses.thesis import Claim, Status, TriggerState
from core.theses.version import Standing, Version
from core.theses.watch import Watch
from core.verdicts.verdict import Progress

if TYPE_CHECKING:
    from core.desk.guidance import GuidanceRecord
    from core.desk.replay import Backtest
    from core.desk.withdrawals import Withdrawn
    from core.guidance.record import Track
    from core.history.series import Point
    from core.verdicts.offering import Offer

Json = dict[str, Any]


def run(run: Run) -> Json:
    return {
        "run": run.id,
        "kind": run.kind,
        "thesis": run.thesis,
        "base_version": run.base_version,
        "version": run.version,
        "state": run.state,
        "filing": run.filing and filing(run.filing),
        "baselines": [filing(one) for one in run.baselines],
        "deltas": [_delta(one) for one in run.deltas if not one.claim.is_trigger],
        "triggers": [_trigger(one) for one in run.deltas if one.claim.is_trigger],
        "guidance": [_guide(one) for one in run.guidance],
        "warnings": run.warnings,
        "events": [_event(one) for one in run.events],
        "risk_changes": [
            {"claim": c.claim, "kind": c.kind, "title": c.title, "passage": passage(c.citation)}
            for c in run.risk_changes
        ],
        "no_longer_reported": run.no_longer_reported,
        "skipped_evidence": [one.claim.id for one in skipped_evidence(run)],
        "figures": [_key_figure(one) for one in run.highlights.figures],
        "moves": [
            {"now": figure(one.now), "before": figure(one.before)}
            | {"citations": [passage(cited) for cited in one.citations]}
            for one in run.highlights.moves
        ],
        "news": [{"claim": n.claim, "passage": passage(n.citation)} for n in run.highlights.news],
        "levels": [{"text": said, "reached": reached} for said, reached in run.levels.items()],
        "error": run.error,
        "replaced_by": run.replaced_by,
        "requested_by": run.requested_by,
        "created_at": run.created_at.isoformat(),
        "ended_at": run.ended_at and run.ended_at.isoformat(),
        "timings": run.timings,
        "model_use": run.model_use.model_dump(),
    } | (_memo(run.memo) if run.memo else {})


def brief(brief: RunBrief) -> Json:
    return {
        "run": brief.id,
        "kind": brief.kind,
        "thesis": brief.thesis,
        "state": brief.state,
        "open_cards": brief.pending,
        "filing": brief.filing and filing(brief.filing),
        "created_at": brief.created_at.isoformat(),
    }


def filing(filing: Filing) -> Json:
    named = {"company", "ticker", "form", "period_end", "name", "accession", "filed", "url"}
    return {"id": filing.digest} | filing.model_dump(mode="json", include=named | {"withheld"})


def withdrawn(done: "Withdrawn") -> Json:
    told = {"ended_runs": done.ended, "theses": done.theses}
    return filing(done.filing) | _withdrawal(done.withdrawal) | told


def _withdrawal(withdrawal: Withdrawal) -> Json:
    when = withdrawal.at.isoformat()
    return {"id": withdrawal.filing, "withdrawn_by": withdrawal.by, "withdrawn_at": when}


def passage(citation: Citation) -> Json:
    named = {"quote", "start", "end", "section", "page", "context", "new", "was", "filing", "form"}
    return citation.model_dump(include=named | {"revised", "heading"})


def figure(figure: Figure) -> Json:
    return {
        "value": float(figure.value),
        "unit": figure.unit,
        "period": figure.period,
        "period_label": figure.period_label,
        "period_end": _day(figure.period_end),
        "formula": figure.formula,
        "working": figure.working,
    }


def point(point: "Point") -> Json:
    return {
        "period": point.figure.period,
        "start": _day(point.period.start),
        "end": _day(point.period.end),
        "value": float(point.figure.value),
        "unit": point.figure.unit,
        "derived": point.derived,
        "citations": [passage(one) for one in point.citations],
    }


def holding(holding: Holding) -> Json:
    states = holding.head.states
    return {
        "id": holding.id,
        "ticker": holding.ticker,
        "title": holding.thesis.title,
        "version": holding.head.number,
        "states": {status.value: states.count(status) for status in Status},
        "trigger_states": {state.value: states.count(state) for state in TriggerState},
        "channel": holding.channel,
        "reviewers": holding.reviewers,
        "watched": holding.watched,
        "archived": holding.archived,
    }


def position(position: Position) -> Json:
    pending = [
        {
            "line": one.line.id,
            "text": one.line.text,
            "state": one.state,
            "falsifier": one.falsifier,
            "figure": one.figure and figure(one.figure),
            "run": one.run,
        }
        for one in position.pending
    ]
    return holding(position.holding) | {"pending": pending}


def version(version: Version) -> Json:
    thesis = version.thesis
    return {
        "id": thesis.id,
        "ticker": thesis.ticker,
        "title": thesis.title,
        "version": version.number,
        "levels": thesis.levels and thesis.levels.model_dump(),
        "author": version.author,
        "created_at": version.created_at.isoformat(),
        "run": version.run,
        "claims": [
            {
                "id": claim.id,
                "claim": claim.text,
                "rationale": claim.rationale,
                "test": claim.test,
                # As in the thesis file: text alone, unless it has a test.
                "falsifiers": [f.model_dump() if f.test else f.text for f in claim.falsifiers],
                "status": version.status(claim.id),
                "review": _standing(version.standings.get(claim.id)),
                **_watched(version, claim),
            }
            for claim in thesis.claims
        ],
        "triggers": [
            {
                "id": one.id,
                "text": one.text,
                "test": one.test,
                "met": version.status(one.id).met,
                "review": _standing(version.standings.get(one.id)),
                **_watched(version, one),
            }
            for one in thesis.triggers
        ],
        "groups": thesis.groups,
        "coverage": coverage(version),
    }


def noted_version(shown: Version, notes: Sequence[Note]) -> Json:
    return version(shown) | {"notes": [note(one) for one in notes]}


def note(note: Note) -> Json:
    return note.model_dump(include={"id", "thesis", "text", "author", "said_by"}) | {
        "claim": note.line,
        "source": "desk",
        "created_at": note.created_at.isoformat(),
        "private": note.private and not note.shared,
    }


def withdrawn_note(note: Note) -> Json:
    return {"id": note.id, "thesis": note.thesis, "withdrawn": True}


def _watched(version: Version, claim: Claim) -> Json:
    own, *others = (line.watch and _watch(line.watch) for line in lines_of(version, claim))
    falsifiers = {} if claim.is_trigger else {"falsifier_watches": others}
    return {"manual": claim.manual, "watch": own, **falsifiers}


def _watch(watch: Watch) -> Json:
    named = watch.model_dump(include={"kind", "read_as", "why", "met", "test", "group"})
    return named | {"today": watch.today and figure(watch.today)}


def offer(offer: "Offer") -> Json:
    today = offer.today and figure(offer.today)
    return {"measure": offer.formula, "name": offer.name, "today": today}


def saved(saved: Saved, backtest: "Backtest") -> Json:
    lines = [
        {
            "line": one.claim.id,
            "falsifier": one.place,
            "text": one.claim.texts[one.place],
            "periods": len(one.trials),
            "tripped": [figure(trial.check.figure) for trial in one.trips],
            "nearest": one.nearest and figure(one.nearest.figure),
            "summary": one.summary,
        }
        for one in backtest.lines
    ]
    past = {"lines": lines, "note": backtest.note}
    return version(saved.holding.head) | {"changed": saved.changed, "backtest": past}


def added(found: Found, kept: Saved, backtest: "Backtest") -> Json:
    return saved(kept, backtest) | {
        "warnings": [*found.warnings, *kept.warnings],
        "left_out": found.left_out,
    }


def revision(revision: Revision) -> Json:
    return {
        "version": revision.version.number,
        "author": revision.version.author,
        "created_at": revision.version.created_at.isoformat(),
        "run": revision.version.run,
        "changes": [
            {
                "claim": change.claim.id,
                "change": change.kind,
                "before": change.before,
                "status": change.after,
                "review": _standing(change.standing),
            }
            for change in revision.changes
            if not change.claim.is_trigger
        ],
        "withdrawals": [_withdrawal(one) for one in revision.withdrawals],
        "triggers": [_of_trigger(one) for one in revision.changes if one.claim.is_trigger],
    }


def _of_trigger(change: Change) -> Json:
    return {
        "trigger": change.claim.id,
        "change": change.kind,
        "met_before": change.before.met,
        "met": change.after.met,
        "review": _standing(change.standing),
    }


def document(document: Document) -> Json:
    from core.guidance.read import guides_of

    return {
        "company": document.company,
        "ticker": document.ticker,
        "form": document.form,
        "period_end": document.period_end and document.period_end.isoformat(),
        "text": document.text,
        "events": [_event(one) for one in events_of(document)],
        "guidance": [_guide(one) for one in guides_of(document)],
        "sections": [
            {"title": one.title, "kind": one.kind, "start": one.start, "end": one.end}
            for one in document.sections
        ],
        "facts": [
            {
                "concept": fact.concept,
                "label": fact.label,
                "value": int(fact.value) if fact.value == int(fact.value) else float(fact.value),
                "unit": fact.unit,
                "start": _day(fact.period.start),
                "end": _day(fact.period.end),
                "dimensions": fact.dimensions,
                "origin": fact.origin,
                "group": fact.group,
                "column": fact.column,
                "change": fact.change,
                "page": None if fact.passage is None else document.passages[fact.passage].page,
            }
            for fact in document.facts
        ],
    }


def _event(event: Event) -> Json:
    return {"item": event.item, "kind": event.kind, "quote": event.citation.quote}


def guidance_record(found: "GuidanceRecord") -> Json:
    guides = [_track(one) for one in found.tracks]
    return {"ticker": found.ticker, "guides": guides, "outcomes": found.outcomes}


def _track(track: "Track") -> Json:
    result = track.result and {
        "value": float(track.result.value.amount),
        "outcome": track.result.outcome,
        "citations": [passage(one) for one in track.result.citations],
    }
    revisions = [_guide(one.guide) for one in track.revisions]
    return _guided(track.last) | {"revisions": revisions, "result": result}


def _key_figure(one: KeyFigure) -> Json:
    return {
        "figure": figure(one.figure),
        "change": one.change and figure(one.change),
        "guide": one.guide and _guide(one.guide),
        "outcome": one.outcome,
        "citations": [passage(cited) for cited in one.citations],
    }


def _guided(guide: Guide) -> Json:
    named = guide.model_dump(include={"label", "part", "basis", "movement", "period"})
    return {"measure": guide.measure or guide.label} | named


def _guide(guide: Guide) -> Json:
    now, prior = guide.range, guide.prior or Range()
    ends = {"low": now.low, "high": now.high, "prior_low": prior.low, "prior_high": prior.high}
    return _guided(guide) | {
        **{name: None if end is None else float(end) for name, end in ends.items()},
        "unit": "percent" if guide.unit == "points" else guide.unit,
        "in_points": guide.unit == "points",
        "change": guide.change,
        "quote": guide.citations[0].quote,
        "citations": [passage(one) for one in guide.citations],
    }


def _memo(memo: Memo) -> Json:
    request = memo.request
    return {
        "status": memo.status,
        "pdf": memo.path,
        "hypothesis": request.hypothesis,
        "tickers": [company.ticker for company in request.companies],
        "horizon_months": request.months,
        "risk": request.appetite,
        "headline": memo.headline,
        "draft": memo.draft,
        "changes": [change.model_dump(mode="json") for change in memo.changes],
        "outcome": memo.outcome,
        "tracked": memo.tracked,
        "records": memo.records,
    }


def _day(day: date | None) -> str | None:
    return day.isoformat() if day and day > NOMINAL_END else None


def _delta(delta: Delta) -> Json:
    verdict = delta.verdict
    return {
        "claim": delta.claim.id,
        "text": delta.claim.text,
        "before": delta.before,
        "status": verdict.status,
        "reason": verdict.reason,
        "falsifier": verdict.falsifier,
        "by": verdict.by,
        "explanation": verdict.explanation,
        "warnings": [one.text for one in verdict.warnings],
        "untested": verdict.untested,
        "gate": verdict.gate,
        "decision": delta.decision,
        "decided_by": delta.decided_by,
        "decided_at": delta.decided_at and delta.decided_at.isoformat(),
        "note": delta.note,
        "desk_notes": [note(one) for one in delta.desk_notes],
        "superseded_by": delta.superseded_by,
        "returned_in": delta.returned_in,
        "figure": verdict.figure and figure(verdict.figure),
        "progress": verdict.progress and _progress(verdict.progress),
        "checks": [_check(one) for one in verdict.checks],
        "citations": [passage(one) for one in verdict.citations],
        "pack": [passage(one) for one in verdict.pack],
    }


def _trigger(delta: Delta) -> Json:
    of_a_claim = ("claim", "status", "before", "falsifier", "untested", "progress")
    rest = {name: value for name, value in _delta(delta).items() if name not in of_a_claim}
    met = {"met": delta.verdict.status.met, "met_before": delta.before.met}
    return {"trigger": delta.claim.id} | met | rest


def _progress(progress: Progress) -> Json:
    return {
        "value": float(progress.figure.value),
        "period": progress.figure.period,
        "target": float(progress.target),
        "unit": progress.figure.unit,
        "due": progress.due,
        "pace": progress.pace,
        "needed": None if progress.needed is None else float(progress.needed),
        "working": progress.working,
        "guide": progress.guide and _guide(progress.guide),
    }


def _check(check: Check) -> Json:
    named = check.model_dump(include={"falsifier", "test", "read_as", "holds", "room"})
    return named | {"figure": figure(check.figure)}


def _standing(standing: Standing | None) -> Json | None:
    if standing is None:
        return None
    return {
        "run": standing.run,
        "decided_by": standing.decided_by,
        "decided_at": standing.decided_at.isoformat(),
        "filing": filing(standing.filing),
        "falsifier": standing.falsifier,
        "explanation": standing.explanation,
        "citations": [passage(one) for one in standing.citations],
    }
