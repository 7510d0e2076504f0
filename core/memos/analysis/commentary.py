"""What management itself says moved a line: "Services net sales rose, due primarily to …"."""

import re
from collections.abc import Iterator, Sequence

from core.filings.citation import Citation, cite
from core.filings.document import Document, PassageKind, SectionKind
from core.formulas.tree import Item
from core.text.sentences import sentence_spans
from core.vocabulary.measures import MEASURES, split_measure
from core.vocabulary.names import NAMES, Words, telling, words

_MOST = 2
_EXPLAINS = re.compile(
    r"(?P<subject>[^,;:]{3,80}?)\s(?:(?:was|were|has|have|also)\s)*"
    r"(?:increased|decreased|grew|rose|fell|declined|improved|expanded|up|down|of \$)"
    r".*\b(?:due (?:\w+ )?to|driven (?:\w+ )?by|because of|reflect\w+|attributable to|result of)\b"
)
# Of a subject's words, those that say nothing of which line it is.
_IDLE = frozenset(words("percentage percent rate"))


def commentary(items: Sequence[Item], document: Document) -> tuple[Citation, ...]:
    """The first such sentence for each line. One under a part's heading is about that part."""
    found: dict[Item, Citation] = {}
    for subject, heading, citation in _explanations(document):
        for item in items:
            if item not in found and _is_about(subject, heading, item):
                found[item] = citation
    return tuple(dict.fromkeys(found[item] for item in items if item in found))[:_MOST]


def _explanations(document: Document) -> Iterator[tuple[Words, Words, Citation]]:
    for passage in document.passages:
        is_discussion = document.sections[passage.section].kind is SectionKind.MDA
        if not (is_discussion and passage.kind is PassageKind.PROSE):
            continue
        text, whole = document.quote(passage), cite(document, passage)
        for start, end in sentence_spans(text):
            if found := _EXPLAINS.match(text[start:end]):
                place = {"start": passage.start + start, "end": passage.start + end}
                heading = telling(words(passage.heading.rpartition(" › ")[2]))
                yield words(found["subject"]), heading, whole.but(quote=text[start:end], **place)


def _is_about(subject: Words, heading: Words, item: Item) -> bool:
    named = split_measure(subject)
    if named is None or named.measure is not MEASURES[item.measure or "revenue"]:
        return False
    part, name = set(telling(named.rest)) - _IDLE, telling(words(item.name))
    if name:
        return any(part == set(one) for one in (name, *NAMES.stand_ins.get(name, ())))
    titled = split_measure(heading)
    return not part and titled is not None and not set(titled.rest) - _IDLE
