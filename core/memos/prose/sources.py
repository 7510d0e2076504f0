"""A memo's sources, numbered in the order in which they are first cited."""

import re
from collections.abc import Iterable, Mapping

from core.filings.citation import Citation
from core.history.structured import SEC_DATA
from core.memos.outline import Source


class Sources:
    def __init__(self, origins: Mapping[str, Source]) -> None:
        self._origins = origins
        self._numbers: dict[Source, int] = {}

    @property
    def listed(self) -> tuple[Source, ...]:
        return tuple(self._numbers)

    def named(self, text: str, url: str | None = None) -> int:
        return self._numbers.setdefault(Source(text=text, url=url), len(self._numbers) + 1)

    def of(self, citations: Iterable[Citation]) -> list[int]:
        """One source for each section of a filing that is cited."""
        numbers = []
        for citation in citations:
            origin = self._origins[citation.filing]
            page = f"page {citation.page}" if citation.page else None
            place = ", ".join(filter(None, (_quiet(citation.section), page)))
            numbers.append(self.named(f"{origin.text}. {place}".rstrip(". ") + ".", origin.url))
        return numbers

    def in_short(self, citations: Iterable[Citation]) -> list[int]:
        """For a table of many periods: each filing once, and the SEC's data as one source."""
        numbers = []
        for citation in citations:
            origin = self._origins[citation.filing]
            if citation.section.startswith(SEC_DATA):
                whose = re.split(r", \d\d-[A-Z]", origin.text)[0]
                numbers.append(self.named(f"{whose}: its reports' figures, from {SEC_DATA}."))
            else:
                numbers.append(self.named(f"{origin.text}.", origin.url))
        return numbers


def _quiet(title: str) -> str:
    """Filings shout their statements' titles."""
    return re.sub(r"\b[A-Z]{4,}(?:[ ’',]+[A-Z]+\b)+", lambda loud: loud[0].capitalize(), title)
