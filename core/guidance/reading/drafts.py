"""From a name and a printed range to a guide, if the two agree on what is measured."""

from dataclasses import dataclass, replace
from decimal import Decimal

from core.filings.citation import Citation
from core.filings.words.amounts import scaled
from core.filings.words.measures import Measure, measures
from core.guidance.guide import Change, Guide, Movement, Range, change_between
from core.guidance.reading.names import Name
from core.guidance.reading.periods import NOT_GUIDED, SEVERAL
from core.guidance.reading.ranges import Printed
from core.text.units import CURRENCY_SIGNS, kind_of
from core.vocabulary.measures import MEASURES

_LEAST_MONEY = 10_000  # A smaller amount has lost its scale.
_WIDEST = 500  # Ends that are further apart than this many times have different scales.


@dataclass(frozen=True, slots=True)
class Draft:
    name: Name
    printed: Printed
    period: str | None
    prior: Printed | None = None
    change: Change | None = None
    """As the words have it."""
    scale: int | None = None
    """That of its table, for amounts of money."""
    currency: str | None = None
    """That of its table."""

    def guide(self, citation: Citation, dollar: str) -> Guide | None:
        name = self._settled_name()
        unit = self._unit(name, self.printed, dollar)
        if unit is None or self.period in (NOT_GUIDED, SEVERAL):
            return None
        now = self._range(self.printed, unit)
        if not _is_believable(now, unit):
            return None
        prior = self._prior(name, unit, dollar)
        guide = Guide(
            measure=name.key,
            label=name.label,
            part=name.part,
            basis=name.basis,
            movement=self._movement(name),
            period=self.period,
            range=now,
            unit=unit,
            prior=prior,
            change=change_between(prior, now) if prior else self.change,
            citations=(citation,),
        )
        if self.change is Change.WITHDRAWN:  # Its numbers are those that no longer hold.
            return guide.but(range=Range(), unit=None, prior=None, change=self.change)
        return guide

    @property
    def _moves(self) -> bool:
        return self.name.moves or self.printed.moves

    def _settled_name(self) -> Name:
        """The figure tells what a loose name means: "earnings of $2.10" are per share."""
        name, printed = self.name, self.printed
        if name.key == "gross_margin" and printed.sign:
            return replace(name, measure=MEASURES["gross_profit"])
        if name.key == "earnings" and printed.sign:
            key = "eps" if printed.may_be_per_share and not self.scale else "net_income"
            return replace(name, measure=MEASURES[key])
        is_rate = printed.unit == "points" or (printed.unit == "percent" and not self._moves)
        if is_rate and name.key in ("gross_profit", "sga", "operating_expenses"):
            is_plain = printed.unit == "points" or name.key == "gross_profit"
            return name.as_share_of_revenue() if is_plain else name
        return name

    def _unit(self, name: Name, printed: Printed, dollar: str) -> str | None:
        kind = name.measure.kind if name.measure else _kind_of_own(name, printed)
        if printed.unit:
            return self._relative_unit(name, printed, kind)
        if self._moves:
            return None  # "Up $50 million" is neither a level nor a rate.
        currency = CURRENCY_SIGNS.get(printed.sign) or self.currency or dollar
        if kind == "per_share":
            is_price = printed.sign or printed.first % 1 or printed.second % 1
            return f"{currency}_per_share" if printed.may_be_per_share and is_price else None
        if kind == "count":
            return None if printed.sign or printed.is_lone_number else "count"
        return (
            currency if kind == "money" and (printed.scale or self.scale or printed.sign) else None
        )

    def _relative_unit(self, name: Name, printed: Printed, kind: str) -> str | None:
        if printed.unit == "ratio":
            return "ratio" if kind == "ratio" else None
        if kind == "percent":
            if not self._moves:
                return "percent" if printed.unit == "percent" else None
            # "Margin up 1%" may mean a point or a hundredth.
            return "points" if printed.unit == "points" or not printed.second else None
        is_growth = self._moves or kind == "rate" or name.measure is None
        return "percent" if printed.unit == "percent" and is_growth else None

    def _movement(self, name: Name) -> Movement | None:
        if not self._moves or (name.measure and name.measure.kind == "rate"):
            return None
        return Movement.QOQ if name.sequential else Movement.YOY

    def _range(self, printed: Printed, unit: str) -> Range:
        if self.name.negative and not printed.moves:
            printed = printed.falling()
        is_money = kind_of(unit) == "money"
        scale = (self.scale or 0) if is_money and printed.scale is None else 0
        ends = [printed.first, printed.second]
        if is_money and self.name.key == "capex":
            ends = [abs(end) for end in ends]  # A reconciliation prints it as a deduction.
        low, high = sorted(_plain(scaled(end, scale)) for end in ends)
        return Range(
            low=None if printed.bound == "ceiling" else low,
            high=None if printed.bound == "floor" else high,
        )

    def _prior(self, name: Name, unit: str, dollar: str) -> Range | None:
        if self.prior is None or self._unit(name, self.prior, dollar) != unit:
            return None
        prior = self._range(self.prior, unit)
        return prior if _is_believable(prior, unit) else None


def _kind_of_own(name: Name, printed: Printed) -> str:
    said = measures(name.label)
    if printed.unit:
        return {"points": "percent", "ratio": "ratio"}.get(printed.unit, "money")
    if Measure.PER_SHARE in said:
        return "per_share"
    return "money" if printed.sign or Measure.MONEY in said else "count"


def _plain(value: Decimal) -> Decimal:
    """Without a sign on zero, or cents on millions."""
    return value.to_integral_value() + 0 if abs(value) >= _LEAST_MONEY or not value else value


def _is_believable(ends: Range, unit: str) -> bool:
    sizes = [abs(end) for end in (ends.low, ends.high) if end]
    if kind_of(unit) != "money" or not sizes:
        return True
    return min(sizes) >= _LEAST_MONEY and max(sizes) < _WIDEST * min(sizes)
