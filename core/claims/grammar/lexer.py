"""A sentence as tokens: amounts, periods, the words of the grammar, and the words of names."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import cache
from importlib.resources import files
from typing import Any

from core.claims.grammar.tidy import COUNTS
from core.claims.grammar.tokens import Token
from core.formulas.amounts import AMOUNT, read_amount
from core.formulas.periods import PERIOD, read_period
from core.formulas.tree import Number
from core.vocabulary.measures import by_phrase
from core.vocabulary.names import Words, words

_COUNT = rf"(?:{'|'.join(COUNTS)}|[0-9]{{1,2}})"
_IN_A_ROW = r"(?:straight|consecutive|successive)"
_LENGTH = r"(?:quarters?|qtrs?|qs?|years?|yrs?|periods?)"
_PIECE = re.compile(
    rf"""(?P<streak>(?:for\s)?(?:a\s)?{_COUNT}\s?(?:or\smore\s)?
        (?:{_IN_A_ROW}\s{_LENGTH}|{_LENGTH}\s(?:in\sa\srow|running|straight))(?:\sof)?\b
        |for\s{_COUNT}\s?(?:quarters|qtrs|qs?)\b|back[\s-]to[\s-]back\s{_LENGTH}(?:\sof)?\b)
    |(?P<decade>(?:(?:low|mid|high|upper)[\s-](?:to[\s-](?:mid|high)[\s-])?|(?<=the\s))
        [1-9]0%?['’]?s\b%?)
    |(?P<period>{PERIOD})
    |(?P<amount>(?:(?<![\w%)])[-+](?=[$€£¥.0-9]))?{AMOUNT})
    |(?P<word>(?:[^\W\d_]\.){{2,}}|[yq]/[yq]\b|yr/yr|b/e\b|[-+]ve\b
        |/\s?(?:qtr|quarter|q|year|yr|y|share|sh)\b
        |[^\W_]+(?:[&'’][^\W_]+)*['’]?|[<>]=?|[^\s\w])""",
    re.VERBOSE | re.IGNORECASE,
)
_IGNORED = frozenset("-!'’")
_LONGEST = 8
_LARGEST = 10**14


@cache
def vocabulary() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("lexicon.toml").read_text(encoding="utf-8"))


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(words(vocabulary()["words"][name]))


def tokenize(text: str, labels: frozenset[Words] = frozenset()) -> list[Token]:
    """Of a tidy text. `labels` are names to keep whole though they have words of the grammar."""
    pieces = [_piece(found) for found in _PIECE.finditer(text) if found.group() not in _IGNORED]
    pieces = _join_ranges(pieces, text)
    tokens: list[Token] = []
    at = 0
    while at < len(pieces):
        known, length = _phrase(pieces, at)
        named = _name_length(pieces, at, text, labels)
        if named > length or (named == length and _is_label(pieces[at : at + named], text, labels)):
            known, length = Token("noun", ""), named
        first, last = pieces[at], pieces[at + max(length, 1) - 1]
        token = known or replace(first, kind=_unknown_kind(first))
        token = replace(token, text=text[first.start : last.end], start=first.start, end=last.end)
        if token.kind == "idiom":
            tokens += [replace(each, start=0, end=0) for each in tokenize(token.meaning)]
        else:
            tokens.append(token)
        at += max(length, 1)
    return tokens


def _unknown_kind(piece: Token) -> str:
    if piece.kind != "word":
        return piece.kind
    if piece.text in ",:;.()":
        return piece.text
    return "noun" if piece.text[0].isalnum() or piece.text == "%" else "blocker"


def _piece(found: re.Match[str]) -> Token:
    kind, text = str(found.lastgroup), found.group()
    token = Token(kind, text, found.start(), found.end())
    lower = text.lower()
    if kind == "amount":
        number = read_amount(text.lstrip("+-"))
        if number.value > _LARGEST:
            return replace(token, kind="blocker")
        return replace(
            token, number=Number(-number.value, number.unit) if text[0] == "-" else number
        )
    if kind == "period":
        return replace(token, meaning=str(read_period(text)))
    if kind == "streak":
        said = re.search(rf"\b{_COUNT}", lower)
        count = COUNTS.get(said[0]) or int(said[0]) if said else 2
        length = "year" if re.search(r"year|yr", lower) else "" if "period" in lower else "quarter"
        return replace(token, number=Number(Decimal(count)), meaning=length)
    if kind == "decade":
        base = int(re.findall(r"[1-9]0", lower)[0])
        low = 0 if lower[0] not in "mhu" else 4 if lower[0] == "m" else 7
        high = 10 if re.search(r"high|upper|^[1-9]", lower) else 7 if "mid" in lower else 4
        return replace(_band(base + low, base + high), text=text, start=token.start, end=token.end)
    return token


def _band(low: int, high: int) -> Token:
    return Token(
        "band", "", number=Number(Decimal(low), "percent"), high=Number(Decimal(high), "percent")
    )


def _join_ranges(pieces: list[Token], text: str) -> list[Token]:
    """ "15-17%", "$3 to 4bn" and "between 15% and 17%" are one token each."""
    joined: list[Token] = []
    for piece in pieces:
        gap = 2 if len(joined) > 1 and joined[-1].text.lower() in ("to", "and") else 1
        low = joined[-gap] if joined else piece
        before = joined[-gap - 1].text.lower() if len(joined) > gap else ""
        link = text[low.end : piece.start].strip().lower()
        is_range = (link in ("-", "to") and before != "from") or (
            link == "and" and before == "between"
        )
        if not (is_range and low.kind == piece.kind == "amount" and low.number and piece.number):
            joined.append(piece)
            continue
        digits = re.fullmatch(r"[-+]?[$€£¥]?([0-9.,]+)", low.text)
        suffix = re.sub(r"^[^0-9]*[0-9.,]+", "", piece.text) if digits else ""
        start = read_amount(low.text.lstrip("+-") + suffix) if low.number.value >= 0 else low.number
        unit = start.unit or piece.number.unit
        ends = sorted((start.value, piece.number.value))
        joined[-gap:] = [
            Token("range", "", low.start, piece.end, Number(ends[0], unit), Number(ends[1], unit))
        ]
    return joined


def _phrase(pieces: list[Token], at: int) -> tuple[Token | None, int]:
    said = tuple(
        re.sub(r"['’]s?$|\s", "", each.text.lower()) for each in pieces[at : at + _LONGEST]
    )
    for length in range(len(said), 0, -1):
        if token := _phrases().get(said[:length]):
            return token, length
    return None, 0


def _name_length(pieces: list[Token], at: int, text: str, labels: frozenset[Words]) -> int:
    if not words(pieces[at].text):
        return 0
    for length in range(min(_LONGEST, len(pieces) - at), 0, -1):
        run = pieces[at : at + length]
        if words(run[-1].text) and not any(each.text in "<>=+/:;()" for each in run):
            said = words(text[run[0].start : run[-1].end])
            if said in labels or (
                length > 1 and (said in by_phrase() or said == ("constantcurrency",))
            ):
                return length
    return 0


def _is_label(run: list[Token], text: str, labels: frozenset[Words]) -> bool:
    return bool(run) and words(text[run[0].start : run[-1].end]) in labels


@cache
def _phrases() -> dict[tuple[str, ...], Token]:
    data = vocabulary()
    entries = [(said, Token(kind, "")) for kind, said in data["kinds"].items()]
    entries += [
        (said, Token("implied", "", meaning=noun)) for noun, said in data["implied"].items()
    ]
    entries += [(said, Token("idiom", "", meaning=text)) for said, text in data["idioms"].items()]
    for said, (low, high) in data["bands"].items():
        entries.append((f"{said} | {said.replace('digit', 'digits')}", _band(low, high)))
    for said, (part, whole) in data["fractions"].items():
        number = Number(round(Decimal(100 * part) / whole, 2), "percent")
        entries.append((said, Token("fraction", "", number=number)))
    for said, growth in data["multiples"].items():
        entries.append((said, Token("multiple", "", number=Number(Decimal(growth), "percent"))))
    return {
        tuple(spelling.split()): replace(token, past=past or token.kind == "past")
        for said, token in entries
        for phrase in said.split("|")
        for spelling, past in _inflected(" ".join(phrase.split()), data["irregular"])
    }


def _inflected(phrase: str, irregular: dict[str, str]) -> Iterator[tuple[str, bool]]:
    """Each spelling, and whether it is in the past tense."""
    verb = re.search(r"(\w+)\*", phrase)
    if verb is None:
        yield phrase, False
        return
    base = verb[1]
    stems = {base.removesuffix("e"), base + base[-1]}
    present = {base, base + "s", base + "es", *(stem + "ing" for stem in stems)}
    past = {*(stem + "ed" for stem in stems), *irregular.get(base, "").split()}
    for form in sorted(present | past):
        yield phrase.replace(verb[0], form), form in past and not form.endswith("ing")
