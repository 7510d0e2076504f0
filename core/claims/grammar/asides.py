"""The parts of a sentence that are not tested: a heading, a cause, a reason, a remark."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, takewhile

from core.claims.grammar.commentary import closings, openings
from core.claims.grammar.lexicon import listed
from core.claims.grammar.refusals import Obstacle, Unread
from core.claims.grammar.tokens import (
    AMOUNTS,
    BOUNDS,
    COMPARISONS,
    LINKS,
    MOVES,
    PREDICATES,
    STATES,
    STOPS,
    TIMES,
    Kind,
    Token,
    first_of,
    kinds_of,
    text_of,
)
from core.vocabulary.measures import by_phrase, split_measure
from core.vocabulary.names import Words, words

Tokens = list[Token]

_PLAIN_REASONS: tuple[str, ...] = (
    "because",
    "because of",
    "thanks to",
    "driven by",
    "led by",
    "helped by",
    "due to",
)
_PLAIN_REASONS += (
    "despite",
    "now that",
    "even in",
    "albeit",
    "in spite of",
    "on the back of",
    "powered by",
    "fueled by",
    "fuelled by",
    "i.e.",
    "suggesting",
    "indicating",
    "implying",
    "signalling",
    "signaling",
)
_CONTRASTS = ("on", "although", "though", "even though", "even as", "despite")
_CONCLUDING = ("shows", "proves", "confirms", "means", "signals", "suggests", "says", "indicates")
# Whoever is said to raise or cut one of these is the one who pays it.
_CHOSEN = {"capex", "research_and_development"}
_ARTICLES = ("a", "an", "the", "its", "this", "that", "which")
_CAUSING = {Kind.LIFT: Kind.UP, Kind.TRIM: Kind.DOWN, Kind.CARRY: Kind.FILLER}
_OF_A_CAUSE = {Kind.NOUN, Kind.AND, Kind.OF, Kind.IN, Kind.TO, Kind.GROWTH, Kind.SHARE}
# What comes before one of these is either whose figure it is, or only what moves it.
_EITHER_WAY = (
    "shrink",
    "expand",
    "widen",
    "narrow",
    "compress",
    "keep",
    "hold",
    "improv",
    "sustain",
)


def trimmed(tokens: Tokens, is_falsifier: bool) -> Iterator[tuple[Tokens, Tokens, Tokens]]:
    """The lead, the body and the aside: first the whole sentence, then with ever more left out."""
    ends = [len(tokens), *_asides(tokens, is_falsifier), *closings(tokens, is_falsifier)]
    leads = [(0, 0), *_leads(tokens, is_falsifier), *openings(tokens, is_falsifier)]
    for lead_end, start in dict.fromkeys(leads):
        for end in (end for end in dict.fromkeys(ends) if start < end):
            aside = dropwhile(lambda token: token.kind in STOPS | {Kind.COMMA}, tokens[end:])
            yield tokens[:lead_end], tokens[start:end], list(aside)


def _leads(tokens: Tokens, is_falsifier: bool) -> Iterator[tuple[int, int]]:
    """Where each could end, and the body start. In a falsifier only a label can be left out."""
    inner = range(1, len(tokens) - 1)
    for at in inner:
        is_label = tokens[at].kind is Kind.COLON
        may_end = not is_falsifier or _gives_evidence(tokens, at)
        if (is_label or (may_end and _ends_lead(tokens, at))) and _can_be_left(
            tokens[:at], is_label
        ):
            yield at, at + 1
    if not is_falsifier:
        yield from (
            (at, at) for at in inner if _takes_object(tokens, at) and _can_be_left(tokens[:at])
        )


def _asides(tokens: Tokens, is_falsifier: bool) -> Iterator[int]:
    for at in range(1, len(tokens) - 1):
        # In a falsifier, what follows a semicolon is another way to meet it.
        is_another = is_falsifier and (
            tokens[at].kind is Kind.SEMICOLON or _is_a_second_test(tokens[at:])
        )
        is_reason = first_of(tokens[at:], but=[Kind.COMMA]).word in _PLAIN_REASONS
        if (
            not is_another
            and _starts_aside(tokens, at)
            and _can_be_left(tokens[at:], is_reason=is_reason)
        ):
            yield at


def _gives_evidence(tokens: Tokens, at: int) -> bool:
    """As in "Discounting shows, with GM down 200bps", where the rest says how it would show."""
    return tokens[at - 1].kind is Kind.COMMA and tokens[at].word in ("with", "because", "since")


def _is_a_second_test(tokens: Tokens) -> bool:
    """In the falsifier "Opex rises on flat sales", both must be so."""
    opener, kinds = first_of(tokens, but=[Kind.COMMA]), kinds_of(tokens)
    says_how = kinds & {*STATES, *MOVES, Kind.NOT} and split_measure(words(text_of(tokens)))
    return opener.word in _CONTRASTS and bool(says_how)


def _ends_lead(tokens: Tokens, at: int) -> bool:
    is_open = (BOUNDS | COMPARISONS).isdisjoint(kinds_of(tokens[:at]))
    return tokens[at].kind in STOPS or (is_open and _joins_a_lead(tokens, at))


def _joins_a_lead(tokens: Tokens, at: int) -> bool:
    before, token = tokens[:at], tokens[at]
    has_verb = any(
        each.kind in (Kind.FILLER, Kind.HOLD, Kind.REASON) and each.word not in _ARTICLES
        for each in before
    )
    # "SBC immaterial, under 2% of revenue" and "…, with demand creation above 9%".
    goes_on = token.kind is Kind.COMMA and tokens[at + 1].kind in AMOUNTS | BOUNDS | MOVES | STATES
    is_a_name = kinds_of(before).isdisjoint(PREDICATES) and not split_measure(
        words(text_of(before))
    )
    adds = token.word == "with" and (before[-1].kind is Kind.COMMA or is_a_name)
    follows = before[-1].kind is Kind.COMMA and token.word in ("so", "because", "since")
    return follows or (
        token.word in ("with", "so", "as", "and", ",") and any((has_verb, goes_on, adds))
    )


def _starts_aside(tokens: Tokens, at: int) -> bool:
    token = tokens[at]
    opener = tokens[at + 1] if token.kind is Kind.COMMA else token
    concludes = token.word in _CONCLUDING and not AMOUNTS.isdisjoint(kinds_of(tokens[:at]))
    return token.kind in STOPS or opener.kind is Kind.REASON or concludes or _comments(tokens, at)


def _comments(tokens: Tokens, at: int) -> bool:
    """As in "…, a nice surprise" and "… on better pricing"."""
    token = tokens[at]
    # A last few words after a comma, which name nothing: "…, whatever the level".
    rest = tokens[at + 1 :]
    is_comment = (
        token.kind is Kind.COMMA
        and text_of(rest).islower()
        and rest[0].kind not in {*LINKS, Kind.OR}
    )
    is_comment = is_comment and kinds_of(rest).isdisjoint(PREDICATES | {Kind.JOINT})
    return (token.word == "on" or is_comment) and not PREDICATES.isdisjoint(kinds_of(tokens[:at]))


def _can_be_left(
    tokens: Sequence[Token], is_label: bool = False, *, is_reason: bool = False
) -> bool:
    """Whether nothing in these words could change which figure is meant."""
    obstacles = {token.meaning for token in tokens if token.kind is Kind.BLOCKER}
    if is_reason:  # "…, driven by 20% growth next year" is plainly no part of the test.
        return Obstacle.CONDITION.name not in obstacles and kinds_of(tokens).isdisjoint(
            {Kind.OR, Kind.STREAK}
        )
    harmless = {Obstacle.DEGREE.name, *([Obstacle.VAGUE.name, Obstacle.EVENT.name] * is_label)}
    harmless |= {Obstacle.VAGUE.name} if tokens[0].kind is Kind.REASON else set()
    scoping = listed("bases") | (set() if is_label else listed("scoping"))
    telling = AMOUNTS | TIMES | {Kind.EXCLUDING, Kind.INCLUDING}
    # "Normalized" changes a figure, and "as inventory normalizes" does not.
    said = words(text_of(token for token in tokens if not token.word.endswith(("izes", "ises"))))
    is_plain = telling.isdisjoint(kinds_of(tokens)) and scoping.isdisjoint(said)
    return is_plain and obstacles <= harmless


def with_run_first(tokens: Tokens) -> Tokens:
    """In "falls, due to mix, for two quarters", the run belongs to the clause, not the reason."""
    kinds = [token.kind for token in tokens]
    if kinds[-1:] != [Kind.STREAK] or Kind.REASON not in kinds[1:]:
        return tokens
    at = kinds.index(Kind.REASON, 1)
    at -= kinds[at - 1] is Kind.COMMA
    return [*tokens[:at], tokens[-1], *tokens[at:-1]]


def without_remark(tokens: Tokens) -> tuple[Tokens, Tokens]:
    """Takes out a reason between commas or parentheses: "Cloud, helped by price, grows 10%"."""
    kinds = [token.kind for token in tokens]
    for start in range(len(tokens) - 1):
        if kinds[start] in (Kind.COMMA, Kind.OPEN) and kinds[start + 1] is Kind.REASON:
            rest = range(start + 1, len(tokens))
            end = next((at for at in rest if kinds[at] in (Kind.COMMA, Kind.CLOSE)), None)
            if end and _can_be_left(tokens[start + 1 : end]):
                return [*tokens[:start], *tokens[end + 1 :]], tokens[start + 1 : end]
    return tokens, []


def split_cause(tokens: Tokens) -> tuple[Tokens, Tokens]:
    """In "Pricing lifts revenue by 5%", the cause, and the clause that is left to test."""
    cause: Tokens = []
    for at, token in enumerate(tokens):
        before = [each for each in tokens[:at] if each.kind not in (Kind.FILLER, Kind.HOLD)]
        if _takes_object(tokens, at) and not all(map(_could_be_proper, before)):
            raise Unread("could be a cause, or a part of the company", *before)
        if token.kind in _CAUSING and _has_object(token, tokens[at + 1 :]):
            cause, tokens = before, _effect(before, token, tokens[at + 1 :])
            break
    return cause, [replace(token, kind=_CAUSING.get(token.kind, token.kind)) for token in tokens]


def is_a_third_party(noun: str) -> bool:
    """Whether it names people or firms other than the company: "customers", "hospitals"."""
    said = words(noun)
    is_plural_agent = re.search(r"(?i)[a-z]{3}(?:ers|ors|ists|ants|ents)$", noun)
    return bool(said) and (
        said[-1] in listed("parties") or bool(is_plural_agent and said[-1] not in listed("things"))
    )


def _has_object(verb: Token, after: Tokens) -> bool:
    """As in "lifts revenue" and "drives 20% growth", but not "raised 10%"."""
    kind = first_of(after).kind
    return kind is Kind.NOUN or (
        verb.kind is Kind.CARRY and kind in AMOUNTS and Kind.OF not in kinds_of(after)
    )


def _effect(cause: Tokens, verb: Token, after: Tokens) -> Tokens:
    # In "Shedding the bottlers" and "The shift to cloud", they are not who acts.
    actor = list(takewhile(lambda token: token.kind is not Kind.TO, cause))
    is_an_action = bool(actor) and actor[0].word.endswith("ing") and verb.word.endswith("s")
    if not is_an_action and (party := [one for one in actor if is_a_third_party(one.text)]):
        raise Unread(Obstacle.OTHERS, *party)
    moved = split_measure(_moved(verb, after))
    is_a_choice = moved and moved.measure.key in _CHOSEN and verb.kind is not Kind.CARRY
    if is_a_choice and cause and text_of(cause) != "company":
        raise Unread(Obstacle.OTHERS, *cause)
    to_a_level = kinds_of(after) & {Kind.TO, Kind.ABOVE, Kind.BELOW}
    is_one_of_many = listed("causes").intersection(words(text_of(cause))) and not to_a_level
    if is_one_of_many or not kinds_of(cause) <= _OF_A_CAUSE:
        raise Unread("is one cause's part in a change, which is not measured", *cause, verb)
    return after if verb.kind is Kind.CARRY or MOVES & kinds_of(after) else [verb, *after]


def _moved(verb: Token, after: Tokens) -> Words:
    named = words(text_of(token for token in after if token.kind is Kind.NOUN))
    if named == ("company",) and AMOUNTS.isdisjoint(kinds_of(after)):
        raise Unread("does not say which figure", verb, *after)
    return named


def _takes_object(tokens: Sequence[Token], at: int) -> bool:
    """As in "Cloud expands margins" and "Buybacks shrink the share count"."""
    token, before = tokens[at], kinds_of(tokens[:at])
    is_verb = token.word.startswith(_EITHER_WAY) and token.kind in MOVES | {Kind.FILLER, Kind.HOLD}
    has_subject = Kind.NOUN in before and before <= {*_OF_A_CAUSE, Kind.FILLER}
    return is_verb and has_subject and first_of(tokens[at + 1 :]).kind is Kind.NOUN


def _could_be_proper(token: Token) -> bool:
    """Whether a noun could be the name of a segment or a company, by its looks."""
    if token.word in ("segment", "division"):
        return True
    is_common = token.text.islower() or token.text.endswith(("ing", "ity", "ion"))
    return token.kind is not Kind.NOUN or not (is_common or words(token.text) in by_phrase())


def is_label(before: Sequence[Token], after: Sequence[Token]) -> bool:
    """Whether the words before a colon are the subject, as in "Cloud: GM above 60%"."""
    subject = takewhile(lambda each: each.kind not in AMOUNTS, after)
    nouns = [token for token in subject if token.kind is Kind.NOUN]
    if nouns and not all(map(_could_be_proper, before)):
        return False
    is_repeated = set(words(text_of(before))) & set(words(text_of(nouns)))
    of_a_label = {Kind.NOUN, Kind.AND, Kind.COMMA, Kind.GROWTH, Kind.SHARE}
    return not is_repeated and kinds_of(before) <= of_a_label
