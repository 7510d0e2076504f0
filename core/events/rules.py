"""The sentences that establish an event other than a departure."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from core.events.event import Event
from core.filings.citation import Citation


@dataclass(frozen=True)
class Rule:
    kind: str
    says: str
    unless: str = r"(?!)"
    """Anywhere in the same sentence."""
    also: dict[str, str] = field(default_factory=dict)
    """More exact kinds, and the words that make it one."""
    is_implied: bool = False
    """Whether the item is filed for nothing else, so that it needs no particular words."""

    def find(self, item: str | None, sentences: Iterable[Citation]) -> Event | None:
        said = [(one, " ".join(one.quote.split())) for one in sentences]
        allowed = [(one, text) for one, text in said if not re.search(self.unless, text, re.I)]
        found = [(one, text) for one, text in allowed if re.search(self.says, text, re.I)]
        if not found and self.is_implied and len(allowed) == len(said):
            found = allowed[:1]
        if not found:
            return None
        also = [
            kind
            for kind, words in self.also.items()
            if any(re.search(words, text, re.I) for _, text in found)
        ]
        return Event(item=item, kind=self.kind, citation=found[0][0], also=tuple(also))


_SUPPOSED = r"\b(?:if|unless|could|might|may(?! \d)|no assurance|risks?|whether|in the event)\b"
_RESIGNS = r"resign\w*|declin\w+ to stand|not (?:to )?(?:stand|seek) (?:for )?re-?(?:appoint|elect)"
_DISMISSED = (
    r"dismiss\w*|terminat\w+ (?:the|its) (?:engagement|relationship)|not to (?:renew|re-?\w+)"
)

BENEFIT_PLAN = re.compile(
    r"(?i)401\s?\(k\)|\b(?:savings|retirement|pension|profit.sharing|stock ownership|thrift)"
    r"[\w ]{0,25} plan\b"
)
BY_ITEM = {
    "1.03": Rule(
        "bankruptcy",
        r"\b(?:filed|commenced|initiated)\b.*\b(?:petitions?|chapter (?:7|11)|bankruptcy)"
        r"|appointed\b.*\breceiver|receiver\b.*\bappointed|assignment for the benefit",
        r"previously (?:disclosed|reported|announced)|confirm\w+|emerge",
    ),
    "2.01": Rule(
        "acquisition",
        r"\b(?:complet|consummat|clos)\w+ (?:of )?(?:on )?(?:its|the|our) (?:[\w-]+ ){0,3}"
        r"(?:acquisition|purchase) (?:\([^)]*\) )?of|\bCompany\W{0,3} (?:acquired|purchased)"
        r"|(?:becom\w+|surviving|continuing)[\w ]{0,40} subsidiary of the Company",
        r"(?:acquisition|purchase) of the Company|\b(?:sale|sold|disposition|divest\w+)\b"
        r"|\b(?:buyer|purchaser|parent)\W{0,3} (?:completed|acquired|purchased)",
    ),
    "2.05": Rule(
        "restructuring",
        r"restructur|workforce|reduction in force|\bexit|\bclos(?:e|ure|ing)\b|\bplan\b",
        is_implied=True,
    ),
    "2.06": Rule(
        "impairment",
        r"impair|write.?(?:down|off)",
        r"\b(?:no|not (?:\w+ ){1,4})(?:goodwill |material )?impair",
        {"goodwill_impairment": r"^(?!.*(?:other than|excluding|not\b.{0,30}) goodwill).*goodwill"},
        is_implied=True,
    ),
    "3.01": Rule(
        "delisting",
        r"(?:not|no longer) (?:currently )?(?:in compliance|compl[yi]|meets?|satisf)"
        r"|non-?compliance"
        r"|fail\w* to (?:meet|satisfy|comply|maintain)|below (?:the|\$)|deficiency"
        r"|determin\w+ to (?:delist|commence|suspend)|delisting determination",
        r"\b(?:regained|voluntar\w+|cured|back in compliance|previously (?:disclosed|reported))\b"
        r"|^if\b|no assurance|Listing Rule or Standard|^transfer of listing",
    ),
    "4.01": Rule(
        "auditor_change",
        rf"\b(?:{_RESIGNS}|{_DISMISSED}|engaged|engagement of|(?<!re-)appoint\w+|selected"
        r"|retained|replace\w*)",
        r"\bratif|not consult|neither the|continues? to (?:serve|be|act)",
        {"auditor_resignation": _RESIGNS, "auditor_dismissal": _DISMISSED},
    ),
    "4.02": Rule("non_reliance", r"(?:no longer|not) be relied|not rely|restate", is_implied=True),
}
REGAINED = re.compile(r"(?i)\b(?:has|had|have) (?:now )?regained|matter is (?:now )?closed")
LATE = Rule(
    "late_filing", r"unable to|could not|cannot|additional time", r"check|could not be filed"
)
LATE_IN_AN_8_K = Rule(
    "late_filing",
    r"(?:unable to|did not timely|failed to timely|will not (?:be able to |timely )+)\s?file\b"
    r".{0,40}\b10-[KQ]\b",
    rf"{_SUPPOSED}|previously (?:disclosed|reported)|regained",
)
IN_ANY_FILING = {
    "going concern": Rule(
        "going_concern",
        r"(?:\braises?|\braised|there (?:is|exists|was|remains)|expressed|expressing) (?:a )?"
        r"(?:substantial|significant) doubt.{0,120}going concern"
        r"|substantial doubt (?:exists|remains).{0,120}going concern"
        r"|substantial doubt.{0,120}going concern.{0,60}(?:exists|not been alleviated)",
        rf"{_SUPPOSED}|\b(?:would|no longer|previously|(?:no|not|never) (?:\w+ ){{0,4}}(?:raise"
        r"|substantial)|(?<!not )(?<!not been )alleviat\w+|requires?|investee|customer|tenant"
        r"|borrower|supplier|operator)s?\b",
    ),
    "material weakness": Rule(
        "material_weakness",
        r"\b(?:identified|concluded|determined|found|discovered|there (?:is|was|are|were))\b"
        r".{0,200}material weakness|not effective.{0,200}material weakness"
        r"|material weakness.{0,200}(?:not effective|(?:was|were|been) identified|exist(?:s|ed)\b"
        r"|not (?:yet )?been (?:fully )?remediated|continues? to exist)"
        r"|(?:represents?|constitutes?) (?:a )?material weakness",
        rf"{_SUPPOSED}|\b(?:no|any|not(?! effective)) (?:\w+ ){{0,6}}material weakness"
        r"|material weakness(?:es)? is a deficiency|\bdisclosed\b.*\ball significant|in the past"
        r"|\b(?:have|has|had|was|were|successfully|we) (?:been |since |now |fully )*remediated"
        r"|(?:completed the|upon) remediation|(?<!not )\b(?:was|were|is|are) effective"
        r"|previously (?:identified|reported|disclosed)(?!.*\b(?:not|continues?)\b)",
    ),
}
"""By the words that a passage must have."""
