"""Taking claims and triggers out of a line's words, once it is known where the line stands."""

import re
from dataclasses import replace

from core.claims.measurable import looks_measurable
from core.claims.splitting import claims_in
from core.text.sentences import sentences
from core.text.units import SYMBOLS
from core.theses.documents import about, places, wording
from core.theses.documents.found import Unplaced
from core.theses.documents.gathering import Entry, Rank
from core.theses.documents.labels import Role, role_of, split_label
from core.theses.documents.outline import Block
from core.theses.documents.places import CLOSED, Place

# A pitch also says what the company is, what the desk did, and what could go wrong.
_BACKGROUND = re.compile(
    r"(?i)^(?:\S+ ){1,6}(?:is an? |makes |sells |was founded )"
    r"|^(?:(?:i|we)(?:['’]\w+| am| are| have)? )?"
    r"(?:long|short|own|hold|bought|like|started|added|recommend)\b|\b(?:risks?|catalysts?|"
    r"position|of (?:the|my|our) (?:book|portfolio|fund)|price target|advice)\b"
)
_WE_OWN_IT = re.compile(
    r"(?i)^(?:i|we)(?:['’]\w+| am| are)? (?:long|own|hold|bought|like)(?: \S+){0,3} because "
)
_ASIDE = re.compile(
    r"(?i)\b(?:bear|bull|base|downside|upside|worst|best)[- ](?:case|scenario)|\?$"
    r"|^(?:\w+ ){0,3}(?:risks?|catalysts?)(?: is| are| includes?|:)"
)
_PRICE = re.compile(rf"[{SYMBOLS}]?[\d.,]+(?: \(.*\))?")


class Lines:
    """What has been taken so far, in the document's order."""

    def __init__(self) -> None:
        self.entries: list[Entry | Unplaced] = []

    def triggers(self, text: str, place: Place, *, is_one: bool = False) -> None:
        """Of a labelled line or a paragraph, in which later sentences may only explain."""
        if is_one and ";" not in "".join(sentences(text)[:1]):
            self.trigger(text, place)
            return
        for number, sentence in enumerate([text] if text.startswith("(") else sentences(text)):
            said = wording.trigger_in(sentence)
            if said or not number or wording.sounds_feared(sentence):
                self.leave(said[0] if said else "", replace(place, role=Role.OTHER))
                for condition in wording.conditions(said[1] if said else sentence):
                    self.trigger(condition, place)
            else:
                self.ask(sentence, place)

    def trigger(self, text: str, place: Place, lead: str = "") -> None:
        point, remark = wording.headline(text, lead, is_trigger=True)
        said = wording.trigger_in(point)
        point = wording.trimmed(said[1]) if said and not said[0] else point
        point = re.sub(r"^(?:[Ii]f|(?:KC?|TB?)-?\d[:.]?) ", "", point)
        if wording.is_placeholder(point) or wording.is_good_news(point) or _PRICE.fullmatch(point):
            self.ignore(text, place)
            return
        remark = self._without_triggers(remark, place)
        if place.pillar:
            place.pillar.falsifiers.append(point)
            self.leave(remark, replace(place, role=Role.OTHER))
        else:
            self.entries.append(Entry(point, is_trigger=True, remark=remark))

    def labelled_claims(self, text: str, place: Place) -> Entry | None:
        if place.role in (Role.THESIS, Role.BULL):
            known = len(self.entries)
            self.prose(text, place)
            for one in self.entries[known:] if len(sentences(text)) == 1 else ():
                if isinstance(one, Entry):
                    one.stays = place.role is Role.THESIS and looks_measurable(one.text)
            return None
        parts = wording.conditions(text) if ";" in text and not wording.trigger_in(text) else [text]
        return [self.claim(part, "", replace(place, is_guess=False)) for part in parts or [""]][-1]

    def pillar(self, text: str, place: Place) -> Entry | None:
        """A line that its author marked as a claim, whatever its heading."""
        return self.claim(text, "", replace(place, role=Role.CLAIM, is_guess=False))

    def claim(self, text: str, lead: str, place: Place, block: Block | None = None) -> Entry | None:
        point, remark = wording.headline(places.unnumbered(text), lead, is_trigger=False)
        point, feared = wording.trigger_in(point) or (point, "")
        if not point or wording.is_placeholder(point) or point.endswith("?"):
            self.comment(text, replace(place, role=Role.OTHER))
            return None
        below = [one.text for one in block.children] if block else []
        has_own = feared or any(map(places.names_a_trigger, [remark, *below]))
        if places.is_doubtful(point, place) and not (has_own and wording.is_statement(point)):
            self.ask(text, place) if not feared else self.trigger(text, place)
            return None
        entry = Entry(
            point,
            rank=places.rank_of(point, place),
            stays=place.role is Role.WATCH and looks_measurable(point),
        )
        self.entries.append(entry)
        if feared:
            self.triggers(feared, replace(place, pillar=entry))
        entry.remark = self._without_triggers(remark, replace(place, pillar=entry))
        if not looks_measurable(point):
            self._take_figures(entry)
        return entry

    def _take_figures(self, pillar: Entry) -> None:
        """Under a headline with no figure, "Cloud grows 20%+" is a claim and no mere remark."""
        said = sentences(pillar.remark)
        if tests := list(filter(wording.sets_a_bar, said)):
            self.entries += [Entry(wording.trimmed(one), rank=pillar.rank) for one in tests]
            pillar.remark = " ".join(one for one in said if one not in tests)

    def prose(self, text: str, place: Place) -> None:
        rank = Rank.LOOSE if place.role is Role.NONE else Rank.IMPLIED
        after_a_trigger = False
        for sentence in sentences(text, typed=True):
            sentence = _WE_OWN_IT.sub("", sentence)
            said = self._without_triggers(sentence, place)
            is_background = _ASIDE.search(said) or (rank is Rank.LOOSE and _BACKGROUND.search(said))
            if is_background or wording.is_placeholder(said) or about.levels_in(said)[0]:
                self.leave(said, place)
            elif after_a_trigger and said == sentence:
                self.ask(said, place)
            else:
                self._pitch(said, rank, place)
            after_a_trigger = after_a_trigger or said != sentence

    def _pitch(self, sentence: str, rank: Rank, place: Place) -> None:
        parts = claims_in(places.unnumbered(sentence)) if len(sentence) < 600 else []
        if re.match(r"(?i)if\b", sentence) or wording.has_an_action(sentence):
            self.ask(sentence, place)
        elif parts and (rank is Rank.IMPLIED or any(map(wording.is_statement, parts))):
            source = Unplaced(text=sentence, heading=place.heading, may_be_trigger=True)
            self.entries += [Entry(part, rank=rank, source=source) for part in parts]
        else:
            self.leave(sentence, place)

    def comment(self, text: str, place: Place, is_item: bool = False) -> None:
        """Words that are no claim. They may still hold a "sell if", or look like a trigger."""
        rest = self._without_triggers(text, place)
        is_open = place.role is Role.MIXED or (place.role is Role.UNKNOWN and len(rest) < 200)
        is_feared = wording.sounds_feared(rest) and (looks_measurable(rest) or not place.pillar)
        if (is_item and is_open and is_feared) or (is_item and wording.has_an_action(rest)):
            self.ask(rest, place)
        else:
            self.leave(rest, place)

    def _without_triggers(self, text: str, place: Place) -> str:
        """Take the triggers that the sentences state outright, and return the other words."""
        kept = []
        for sentence in sentences(text):
            label, rest = split_label(sentence)
            is_labelled = rest and len(label.split()) <= 5 and role_of(label) is Role.TRIGGER
            said = ("", rest) if is_labelled else wording.trigger_in(sentence)
            before, feared = said or (sentence, "")
            for condition in wording.conditions(feared):
                if not about.levels_in(sentence)[1]:
                    self.trigger(condition, place)
            kept.append(before)
        return " ".join(filter(None, kept))

    def ask(self, text: str, place: Place) -> None:
        if text:
            one = Unplaced(text=text, heading=place.heading, doubtful=True, may_be_trigger=True)
            self.entries.append(one)

    def ignore(self, text: str, place: Place) -> None:
        """Leave it out, and let no model make anything of it."""
        self.leave(text, replace(place, role=Role.LOG))

    def leave(self, text: str, place: Place) -> None:
        is_open = place.role not in (*CLOSED, Role.TRIGGER) and not place.pillar
        if text:
            may_be_claim = is_open and not wording.sounds_feared(text)
            one = Unplaced(text=text, heading=place.heading, may_be_claim=may_be_claim)
            self.entries.append(one.but(may_be_trigger=place.role is not Role.LOG))
