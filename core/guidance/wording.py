"""Guides in words for people."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import groupby

from core.formulas.describe import describe
from core.guidance.guide import Change, Guide, Range
from core.guidance.matching import HEADLINES, is_blanket, prominence
from core.guidance.record import Outcome, Track, figure_of_guide
from core.text.display import show, show_threshold
from core.text.periods import fiscal_label
from core.text.units import kind_of
from core.text.wording import count


def name_of(guide: Guide) -> str:
    """As in "FY25 adjusted EPS"."""
    return f"{fiscal_label(guide.period or '')} {describe(figure_of_guide(guide))}".strip()


def show_amount(amount: Decimal, unit: str | None) -> str:
    is_per_share = kind_of(unit or "count") == "per_share"
    return show(amount, unit) if is_per_share else show_threshold(amount, unit)


def show_range(guided: Range, unit: str | None) -> str:
    """As in "$4.1B to $4.2B". Empty if it has no numbers."""
    low, high = (None if n is None else show_amount(n, unit) for n in (guided.low, guided.high))
    if low and high:
        return low if low == high else f"{low} to {high}"
    return f"at least {low}" if low else f"at most {high}" if high else ""


def show_revision(guide: Guide) -> str:
    """As in "$4.1B to $4.2B → $3.8B to $3.9B", with as much of that as is known."""
    now = show_range(guide.range, guide.unit)
    before = show_range(guide.prior, guide.unit) if guide.prior else ""
    if before and before != now:
        return f"{before} → {now or guide.change}"
    return now


def show_path(revisions: Sequence[Guide]) -> str:
    """As in "$4B → $4.2B (raised)": each guide for one period, oldest first."""
    first, last = revisions[0], revisions[-1]
    steps = [show_range(first.prior, first.unit)] if first.prior else []
    steps += [show_range(each.range, each.unit) or str(each.change) for each in revisions]
    path = " → ".join(step for step, _ in groupby(steps))
    if last.change is Change.KEPT and "→" in path:
        return f"{path} (since kept)"
    return path if last.change in (None, Change.NEW, steps[-1]) else f"{path} ({last.change})"


def news_of(guides: Sequence[Guide]) -> list[str]:
    """A line for each guide that was withdrawn, cut or raised, in that order."""
    named = {guide.change for guide in guides if not is_blanket(guide)}
    return [
        f"Guidance {change}: {said}" if (said := _what_moved(guide)) else f"Guidance {change}"
        for change in (Change.WITHDRAWN, Change.CUT, Change.RAISED)
        for guide in sorted(guides, key=prominence)
        if guide.change is change and not (is_blanket(guide) and change in named)
    ]


def outcomes(tracks: Sequence[Track]) -> dict[Outcome, int]:
    """Of the headline measures, since to come in above a guide for a cost is no beat."""
    found = [one.result.outcome for one in tracks if one.result and one.last.measure in HEADLINES]
    return {outcome: found.count(outcome) for outcome in Outcome}


def track_record(tracks: Sequence[Track]) -> str:
    """How often results have been above, within and below the last guide."""
    above, within, below = outcomes(tracks).values()
    if not (total := above + within + below):
        return "No result is known yet for a guided period."
    return (
        f"{count(total, 'result')} for sales, profit and cash flow: {above} above the last "
        f"guide, {within} within it and {below} below."
    )


def _what_moved(guide: Guide) -> str:
    name = fiscal_label(guide.period or "") if is_blanket(guide) else name_of(guide)
    return ", ".join(filter(None, [name, show_revision(guide)]))
