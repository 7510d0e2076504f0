"""Conditions joined by "and" and "or", in three values: true, false, and not known."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from core.figures.undecided import Undecided
from core.formulas.tree import Logic, Node

_T = TypeVar("_T")


def try_sides(node: Logic, test: Callable[[Node], _T]) -> list[_T | Undecided]:
    """Each side's result, or why it has none."""
    results: list[_T | Undecided] = []
    for side in (node.left, node.right):
        try:
            results.append(test(side))
        except Undecided as failure:
            results.append(failure)
    return results


def deciding(node: Logic, results: Sequence[_T | Undecided], holds: Callable[[_T], bool]) -> _T:
    """One side can settle it though the other cannot be tested. Raises Undecided if none does."""
    known = [each for each in results if not isinstance(each, Undecided)]
    if settling := [each for each in known if holds(each) == (node.operator == "or")]:
        return settling[0]
    if failures := [each for each in results if isinstance(each, Undecided)]:
        raise failures[0]
    return known[0]
