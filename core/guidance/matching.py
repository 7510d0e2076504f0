"""Which guides a formula's figure is about."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.filings.document import Document
from core.formulas import tree
from core.formulas.guidance import ANY
from core.formulas.periods import NamedPeriod, read_period
from core.formulas.tree import Call, Item, Node
from core.guidance.guide import Change, Guide, Movement
from core.guidance.read import guides_of
from core.guidance.record import Given, in_shares_of, recent
from core.vocabulary.measures import MEASURES
from core.vocabulary.names import telling, words

HEADLINES = (
    *("revenue", "eps", "comparable_sales", "operating_income", "ebitda", "net_income"),
    *("operating_margin", "ebitda_margin", "gross_margin", "free_cash_flow"),
)
"""What "guidance" means where a line names no figure. More of each is better."""
_VAGUE = {
    "earnings": ("eps", "net_income", "operating_income", "ebitda"),
    "margin": ("operating_margin", "gross_margin", "ebitda_margin"),
    "cash_flow": ("free_cash_flow", "operating_cash_flow"),
}
_ADJUSTED = frozenset({"adjusted", "core", "underlying", "normalized"})
_BASES = _ADJUSTED | {"gaap", "organic", "constantcurrency", "comparable", "operational"}


@dataclass(frozen=True)
class Wanted:
    item: Item
    movement: Movement | None = None
    period: NamedPeriod | None = None
    quarters: int | None = None
    """The length of its period, if it says."""

    @classmethod
    def of(cls, figure: Node) -> "Wanted":
        calls = {each.function: each for each in tree.walk(figure) if isinstance(each, Call)}
        move = calls.get("growth") or calls.get("change")
        period = read_period(calls["during"].option or "") if "during" in calls else None
        length = 4 if "year" in calls else 1 if "quarter" in calls else None
        return cls(
            next(iter(tree.items(figure)), Item(None)),
            (Movement.QOQ if move.option == "qoq" else Movement.YOY) if move else None,
            period,
            period.quarters if period else length,
        )

    @property
    def is_any(self) -> bool:
        return self.item == Item(None, ANY)

    @property
    def basis(self) -> frozenset[str]:
        return _BASES.intersection(words(self.item.name)) if self.item.measure else frozenset()

    @property
    def part(self) -> set[str]:
        """The words of its name that are not of its basis."""
        return set(telling(words(self.item.name))) - self.basis

    def among(self, guides: Sequence[Guide]) -> list[Guide]:
        """Those of its figure and period, on any basis that it allows."""
        found = [each for each in guides if self.is_in_period(each) and self._is_of_figure(each)]
        exact = [each for each in found if self.basis == frozenset(words(each.basis))]
        return exact or found

    def is_in_period(self, guide: Guide) -> bool:
        its = read_period(guide.period or "")
        if its is None:
            return self.quarters is None or is_blanket(guide)
        if self.period is None:
            return self.quarters in (None, its.quarters)
        is_its_year = self.period.year in (None, its.year)
        return is_its_year and (its.last_quarter, its.quarters) == (
            self.period.last_quarter,
            self.period.quarters,
        )

    def _is_of_figure(self, guide: Guide) -> bool:
        if self.is_any:
            return is_blanket(guide) or (guide.measure in HEADLINES and not guide.part)
        name = self.part
        if self.item.measure is None:
            if guide.measure == "revenue" and guide.part:
                return name == set(telling(words(guide.part)))
            return guide.measure is None and name == set(telling(words(guide.label)))
        is_its = guide.measure in _VAGUE.get(self.item.measure, (self.item.measure,))
        return is_its and name == set(telling(words(guide.part))) and self._is_on(guide)

    def _is_on(self, guide: Guide) -> bool:
        said, its = (_as_adjusted(each) for each in (self.basis, frozenset(words(guide.basis))))
        return said <= its

    def has_movement_of(self, guide: Guide) -> bool:
        measure = MEASURES.get(guide.measure or "")
        return self.movement == guide.movement or bool(measure and measure.kind == "rate")


def guide_beside(figure: Node, document: Document, earlier: Sequence[Document]) -> Guide | None:
    """The guide that stands for exactly this figure, basis and period, if there is one."""
    wanted = Wanted.of(figure)
    calls = {each.function for each in tree.walk(figure) if isinstance(each, Call)}
    if len(tree.items(figure)) > 1 or not calls <= {"during", *tree.MOVES}:
        return None
    for source in (document, *recent(document, earlier)):
        guides = guides_of(source)
        if any(is_blanket(each) and each.change is not Change.KEPT for each in guides):
            break
        for guide in wanted.among(guides):
            if wanted.has_movement_of(guide) and (wanted.basis or guide.basis == "gaap"):
                now = in_shares_of(document, Given(guide, source), None)
                return guide.but(range=now) if now and now.midpoint is not None else None
    return None


def prominence(guide: Guide) -> tuple[bool, int, bool, bool]:
    """For sorting: the whole company's first, and of those, the headline measures."""
    rank = (*HEADLINES, guide.measure).index(guide.measure)
    return bool(guide.part), rank, guide.movement is not None, guide.basis != "gaap"


def is_blanket(guide: Guide) -> bool:
    """Whether it is said of all guidance, with no figure: "withdraws its outlook"."""
    is_unnamed = set(words(guide.label)) <= {"guidance", "outlook", "forecast", "financial"}
    return guide.measure is None and is_unnamed and guide.change not in (None, Change.NEW)


def _as_adjusted(basis: frozenset[str]) -> frozenset[str]:
    return frozenset("adjusted" if word in _ADJUSTED else word for word in basis)
