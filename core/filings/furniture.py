"""What is on the page but not of the text: page numbers, running heads, tables of contents."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise

from core.filings.layout import Grid, Paragraph
from core.filings.words.titles import is_landmark, read_item, read_part

_PAGE = r"(?:[A-Z]{1,2} ?[-–] ?)?\d{1,3}|[ivx]{1,5}"
_PAGE_NUMBER = re.compile(rf"(?i:page )?[-–—]? ?(?:{_PAGE})(?: (?:of|/) \d{{1,4}})? ?[-–—.]?")
_PAGE_CELL = re.compile(rf"(?:{_PAGE})(?: ?[-–] ?(?:{_PAGE}))?")
_LISTED = re.compile(rf"[A-Za-z)\].][ .]+(?:{_PAGE})$")
_NAVIGATION = re.compile(
    r"(?:(?:back|return) to )?(?:the )?(?:table of )?contents|index(?: to financial statements)?"
    r"|page(?: no\.?| number)?",
    re.I,
)
_CONTENTS_WORDS = re.compile(
    r"\bitem\b|statements? of|balance sheets?|\bnotes? (?:to|\d)|risk factors|signatures|"
    r"discussion and analysis|report of",
    re.I,
)
_DIGITS = re.compile(r"\d+")
# How many paragraphs at the top and the foot of a page may be running heads.
_TOP, _FOOT = 5, 3
_LONGEST = 160
_FEWEST_LISTED = 5


def is_contents(grid: Grid) -> bool:
    """Whether the grid lists titles and their pages."""
    rows = [row for row in grid.rows if len(row) > 1]
    if len(rows) < 3 or any(len(row) > 5 for row in rows):
        return False
    paged = 0
    for row in rows:
        if any(cell.tags or cell.text == "$" for cell in row):
            return False
        paged += any(_PAGE_CELL.fullmatch(cell.text) for cell in row)
    named = sum(any(_CONTENTS_WORDS.search(cell.text[:200]) for cell in row) for row in rows)
    linked = sum(row[-1].link for row in rows)
    return paged >= 0.6 * len(rows) and (named >= min(3, len(rows) / 2) or linked > len(rows) / 2)


def mark_furniture(blocks: Sequence[object]) -> None:
    """Set `furniture` and `listed` on the paragraphs among the blocks."""
    _mark_running(blocks)
    run: list[Paragraph] = []
    for block in [*blocks, None]:
        if isinstance(block, Paragraph) and len(block.text) <= _LONGEST:
            if not block.tags and (block.link or _NAVIGATION.fullmatch(block.text)):
                block.furniture = block.furniture or not (block.level or block.size > 11)
            run.append(block)
        elif run:
            _mark_listed(run)
            run = []


def _mark_running(blocks: Sequence[object]) -> None:
    seen: dict[str, list[Paragraph]] = defaultdict(list)
    for _, group in groupby(blocks, key=lambda block: getattr(block, "page", 0)):
        page = list(group)
        for edge in (page[:_TOP], page[: -_FOOT - 1 : -1]):
            for block in edge:
                if not isinstance(block, Paragraph) or len(block.text) > _LONGEST or block.tags:
                    break
                if not block.speaker and not block.text.endswith(":"):
                    seen[_DIGITS.sub("", block.text).strip()].append(block)
        for block in page:
            if isinstance(block, Paragraph) and len(block.text) < 18 and not block.tags:
                block.furniture = block.furniture or bool(_PAGE_NUMBER.fullmatch(block.text))
    for repeats in seen.values():
        pages = sorted({paragraph.page for paragraph in repeats})
        if sum(after - before <= 2 for before, after in pairwise(pages)) < 2:
            continue
        # A title that then runs at the head of its pages is a title the first time.
        titles: set[str] = set()
        for paragraph in repeats:
            if paragraph.text in titles or not is_landmark(paragraph.text):
                paragraph.furniture = True
            titles.add(paragraph.text)


def _mark_listed(run: list[Paragraph]) -> None:
    """In a run of short paragraphs, mark those that list the report's parts."""
    numbers: dict[str, int] = {}
    part = 0
    for index, paragraph in enumerate(run):
        part += read_part(paragraph.text) is not None
        if not paragraph.listed and (item := read_item(paragraph.text)):
            # The report's own first item may follow its contents directly.
            if item[0] == "1" and len(numbers) > _FEWEST_LISTED:
                break
            numbers[f"{part} {item[0]}"] = index
    places = list(numbers.values())
    paged = [
        index
        for index, paragraph in enumerate(run)
        if not paragraph.furniture and _LISTED.search(paragraph.text[-24:])
    ]
    # Items with a line of "None." under each are the report itself.
    bare = not any(
        re.match(r"none|not applicable|omitted|n/a", paragraph.text, re.I) for paragraph in run
    )
    if len(places) >= _FEWEST_LISTED + 3 and bare:
        chosen = places
    elif len(paged) >= _FEWEST_LISTED and sum(
        bool(_CONTENTS_WORDS.search(run[index].text)) for index in paged
    ) >= max(3, len(paged) / 3):
        chosen = paged
    else:
        return
    for paragraph in run[chosen[0] : chosen[-1] + 1]:
        paragraph.furniture = paragraph.listed = True
