"""Sorting an outline's lines into claims, triggers and the rest, by where each one stands."""

import re
from dataclasses import replace

from core.text.sentences import sentences
from core.theses.documents import about, places, wording
from core.theses.documents.found import Found, Unplaced
from core.theses.documents.gathering import choose
from core.theses.documents.labels import NUMBERED_CLAIM, Role, is_no_exit, role_of, split_label
from core.theses.documents.lines import Lines
from core.theses.documents.outline import Block, Kind
from core.theses.documents.places import CLAIMING, CLOSED, Place
from core.theses.documents.tables import Line, read_table
from core.theses.thesis import Levels

_ALL_OF = re.compile(r"(?i)\b(?:if|when) (?:all|both)\b|\b(?:all|both) (?:of|must)\b")
_SOME_OF = re.compile(r"(?i)\b(?:two|three|2|3)(?: or more|\+)? of\b")
_SHORT = re.compile(r"(?i)^short\b(?![- ](?:term|interest))|\bshort (?:thesis|idea)|[:(] ?short\b")


def sort_outline(outline: Block, title: str | None) -> Found:
    is_short = bool(_SHORT.search(title or "")) or any(
        re.match(r"(?i)(?:side|stance|direction|position): short\b", one.text)
        for one in outline.walk()
    )
    has_scenarios = any(re.match(r"(?i)base case", one.text) for one in outline.walk())
    sorter = _Sorter(None if has_scenarios else Role.BEAR if is_short else Role.BULL)
    sorter.children(outline, Place())
    lines, unplaced = choose(sorter.lines.entries)
    return Found(
        ticker=sorter.ticker,
        title=title or sorter.title,
        lines=lines,
        levels=Levels(**sorter.levels),
        unplaced=unplaced,
    )


class _Sorter:
    def __init__(self, own_case: Role | None) -> None:
        self.lines = Lines()
        self.levels: dict[str, float] = {}
        self.ticker: str | None = None
        self.title: str | None = None
        self._own_case = own_case

    def children(self, block: Block, place: Place) -> None:
        place = replace(place, has_list=any(map(places.is_a_list, block.children)))
        after_list = False
        for child in block.children:
            if child.kind is Kind.ASIDE:
                self.lines.entries.append(Unplaced(text=child.text))
            elif child.kind is Kind.TABLE:
                self._table(child, place)
            elif child.kind is Kind.HEADING:
                self._section(child, place, after_list)
            else:
                self._line(child, place)
            after_list = after_list or child.kind in (Kind.ITEM, Kind.TABLE)

    def _section(self, block: Block, place: Place, after_list: bool) -> None:
        text = places.unnumbered(block.text)
        said = wording.trigger_in(text)
        if place.role is Role.LOG:
            self._open(block, place, Role.LOG)
        elif places.is_a_pillar(block, place, after_list):
            self._pillar(block, place)
        elif (said and wording.is_statement(said[1])) or places.is_a_trigger(block, place):
            self._line(replace(block, kind=Kind.ITEM, text=text), place)
        else:
            self._open(block, place, role_of("".join(sentences(text)[-1:])), after_list)

    def _open(self, block: Block, place: Place, own: Role, after_list: bool = False) -> None:
        """Read what stands under a heading, or under a label with nothing after it."""
        own = self._sided(own)
        role = places.inherited(own, place.role, block.text, after_list)
        if role is Role.TRIGGER and _SOME_OF.search(block.text):
            role = Role.MIXED
        if role is not own or role in CLOSED or role is Role.UNKNOWN or not block.children:
            self.lines.ignore(block.text, place)
        inside = Place(role, block.text, place.pillar, is_guess=role is not own)
        items = [one for one in block.children if one.kind is Kind.ITEM and not one.children]
        if role is Role.TRIGGER and _ALL_OF.search(block.text) and items == block.children:
            self.lines.trigger(" and ".join(wording.trimmed(one.text) for one in items), inside)
        else:
            self.children(block, inside)

    def _sided(self, role: Role) -> Role:
        """BULL for the case that the author holds, long or short, and BEAR for any other."""
        if role not in (Role.BULL, Role.BEAR):
            return role
        return Role.BULL if role is self._own_case else Role.BEAR

    def _pillar(self, block: Block, place: Place) -> None:
        """A pillar that is a heading. A line under it such as "Claim: …" says it better."""
        text = NUMBERED_CLAIM.sub("", places.unnumbered(block.text), count=1)
        stated = next((one for one in block.children if places.states_the_claim(one)), None)
        if stated:
            self.lines.ignore(text, place)
            text = split_label(stated.text)[1]
        pillar = self.lines.pillar(text, place)
        if pillar:
            pillar.is_section = True
        rest = replace(block, children=[one for one in block.children if one is not stated])
        self.children(rest, Place(Role.UNKNOWN, block.text, pillar))

    def _table(self, table: Block, place: Place) -> None:
        pillar = None
        for one in read_table(table, Role.LOG if is_no_exit(place.heading) else place.role):
            if not isinstance(one, Line):
                self._line(one, place)
            elif one.role is Role.CLAIM and not place.pillar:
                pillar = self.lines.pillar(one.text, place)
            elif one.role is Role.TRIGGER:
                self.lines.trigger(
                    one.text, replace(place, pillar=pillar if one.leans else place.pillar)
                )
            elif one.role is Role.MIXED:
                self.lines.ask(one.text, place)
            else:
                self.lines.entries.append(Unplaced(text=one.text))

    def _line(self, block: Block, place: Place) -> None:
        block = places.with_its_threshold(block) if place.role is Role.TRIGGER else block
        text = block.text
        label, rest = split_label(text, block.lead)
        own = self._sided(role_of(label)) if label else Role.UNKNOWN
        if place.role is Role.LOG or own is Role.LOG:
            self.lines.ignore(text, place)
            self.children(block, replace(place, role=Role.LOG))
        elif self._is_about(block, label, rest, place):
            self.children(block, replace(place, role=Role.OTHER))
        elif block.children and places.opens_a_list(block, rest, place):
            self._open(block, place, role_of(text))
        else:
            below = self._by_label(block, own, rest, place) or self._by_heading(block, rest, place)
            self.children(block, below)

    def _by_label(self, block: Block, own: Role, rest: str, place: Place) -> Place | None:
        """Place a line whose own label says what it is. Returns the place under it."""
        numbered = NUMBERED_CLAIM.match(block.text)
        if own is Role.TRIGGER and places.may_be_a_catalyst(block, rest, place):
            self.lines.ask(rest, place)
        elif own is Role.TRIGGER and not numbered:
            is_listed = block.kind is Kind.ITEM and place.role is Role.TRIGGER
            self.lines.triggers(rest, place, is_one=is_listed)
        elif places.is_an_aside(block, own, place):
            self.lines.comment(block.text, replace(place, role=Role.OTHER))
            return replace(place, role=Role.OTHER)
        elif place.role in (Role.TRIGGER, Role.OTHER, Role.BEAR) or place.explains:
            return None
        elif numbered:
            return place.below(self.lines.pillar(block.text[numbered.end() :], place))
        elif places.labels_claims(own, rest, place):
            return place.below(self.lines.labelled_claims(rest, replace(place, role=own)))
        else:
            return None
        return place.below()

    def _by_heading(self, block: Block, rest: str, place: Place) -> Place:
        """Place a line by the section that it is in. Returns the place under it."""
        if place.role is Role.TRIGGER:
            self._among_triggers(block, place)
        elif places.is_listed(block, place):
            return place.below(self.lines.claim(block.text, block.lead, place, block))
        elif (place.role in (*CLAIMING, Role.NONE, Role.BULL) and rest == block.text) or (
            place.role in CLAIMING and block.kind is Kind.TEXT and len(rest.split()) > 5
        ):
            self.lines.prose(block.text, place)
        else:
            self.lines.comment(block.text, place, block.kind is Kind.ITEM)
        return place.below()

    def _is_about(self, block: Block, label: str, rest: str, place: Place) -> bool:
        """Note the ticker, the title or the levels that a line gives. True if it says no more."""
        if ticker := about.ticker_given(block.text):
            self.ticker = self.ticker or ticker
            return len(rest.split()) == 1
        is_at_top = place.role is Role.NONE or (block.kind is Kind.FIELD and not block.depth)
        if about.names_a_title(label) and rest and is_at_top and len(rest) < 200:
            names_one = "(" in rest or label.lower() == "subject"
            self.ticker = self.ticker or (about.ticker_in_title(rest) if names_one else None)
            self.title = self.title or rest
            return self.title == rest
        return self._gives_levels(block, label, place)

    def _gives_levels(self, block: Block, label: str, place: Place) -> bool:
        """A scenario's or a pillar's own target is not the thesis's."""
        if place.pillar or place.role in (Role.BULL, Role.BEAR) or "case" in place.heading.lower():
            return False
        levels, is_all = about.levels_in(block.text)
        self.levels = levels | self.levels
        if levels and about.names_a_level(label) and not is_all and place.role is not Role.TRIGGER:
            self.lines.comment(block.text, replace(place, role=Role.OTHER))
            return True
        return is_all and levels.items() <= self.levels.items()

    def _among_triggers(self, block: Block, place: Place) -> None:
        text = places.unnumbered(block.text)
        is_a_remark = place.has_list and text == block.text and block.lead.endswith(".")
        is_led = block.lead not in ("", text) and (wording.sounds_feared(text) or not is_a_remark)
        if block.kind is not Kind.TEXT or is_led:
            self.lines.trigger(text, place, block.lead)
        elif place.has_list:
            self.lines.comment(block.text, replace(place, role=Role.UNKNOWN))
        else:
            self.lines.triggers(block.text, place, is_one=not block.text.endswith("."))
