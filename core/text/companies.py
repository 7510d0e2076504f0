"""Companies' names, and the legal forms that they end with."""

import re

from core.text.numbers import any_of

SHORTENED_FORMS = ("inc", "corp", "co", "ltd")
"""Those that are written with a full stop."""
LEGAL_FORMS = (
    *SHORTENED_FORMS, "incorporated", "corporation", "company", "limited", "plc", "llc", "lp", "nv",
    "sa", "ag", "se",
)  # fmt: skip
LEGAL_FORM = any_of(LEGAL_FORMS)
"""A pattern, in lower case."""
LEGAL_WORDS = frozenset({*LEGAL_FORMS, "companies", "holding", "holdings", "group", "com"})
"""The words of a name that do not tell one company from another."""

_DOTTED = "|".join(r"\.".join(form) for form in LEGAL_FORMS if len(form) <= 3)
# EDGAR ends some names with the state of incorporation: "/DE/".
_ENDING = re.compile(
    rf"(?i)(?:[,&\s]+(?:{any_of(LEGAL_WORDS)}|{_DOTTED}|/\w+)\b[./]?|\.com)+$|^the "
)


def short_name(name: str) -> str:
    """What people call a company: "Harbor Kettle" for "The Harbor Kettle Holdings, Inc."."""
    return _ENDING.sub("", name.strip()).strip()
