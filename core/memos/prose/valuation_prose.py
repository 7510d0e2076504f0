"""What a memo says of valuation. It is arithmetic on the price and on the user's assumptions."""

from collections.abc import Iterator
from decimal import Decimal

from core.market.wording import change
from core.memos.analysis.cases import MARGINS, MULTIPLES, Today, Valued
from core.memos.analysis.valuation import Multiple, Valuation
from core.memos.memo import Part
from core.memos.outline import Block, Sentence, Table, body, note, say
from core.memos.planning.cases import EXAMPLE
from core.memos.prose.material import Material
from core.text import wording
from core.text.display import show, show_compact

_YEARS = 5
_RETURNS = (6, 8, 10, 12)
_ROUND_MULTIPLES = (15.0, 20.0, 25.0)


def valuation(material: Material) -> Iterator[Block]:
    found = material.analysis.valuation
    if found is None or Part.VALUATION in material.request.omitted:
        return
    if found.multiples:
        yield from _multiples(found, material)
        yield from _implied(found)
    if found.cases and found.today:
        yield from _cases(found, found.today, material)
        yield from _sensitivity(found, found.today)
    if notes := (*found.unworked, *found.notes):
        yield note(*map(say, notes))
    if not material.request.cases:
        yield note(
            say(f"For your own cases, request changes with a line like “{EXAMPLE}”."), spare=2
        )


def in_brief(material: Material) -> Sentence | None:
    """For page one."""
    found = material.analysis.valuation
    if found is None or Part.VALUATION in material.request.omitted:
        return None
    said, cited = [], []
    for one in found.multiples[:1]:
        past = f", against its own median of {_times(one.median)}" if one.past else ""
        said.append(f"At {found.price:,.2f}, the {_lowered(one.name)} is {_times(one.now)}{past}.")
        cited = material.sources.in_short(one.citations)
    if found.cases and found.today:
        values = [f"{_a_share(one, found.today)} ({one.case.name})" for one in found.cases]
        horizon = wording.horizon(material.request.months)
        said.append(f"The team's own cases come to {wording.listed(values)} a share in {horizon}.")
    return say(" ".join(said), *cited) if said else None


def _multiples(found: Valuation, material: Material) -> Iterator[Block]:
    assert found.day
    sources = material.sources
    closes = material.closes_source
    lead = (
        f"At the close of {found.price:,.2f} on {wording.day(found.day)}, on the last twelve "
        f"months' figures."
    )
    yield body(say(lead, closes), lead="Multiples.")
    rows = tuple(
        (say(one.name, *sources.in_short(one.citations)), say(_times(one.now)), *_past(one))
        for one in found.multiples
    )
    head = ("", "Today", "Median", "Low", "High", "Today is above")
    shown = len(head) if any(one.past for one in found.multiples) else 2
    widths = (0.3, 0.11, 0.11, 0.11, 0.11, 0.26) if shown > 2 else (0.8, 0.2)
    yield Table(
        head=head[:shown], rows=tuple(row[:shown] for row in rows), widths=widths, figures_from=1
    )


def _past(one: Multiple) -> list[Sentence]:
    if not one.past:
        return [say("–")] * 4
    rank = f"{sum(then < one.now for then in one.past)} of {len(one.past)} quarter ends"
    return [*(say(_times(n)) for n in (one.median, min(one.past), max(one.past))), say(rank)]


def _implied(found: Valuation) -> Iterator[Block]:
    """By the first multiple that there is: a company with no earnings has one of sales."""
    one = found.multiples[0]
    what = {"P/E": "EPS", "Price to sales": "sales a share"}.get(one.name)
    if what is None or not (one.past or what == "EPS"):
        return
    ends = {"its low": min(one.past), "its median": one.median} if one.past else {}
    ends = {f"{_times(n)}, {why}": n for why, n in (ends | {"today's": one.now}).items()}
    ends |= {} if one.past else {_times(n): n for n in _ROUND_MULTIPLES}
    said = (
        f"The growth in {what}, each year for five years, that would give each return from "
        f"today's price, before dividends."
    )
    past = (
        [say(f"EPS has grown {found.past_growth}.")] if found.past_growth and what == "EPS" else []
    )
    yield body(say(said), *past, lead="What the price implies.", spare=1)
    rows = tuple(
        (
            say(label),
            *(
                say(_percent(100 * ((1 + n / 100) * (one.now / end) ** (1 / _YEARS) - 1)))
                for n in _RETURNS
            ),
        )
        for label, end in ends.items()
    )
    head = (f"If the {_lowered(one.name)} ends at", *(f"{n}% a year" for n in _RETURNS))
    yield Table(head=head, rows=rows, widths=(0.4, *[0.15] * 4), figures_from=1, spare=1)


def _cases(found: Valuation, today: Today, material: Material) -> Iterator[Block]:
    months, cases = material.request.months, found.cases
    start = (
        f"Each starts from revenue of {show_compact(today.revenue, today.unit)} ({today.period}), "
        f"and {show_compact(today.shares, 'count')} diluted shares, held constant."
    )
    yield body(
        say(f"The team's own assumptions, over {wording.horizon(months)}."),
        say(start, *material.sources.in_short(today.citations)),
        lead="Cases.",
    )

    def given(one: Valued, field: str, shown: str) -> str:
        return f"{shown}{'*' * (field in one.assumed)}"

    rows = [
        [
            "Revenue growth, a year",
            _percent(today.growth),
            *(given(c, "growth", _percent(c.case.growth)) for c in cases),
        ]
    ]
    for basis in dict.fromkeys(one.case.basis for one in cases):
        margins = (
            given(c, "margin", _percent(c.case.margin)) if c.case.basis is basis else "–"
            for c in cases
        )
        rows.append([wording.capital(MARGINS[basis]), _percent(today.margins.get(basis)), *margins])
    for name in dict.fromkeys(MULTIPLES[one.case.basis] for one in cases):
        times = (
            given(c, "multiple", _times(c.case.multiple))
            if MULTIPLES[c.case.basis] == name
            else "–"
            for c in cases
        )
        rows.append([name, _times(today.multiples.get(name)), *times])
    rows.append(
        [
            "Revenue",
            *(show_compact(n, today.unit) for n in (today.revenue, *(c.revenue for c in cases))),
        ]
    )
    rows.append(
        ["Profit that the multiple is of", "", *(show_compact(c.profit, today.unit) for c in cases)]
    )
    rows.append(
        [
            "Value a share",
            f"{found.price:,.2f}" if found.price else "–",
            *(_a_share(c, today) for c in cases),
        ]
    )
    if price := found.price:
        rows.append(["Against today's price", "", *(change(one.value, price) for one in cases)])
    yield Table(
        head=("", "Today", *(one.case.name.capitalize() for one in cases)),
        rows=tuple(tuple(map(say, row)) for row in rows),
        widths=(0.85 - 0.15 * len(cases), *[0.15] * (1 + len(cases))),
        figures_from=1,
    )
    if said := list(_footnotes(found, today)):
        yield note(*map(say, said))


def _footnotes(found: Valuation, today: Today) -> Iterator[str]:
    if any(one.assumed for one in found.cases):
        yield "* Not given, so it is today's."
    bases = {one.case.basis.value for one in found.cases}
    if "operating" in bases:
        yield f"Operating profit is taxed at today's {_percent(today.tax_rate)}, with no interest."
    if "ebitda" in bases and today.net_debt is not None:
        debt = show_compact(today.net_debt, today.unit)
        yield f"Net debt of {debt} is taken from the enterprise value."


def _sensitivity(found: Valuation, today: Today) -> Iterator[Block]:
    if not (grid := found.grid):
        return
    middle = grid[-3][2].case
    margin = f"{MARGINS[middle.basis]} of {_percent(middle.margin)}"
    yield body(
        say(f"Value a share around the {middle.name} case, at its {margin}."),
        lead="Sensitivity.",
        spare=1,
    )
    yield Table(
        head=(
            f"Growth \\ {MULTIPLES[middle.basis]}",
            *(_times(one.case.multiple) for one in grid[0]),
        ),
        rows=tuple(
            (say(_percent(row[0].case.growth)), *(say(_a_share(one, today)) for one in row))
            for row in grid
        ),
        widths=(0.3, *[0.14] * 5),
        figures_from=1,
        marked=(len(grid) - 3, 3),
        spare=1,
    )


def _a_share(one: Valued, today: Today) -> str:
    return show(Decimal(f"{one.value:.2f}"), f"{today.unit}_per_share")


def _times(multiple: float | None) -> str:
    return "–" if multiple is None else f"{multiple:,.1f}x"


def _percent(rate: float | None) -> str:
    return "–" if rate is None else f"{rate:.1f}%".replace("-", "−")


def _lowered(name: str) -> str:
    return name.replace("Price", "price")
