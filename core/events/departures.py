"""Who an 8-K's Item 5.02 says is leaving, and which offices."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.events.event import Event
from core.events.roles import OFFICE, offices, people, surname
from core.filings.citation import Citation

_LEAVES = re.compile(
    r"\b(?:resign(?:s|ed|ing|ation)?|retir(?:e[sd]?|ing)|retirement(?! (?:policy|plan|benefit|age"
    r"|saving|eligib|program))|step(?:s|ped|ping)? (?:down|aside|away)|depart(?:s|ed|ing|ure)?"
    r"|(?<!medical )(?<!of )leav(?:e|es|ing)(?! of absence)|left|ceas(?:e[sd]?|ing) (?:to (?:be"
    r"|serve|act)|serving|being)|no longer (?:be )?(?:serv\w+|employed|be|hold)|relinquish\w*"
    r"|(?:was|been|be|is being) (?:terminated|removed|dismissed|replaced|succeeded|relieved)"
    r"|separat(?:e[sd]?|ing|ion)(?= from)|passed away|died|part ways"
    r"|last day(?= (?:of employment|with the Company|will be|is|was)\b)"
    r"|(?:transition|mov)\w* (?:out of|from)|not (?:to )?(?:stand|seek|run) (?:for )?re-?election"
    r"|(?:employment|service|tenure)(?= (?:as|with) [^;]{0,160}?(?:terminat|end|conclud|ceas)"
    r"(?:e|ed|s)?\b)|employment (?:will |would |has )?(?:end|terminat|ceas)(?:e|ed)?)\b"
)
_BEFORE_A_LEAVER = re.compile(
    r"\b(?:(?P<successor>succeed(?:s|ed|ing)?|replac(?:e[sd]?|ing)|successor to|over (?:from|for))"
    r"|(?:resignation|retirement|departure|death|passing|termination|removal|separation) of"
    r"|(?:terminat(?:ed?|ing)|ended),? (?:(?:for|without) cause,? )?the employment of|terminated"
    r"|removed|dismissed) "
)
_STEPS_UP = re.compile(
    r"\b(?:become|transition\w*|mov\w+|appointed|named|elected|serve|assume)\b[^;]{0,50}?"
    r"\b(?i:executive chair|(?:senior|special|strategic) advis[oe]r)"
)
_SUPPOSED = re.compile(
    r"(?i)\b(?:if|in the event|in case|unless|should|upon (?:a|an|any|certain)|until (?:his|her"
    r"|their|the) (?:earlier|successor)|earlier (?:of|death|resignation)|qualifying termination"
    r"|(?:entitled|eligible) to|provides? (?:for|that)|forfeit\w*"
    r"|(?:up)?on (?:his|her)(?= $)|(?:rescind|withdr[ae]w|revok)\w*)\b"
)
_BIOGRAPHY = re.compile(
    r"(?i)\b(?:(?:prior to|before) (?:joining|that|his|her)|previously (?:served|was|held|worked)"
    r"|from (?:\w+ )?\d{4} (?:to|until|through)|until (?:his|her)(?= $))\b"
)
_RENEWED = re.compile(r" (?:as|with) [^;]*\b(?:extend\w*|renew\w*|a term)\b")
_DENIED = re.compile(r"(?i)\b(?:not|no (?:plans?|intention)|never)(?: \w+){0,2}(?: \w+ n?or)? $")
_FROM_WHAT = re.compile(
    r"(?:,? effective [^;]{0,50}?| on \w+ \d+, \d{4}|,| voluntarily| with the Company"
    r"| (?:without|for) cause"
    r"| by (?:\w+\.? ){1,3}\w+)*? (?:as|from|of|in|his|her|the|its) "
)
_NEXT_CLAUSE = re.compile(
    r";|\b(?:but|to (?:become|pursue|serve|accept|join|take|focus|assume|the|an?)|will|who|when"
    r"|effective|following|after|upon|in (?:order|connection)|because|at the|and (?:that|has|was"
    r"|be|become|assume|remain|continue|transition|appointed|named|the Board)|notified|informed"
    r"|advised|announced|has|have|is|was|would|tendered|submitted|resigned|retired|on)\b"
)
_HOLDS = re.compile(
    r"(?:, (?:age )?\d\d)?(?:, | \()"
    r"(?:who (?:has|had|currently|is) (?:\w+ ){0,3}?(?:as|the|been) )?"
    r"(?!who|as |to |effective)"
)
_STAYS = re.compile(r"\b(?:continue|remain|retain)\w* ((?:(?!\buntil\b|\bthrough\b)[^;])*)$")
_THAT_OFFICE = re.compile(r" (?:in|from) (?:that|such|this) (?:capacity|role|position|office)\b")
_NOUNS = ("resignation", "retirement", "departure", "separation", "service", "tenure")
_OWNED = re.compile(r"(?i)(?:\bhis|\bher|\btheir|['’]s?|(?:notice|letter) of) (?:\w+ )?$")
_EXECUTIVE = ("ceo", "cfo", "coo", "cto", "president", "officer")


@dataclass(frozen=True)
class _Leaving:
    person: str | None
    rest: str
    """The words after the verb, or after the name where that follows."""
    before: str = ""
    """What leads up to it, where that names the office."""


def departures(sentences: Sequence[Citation], own: set[str], year: int) -> list[Event]:
    """`own` are the company's names in lower case, and `year` is the filing's."""
    held = _offices_held(sentences, own)
    found: dict[tuple[str | None, str], Event] = {}
    texts = [" ".join(one.quote.split()) for one in sentences]
    for sentence, previous, text in zip(sentences, ["", *texts], texts, strict=False):
        for one in _leavings(text, previous, year):
            key = one.person and surname(one.person)
            his = held.get(key or "", [])
            left = [each for each in _left(one, his, own) if each not in _kept(text, one, own)]
            is_bare = not one.before and _named_offices(one.rest) is None
            if is_bare and any(key == seen for seen, _ in found):
                continue  # A later mention of "his resignation" adds no office.
            if event := _event(sentence, one.person, left, his):
                found.setdefault((key, event.kind), event)
    return list(found.values())


def _event(sentence: Citation, person: str | None, left: list[str], his: list[str]) -> Event | None:
    ranked = [one for one in (*_EXECUTIVE, "chair", "director") if one in left]
    if not ranked:
        return None
    ranked += ["officer"] * (ranked[0] in _EXECUTIVE) + ["founder"] * ("founder" in his)
    kind, *also = dict.fromkeys(f"{one}_departure" for one in ranked)
    return Event(item="5.02", kind=kind, citation=sentence, also=tuple(also), person=person)


def _leavings(text: str, previous: str, year: int) -> Iterator[_Leaving]:
    named = list(people(text))
    for verb in _LEAVES.finditer(text):
        before, rest = text[: verb.start()], text[verb.end() :]
        if not _is_news(before, rest, year) or _object(text, verb.end(), named, " of "):
            continue
        if verb[0] in _NOUNS and not _OWNED.search(before):
            continue
        if subject := _subject(named, verb.start()):
            yield _Leaving(subject[0], rest, _referred_to(before, rest))
        elif re.search(r"(?:Company['’]s|[Oo]ur|its) [^,]*(?:Officer|CEO|CFO)\b", before):
            yield _Leaving(None, rest, re.split(r"Company['’]s|\b[Oo]ur\b|\bits\b", before)[-1])
    for verb in _BEFORE_A_LEAVER.finditer(text):
        before, name = text[: verb.start()], _object(text, verb.end(), named, "")
        if name and _is_news(before, text[name.end() :], year):
            appointment = before if OFFICE.search(before) else previous
            yield _Leaving(name[0], text[name.end() :], appointment if verb["successor"] else "")
    step = _STEPS_UP.search(text)
    if step and not re.search(r"(?i)\b(?:addition\w*|also)\b", text) and _is_news(text, "", year):
        inside = [one for one in named if step.start() < one.start() < step.end()]
        if subject := next(iter(inside), None) or _subject(named, step.start()):
            yield _Leaving(subject[0], "", "executive")


def _referred_to(before: str, rest: str) -> str:
    """The earlier words of the sentence, where "that capacity" points back to them."""
    return before if _THAT_OFFICE.match(rest) else ""


def _is_news(before: str, rest: str, year: int) -> bool:
    long_ago = re.match(r"[^;]{0,90}?\bin (?:\w+ )?((?:19|20)\d\d)\b", rest)
    if long_ago and int(long_ago[1]) < year - 1:
        return False
    is_a_clause = re.match(r"[^;]{0,90}(?:good reason|,? (?:he|she) (?:will|would) )", rest, re.I)
    return not (
        _SUPPOSED.search(before)
        or _BIOGRAPHY.search(before)
        or _DENIED.search(before)
        or _RENEWED.match(rest)
        or (is_a_clause and re.search(r"(?i)\b(?:upon|for|following)\b", before))
    )


def _subject(named: list[re.Match[str]], verb: int) -> re.Match[str] | None:
    """The last person before the verb, passing over one that an aside only mentions."""
    earlier = [one for one in named if one.end() <= verb]
    asides = r"\b(?:to|with|by|notified|informed|advised|President,)$"
    proper = [one for one in earlier if not re.search(asides, one.string[: one.start()].rstrip())]
    return (proper or earlier)[-1] if earlier else None


def _object(text: str, start: int, named: list[re.Match[str]], link: str) -> re.Match[str] | None:
    """The person right after the verb, or after a title: "its CFO, Ann Lee"."""
    name = next((one for one in named if one.start() >= start), None)
    if name is None or not text.startswith(link, start):
        return None
    between = text[start + len(link) : name.start()]
    is_a_title = OFFICE.search(between) and len(between) < 80 and not _NEXT_CLAUSE.search(between)
    return name if not between or is_a_title else None


def _named_offices(rest: str) -> str | None:
    """The words that say what is left: "as Chief Financial Officer", "from the Board"."""
    said = _FROM_WHAT.match(rest)
    phrase = _NEXT_CLAUSE.split(rest[said.end() :])[0] if said else ""
    return phrase if OFFICE.search(phrase) else None


def _left(leaving: _Leaving, held: list[str], own: set[str]) -> list[str]:
    if (phrase := _named_offices(leaving.rest)) is not None:
        named = offices(phrase, own)
        is_everything = re.match(r"(?:the Company|all|\w+ employment)\b(?!['’]s)", phrase)
        return [*named, *held] if is_everything else named
    if leaving.before == "executive":
        return [one for one in held if one in _EXECUTIVE]
    if "election" in leaving.rest[:40] or re.match(r" (?:from|as) [^,;]*Committee", leaving.rest):
        return []
    if held or re.match(r"[^;]{0,60}\b(?i:interim|acting|subsidiary)\b", leaving.rest):
        return held
    # A successor's new office is the one that is left.
    appointed = re.split(r"\b(?:as|to be|to the \w+ of|named)\b", leaving.before)[-1]
    return [one for one in offices(appointed, own) if one not in ("director", "founder")]


def _kept(text: str, leaving: _Leaving, own: set[str]) -> list[str]:
    """The offices that the rest of the sentence says the person keeps."""
    stays = _STAYS.search(leaving.rest or text)
    return offices(stays[1], own) if stays and not any(people(stays[1])) else []


def _offices_held(sentences: Sequence[Citation], own: set[str]) -> dict[str, list[str]]:
    """By surname, the title that first stands beside each name."""
    held: dict[str, list[str]] = {}
    for text in (" ".join(one.quote.split()) for one in sentences):
        for name in people(text):
            if title := _title(text[: name.start()], text[name.end() :]):
                held.setdefault(surname(name[0]), offices(title, own))
    return held


def _title(before: str, after: str) -> str | None:
    said = _HOLDS.match(after) or re.match(
        r" (?:has served|(?:currently )?serves|will continue(?: to serve)?) as ", after
    )
    phrase = _NEXT_CLAUSE.split(after[said.end() :])[0] if said else ""
    if OFFICE.search(phrase):
        return phrase
    leading = re.split(r"\b(?:that|\d{4}|by|of(?! the Board)|succeeds?|replaces?)\b", before)[-1]
    last = [*OFFICE.finditer(leading)][-1:]
    is_beside = last and leading[last[0].end() :] in (" ", ", ")
    return (
        leading.rstrip(", ") if is_beside and not re.search(r"\b(?:as|Board,)", leading) else None
    )
