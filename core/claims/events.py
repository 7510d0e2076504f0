"""Lines about an event, such as "The CFO leaves" or "No restatements", as formulas."""

import re
from functools import reduce

from core.formulas import tree
from core.formulas.events import event
from core.formulas.tree import Logic, Node, Not

_ROLES = {
    "ceo": r"ceo|chief executive(?: officer)?",
    "cfo": r"cfo|chief financial officer|finance chief",
    "coo": r"coo|chief operating officer",
    "cto": r"cto|chief technology officer",
    "president": r"president",
    "chair": r"(?:board )?chair(?:man|woman)?(?: of the board)?",
    "founder": r"(?:co-?)?founder",
    "officer": r"executive(?: officer)?|officer",
    "director": r"director|board member",
}
_ROLE = "|".join(_ROLES.values())
_WHO = rf"(?P<who>(?:{_ROLE})(?:(?:,? or |, | ?/ ?| and |-)(?:the )?(?:{_ROLE}))*)"
_LEAVES = (
    r"leav(?:es?|ing)|left|depart\w*|resign\w*|steps? (?:down|aside)|stepping down|retir\w+|quits?"
    r"|exits?|(?:fired|ousted)(?: or (?:quits|resigns|leaves))?|replac\w+|chang\w+(?: hands)?"
    r"|turnover|transition|walks(?: away| out)?|is out"
)
_STAYS = r"(?:stays?|remains?)(?: on| put| in (?:place|post|charge|(?:the|his|her) (?:role|seat)))?"
_DEPARTURES = (
    re.compile(
        rf"\b{_WHO}(?:['’]s)?(?P<aside>(?: \S+){{0,3}}?) (?:{_LEAVES}|(?P<stays>{_STAYS}))\b"
    ),
    re.compile(rf"\b(?:(?:{_LEAVES}|loss) (?:of|in|as)|loses?|replaces?|new) (?:\w+ )?{_WHO}\b"),
)
_AUDITOR = r"(?:auditors?|audit firm)"
_OTHERS = {
    "auditor_resignation": rf"{_AUDITOR} (?:resign\w*|quits?|walks(?: away)?)|resignation of "
    rf"(?:\w+ )?{_AUDITOR}",
    "auditor_dismissal": rf"{_AUDITOR} (?:is )?(?:dismiss\w+|fired)|(?:dismiss|fire)\w* (?:\w+ )?"
    rf"{_AUDITOR}",
    "auditor_change": rf"{_AUDITOR} (?:is )?(?:chang\w+|replaced|leaves|switch\w*)"
    rf"|(?:chang\w+|switch\w*|replac\w+|new) (?:(?:of|in|the|its|their) )*{_AUDITOR}",
    "non_reliance": r"(?:(?:accounting|financial|earnings) )?restate(?:s|d|ments?)?"
    r"(?: (?:of )?(?:its |their |prior |past )*(?:financials|financial statements|results|earnings"
    r"|accounts|(?:the )?numbers))?|non-reliance",
    "bankruptcy": r"bankrupt(?:cy)?|chapter 11",
    "delisting": r"delisting (?:notice|warning)|notice of delisting"
    r"|(?:exchange |listing )?(?:sends an? )?(?:deficiency|non-?compliance) (?:notice|letter)",
    "goodwill_impairment": r"goodwill (?:is |gets )?(?:impair\w+|writ\w+[ -]?(?:down|off)s?)"
    r"|(?:impair\w*|writ\w+[ -]?(?:down|off)s?) (?:of )?goodwill",
    "impairment": r"(?:asset )?(?:impairments?|write-?downs?)",
    "restructuring": r"restructur(?:ing|es?)",
    "acquisition": r"(?:(?:completes?|closes?) an )?acquisitions?(?: closes)?",
    "late_filing": r"late (?:filings?|10-[kq])|(?:10-[kq] (?:is )?)?file[sd]? (?:\S+ ){0,2}late"
    r"|nt 10-[kq]|delay\w* (?:\w+ )?10-[kq]|10-[kq] is (?:late|delayed)"
    r"|miss(?:es)? (?:\w+ ){0,2}filing deadline",
    "going_concern": r"going[ -]concern(?: (?:doubt|opinion|language|qualification))?",
    "material_weakness": r"material weakness(?:es)?(?: in (?:internal )?controls?)?",
}
_SAID_OTHERWISE = re.compile(rf"^(?:the )?{_AUDITOR} {_STAYS}\W*$")
_GOODWILL_OR_MORE = re.compile(r"goodwill(?: or | ?/ ?)\w+(?: assets?)? (?=impairment|write-?down)")
_ANY_OTHER = re.compile("|".join(rf"\b(?P<{kind}>{said})\b" for kind, said in _OTHERS.items()))
# Words that add no condition to an event.
_IDLE = re.compile(
    r"\b(?:in the 10-[kq]|the|an?|any|they|it|its|their|we|company|management|there|is|are|was"
    r"|has|have|gets?|be"
    r"|will|does|do|takes?|taken|book(?:s|ed)?|record(?:s|ed)?|recogni[sz]e[sd]?|announce[sd]?|disclose[sd]?|report(?:s|ed)?|receives?"
    r"|files?|filing|for|goes|makes?|charges?|warning|current|if|wrong|occurs?|happens?"
    r"|identified|issued|plan|program|either|8-k|ever|to|flag(?:s|ged)?|raised|appears?"
    r"|seat|role|whatever|reason|auditors?|another|language|paragraph"
    r"|slaps?|adds?|issues?|on it)\b|['’]s\b|^\W*(?:sell|exit)\b|[\W_]"
)
_DENIAL = re.compile(r"\b(?:no|not|never|without|avoids?|doesn['’]t|won['’]t|don['’]t)\b")
# With these the line is about a figure or an outcome, of which the event is only the setting.
_ASIDE = re.compile(
    r"\b(?:ex|excluding|before|after|despite|from|including|margins?|revenue|sales|growth|eps"
    r"|savings?|synerg\w+|accretive|integrat\w+|remediat\w+|fixed$|resolved|deliver\w*|costs?"
    r"|fall\w*|grow\w*"
    r"|customers?|suppliers?|competitors?|guid\w+|stays? (?:below|under|above)|pay|comp\w*tion)\b"
)
_JOIN = re.compile(r",? or |; |,? (?:and|while|but) ")
_CUE = re.compile(
    rf"(?i)\b(?:(?:{_ROLE}|chief \w+ officer|management)\b.*\b(?:{_LEAVES})"
    rf"|(?:{_LEAVES}|loss of)\b.*\b(?:{_ROLE}|chief \w+ officer|management)"
    r"|auditors?|restate\w*|non-reliance|bankrupt\w*|chapter 11|delist\w*|impair\w+|write-?downs?"
    r"|restructuring|material weakness\w*|going concern|late filing|insiders?|acquisitions?"
    r"|acquires?|merger|m&a|(?:deal|takeover) closes"
    r"|(?:ends?|terminat\w+|cancel\w*|loses?|loss of) (?:\S+ ){0,3}(?:contract|agreement)s?)\b"
)


def is_about_an_event(text: str) -> bool:
    """Whether or not a formula can say which."""
    return bool(_CUE.search(text))


def read_event(text: str, own_names: frozenset[str] = frozenset()) -> Node | None:
    """A line with words that code cannot check also needs a reader, and its formula says so."""
    line = _SAID_OTHERWISE.sub("no auditor change", " ".join(text.lower().split()))
    line = re.sub(r"\bmanagement (?=turnover|departure|change)", "executive ", line)
    line, is_wider = _GOODWILL_OR_MORE.subn("goodwill ", line)
    found, rest, stays = _departures(line)
    found += [event(str(one.lastgroup)) for one in _ANY_OTHER.finditer(rest)]
    rest = _ANY_OTHER.sub(" ", rest)
    if not found or _ASIDE.search(rest):
        return None
    is_denied = stays != bool(_DENIAL.search(rest))
    left_over = set(_IDLE.sub(" ", _DENIAL.sub(" ", rest)).split()) - own_names
    if _is_no_single_event(line, bool(left_over - {"or", "and"})):
        return None
    if len(found) > 1 and ((_is_a_list(rest) and not stays) or is_denied):
        left_over -= {"or", "and"} if stays else {"or"}
    # "The CFO leaves and no successor is named" is read a clause at a time.
    if (left_over and _JOIN.search(rest)) or (stays and len(found) > 1 and _JOIN.search(rest)):
        return None
    test = reduce(lambda left, right: Logic("or", left, right), found)
    test = Not(test) if is_denied else test
    is_of_both = not is_denied and re.search(rf"(?:{_ROLE})(?: and |-)(?:the )?(?:{_ROLE})", line)
    return _with_reader(test, text, is_narrower=bool(left_over or is_of_both), is_wider=is_wider)


def _with_reader(test: Node, text: str, *, is_narrower: bool, is_wider: int) -> Node:
    """A line may ask for more than its event, or be content with something else."""
    if not (is_narrower or is_wider):
        return test
    operator = "and" if is_narrower != isinstance(test, Not) else "or"
    return Logic(operator, test, tree.to_read(text.strip()))


def _is_no_single_event(line: str, says_more: bool) -> bool:
    """Such as "Impairments exceed 5% of loans", a figure, or "the acquisition", a known one."""
    charge = r"impair|writ\w+[ -]?(?:down|off)|restructur|acquisition"
    if not re.search(charge, line):
        return False
    is_any = re.search(rf"\b(?:an?|any|no|another)\b.*(?:{charge})", line)
    return bool((says_more and not is_any) or re.search(r"\bthe (?:acqui|restruct)", line))


def _is_a_list(rest: str) -> bool:
    return " or " in rest and not _DENIAL.search(rest)


def _departures(line: str) -> tuple[list[Node], str, bool]:
    """Those that it names, its other words, and whether it says that they stay."""
    said = next(filter(None, (pattern.search(line) for pattern in _DEPARTURES)), None)
    if said is None:
        return [], line, False
    parts = said.groupdict()
    roles = [
        next(role for role, words in _ROLES.items() if re.fullmatch(words, one))
        for one in re.findall(_ROLE, said["who"])
    ]
    # An 8-K seldom says that someone was pushed, so that is left to a reader.
    manner = " ".join(re.findall(r"(?:fired|ousted)(?! or)", said[0]))
    rest = f"{line[: said.start()]} {parts.get('aside') or ''} {manner} {line[said.end() :]}"
    return [event(f"{role}_departure") for role in roles], rest, bool(parts.get("stays"))
