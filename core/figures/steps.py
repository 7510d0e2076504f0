"""The periods that a formula is about, where it looks back over several."""

from core.figures.spans import Calendar, Span
from core.formulas import tree
from core.formulas.tree import Basis, Call, Node
from core.formulas.windows import is_acceleration, is_in_quarters, windows_in


def own_span(node: Node, calendar: Calendar) -> Span | None:
    """The period that a formula must be of, where a year to date cannot stand in.

    "Sequentially" and "over four quarters" are of a quarter, even on a 10-K.
    """
    calls, windows = [each for each in tree.walk(node) if isinstance(each, Call)], windows_in(node)
    is_sequential = any(call.option == Basis.QOQ and not is_acceleration(call) for call in calls)
    if is_sequential or any(is_in_quarters(call.option or "") for call in windows):
        return Span(0, 1)
    return calendar.latest if windows or any(c.function == "occurs" for c in calls) else None


def step_of(figure: Node, span: Span, found: Span | None) -> int:
    """How many quarters apart a figure's periods are. `found` is that of its latest value."""
    if isinstance(figure, Call) and figure.function in ("quarter", "year"):
        return 1 if figure.function == "quarter" else 4
    return 4 if ((found and found.quarters) or span.quarters) == 4 else 1
