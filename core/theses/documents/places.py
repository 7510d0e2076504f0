"""Where a block stands in its document, and what that makes it."""

import re
from dataclasses import dataclass, replace

from core.claims.measurable import looks_measurable
from core.claims.splitting import has_predicate
from core.text.units import SYMBOLS
from core.theses.documents import labels, wording
from core.theses.documents.gathering import Entry, Rank
from core.theses.documents.labels import NUMBERED_CLAIM, NUMBERING, Role, role_of, split_label
from core.theses.documents.outline import Block, Kind

CLAIMING = (Role.CLAIM, Role.THESIS)
CLOSED = (Role.OTHER, Role.LOG, Role.BEAR, Role.TOPIC)
_THRESHOLDS = ("threshold", "condition", "trigger", "test", "signal")
_STATEMENTS = ("claim", "thesis", "statement", "assumption", "hypothesis")
_QUESTION = re.compile(r"(?i)(?:what|when|why|how|where|which)\b|.*\?$")


@dataclass(frozen=True, slots=True)
class Place:
    """Where in the document a block stands."""

    role: Role = Role.NONE
    heading: str = ""
    pillar: Entry | None = None
    has_list: bool = False
    """Whether its section has a list or a table, so that paragraphs are only comment."""
    is_guess: bool = False
    """Whether the role was only inherited, through a heading that says nothing known."""
    under_trigger: bool = False

    @property
    def explains(self) -> bool:
        """Whether it is under one pillar or one trigger, and so holds no claim of its own."""
        return bool(self.pillar) or self.under_trigger

    def below(self, pillar: Entry | None = None) -> "Place":
        """The place of what is indented under a line here, which may have been a pillar."""
        return replace(
            self,
            role=self.role if self.role in CLOSED else Role.UNKNOWN,
            pillar=pillar or self.pillar,
            under_trigger=self.under_trigger or self.role is Role.TRIGGER,
        )


def is_a_pillar(block: Block, place: Place, after_list: bool) -> bool:
    text, own = unnumbered(block.text), role_of(block.text)
    if place.pillar or own in (Role.TRIGGER, Role.MIXED, Role.LOG) or text.endswith(":"):
        return False
    if NUMBERED_CLAIM.match(text):
        return place.role not in (Role.TRIGGER, *CLOSED)
    if place.role not in (*CLAIMING, Role.MIXED) or after_list or _QUESTION.match(text):
        return False
    if own not in (Role.UNKNOWN, Role.TOPIC) and len(text.partition("(")[0].split()) <= 4:
        return False
    if place.role is Role.MIXED:
        return any(role_of(split_label(one.text)[0]) is Role.TRIGGER for one in block.children)
    is_a_group = bool(block.children) and all(one.kind is Kind.ITEM for one in block.children)
    is_plain = text != block.text or (place.role is Role.CLAIM and not is_a_group)
    return is_plain or (wording.is_statement(text) and bool(block.children or not block.lead))


def unnumbered(text: str) -> str:
    number = NUMBERING.match(text)
    return text[number.end() :] if number else text


def is_a_list(block: Block) -> bool:
    """Or a heading under which its section's own lines go on."""
    if block.kind is not Kind.HEADING:
        return block.kind in (Kind.ITEM, Kind.TABLE)
    role = role_of(block.text)
    is_an_aside = role is Role.OTHER and labels.rules_out_triggers(block.text)
    goes_on = role in (Role.UNKNOWN, Role.OTHER) or block.text.endswith(":")
    return (goes_on and not is_an_aside) or bool(NUMBERED_CLAIM.match(block.text))


def inherited(own: Role, above: Role, heading: str, after_list: bool) -> Role:
    """The role of a heading's lines, given its own words and the section that it is in."""
    if above is Role.LOG:
        return above
    if above is Role.TRIGGER and own not in (Role.MIXED, Role.LOG):
        return _within_triggers(own, heading)
    if own in (Role.TRIGGER, Role.MIXED, Role.OTHER, Role.LOG):
        return own
    if above in CLOSED:
        names_the_thesis = above is Role.TOPIC and re.search(r"(?i)thesis|pillar|true", heading)
        return own if names_the_thesis else above
    is_a_group = not after_list and not _QUESTION.match(heading)
    if own is Role.UNKNOWN and is_a_group and (above is not Role.NONE or has_predicate(heading)):
        return above
    return above if own is Role.TOPIC and above is Role.CLAIM and is_a_group else own


def _within_triggers(own: Role, heading: str) -> Role:
    if own is Role.OTHER and labels.rules_out_triggers(heading):
        return own
    if own is Role.OTHER:
        return Role.TRIGGER if heading.endswith(":") else Role.MIXED
    names_a_group = own not in (*CLAIMING, Role.BULL) or NUMBERED_CLAIM.match(heading)
    return Role.TRIGGER if names_a_group else Role.MIXED


def is_a_trigger(heading: Block, place: Place) -> bool:
    """Whether a heading is itself a trigger, and not the name of a list of them."""
    label, rest = split_label(unnumbered(heading.text))
    if label and role_of(label) is Role.TRIGGER:
        return wording.is_statement(rest) and role_of(rest) is not Role.TRIGGER
    text = heading.text
    if place.role is not Role.TRIGGER or text.endswith(":") or _QUESTION.match(text):
        return False
    has_list = any(one.kind in (Kind.ITEM, Kind.TABLE) for one in heading.children)
    is_plain = role_of(text) in (Role.UNKNOWN, Role.TOPIC) and not NUMBERED_CLAIM.match(text)
    return is_plain and (looks_measurable(text) or not (has_list or heading.children[1:]))


def opens_a_list(block: Block, rest: str, place: Place) -> bool:
    """Whether a list item only names the items under it."""
    if not rest or block.text.endswith(":"):
        return not NUMBERED_CLAIM.match(block.text)
    has_items = any(one.kind is Kind.ITEM for one in block.children)
    is_a_name = rest == block.text and len(rest.split()) <= 6 and not looks_measurable(rest)
    own = role_of(rest)
    if place.role is Role.TRIGGER:
        return has_items and is_a_name and not (has_predicate(rest) or wording.sounds_feared(rest))
    is_known = own not in (Role.UNKNOWN, Role.TOPIC) or (has_items and " " not in rest)
    return is_a_name and (own is Role.TRIGGER or (is_known and place.role is not Role.CLAIM))


def may_be_a_catalyst(block: Block, rest: str, place: Place) -> bool:
    """Some write "Trigger:" before what would make the stock rise."""
    is_bare = re.match(r"(?i)triggers?:", block.text) and block.kind is not Kind.FIELD
    return bool(is_bare) and place.role is not Role.TRIGGER and not wording.sounds_feared(rest)


def is_an_aside(block: Block, own: Role, place: Place) -> bool:
    """By its label. Among pillars or triggers "Risk: …" is one, and "Legal risk: …" is not."""
    if own is not Role.OTHER:
        return own is Role.BEAR and place.role is not Role.TRIGGER
    label = split_label(block.text, block.lead)[0]
    is_listed = block.kind is Kind.ITEM and place.role in (Role.CLAIM, Role.TRIGGER)
    is_plain = re.match(r"(?i)(?:key|main|current|next|last|add|buy|not?|why)\b", label)
    return not is_listed or len(label.split()) < 2 or bool(is_plain) or labels.is_no_exit(label)


def labels_claims(own: Role, rest: str, place: Place) -> bool:
    """Whether what follows a label is claimed. "Bull: 30x" is only an input to a valuation."""
    if own is Role.BULL:
        return place.role not in (Role.CLAIM, *CLOSED) and has_predicate(rest)
    return own in (*CLAIMING, Role.WATCH) and place.role not in CLOSED


def is_listed(block: Block, place: Place) -> bool:
    """Whether a line is an entry in a list of claims, with or without a bullet."""
    if place.role not in (*CLAIMING, Role.WATCH, Role.BULL, Role.MIXED, Role.NONE):
        return False
    if place.role in (Role.NONE, Role.THESIS) and _is_a_fact(block):
        return False
    if block.kind is not Kind.TEXT:
        return block.kind is Kind.ITEM
    is_a_line = not place.has_list and not block.text.endswith(".") and len(block.text) < 200
    is_led = bool(block.lead) and place.role is Role.CLAIM
    return is_led or (is_a_line and place.role is not Role.NONE)


def _is_a_fact(block: Block) -> bool:
    """Such as "Sector: Health care", or "Price: $40 · Moat: wide"."""
    label, rest = split_label(block.text, block.lead)
    is_a_value = len(rest.split()) <= 3 or ": " in rest or rest.startswith(tuple(SYMBOLS))
    return bool(label) and is_a_value and not (has_predicate(rest) or re.search("[<>≤≥]", rest))


def rank_of(point: str, place: Place) -> Rank:
    """In an essay under "Thesis", a list that some sentence brings in may be of anything."""
    if place.role is Role.THESIS and place.is_guess:
        return Rank.IMPLIED if len(point.split()) > 3 else Rank.LOOSE
    is_listed = place.role in (*CLAIMING, Role.MIXED) and not labels.is_a_summary(place.heading)
    return Rank.LISTED if is_listed else Rank.IMPLIED


def is_doubtful(point: str, place: Place) -> bool:
    if place.role is Role.MIXED or wording.has_an_action(point) or point.lower().startswith("if "):
        return True
    is_sure = place.role in (*CLAIMING, Role.BULL) and not place.is_guess
    return not is_sure and wording.sounds_feared(point)


def names_a_trigger(text: str) -> bool:
    return role_of(split_label(text)[0]) is Role.TRIGGER or wording.trigger_in(text) is not None


def states_the_claim(block: Block) -> bool:
    label, rest = split_label(block.text)
    return bool(rest) and label.lower() in _STATEMENTS


def with_its_threshold(block: Block) -> Block:
    """A trigger that is only a name, joined with the "Threshold: …" under it."""
    for child in block.children if not looks_measurable(block.text) else ():
        label, rest = split_label(child.text)
        if rest and label.lower() in _THRESHOLDS:
            others = [one for one in block.children if one is not child]
            text = f"{wording.trimmed(block.text)}: {rest}"
            return replace(block, text=text, lead="", children=others)
    return block
