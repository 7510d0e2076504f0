"""The currency that a filing reports in."""

import re
from collections import Counter
from collections.abc import Sequence

from core.filings.body import Body
from core.filings.document import Fact
from core.filings.words.scales import read_currency
from core.text.units import CURRENCY_SIGNS, DOLLARS

_REPORTED_IN = re.compile(
    r"(?:xpressed|resented|tated|eported|mounts(?: are)?) in ([^\n.;)]{3,40})"
)


def reporting_currency(body: Body, tagged: Sequence[Fact]) -> str:
    """What a figure with a bare "$", or with no sign, is in."""
    if units := Counter(fact.unit for fact in tagged if len(fact.unit) == 3):
        return units.most_common(1)[0][0]
    named: Counter[str] = Counter()
    in_dollars = 0
    for table in body.printed:
        signs = {amount.sign for amount in table.amounts}
        said = {table.scale and table.scale.currency}
        named.update(filter(None, said | {CURRENCY_SIGNS.get(sign) for sign in signs}))
        in_dollars += "$" in signs
    for paragraph, _ in body.paragraphs:
        if len(paragraph.text) < 120 and " in " in paragraph.text:
            named.update(filter(None, map(read_currency, _REPORTED_IN.findall(paragraph.text))))
    currency, count = named.most_common(1)[0] if named else ("usd", 0)
    # One table of a subsidiary's euros does not change what the other tables' dollars are.
    is_throughout = count >= in_dollars or (currency in DOLLARS and count >= 3)
    return currency if is_throughout else "usd"
