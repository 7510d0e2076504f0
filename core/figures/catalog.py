"""What a writer of formulas needs to know: the language, and the lines that a filing has."""

from collections.abc import Sequence
from itertools import accumulate

from core.figures.index.lines import Line
from core.figures.ledger import ledger_of
from core.filings.document import Document
from core.formulas.parser import FUNCTIONS
from core.formulas.tree import Item, write
from core.vocabulary.measures import MEASURES
from core.vocabulary.names import telling, words

# About 3,000 tokens.
MAX_CHARACTERS = 11_000
_SHORTLIST_CHARACTERS = 1200
_MAIN_MEASURES = ("gross_margin", "operating_margin", "free_cash_flow", "capex", "debt", "net_debt")
_LONGEST_LABEL = 70

LANGUAGE = f"""\
A formula compares figures of the filing with <, <=, >, >=, and joins comparisons with and, or, not.
Figures combine with + - * / and parentheses. Numbers look like 10%, 300bps, $5bn, 2.5x, 850k.
A measure alone is the whole company's: revenue. With a name it is a part's: revenue("Services").
Any other line is its printed label in double quotes: "Paid memberships".
Without a period, a figure is the latest quarter's (the year's in an annual report, year to date for
cash flows). growth is in percent and change is a difference, both against a year earlier.
Functions: {"; ".join(FUNCTIONS.values())}.
prior_high and prior_low leave out the latest period: a record is revenue >= prior_high(revenue).
Examples: growth(revenue("Services")) >= 10%; change(gross_margin) < -200bps; capex < $5bn."""


def line_items(document: Document) -> list[str]:
    """The filing's lines as a formula names them, main statements first, without their figures."""
    ledger = ledger_of(document)
    lines = [line for line in ledger.lines if line.is_current] if ledger else []
    lines.sort(key=lambda line: (not line.primary, line.measure is None, line.standing[1]))
    names: list[str] = []
    room = MAX_CHARACTERS
    for item in dict.fromkeys(filter(None, map(item_of, lines))):
        names.append(write(item))
        if (room := room - len(names[-1]) - 1) < 0:
            return names[:-1]
    return names


def items_named(text: str, items: Sequence[str]) -> list[str]:
    """The standard measures and the `items` that share a word with a text, closest first."""
    said = {word for word in telling(words(text)) if word.isalpha()} | {*words(text)} & {"revenue"}
    names = {item: [item.replace("_", " ")] for item in items}
    names |= {key: [measure.name, *measure.phrases] for key, measure in MEASURES.items()}

    def share(item: str) -> float:
        spellings = filter(None, (set(words(name)) for name in names[item]))
        return max((len(said & name) / len(name) for name in spellings), default=0)

    return sorted(filter(share, names), key=share, reverse=True)


def shortlist(text: str, items: Sequence[str]) -> list[str]:
    """What a text may be about: the items that it names, then the filing's main lines."""
    named = _within(items_named(text, items), _SHORTLIST_CHARACTERS // 2)
    return _within(list(dict.fromkeys([*named, *_MAIN_MEASURES, *items])), _SHORTLIST_CHARACTERS)


def _within(names: Sequence[str], characters: int) -> list[str]:
    ends = accumulate(map(len, names))
    return [name for name, end in zip(names, ends, strict=True) if end <= characters]


def item_of(line: Line) -> Item | None:
    """None for a line whose name is too long or too bare to be asked for."""
    if line.measure:
        name = " ".join(_without_measure(part.title, part.aliases[0]) for part in line.parts)
        item = Item(line.measure.key, name)
    else:
        titles = [part.title for part in reversed(line.printed) if part.required]
        item = Item(None, " ".join(titles))
    return item if (item.measure or item.name) and len(item.name) <= _LONGEST_LABEL else None


def _without_measure(title: str, alias: tuple[str, ...]) -> str:
    """Of "Total automotive revenues", the word that tells it apart."""
    if telling(words(title)) == alias:
        return title.removeprefix("Total ")
    said = title.split()
    kept = [at for at, word in enumerate(said) if set(words(word)) & set(alias)]
    name = " ".join(said[kept[0] : kept[-1] + 1]) if kept else title
    return (name + ")" * (name.count("(") - name.count(")"))).strip(" ,:")
