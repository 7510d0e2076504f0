"""One clause as a condition: which figure it is about, and what it says of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from core.figures import tree
from core.figures.english.leaning import Topic, subject_of
from core.figures.english.lexer import Token
from core.figures.english.limits import Scale, around, limit
from core.figures.english.slots import Slots, fill
from core.figures.english.subjects import Subject, Unread, of_measure, read_subject, share_of
from core.figures.tree import Arithmetic, Call, Comparison, Item, Minus, Node, Number
from core.figures.words import NAMES, words

_SIGNS = {
    "grow": 1,
    "up": 1,
    "rise": 1,
    "accelerate": 1,
    "down": -1,
    "fall": -1,
    "decline": -1,
    "slow": -1,
}
_RACES = {"faster": ">", "slower": "<", "as_fast": ">=", "no_faster": "<="}
_RACES |= {"covers": ">=", "covered": "<=", "exceeds": ">"}
_STATES = {"positive": ">", "negative": "<", "profitable": ">", "unprofitable": "<"}
# How far "flat" may move: percent for an amount, points for a margin.
_FLAT, _ROUGHLY_FLAT = {"percent": "1", "points": "0.25"}, {"percent": "2", "points": "0.5"}
# No margin moves by this many points, so a larger number after a verb of motion is a level.
_LARGEST_MOVE = 8
_LARGEST_PER_SHARE = 10_000


@dataclass(frozen=True)
class Clause:
    test: Node
    topic: Topic
    cause: tuple[Token, ...]


def read_clause(tokens: Sequence[Token], lean: Topic | None, is_falsifier: bool) -> Clause:
    """`lean` is what the claim, or the clause before, was about. Raises Unread."""
    return _Reader(fill(tokens), lean, is_falsifier).read()


class _Reader:
    def __init__(self, slots: Slots, lean: Topic | None, is_falsifier: bool) -> None:
        self.slots, self.is_falsifier = slots, is_falsifier
        self.subject, self.lean = subject_of(slots, lean)
        self.number = slots.amount.number if slots.amount else None
        self.unit = self.number.unit if self.number else None
        if self.number and abs(self.number.value) > _LARGEST_PER_SHARE:
            self.subject = self.subject.in_total()
        self.good = -1 if self.subject.is_adverse else 1
        self.basis = slots.basis or (self.lean.basis if self.lean else None)
        self.base = self.subject

    def read(self) -> Clause:
        slots = self.slots
        self._take_share()
        is_race = slots.race or read_subject(slots.other)
        test = self._race() if is_race else self._amount() if slots.amount else self._direction()
        if "no" in slots.said and (self.subject.name or not self.subject.measure):
            raise Unread
        if slots.said & {"not", "no"}:
            test = tree.negate(test)
        figure = tree.judged(test)
        moves = any(
            isinstance(n, Call) and n.function in ("growth", "change") for n in tree.walk(figure)
        )
        length = (
            None if slots.length == "yearly" and (moves or self.unit == "percent") else slots.length
        )
        period = slots.period
        if self.lean and not (length or period):
            length, period = self.lean.length, self.lean.period
        topic = Topic(self.base, figure, self.basis, length, period)
        test = _in_period(test, length, period, self.subject)
        if slots.streak:
            if not 2 <= slots.streak <= 12:
                raise Unread
            test = Call("consecutive", (test,), str(slots.streak))
        return Clause(test, topic, tuple(slots.cause))

    def _take_share(self) -> None:
        slots, subject = self.slots, self.subject
        whole = read_subject(slots.whole)
        if subject.measure and subject.measure.key == "largest_customer":
            return
        if whole and self.unit == "ratio":
            base = Call("ttm", (whole.node,)) if whole.node == Item("ebitda") else whole.node
            self.subject = replace(subject, node=Arithmetic("/", subject.node, base))
        elif whole and subject.kind != "percent":
            self.subject = share_of(subject, whole)
        elif whole and subject.measure and subject.measure.key == "fcf_conversion":
            self.subject = share_of(of_measure("free_cash_flow"), whole)
        elif (
            not whole
            and subject.measure
            and subject.measure.cost
            and subject.kind == "money"
            and (self.unit == "points" or "leverage" in slots.said)
        ):
            if not (slots.growth or slots.race):
                self.subject = share_of(subject, of_measure("revenue"))
        elif whole and whole.node != Item("revenue"):
            raise Unread
        elif (
            "share" in slots.said
            and subject.kind != "percent"
            and self.unit in (None, "percent", "points")
        ):
            if subject.measure and subject.measure.statement == "balance":
                raise Unread
            self.subject = share_of(
                subject, Subject(Item(None, "")) if subject.name else of_measure("revenue")
            )

    def _change(self, function: str = "growth", node: Node | None = None) -> Node:
        if self.subject.kind == "rate" and function == "growth":
            return node or self.subject.node
        function = (
            "change" if self.subject.kind in ("percent", "ratio") and node is None else function
        )
        return Call(
            function, (node or self.subject.node,), None if self.basis == "yoy" else self.basis
        )

    def _sign(self) -> int:
        kind = self.slots.move.kind if self.slots.move else ""
        return _SIGNS.get(kind) or {"better": self.good, "worse": -self.good}.get(kind, 0)

    def _zero(self, operator: str, figure: Node) -> Node:
        """A figure against zero. More of a loss is less of the figure that it names."""
        operator = tree.MIRRORED[operator] if self.subject.loss else operator
        is_growth = isinstance(figure, Call) and figure.function == "growth"
        unit = "percent" if is_growth or self.subject.kind == "rate" else None
        return Comparison(operator, figure, Number(Decimal(0), unit))

    def _race(self) -> Node:
        slots, subject = self.slots, self.subject
        other = read_subject(slots.other)
        if other is None or slots.state or subject.loss or other.loss or self._sign() < 0:
            raise Unread
        if slots.race not in ("faster", "slower", "as_fast", "no_faster") and not slots.growth:
            subject, other = subject.in_total(), other.in_total()
        if other.node == Item(None, "interest"):
            other = of_measure("interest_expense")
        if other.measure is None and subject.measure and (subject.name or not other.name):
            other = of_measure(subject.measure.key, other.name)
        elif (
            subject.measure is None
            and other.measure
            and other.name
            and other.measure.key != "revenue"
        ):
            subject = of_measure(other.measure.key, subject.name)
        elif subject.name and other.measure and not (other.name or other.whole):
            if (
                subject.measure
                and other.measure is not subject.measure
                and subject.measure.statement == "income"
            ):
                if subject.measure.key != "total_expenses":
                    other = other.named(subject.name)
        if other.node == subject.node or other.node == Item(None, ""):
            raise Unread
        if slots.race:
            operator = _RACES[slots.race]
        else:
            found = limit(subject.node, replace(slots, amount=_ONE), Scale(self.good, 0))
            operator = found.operator if isinstance(found, Comparison) else ""
        left, right = subject.node, other.node
        of_growth = slots.race in ("faster", "slower", "as_fast", "no_faster") or slots.growth
        if of_growth or slots.move and slots.move.kind == "grow":
            left, right = (
                self._change(node=left),
                Call("growth", (right,), None if self.basis == "yoy" else self.basis),
            )
        elif slots.move and (slots.basis or (slots.bound and slots.bound.kind in ("more", "less"))):
            left, right = self._change(node=left), self._change(node=right)
        elif "their growth" in slots.said or slots.basis:
            raise Unread
        if slots.amount is None:
            return Comparison(operator, left, right)
        if slots.race is None:
            raise Unread
        if operator in ("<", "<="):
            left, right = right, left
        if self.unit == "ratio":
            return limit(Arithmetic("/", left, right), slots, Scale(1, 1))
        gap = limit(left, slots, Scale(1, 1))
        if not isinstance(gap, Comparison) or (
            self.unit == "percent" and not isinstance(left, Call)
        ):
            raise Unread
        return replace(gap, right=Arithmetic("+", right, gap.right))

    def _direction(self) -> Node:
        slots, subject, sign = self.slots, self.subject, self._sign()
        move = slots.move.kind if slots.move else None
        if "of the decline" in slots.said or (
            slots.past and slots.period is None and slots.basis is None and not subject.measure
        ):
            raise Unread
        if slots.state:
            return self._state()
        if slots.bound:
            if not slots.basis:
                raise Unread
            found = limit(subject.node, replace(slots, amount=_ONE), Scale(self.good, 0))
            assert isinstance(found, Comparison)
            return self._zero(found.operator, self._change("change" if subject.loss else "growth"))
        if move in ("accelerate", "slow") or (slots.growth and move):
            rate = subject.node if subject.kind == "rate" else Call("growth", (subject.node,))
            basis = None if slots.basis == "yoy" and slots.length == "year" else "qoq"
            return self._zero(">" if sign > 0 else "<", Call("change", (rate,), basis))
        if slots.growth:
            sign = 1
        if sign:
            is_vague = move in ("better", "worse")
            as_change = subject.loss or (
                is_vague
                and (subject.kind == "rate" or bool(subject.measure and subject.measure.loss))
            )
            return self._zero(
                ">" if sign > 0 else "<", self._change("change" if as_change else "growth")
            )
        if subject.loss:
            return self._zero(">", subject.node)
        if subject.node == Item("net_cash") or subject.node == Item("net_debt"):
            return self._zero(">", subject.node)
        if "hold" in slots.said and subject.measure and (slots.basis or subject.kind == "percent"):
            return self._zero(">=" if self.good > 0 else "<=", self._change())
        raise Unread

    def _state(self) -> Node:
        slots, subject, state = self.slots, self.subject, str(self.slots.state)
        bound = slots.bound.kind if slots.bound else ""
        if state in ("profitable", "unprofitable", "breakeven"):
            if subject.measure is None:
                self.base = self.subject = subject = of_measure("earnings", subject.name)
            if (
                slots.growth
                or slots.basis
                or not (
                    subject.kind == "percent"
                    or subject.measure
                    and (subject.measure.loss or subject.measure.key == "ebitda")
                )
            ):
                raise Unread
            if state == "breakeven":
                below = bound in ("below", "under", "less", "worse_than")
                return Comparison("<" if below else ">=", subject.node, Number(Decimal(0)))
            return Comparison(_STATES[state], subject.node, Number(Decimal(0)))
        if state in _STATES:
            is_level = not (slots.growth or slots.basis) and not _never_negative(subject)
            return self._zero(_STATES[state], subject.node if is_level else self._change())
        figure = self._change("change" if subject.loss else "growth")
        upward = {"at_least": 1, "or_more": 1, "at_most": -1, "or_less": -1}.get(bound, 0)
        upward += self.good * {"or_better": 1, "no_worse": 1, "or_worse": -1, "no_better": -1}.get(
            bound, 0
        )
        upward = {"flat_up": 1, "stall": -1}.get(state, upward or self._sign())
        if not upward and bound:
            raise Unread
        if state == "steady" and not (upward or subject.measure or subject.name[:1].isupper()):
            raise Unread
        if upward:
            return self._zero(">=" if upward > 0 else "<=", figure)
        unit = "points" if subject.kind == "percent" else "percent"
        width = Decimal(
            (_ROUGHLY_FLAT if "about" in slots.said or state == "steady" else _FLAT)[unit]
        )
        if not self.is_falsifier and (state == "steady" or "hold" in slots.said):
            return Comparison(
                ">=" if self.good > 0 else "<=", figure, Number(-width * self.good, unit)
            )
        return around(figure, Number(Decimal(0), unit), width)

    def _amount(self) -> Node:
        slots, subject, sign = self.slots, self.subject, self._sign()
        assert self.number is not None and slots.amount is not None
        move = slots.move.kind if slots.move else None
        if slots.state and not (slots.state in ("positive", "steady", "profitable") and not move):
            raise Unread
        want = -self.good if self.is_falsifier else self.good
        if move in ("accelerate", "slow") or (slots.growth and move not in ("rise", "decline")):
            if self.unit == "points" and move:
                figure: Node = Call(
                    "change", (self._change(),), None if slots.basis == "yoy" else "qoq"
                )
                return self._size(figure, sign, want)
            if self.unit not in ("percent", "points", None):
                return self._size(self._change("change"), 1, want)
            return limit(self._change(), slots, Scale(self.good, sign or want, is_growth=True))
        if self._is_size():
            sign = sign or (-1 if self.number.value < 0 and slots.bound is None else 0)
            is_relative = self.unit == "percent" and subject.kind != "percent"
            if is_relative and subject.loss:
                return self._size(self._change(node=Minus(subject.node)), sign, want)
            if self.unit == "ratio" and subject.kind != "ratio":
                raise Unread
            figure = self._change(node=subject.node) if is_relative else self._change("change")
            if subject.kind is None and self.unit == "points":
                figure = self._change("change")
            return self._size(figure, -sign if subject.loss else sign, want)
        figure = self._level()
        found = limit(figure, slots, Scale(self.good, sign or want))
        return _mirrored(found) if subject.loss and self.number.value > 0 else found

    def _size(self, figure: Node, sign: int, want: int) -> Node:
        """A move by so much. A fall is bounded by its size, so "more than" is further down."""
        slots = self.slots
        if sign >= 0:
            # "Opex grows 5%" could be a floor or a ceiling.
            is_clear = (
                self.is_falsifier or self.good > 0 or slots.amount and slots.amount.kind == "band"
            )
            return limit(figure, slots, Scale(self.good, want if is_clear else 0, is_growth=True))
        assert slots.amount is not None and self.number is not None
        size = replace(slots.amount, number=replace(self.number, value=abs(self.number.value)))
        is_clear = self.is_falsifier or self.good < 0 or slots.amount.kind == "band"
        scale = Scale(-self.good, -want if is_clear else 0, is_growth=True)
        return _mirrored(limit(figure, replace(slots, amount=size), scale))

    def _is_size(self) -> bool:
        """Whether the amount is how far the subject moves, rather than where it is."""
        slots, kind, sign = self.slots, self.subject.kind, self._sign()
        assert slots.amount is not None and self.number is not None
        move = slots.move.kind if slots.move else None
        bound = slots.bound.kind if slots.bound else None
        signed = slots.amount.text[:1] in ("+", "-")
        if move in ("rise", "decline") or (move and "by" in slots.said):
            return True
        if self.unit == "points":
            is_level = "to" in slots.said or (move == "fall" and bound in ("below", "under"))
            is_level = is_level or (move == "up" and bound == "above")
            return not is_level and bool(move or signed or slots.basis)
        if move is None:
            if kind == "rate" or slots.whole:
                return False
            is_change = slots.amount.text[0] == "+" or slots.basis
            return (
                bool(is_change and (kind != "percent" or signed))
                if slots.amount.text
                else bool(slots.basis)
            )
        if "to" in slots.said or slots.whole:
            return False
        if self.unit == "percent" and kind not in ("percent", "ratio") and move == "grow":
            return True
        if bound in ("above", "below", "breach"):
            return False
        is_aligned = (bound == "over" and sign > 0) or (bound == "under" and sign < 0)
        if is_aligned and kind == "percent":
            return (
                abs(self.number.value) < _LARGEST_MOVE
                and move != "fall"
                and bool(slots.basis or slots.move and slots.move.text in ("up", "down"))
            )
        if is_aligned and self.unit != "percent":
            return bool(slots.basis) or bool(
                slots.move and slots.move.text.lower() in ("up", "down")
            )
        if kind == "percent" and abs(self.number.value) >= _LARGEST_MOVE:
            raise Unread
        return not (is_aligned and move == "fall")

    def _level(self) -> Node:
        """The figure that a bare level is of. An amount of money is never a percentage."""
        subject, lean = self.subject, self.lean
        if self.unit not in ("percent", "points") or subject.kind in ("percent", "rate", "ratio"):
            return subject.node
        if (
            lean
            and lean.figure != lean.subject.node
            and tree.items(lean.figure)[:1] == tree.items(subject.node)[:1]
        ):
            return lean.figure
        if self.slots.basis or NAMES.qualifiers & set(words(subject.name)) - {"adjusted", "core"}:
            return self._change()
        if subject.measure is None:
            return subject.node
        if subject.measure.key == "largest_customer":
            return subject.node
        if (
            subject.measure.cost
            and subject.measure.statement in ("income", "cash")
            and subject.is_adverse
        ):
            return share_of(subject, of_measure("revenue")).node
        raise Unread


_ONE = Token("amount", "1", number=Number(Decimal(1)))


def _never_negative(subject: Subject) -> bool:
    """ "Revenue turns negative" can only be about its growth."""
    is_revenue = subject.measure is not None and subject.measure.key == "revenue"
    return is_revenue or (
        subject.measure is None and not set(words(subject.name)) & {"net", "flow", "cash"}
    )


def _mirrored(test: Node) -> Node:
    """The same limits on the figure's negative."""

    def negative(node: Node) -> Node:
        return (
            replace(node, value=-node.value if node.value else node.value)
            if isinstance(node, Number)
            else node
        )

    if isinstance(test, Comparison):
        return Comparison(tree.MIRRORED[test.operator], test.left, negative(test.right))
    assert isinstance(test, Call)
    figure, low, high = test.arguments
    return Call("between", (figure, negative(high), negative(low)))


def _in_period(test: Node, length: str | None, period: str | None, subject: Subject) -> Node:
    if not (length or period):
        return test
    is_balance = subject.measure is not None and subject.measure.statement == "balance"

    def place(node: Node) -> Node | None:
        if tree.is_condition(node):
            return None
        if isinstance(node, Number):
            return node
        if period:
            return Call("during", (node,), period)
        if (
            is_balance
            and length == "ytd"
            and isinstance(node, Call)
            and node.function in ("growth", "change")
        ):
            return replace(node, option="ytd")
        return Call("year" if length == "yearly" else str(length), (node,))

    return tree.rewrite(test, place)
