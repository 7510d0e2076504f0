"""Claims as people type them in a form: bullets, and "wrong if …"."""

import re
from collections.abc import Sequence

from core.errors import BadInput
from core.theses.plain import one_line
from core.theses.thesis import Claim, Falsifier

_BULLET = re.compile(r"(?:[-*–—>+]\s+|[•◦▪‣·]\s*|\(?(?:\d{1,2}|[a-z])[.)]\s+)")
_WRONG_IF = (
    r"(?:(?:i['’]?m|i am|we['’]?re|we are|it['’]s|this is|thesis is)\s+)?"
    r"(?:wrong|invalidated|falsified)\s+(?:if|when)\b\s*:?|falsifiers?\s*:"
)
_FALSIFIER = re.compile(rf"(?:(?:or|also)\s+)?(?:{_WRONG_IF})|or\s+if\b", re.IGNORECASE)
_INLINE = re.compile(rf"[\s,;|(—–-]*(?<!\w)(?:{_WRONG_IF})", re.IGNORECASE)
_ANOTHER = re.compile(r"\s*;\s*(?:or\s+)?(?:if\s+)?|,?\s+or\s+if\s+", re.IGNORECASE)
_NOTE = re.compile(r"(test|because|rationale|why|claim)\s*:\s*(.*)", re.IGNORECASE)


def read_claims(text: str, previous: Sequence[Claim] = ()) -> tuple[Claim, ...]:
    """One claim a line; a line that is indented under it or says "wrong if" is its falsifier.

    A line that repeats a claim or falsifier of `previous` is never split again.
    """
    whole = {c.text for c in previous} | {f.text for c in previous for f in c.falsifiers}
    claims: list[Claim] = []
    claim_indent = 0
    listing = False
    for raw in text.splitlines():
        line = one_line(raw)
        bullet = _BULLET.match(line)
        line = line[bullet.end() :] if bullet else line
        if not line:
            listing = False
            continue
        indent = len(raw) - len(raw.lstrip())
        note = None if line in whole else _NOTE.fullmatch(line)
        marker = None if line in whole else _FALSIFIER.match(line)
        if note and note[1].lower() != "claim":
            claims[-1] = _annotated(_last(claims, line), note[1].lower(), note[2])
        elif marker:
            rest = line[marker.end() :].strip()
            claims[-1] = _falsified(_last(claims, line), rest, whole)
            listing = not rest
        elif claims and not note and (indent > claim_indent or (listing and bullet)):
            claims[-1] = _falsified(claims[-1], line, whole)
        else:
            claims.append(_claim(note[2] if note else line, whole))
            claim_indent, listing = indent, False
    return tuple(claims)


def write_claims(claims: Sequence[Claim]) -> str:
    """The text that `read_claims` reads back as these claims."""
    lines = []
    for claim in claims:
        lines.append(f"- {claim.text}")
        lines += [f"  because: {claim.rationale}"] if claim.rationale else []
        lines += [f"  test: {claim.test}"] if claim.test else []
        for falsifier in claim.falsifiers:
            lines.append(f"  wrong if: {falsifier.text}")
            lines += [f"    test: {falsifier.test}"] if falsifier.test else []
    return "\n".join(lines)


def _last(claims: list[Claim], line: str) -> Claim:
    if not claims:
        raise BadInput(f"“{line[:60]}” comes before any claim. Put the claim on a line above it.")
    return claims[-1]


def _claim(line: str, whole: set[str]) -> Claim:
    text, *falsifiers = [line] if line in whole else _INLINE.split(line)
    claim = Claim(id="", text=text.strip())
    for falsifier in falsifiers:
        unopened = falsifier.count(")") > falsifier.count("(")
        claim = _falsified(claim, falsifier.rstrip(").") if unopened else falsifier, whole)
    return claim


def _falsified(claim: Claim, text: str, whole: set[str]) -> Claim:
    parts = [text] if text in whole else _ANOTHER.split(text)
    added = (Falsifier(text=part.strip()) for part in parts if part.strip())
    return claim.but(falsifiers=(*claim.falsifiers, *added))


def _annotated(claim: Claim, kind: str, text: str) -> Claim:
    if kind != "test":
        return claim.but(rationale=text or None)
    if not claim.falsifiers:
        return claim.but(test=text or None)
    *others, last = claim.falsifiers
    return claim.but(falsifiers=(*others, last.but(test=text or None)))
