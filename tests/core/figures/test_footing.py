import random
from datetime import date
from decimal import Decimal

from core.figures.index.footing import Footing, total_among
from core.figures.index.lines import Line
from core.figures.spans import Span
from core.filings.document import Fact, Origin, Period, SectionKind


def row(*amounts):
    period = Period(None, date(2024, 12, 31))
    facts = [Fact("Row", Decimal(each), "usd", period, Origin.TABLE, 0) for each in amounts]
    cells = {Span(4 * at, 0): fact for at, fact in enumerate(facts)}
    return Line(facts[0], 0, 0, SectionKind.OTHER, "", "", "", (), "money", False, False, cells)


def total_of(rows, off=0):
    return row(*(sum(each.cells[span].value for each in rows) + off for span in rows[0].cells))


def test_nested_totals_are_found_through_rounding():
    chance = random.Random(1)
    for _ in range(50):
        sections = [
            [row(*chance.sample(range(1000, 90000), 2)) for _ in range(chance.randint(2, 6))]
            for _ in range(chance.randint(2, 4))
        ]
        totals = [total_of(rows, chance.randint(-1, 1)) for rows in sections]
        grand = total_of(totals)
        printed = [
            each for rows, last in zip(sections, totals, strict=True) for each in (*rows, last)
        ]
        footing = Footing([*printed, grand])
        assert footing.parts == {**dict(zip(totals, sections, strict=True)), grand: totals}
        assert footing.under(grand) == printed
        assert list(footing.over(printed[0])) == [totals[0], grand]


def test_one_row_may_be_a_deduction():
    rows = [row(900, 800), row(200, 150), row(700, 650)]
    assert Footing(rows).parts == {rows[2]: rows[:2]}
    assert Footing(rows, deducting=False).parts == {}


def test_a_sum_that_holds_in_one_period_only_is_chance():
    rows = [row(900, 800), row(200, 150), row(1100, 700)]
    assert Footing(rows).parts == {}
    assert total_among(rows) is None
