"""What stands in for earnings per share, or a count of shares, that is not printed as named."""

from functools import partial, reduce

from core.figures.index.lines import COVER_COUNT
from core.figures.index.shares import ADS, CONTINUING, class_of
from core.figures.ledger import Ledger
from core.formulas.tree import Arithmetic, Item, Node
from core.vocabulary.names import words

StandIn = tuple[Node, str]
"""A formula, and what the card says of it."""


def stand_ins(ledger: Ledger, item: Item) -> list[StandIn]:
    """More than one are rivals: the item could be any of them."""
    if item.measure == "shares_outstanding" and not item.name:
        return _all_classes(ledger)
    if words(item.name) in CONTINUING.aliases and not _has_discontinued(ledger):
        return [(Item(item.measure), "The filing has no discontinued operations.")]
    if item.measure not in ("eps", "basic_eps"):
        return []
    if item.measure == "eps" and not ledger.of("eps") and not ledger.is_data:
        return [(Item("basic_eps", item.name), "The filing gives no diluted EPS. This is basic.")]
    if words(item.name) == ("adjusted",):
        return _adjusted_continuing(ledger, item)
    return _shared(ledger, item) if item.name else _kinds_of_eps(ledger, item.measure)


def _adjusted_continuing(ledger: Ledger, item: Item) -> list[StandIn]:
    """A company adjusts one EPS, and it is often that of its continuing operations."""
    lines = (line for line in ledger.of(str(item.measure)) if CONTINUING in line.parts)
    if not any(part.words == {"adjusted"} for line in lines for part in line.parts):
        return []
    note = "The filing adjusts only the EPS of continuing operations."
    return [(Item(item.measure, f"adjusted {CONTINUING.title}"), note)]


def _shared(ledger: Ledger, item: Item) -> list[StandIn]:
    """One row may give the EPS of "Class A and Class B"."""
    said = words(item.name)
    rows = (line for line in ledger.of(str(item.measure)) if not line.parts)
    is_a_class = len(said) == 1 and said[0].startswith("class")
    if is_a_class and any(said[0] in words(" ".join(line.titles)) for line in rows):
        return [(Item(item.measure), f"The filing gives one EPS for {item.name} and the others.")]
    return []


def _kinds_of_eps(ledger: Ledger, measure: str) -> list[StandIn]:
    lines = ledger.of(measure)
    kinds = sorted({class_of(line) or "" for line in lines} - {""})
    listed = [each for each in kinds if each[-1] in _listed_classes(ledger)]
    kinds = listed or kinds or [ADS.title for line in lines if ADS in line.parts][:1]
    if not kinds and not _has_discontinued(ledger):
        kinds = [CONTINUING.title for line in lines if CONTINUING in line.parts][:1]
    return [(Item(measure, each), f"EPS was taken as “{each}” EPS.") for each in kinds]


def per_ads(ledger: Ledger, item: Item) -> list[Node]:
    """Where a filing gives EPS per share and per ADS, a bare "EPS" may be either."""
    if item.measure not in ("eps", "basic_eps") or item.name:
        return []
    has_it = any(line.parts == (ADS,) for line in ledger.of(item.measure))
    return [Item(item.measure, ADS.title)] if has_it else []


def _all_classes(ledger: Ledger) -> list[StandIn]:
    lines = [line for line in ledger.of("shares_outstanding") if line.is_current and line.parts]
    on_cover = {line.parts[0].title for line in lines if line.first.concept == COVER_COUNT}
    classes = on_cover or {class_of(line) or "" for line in lines}
    if not classes or "" in classes:
        return []
    names = sorted(classes)
    counts: list[Node] = [Item("shares_outstanding", name) for name in names]
    total = reduce(partial(Arithmetic, "+"), counts)
    return [(total, f"The shares outstanding are those of {' and '.join(names)}.")]


def _listed_classes(ledger: Ledger) -> set[str]:
    """By its symbols: "BRK.B" is Class B."""
    return {each[-1] for each in ledger.document.tickers if each[-2:-1] in (".", "-")}


def _has_discontinued(ledger: Ledger) -> bool:
    return ledger.is_data or "discontinued" in ledger.by_word
