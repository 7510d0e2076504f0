"""What a run's brief says, with no markup. Slack and the terminal each lay it out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import chain, zip_longest

from bot.cards import behind_pace, name_of, state_of, why_unknown, worst_first, yours_to_watch
from core.figures.figure import Figure
from core.filings.citation import Citation
from core.formulas import tree
from core.formulas.parser import parse
from core.runs.delta import Decision, Delta, Showing
from core.runs.highlights import KeyFigure
from core.runs.run import Run
from core.text.periods import day_label
from core.text.wording import count
from core.theses.thesis import Status
from core.verdicts.verdict import Verdict

MOST_NEWS = 3
MOST_GUIDES = 3


class Tone(Enum):
    """What kind of thing leads a brief, gravest first."""

    BROKEN = auto()
    GRAVE = auto()
    LEVEL = auto()
    WEAKENED = auto()
    BEHIND = auto()


@dataclass(frozen=True, slots=True)
class Headline:
    tone: Tone
    label: str
    """Such as "Trigger met"."""
    text: str
    figure: str | None = None
    """Such as "4.1%, from 6.3% in Q2 FY24"."""


@dataclass(frozen=True, slots=True)
class Item:
    """A piece of news."""

    label: str
    text: str
    citation: Citation | None = None
    bears_on: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Brief:
    headlines: list[Headline]
    table: list[list[str]]
    """The headings, then a row for each figure. Empty if there are none."""
    guidance: list[str]
    """The results against their guides, then each guide that was withdrawn, cut or raised."""
    news: list[Item]
    left_out: str | None
    """How many changes of guidance there was no room for, and where they are."""
    levels: list[str]
    """Where the price stands against the thesis's levels that it has not reached."""
    to_do: list[str]
    """Such as "3 to read" and "2 are yours to watch"."""
    yours: list[Delta]
    """The lines that no filing settles."""
    unsettled: list[tuple[Delta, str]]
    """The lines that this filing does not settle, and why."""


def brief_of(run: Run, command: str = "thesis") -> Brief:
    from core.guidance.wording import news_of

    lines = [delta for delta in run.deltas if delta.showing is Showing.LINE]
    yours = [delta for delta in lines if delta.yours]
    to_read = sum(delta.unknown for delta in run.pending)
    to_do = {f"{to_read} to read": to_read, yours_to_watch(len(yours)): len(yours)}
    guidance, news = news_of(run.guidance), _news(run)
    more = len(guidance[MOST_GUIDES:])
    left_out = f"{count(more, 'more change')} of guidance: `{command} guidance {run.ticker}`"
    results = "; ".join(_against_guide(run.highlights.figures))
    return Brief(
        headlines=sorted(_headlines(run), key=lambda headline: headline.tone.value),
        table=_table(run.highlights.figures),
        guidance=[f"Against the guide: {results}"] * bool(results) + guidance[:MOST_GUIDES],
        news=news[:MOST_NEWS],
        left_out=left_out if more else None,
        levels=[said for said, is_reached in run.levels.items() if not is_reached],
        to_do=[words for words, number in to_do.items() if number],
        yours=yours,
        unsettled=[(delta, _why_unsettled(delta)) for delta in lines if not delta.yours],
    )


def _why_unsettled(delta: Delta) -> str:
    return "nothing new" if delta.unchanged else why_unknown(delta.verdict)


def _headlines(run: Run) -> Iterator[Headline]:
    for delta in worst_first(run.deltas):
        if delta.showing and delta.verdict.status in (Status.POSSIBLY_INVALIDATED, Status.WEAKENED):
            yield _what_broke(run, delta)
        elif delta.showing and delta.is_contested:
            text = delta.claim.text.rstrip(".")
            yield Headline(Tone.WEAKENED, "Arithmetic and the model disagree", text)
        if delta.showing:
            yield from _met_in_quarter(delta)
    for event in run.alarms:
        yield Headline(Tone.GRAVE, event.title, f"“{event.citation.quote}”")
    for said, is_reached in run.levels.items():
        if is_reached:
            yield Headline(Tone.LEVEL, "Level reached", said)
    for claim, progress in behind_pace(run.deltas):
        pace = f"“{claim.text.rstrip('.')}”. {progress.working or ''}"
        yield Headline(Tone.BEHIND, "Behind pace", pace.strip())


def _met_in_quarter(delta: Delta) -> Iterator[Headline]:
    line = delta.claim
    for check in delta.verdict.checks:
        if quarter := check.met_in_quarter:
            kind = "Trigger" if line.is_trigger else "Falsifier"
            text = line.texts[line.places.index(check.falsifier)].rstrip(".")
            whole = check.figure
            if quarter.is_same(whole):  # A balance: it is the other side that differs.
                when, figures = "the last quarter", None
            else:
                when = quarter.period_label
                figures = f"{quarter.shown}, against {whole.shown} in {whole.period_label}"
            yield Headline(Tone.WEAKENED, f"{kind} met in {when} alone", text, figures)


def _what_broke(run: Run, delta: Delta) -> Headline:
    verdict, claim, figure = delta.verdict, delta.claim, delta.verdict.figure
    if claim.is_trigger:
        label, text = "Trigger met", claim.text
    elif verdict.falsifier:
        label, text = "Falsifier met", verdict.falsifier
    else:
        label, text = state_of(delta).label.capitalize(), claim.text
    return Headline(
        Tone.WEAKENED if verdict.status is Status.WEAKENED else Tone.BROKEN,
        f"{label} (rejected)" if delta.decision is Decision.REJECTED else label,
        text.rstrip("."),
        (_against_a_rival(verdict) or _now_and_before(run, figure)) if figure else None,
    )


def _against_a_rival(verdict: Verdict) -> str | None:
    """Where one figure is set against another, the other says more than the past does."""
    check = next((one for one in verdict.checks if one.figure == verdict.figure), None)
    test = check and check.threshold is not None and parse(check.test)
    if check and isinstance(test, tree.Comparison) and tree.items(test.right):
        return f"{check.figure.shown}, against {check.bound.lstrip('<>≤≥= ')}"
    return None


def _now_and_before(run: Run, figure: Figure) -> str:
    from core.guidance.wording import show_range, show_revision

    for guide in run.guidance:
        is_it = (guide.period, show_range(guide.range, guide.unit)) == (figure.period, figure.shown)
        if is_it and show_revision(guide) in figure.working:
            return show_revision(guide)
    if figure.period == figure.period_end.isoformat():  # A close.
        return f"{figure.shown} on {day_label(figure.period_end)}"
    is_the_filings = run.filing and run.filing.period == figure.period
    now = figure.shown if is_the_filings else f"{figure.shown} in {figure.period_label}"
    before = run.highlights.before(figure)
    if before is None:
        return now
    if before.shown == figure.shown:
        return f"{now}, as in {before.period_label}"
    # A growth follows the quarter before, and a level is set against the year before.
    is_growth = tree.moves(parse(figure.formula))
    return f"{now}, {'after' if is_growth else 'from'} {before.shown} in {before.period_label}"


def _table(figures: Sequence[KeyFigure]) -> list[list[str]]:
    if not figures:
        return []
    period = figures[0].figure.period_label
    rows = [["", period, "y/y"]]
    for one in figures:
        name, its = name_of(one.figure), one.figure.period_label
        change = one.change.shown.replace(" points", " pts") if one.change else ""
        name = name if its == period else f"{name}, {its}"
        rows.append([name, one.figure.shown, change])
    filled = [column for column in zip(*rows, strict=True) if any(column[1:])]
    return [list(row) for row in zip(*filled, strict=True)]


def _against_guide(figures: Sequence[KeyFigure]) -> Iterator[str]:
    """In words, since a fourth column would not fit a phone."""
    from core.guidance.wording import show_range

    for one in figures:
        if one.guide:
            guided = show_range(one.guide.range, one.guide.unit)
            yield f"{name_of(one.figure)} {one.outcome} {guided}"


def _news(run: Run) -> list[Item]:
    """One of each kind in turn, so that no kind crowds out the others."""
    lines = {delta.claim.id: delta.claim.text.rstrip(".") for delta in run.deltas}
    found = run.highlights.news
    one_offs = [
        Item(
            "Restructuring" if n.is_restructuring else "One-off",
            f"“{n.citation.quote}”",
            n.citation,
        )
        for n in found
        if not n.claim
    ]
    passages = [
        Item("New", f"“{one.citation.quote}”", one.citation, (lines[one.claim],))
        for one in found
        if one.claim in lines
    ]
    gone = [
        Item("Missing", sentence, None, (lines[claim],))
        for claim, sentence in run.no_longer_reported.items()
    ]
    risks: dict[tuple[str, str], Item] = {}
    for risk in run.risk_changes:
        same = risks.get((risk.kind, risk.title))
        on = (*(same.bears_on if same else ()), lines[risk.claim])
        label = f"Risk factor {risk.kind}"
        risks[risk.kind, risk.title] = Item(label, risk.title, risk.citation, on)
    turns = zip_longest(one_offs, gone, passages, risks.values())
    return list(filter(None, chain.from_iterable(turns)))
