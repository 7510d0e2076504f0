"""Names that a claim turns on and the filing never uses."""

import re
from collections.abc import Sequence

from core.evidence.terms import terms
from core.filings.document import Document

# A capital that does not begin a sentence. Initials are left out: a filing may spell them out.
_NAME = re.compile(r"(?<=[\w,] )[A-Z][a-z]{3,}\b")


def unmentioned(document: Document, sentences: Sequence[str]) -> list[str]:
    names = dict.fromkeys(n for one in sentences if not one.istitle() for n in _NAME.findall(one))
    text = document.text.casefold() if names else ""
    return [
        name
        for name in names
        if name.casefold() not in text and not any(stem in text for stem in terms(name) or [""])
    ]
