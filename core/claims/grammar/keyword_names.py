"""Words of the grammar that stand as names: "Running revenue", "Contract sales".

To drop one would turn a claim about a part of the company into one about all of it.
"""

from collections.abc import Sequence
from dataclasses import replace

from core.claims.grammar.lexer import listed
from core.claims.grammar.tokens import BOUNDS, MOVES, RACES, STATES, Token, kinds_of, text_of
from core.vocabulary.names import words

_DETERMINERS = ("a", "an", "the", "its", "our")
_SILENT = ("verb", "padding", "hold", "reach", "implied")
_NOTHING = Token("", "")


def with_names(tokens: Sequence[Token]) -> list[Token]:
    """Each such word becomes a noun, and the words that add nothing become fillers."""
    text = text_of(tokens)
    has_case = not (text.isupper() or text.istitle())
    named: list[Token] = []
    clause: list[Token] = []
    for at, token in enumerate(tokens):
        after = tokens[at + 1 :]
        if _is_name(token, clause, after, has_case and at > 0):
            token = replace(token, kind="noun", meaning="")
        elif token.kind in ("verb", "padding") or _is_idle(token, clause, after):
            token = replace(token, kind="filler")
        named.append(token)
        if token.word not in _DETERMINERS:
            clause = [] if token.kind in (":", ";", ".") else [*clause, token]
    return named


def _is_name(token: Token, before: Sequence[Token], after: Sequence[Token], has_case: bool) -> bool:
    following = (after or [_NOTHING])[0]
    if not token.text.isalpha() or token.past or (before and before[-1].kind != "noun"):
        return False
    if token.kind in MOVES | BOUNDS | RACES:
        has_verb = following.kind in MOVES | {"hold"} or following.word in ("keep", "keeps", "are")
        is_first = not before and following.kind == "noun" and not token.word.endswith("s")
        return (has_verb or is_first) and not listed("also_nouns").isdisjoint(words(token.text))
    if token.kind not in _SILENT:
        return False
    if has_case and before and token.text.istitle():
        return True
    is_finite = token.kind != "padding" and token.word.endswith("s")
    is_nominal = token.kind == "padding" or token.word.endswith("ing")
    if following.kind == "noun" and token.kind in ("verb", "implied") and "grow" in kinds_of(after):
        return not (before and is_finite) and not (is_finite and token.kind == "implied")
    if before:
        return is_nominal and following.kind == "noun"
    return not is_finite and (is_nominal or token.kind == "verb") and following.kind not in STATES


def _is_idle(token: Token, before: Sequence[Token], after: Sequence[Token]) -> bool:
    """As "business" is in "a $2bn business", but not "Management" in "Management fees"."""
    if token.kind != "noun" or (after and after[0].kind == "noun"):
        return False
    said = set(words(token.text))
    if before and before[-1].kind == "noun":
        return token.text.islower() and bool(said) and said <= listed("idle_after_name")
    return (
        (token.text.islower() or token.word == "management")
        and bool(said)
        and said <= listed("idle")
    )
