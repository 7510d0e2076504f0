"""A first thesis from a filing's main lines, for the analyst to edit."""

import re
from collections.abc import Iterator
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

from core.figures.catalog import item_of
from core.figures.figure import Figure
from core.figures.ledger import ledger_of
from core.figures.lookup import evaluate_formula
from core.figures.resolve.sources import name_words
from core.filings.document import Document
from core.formulas import tree
from core.formulas.tree import Item
from core.text.display import show_threshold
from core.text.wording import capital
from core.theses.thesis import Claim, Falsifier, Status
from core.verdicts.arithmetic import judge_by_arithmetic
from core.vocabulary.measures import MEASURES
from core.vocabulary.names import NAMES

MAX_CLAIMS = 8
_MOST_PARTS = 2
# A part smaller than the first hardly moves the company; one larger than the second is the company.
_PART_SHARES = Decimal(8), Decimal(92)
# A claim sits a little short of today's figure, and its falsifier a clear step beyond that.
_CLAIM, _FALSIFIER = Decimal("0.9"), Decimal("0.7")

_PLURAL_VERB = re.compile(
    r"^(Deposits|Total assets|Total liabilities|Cash and equivalents) (\w+)s\b"
)
# These split revenue for the accountants, and are nobody's reason to own a stock.
_BOOKKEEPING = frozenset({"transferred", "contract", "recognized"})

Draft = tuple[str, str, str]
"""An id, a claim and its falsifier."""


def draft_claims(document: Document) -> tuple[Claim, ...]:
    """Up to eight claims, each of which this filing supports, with its falsifier tested."""
    claims: dict[str, Claim] = {}
    for key, *texts in _drafts(document):
        text, falsifier = (_PLURAL_VERB.sub(r"\1 \2", each) for each in texts)
        claim = Claim(id=key, text=text, falsifiers=(Falsifier(text=falsifier),))
        verdict = judge_by_arithmetic(claim, document)
        if verdict.status is Status.SUPPORTED and verdict.figure and not verdict.untested:
            now = f"{verdict.figure.period_label}: {verdict.figure.shown}."
            claims.setdefault(key, claim.but(rationale=now))
        if len(claims) == MAX_CLAIMS:
            break
    return tuple(claims.values())


def _drafts(document: Document) -> Iterator[Draft]:
    yield from _growth(Item("revenue"), document)
    for part in _main_parts(document):
        yield from _growth(part, document)
    is_bank = _figure("deposits", document) is not None
    yield from _growth(Item("net_interest_income"), document) if is_bank else ()
    for key in ("return_on_equity",) if is_bank else ("gross_margin", "operating_margin"):
        yield from _floor(key, document)
    yield from _growth(Item("eps"), document)
    yield from _floor("fcf_margin", document)
    for key in ("efficiency_ratio", "combined_ratio", "debt"):
        yield from _ceiling(key, document)
    for key in ("backlog", "deposits", "operating_income", "net_income"):
        yield from _growth(Item(key), document)
    for key in ("cash", "net_margin", "equity", "total_assets"):
        yield from _floor(key, document)
    for key in ("sga_ratio", "rnd_intensity", "inventory", "total_liabilities"):
        yield from _ceiling(key, document)


def _figure(formula: str, document: Document) -> Figure | None:
    found = evaluate_formula(formula, document)
    return found[0] if found else None


def _main_parts(document: Document) -> list[Item]:
    """Of the parts large enough to matter, those that grew most; regions come last."""
    ledger = ledger_of(document)
    lines = ledger.of("revenue") if ledger else []
    items = {item_of(line): None for line in lines if len(line.parts) == 1 and not line.change}
    added: dict[tuple[bool, Decimal], Item] = {}
    for item in filter(None, items):
        said = name_words(item.name)
        if not said or len(said) > 5 or not (NAMES.never_dropped | _BOOKKEEPING).isdisjoint(said):
            continue
        share = _figure(f"share({tree.write(item)}, revenue)", document)
        if share and _PART_SHARES[0] <= share.value <= _PART_SHARES[1]:
            growth = _figure(f"growth({tree.write(item)})", document)
            if growth:
                weight = growth.value * share.value.sqrt()
                added.setdefault((NAMES.places.isdisjoint(said), weight), item)
    return [added[weight] for weight in sorted(added, reverse=True)[:_MOST_PARTS]]


def _names(item: Item) -> tuple[str, str]:
    name = f"{item.name} {MEASURES[str(item.measure)].name}".strip()
    key = "-".join((*name_words(item.name), str(item.measure).replace("_", "-")))
    return key, capital(name)


def _growth(item: Item, document: Document) -> Iterator[Draft]:
    figure = _figure(f"growth({tree.write(item)})", document)
    if figure is None:
        return
    key, name = _names(item)
    floor = _round(min(figure.value * _CLAIM * _CLAIM, Decimal(50)), ROUND_FLOOR, coarse=True)
    if floor >= 6:
        low = _round(floor / 2, ROUND_FLOOR, coarse=True)
        yield (
            key,
            f"{name} grows at least {floor}% y/y.",
            f"{name} growth slows to below {low}% y/y",
        )
    elif floor >= 2:
        yield key, f"{name} grows at least {floor}% y/y.", f"{name} declines y/y"
    elif figure.value > 0:
        yield key, f"{name} keeps growing y/y.", f"{name} falls more than 3% y/y"
    elif figure.value > -50:
        fall = _round(1 - figure.value, ROUND_CEILING, coarse=True)
        yield (
            key,
            f"{name} falls no more than {fall}% y/y.",
            f"{name} falls more than {fall + max(Decimal(5), fall // 2)}% y/y",
        )


def _floor(measure: str, document: Document) -> Iterator[Draft]:
    figure = _figure(measure, document)
    if figure is None or figure.value <= 1:
        return
    key, name = _names(Item(measure))
    if figure.unit == "percent":
        step = max(Decimal(1), min(figure.value / 10, Decimal(4)))
        claim, wrong = (
            _round(figure.value - step * times, ROUND_FLOOR)
            for times in (Decimal("0.25"), Decimal("1.25"))
        )
    else:
        claim, wrong = (_round(figure.value * times, ROUND_FLOOR) for times in (_CLAIM, _FALSIFIER))
    above, below = (show_threshold(value, figure.unit) for value in (claim, wrong))
    yield key, f"{name} stays above {above}.", f"{name} falls below {below}"


def _ceiling(measure: str, document: Document) -> Iterator[Draft]:
    figure = _figure(measure, document)
    if figure is None or figure.value <= 0 or (figure.unit == "percent" and figure.value > 150):
        return
    key, name = _names(Item(measure))
    if figure.unit == "percent":
        claim, wrong = (
            (figure.value + points).to_integral_value(ROUND_CEILING) for points in (1, 3)
        )
    else:
        claim, wrong = (
            _round(figure.value / times, ROUND_CEILING) for times in (_CLAIM, _FALSIFIER)
        )
    below, above = (show_threshold(value, figure.unit) for value in (claim, wrong))
    yield key, f"{name} stays below {below}.", f"{name} rises above {above}"


def _round(value: Decimal, direction: str, coarse: bool = False) -> Decimal:
    """To a whole number with two significant digits. Coarse ones past twenty go in fives."""
    step = Decimal(5) if coarse and value > 20 else Decimal(10) ** max(value.adjusted() - 1, 0)
    return (value / step).to_integral_value(direction) * step
