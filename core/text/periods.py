"""A fiscal period as people read it."""

import re

_FISCAL = re.compile(r"\b(?:(Q[1-4]|H[12]|9M)|FY) (?:20(\d\d)|(19\d\d))\b")


def fiscal_label(period: str) -> str:
    """Says that the year is fiscal: "Q2 2026" is "Q2 FY26", and "FY 2026" is "FY26".

    Formulas, JSON and CSV keep the first spelling. A date, or a run of months, is left as it is.
    """
    return _FISCAL.sub(lambda found: f"{found[1] or ''} FY{found[2] or found[3]}".strip(), period)
