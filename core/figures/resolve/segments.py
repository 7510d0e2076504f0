"""The sum of the segments' profits, which is before corporate costs."""

import re

from core.figures.index.lines import Line
from core.figures.ledger import Ledger
from core.figures.resolve.choice import Source, choose
from core.figures.resolve.naming import EXACT
from core.vocabulary.measures import Measure, split_measure
from core.vocabulary.names import NAMES, telling, words

_OF_SEGMENTS = re.compile(r"(?i)(?:total )?(?:reportable |operating |business )?segments?\b")


def asks_for_their_sum(measure: Measure, name: str) -> bool:
    """As "segment adjusted" does of EBITDA, and "Segment A" does not."""
    is_profit = bool(measure.loss) and measure.kind == "money"
    said = telling(words(name))
    return is_profit and bool(_OF_SEGMENTS.match(name)) and NAMES.qualifiers.issuperset(said)


def their_sum(ledger: Ledger, measure: Measure, name: str, quarters: int) -> list[Source]:
    def is_it(line: Line) -> bool:
        if not (line.is_amount and _OF_SEGMENTS.match(line.label)) or line.column or line.within:
            return False
        found = split_measure(words(_OF_SEGMENTS.sub("", line.label, count=1)))
        if not found or (found.measure, telling(found.rest)) != (measure, telling(words(name))):
            return False
        # Each segment's own table may have a row with this label, but leads on to no company's.
        labels = (one.label.lower() for one in ledger.tables.get(line.table or 0, ()))
        return line.label.startswith("Total") or any("consolidated" in one for one in labels)

    found = choose(dict.fromkeys(filter(is_it, ledger.lines), EXACT), quarters, None)
    return found if len(found) == 1 else []


def without_their_sum(rivals: list[Source]) -> list[Source]:
    return [one for one in rivals if not _OF_SEGMENTS.match(one.line.label)] or rivals
