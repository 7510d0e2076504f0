"""Currencies, and the kinds of unit that a figure can have."""

CURRENCIES = {"$": "usd", "€": "eur", "£": "gbp", "¥": "jpy"}
SIGNS = {code: sign for sign, code in CURRENCIES.items()}


def kind_of(unit: str) -> str:
    if unit.endswith("_per_share"):
        return "per_share"
    kinds = {"points": "percent", "shares": "count"}
    return kinds.get(unit, unit if unit in ("percent", "ratio", "count") else "money")
