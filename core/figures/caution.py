"""What a reviewer should know before believing a verdict."""

import re
from enum import StrEnum
from typing import Any

from pydantic import model_validator

from core.record import Record


class CautionKind(StrEnum):
    ASSUMED = "assumed"
    """A definition, a line or a period that was taken for what the claim said."""
    RENAMED = "renamed"
    """The filing prints the `item` under another `label`."""
    OTHER_WAY = "other_way"
    """Year to date disagrees with the quarter."""
    UNTESTED = "untested"
    """Nothing tested the falsifier whose text is the `item`."""
    OTHER = "other"


class Caution(Record):
    kind: CautionKind
    text: str
    """For people. Code goes by the other fields."""
    item: str | None = None
    label: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_format_4(cls, stored: Any) -> Any:
        """Format 4 kept only the text, in runs and in memos' files, which are never rewritten."""
        if not isinstance(stored, str):
            return stored
        if found := re.match(r"(?s)Falsifier not tested: “(.*?)”\.(?: |$)", stored):
            return {"kind": CautionKind.UNTESTED, "text": stored, "item": found[1]}
        other_way = stored.startswith("Year to date points the other way")
        return {"kind": CautionKind.OTHER_WAY if other_way else CautionKind.OTHER, "text": stored}


def assumed(text: str) -> Caution:
    return Caution(kind=CautionKind.ASSUMED, text=text)


def remark(text: str) -> Caution:
    return Caution(kind=CautionKind.OTHER, text=text)


def renamed(name: str, label: str) -> Caution:
    text = f"“{name}” was read as “{label}”."
    return Caution(kind=CautionKind.RENAMED, text=text, item=name, label=label)


def untested(falsifier: str, why: str = "") -> Caution:
    text = f"Falsifier not tested: “{falsifier}”. {why}".rstrip()
    return Caution(kind=CautionKind.UNTESTED, text=text, item=falsifier)
