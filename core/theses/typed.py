"""Claims as people type them in a form: bullets, and "wrong if …"."""

import re
import textwrap
from collections.abc import Callable, Sequence

from core.errors import BadInput
from core.theses.plain import one_line
from core.theses.thesis import Claim, Falsifier
from core.theses.validation import MAX_TEXT

_BULLET = re.compile(r"(?:[-*–—>+]\s+|[•◦▪‣·]\s*|\(?(?:\d{1,2}|[a-z])[.)]\s+)")
_WRONG_IF = (
    r"(?:(?:i['’]?m|i am|we['’]?re|we are|it['’]s|this is|thesis is)\s+)?"
    r"(?:wrong|invalidated|falsified)\s+(?:if|when)\b\s*:?|falsifiers?\s*:"
)
_FALSIFIER = re.compile(rf"(?:(?:or|also)\s+)?(?:{_WRONG_IF})|or\s+if\b", re.IGNORECASE)
_INLINE = re.compile(rf"[\s,;|(—–-]*(?<!\w)(?:{_WRONG_IF})", re.IGNORECASE)
_ANOTHER = re.compile(r"\s*;\s*(?:or\s+)?(?:if\s+)?|,?\s+or\s+if\s+", re.IGNORECASE)
_NOTE = re.compile(r"(test|because|rationale|why|claim)\s*:\s*(.*)", re.IGNORECASE)
# Marks that turn the direction of text would scramble a form, so each is shown as an arrow.
_DIRECTION = str.maketrans("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069", "⇢⇠⇹⇥⇤⇨⇦⬄⇿")
# Indenting means nothing before "because", "test" or "wrong if", and a field may lose it.
_IDLE_SPACE = re.compile(r"^ +(?=\w)|\s+$", re.MULTILINE)


def read_claims(text: str, previous: Sequence[Claim] = ()) -> tuple[Claim, ...]:
    """One claim a line; a line that is indented under it or says "wrong if" is its falsifier.

    Whatever is still as `write_claims` showed it of `previous` comes back exactly as it was.
    """
    if _IDLE_SPACE.sub("", text) == _IDLE_SPACE.sub("", write_claims(previous)):
        return tuple(previous)
    originals = {_shown(one): one for claim in previous for one in _texts(claim)}
    whole = {_shown(one.text) for claim in previous for one in _statements(claim)}
    return tuple(_with_texts(c, lambda one: originals.get(one, one)) for c in _read(text, whole))


def write_claims(claims: Sequence[Claim]) -> str:
    """The text that `read_claims` reads back as these claims, in lines that each fit a field."""
    lines = []
    for claim in claims:
        lines.append(f"- {_shown(claim.text)}")
        lines += [f"  because: {part}" for part in _in_lines(claim.rationale or "")]
        lines += [f"  test: {_shown(claim.test)}"] if claim.test else []
        for falsifier in claim.falsifiers:
            lines.append(f"  wrong if: {_shown(falsifier.text)}")
            lines += [f"    test: {_shown(falsifier.test)}"] if falsifier.test else []
    return "\n".join(lines)


def _in_lines(text: str) -> list[str]:
    visible = one_line(text.translate(_DIRECTION))
    return textwrap.wrap(visible, MAX_TEXT, break_on_hyphens=False)


def _shown(text: str) -> str:
    return " ".join(_in_lines(text))


def _statements(claim: Claim) -> list[Claim | Falsifier]:
    return [claim, *claim.falsifiers]


def _texts(claim: Claim) -> list[str]:
    lines = (text for one in _statements(claim) for text in (one.text, one.test))
    return list(filter(None, (claim.rationale, *lines)))


def _with_texts(claim: Claim, change: Callable[[str], str]) -> Claim:
    def changed(one: Claim | Falsifier) -> dict[str, str | None]:
        return {"text": change(one.text), "test": one.test and change(one.test)}

    return claim.but(
        **changed(claim),
        rationale=claim.rationale and change(claim.rationale),
        falsifiers=tuple(one.but(**changed(one)) for one in claim.falsifiers),
    )


def _read(text: str, whole: set[str]) -> list[Claim]:
    """A line that is one of `whole` is never split."""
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
    return claims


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
        return claim.but(rationale=f"{claim.rationale or ''} {text}".strip() or None)
    if not claim.falsifiers:
        return claim.but(test=text or None)
    *others, last = claim.falsifiers
    return claim.but(falsifiers=(*others, last.but(test=text or None)))
