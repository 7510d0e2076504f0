"""A claim's lines, each tested on the newest document of a history that gives its figure."""

from contextlib import suppress
from functools import partial

from core.figures.figure import Check
from core.figures.undecided import Missing
from core.formulas.parser import parse
from core.history.series import History
from core.theses.thesis import Claim
from core.verdicts.arithmetic import judge_by_arithmetic


def latest_checks(claim: Claim, history: History) -> list[tuple[Check, History]]:
    """The claim's check and then its falsifiers', each with the history from its document on."""
    judged: dict[str, tuple[Check, ...]] = {}

    def on_first(falsifier: int | None, since: History) -> tuple[Check, History]:
        document = since[0]
        if document.digest not in judged:
            judged[document.digest] = judge_by_arithmetic(claim, document, since[1:]).checks
        for check in judged[document.digest]:
            if check.falsifier == falsifier and since.trusted_on(parse(check.test))[0] is document:
                return check, since
        raise Missing("The document does not measure it.")

    found = []
    for falsifier in claim.places:
        with suppress(Missing):
            found.append(history.newest(partial(on_first, falsifier)))
    return found
