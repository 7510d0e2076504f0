"""Currencies, and the kinds of unit that a figure can have."""

from core.text.numbers import any_of

# Each currency's code, its signs and its names. Its code in capitals is a sign too.
_TABLE = {
    "usd": ("US$ U.S.$", "u.s. dollar, us dollar, united states dollar"),
    "eur": ("€", "euro"),
    "gbp": ("£", "pounds sterling, sterling, british pound"),
    "jpy": ("¥", "yen"),
    "aud": ("A$ AU$", "australian dollar"),
    "brl": ("R$", "reais"),
    "cad": ("C$ CA$ Cdn$ CDN$", "canadian dollar"),
    "chf": ("SFr", "swiss franc"),
    "cny": ("RMB", "renminbi, yuan"),
    "czk": ("", "czech koruna"),
    "dkk": ("", "danish kroner, danish krone"),
    "hkd": ("HK$", "hong kong dollar"),
    "idr": ("", "rupiah"),
    "ils": ("", "shekel"),
    "inr": ("₹ Rs.", "rupee"),
    "krw": ("₩", "korean won"),
    "mxn": ("", "mexican peso"),
    "myr": ("", "ringgit"),
    "nok": ("", "norwegian kroner"),
    "nzd": ("NZ$", "new zealand dollar"),
    "pln": ("", "zloty"),
    "sek": ("", "swedish kronor, swedish krona"),
    "sgd": ("S$", "singapore dollar"),
    "thb": ("", "baht"),
    "twd": ("NT$", "taiwan dollar"),
    "zar": ("", "south african rand"),
}
CURRENCY_SIGNS = {
    sign: code for code, (signs, _) in _TABLE.items() for sign in (*signs.split(), code.upper())
}
"""A bare "$" is left out: in a filing it is whichever dollar the company reports in."""
CURRENCY_NAMES = {name: code for code, (_, names) in _TABLE.items() for name in names.split(", ")}
SIGNS = {"usd": "$", **{code: _TABLE[code][0] for code in ("eur", "gbp", "jpy")}}
"""The signs that figures are shown with. Other currencies are shown by their codes."""

DOLLARS = ("usd", "cad", "aud", "nzd", "hkd", "sgd", "twd", "mxn")
"""The currencies that are printed with a bare "$" at home."""

SIGN = any_of([*CURRENCY_SIGNS, "$"])
"""A pattern for any sign or code, as it is printed."""
SYMBOLS = "$" + "".join(sign for sign in CURRENCY_SIGNS if len(sign) == 1)
"""The signs of one character, to go between a pattern's square brackets."""

_TYPED = {"$": "usd", **{sign.lower(): code for sign, code in CURRENCY_SIGNS.items()}}


def currency_of(sign: str) -> str | None:
    """The code for a sign as a person types it: in any case, and with "$" for US dollars."""
    return _TYPED.get(sign.lower())


def kind_of(unit: str) -> str:
    """What a unit measures: `money`, `per_share`, `percent`, `ratio` or `count`."""
    if unit.endswith("_per_share"):
        return "per_share"
    kinds = {"points": "percent", "shares": "count"}
    return kinds.get(unit, unit if unit in ("percent", "ratio", "count") else "money")
