"""Figures as people read them."""

import re
from decimal import ROUND_HALF_UP, Decimal

from core.text.units import SIGNS, kind_of

SUFFIXES = {3: "K", 6: "M", 9: "B", 12: "T"}

_NUMBER = re.compile(r"(\d[\d,]*(?:\.(\d+))?)([KMBT]?)")
_POWERS = {suffix: power for power, suffix in SUFFIXES.items()}
_MOST_PLACES = 9


def show(amount: Decimal, unit: str | None, scale: int = 0, *, signed: bool = False) -> str:
    """As the filing would print it: 13.3%, $27,423M, $0.88."""
    sign = "−" if amount < 0 else "+" if signed and amount > 0 else ""
    return sign + _size(abs(amount), unit or "count", scale)


def _size(size: Decimal, unit: str, scale: int) -> str:
    kind, currency = kind_of(unit), _currency(unit)
    if kind == "percent":
        places = 2 if not _is_exact(size, 1) and (size < 1 or _is_exact(size, 2)) else 1
        return f"{_rounded(size, places)}{'%' if unit == 'percent' else ' points'}"
    if kind == "ratio":
        return f"{_rounded(size, 2)}x"
    if kind == "per_share" or (currency and not scale and size < 1000 and not _is_exact(size, 0)):
        return f"{currency}{_cents(size)}"
    power = 6 if scale == 3 and size >= 10**7 else scale if scale in SUFFIXES else 0
    size = size.scaleb(-power)
    is_whole = _is_exact(size, 0) or size >= 1000
    places = 0 if is_whole else 1 if _is_exact(size, 1) or size >= 100 else 2
    return f"{currency}{_rounded(size, places)}{SUFFIXES.get(power, '')}"


def _cents(size: Decimal) -> str:
    """With one more place for a few cents, as are left after a split, and for half cents."""
    is_finer = size < Decimal("0.1") or (size < 10 and _is_exact(size, 3))
    return _rounded(size, 3 if is_finer and not _is_exact(size, 2) else 2)


def show_rounded(amount: Decimal | float, unit: str) -> str:
    """A figure that no filing prints, such as a projection, with no more digits than one would."""
    amount = Decimal(str(amount))
    if kind_of(unit) == "percent":
        return show(Decimal(f"{amount:.1f}"), unit)
    if abs(amount) >= 10**12:
        return show(amount, unit, 12)
    if abs(amount) >= 10**6:
        return show(round(amount, -6 if abs(amount) >= 10**8 else -5), unit, 6)
    return show(amount, unit)


def show_compact(amount: Decimal | float, unit: str) -> str:
    """An amount in three or four digits, for a narrow column: $46.7B, $2.53B, $439M."""
    amount = Decimal(str(amount))
    power = next((power for power in (12, 9, 6) if abs(amount) >= 10**power), 0)
    size = abs(amount).scaleb(-power)
    places = 0 if size >= 100 and power < 9 else 1 if size >= 10 else 2
    return f"{'−' * (amount < 0)}{_currency(unit)}{size:,.{places}f}{SUFFIXES.get(power, '')}"


def show_threshold(amount: Decimal, unit: str | None) -> str:
    """As a person would write it: 10%, 200 bps, $25B."""
    sign, size = "−" if amount < 0 else "", abs(amount)
    kind, currency = kind_of(unit or "count"), _currency(unit or "count")
    if unit == "points":
        return f"{sign}{plain(size * 100)} bps" if size else "0"
    if kind in ("percent", "ratio"):
        size = size if _is_exact(size, 4) else round(size, 2)
        return f"{sign}{plain(size)}{'%' if kind == 'percent' else 'x'}"
    power = next((power for power in (12, 9, 6) if size >= 10**power), 0)
    size = size.scaleb(-power).normalize()
    cents = currency and not power and not _is_exact(size, 0) and _is_exact(size, 2)
    return f"{sign}{currency}{size:,{'.2f' if cents else 'f'}}{SUFFIXES.get(power, '')}"


def told_apart(shown: str, amount: Decimal, other: Decimal) -> str:
    """`shown` with enough digits to see which side of `other` it is: 14.96%, beside 15%."""
    found = list(_NUMBER.finditer(shown))
    if len(found) != 1:
        return shown
    digits, decimals, suffix = found[0].groups("")
    ours, theirs = (each.scaleb(-_POWERS.get(suffix, 0)) for each in (amount, other))
    if _rounded(abs(ours), len(decimals)) != digits:  # It is shown in another unit.
        return shown
    for places in range(len(decimals), _MOST_PLACES):
        near, its = (_nearest(each, places) for each in (ours, theirs))
        if near == ours or near.compare(theirs) == near.compare(its) == ours.compare(theirs):
            break
    return shown.replace(digits, _rounded(abs(ours), places), 1)


def _currency(unit: str) -> str:
    code = unit.removesuffix("_per_share")
    return SIGNS.get(code, f"{code.upper()} ") if kind_of(unit) in ("money", "per_share") else ""


def plain(value: Decimal) -> str:
    """With neither an exponent nor trailing zeros."""
    return f"{value.normalize():f}"


def _is_exact(size: Decimal, places: int) -> bool:
    return size.scaleb(places) == size.scaleb(places).to_integral_value()


def _rounded(size: Decimal, places: int) -> str:
    return f"{_nearest(size, places):,.{places}f}"


def _nearest(amount: Decimal, places: int) -> Decimal:
    return amount.scaleb(places).to_integral_value(ROUND_HALF_UP).scaleb(-places)
