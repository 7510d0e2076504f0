"""Guides in words for people."""

from decimal import Decimal

from core.formulas.describe import describe
from core.guidance.guide import Change, Guide, Range
from core.guidance.record import figure_of_guide
from core.text.display import show, show_threshold
from core.text.periods import fiscal_label
from core.text.units import kind_of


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


def news_of(guide: Guide) -> str | None:
    """One line, if it was raised, cut or withdrawn."""
    if guide.change not in (Change.RAISED, Change.CUT, Change.WITHDRAWN):
        return None
    said = ", ".join(filter(None, [name_of(guide), show_revision(guide)]))
    return f"Guidance {guide.change}: {said}"
