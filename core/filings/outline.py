"""Which section and which headings each passage falls under."""

import re
from typing import NamedTuple

from core.filings.document import SectionKind
from core.filings.layout import Paragraph
from core.filings.words import titles
from core.filings.words.scales import read_scale, without_scale
from core.filings.words.when import read_when
from core.text.companies import LEGAL_FORM

_LONGEST = 200
_LONGEST_RISK_TITLE = 700
_LONGEST_ON_A_COVER = 1000
_DEEPEST = 4
# Under a statement's title, and after its table, these begin nothing new.
_ASIDE = re.compile(
    r"[(*\d]|.{0,60}\bcontinued\b|.{0,40}\b(?:rounding|reconciliation of cash)|see\b|"
    r"the accompanying|refer\b|liabilities\b|assets$|supplemental (?:cash|disc|sched)|"
    rf".*\b(?:{LEGAL_FORM}|subsidiaries|subsidiary companies)\b\.?$",
    re.I,
)
_SUMMARY = re.compile(r"(?i)selected|summary|highlights")
_BULLETS = "•●◦▪■·☐☒*-–—"
_ITEM_KINDS = {
    "1A": SectionKind.RISK_FACTORS,
    "7": SectionKind.MDA,
    "15": SectionKind.EXHIBITS,
}


class Place(NamedTuple):
    title: str
    kind: SectionKind


class _Heading(NamedTuple):
    text: str
    rank: tuple[float, ...]
    """Greater for a more prominent one."""


class Outline:
    """Follows the paragraphs in order."""

    def __init__(self, opening: Place, has_items: bool, body_size: float) -> None:
        self.place = opening
        self.heading = ""
        self._has_items = has_items
        self._body_size = body_size
        self._stack: list[_Heading] = []
        self._exhibit = self._part = self._item = ""
        self._note = 0
        self._in_notes = self._in_statement = self._statement_printed = False
        self._after_statements = False
        self._statements: set[SectionKind] = set()

    def start_exhibit(self, title: str) -> None:
        self._exhibit, self._part, self._item, self._has_items = title, "", "", False
        self._statements, self._after_statements = set(), False
        self._begin("", SectionKind.OTHER)

    def pass_contents(self) -> None:
        if self.place.kind is SectionKind.COVER:
            self.place = Place("Contents", SectionKind.CONTENTS)

    def pass_table(self, labels: list[str]) -> None:
        self._leave_contents()
        # A statement whose title is missing, or is one of a kind, is known by its rows.
        in_the_open = self.place.kind in (SectionKind.OTHER, SectionKind.COVER) or (
            self._in_statement and self._statement_printed
        )
        if in_the_open and not _SUMMARY.search(f"{self.place.title} {self.heading}"):
            found = titles.statement_of(labels)
            if found and found[1] not in self._statements:
                self._enter_statement(*found, consolidated=True)
        self._statement_printed = self._in_statement
        self._after_statements |= self._in_statement

    def enter(self, paragraph: Paragraph, following: str, table_follows: bool) -> bool:
        """Take in a paragraph, and say whether it is a heading."""
        text = paragraph.bare or paragraph.text
        if self._is_risk_title(paragraph):
            self._push(paragraph, text)
            return True
        if len(text) > 260 or paragraph.speaker:
            self._leave_contents()
            self._leave_statement(text, is_title=False)
            if len(text) > _LONGEST_ON_A_COVER and self.place.kind is SectionKind.COVER:
                self._begin_text()
            return False
        styled = self._is_styled(paragraph, text)
        if self._enter_landmark(text, styled, following, table_follows):
            return True
        if text[0] in _BULLETS or (text[0] == "(" and text[-1] == ")"):
            return False
        is_title = len(text) <= _LONGEST and (styled or (self._in_statement and table_follows))
        if not is_title:
            return False
        # A period may head a discussion; over a statement it is only a caption.
        if not read_when(without_scale(text)).rest and (self._in_statement or read_scale(text)):
            return False
        if self._in_statement:
            self._leave_statement(text, is_title=text[-1] not in ".:")
        if not styled or (self._in_statement and _ASIDE.match(text)):
            return styled
        self._push(paragraph, text)
        return True

    def _is_risk_title(self, paragraph: Paragraph) -> bool:
        """Each risk is titled with a whole sentence, or several."""
        return (
            self.place.kind is SectionKind.RISK_FACTORS
            and (paragraph.bold or paragraph.italic)
            and 40 < len(paragraph.text) <= _LONGEST_RISK_TITLE
            and paragraph.text[0] not in _BULLETS
            and not titles.is_landmark(paragraph.text[:260])
        )

    def _leave_statement(self, text: str, is_title: bool) -> None:
        if self._statement_printed and not _ASIDE.match(text[:_LONGEST]):
            self._begin(text if is_title else "After the statements", SectionKind.OTHER)

    def _leave_contents(self) -> None:
        if self.place.kind is SectionKind.CONTENTS:
            self._begin_text()

    def _begin_text(self) -> None:
        self.place = Place(self._stack[-1].text[:120] if self._stack else "Text", SectionKind.OTHER)

    def _is_styled(self, paragraph: Paragraph, text: str) -> bool:
        if paragraph.level:
            return True
        if paragraph.tags or not any(map(str.isalpha, text[:30])):
            return False
        if paragraph.bold or 0 < self._body_size * 1.1 < paragraph.size:
            return True
        return len(text) < 100 and text[-1] not in ".;," and (paragraph.italic or text.isupper())

    def _enter_landmark(self, text: str, styled: bool, following: str, table_follows: bool) -> bool:
        if part := titles.read_part(text):
            self._part = part
            return True
        if item := titles.read_item(text):
            self._enter_item(*item, following)
            return True
        if len(text) > _LONGEST:
            return False
        if titles.opens_notes(text) and (styled or self._after_statements or not self._has_items):
            if not self._in_notes:
                self._begin("Notes", SectionKind.NOTES)
                self._in_notes, self._note = True, 0
            return True
        if self._enter_note(text, styled, following):
            return True
        if table_follows and (statement := titles.read_statement(text)):
            return self._enter_statement(*statement)
        if (named := titles.read_unnumbered(text)) and (styled or text[-1] != "."):
            title, kind, always = named
            self._item = "" if always and title[0] not in "RrIi" else self._item
            is_lettered_risks = kind is SectionKind.RISK_FACTORS and text[1] == "."
            is_subhead = self._has_items or (self._in_notes and kind is not SectionKind.MDA)
            if always or is_lettered_risks or not is_subhead:
                self._begin(title, kind)
                return True
        return False

    def _enter_item(self, number: str, title: str, part: str, following: str) -> None:
        self._part = part or self._part
        if not title and len(following) < 120 and not titles.read_item(following):
            title = following.rstrip(".")
        item = f"Part {self._part}, Item {number}" if self._part else f"Item {number}"
        if item == self._item:
            return
        self._item, self._after_statements = item, False
        kind = titles.kind_of(title or following)
        if kind is SectionKind.OTHER and not title:
            kind = _ITEM_KINDS.get(number, kind)
        self._begin(title, kind)

    def _enter_note(self, text: str, styled: bool, following: str) -> bool:
        after_statements = self._in_notes or self._after_statements
        note = titles.read_note(text, numbered=after_statements)
        if not note:
            return False
        number, title = note
        named = text[0] in "Nn"
        in_turn = number == self._note + 1
        if named and styled:
            fits = number > self._note or not self._in_notes or number == 1
            fits = fits and (after_statements or self.place.kind is not SectionKind.MDA)
        elif styled:
            fits = 0 < number - self._note <= 2 if self._in_notes else False
        else:
            plain_title = len(text) < 90 and text[-1] != "." and text[0] != "("
            fits = (named and after_statements and number > self._note) or (
                self._in_notes and in_turn and plain_title
            )
        if not fits:
            return False
        if not title and len(following) < 120:
            text = f"{text.rstrip('.: ')} – {following}"
        self._begin(text.rstrip(".: "), SectionKind.NOTES)
        self._in_notes, self._note = True, number
        return True

    def _enter_statement(self, title: str, kind: SectionKind, consolidated: bool) -> bool:
        # The notes and the discussion have tables of the same names, of parts of the company.
        discussed = self.place.kind is SectionKind.MDA and (self._has_items or not consolidated)
        if (self._in_notes and self._statements) or discussed:
            return False
        if self._has_items and (
            "results of" in title.lower() or "selected" in self.place.title.lower()
        ):
            return False
        if kind is SectionKind.OTHER and SectionKind.INCOME_STATEMENT not in self._statements:
            kind = SectionKind.INCOME_STATEMENT
        self._statements.add(kind)
        self._begin(title, kind)
        self._in_statement = True
        return True

    def _begin(self, title: str, kind: SectionKind) -> None:
        path = [part for part in (self._exhibit, self._item, title[:120]) if part]
        self.place = Place(" · ".join(path), kind)
        self._in_notes = self._in_statement = self._statement_printed = False
        self._stack, self.heading = [], ""

    def _push(self, paragraph: Paragraph, text: str) -> None:
        rank = (
            -(paragraph.level or 7),
            round(paragraph.size),
            paragraph.bold,
            text.isupper() and len(text) > 5,
            not paragraph.italic,
        )
        if self.place.title.endswith(text.rstrip(".")):
            return
        while self._stack and self._stack[-1].rank <= rank:
            self._stack.pop()
        self._stack = [*self._stack[-_DEEPEST + 1 :], _Heading(text.rstrip(": "), rank)]
        self.heading = " › ".join(heading.text for heading in self._stack)
