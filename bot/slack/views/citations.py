"""A quoted passage: its words, what changed in them, and where it stands."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from urllib.parse import quote

from bot.slack.blocks import Block, bold, context, dotted, escape, link, quoted, section
from core.evidence.rewording import changed_words
from core.filings.citation import Citation
from core.filings.filing import Filing

_ANCHOR_WORDS = 8
_HEADINGS = 300


def passages(
    citations: Iterable[Citation], filings: Sequence[Filing], limit: int, *, dated: bool = False
) -> list[Block]:
    """Each quote, up to `limit` characters, over its source. Rows of one table go together."""
    blocks = []
    for _, group in groupby(citations, _table):
        rows = list(group)
        lines = [quoted(_words(row, limit)) for row in rows]
        headings = escape(" ".join(rows[0].context.split()), _HEADINGS)
        where = dotted(source(rows[0], filings, dated=dated), _novelty(rows))
        blocks += [section(*lines), context(headings, where)]
    return blocks


def source(citation: Citation, filings: Sequence[Filing], *, dated: bool = False) -> str:
    """Its form, section and page, linked to the filing.

    The first of `filings` is the one in hand, whose date is left out unless `dated`.
    """
    filing = next((one for one in filings if one.digest == citation.filing), None)
    form = citation.form or (filing.name if filing else None)
    if filing and (dated or filing is not filings[0]):
        form = filing.title
    parts = (form, citation.section, citation.page and f"p. {citation.page}")
    return link(_address(filing, citation), " · ".join(part for part in parts if part) or "Filing")


def _table(citation: Citation) -> object:
    shared = (citation.filing, citation.section, citation.page, citation.context)
    return shared if citation.context else citation


def _words(citation: Citation, limit: int) -> str:
    if not _reworded(citation) or len(citation.quote) > limit:
        return escape(citation.quote, limit)
    marked = []
    for change, words in changed_words(citation.was or "", citation.quote):
        if change == "removed":
            marked.append(f"~{escape(words, 120).replace('~', '∼')}~")
        else:
            marked.append(bold(words) if change == "added" else escape(words))
    return " ".join(marked)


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
    return "🆕 new" if any(citation.new for citation in citations) else "carried over"


def _address(filing: Filing | None, citation: Citation) -> str | None:
    if not (filing and filing.url):
        return None
    if _is_row(citation) or not filing.url.endswith((".htm", ".html")) or not filing.accession:
        return filing.url
    # A text fragment: the browser scrolls to the passage on EDGAR and highlights it.
    opening = " ".join(citation.quote.split()[:_ANCHOR_WORDS])
    return f"{filing.url}#:~:text={quote(opening, safe='', errors='replace').replace('-', '%2D')}"
