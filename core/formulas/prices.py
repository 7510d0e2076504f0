"""The formula language's figures of the share price. None of them is a line of a filing."""

from core.formulas import tree
from core.formulas.tree import Call, Node

LEVELS = {"entry_level": "entry", "exit_level": "exit", "stop_level": "stop"}
"""The thesis's own prices."""
NAMED = {
    "price": "the close",
    "market_cap": "market cap",
    "enterprise_value": "enterprise value",
    "pe": "trailing P/E",
    "ps": "trailing P/S",
    "pb": "P/B",
    "ev_to_ebitda": "trailing EV/EBITDA",
    "fcf_yield": "trailing FCF yield",
    "dividend_yield": "trailing dividend yield",
} | {name: f"your {level} level" for name, level in LEVELS.items()}
"""Those that are written with no brackets, and each in plain words."""
WORDINGS = NAMED | {
    "moving_average": "the {option}-day average",
    "highest_close": "the highest close of {option} weeks",
    "lowest_close": "the lowest close of {option} weeks",
    "price_below": "the close's distance below {0}",
    "price_above": "the close's distance above {0}",
    "for_days": "{0}, on {option} closes in a row",
}
EXAMPLES = {
    "moving_average": "moving_average(200)",
    "highest_close": "highest_close(52)",
    "lowest_close": "lowest_close(52)",
    "price_below": "price_below(highest_close(52))",
    "price_above": "price_above(entry_level)",
    "for_days": "for_days(price < $120, 5)",
}
LONGEST = {"moving_average": 400, "highest_close": 104, "lowest_close": 104, "for_days": 60}
"""Those that take a count of trading days or of weeks, and the most that it may be."""

PRICE = Call("price", ())


def uses_prices(node: Node) -> bool:
    return any(isinstance(each, Call) and each.function in WORDINGS for each in tree.walk(node))


def needs_reports(node: Node) -> bool:
    """Whether it has a multiple, a yield, a market value or a guide."""
    called = {each.function for each in tree.walk(node) if isinstance(each, Call)}
    return not called.isdisjoint({*NAMED, "guide"} - {"price", *LEVELS})
