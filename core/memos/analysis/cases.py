"""What the user's own growth, margin and multiple come to, a share."""

from collections.abc import Mapping
from contextlib import suppress

from core.figures.undecided import Undecided
from core.filings.citation import Citation
from core.formulas.parser import parse
from core.history.series import History
from core.memos.analysis.measure import measure_newest
from core.memos.memo import Basis, Case
from core.record import Record

MARGINS = {
    Basis.NET: "net margin",
    Basis.OPERATING: "operating margin",
    Basis.EBITDA: "EBITDA margin",
    Basis.CASH: "FCF margin",
}
MULTIPLES = dict.fromkeys(Basis, "P/E") | {
    Basis.EBITDA: "EV to EBITDA",
    Basis.CASH: "Price to free cash flow",
}
_PROFITS = {
    Basis.NET: "net_income",
    Basis.OPERATING: "operating_income",
    Basis.EBITDA: "ebitda",
    Basis.CASH: "free_cash_flow",
}
_GROWTH_STEPS = (-10, -5, 0, 5, 10)
_MULTIPLE_STEPS = (0.6, 0.8, 1, 1.2, 1.4)


class Today(Record):
    """The last twelve months, from which every case starts."""

    revenue: float
    unit: str
    period: str
    shares: float
    growth: float | None
    margins: dict[Basis, float]
    multiples: dict[str, float]
    tax_rate: float | None
    net_debt: float | None
    citations: tuple[Citation, ...]


class Valued(Record):
    case: Case
    """With today's figure for whatever the user left out."""
    assumed: tuple[str, ...] = ()
    """Which of its fields those are."""
    revenue: float
    profit: float
    """After tax, unless it is EBITDA."""
    value: float
    """A share, at the horizon."""


def today_in(history: History, multiples: Mapping[str, float]) -> Today | None:
    cited: list[Citation] = []

    def amount(formula: str) -> float | None:
        with suppress(Undecided, ArithmeticError):
            found = measure_newest(parse(formula), history)
            if found.figure.period_end >= revenue.figure.period_end or "shares" in formula:
                cited.extend(found.citations)
                return float(found.figure.value)
        return None

    try:
        revenue = measure_newest(parse("ttm(revenue)"), history)
    except (Undecided, ArithmeticError):
        return None
    sales, shares = float(revenue.figure.value), amount("diluted_shares")
    if not shares or sales <= 0:
        return None
    profits = {basis: amount(f"ttm({key})") for basis, key in _PROFITS.items()}
    tax, pretax = amount("ttm(income_tax)"), amount("ttm(pretax_income)")
    return Today(
        revenue=sales,
        unit=revenue.figure.unit,
        period=revenue.figure.period_label,
        shares=shares,
        growth=amount("growth(ttm(revenue))"),
        margins={basis: 100 * one / sales for basis, one in profits.items() if one is not None},
        multiples=dict(multiples),
        tax_rate=100 * tax / pretax if tax is not None and pretax and 0 <= tax < pretax else None,
        net_debt=amount("net_debt"),
        citations=tuple(dict.fromkeys((*revenue.citations, *cited))),
    )


def valued(case: Case, today: Today, months: int, notes: list[str]) -> Valued | None:
    """None, with a note, if it cannot be worked out."""
    now = {
        "growth": today.growth,
        "margin": today.margins.get(case.basis),
        "multiple": today.multiples.get(MULTIPLES[case.basis]),
    }
    assumed = {name: value for name, value in now.items() if getattr(case, name) is None}
    case = case.but(**assumed)
    needs = {
        Basis.OPERATING: ("a tax rate", today.tax_rate),
        Basis.EBITDA: ("net debt", today.net_debt),
    }
    what, given = needs.get(case.basis, ("", 0))
    if case.growth is None or case.margin is None or case.multiple is None or given is None:
        what = next((f"a {name}" for name, value in assumed.items() if value is None), what)
        notes.append(
            f"The {case.name} case needs {what}, which the data at hand does not give. "
            "Give it as a growth, a net margin and a P/E."
        )
        return None
    revenue = today.revenue * (1 + case.growth / 100) ** (months / 12)
    profit = revenue * case.margin / 100 * (1 - given / 100 if case.basis is Basis.OPERATING else 1)
    equity = profit * case.multiple - (given if case.basis is Basis.EBITDA else 0)
    if profit <= 0:
        notes.append(
            f"The {case.name} case has no profit, and a multiple of a loss has no meaning."
        )
        return None
    value = max(equity, 0) / today.shares
    return Valued(case=case, assumed=tuple(assumed), revenue=revenue, profit=profit, value=value)


def sensitivity(middle: Valued, today: Today, months: int) -> tuple[tuple[Valued, ...], ...]:
    case = middle.case
    assert case.growth is not None and case.multiple is not None
    # A slow grower is moved by points, and a fast one by more.
    stretch = 1 if abs(case.growth) >= 15 else 0.4
    growths = [case.growth + stretch * step for step in _GROWTH_STEPS]
    multiples = [
        round(case.multiple * step, 1) if step != 1 else case.multiple for step in _MULTIPLE_STEPS
    ]
    rows = (
        (valued(case.but(growth=growth, multiple=one), today, months, []) for one in multiples)
        for growth in growths
        if growth > -100
    )
    return tuple(tuple(filter(None, row)) for row in rows)
