"""Which lines of a thesis a what-if reaches: by their words, their measures, or by counting."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from core.beliefs.exposure import Effect, Exposed
from core.beliefs.moves import Move, is_borne, moves_in, spoken_of
from core.figures.checks import run_on
from core.figures.figure import Check
from core.figures.latest import on_latest
from core.figures.outcomes import comparisons, outcome_of
from core.figures.shock import Shock, Shocked
from core.figures.undecided import Undecided
from core.formulas import tree
from core.formulas.parser import parse
from core.formulas.tree import Node, Not, Number
from core.history.series import History
from core.text.display import show_rounded
from core.theses.holding import Holding
from core.theses.thesis import Claim
from core.verdicts.arithmetic import judge_by_arithmetic
from core.vocabulary.drivers import drivers
from core.vocabulary.measures import MEASURES

_TRIED = 4
_SIDES = {">": 1, ">=": 1, "<": -1, "<=": -1}


@dataclass(frozen=True)
class Line:
    """A claim, one of its falsifiers or a trigger, with its latest test."""

    holding: Holding
    claim: Claim
    place: int | None
    text: str
    check: Check | None
    history: History
    """From the report that the check is on."""

    @property
    def kind(self) -> str:
        return (
            "falsifier" if self.place is not None and not self.claim.is_trigger else self.claim.noun
        )

    def exposed(self, effect: Effect, through: str | None = None) -> Exposed:
        found = Exposed(
            thesis=self.holding.id,
            ticker=self.holding.ticker,
            line=self.claim.id,
            kind=self.kind,
            text=self.text,
            effect=effect,
            through=through,
        )
        if self.check is None:
            return found
        check, is_broken = self.check, self.check.is_broken
        return found.but(now=check.figure, bound=check.bound, is_broken=is_broken, **_room(check))


def lines_of(holding: Holding, history: History, *, by_part: bool = False) -> Iterator[Line]:
    """Each tested on the newest report that settles it, unless its period is past. It opens files.

    With `by_part`, that is a filing, since the SEC's data has no segments.
    """
    reports = _to_try(history, by_part=by_part)
    for claim in holding.thesis.lines:
        watches = holding.head.watches_of(claim)
        tested = claim.with_tests(tuple(one.test for one in watches)) if watches else claim
        found: dict[int | None, tuple[Check, History]] = {}
        for since in (history[n:] for n in reports if len(found) < len(claim.places)):
            for check in judge_by_arithmetic(tested, since[0], since.earlier).checks:
                found.setdefault(check.falsifier, (check, since))
        for text, place in zip(claim.texts, claim.places, strict=True):
            line = Line(holding, claim, place, text, *found.get(place, (None, history)))
            if not (line.check and "during(" in line.check.test):
                yield line


def _to_try(history: History, *, by_part: bool) -> list[int]:
    ledgers = ((n, one.ledger) for n, one in enumerate(history.reports))
    usable = (
        n for n, one in ledgers if one and one.of("revenue") and not (by_part and one.is_data)
    )
    reports = list(islice(usable, _TRIED))
    # The SEC's data may have run on for a year, and it lacks many a line that a filing has.
    filed = (n for n, one in enumerate(history.reports) if one.ledger and not one.ledger.is_data)
    return list(dict.fromkeys([*reports, *islice(filed, 1)]))


def named_by(text: str, moves: Sequence[Move]) -> list[tuple[Move, Move]]:
    """Each of the question's drivers that a line names, with the line's own move of it."""
    moved = [(a, b) for a in moves for b in moves_in(text) if a.is_of(b)]
    return moved or [(one, own) for one in moves if (own := spoken_of(one, text))]


def by_direction(line: Line, moves: Sequence[Move], measures: dict[str, int]) -> Exposed | None:
    """`measures` has the way in which the question's drivers push each of the company's."""
    wrong_if = line.place is not None
    if line.check:
        for key, side in _sides(parse(line.check.test)):
            if push := measures.get(key):
                is_bad = (push == side) == wrong_if
                return line.exposed(Effect.AGAINST if is_bad else Effect.FOR, MEASURES[key].name)
    named = named_by(line.text, moves)
    for asked, own in named:
        if asked.direction and own.direction and not (own.is_a_condition and not wrong_if):
            # A claim that only names a bad thing, as "Tariffs are absorbed" does, fears its rise.
            is_feared = wrong_if or not own.is_said or (is_borne(line.text) and not is_own(own))
            wanted = -own.direction if is_feared else own.direction
            return line.exposed(Effect.FOR if asked.direction == wanted else Effect.AGAINST)
    if named:
        return line.exposed(Effect.TOUCHED)
    for own in moves_in(line.text):
        if own.is_said and (push := measures.get(own.driver)):
            is_bad = (push == own.direction) == wrong_if
            return line.exposed(Effect.AGAINST if is_bad else Effect.FOR, own.name)
    return None


def of_the_company(moves: Sequence[Move]) -> list[Move]:
    """Without what is someone else's: in "hyperscalers cut capex", the capex is theirs."""
    outside = [drivers()[m.driver] for m in moves if m.is_known and not is_own(m)]
    return [m for m in moves if not (is_own(m) and any(m.driver in one.related for one in outside))]


def is_own(move: Move) -> bool:
    """Whether each company has its own, as it has a margin."""
    return move.is_known and drivers()[move.driver].own


def pushes(moves: Sequence[Move]) -> dict[str, int]:
    """Which way the drivers push each measure. One that they push both ways is left out."""
    each = [
        (key, sign * move.direction)
        for move in moves
        if move.is_known and move.direction
        for key, sign in drivers()[move.driver].moves.items()
    ]
    return {key: sign for key, sign in each if (key, -sign) not in each}


def by_counting(line: Line, shocks: Sequence[Shock]) -> Exposed | None:
    """None if the shocks leave its figure alone. Raises Undecided if that cannot be told."""
    check, history = line.check, line.history
    if check is None or (ledger := history.reports[0].ledger) is None:
        return None
    written = parse(check.test)
    test = tree.without(tree.without(written, "consecutive"), "occurs")
    try:
        span = on_latest(test, ledger, history.earlier, lambda e, at: outcome_of(test, e, at))[2]
    except Undecided:
        return None  # It is of a guide, an event or a price.
    then = run_on(test, Shocked(ledger, history.earlier, shocks), span, check.falsifier).check
    if math.isclose(then.figure.value, check.figure.value) and then.is_broken == check.is_broken:
        return None
    effect = Effect.HOLDS
    if then.is_broken:
        effect = Effect.AGAINST if check.is_broken else Effect.TRIPS
    figure, sign = then.figure, "+" * then.figure.shown.startswith("+")
    figure = figure.but(shown=sign + show_rounded(figure.value, figure.unit)).beside(then.threshold)
    bound = check.bound if test != written else then.bound
    found = line.exposed(effect).but(then=figure, bound=bound, must_last=test != written)
    return found.but(**_room(then), is_broken=effect is Effect.AGAINST)


def _room(check: Check) -> dict[str, object]:
    return dict(zip(("room", "nearness"), check.distance, strict=True))


def _sides(test: Node, sign: int = 1) -> Iterator[tuple[str, int]]:
    """Each measure that a test holds against a threshold, and which way it must be to pass."""
    if isinstance(test, Not):
        yield from _sides(test.operand, -sign)
        return
    for one in comparisons(test):
        items = tree.items(one.left)
        if isinstance(one.right, Number) and len(items) == 1 and items[0].measure:
            yield items[0].measure, sign * _SIDES.get(one.operator, 0)
