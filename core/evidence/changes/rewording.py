"""The words that changed between two wordings of a passage."""

from difflib import SequenceMatcher
from typing import Literal

Change = Literal["same", "removed", "added"]

_EDGE_MARKS = ".,;:“”‘’\"'"


def changed_words(was: str, now: str) -> list[tuple[Change, str]]:
    """Runs of words in reading order, to be joined with spaces.

    The `same` and `added` runs spell `now`. A word that differs only in its capitals, its quotes
    or the punctuation after it is the same word.
    """
    old, new = was.split(), now.split()
    matcher = SequenceMatcher(None, [*map(_bare, old)], [*map(_bare, new)], autojunk=False)
    runs: list[tuple[Change, str]] = []
    for operation, old_start, old_end, start, end in matcher.get_opcodes():
        if operation in ("delete", "replace"):
            runs.append(("removed", " ".join(old[old_start:old_end])))
        if operation != "delete":
            runs.append(("same" if operation == "equal" else "added", " ".join(new[start:end])))
    return runs


def _bare(word: str) -> str:
    return word.rstrip(_EDGE_MARKS).lstrip("“‘\"'").replace("’", "'").casefold()
