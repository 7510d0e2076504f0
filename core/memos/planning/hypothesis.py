"""A hypothesis as a memo takes it: within its limits, and with no view on trading."""

import re

from core.claims.splitting import claims_in
from core.errors import BadInput
from core.theses.plain import one_line
from core.verdicts.model.advice import asks_for_advice, gives_advice

LONGEST_HYPOTHESIS = 1000
MOST_CLAIMS = 8


def cleaned(hypothesis: str) -> tuple[str, bool]:
    """The hypothesis as a memo may print it, and whether a view on trading was taken out."""
    text = re.sub(r"^[\"“'‘]([^\"“”]*)[\"”'’]$", r"\1", one_line(hypothesis)).strip()
    if len(text) > LONGEST_HYPOTHESIS:
        raise BadInput(
            f"The hypothesis is over {LONGEST_HYPOTHESIS:,} characters. Keep to its main points."
        )
    if not re.search(r"[^\W\d_]", text):
        raise BadInput(
            "There is no hypothesis. Write one, such as “Revenue grows faster than costs”."
        )
    advises = is_advice(text)
    if advises:
        pieces = re.split(r"(?i),?\s(?:because|since|so|therefore)\s|:\s", text)
        text = "; ".join(c for piece in pieces for c in claims_in(piece) if not is_advice(c))
        if not text or is_advice(text):
            raise BadInput(
                "Thesis gives no advice on trading a stock. Say what you expect of the business, "
                "such as “Gross margin keeps expanding”."
            )
    if len(found := claims_in(text)) > MOST_CLAIMS:
        raise BadInput(
            f"The hypothesis makes {len(found)} claims, and a memo takes {MOST_CLAIMS}. "
            "Split it, or write it as a thesis."
        )
    return text, advises


def is_advice(text: str) -> bool:
    return gives_advice(text) or asks_for_advice(text)
