"""Claims and triggers as people type them in a form: bullets, and "wrong if …"."""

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
    return _restored(text, previous, _read)


def read_triggers(text: str, previous: Sequence[Claim] = ()) -> tuple[Claim, ...]:
    """One trigger a line, with or without "wrong if". `previous` is as for `read_claims`."""
    return _restored(text, previous, _read_triggers)


def is_subordinate(line: str) -> bool:
    """Whether it is a falsifier, a rationale or a test of the line above."""
    line = _unbulleted(line)[0]
    return bool(_FALSIFIER.match(line) or _NOTE.fullmatch(line))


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


def _restored(
    text: str, previous: Sequence[Claim], read: Callable[[str, set[str]], list[Claim]]
) -> tuple[Claim, ...]:
    if _IDLE_SPACE.sub("", text) == _IDLE_SPACE.sub("", write_claims(previous)):
        return tuple(previous)
    originals = {_shown(one): one for claim in previous for one in _texts(claim)}
    whole = {_shown(one.text) for claim in previous for one in _statements(claim)}
    return tuple(_with_texts(c, lambda one: originals.get(one, one)) for c in read(text, whole))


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
    # After a bare "wrong if:", lines are falsifiers while they are marked as the first one is.
    listing: set[bool] = set()
    for raw in text.splitlines():
        line, bullet = _unbulleted(raw)
        if not line:
            listing = listing if len(listing) > 1 else set()
            continue
        indent = len(raw) - len(raw.lstrip())
        note = None if line in whole else _NOTE.fullmatch(line)
        marker = None if line in whole else _FALSIFIER.match(line)
        if note and note[1].lower() != "claim":
            claims[-1] = _annotated(_last(claims, line), note[1].lower(), note[2])
        elif marker:
            rest = line[marker.end() :].strip()
            claims[-1] = _falsified(_last(claims, line), rest, whole)
            listing = set() if rest else {True, False}
        elif claims and not note and (indent > claim_indent or bullet in listing):
            claims[-1] = _falsified(claims[-1], line, whole)
            listing &= {bullet} if indent <= claim_indent else set()
        else:
            claims.append(_claim(note[2] if note else line, whole))
            claim_indent, listing = indent, set()
    return claims


def _read_triggers(text: str, whole: set[str]) -> list[Claim]:
    triggers: list[Claim] = []
    for line, _ in map(_unbulleted, text.splitlines()):
        note = None if line in whole else _NOTE.fullmatch(line)
        marker = None if line in whole else _FALSIFIER.match(line)
        if note and note[1].lower() != "claim":
            triggers[-1] = _annotated(_last(triggers, line), note[1].lower(), note[2])
        else:
            parts = _ANOTHER.split(line[marker.end() :]) if marker else [line]
            triggers += [Claim(id="", text=p.strip(), is_trigger=True) for p in parts if p.strip()]
    return triggers


def _unbulleted(raw: str) -> tuple[str, bool]:
    """The line's words, and whether it had a bullet."""
    line = one_line(raw)
    bullet = _BULLET.match(line)
    return (line[bullet.end() :], True) if bullet else (line, False)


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
