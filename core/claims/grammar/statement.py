"""A clause whose subject is known: what the three kinds of predicate have in common."""

from dataclasses import dataclass
from decimal import Decimal

from core.claims.grammar.slots import Said, Slots
from core.claims.grammar.subjects import Subject
from core.claims.grammar.tokens import Kind, Token
from core.claims.grammar.topic import Topic
from core.formulas import tree
from core.formulas.tree import Call, Comparison, Node, Number

_UPWARD = (Kind.GROW, Kind.UP, Kind.RISE, Kind.ACCELERATE)
_DOWNWARD = (Kind.DOWN, Kind.FALL, Kind.DECLINE, Kind.SLOW)


@dataclass(frozen=True)
class Statement:
    slots: Slots
    subject: Subject
    lean: Topic | None
    """What the claim said of the same subject."""
    is_falsifier: bool

    @property
    def amount(self) -> Token:
        assert self.slots.amount
        return self.slots.amount

    @property
    def number(self) -> Number:
        assert self.amount.number
        return self.amount.number

    @property
    def good(self) -> int:
        """1 if more of the subject is better, −1 if less."""
        return -1 if self.subject.is_adverse else 1

    @property
    def sign(self) -> int:
        """Which way the subject is said to move. 0 if that is not said."""
        move = self.slots.move_kind
        if move in (Kind.BETTER, Kind.WORSE):
            return self.good if move is Kind.BETTER else -self.good
        return 1 if move in _UPWARD else -1 if move in _DOWNWARD else 0

    @property
    def toward(self) -> int:
        """Whether a bare number is a floor (1) or a ceiling (−1). A falsifier opposes its claim."""
        hoped = self.lean.toward if self.lean and self.lean.toward else self.good
        return -hoped if self.is_falsifier != self.slots.is_negated else hoped

    @property
    def basis(self) -> str | None:
        return self.slots.basis or (self.lean.basis if self.lean else None)

    def growth(self, node: Node | None = None) -> Node:
        """In percent, or in points for what is itself a percentage. Comps are already a growth."""
        if node is None and self.subject.kind == "rate":
            return self.subject.node
        if node is None and self.subject.kind in ("percent", "ratio"):
            return self.change()
        return Call("growth", (node or self.subject.node,), self._option)

    def change(self, node: Node | None = None) -> Node:
        return Call("change", (node or self.subject.node,), self._option)

    def acceleration(self) -> Node:
        """The growth rate against the one before it."""
        node = self.subject.node
        rate = node if self.subject.kind == "rate" else Call("growth", (node,))
        on_last_year = self.slots.basis == "yoy" and Said.THAN_BEFORE in self.slots.said
        return Call("change", (rate,), None if on_last_year else "qoq")

    def against_zero(self, operator: str, figure: Node) -> Node:
        """More of a loss is less of the figure that it names."""
        is_growth = isinstance(figure, Call) and figure.function == "growth"
        unit = "percent" if is_growth or figure == self.growth() == self.subject.node else None
        operator = tree.MIRRORED[operator] if self.subject.loss else operator
        return Comparison(operator, figure, Number(Decimal(0), unit))

    @property
    def _option(self) -> str | None:
        return None if self.basis == "yoy" else self.basis
