"""A memo as written, before it is set in type. All of its text is plain."""

from collections.abc import Callable
from datetime import date
from typing import Any, Literal

from core.record import Record
from core.theses.thesis import State, Status


class Sentence(Record):
    text: str
    sources: tuple[int, ...] = ()
    """Places in `Paper.sources`, counted from 1."""


class _Block(Record):
    spare: int = 0
    """In a memo that runs too long, the highest go first. 0 always stays."""


class Text(_Block):
    kind: Literal["body", "bullet", "note"] = "body"
    lead: str = ""
    """Set in bold before the sentences."""
    sentences: tuple[Sentence, ...]


class Quote(_Block):
    kind: Literal["quote"] = "quote"
    sentence: Sentence


class ClaimHeading(_Block):
    kind: Literal["claim"] = "claim"
    text: str
    status: Status


class Table(_Block):
    kind: Literal["table"] = "table"
    head: tuple[str, ...]
    rows: tuple[tuple[Sentence | State, ...], ...]
    widths: tuple[float, ...]
    """Each column's share of the page."""
    figures_from: int | None = None
    """The first of the columns that are set flush right."""
    marked: tuple[int, int] | None = None
    """A row and a column, counted from 0, whose cell is set off."""


class Picture(_Block):
    kind: Literal["picture"] = "picture"
    name: str
    """Its name among the memo's records."""
    share: float = 1
    """Of the page's width."""
    if_cut: str = ""
    """What is said in its place, if the memo has no room for it or is to have no charts."""


class Code(_Block):
    kind: Literal["code"] = "code"
    text: str


Block = Text | Quote | ClaimHeading | Table | Picture | Code


class Section(Record):
    title: str
    blocks: tuple[Block, ...]
    is_front: bool = False
    """Whether it belongs on page one."""

    def keeping(self, is_wanted: Callable[[Block], bool]) -> "Section":
        blocks: list[Block] = []
        for block in self.blocks:
            if is_wanted(block):
                blocks.append(block)
            elif isinstance(block, Picture) and block.if_cut:
                blocks.append(note(say(block.if_cut)))
        return self.but(blocks=tuple(blocks))


class Source(Record):
    text: str
    url: str | None = None


class Paper(Record):
    subject: str
    """Whom it is about: "Apple Inc. (AAPL)"."""
    tickers: str
    title: str
    written: date
    particulars: tuple[tuple[str, str], ...]
    """Label and value, under the title."""
    status: Status
    headline: Sentence
    sections: tuple[Section, ...]
    sources: tuple[Source, ...]
    appendix: tuple[Section, ...] = ()

    @property
    def pictures(self) -> list[str]:
        return [
            b.name for section in self.sections for b in section.blocks if isinstance(b, Picture)
        ]

    def trimmed(self, spare: int) -> "Paper":
        """Without the blocks that are more spare, and with its sources in order of citation."""
        numbers: dict[int, int] = {}

        def renumbered(value: Any) -> Any:
            if isinstance(value, Sentence):
                cited = (numbers.setdefault(old, len(numbers) + 1) for old in value.sources)
                return say(value.text, *cited)
            if isinstance(value, Record):
                return value.but(**{name: renumbered(field) for name, field in value})
            return tuple(map(renumbered, value)) if isinstance(value, tuple) else value

        kept = (one.keeping(lambda block: block.spare <= spare) for one in self.sections)
        paper: Paper = renumbered(self.but(sections=tuple(one for one in kept if one.blocks)))
        return paper.but(sources=tuple(self.sources[old - 1] for old in numbers))


def say(text: str, *sources: int) -> Sentence:
    return Sentence(text=text, sources=tuple(sorted(set(sources))))


def bullet(*sentences: Sentence, lead: str = "", spare: int = 0) -> Text:
    return Text(kind="bullet", lead=lead, sentences=sentences, spare=spare)


def body(*sentences: Sentence, lead: str = "", spare: int = 0) -> Text:
    return Text(lead=lead, sentences=sentences, spare=spare)


def note(*sentences: Sentence, lead: str = "", spare: int = 0) -> Text:
    return Text(kind="note", lead=lead, sentences=sentences, spare=spare)
