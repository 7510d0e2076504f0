"""A quoted passage: its words, what changed in them, and where it stands."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, zip_longest
from urllib.parse import quote

from bot.slack.blocks import Block, bold, context, dotted, escape, link, quoted, section
from core.evidence.changes.rewording import changed_words
from core.filings.citation import Citation
from core.filings.filing import Filing

_ANCHOR_WORDS = 8
_AROUND = 12
_LEGIBLE_CHANGES = 3
_HEADINGS = 300
# An amount or a percentage. A year moves on in every filing.
_FIGURE = re.compile(r"[$€£¥]\s?\d|\d%|\d[.,]\d")
_PERIOD = re.compile(r"\b(?:20\d\d|\w+ months|\w+ quarter|Q[1-4]|[A-Z][a-z]+ \d\d?,)")


def passages(
    citations: Iterable[Citation], filings: Sequence[Filing], limit: int, *, dated: bool = False
) -> list[Block]:
    """Each quote, up to `limit` characters, over its source. Rows of one table go together."""
    groups = [list(rows) for _, rows in groupby(_distinct(citations), _table)]
    places = [dotted(source(rows[0], filings, dated=dated), _novelty(rows)) for rows in groups]
    blocks = []
    for rows, place, following in zip_longest(groups, places, places[1:]):
        headings = escape(" ".join(rows[0].context.split()), _HEADINGS)
        under = [headings, None if headings and place == following else place]
        blocks += [section(*(quoted(_words(row, limit)) for row in rows)), context(*under)]
    return blocks


def within(inner: Citation, outer: Citation) -> bool:
    return inner.filing == outer.filing and outer.start <= inner.start and inner.end <= outer.end


def changes_a_figure(citation: Citation) -> bool:
    """Whether it is prose that gives another number than the baseline did for the same period."""
    was, now = citation.was or "", citation.quote
    if not _reworded(citation) or _rolled_forward(citation):
        return False
    return any(
        kind == "removed" and _FIGURE.search(words) for kind, words in changed_words(was, now)
    )


def source(citation: Citation, filings: Sequence[Filing], *, dated: bool = False) -> str:
    """Its form, section and page, linked to the filing.

    The first of `filings` is the one in hand, whose date is left out unless `dated`.
    """
    filing = next((one for one in filings if one.digest == citation.filing), None)
    form = citation.form or (filing.name if filing else None)
    if filing and (dated or filing is not filings[0]):
        form = filing.title
    parts = (
        form,
        *map(_unshouted, citation.section.split(" · ")),
        citation.page and f"p. {citation.page}",
    )
    return link(_address(filing, citation), " · ".join(part for part in parts if part) or "Filing")


def _table(citation: Citation) -> object:
    shared = (citation.filing, citation.section, citation.page, citation.context)
    return shared if citation.context else citation


def _distinct(citations: Iterable[Citation]) -> list[Citation]:
    kept: list[Citation] = []
    for citation in citations:
        if not any(within(citation, other) for other in kept):
            kept = [*(other for other in kept if not within(other, citation)), citation]
    return kept


def _unshouted(title: str) -> str:
    return title.capitalize() if title.isupper() and len(title.split()) > 2 else title


def _rolled_forward(citation: Citation) -> bool:
    """Whether it speaks of a period that the baseline's wording did not."""
    return bool(set(_PERIOD.findall(citation.quote)) - set(_PERIOD.findall(citation.was or "")))


def _words(citation: Citation, limit: int) -> str:
    changes = changed_words(citation.was or "", citation.quote) if _reworded(citation) else []
    struck = sum(change == "removed" for change, _ in changes)
    # Last period's paragraph with every date and figure replaced is unreadable when marked up.
    if not changes or (struck > _LEGIBLE_CHANGES and _rolled_forward(citation)):
        return escape(citation.quote, limit)
    marked = []
    for change, words in changes:
        if change == "removed":
            marked.append(f"~{escape(words, 120).replace('~', '∼')}~")
        elif change == "added":
            marked.append(bold(words, limit))
        else:  # In a long passage, what stayed the same makes room for what did not.
            marked.append(escape(_gist(words) if len(citation.quote) > limit else words))
    return " ".join(marked)


def _gist(text: str) -> str:
    words = text.split()
    return (
        text if len(words) <= 3 * _AROUND else " ".join([*words[:_AROUND], "…", *words[-_AROUND:]])
    )


def _reworded(citation: Citation) -> bool:
    """Prose only: every figure of a row differs each quarter, and striking them out hides it."""
    return bool(citation.was) and not _is_row(citation)


def _is_row(citation: Citation) -> bool:
    """A row's context names its periods, and a transcript's only its speaker."""
    return any(character.isdigit() for character in citation.context)


def _novelty(citations: Sequence[Citation]) -> str | None:
    first = citations[0]
    if first.new is None:
        return None
    if _reworded(first):
        return "✏️ reworded"
    if not any(citation.new for citation in citations):
        return "carried over"
    return "new" if _is_row(first) else "🆕 new"


def _address(filing: Filing | None, citation: Citation) -> str | None:
    if not (filing and filing.url):
        return None
    if _is_row(citation) or not filing.url.endswith((".htm", ".html")) or not filing.accession:
        return filing.url
    # A text fragment: the browser scrolls to the passage on EDGAR and highlights it.
    opening = " ".join(citation.quote.split()[:_ANCHOR_WORDS])
    return f"{filing.url}#:~:text={quote(opening, safe='', errors='replace').replace('-', '%2D')}"
