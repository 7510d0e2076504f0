"""Lines about insiders' trades, such as "The CEO sells more than 100,000 shares", as formulas."""

import re
from decimal import Decimal

from core.formulas.amounts import AMOUNT, read_amount
from core.formulas.events import LONGEST_WINDOW
from core.formulas.tree import Call, Comparison, Node, Number

_DAYS = {"day": 1, "week": 7, "month": 30, "quarter": 90, "year": 365}
# "The CFO sells below $100" is of a price.
_DEAREST_SHARE = 5000
_COUNTS = {"two": 2, "three": 3, "six": 6, "twelve": 12}
_WHO = {"ceo": "ceo", "cfo": "cfo", "director": "director", "insider": "anyone"}
_LINE = re.compile(
    r"(?:(?P<none>no) |any |the |an? |there is )?(?:open[ -]market )?"
    r"(?P<who>insider|ceo|cfo|director|officer|executive|management)s? (?:open[ -]market )?"
    r"(?:(?P<sale>sell(?:s|ing)?|sales|sold)|buy(?:s|ing)?|bought|purchases?)(?: stock| shares)?"
    r"(?: (?:of |worth )?(?:(?P<under>(?:stays? |remains? )?(?:under|below|less than|<))"
    r"|(?P<least>at least|>=)|more than|over|above|exceeds?|tops?|>) ?"
    rf"(?P<amount>{AMOUNT})(?P<shares> shares)?(?: worth)?(?: (?:of|in) (?:stock|shares))?)?"
    r"(?: (?:on|in) the open market)?"
    r"(?: (?:in|within|over|per|a)(?: (?:a single|an?|any|one))?"
    r"(?: (?P<count>\d{1,3}|two|three|six|twelve))? (?P<span>day|week|month|quarter|year)s?)?"
)
_DENIED = re.compile(r"^(?:the )?(\w+) (?:do(?:es)?(?: not|n['’]t)|never) (sell|buy)")


def read_trading(text: str) -> Node | None:
    """Only if code can check every word. With no window named, it is a quarter."""
    text = _DENIED.sub(r"no \1 \2", " ".join(text.lower().split()).rstrip("."))
    said = _LINE.fullmatch(text)
    if said is None or (said["who"] == "management" and not said["amount"]):
        return None  # "Management buys stock" may be a buyback.
    amount = read_amount(said["amount"]) if said["amount"] else Number(Decimal(0))
    count = _COUNTS.get(said["count"]) or int(said["count"] or 1)
    days = count * _DAYS[said["span"] or "quarter"]
    is_clear = not said["amount"] or amount.unit == (None if said["shares"] else "usd")
    is_clear = is_clear and not (amount.unit and 0 < amount.value < _DEAREST_SHARE)
    if not (is_clear and 0 < days <= LONGEST_WINDOW) or (said["none"] and said["under"]):
        return None
    function = "insider_sales" if said["sale"] else "insider_purchases"
    total = Call(function, (), f"{_WHO.get(said['who'], 'officer')} in {days} days")
    operator = "<=" if said["none"] else "<" if said["under"] else ">=" if said["least"] else ">"
    return Comparison(operator, total, amount)
