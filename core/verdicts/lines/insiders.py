"""Lines about insiders' trades, tested on the Form 4s that are held."""

from decimal import Decimal

from core.claims.insiders import read_trading
from core.events.insiders import Trade, trades_in
from core.figures.checks import Tested
from core.figures.outcomes import COMPARE
from core.figures.undecided import Missing
from core.filings.document import INSIDER_FORMS
from core.formulas.events import TRADES, scope_of, trading
from core.formulas.tree import Call, Comparison, Node, Number
from core.text.wording import day
from core.theses.watch import LineKind
from core.verdicts.lines.events import check_by_rule
from core.verdicts.lines.outside import Setting, Source


def _test(test: Node, setting: Setting) -> Tested:
    """Some forms may not be held, so a sum settles a line only once it is past the threshold."""
    match test:
        case Comparison(
            ">" | ">=" | "<" | "<=", Call() as total, Number(unit="usd" | None) as limit
        ) if total.function in TRADES:
            pass
        case _:
            raise Missing("Compare insiders' trades with dollars or a number of shares.")
    document = setting.document
    if document is None or document.form not in INSIDER_FORMS:
        raise Missing("It is tested on each Form 4.")
    trades = _of(total, trades_in([document, *setting.outside.insider_forms]))
    _, days = scope_of(total.option) or ("", 0)
    latest = trades[-1].day if trades else None
    if latest is None or ((document.period_end or latest) - latest).days >= days:
        raise Missing("This Form 4 has no such trade on the open market.")
    trades = [one for one in trades if (latest - one.day).days < days]
    shares = sum((one.shares for one in trades), Decimal(0))
    worth = sum((one.shares * one.price for one in trades), Decimal(0))
    working = (
        f"{shares:,.0f} shares, worth ${worth:,.0f}, in open-market {TRADES[total.function]} "
        f"in the {days} days to {day(latest)}"
    )
    holds = COMPARE[test.operator](worth if limit.unit else shares, limit.value)
    if holds == test.operator.startswith("<"):
        raise Missing(f"The Form 4s that are held come to {working}.")
    check = check_by_rule(test, "Form 4", working, holds, setting)
    return Tested(check, tuple(one.citation for one in reversed(trades)), ())


def _of(total: Call, trades: list[Trade]) -> list[Trade]:
    who, _ = scope_of(total.option) or ("", 0)
    is_sale = total.function == "insider_sales"
    return [one for one in trades if one.is_sale == is_sale and who in ("anyone", *one.roles)]


INSIDERS = Source(
    LineKind.EVENT, lambda text, _: read_trading(text), lambda test: bool(trading(test)), _test
)
