"""Lines about an event. A filing that does not report it leaves the line untested."""

import re
from collections.abc import Iterator
from decimal import Decimal

from core.claims.events import read_event
from core.events.event import LASTING, Event
from core.events.read import events_of, statements_with
from core.figures.checks import Tested
from core.figures.figure import EVENT, Check, Figure
from core.figures.undecided import Missing, ToReadAt
from core.filings.citation import Citation
from core.filings.document import NOMINAL_END, Document
from core.formulas import tree
from core.formulas.describe import describe, read_as
from core.formulas.tree import Call, Logic, Node, Not
from core.theses.watch import LineKind
from core.verdicts.lines.outside import Setting, Source

_LEAVES = r"resign|retir(?:e|ing)\b|step\w* down|depart(?:ure|ed|ing)|succe(?:ed|ssor)|will leave"
_LEAVES += r"|\binterim (?:chief|principal|c[efot]o)|last day|cease to serve|terminated"
_CHARGE = r"(?:record|recogni[sz]|incurr)ed"
# A report or a release may tell of an event in passing. Code cannot tell whether that is news.
_HINTS = {
    "ceo_departure": (r"chief executive|\bceo\b", _LEAVES),
    "cfo_departure": (r"chief financial|\bcfo\b", _LEAVES),
    "coo_departure": (r"chief operating|\bcoo\b", _LEAVES),
    "cto_departure": (r"chief technology|\bcto\b", _LEAVES),
    "president_departure": (r"(?<!vice )president", _LEAVES),
    "chair_departure": (r"chair(?:man|woman)? of the board", _LEAVES),
    "founder_departure": (r"founder", _LEAVES),
    "officer_departure": (r"chief \w+ officer", _LEAVES),
    "non_reliance": (r"restate", r"error|misstate|previously (?:issued|reported)"),
    "bankruptcy": (r"chapter 11", r"(?:we|company)\b.{0,60} filed"),
    "delisting": (r"delist", r"received"),
    "impairment": (r"impairment", rf"{_CHARGE}.*\d [mb]illion"),
    "goodwill_impairment": (r"goodwill impairment|impairment.{0,40}goodwill", rf"{_CHARGE}.*\$"),
    "restructuring": (r"restructuring", r"announced|approved|initiated|committed"),
    "acquisition": (r"acqui", r"(?:completed|closed) (?:the|its|our) acquisition|we acquired"),
}
_NOT_A_FACT = re.compile(r"(?i)\b(?:if|could|may(?! \d)|might|no|not|would)\b")
_MOST_QUOTES = 2
# The item says that something of the kind happened, though not whether it is this.
_NEAR = {
    "goodwill_impairment": "impairment",
    "founder_departure": "officer_departure",
    "auditor_resignation": "auditor_change",
}


def _read(text: str, setting: Setting) -> Node | None:
    document = setting.document
    names = f"{document.company or ''} {document.ticker or ''}" if document else ""
    return read_event(text, frozenset(re.findall(r"\w+", names.lower())))


def _kinds(test: Node) -> list[str]:
    calls = (one for one in tree.walk(test) if isinstance(one, Call))
    return [str(one.option) for one in calls if one.function == "event"]


def _owns(test: Node) -> bool:
    return bool(_kinds(test))


def _test(test: Node, setting: Setting) -> Tested:
    inner, document = test.operand if isinstance(test, Not) else test, setting.document
    if not all(map(_is_event_or_list, tree.walk(inner))):
        raise Missing("Events can be joined to other tests only by “and” and “or”.")
    events, kinds = events_of(document) if document else (), _kinds(inner)
    if met := [one for one in events if any(map(one.is_a, kinds))]:
        return _reported(test, met[0], setting)
    if document and (hints := tuple(dict.fromkeys(_hints(kinds, document)))[:_MOST_QUOTES]):
        raise ToReadAt(f"The filing may tell of this: {describe(inner)}.", hints)
    raise Missing("No filing is held." if document is None else "This filing does not report it.")


def _is_event_or_list(node: Node) -> bool:
    return (
        node.operator == "or"
        if isinstance(node, Logic)
        else isinstance(node, Call) and node.function == "event"
    )


def _reported(test: Node, event: Event, setting: Setting) -> Tested:
    where = f"Item {event.item}" if event.item else event.citation.form or "This filing"
    what = f"{event.title} ({event.person})" if event.person else event.title
    check = check_by_rule(test, where, what, not isinstance(test, Not), setting)
    return Tested(check, (event.citation,), ())


def check_by_rule(test: Node, where: str, what: str, holds: bool, setting: Setting) -> Check:
    """With a stand-in for the figure that an event does not have."""
    figure = Figure(
        value=Decimal(1),
        unit=EVENT,
        period=where,
        period_end=NOMINAL_END,
        formula=tree.write(test),
        shown="this filing",
        working=what,
    )
    return Check(
        falsifier=setting.place,
        test=tree.write(test),
        read_as=read_as(test),
        figure=figure,
        holds=holds,
        bound="",
    )


def _hints(kinds: list[str], document: Document) -> Iterator[Citation]:
    for kind in kinds:
        near = _NEAR.get(kind)
        yield from (one.citation for one in events_of(document) if near and one.is_a(near))
        if kind in LASTING and document.form == "8-K":  # A report has them in its boilerplate.
            told = statements_with(document, kind.replace("_", " "))
            yield from (one for one in told if not re.search(r"(?i)\b(?:no|any) ", one.quote))
        if kind not in _HINTS:
            continue
        for one in statements_with(document, _HINTS[kind][0]):
            says = all(re.search(words, one.quote, re.I) for words in _HINTS[kind])
            if says and not _NOT_A_FACT.search(one.quote):
                yield one


EVENTS = Source(LineKind.EVENT, _read, _owns, _test)
