"""Where in a document an outlook begins and ends, and what its headings and introductions say."""

import re
from dataclasses import replace

from core.filings.cover import TRANSCRIPT
from core.filings.document import Document, Passage, PassageKind
from core.filings.words.scales import read_scale
from core.filings.words.when import PERIOD_WORDS
from core.guidance.guide import Change
from core.guidance.reading.columns import names_columns
from core.guidance.reading.drafts import Draft
from core.guidance.reading.names import basis_in, part_in
from core.guidance.reading.periods import NOT_GUIDED, Horizon
from core.guidance.reading.rows import Grid
from core.guidance.reading.sentences import LOOKS_AHEAD, Setting
from core.guidance.reading.statements import VERB, change_said
from core.text.sentences import sentence_spans

LONGEST_HEADING = 130
TURNS = re.compile(r"(?i)\b(?:turning|shifting|moving|looking|outlook|guidance)\b")

_OUTLOOK = re.compile(
    r"(?i)\b(?:outlook|guidance|(?:financial|business|\d{4}) (?:targets|expectations|forecast)|"
    r"^(?:expectations|targets) for|^looking (?:ahead|forward)$)\b"
)
_ANOTHER_KIND = re.compile(r"(?i)accounting|adopt|authoritative|\bratings?\b")
_NO_OUTLOOK = re.compile(
    r"(?i)economic|industry|market|long[ -]term|\btax\b|\b(?:reports|announces|delivers|posts)\b|"
    r"results(?! of)|forward.looking statements"
)
_ANNOUNCES = re.compile(rf"(?i)\b(?:{VERB}|(?:provid|updat|issu|initiat|introduc|revis)\w+)\b|;")
_MOVES_ON = re.compile(
    r"(?i)highlights|results|^(?:about|conference|webcast|forward|caution|safe)|statements? of"
)
_INTRODUCES = re.compile(r"(?i):$|\b(?:follow(?:s|ing)|below)\b")
_RECONCILES = re.compile(r"(?i)reconcil.*\b(?:projected|expected|forecast|guidance|outlook)")
_LEAD_IN = re.compile(r"(?i)[^.:]{0,60}\b(?:outlook|guidance): \S")
_BOTH_BASES = re.compile(r"(?i)econcil|(?<!non-)gaap|reported|measures")
_BULLET = re.compile(r"[•·▪●◦o*–-] ")
_FEW_WORDS = 8


class Place:
    """Follows the passages in order, keeping what each says of those after it."""

    def __init__(self, document: Document, horizon: Horizon) -> None:
        self._document = document
        self._horizon = horizon
        self.is_call = document.form == TRANSCRIPT
        self._section = Setting()
        """What the headings say."""
        self.setting = Setting()
        """That, and what the sentences since have added."""
        self.grid = Grid(horizon)
        self._under: tuple[str, str] | None = None
        self._table: int | None = None
        self._in_headlines = True
        """Until the first paragraph. "Raises Outlook" there stands over results, not guides."""
        self._headlines: set[str] = set()
        self._for_one_passage = False
        self._is_group = False
        """Whether the last heading came after rows, and so may be a line of their table."""

    def enter(self, passage: Passage, text: str) -> None:
        """Start afresh under a new heading, with a new speaker, and after a list or a table."""
        if self._in_headlines and _ANNOUNCES.search(text):
            self._headlines.add(text)
        self._in_headlines &= not (passage.kind is PassageKind.PROSE and _is_paragraph(text))
        under = passage.heading, passage.context if self.is_call else ""
        if text.endswith("."):
            self._leave_group()
        if under != self._under:
            self._enter_section(passage.heading)
        elif self.grid.fits(text):
            # Ranges and blanks may have split a table, or left a row out of it.
            self._table = self._table if passage.table is None else passage.table
            return
        elif self._has_ended(passage, text):
            self.setting, self.grid = replace(self._section), Grid(self._horizon)
        self._under, self._table = under, passage.table
        self._for_one_passage = False
        if not (self.setting.in_outlook or self.is_call):
            self._open(passage, text)

    def _leave_group(self) -> None:
        """The prose after a table is not of the segment that its last rows were of."""
        if self._is_group and self.grid.has_rows and not self.grid.lines:
            self._section.part = self.setting.part = ""
        self._is_group = False

    def _enter_section(self, heading: str) -> None:
        self._is_group = self.grid.has_rows
        self._section = self._setting_under(heading.split(" › "))
        # Each line of a table's headings may have been set as a heading.
        goes_on = self.setting.in_outlook and self._section.in_outlook and not self.grid.has_rows
        if not goes_on or _OUTLOOK.search(heading.rpartition(" › ")[2]):
            self.grid = Grid(self._horizon)
        self.setting = replace(self._section)

    def _has_ended(self, passage: Passage, text: str) -> bool:
        if self._for_one_passage:
            return True
        if self._table is not None and passage.table != self._table and self.grid.has_rows:
            return True
        if self._section.in_outlook or not self.setting.in_outlook:
            return False
        if len(text.split()) <= _FEW_WORDS:
            return passage.table is None and bool(_MOVES_ON.search(text))
        is_long = len(text) > 2 * LONGEST_HEADING and len(sentence_spans(text)) > 1
        return passage.kind is PassageKind.PROSE and is_long and not _BULLET.match(text)

    def _open(self, passage: Passage, text: str) -> None:
        """Begin an outlook at a title that was not set as a heading, or at "2025 outlook: …"."""
        if lead := _LEAD_IN.match(text):
            self._for_one_passage = True
            self.setting = Setting(self._horizon.named_in(lead[0][:-2]), in_outlook=True)
        elif len(text) < LONGEST_HEADING and self._is_title(passage, text):
            self.setting = Setting(self._horizon.named_in(text), in_outlook=True)
            above = self._document.passages[max(0, passage.id - 4) : passage.id]
            heads = [
                p for p in above if p.kind is PassageKind.TABLE_HEAD and p.table == self._table
            ]
            self.grid = Grid(self._horizon, [self._document.quote(head) for head in heads])

    def _is_title(self, passage: Passage, text: str) -> bool:
        if passage.kind is PassageKind.ROW or text.endswith(".") or _BULLET.match(text):
            return False
        if passage.kind is PassageKind.TABLE_HEAD:
            return bool(_OUTLOOK.search(text)) and not _ANOTHER_KIND.search(text)
        return self._is_outlook(text) and len(text.split()) <= _FEW_WORDS

    def _is_outlook(self, title: str) -> bool:
        if not _OUTLOOK.search(title) or title in self._headlines:
            return False
        return not (_NO_OUTLOOK.search(title) or _ANOTHER_KIND.search(title))

    def _setting_under(self, titles: list[str]) -> Setting:
        last = titles[-1]
        if _MOVES_ON.search(last) and not self._is_outlook(last):
            return Setting()
        at = next((at for at, title in enumerate(titles) if self._is_outlook(title)), None)
        part = "" if _OUTLOOK.search(last) else part_in(PERIOD_WORDS.sub("", last))
        # "Full Year 2025", or a line of column headings, may be set as the outlook's equal.
        if at is None and not (self.setting.in_outlook and names_columns(last) and not part):
            return Setting()
        periods = map(self._horizon.named_in, reversed(titles[-1 if at is None else at :]))
        before = self.setting.period if self.setting.in_outlook else None
        return Setting(next(filter(None, periods), before), part, _basis(last), in_outlook=True)

    def after_guides(self, text: str, drafts: list[Draft]) -> None:
        """A guide's period holds for the next sentence, unless a list's introduction gave one."""
        setting = self.setting
        setting.last = drafts[0]
        if not (setting.in_outlook and setting.period and _BULLET.match(text)):
            setting.period = drafts[-1].period

    def after_words(self, text: str) -> None:
        """A sentence with no guide may turn to a period, or introduce a list."""
        setting = self.setting
        setting.last = None
        introduces = _INTRODUCES.search(text) and (setting.in_outlook or LOOKS_AHEAD.search(text))
        if not (introduces or TURNS.search(text)):
            return
        period = self._horizon.named_in(text)
        if period and (period != NOT_GUIDED or text.endswith(":")):
            setting.period = period
        if introduces and LOOKS_AHEAD.search(text):
            self._introduce(text, is_ahead=period not in (None, NOT_GUIDED))

    def _introduce(self, text: str, is_ahead: bool) -> None:
        setting = self.setting
        setting.basis = _basis(text)
        setting.change = Change.KEPT if change_said(text) is Change.KEPT else None
        if not self.is_call:
            is_reconciled = _RECONCILES.search(text) and not self._document.is_periodic
            setting.in_outlook |= bool(is_ahead or is_reconciled)
            scale = read_scale(text)
            self.grid = Grid(self._horizon, [scale.text] if scale else [])


def _basis(title: str) -> str:
    """That of all the guides under a title, if it names one basis and no measure."""
    is_of_all = re.search(r"(?i)(?:gaap|adjusted) (?:\w+ )?(?:guidance|outlook|basis)|^\S+$", title)
    return basis_in(title) if is_of_all and not _BOTH_BASES.search(title) else ""


def _is_paragraph(text: str) -> bool:
    return not _BULLET.match(text) and (len(text) > 2 * LONGEST_HEADING or " today " in text)
