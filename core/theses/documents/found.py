"""What was found in a document about one company, before it is saved."""

from collections.abc import Iterable

from core.errors import BadInput
from core.record import Record
from core.theses.thesis import Claim, Levels, Thesis
from core.theses.validation import new_thesis


class Unplaced(Record):
    """Words of the document that are in no claim and no trigger."""

    text: str
    heading: str = ""
    doubtful: bool = False
    """It may be a trigger, and only its author can say."""
    may_be_trigger: bool = False
    may_be_claim: bool = False
    """False if its place or its wording rules that out, whatever a model says."""


class Found(Record):
    ticker: str | None = None
    title: str | None = None
    lines: tuple[Claim, ...] = ()
    """Claims and triggers, without ids."""
    levels: Levels = Levels()
    unplaced: tuple[Unplaced, ...] = ()
    file: Thesis | None = None
    """The thesis itself, if it came from a thesis file and needed no sorting."""
    note: str | None = None
    """Trouble that was met on the way."""

    @classmethod
    def of(cls, file: Thesis) -> "Found":
        return cls(ticker=file.ticker, file=file)

    @property
    def thesis_id(self) -> str:
        return self.file.id if self.file else (self.ticker or "").lower()

    @property
    def left_out(self) -> list[str]:
        return list(dict.fromkeys(one.text for one in self.unplaced))

    @property
    def doubts(self) -> list[str]:
        return list(dict.fromkeys(one.text for one in self.unplaced if one.doubtful))

    @property
    def warnings(self) -> list[str]:
        asked = [
            f"“{text[:200]}” may be a trigger, so it was left out. To keep it, move it under a "
            "heading such as “Kill criteria” or “What must be true”, with its threshold in words."
            for text in self.doubts
        ]
        return [*filter(None, [self.note]), *asked]

    def placing(self, text: str, lines: Iterable[Claim]) -> "Found":
        """With `lines` added, which were taken from the unplaced `text`."""
        known = {line.text.casefold() for line in self.lines}
        added = {line.text: line for line in lines if line.text.casefold() not in known}
        is_used_up = text in added or text.rstrip(".") in added
        unplaced = (
            one.but(doubtful=False) if one.text == text else one
            for one in self.unplaced
            if not (is_used_up and one.text == text)
        )
        return self.but(lines=(*self.lines, *added.values()), unplaced=tuple(unplaced))

    def answered(self, text: str, place: str) -> "Found":
        """With a doubtful line made a "claim" or a "trigger", or left out for any other `place`."""
        line = Claim(id="", text=text.rstrip("."), is_trigger=place == "trigger")
        return self.placing(text, [line] if place in ("claim", "trigger") else [])

    def after(self, held: Thesis) -> "Found":
        """With what its author has settled since: a line's formula, and a doubtful line's place."""
        same = {(line.texts, line.is_trigger): line for line in held.lines}
        found = self.but(
            lines=tuple(
                same.get((line.texts, line.is_trigger), line).but(rationale=line.rationale)
                for line in self.lines
            )
        )
        for text in self.doubts:
            if placed := [line for line in held.lines if line.text in (text, text.rstrip("."))]:
                found = found.placing(text, placed)
        return found

    def thesis(self, held: Thesis | None = None) -> Thesis:
        """A document cannot name groups, so those of `held` are kept."""
        if self.file:
            return self.file
        if not self.lines:
            raise self.nothing_found()
        if not self.ticker:
            raise BadInput(
                "The document does not say which company it is about. Give the ticker with "
                "--ticker, or add a line such as “Ticker: MSFT”."
            )
        groups = held.groups if held else None
        return new_thesis(self.ticker, self.lines, self.title, self.levels, groups=groups)

    def nothing_found(self) -> BadInput:
        doubt = f" “{self.doubts[0][:80]}” could be either." if self.doubts else ""
        return BadInput(
            f"No claim or trigger was found in the document.{doubt} List them under headings "
            "such as “What must be true” and “Kill criteria”, or in columns named so."
        )
