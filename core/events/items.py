"""Form 8-K's items, and the sentences that a filing has under each."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from core.filings.citation import Citation, cite
from core.filings.document import Document, Passage, PassageKind
from core.text.sentences import sentence_spans


class Subject(NamedTuple):
    kind: str
    """That of an event under the item, where code establishes nothing more exact."""
    words: str


ITEMS = {
    "1.01": Subject("agreement", "material agreement"),
    "1.02": Subject("agreement_ended", "material agreement ended"),
    "1.03": Subject("bankruptcy_update", "bankruptcy or receivership"),
    "1.04": Subject("mine_safety", "mine safety"),
    "1.05": Subject("cybersecurity", "cybersecurity incident"),
    "2.01": Subject("assets_transferred", "acquisition or disposal completed"),
    "2.02": Subject("results", "results"),
    "2.03": Subject("new_debt", "new debt or obligation"),
    "2.04": Subject("debt_accelerated", "obligation accelerated"),
    "2.05": Subject("exit_costs", "exit or restructuring costs"),
    "2.06": Subject("impairment_update", "impairment"),
    "3.01": Subject("listing_update", "listing notice"),
    "3.02": Subject("equity_sale", "unregistered sale of equity"),
    "3.03": Subject("holders_rights", "holders’ rights changed"),
    "4.01": Subject("accountant_update", "change of auditor"),
    "4.02": Subject("statements_update", "past statements no longer reliable"),
    "5.01": Subject("change_in_control", "change in control"),
    "5.02": Subject("governance", "directors, officers or their pay"),
    "5.03": Subject("charter", "charter, bylaws or fiscal year"),
    "5.04": Subject("plan_blackout", "benefit plan trading suspended"),
    "5.05": Subject("ethics", "code of ethics"),
    "5.06": Subject("shell_status", "shell status"),
    "5.07": Subject("vote", "shareholder vote"),
    "5.08": Subject("nominations", "director nominations"),
    "7.01": Subject("disclosure", "Regulation FD disclosure"),
    "8.01": Subject("other", "other events"),
    "9.01": Subject("exhibits", ""),  # The list of exhibits tells a reader nothing.
}
_ITEM = re.compile(r"(?i)\W*items?\s*([1-9])\s?\.\s?(0\d)\b(?!\s*(?:of|and|above|below|is|in)\b)")
_END = re.compile(r"(?i)signatures?$|exhibit (?:index|\d+(?:\.\d+)?)$")
_CAPTION = re.compile(r"(?i)\W*item\b|departure of directors|(?:\(\w\)\W*)+$")
_LONGEST_SENTENCE = 2000


def items_of(document: Document) -> dict[str, list[Citation]]:
    """Each item's sentences, or its heading if it has none. Only an 8-K has items."""
    if not (document.form or "").startswith("8-K"):
        return {}
    under: dict[str, list[Passage]] = {}
    item = None
    for passage in document.passages:
        text = document.quote(passage)
        if document.sections[passage.section].title.startswith("Exhibit ") and under:
            break
        if found := _ITEM.match(text):
            item = f"{found[1]}.{found[2]}"
        elif _END.match(text):
            item = None
        if item:
            under.setdefault(item, []).append(passage)
    return {
        item: [one for one in sentences_of(document, passages) if not _CAPTION.match(one.quote)]
        or [cite(document, passages[0])]
        for item, passages in under.items()
    }


def sentences_of(document: Document, passages: Iterable[Passage]) -> Iterator[Citation]:
    for passage in passages:
        text = document.quote(passage)
        # A filer may lay out a lettered paragraph as a table, or set one in bold.
        if passage.kind is PassageKind.PROSE or (len(text) > 60 and text.endswith(".")):
            for start, end in sentence_spans(text):
                end = min(end, start + _LONGEST_SENTENCE)
                yield cite(document, passage, (passage.start + start, passage.start + end))
