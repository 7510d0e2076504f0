"""Ordered lists of named rules. Each rule carries an example, which the tests run."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

Given = TypeVar("Given")
Made = TypeVar("Made")


@dataclass
class Rule(Generic[Given, Made]):
    apply: Callable[[Given], Made | None]
    """Gives None where the rule does not fit. Its name is the rule's."""
    example: str
    formula: str | None
    """What the example is read as. None if the rule refuses it."""
    claim: str = ""
    """The claim that the example is a falsifier of, if it is one."""


ALL_RULES: list[Rule[Any, Any]] = []


class Rules(Generic[Given, Made]):
    """Tried in the order in which they are written. The first that fits decides."""

    def __init__(self) -> None:
        self._rules: list[Rule[Given, Made]] = []

    def rule(
        self, example: str, formula: str | None, claim: str = ""
    ) -> Callable[[Callable[[Given], Made | None]], None]:
        def add(apply: Callable[[Given], Made | None]) -> None:
            self._rules.append(Rule(apply, example, formula, claim))
            ALL_RULES.append(self._rules[-1])

        return add

    def first(self, given: Given) -> Made | None:
        for rule in self._rules:
            if (made := rule.apply(given)) is not None:
                return made
        return None
