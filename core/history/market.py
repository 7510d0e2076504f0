"""What a price line is tested on, and how written prices and reports are put in its shares."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from decimal import Decimal
from math import prod

from core.figures import caution
from core.figures.latest import on_latest
from core.figures.spans import calendar_of
from core.figures.splits import split_name
from core.figures.trail import Trail
from core.figures.undecided import Ambiguous, Missing
from core.figures.values import Printed, Value, combine
from core.filings.citation import Citation
from core.filings.document import Document
from core.formulas.describe import describe
from core.formulas.tree import Node
from core.guidance.guide import Guide
from core.guidance.matching import Wanted
from core.guidance.record import recent, standing
from core.guidance.wording import show_range
from core.history.closes import Closes, Split
from core.history.series import History
from core.text.display import plain, show
from core.text.periods import fiscal_label
from core.text.wording import listed

NOT_YET = "It is tested on the last close: in each check, and daily while the thesis is watched."
MINOR_UNITS = {"GBp": ("gbx", "gbp"), "ZAc": ("zac", "zar"), "ILA": ("ila", "ils")}
"""Quotes in hundredths, as Yahoo spells them: our code for that unit, and the currency's."""

# The next report is out within this many days of the last one's period end.
_QUARTERLY_LIFE, _YEARLY_LIFE = 200, 490
_LONGEST_DEADLINE = timedelta(days=120)
# A split takes effect a few days before the new shares trade.
_SETTLING = timedelta(days=4)
_FOREIGN_FORMS = ("20-F", "40-F", "6-K")
_COVER = 12_000
_RECENT, _WITHIN_MEMORY = 30, 365


@dataclass(frozen=True)
class Market:
    ticker: str = ""
    closes: Closes | None = None
    missing: str = NOT_YET
    """Why there are no closes."""
    warnings: tuple[str, ...] = ()
    """For each verdict on them."""
    levels: Mapping[str, Decimal] = field(default_factory=dict)
    written: Mapping[str, date] = field(default_factory=dict)
    """By a line's id or a level's name in formulas, the day since which it has stood unchanged."""
    history: History | None = None
    """The company's, as of the last close."""


def is_abroad(ticker: str) -> bool:
    """Whether it names an exchange, as OCDO.L does and BRK.B does not."""
    return re.search(r"\.(?![ABC]$)[A-Z]+$", ticker) is not None


def unit_of(closes: Closes) -> str:
    """A file names no currency. It is dollars for a US listing, and otherwise not known."""
    if closes.currency in MINOR_UNITS:
        return f"{MINOR_UNITS[closes.currency][0]}_per_share"
    currency = closes.currency.lower() or ("quoted" if is_abroad(closes.ticker) else "usd")
    return f"{currency}_per_share"


def times(value: Value, factor: Decimal) -> Value:
    by = factor if factor > 1 else round(1 / factor, 6)
    return combine("*" if factor > 1 else "/", value, Value(by, None, (plain(by),)))


def in_todays_shares(amount: Decimal, written: date, closes: Closes, trail: Trail) -> Decimal:
    """A price that a person wrote on a day. Raises Ambiguous if a split leaves it in doubt."""
    for split in sorted(closes.splits, key=lambda one: one.day):
        old, new = show(amount, unit_of(closes)), show(amount / split.ratio, unit_of(closes))
        if split.is_listed and written < split.day:
            said = f"{old} was written before the {split_name(split.ratio)} split of {split.day}"
            trail.notes.append(caution.assumed(f"{said}, so it is taken as {new}."))
            amount /= split.ratio
        elif _may_be_in_old_shares(amount, written, split, closes):
            raise Ambiguous(
                f"{what_happened(split)} If {old} was meant in the old shares it is {new}, and "
                "the verdict is the other way. Write it in today's shares, or give closes that "
                "list the splits."
            )
    return amount


def what_happened(split: Split) -> str:
    if split.is_listed:
        return f"The shares were split {split_name(split.ratio)} on {split.day}."
    move = f"{1 / split.ratio - 1:+.0%}".replace("-", "−")
    return f"The move of {move} on {split.day} looks like a split."


def _may_be_in_old_shares(amount: Decimal, written: date, split: Split, closes: Closes) -> bool:
    """An old note may be saved after a split. No close since has then passed its price."""
    since = [close for day, close in closes.rows if day >= split.day]
    low, high = sorted((amount, amount / split.ratio))
    if not (since and low <= since[-1] <= high):
        return False
    age = (closes.day - split.day).days
    is_nearer_the_old = abs((amount / since[0]).ln()) > abs((amount / since[0] / split.ratio).ln())
    is_likely = age <= _RECENT or (age <= _WITHIN_MEMORY and is_nearer_the_old)
    return written < split.day or (is_likely and not min(since) < amount < max(since))


def reported(figure: Node, market: Market, closes: Closes, trail: Trail) -> Value:
    """A figure of the latest report, in the shares and the currency of the closes."""
    history = market.history or History(())
    if not any(True for _ in history):
        lack = f"No report of {closes.ticker} from before {closes.day} is held."
        raise Missing(f"{lack} {history.missing or ''}".strip())

    def read(since: History) -> Value:
        report = since.reports[0]
        if (ledger := report.ledger) is None:
            raise Missing("No figures could be read from the latest filing.")
        value, evaluator, _ = on_latest(
            figure, ledger, since.earlier, lambda each, span: each.value(figure, span)
        )
        if evaluator.trail.rivals:
            raise Ambiguous(f"More than one line could be {describe(figure)}.")
        end = ledger.calendar.end
        _must_be_the_latest(report.document, end, history, closes)
        trail.facts += evaluator.trail.facts
        trail.notes += evaluator.trail.notes
        if value.kind == "per_share" or value.unit == "shares":
            _must_be_one_share(report.document, closes)
            value = _after_splits(value, end, report.public, closes, trail)
        return _in_currency(value, closes)

    return history.newest(read, recent=True)


def guided(figure: Node, market: Market, closes: Closes, trail: Trail) -> tuple[Value, Citation]:
    """The midpoint of the last guide for a year, in the shares and the currency of the closes."""
    history = market.history or History(())
    guide, middle, document = _last_guide(Wanted.of(figure), history)
    calendar = calendar_of(document)
    if calendar is None or (closes.day - calendar.end).days > _QUARTERLY_LIFE:
        raise Ambiguous(f"The last guide at hand is too old for the close of {closes.day}.")
    said = f"The guide is the midpoint of {show_range(guide.range, guide.unit)}"
    trail.notes.append(caution.assumed(f"{said}, for {fiscal_label(guide.period or '')}."))
    value = as_value(middle, guide.unit)
    if value.kind == "per_share":
        _must_be_one_share(document, closes)
        value = _after_splits(value, calendar.end, history.public(document), closes, trail)
    return _in_currency(value, closes), guide.citations[0]


def _last_guide(wanted: Wanted, history: History) -> tuple[Guide, Decimal, Document]:
    documents = [history[0], *recent(history[0], history[1:])] if history else []
    given = {one.guide: one.document for one in standing(documents)}
    found = [one for one in wanted.among(list(given)) if one.period and one.movement is None]
    last = [one for one in found if one.period == max(str(each.period) for each in found)]
    if len(last) > 1:
        either = listed([f"“{one.label}”" for one in last])
        raise Ambiguous(f"The company guides {either}. Write “GAAP” or “adjusted”.")
    if not last or (middle := last[0].range.midpoint) is None:
        raise Missing(f"No filing that is held guides that year's {describe(wanted.item)}.")
    return last[0], middle, given[last[0]]


def _must_be_the_latest(report: Document, end: date, history: History, closes: Closes) -> None:
    is_foreign = (report.form or "").startswith(_FOREIGN_FORMS) or is_abroad(closes.ticker)
    later = (
        one.period_end and (one.period_end - end).days > 45 and one.document.is_periodic
        for one in history.reports
    )
    if any(later) or (closes.day - end).days > (_YEARLY_LIFE if is_foreign else _QUARTERLY_LIFE):
        raise Ambiguous(
            f"The latest figures at hand are to {end}, too old for the close of {closes.day}. "
            "Add the company's later reports."
        )


def _must_be_one_share(report: Document, closes: Closes) -> None:
    if re.search(r"[./-][ABC]$", closes.ticker):
        raise Ambiguous(
            f"{closes.ticker} is one class of shares, and the report may count another."
        )
    is_foreign = (report.form or "").startswith(("20-F", "6-K"))
    has_receipts = re.search(r"(?i)american deposit[ao]ry", report.text[:_COVER])
    if (is_foreign or has_receipts) and not is_abroad(closes.ticker):
        raise Ambiguous(
            f"The price of {closes.ticker} may be that of a depositary share, which need not be "
            "one of the shares that the report counts."
        )


def _after_splits(
    value: Value, end: date, public: date | None, closes: Closes, trail: Trail
) -> Value:
    """A report restates its shares for a split that takes effect before it is filed."""
    first, last = public or end, public + _SETTLING if public else end + _LONGEST_DEADLINE
    splits = [one for one in closes.splits if one.day > (first if one.is_listed else end)]
    if doubtful := [one for one in splits if not one.is_listed or one.day <= last]:
        raise Ambiguous(
            f"{what_happened(doubtful[0])} The report to {end} may count the old shares or the new."
        )
    if not closes.lists_splits:
        said = f"The price file lists no splits, so none is assumed since {end}."
        trail.notes.append(caution.assumed(said))
    if not splits:
        return value
    said = f"{' '.join(map(what_happened, splits))} The report's figures are put in the new shares."
    trail.notes.append(caution.remark(said))
    ratio = prod((one.ratio for one in splits), start=Decimal(1))
    return times(value, ratio if value.unit == "shares" else 1 / ratio)


def _in_currency(value: Value, closes: Closes) -> Value:
    if value.kind not in ("money", "per_share"):
        return value
    own, quoted = (unit.removesuffix("_per_share") for unit in (str(value.unit), unit_of(closes)))
    if (quoted, own) in MINOR_UNITS.values():
        return replace(times(value, Decimal(100)), unit=str(value.unit).replace(own, quoted))
    if own != quoted:
        theirs = closes.currency or ("USD" if quoted == "usd" else "a currency that is not stated")
        raise Ambiguous(f"The report is in {own.upper()}, and the price in {theirs}.")
    return value


def as_value(amount: Decimal, unit: str | None) -> Value:
    return Value(amount, unit, (Printed(amount, unit or "count", 0),))
