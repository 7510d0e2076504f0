"""Figures that are the sum of several lines of the balance sheet, as total debt is."""

from core.figures.index.lines import Line
from core.figures.ledger import Ledger
from core.filings.document import SectionKind
from core.vocabulary.measures import Measure
from core.vocabulary.names import plain

_CURRENT = ("current_assets", "current_liabilities")


def addends(ledger: Ledger, measure: Measure) -> list[Line]:
    """The lines of the balance sheet that add up to the measure, if it has any."""
    sheet = [
        line
        for line in ledger.statements[SectionKind.BALANCE_SHEET]
        if line.is_current and line.kind == "money" and not line.change and _is_of_company(line)
    ]
    assets_end = _place(sheet, "total_assets")
    if assets_end is None:
        return []
    is_liability = measure.lower_is_better
    side = sheet[assets_end + 1 :] if is_liability else sheet[:assets_end]
    for key in ("total_liabilities", "equity") if is_liability else ():
        side = side[: _place(side, key)]
    current_end = _place(side, "current_liabilities" if is_liability else "current_assets")
    if measure.adds_up != "all" and current_end is not None:
        side = side[:current_end] if measure.adds_up == "current" else side[current_end:]
    elif measure.adds_up != "all":
        word = "short term" if measure.adds_up == "current" else "long term"
        side = [line for line in side if word in plain(line.label)]
    # A label's own figures, such as an allowance or a par value, are tagged on its row too.
    rows = {line.passage: line for line in side}
    lines = [line for line in rows.values() if measure.pattern.fullmatch(plain(line.label))]
    totals = [line for line in lines if plain(line.label).startswith("total")]
    return totals if totals == lines[-1:] else [line for line in lines if line not in totals]


def both_halves(ledger: Ledger, line: Line) -> list[Line]:
    """The current and the non-current part of one thing, if the line is one of them."""
    if not (line.primary and line.is_balance):
        return []
    sheet = ledger.statements[SectionKind.BALANCE_SHEET]
    label = plain(line.label)
    alike = (each for each in sheet if each.kind == line.kind and plain(each.label) == label)
    rows = {each.passage: each for each in alike}
    return list(rows.values()) if len(rows) == 2 and label != "total" else []


def is_current(ledger: Ledger, line: Line) -> bool:
    """Whether the balance sheet has it among the current assets or liabilities."""
    sheet = ledger.statements[SectionKind.BALANCE_SHEET]
    totals = (*_CURRENT, "total_assets", "total_liabilities", "equity")
    below = sheet[sheet.index(line) + 1 :] if line in sheet else []
    return (
        next((each.key for each in below if each.key in totals and not each.parts), "") in _CURRENT
    )


def _is_of_company(line: Line) -> bool:
    members = line.first.dimensions.values()
    return not any("VariableInterest" in member for member in members)


def _place(lines: list[Line], key: str) -> int | None:
    return next((at for at, line in enumerate(lines) if line.key == key and not line.parts), None)
