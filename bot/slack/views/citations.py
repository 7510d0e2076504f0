"""A quoted passage: its words, what changed in them, and where it stands."""

from collections.abc import Iterable, Sequence
from itertools import groupby, zip_longest
from urllib.parse import quote

from bot.cards import EXCERPT, Novelty, distinct, in_words, is_reworded, novelty
from bot.slack.blocks import Block, bold, context, dotted, escape, link, quoted, section, table
from core.evidence.changes.novelty import has_rolled_forward
from core.evidence.changes.rewording import changed_words
from core.filings.citation import Citation
from core.filings.filing import Filing
from core.filings.rows import grid_of

_ANCHOR_WORDS = 8
_AROUND = 12
_LEGIBLE_CHANGES = 3
_HEADINGS = 300
_TABLE_LINES = 3
_NEWS = {Novelty.REWORDED: "✏️", Novelty.NEW: "🆕"}


def passages(
    citations: Iterable[Citation],
    filings: Sequence[Filing],
    limit: int,
    *,
    dated: bool = False,
    tabled: bool = True,
) -> list[Block]:
    """Each quote, up to `limit` characters, over its source. Rows of one table go together.

    Slack takes one table in a message, so only the first is drawn as one, and only if `tabled`.
    """
    groups = [list(rows) for _, rows in groupby(distinct(citations), _table)]
    places = [dotted(source(rows[0], filings, dated=dated), _novelty(rows)) for rows in groups]
    blocks, has_table = [], not tabled
    for rows, place, following in zip_longest(groups, places, places[1:]):
        caption = escape(in_words(rows[0])[1], _HEADINGS)
        drawn = None if has_table else _as_table(rows)
        has_table = has_table or drawn is not None
        blocks += [
            drawn or section(*(quoted(_words(row, limit)) for row in rows)),
            context(caption, None if caption and place == following else place),
        ]
    return blocks


def excerpt(citation: Citation, filings: Sequence[Filing]) -> tuple[str, str]:
    """A quote short enough for a card, and where it is from."""
    caption = escape(in_words(citation)[1], 80)
    place = dotted(caption, source(citation, filings), _novelty([citation]))
    return quoted(_words(citation, EXCERPT)), place


def _as_table(citations: Sequence[Citation]) -> Block | None:
    """With many periods they run down the side, since a phone has room for few columns."""
    grids = [grid for citation in citations if (grid := grid_of(citation))]
    rows = [row for grid in grids for row in grid.rows]
    if len(grids) < len(citations) or len(rows) > _TABLE_LINES or not all(r.cells for r in rows):
        return None
    headings = [column.heading for column in grids[0].columns]
    cells = [("", *headings), *((row.label, *row.cells) for row in rows)]
    cells = cells if len(headings) < _TABLE_LINES else list(zip(*cells, strict=True))
    return table(cells, "l" * len(cells[0]))  # Only a column set to the left wraps its heading.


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
        *map(_unshouted, citation.place.split(" · ")),
        citation.page and f"p. {citation.page}",
    )
    return link(_address(filing, citation), " · ".join(part for part in parts if part) or "Filing")


def _table(citation: Citation) -> object:
    shared = (citation.filing, citation.section, citation.page, citation.context)
    return shared if citation.context else citation


def _unshouted(title: str) -> str:
    return title.capitalize() if title.isupper() and len(title.split()) > 2 else title


def _words(citation: Citation, limit: int) -> str:
    changes = changed_words(citation.was or "", citation.quote) if is_reworded(citation) else []
    struck = sum(change == "removed" for change, _ in changes)
    # Last period's paragraph with every date and figure replaced is unreadable when marked up.
    if not changes or (struck > _LEGIBLE_CHANGES and has_rolled_forward(citation)):
        return escape("\n".join(in_words(citation)[0]), limit)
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


def _novelty(rows: Sequence[Citation]) -> str | None:
    news = novelty(rows)
    # Every row is new each quarter, which is nothing to flag.
    return f"{_NEWS[news]} {news}" if news in _NEWS and not rows[0].is_row else news


def _address(filing: Filing | None, citation: Citation) -> str | None:
    if not (filing and filing.url):
        return None
    if citation.is_row or not filing.url.endswith((".htm", ".html")) or not filing.accession:
        return filing.url
    # A text fragment: the browser scrolls to the passage on EDGAR and highlights it.
    opening = " ".join(citation.quote.split()[:_ANCHOR_WORDS])
    return f"{filing.url}#:~:text={quote(opening, safe='', errors='replace').replace('-', '%2D')}"
