"""A claim's lines, each tested on the newest document of a history that gives its figure."""

from contextlib import suppress

from core.figures.figure import Check
from core.figures.undecided import Missing
from core.history.series import History
from core.theses.thesis import Claim
from core.verdicts.arithmetic import judge_by_arithmetic


def latest_checks(claim: Claim, history: History) -> list[tuple[Check, History]]:
    """The claim's check and then its falsifiers', each with the history from its document on."""
    made: dict[int, tuple[Check, ...]] = {}

    def test(number: int | None) -> tuple[Check, History]:
        def on_first(since: History) -> tuple[Check, History]:
            if len(since) not in made:
                made[len(since)] = judge_by_arithmetic(claim, since[0], since[1:]).checks
            for check in made[len(since)]:
                if check.falsifier == number:
                    return check, since
            raise Missing("The document does not measure it.")

        return history.newest(on_first)

    found = []
    for number in (None, *range(len(claim.falsifiers))):
        with suppress(Missing):
            found.append(test(number))
    return found
