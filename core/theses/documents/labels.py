"""What a heading, a label or a column's name says of the lines under it."""

import re
from enum import Enum, auto


class Role(Enum):
    TRIGGER = auto()
    CLAIM = auto()
    THESIS = auto()
    """Its lists are claims. Its prose is too, where the document lists none."""
    WATCH = auto()
    """Figures to follow, which may be written as hopes or as fears."""
    MIXED = auto()
    """Claims and triggers together, which only their author can tell apart."""
    BULL = auto()
    BEAR = auto()
    TOPIC = auto()
    """A subject, such as valuation. It may also name a pillar, or a group of triggers."""
    OTHER = auto()
    """Risks, catalysts, evidence and notes."""
    LOG = auto()
    """The past. Not even a "Sell if" counts here."""
    UNKNOWN = auto()
    NONE = auto()
    """Under no heading but the title."""


_US = r"(?:me|us|it|this|them|(?:the|this|my|our) (?:\w+ )?(?:thesis|case|view|idea|call|trade))"
_LEAVE = r"(?:sell|exit|trim|cover|reduce|cut|close|get out|walk away|fold|bail|quit|downgrade)"
_RETHINK = r"(?:re ?(?:assess|evaluat|consider|visit|think|underwrit)\w*|review|worry)"
_RULES = (
    r"(?:criteri\w+|conditions?|triggers?|rules?|signals?|signs?|discipline|plan|strategy|"
    r"thresholds?|points?|lines?|levels?|events?|factors?|list|checklist|framework|tests?)"
)
_LOG = re.compile(
    r"\b(?:(?:change ?)?logs?|journal|revisions?|(?:version|review|update|thesis|change) history)\b"
    r"|^(?:history|updates?|thesis updates?|archived?|superseded|retired|previous|old)\b"
    r"|\bpost (?:trade|mortem)\b|^what (?:s |has )?changed\b|(?<!track) record$|\bflags? scan$"
)
_NO_TRIGGER = re.compile(
    rf"\b(?:not|never|non|don t|doesn t|won t|wouldn t) (?:\w+ ){{0,3}}"
    rf"(?:{_LEAVE}|kill|break|trigger|invalidat|change)"
    r"|^(?:\w+ )?(?:buy|hold|add|adding|entry|re ?(?:entry|open)|upgrade|upside|positive|bull\w*|"
    rf"re ?rat\w+|accumulat\w+|scale in|growth|catalysts?)(?: more| and)? "
    rf"(?:{_RULES}|if|when)$"
    r"|\b(?:to|me|us|justify) (?:buy|add|adding|upgrade|size up|increase)(?: more)?$"
    r"|\b(?:strengthens?|more bullish)\b"
)
_TRIGGER = re.compile(
    r"\b(?:kill(?:ers)?|thesis kill\w+|killing conditions|"
    r"invalidat\w+|falsif(?!iable)\w+|disconfirm\w+|"
    r"disprov\w+|refut\w+|(?:deal ?)?breakers?|trip ?wires?|red (?:flags?|lines?)|"
    r"pre ?mortem|anti ?thesis|stop ?loss\w*|early warnings?|lines? in the sand|^breach)\b"
    # Not the verb, as in "The new law triggers demand".
    rf"|\btriggers?(?:$| (?:\d|(?:{_RULES}|if|when|for|to|and|or|that|which|any|i|we|on|in|by|"
    r"check|watch\w*|review|status|table|monitor\w*|summary|matrix|dashboard)\b))"
    rf"|\b(?:{_LEAVE}|{_RETHINK}|break\w*|stop|fail\w*|warning|danger|alert|abort) {_RULES}"
    rf"|\b(?:{_LEAVE}|{_RETHINK}|breaks?|broken|fails?|wrong|out|dead|dies|weakens?|alert)"
    r"(?: \w+){0,3} (?:if|when)\b"
    rf"|\b(?:when|why|reasons?|make|makes|cause|force|where|time)\b.* (?:{_LEAVE}|{_RETHINK})\b"
    rf"|\b(?:{_RULES}|downgrade) (?:to|for) {_LEAVE}(?:ing)?\b|\b{_LEAVE} (?:on|upon)$"
    r"|\b(?:must|should|can) ?not happen|\bviolat\w+|\bthesis (?:is )?at risk|\binvalid\b"
    rf"|\b(?:break|kill|end|weaken|undermine|derail|change)s? {_US}\b"
    r"|\b(?:thesis|case|it|this) (?:is )?(?:breaks?|broken|fails?|failure|dies|stop)\b"
    r"|\bchanges? (?:my|our|the) (?:mind|view)|(?<!market is )(?<!market )\b(?:me|us|m|am|re|are|"
    r"be|it|this|thesis|was|were|proven) wrong\b|^what (?:would |could )?breaks?$"
    r"|^(?:hard |soft |full )?(?:sell|exits?|trim|cover|breaks?|red|alert|stop|warning)s?(?: at)?$"
)
_NOT_OURS = re.compile(r"\b(?:market|street|consensus|bears|bulls|others)\b.* wrong")
_CLAIM = re.compile(
    r"\b(?:pillars?|claims?|assumptions?|drivers?|tenets?|beliefs?|premises?|hypothes[ie]s|"
    r"arguments?|load bearing|reasons|key points?|legs?|must holds?|forces|underwriting)\b"
    r"|\b(?:must|has to|have to|needs? to|should) (?:\w+ )?(?:true|right|happen|hold|believe|see)\b"
    r"|\b(?:thesis|investment) (?:points?|highlights|merits|conditions|checks?|scorecard|tests?)"
    r"|\bwhy (?:\w+ ){0,3}(?:own\w*|hold\w*|held|buy\w*|bought|like|long|short|invest\w*|"
    r"works?|wins?|bullish|bearish)\b|\b(?:i|we) (?:\w+ )?(?:believe|expect|betting|underwrit\w+)"
    r"|\b(?:proves?|confirms?) (?:\w+ ){0,3}(?:working|right|thesis)|\b(?:intact|right|holds?) "
    r"(?:if|while|as long as)|\b(?:confirmation|validation|success) (?:signals?|criteria)"
    r"|\bbecause$|^(?:supporting points|signposts|proof points|expectations?)$"
)
_THESIS = re.compile(
    r"^(?:\w+ ){0,2}thes[ie]s\b|\bthes[ie]s$|"
    r"\b(?:pitch|investment (?:case|rationale|idea|view)|variant \w+|one liner|"
    r"(?:core|big|the) (?:idea|bet|case|view)|(?:my|our) (?:view|edge|bet|take))\b"
    r"|^(?:rationale|why(?: this)?(?: \w+)?|idea|tl ?dr|in one sentence|(?:executive )?summary)$"
)
_WATCH = re.compile(
    r"\b(?:monitor\w*|watch\w*|track(?:ing)?|kpis?|metrics|indicators|scorecard|checkpoints|"
    r"milestones|key variables)\b"
)
_OTHER = re.compile(
    r"\b(?:risks?|catalysts?|scenarios?|(?:base|upside|downside|worst|best) case|evidence|"
    r"questions?|notes?|sources?|references|appendix|disclaimer|disclosures?|status|to ?do|"
    r"next (?:steps?|review|check)|open items|action(?: items)?|mitiga\w+|concerns?|threats|"
    r"weaknesses|headwinds|cons|counter\w*|go wrong|calendar|conviction|confidence|"
    r"consensus|(?:market|street)(?: s)? view|priced in|"
    r"against$|caut\w+|downside$|challenges|doubts|objections|vulnerab\w+|(?:avoid|pass)$|"
    r"why it matters|why not|reasons? (?:not|against)|last \w+|as of)\b"
    r"|^(?:current|currently|latest|now|today|date|updated|created|author|tags|trend|horizon)$"
)
_TOPIC = re.compile(
    r"\b(?:valuation|position\w*|sizing|size|weight|background|business|company|financials?|"
    r"management|competit\w+|industry|technicals?|dcf|model|mechanics|snapshot|peers?|"
    r"price|targets?|entry|numbers|estimates|earnings|results)\b"
)
_BULL = re.compile(r"\bbull(?:s|ish)?\b(?! market)|\blong case\b|^(?:pros|strengths|positives)$")
_BEAR = re.compile(r"\bbear(?:s|ish)?\b(?! market)|\bshort case\b")

NUMBERING = re.compile(r"(?:\(?(?:\d{1,2}(?:\.\d{1,2})*|[A-Za-z]|[IVX]{1,4})[.)]|#\d{1,2})\s+")
NUMBERED_CLAIM = re.compile(
    r"(?i)(?:(?:key |core |thesis |investment )?(?:pillar|claim|assumption|driver|point|thesis|"
    r"reason|leg|hypothesis|argument) ?#?(?:\d{1,2}|[A-F]|[IV]{1,3}|one|two|three|four|five)"
    r"|[PACH]\d)\b(?: \([^)]*\))?\s*(?:[:.)—–]|- )\s*"
)
_DASHED = re.compile(r"([A-Za-z]+(?:[ -][A-Za-z]+){0,2}) (?:[—–=]|--?) (.*)")
_LABELLED = re.compile(r"([^:.!?]{1,70}?)(?::(?!\d|//)|\?(?= ))\s*(.*)")


def words_of(label: str) -> str:
    """In lower case, without numbering, signs or emoji."""
    words = re.sub(r"[\W_]+", " ", re.sub(r"[&/+]", " and ", label.lower())).strip()
    return re.sub(r"^(?:(?:section|part|step) )?(?:\d+ )+|^[ivx]+ (?=\w+ \w+$)(?<!i )", "", words)


def role_of(label: str) -> Role:
    """A remark in brackets counts only where the rest says nothing, or it names triggers."""
    main = _role(words_of(re.sub(r"\([^)]*\)", " ", label[:200])))
    remark = _role(words_of(" ".join(re.findall(r"\(([^)]*)\)", label[:200]))))
    if remark is Role.TRIGGER and main in (Role.CLAIM, Role.WATCH):
        return Role.MIXED
    is_telling = remark is Role.TRIGGER and main not in (Role.LOG, Role.TOPIC)
    return remark if is_telling or (main is Role.UNKNOWN and remark is Role.CLAIM) else main


def rules_out_triggers(label: str) -> bool:
    """Whether, even among triggers, it opens something else: "Notes", or "We would add if"."""
    return len(words_of(label[:200]).split()) <= 3 or is_no_exit(label)


def is_no_exit(label: str) -> bool:
    """Whether its conditions are for buying or holding, so that a "Trigger" there is none."""
    return _NO_TRIGGER.search(words_of(label[:200].partition(":")[0])) is not None


def is_a_summary(label: str) -> bool:
    return re.search(r"summary|tl ?dr|variant|snapshot|why now", words_of(label[:200])) is not None


def split_label(text: str, lead: str = "") -> tuple[str, str]:
    """ "Sell if: it rains" as its label and the rest. `lead` is what opens the line in bold."""
    if lead and (rest := re.fullmatch(r"\s*[—–-] (.*)", text[len(lead) :])):
        return lead, rest[1]
    if re.fullmatch(r"\w+\.", lead) and role_of(lead) in (Role.THESIS, Role.OTHER):
        return lead[:-1], text[len(lead) :].strip()
    dashed = _DASHED.fullmatch(text)
    if dashed and _role(words_of(dashed[1])) is Role.TRIGGER:
        return dashed[1], dashed[2]
    found = _LABELLED.fullmatch(text)
    return (found[1].strip(), found[2]) if found else ("", text)


def _role(words: str) -> Role:
    if _LOG.search(words):
        return Role.LOG
    if _NO_TRIGGER.search(words):
        return Role.OTHER
    if _NOT_OURS.search(words):
        return Role.THESIS
    if _TRIGGER.search(words):
        others = {_role(part) for part in words.split(" and ")} if " and " in words else set()
        return Role.MIXED if others & {Role.CLAIM, Role.THESIS} else Role.TRIGGER
    if _BULL.search(words) and _BEAR.search(words):
        return Role.UNKNOWN
    named = (
        (_OTHER, Role.OTHER),
        (_BEAR, Role.BEAR),
        (_BULL, Role.BULL),
        (_CLAIM, Role.CLAIM),
        (_WATCH, Role.WATCH),
        (_THESIS, Role.THESIS),
        (_TOPIC, Role.TOPIC),
    )
    return next((role for pattern, role in named if pattern.search(words)), Role.UNKNOWN)
