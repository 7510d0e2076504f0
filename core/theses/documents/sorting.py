"""Sorting an outline's lines into claims, triggers and the rest, by where each one stands."""

import re
from dataclasses import replace

from core.claims.measurable import looks_measurable
from core.claims.splitting import claims_in
from core.text.sentences import sentences
from core.theses.documents import about, places, wording
from core.theses.documents.found import Found, Unplaced
from core.theses.documents.gathering import Entry, Rank, choose
from core.theses.documents.labels import (
    NUMBERED_CLAIM,
    Role,
    role_of,
    split_label,
)
from core.theses.documents.outline import Block, Kind
from core.theses.documents.places import CLAIMING, CLOSED, Place
from core.theses.documents.tables import Line, read_table
from core.theses.thesis import Levels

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


def sort_outline(outline: Block, title: str | None) -> Found:
    is_short = bool(_SHORT.search(title or "")) or any(
        re.match(r"(?i)(?:side|stance|direction|position): short\b", one.text)
        for one in outline.walk()
    )
    has_scenarios = any(re.match(r"(?i)base case", one.text) for one in outline.walk())
    sorter = _Sorter(None if has_scenarios else Role.BEAR if is_short else Role.BULL)
    sorter.children(outline, Place())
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

    def children(self, block: Block, place: Place) -> None:
        place = replace(place, has_list=any(map(places.is_a_list, block.children)))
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

    def _section(self, block: Block, place: Place, after_list: bool) -> None:
        text = places.unnumbered(block.text)
        label, rest = split_label(text)
        said = wording.trigger_in(text)
        if place.role is Role.LOG:
            self._open(block, place, Role.LOG)
        elif places.is_a_pillar(block, place, after_list):
            self._pillar(block, place)
        elif (said and wording.is_statement(said[1])) or places.is_a_trigger(
            block, place, label, rest
        ):
            self._line(replace(block, kind=Kind.ITEM, text=text), place)
        else:
            self._open(block, place, role_of("".join(sentences(text)[-1:])), after_list)

    def _open(self, block: Block, place: Place, own: Role, after_list: bool = False) -> None:
        """Read what stands under a heading, or under a label with nothing after it."""
        if own in (Role.BULL, Role.BEAR):
            own = Role.BULL if own is self._own_case else Role.BEAR
        role = places.inherited(own, place.role, block.text, after_list)
        if role is Role.TRIGGER and _SOME_OF.search(block.text):
            role = Role.MIXED
        if role is not own or role in CLOSED or role is Role.UNKNOWN or not block.children:
            self._leave(block.text, replace(place, role=Role.LOG))
        inside = Place(role, block.text, place.pillar, is_guess=role is not own)
        items = [one for one in block.children if one.kind is Kind.ITEM and not one.children]
        if role is Role.TRIGGER and _ALL_OF.search(block.text) and items == block.children:
            self._trigger(" and ".join(wording.trimmed(one.text) for one in items), inside)
        else:
            self.children(block, inside)

    def _pillar(self, block: Block, place: Place) -> None:
        """A pillar that is a heading. A line under it such as "Claim: …" says it better."""
        text = NUMBERED_CLAIM.sub("", places.unnumbered(block.text), count=1)
        stated = next((one for one in block.children if places.states_the_claim(one)), None)
        if stated:
            self._leave(text, replace(place, role=Role.LOG))
            text = split_label(stated.text)[1]
        pillar = self._claim(text, "", replace(place, role=Role.CLAIM, is_guess=False))
        if pillar:
            pillar.is_section = True
        rest = replace(block, children=[one for one in block.children if one is not stated])
        self.children(rest, Place(Role.UNKNOWN, block.text, pillar))

    def _table(self, table: Block, place: Place) -> None:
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

    def _line(self, block: Block, place: Place) -> None:
        block = places.with_its_threshold(block) if place.role is Role.TRIGGER else block
        text = block.text
        label, rest = split_label(text, block.lead)
        own = role_of(label) if label else Role.UNKNOWN
        if place.role is Role.LOG or own is Role.LOG:
            self._leave(text, replace(place, role=Role.LOG))
            self.children(block, replace(place, role=Role.LOG))
        elif self._is_about(block, label, rest, place):
            self.children(block, replace(place, role=Role.OTHER))
        elif block.children and places.opens_a_list(block, rest, place):
            self._open(block, place, role_of(text))
        else:
            self.children(block, self._placed(block, own, rest, place))

    def _placed(self, block: Block, own: Role, rest: str, place: Place) -> Place:
        """Place one line by its label, or else by its heading. Returns the place under it."""
        below = replace(place, role=Role.UNKNOWN if place.role not in CLOSED else place.role)
        is_item = block.kind is Kind.ITEM
        numbered = NUMBERED_CLAIM.match(block.text)
        if own is Role.TRIGGER and places.may_be_a_catalyst(block, rest, place):
            self._ask(rest, place)
        elif own is Role.TRIGGER and not numbered:
            self._triggers(rest, place, is_one=is_item and place.role is Role.TRIGGER)
        elif own is Role.OTHER and not places.is_a_topic(block, place):
            self._comment(block.text, replace(place, role=Role.OTHER))
            return replace(place, role=Role.OTHER)
        elif place.role is Role.TRIGGER:
            self._among_triggers(block, place)
        elif place.role not in (Role.OTHER, Role.BEAR) and numbered and not place.pillar:
            listed = replace(place, role=Role.CLAIM, is_guess=False)
            return replace(below, pillar=self._claim(block.text[numbered.end() :], "", listed))
        elif own in (*CLAIMING, Role.WATCH) and place.role not in CLOSED and not place.pillar:
            return replace(below, pillar=self._labelled_claims(rest, replace(place, role=own)))
        elif places.is_listed(block, place):
            return replace(below, pillar=self._claim(block.text, block.lead, place, block))
        elif (place.role in (*CLAIMING, Role.NONE, Role.BULL) and rest == block.text) or (
            place.role in CLAIMING and block.kind is Kind.TEXT and len(rest.split()) > 5
        ):
            self._prose(block.text, place)
        else:
            self._comment(block.text, place, is_item)
        return below

    def _is_about(self, block: Block, label: str, rest: str, place: Place) -> bool:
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

    def _among_triggers(self, block: Block, place: Place) -> None:
        text = places.unnumbered(block.text)
        if block.kind is not Kind.TEXT or (block.lead and block.lead != text):
            self._trigger(text, place, block.lead)
        elif place.has_list:
            self._comment(block.text, replace(place, role=Role.UNKNOWN))
        else:
            self._triggers(block.text, place, is_one=not block.text.endswith("."))

    def _triggers(self, text: str, place: Place, *, is_one: bool = False) -> None:
        """Of a labelled line or a paragraph, in which later sentences may only explain."""
        if is_one and ";" not in text:
            self._trigger(text, place)
            return
        for number, sentence in enumerate([text] if text.startswith("(") else sentences(text)):
            said = wording.trigger_in(sentence)
            if said or not number or wording.sounds_feared(sentence):
                self._leave(said[0] if said else "", replace(place, role=Role.OTHER))
                for condition in wording.conditions(said[1] if said else sentence):
                    self._trigger(condition, place)
            else:
                self._ask(sentence, place)

    def _trigger(self, text: str, place: Place, lead: str = "") -> None:
        point, remark = wording.headline(text, lead, is_trigger=True)
        said = wording.trigger_in(point)
        point = wording.trimmed(said[1]) if said and not said[0] else point
        point = re.sub(r"^(?:[Ii]f|(?:KC?|TB?)-?\d[:.]?) ", "", point)
        if wording.is_placeholder(point) or wording.is_good_news(point):
            self._leave(text, replace(place, role=Role.LOG))
            return
        remark = self._without_triggers(remark, place)
        if place.pillar:
            place.pillar.falsifiers.append(point)
            self._leave(remark, replace(place, role=Role.OTHER))
        else:
            self.entries.append(Entry(point, is_trigger=True, remark=remark))

    def _labelled_claims(self, text: str, place: Place) -> Entry | None:
        if place.role is Role.THESIS:
            known = len(self.entries)
            self._prose(text, place)
            for one in self.entries[known:] if len(sentences(text)) == 1 else ():
                if isinstance(one, Entry):
                    one.stays = looks_measurable(one.text)
            return None
        parts = wording.conditions(text) if ";" in text and not wording.trigger_in(text) else [text]
        return [self._claim(part, "", replace(place, is_guess=False)) for part in parts or [""]][-1]

    def _claim(
        self, text: str, lead: str, place: Place, block: Block | None = None
    ) -> Entry | None:
        point, remark = wording.headline(places.unnumbered(text), lead, is_trigger=False)
        point, feared = wording.trigger_in(point) or (point, "")
        if not point or wording.is_placeholder(point) or point.endswith("?"):
            self._comment(text, replace(place, role=Role.OTHER))
            return None
        below = [one.text for one in block.children] if block else []
        has_own = feared or any(map(places.names_a_trigger, [remark, *below]))
        if places.is_doubtful(point, place) and not (has_own and wording.is_statement(point)):
            self._ask(text, place) if not feared else self._trigger(text, place)
            return None
        entry = Entry(
            point,
            rank=places.rank_of(point, place),
            stays=place.role is Role.WATCH and looks_measurable(point),
        )
        self.entries.append(entry)
        if feared:
            self._triggers(feared, replace(place, pillar=entry))
        entry.remark = self._without_triggers(remark, replace(place, pillar=entry))
        return entry

    def _prose(self, text: str, place: Place) -> None:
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

    def _pitch(self, sentence: str, rank: Rank, source: Unplaced, place: Place) -> None:
        parts = claims_in(sentence) if len(sentence) < 600 else []
        if re.match(r"(?i)if\b", sentence) or wording.has_an_action(sentence):
            self._ask(sentence, place)
        elif parts and (rank is Rank.IMPLIED or any(map(wording.is_statement, parts))):
            self.entries += [Entry(part, rank=rank, source=source) for part in parts]
        else:
            self._leave(sentence, place)

    def _comment(self, text: str, place: Place, is_item: bool = False) -> None:
        """Words that are no claim. They may still hold a "sell if", or look like a trigger."""
        rest = self._without_triggers(text, place)
        is_open = place.role is Role.MIXED or (place.role is Role.UNKNOWN and len(rest) < 200)
        is_feared = wording.sounds_feared(rest) and (looks_measurable(rest) or not place.pillar)
        if (is_item and is_open and is_feared) or (is_item and wording.has_an_action(rest)):
            self._ask(rest, place)
        else:
            self._leave(rest, place)

    def _without_triggers(self, text: str, place: Place) -> str:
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

    def _ask(self, text: str, place: Place) -> None:
        if text:
            one = Unplaced(text=text, heading=place.heading, doubtful=True, may_be_trigger=True)
            self.entries.append(one)

    def _leave(self, text: str, place: Place) -> None:
        is_open = place.role not in (*CLOSED, Role.TRIGGER) and not place.pillar
        if text:
            self.entries.append(
                Unplaced(
                    text=text,
                    heading=place.heading,
                    may_be_trigger=place.role is not Role.LOG,
                    may_be_claim=is_open and not wording.sounds_feared(text),
                )
            )
