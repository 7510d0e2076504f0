"""Whether a filing is all there. One that is cut short reads well enough, and hides the rest."""

import re

from core.filings.document import PERIODIC_FORMS

_CUT_SHORT = (
    "The file seems to be cut short: {}. What the missing part says was not checked. "
    "Download the filing again, and check that."
)
# A summary or an excerpt that calls itself a 10-Q has no cover with boxes to tick.
_PRINTED_COVER = re.compile(r"(?i)indicate\s+by\s+check\s*mark")
_COVER_LENGTH = 10_000
_SIGNED = re.compile(r"(?i)(?:duly|has)\s+caused|thereunto|/s/")


def is_unclosed(source: str) -> bool:
    """Whether a web page or an EDGAR submission opens, and never reaches its closing tag."""
    if "<SEC-DOCUMENT>" in source[:2000]:
        return source.rfind("<TEXT>") > source.rfind("</TEXT>")
    opened = re.search(r"(?i)<html[\s>]", source[:20_000])
    return bool(opened) and not re.search(r"(?i)</(?:html|body)\s*>", source)


def cut_short(text: str, form: str | None, *, unclosed: bool) -> list[str]:
    """A warning if the file breaks off, or if a periodic report ends before its signatures."""
    is_report = (form or "").startswith(PERIODIC_FORMS)
    if is_report and _PRINTED_COVER.search(text, 0, _COVER_LENGTH) and not _SIGNED.search(text):
        return [_CUT_SHORT.format(f"this {form} ends before its signatures")]
    return [_CUT_SHORT.format("the page breaks off before its end")] if unclosed else []
