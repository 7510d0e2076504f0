"""The memo's tables of figures: by quarter, of targets, and of guidance."""

from collections.abc import Iterator

from core.figures.figure import Figure
from core.memos.analysis.findings import KeyFigure
from core.memos.analysis.trends import Cell, Trends
from core.memos.outline import Block, Sentence, Table, body, note, say
from core.memos.prose.material import Material
from core.memos.prose.sources import Sources
from core.text import wording
from core.text.display import show_compact, show_threshold
from core.text.periods import fiscal_label
from core.text.units import kind_of

_NAMES = 0.25
_DERIVED = "† Not printed by the company, but left over from two longer periods."


def by_period(material: Material) -> Iterator[Block]:
    """Each of the memo's companies. One with a single period gets that against the year before."""
    analysis = material.analysis
    for place, dossier in enumerate(material.dossiers):
        spare = 4 if place else 1
        if found := next((one for one in analysis.trends if one.ticker == dossier.ticker), None):
            yield from _trends(found, material.sources, spare)
        elif figures := analysis.key_figures.get(dossier.ticker):
            yield Table(
                head=(dossier.ticker, "Period", "Latest", "A year earlier", "Change"),
                rows=tuple(_key_figure(one, material.sources) for one in figures),
                widths=(0.33, 0.16, 0.17, 0.17, 0.17),
                figures_from=2,
                spare=spare,
            )


def leaned_on(material: Material) -> Iterator[Block]:
    others = [one for one in material.analysis.trends if one.is_leaned_on]
    for place, found in enumerate(others):
        yield from _trends(found, material.sources, 1 if place < 4 else 4)
    if others[1:]:
        yield note(say("Each company's periods are its own fiscal ones."), spare=1)


def targets(material: Material) -> Iterator[Block]:
    for finding in material.findings:
        if (progress := finding.verdict.progress) and finding.verdict.reason:
            figure = progress.figure
            goal = show_threshold(progress.target, figure.unit)
            due = f" by {fiscal_label(progress.due)}" if progress.due else ""
            pace = f", and is {progress.pace.label}" if progress.pace else ""
            now = f"The target is {goal}{due}{pace}. {figure.period_label} was {figure.shown}."
            cited = material.sources.of(finding.verdict.citations)
            working = [say(progress.working)] if progress.working else []
            yield body(
                say(now, *cited), *working, lead=wording.sentence(finding.claim.text[:200]), spare=1
            )


def guidance(material: Material) -> Iterator[Block]:
    if (found := material.analysis.guidance) is None:
        return
    rows = tuple(
        (
            say(wording.capital(one.name), *material.sources.in_short(one.citations)),
            say(one.path),
            say(f"{one.result}, {one.outcome}" if one.result else "not reported yet"),
        )
        for one in (*found.standing, *found.past)
    )
    yield Table(
        head=("Guided", "Each guide, oldest first", "Result"),
        rows=rows,
        widths=(0.32, 0.48, 0.2),
        spare=1,
    )
    yield note(say(found.record), spare=1)


def _trends(found: Trends, sources: Sources, spare: int) -> Iterator[Block]:
    rows = tuple(
        (say(wording.capital(row.name)), *(say(_cell(one)) for one in row.cells))
        for row in found.rows
    )
    each = min((1 - _NAMES) / len(found.periods), 0.15)
    widths = (1 - each * len(found.periods), *[each] * len(found.periods))
    yield Table(
        head=(found.ticker, *found.periods), rows=rows, widths=widths, figures_from=1, spare=spare
    )
    cited = sources.in_short(one for row in found.rows for one in row.citations)
    is_derived = any(one and one.derived for row in found.rows for one in row.cells)
    yield note(
        *[say(_DERIVED)] * is_derived, say("From the reports as last stated.", *cited), spare=spare
    )


def _cell(cell: Cell | None) -> str:
    return f"{_compact(cell.figure)}{'†' * cell.derived}" if cell else "–"


def _compact(figure: Figure) -> str:
    if kind_of(figure.unit) in ("money", "count"):
        return show_compact(figure.value, figure.unit)
    return figure.shown.replace(" points", "\xa0pts")


def _key_figure(one: KeyFigure, sources: Sources) -> tuple[Sentence, ...]:
    now, before = one.now, one.before
    elsewhere = [c for c in before.citations if c not in now.citations] if before else []
    return (
        say(now.name, *sources.of(now.citations)),
        say(now.figure.period_label),
        say(now.figure.shown),
        say(before.figure.shown if before else "–", *sources.of(elsewhere)),
        say(one.change.figure.shown if one.change else "–"),
    )
