"""What may stand around a statement: "I think that", "it is not true that", "A and B both"."""

import re

from core.claims.grammar.lexicon import verb_pattern
from core.vocabulary.measures import split_measure
from core.vocabulary.names import words

NEGATION = re.compile(r"(?i)\b(?:not|never|no|cannot)\b|n['’]t\b")
_DENIAL = re.compile(
    r"(?i)(?:(?:it(?: is|['’]s) (?:not (?:true|the case)|false|untrue|wrong|a myth)|it isn['’]t "
    r"(?:true|the case))(?: that)?|(?:i|we) (?:do not|don['’]t) (?:think|believe)(?: that)?) "
)
_PREFACE = re.compile(
    r"(?i)^(?:(?:i|we) (?:think|believe|expect|suspect|bet)(?: that)?|(?:my|our|the) "
    r"(?:thesis|view|hypothesis) is(?: that)?|(?:thesis|hypothesis):|"
    r"is it true that|also,?|and|but) "
)
_WRONG_IF = re.compile(
    r"(?i)^[\s*_]*(?:(?:(?:i am|i['’]m|we are|we['’]re)\s)?"
    r"(?:wrong|broken|kill|out|exit)\s(?:if|when)|if)\b:?"
)
_QUESTION = re.compile(r"(?i)(?:does|do|is|are|has|have|(will)) (.*?)\s*\?")


def without_preface(text: str, is_falsifier: bool = False) -> str:
    """Without "I think that", and for a falsifier without "wrong if"."""
    return (_WRONG_IF if is_falsifier else _PREFACE).sub("", text.strip()).strip()


def denied(text: str) -> str | None:
    """What follows "It is not true that", if the text begins so."""
    found = _DENIAL.match(text)
    return text[found.end() :] if found else None


def as_statement(text: str) -> str:
    """A question as the statement that "yes" would make: "Will revenue grow?"."""
    found = _QUESTION.fullmatch(text)
    return " ".join(filter(None, found.groups())) if found else text.removesuffix("?")


def each_of(text: str) -> list[tuple[str, str]]:
    """For "A and B both grow" or "neither A nor B grows": each subject, and what is said of it."""
    found = re.fullmatch(
        r"(?i)(?:(?P<opening>both|neither) )?(?P<first>[^,]+?) (?:and|nor) (?P<second>[^,]+?) "
        rf"(?P<rest>(?:both |each )?{verb_pattern()}\b.*)",
        text,
    )
    if (
        not found
        or NEGATION.search(text)
        or re.search(rf"(?i)\s{verb_pattern()}\b", found["first"])
    ):
        return []
    rest, is_marked = re.subn(r"(?i)^(\w+ )?(?:both|each) ", r"\1", found["rest"])
    # "Research and development grows" has one subject.
    subjects = _parallel(found["first"], found["second"]) if found["opening"] or is_marked else []
    denial = "It is not true that " * ((found["opening"] or "").lower() == "neither")
    return [(each, f"{denial}{each} {rest}") for each in subjects]


def _parallel(first: str, second: str) -> list[str]:
    """In "Mac and iPad revenue", the measure serves both, as an owner does in "Acme's A and B"."""
    if (owner := re.match(r".+['’]s? ", first)) and not re.search(r"['’]", second):
        return [first, owner[0] + second]
    one, other = split_measure(words(first)), split_measure(words(second))
    if one and one.rest and other and not other.rest:
        return []  # In "Services revenue and margin", whose margin is not said.
    return [f"{first} {other.measure.name}" if other and other.rest and not one else first, second]
