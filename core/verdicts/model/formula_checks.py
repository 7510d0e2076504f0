"""What code can tell of whether a model's formula says what its sentence says."""

import re
from collections.abc import Iterator
from decimal import Decimal

from core.claims.grammar.lexicon import bands
from core.formulas import tree
from core.formulas.periods import PERIOD, read_period
from core.formulas.windows import EXTREMES
from core.text.numbers import any_of
from core.verdicts.model.numbers import Kind, Number, numbers_in
from core.vocabulary.measures import MEASURES
from core.vocabulary.names import words

_QUANTITY = re.compile(
    r"\b(?:gr[eo]w|declin|increas|decreas|shr[aiu]nk|expand|compress|widen|narrow|improv|worsen"
    r"|accelerat|decelerat|slow|climb|outgr[eo]w|outpac|outrun|outstrip|exceed|cover|positive"
    r"|negative|profitab|break[ -]?even|contract(?:s|ing|ed)\W*$)"
    r"|\b(?:ris(?:es?|ing)|rose|fall(?:s|ing)?|fell|drops?|flat|above|below|than|y/?o?y|q/?o?q"
    r"|(?:is|are|be|stays?|go(?:es)?|trends?|ticks?) (?:up|down)|net loss|in the (?:black|red))\b",
    re.IGNORECASE,
)
_UNREPORTED = re.compile(
    r"\b(?:next (?:fiscal )?(?:year|quarter)|guid(?:es?|ed|ance)|outlook|forecasts?|consensus"
    r"|expects?|eventually|long[ -]term target"
    r"|by (?:the end of )?(?:(?:fiscal )?20|FY ?['’]?(?:20)?)\d\d)\b",
    re.IGNORECASE,
)
_BAND = re.compile(rf"\b({any_of(bands())})s?\b")
# The least and the most that each of these can be taken to mean, in percent.
_PROPORTIONS = {
    r"\bdoubl(?:e[ds]?|ing)\b(?! digit)": (100, 100),
    r"\b(?:majority|most of|(?<!first )(?<!second )half)\b": (50, 50),
    r"\b(?:a|one) third\b": (33, 34),
    r"\b(?:a|one) quarter of\b": (25, 25),
    r"\b(?:a|one) fifth\b": (20, 20),
}
_DECADE = re.compile(r"\b(?:(low|mid|high) )?([1-9]0)'?s\b")
_PART_OF_DECADE = {"": (0, 10), "low": (0, 4), "mid": (4, 7), "high": (7, 10)}
_QUALIFIERS = frozenset(words("adjusted organic underlying constant neutral excluding forma"))
_COUNTS = frozenset(words("units shipments deliveries volume subscribers members users headcount"))
_COUNTING = ("consecutive", "occurs", "cagr", "average", *EXTREMES)
_POSSESSIVE = re.compile(r"\b([A-Z][\w&]*)['’]s\b")
_PERIOD = re.compile(rf"(?<![\w$.]){PERIOD}", re.IGNORECASE)


def may_be_measurable(sentence: str) -> bool:
    """Whether it speaks of a size or a direction, in results that have been reported."""
    if _UNREPORTED.search(sentence):
        return False
    return bool(_QUANTITY.search(sentence)) or has_threshold(sentence)


def has_threshold(sentence: str) -> bool:
    return bool(_stated(sentence)) or any(_bands(sentence))


def is_faithful(formula: tree.Node, sentence: str, company: str) -> bool:
    """`company` is its name and ticker."""
    return (
        _same_numbers(formula, sentence)
        and _same_periods(formula, sentence)
        and _same_subject(formula, sentence, company)
    )


def _same_numbers(formula: tree.Node, sentence: str) -> bool:
    """None is brought in, and none is left out."""
    nodes = list(tree.walk(formula))
    written = [node for node in nodes if isinstance(node, tree.Number) and node.value]
    written += [
        tree.Number(Decimal(count))
        for node in nodes
        if isinstance(node, tree.Call) and node.function in _COUNTING
        for count in re.findall(r"\b(?!1 of)[0-9]{1,2}\b", node.option or "")
    ]
    stated, ranges = _stated(sentence), list(_bands(sentence))
    in_names = {n.value for item in tree.items(formula) for n in numbers_in(item.name)}

    def in_band(number: tree.Number) -> bool:
        return any(low <= abs(number.value) <= high for low, high in ranges)

    def in_words(number: Number) -> bool:
        return not re.search(r"\d", number.written)

    if not all(in_band(w) or any(_is(w, number) for number in stated) for w in written):
        return False
    if ranges and not written:
        return False
    return all(
        number.value in in_names
        or any(_is(w, number) or (in_words(number) and in_band(w)) for w in written)
        for number in stated
    )


def _is(written: tree.Number, stated: Number) -> bool:
    in_percent = written.unit in ("percent", "points")
    alike = (
        written.unit is None
        or stated.kind is Kind.PLAIN
        or in_percent == (stated.kind is Kind.PERCENT)
    )
    return alike and abs(written.value) == stated.value


def _stated(sentence: str) -> list[Number]:
    numbers = numbers_in(_DECADE.sub(" ", _PERIOD.sub(" ", sentence)))
    return [number for number in numbers if number.kind is not Kind.DATE and number.value]


def _bands(sentence: str) -> Iterator[tuple[int, int]]:
    text = re.sub(r"[-‐‑–\s]+", " ", sentence.lower())
    for low, high in (bands()[phrase] for phrase in _BAND.findall(text)):
        # "Double digit" means at least ten, and no threshold between that and a hundred.
        yield (low, low) if high == 10 * low else (low, high)
    yield from (band for phrase, band in _PROPORTIONS.items() if re.search(phrase, text))
    for part, decade in _DECADE.findall(text):
        low, high = _PART_OF_DECADE[part]
        yield int(decade) + low, int(decade) + high


def _same_periods(formula: tree.Node, sentence: str) -> bool:
    named = {read_period(period) for period in _PERIOD.findall(sentence)}
    written = {
        read_period(node.option or "")
        for node in tree.walk(formula)
        if isinstance(node, tree.Call) and node.function in ("during", "cagr", *EXTREMES)
    }
    return named == written - {None}


def _same_subject(formula: tree.Node, sentence: str, company: str) -> bool:
    """Organic is not reported, units are not revenue, and a rival is not this company."""
    said, written = set(words(sentence)), set(words(tree.write(formula)))
    if said & _QUALIFIERS and not written & _QUALIFIERS:
        return False
    in_money = all(
        item.measure is not None and MEASURES[item.measure].kind == "money"
        for item in tree.items(formula)
    )
    if in_money and (said & _COUNTS) - written:
        return False
    owners = set(words(" ".join(_POSSESSIVE.findall(sentence))))
    return owners <= written | set(words(f"{company} company management it"))
