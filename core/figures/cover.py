"""A REIT's or a BDC's dividend is covered share for share, by FFO or net investment income."""

from core.figures.ledger import Ledger
from core.formulas import tree
from core.formulas.tree import Arithmetic, Item, Node
from core.vocabulary.measures import MEASURES, measure_called

_DIVIDEND = Item("dividend_per_share")
_COVERED_BY = ("affo_per_share", "ffo_per_share", "net_investment_income_per_share")


def per_share_cover(test: Node, ledger: Ledger) -> Node | None:
    """The test on figures per share, if it sets the dividend against one that the filing has so."""
    items = set(tree.items(test))
    covers = [item for item in items if item.measure == "dividend_cover"]
    if covers:
        cover = _cover(covers[0].name, ledger)
        return cover and tree.substitute(test, covers[0], Arithmetic("/", cover, _DIVIDEND))
    paid = Item("dividends_paid")
    if paid not in items or len(items) != 2:
        return None
    (income,) = items - {paid}
    key = MEASURES[income.measure].per_share if income.measure else ""
    key = income.measure if income.measure in _COVERED_BY else key
    if not (key and ledger.of(key)):
        return None
    return tree.substitute(tree.substitute(test, paid, _DIVIDEND), income, Item(key, income.name))


def _cover(name: str, ledger: Ledger) -> Item | None:
    named = measure_called(name)
    keys = (named.per_share,) if named else () if name else _COVERED_BY
    return next((Item(key) for key in keys if ledger.of(key)), None)
