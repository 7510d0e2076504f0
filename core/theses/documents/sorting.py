"""Sorting an outline's lines into claims, triggers and the rest, by where each one stands."""

import re
from dataclasses import dataclass, replace

from core.claims.measurable import looks_measurable
from core.claims.splitting import claims_in, has_predicate
from core.text.sentences import sentences
from core.theses.documents import about, wording
from core.theses.documents.found import Found, Unplaced
from core.theses.documents.gathering import Entry, Rank, choose
from core.theses.documents.labels import NUMBERED_CLAIM, NUMBERING, Role, role_of, split_label
from core.theses.documents.outline import Block, Kind
from core.theses.documents.tables import Line, read_table
from core.theses.thesis import Levels

_CLAIMING = (Role.CLAIM, Role.THESIS)
_CLOSED = (Role.OTHER, Role.LOG, Role.BEAR, Role.TOPIC)
_QUESTION = re.compile(r"(?i)(?:what|when|why|how|where|which)\b|.*\?$")
_ALL_OF = re.compile(r"(?i)\b(?:if|when) (?:all|both)\b|\b(?:all|both) (?:of|must)\b")
_SOME_OF = re.compile(r"(?i)\b(?:two|three|2|3)(?: or more|\+)? of\b")
_SHORT = re.compile(r"(?i)^short\b(?![- ](?:term|interest))|\bshort (?:thesis|idea)|[:(] ?short\b")
# A pitch also says what the company is, what the desk did, and what could go wrong.
_BACKGROUND = re.compile(
    r"(?i)^(?:\S+ ){1,6}(?:is an? |makes |sells |was founded )"
    r"|^(?:(?:i|we)(?:['’]\w+| am| are| have)? )?"
    r"(?:long|short|own|hold|bought|like|started|added|recommend)\b|\b(?:risks?|catalysts?|"
    r"position|of (?:the|my|our) (?:book|portfolio|fund)|price target|advice)\b"
)
_ASIDE = re.compile(
    r"(?i)\b(?:bear|bull|base|downside|upside|worst|best)[- ](?:case|scenario)|\?$"
    r"|^(?:\w+ ){0,3}(?:risks?|catalysts?)(?: is| are| includes?|:)"
)


@dataclass(frozen=True, slots=True)
class _Place:
    """Where in the document a block stands."""

    role: Role = Role.NONE
    heading: str = ""
    pillar: Entry | None = None
    has_list: bool = False
    """Whether its section has a list or a table, so that paragraphs are only comment."""
    is_guess: bool = False
    """Whether the role was only inherited, through a heading that says nothing known."""


def sort_outline(outline: Block, title: str | None) -> Found:
    is_short = bool(_SHORT.search(title or "")) or any(
        re.match(r"(?i)(?:side|stance|direction|position): short\b", one.text)
        for one in outline.walk()
    )
    has_scenarios = any(re.match(r"(?i)base case", one.text) for one in outline.walk())
    sorter = _Sorter(None if has_scenarios else Role.BEAR if is_short else Role.BULL)
    sorter.children(outline, _Place())
    lines, unplaced = choose(sorter.entries)
    return Found(
        ticker=sorter.ticker,
        title=title or sorter.title,
        lines=lines,
        levels=Levels(**sorter.levels),
        unplaced=unplaced,
    )


class _Sorter:
    def __init__(self, own_case: Role | None) -> None:
        self.entries: list[Entry | Unplaced] = []
        self.levels: dict[str, float] = {}
        self.ticker: str | None = None
        self.title: str | None = None
        self._own_case = own_case

    def children(self, block: Block, place: _Place) -> None:
        has_list = any(
            one.kind in (Kind.ITEM, Kind.TABLE) or (one.kind is Kind.HEADING and not _is_known(one))
            for one in block.children
        )
        place = replace(place, has_list=has_list)
        after_list = False
        for child in block.children:
            if child.kind is Kind.ASIDE:
                self.entries.append(Unplaced(text=child.text))
            elif child.kind is Kind.TABLE:
                self._table(child, place)
            elif child.kind is Kind.HEADING:
                self._section(child, place, after_list)
            else:
                self._line(child, place)
            after_list = after_list or child.kind in (Kind.ITEM, Kind.TABLE)

    def _section(self, block: Block, place: _Place, after_list: bool) -> None:
        text = _unnumbered(block.text)
        label, rest = split_label(text)
        said = wording.trigger_in(text)
        if place.role is Role.LOG:
            self._open(block, place, Role.LOG)
        elif self._is_a_pillar(block, place, after_list):
            self._pillar(block, place)
        elif (said and wording.is_statement(said[1])) or _is_a_trigger(block, place, label, rest):
            self._line(replace(block, kind=Kind.ITEM, text=text), place)
        else:
            self._open(block, place, role_of("".join(sentences(text)[-1:])), after_list)

    def _open(self, block: Block, place: _Place, own: Role, after_list: bool = False) -> None:
        """Read what stands under a heading, or under a label with nothing after it."""
        if own in (Role.BULL, Role.BEAR):
            own = Role.BULL if own is self._own_case else Role.BEAR
        role = _inherited(own, place.role, block.text, after_list)
        if role is Role.TRIGGER and _SOME_OF.search(block.text):
            role = Role.MIXED
        if role is not own or role in _CLOSED or role is Role.UNKNOWN or not block.children:
            self._leave(block.text, replace(place, role=Role.LOG))
        inside = _Place(role, block.text, place.pillar, is_guess=role is not own)
        items = [one for one in block.children if one.kind is Kind.ITEM and not one.children]
        if role is Role.TRIGGER and _ALL_OF.search(block.text) and items == block.children:
            self._trigger(" and ".join(wording.trimmed(one.text) for one in items), inside)
        else:
            self.children(block, inside)

    def _is_a_pillar(self, block: Block, place: _Place, after_list: bool) -> bool:
        text, own = _unnumbered(block.text), role_of(block.text)
        if place.pillar or own in (Role.TRIGGER, Role.MIXED, Role.LOG) or text.endswith(":"):
            return False
        if NUMBERED_CLAIM.match(text):
            return place.role not in (Role.TRIGGER, *_CLOSED)
        if place.role not in (*_CLAIMING, Role.MIXED) or after_list or _QUESTION.match(text):
            return False
        if own not in (Role.UNKNOWN, Role.TOPIC) and len(text.split()) <= 4:
            return False
        if place.role is Role.MIXED:
            return any(role_of(split_label(one.text)[0]) is Role.TRIGGER for one in block.children)
        is_a_group = bool(block.children) and all(one.kind is Kind.ITEM for one in block.children)
        is_plain = text != block.text or (place.role is Role.CLAIM and not is_a_group)
        return is_plain or wording.is_statement(text)

    def _pillar(self, block: Block, place: _Place) -> None:
        """A pillar that is a heading. A line under it such as "Claim: …" says it better."""
        text = NUMBERED_CLAIM.sub("", _unnumbered(block.text), count=1)
        stated = next((one for one in block.children if _states_the_claim(one)), None)
        if stated:
            self._leave(text, replace(place, role=Role.LOG))
            text = split_label(stated.text)[1]
        pillar = self._claim(text, "", replace(place, role=Role.CLAIM, is_guess=False))
        if pillar:
            pillar.is_section = True
        rest = replace(block, children=[one for one in block.children if one is not stated])
        self.children(rest, _Place(Role.UNKNOWN, block.text, pillar))

    def _table(self, table: Block, place: _Place) -> None:
        pillar = None
        for one in read_table(table, place.role):
            if not isinstance(one, Line):
                self._line(one, place)
            elif one.role is Role.CLAIM and not place.pillar:
                pillar = self._claim(one.text, "", replace(place, role=Role.CLAIM, is_guess=False))
            elif one.role is Role.TRIGGER:
                self._trigger(
                    one.text, replace(place, pillar=pillar if one.leans else place.pillar)
                )
            elif one.role is Role.MIXED:
                self._ask(one.text, place)
            else:
                self.entries.append(Unplaced(text=one.text))

    def _line(self, block: Block, place: _Place) -> None:
        text = block.text
        label, rest = split_label(text, block.lead)
        own = role_of(label) if label else Role.UNKNOWN
        if place.role is Role.LOG or own is Role.LOG:
            self._leave(text, replace(place, role=Role.LOG))
            self.children(block, replace(place, role=Role.LOG))
        elif self._is_about(block, label, rest, place):
            self.children(block, replace(place, role=Role.OTHER))
        elif block.children and _opens_a_list(block, rest, place):
            self._open(block, place, role_of(text))
        else:
            self.children(block, self._placed(block, own, rest, place))

    def _placed(self, block: Block, own: Role, rest: str, place: _Place) -> _Place:
        """Place one line by its label, or else by its heading. Returns the place under it."""
        below = replace(place, role=Role.UNKNOWN if place.role not in _CLOSED else place.role)
        is_item = block.kind is Kind.ITEM
        numbered = NUMBERED_CLAIM.match(block.text)
        if own is Role.TRIGGER and not numbered:
            self._triggers(rest, place, is_one=is_item and place.role is Role.TRIGGER)
        elif own is Role.OTHER and not _is_a_topic(block, place):
            self._comment(block.text, replace(place, role=Role.OTHER))
            return replace(place, role=Role.OTHER)
        elif place.role is Role.TRIGGER:
            self._among_triggers(block, place)
        elif place.role not in (Role.OTHER, Role.BEAR) and numbered and not place.pillar:
            listed = replace(place, role=Role.CLAIM, is_guess=False)
            return replace(below, pillar=self._claim(block.text[numbered.end() :], "", listed))
        elif own in (*_CLAIMING, Role.WATCH) and place.role not in _CLOSED and not place.pillar:
            return replace(below, pillar=self._labelled_claims(rest, replace(place, role=own)))
        elif _is_listed(block, place):
            return replace(below, pillar=self._claim(block.text, block.lead, place, block))
        elif (place.role in (*_CLAIMING, Role.NONE, Role.BULL) and rest == block.text) or (
            place.role in _CLAIMING and block.kind is Kind.TEXT and len(rest.split()) > 5
        ):
            self._prose(block.text, place)
        else:
            self._comment(block.text, place, is_item)
        return below

    def _is_about(self, block: Block, label: str, rest: str, place: _Place) -> bool:
        """Note the ticker, the title or the levels that a line gives. True if it says no more."""
        if ticker := about.ticker_given(block.text):
            self.ticker = self.ticker or ticker
            return len(rest.split()) == 1
        is_at_top = place.role is Role.NONE or (block.kind is Kind.FIELD and not block.depth)
        if about.names_a_title(label) and rest and is_at_top and len(rest) < 200:
            self.ticker = self.ticker or (about.ticker_in_title(rest) if "(" in rest else None)
            self.title = self.title or rest
            return self.title == rest
        if place.pillar or place.role in (Role.BULL, Role.BEAR) or "case" in place.heading.lower():
            return False
        levels, is_all = about.levels_in(block.text)
        self.levels = levels | self.levels
        if levels and about.names_a_level(label) and not is_all and place.role is not Role.TRIGGER:
            self._comment(block.text, replace(place, role=Role.OTHER))
            return True
        return is_all and levels.items() <= self.levels.items()

    def _among_triggers(self, block: Block, place: _Place) -> None:
        if block.kind is not Kind.TEXT or (block.lead and block.lead != block.text):
            self._trigger(_unnumbered(block.text), place, block.lead)
        elif place.has_list:
            self._comment(block.text, replace(place, role=Role.UNKNOWN))
        else:
            self._triggers(block.text, place, is_one=not block.text.endswith("."))

    def _triggers(self, text: str, place: _Place, *, is_one: bool = False) -> None:
        """Of a labelled line or a paragraph, in which later sentences may only explain."""
        if is_one and ";" not in text:
            self._trigger(text, place)
            return
        for number, sentence in enumerate(sentences(text)):
            said = wording.trigger_in(sentence)
            if said or not number or wording.sounds_feared(sentence):
                self._leave(said[0] if said else "", replace(place, role=Role.OTHER))
                for condition in wording.conditions(said[1] if said else sentence):
                    self._trigger(condition, place)
            else:
                self._ask(sentence, place)

    def _trigger(self, text: str, place: _Place, lead: str = "") -> None:
        point, remark = wording.headline(text, lead, is_trigger=True)
        said = wording.trigger_in(point)
        point = wording.trimmed(said[1]) if said and not said[0] else point
        point = re.sub(r"^(?:[Ii]f|[KT]\d[:.]?) ", "", point)
        if wording.is_placeholder(point) or wording.is_good_news(point):
            self._leave(text, replace(place, role=Role.LOG))
            return
        remark = self._without_triggers(remark, place)
        if place.pillar:
            place.pillar.falsifiers.append(point)
            self._leave(remark, replace(place, role=Role.OTHER))
        else:
            self.entries.append(Entry(point, is_trigger=True, remark=remark))

    def _labelled_claims(self, text: str, place: _Place) -> Entry | None:
        if place.role is Role.THESIS:
            self._prose(text, place)
            return None
        parts = wording.conditions(text) if ";" in text and not wording.trigger_in(text) else [text]
        return [self._claim(part, "", replace(place, is_guess=False)) for part in parts or [""]][-1]

    def _claim(
        self, text: str, lead: str, place: _Place, block: Block | None = None
    ) -> Entry | None:
        point, remark = wording.headline(_unnumbered(text), lead, is_trigger=False)
        point, feared = wording.trigger_in(point) or (point, "")
        if not point or wording.is_placeholder(point) or point.endswith("?"):
            self._comment(text, replace(place, role=Role.OTHER))
            return None
        below = [one.text for one in block.children] if block else []
        has_own = feared or any(map(_names_a_trigger, [remark, *below]))
        if _is_doubtful(point, place) and not (has_own and wording.is_statement(point)):
            self._ask(text, place) if not feared else self._trigger(text, place)
            return None
        rank = Rank.LISTED if place.role in (*_CLAIMING, Role.MIXED) else Rank.IMPLIED
        entry = Entry(point, rank=rank, stays=place.role is Role.WATCH and looks_measurable(point))
        self.entries.append(entry)
        if feared:
            self._triggers(feared, replace(place, pillar=entry))
        entry.remark = self._without_triggers(remark, replace(place, pillar=entry))
        return entry

    def _prose(self, text: str, place: _Place) -> None:
        rank = Rank.LOOSE if place.role is Role.NONE else Rank.IMPLIED
        after_a_trigger = False
        for sentence in sentences(text, typed=True):
            said = self._without_triggers(sentence, place)
            source = Unplaced(text=said, heading=place.heading, may_be_trigger=True)
            is_background = _ASIDE.search(said) or (rank is Rank.LOOSE and _BACKGROUND.search(said))
            if (
                after_a_trigger
                and said == sentence
                and not about.levels_in(said)[0]
                and not is_background
            ):
                self._ask(said, place)
            elif is_background or wording.is_placeholder(said) or about.levels_in(said)[0]:
                self._leave(said, place)
            else:
                self._pitch(said, rank, source, place)
            after_a_trigger = after_a_trigger or said != sentence

    def _pitch(self, sentence: str, rank: Rank, source: Unplaced, place: _Place) -> None:
        parts = claims_in(sentence) if len(sentence) < 600 else []
        if re.match(r"(?i)if\b", sentence) or wording.has_an_action(sentence):
            self._ask(sentence, place)
        elif parts and (rank is Rank.IMPLIED or any(map(wording.is_statement, parts))):
            self.entries += [Entry(part, rank=rank, source=source) for part in parts]
        else:
            self._leave(sentence, place)

    def _comment(self, text: str, place: _Place, is_item: bool = False) -> None:
        """Words that are no claim. They may still hold a "sell if", or look like a trigger."""
        rest = self._without_triggers(text, place)
        is_open = place.role is Role.MIXED or (place.role is Role.UNKNOWN and len(rest) < 200)
        is_feared = wording.sounds_feared(rest) and (looks_measurable(rest) or not place.pillar)
        if (is_item and is_open and is_feared) or (is_item and wording.has_an_action(rest)):
            self._ask(rest, place)
        else:
            self._leave(rest, place)

    def _without_triggers(self, text: str, place: _Place) -> str:
        """Take the triggers that the sentences state outright, and return the other words."""
        kept = []
        for sentence in sentences(text):
            label, rest = split_label(sentence)
            is_labelled = rest and len(label.split()) <= 5 and role_of(label) is Role.TRIGGER
            before, feared = (
                ("", rest) if is_labelled else wording.trigger_in(sentence) or (sentence, "")
            )
            for condition in wording.conditions(feared):
                if not about.levels_in(sentence)[1]:
                    self._trigger(condition, place)
            kept.append(before)
        return " ".join(filter(None, kept))

    def _ask(self, text: str, place: _Place) -> None:
        if text:
            one = Unplaced(text=text, heading=place.heading, doubtful=True, may_be_trigger=True)
            self.entries.append(one)

    def _leave(self, text: str, place: _Place) -> None:
        is_open = place.role not in (*_CLOSED, Role.TRIGGER) and not place.pillar
        if text:
            self.entries.append(
                Unplaced(
                    text=text,
                    heading=place.heading,
                    may_be_trigger=place.role is not Role.LOG,
                    may_be_claim=is_open and not wording.sounds_feared(text),
                )
            )


def _unnumbered(text: str) -> str:
    number = NUMBERING.match(text)
    return text[number.end() :] if number else text


def _is_known(heading: Block) -> bool:
    return role_of(heading.text) is not Role.UNKNOWN and not NUMBERED_CLAIM.match(heading.text)


def _inherited(own: Role, above: Role, heading: str, after_list: bool) -> Role:
    """The role of a heading's lines, given its own words and the section that it is in."""
    if above is Role.LOG or own in (Role.TRIGGER, Role.MIXED, Role.OTHER, Role.LOG):
        return Role.LOG if above is Role.LOG else own
    if above is Role.TRIGGER:
        names_a_group = own in (Role.UNKNOWN, Role.TOPIC, Role.BEAR, Role.WATCH)
        return above if names_a_group or NUMBERED_CLAIM.match(heading) else Role.MIXED
    if above in _CLOSED:
        names_the_thesis = above is Role.TOPIC and re.search(r"(?i)thesis|pillar|true", heading)
        return own if names_the_thesis else above
    is_a_group = not after_list and not _QUESTION.match(heading)
    if own is Role.UNKNOWN and is_a_group and (above is not Role.NONE or has_predicate(heading)):
        return above
    return above if own is Role.TOPIC and above is Role.CLAIM and is_a_group else own


def _is_a_trigger(heading: Block, place: _Place, label: str, rest: str) -> bool:
    """Whether a heading is itself a trigger, and not the name of a list of them."""
    if label and role_of(label) is Role.TRIGGER:
        return wording.is_statement(rest) and role_of(rest) is not Role.TRIGGER
    text = heading.text
    if place.role is not Role.TRIGGER or text.endswith(":") or _QUESTION.match(text):
        return False
    has_list = any(one.kind in (Kind.ITEM, Kind.TABLE) for one in heading.children)
    is_plain = role_of(text) in (Role.UNKNOWN, Role.TOPIC) and not NUMBERED_CLAIM.match(text)
    return is_plain and (looks_measurable(text) or not (has_list or heading.children[1:]))


def _opens_a_list(block: Block, rest: str, place: _Place) -> bool:
    """Whether a list item only names the items under it."""
    if not rest or block.text.endswith(":"):
        return not NUMBERED_CLAIM.match(block.text)
    has_items = any(one.kind is Kind.ITEM for one in block.children)
    is_a_name = rest == block.text and len(rest.split()) <= 6 and not looks_measurable(rest)
    own = role_of(rest)
    if place.role is Role.TRIGGER:
        return has_items and is_a_name and not has_predicate(rest)
    is_known = own not in (Role.UNKNOWN, Role.TOPIC) and place.role is not Role.CLAIM
    return is_a_name and (own is Role.TRIGGER or is_known)


def _is_a_topic(block: Block, place: _Place) -> bool:
    """Among pillars or triggers, "Regulatory risk: …" is one of them, and "Risk: …" is not."""
    label = split_label(block.text, block.lead)[0]
    is_listed = block.kind is Kind.ITEM and place.role in (Role.CLAIM, Role.TRIGGER)
    is_plain = re.match(r"(?i)(?:key|main|current|next|last|add|buy|not?|why)\b", label)
    return is_listed and len(label.split()) > 1 and not is_plain


def _is_listed(block: Block, place: _Place) -> bool:
    """Whether a line is an entry in a list of claims, with or without a bullet."""
    if place.role not in (*_CLAIMING, Role.WATCH, Role.BULL, Role.MIXED, Role.NONE):
        return False
    label = split_label(block.text, block.lead)[0]
    is_a_fact = label and len(block.text.split()) - len(label.split()) <= 3
    if place.role in (Role.NONE, Role.THESIS) and is_a_fact and not re.search("[<>≤≥]", block.text):
        return False
    if block.kind is not Kind.TEXT:
        return block.kind is Kind.ITEM
    is_a_line = not place.has_list and not block.text.endswith(".") and len(block.text) < 200
    return bool(block.lead and place.role is Role.CLAIM) or (
        is_a_line and place.role is not Role.NONE
    )


def _is_doubtful(point: str, place: _Place) -> bool:
    if place.role is Role.MIXED or wording.has_an_action(point) or point.lower().startswith("if "):
        return True
    return (place.is_guess or place.role not in (*_CLAIMING, Role.BULL)) and wording.sounds_feared(
        point
    )


def _names_a_trigger(text: str) -> bool:
    return role_of(split_label(text)[0]) is Role.TRIGGER or wording.trigger_in(text) is not None


def _states_the_claim(block: Block) -> bool:
    label, rest = split_label(block.text)
    return bool(rest) and label.lower() in (
        "claim",
        "thesis",
        "statement",
        "assumption",
        "hypothesis",
    )
