"""The guides in a sentence. Each range is read by the words between it and the one before."""

import re
from dataclasses import dataclass, field, replace

from core.guidance.guide import Change
from core.guidance.reading.drafts import Draft
from core.guidance.reading.names import GUIDANCE, SEQUENTIAL, Name, basis_in
from core.guidance.reading.periods import MARKS
from core.guidance.reading.ranges import ABOUT, FALLS, PLUS_OR_MINUS, RISES, Printed, find_ranges
from core.guidance.reading.statements import VERB, change_said
from core.guidance.reading.subjects import EXPECTS, Subject, name_after, subject_before

LOOKS_AHEAD = re.compile(
    rf"(?i)\b(?:{EXPECTS}|guidance|outlook|projections?|"
    r"(?:will|should) (?:be|land|run|come in|range|total))\b"
)
_NOT_A_GUIDE = re.compile(
    r"(?i)\b(?:long(?:er)?[ -](?:term|range|run)(?! debt)|(?:medium|mid)[ -]term|over time|cagr|"
    r"compound|ambition|aspir\w+|over the next|multi-?year|per year|annually|on average|"
    r"through the cycle|called for|you|your|analysts?|consensus|industry(?!-)|hypothetical|if|"
    r"(?:had|originally|initially|previously|we|it) (?:expected|guided|anticipated|forecasted|"
    r"projected|said)|(?:was|were) (?:\w+ )?(?:expected|projected))\b|\?"
)
_ASIDE = re.compile(
    r"(?i)\b(?:compar(?:ed|es|ing)|versus|vs|relative to|against|includ\w+|inclusive|exclud\w+|"
    r"(?:above|below|within|exceed\w*|beat\w*|met|than|end of|point of) (?:the |our |its |\S+.s )"
    r"(?:\S+ ){0,3}(?:guidance|outlook|expectations?)|"
    r"assum(?:es?|ing)|driven|due to|based on|of which|compris\w+|consisting|offset|"
    r"despite|on top of|"
    r"net of|ahead of|in line with|reflect(?:s|ing)(?! (?:an? |growth|$))|"
    r"(?:up|down) from|(?<!range )(?<!ranging )from(?= (?:the |an? |our |its |last |$)))\b"
)
_RESUMES = re.compile(
    rf"(?i);|(?:,|\band|\bbut) (?=(?:we|it|the company|management|(?-i:[A-Z]\w+)) "
    rf"(?:\w+ ){{0,3}}(?:{EXPECTS}|{VERB})\b)|, and |, (?=(?:[\w&-]+ ){{1,6}}(?:is|"
    rf"are) (?:now )?exp)"
)
_PRIOR = re.compile(
    rf"(?i)(?:\bpreviously|\b(?:prior|previous|earlier|last) (?:\S+ ){{0,3}}?"
    rf"(?:{GUIDANCE}|range|view)|\((?:prior|previous|was))\b(?P<rest>[^;]{{0,45}})$"
)
_PRIOR_AFTER = re.compile(
    rf"(?i) ?(?:per share )?(?:previously|before[.,;]|prior\)|in (?:our|the) prior {GUIDANCE})"
)
_FROM = re.compile(r"(?i)(?<!range )(?<!ranging )\bfrom (?:an? (?:range of )?)?$")
_REVISES = re.compile(
    rf"(?i)\b(?:{VERB}|updat\w+|revis\w+)\b.*(?:{GUIDANCE}|range)|{GUIDANCE}.*\b(?:{VERB})"
)
_TAIL = re.compile(
    r"(?i)(?: range\b| (?P<share>per (?:\w+ ){0,2}share|a share)|"
    r" (?P<ratio>of (?:net |total )?(?:sales|revenues?))\b|"
    r",? \(?(?P<basis>(?:on an?|in|at) (?:[\w-]+ ){0,3}?(?:basis|currency|dollars)\b|"
    r"organically)\)?|"
    r" (?:year[ -]o\w+[ -]year|y/y|yoy|sequentially|at the mid-?point)|"
    rf" (?P<way>(?:organic |sequential )?(?!up|down)(?:{FALLS}|{RISES}))\b"
    r"(?! (?:from|in|of)\b)|"
    rf" (?:by )?(?P<mark>{MARKS})(?! (?!and\b|to\b|with\b|versus|compared|vs|from|as\b|"
    rf"on\b|due|or\b)\w))*"
)
_UNCHANGED = re.compile(r"(?i)[ ,(]*(?:which (?:is|remains) )?(?:unchanged|no change)")
_EXCLUDING = re.compile(
    r"(?i)(?:^|^, | ?\(|^ )excluding (?!any|future|potential|discrete|gains)(?P<what>[^,;.)]+)"
)
_WIDTH = rf"{PLUS_OR_MINUS} ?\S*\w%?(?: basis points| \w+illion)?"
_OUR_GUIDE = rf"((?:our|its|{MARKS}) (?:[^\s,]+ ){{1,5}}?)(?:{GUIDANCE}(?: range)?|range)"
# Other ways to say a thing, put in the one way that is read.
_REWORDINGS = [
    (re.compile(pattern, re.I), wording)
    for pattern, wording in (
        (r"\$?\b(\d[\d.,]* \w+illion) dollars", r"$\1"),
        (rf" and (\S+(?: \w+)?), respectively,? ({_WIDTH})", r" \2 and \1 \2, respectively"),
        (rf"( {MARKS})(,? {_WIDTH})", r"\2\1"),
        (rf"\b(?:tak|bring|mov)ing {_OUR_GUIDE} up\b", r"raising \1guidance"),
        (rf"\b(?:tak|bring|mov)ing {_OUR_GUIDE} down\b", r"lowering \1guidance"),
        (rf"\b(?:hold|keep)(?:ing)? {_OUR_GUIDE}", r"maintaining \1guidance"),
        (r"\b(we(?:[’']re| are| remain)(?: now| still)?) (?:looking|on track)"
         rf"(?: for\b|(?= {MARKS}))", r"\1 expecting"),
        (r"\b(?:to be |of )?between (a (?:net )?loss of \S+(?: \w+illion)?) and\b",
         r"to range from \1 to"),
        (rf"\b(expects?) to (grow|expand|increase) ((?:(?!to )[a-z-]+ ){{1,5}}?)(?:by )?"
         rf"(?=(?:{ABOUT} )?\d)", r"\1 \3to \2 "),
        (rf"\b(?:will|expects? to|plans? to) (?:reduce|lower|cut|increase|raise) (?:our |its )?"
         rf"({MARKS}(?: (?!by )[a-z-]+){{1,4}}) to (?=(?:{ABOUT} )?[$€£])", r"expect \1 to be "),
        (r"\b(?:planned|expected) ((?:\S+ ){1,5})ha(?:s|ve) been (?:increased|raised)",
         r"raising our \1guidance"),
        (r"\b(?:planned|expected) ((?:\S+ ){1,5})ha(?:s|ve) been (?:reduced|lowered|cut)",
         r"lowering our \1guidance"),
        (r"\bresults(?= (?:ranging|to range) from a loss)", "earnings"),
        # The step to a new guide, and last year's figure beside it, are no guides.
        (rf"({GUIDANCE}(?: range)?(?: {MARKS})?) by \S*\d\S*?(?: \w+illion| cents| basis points)?"
         r"(?: per share| at the mid-?point)?,?(?= to )", r"\1"),
        (rf"(?<= than)(?: [^\s,;]+){{1,5}}? we (?:reported|delivered|posted|saw) {MARKS} and",
         " before, and we expect"),
        (rf" \({MARKS}: [^)]*\)| (?:off|from) (?:\S+ ){{1,3}}base of \S*\d(?: \w+illion)?", ""),
    )
]  # fmt: skip
# Where the speaker withdraws a guide, its figures tell which one.
_DISOWNED = re.compile(
    r"^(?!.*\bwithdraw(?:s|ing)).*(?:\b(?:is|are|been|being) (?:hereby )?(?:withdrawn|suspended)|"
    r"\bno longer|(?:\bnot|n[’']t) (?:\w+ly )?(?:expect|anticipat)\w*\b[^,;]*\d)"
)
_RECALLS = re.compile(r"(?i)(?:relative to|compared (?:to|with)|(?:this|that) compares|versus) ")
_OF_THE_RANGE = re.compile(r"(?i)^(?:this|that|which|(?:at )?the mid-?point)\b")
# "We expect revenue to be $9 million. Gross margin to be 40%."
_SHARES_A_VERB = re.compile(r"(?:[\w&-]+ ){1,6}to (?:be|range) ")
_OF_A_PART = re.compile(
    r"(?:^|, |and )(?:[Ii]n|[Ff]or|[Ww]ithin|[Aa]t|[Tt]urning to) (?:the |our )?"
    r"(?P<part>[A-Z][\w.&-]*(?: (?:and |& |of )?[A-Z][\w.&-]*)*(?: segment| business)?|"
    r"[a-z -]{3,30} (?:segment|business|division|region)),"
)
_ON_A_BASIS = re.compile(r"(?i)(?:^|, |and )on an? [\w -]{3,30} basis(?:,| we\b)")
_HAPPENED = re.compile(r",? (?:was|were|exceeded|beat|came|grew|rose|fell|(?:in|de)creased)\b")
_OF_A_GAP = re.compile(r" (?:loss|above|below|ahead of|from (?:\S+ ){0,3}acquisitions?)\b")
_WAY = re.compile(rf"(?i)\b(?:(?P<falls>{FALLS}|deleverage|loss)|{RISES}|improve\w*)\b")
_ANOTHER = re.compile(r",? (?:and |or )?")
_TO_A_LEVEL = re.compile(rf"(?i)\bto (?:an? range of |{ABOUT} )?$")


@dataclass(slots=True)
class Setting:
    """What a sentence's surroundings say of its guides."""

    period: str | None = None
    part: str = ""
    basis: str = ""
    change: Change | None = None
    in_outlook: bool = False
    """Under an outlook's heading or introduction, where a range needs no verb to be a guide."""
    last: Draft | None = None
    """The guide of the sentence before, which "this range" means."""


def read_sentence(masked: str, periods: dict[str, str | None], setting: Setting) -> list[Draft]:
    """`masked` and `periods` are as `Horizon.mask` gives them."""
    refers_back = setting.last is not None and bool(_OF_THE_RANGE.match(masked))
    if _NOT_A_GUIDE.search(masked) or _DISOWNED.search(masked):
        return []
    text = masked
    for pattern, wording in _REWORDINGS:
        text = pattern.sub(wording, text)
    reading = _Reading(text, periods, setting, setting.period, setting.part, setting.change)
    reading.looks_ahead = setting.in_outlook or refers_back
    reading.looks_ahead |= bool(setting.last and _SHARES_A_VERB.match(text))
    if refers_back and setting.last:
        reading.names, reading.period = [setting.last.name], setting.last.period
        reading.change = setting.last.change if setting.last.change is Change.KEPT else None
    ranges = [each for each in find_ranges(text) if not each.is_lone_number]
    if setting.last and ranges and _RECALLS.match(text) and _PRIOR.search(text[: ranges[0].start]):
        reading.drafts, ranges = [setting.last], ranges[:1]
    for printed in ranges:
        if printed.start >= reading.at:
            reading.take(printed)
    return reading.drafts


@dataclass(slots=True)
class _Reading:
    """A sentence as read so far."""

    text: str
    periods: dict[str, str | None]
    setting: Setting
    period: str | None
    part: str
    change: Change | None
    basis: str = ""
    looks_ahead: bool = False
    at: int = 0
    in_aside: bool = False
    """Within "compared with…" or "including…", whose figures are not guides."""
    names: list[Name] = field(default_factory=list)
    """The subject that a range with none of its own takes."""
    waiting: list[Name] = field(default_factory=list)
    """The subjects of the ranges that are yet to come "respectively"."""
    way: re.Match[str] | None = None
    """The word that made the last range a change."""
    prior: Printed | None = None
    """From "raising its guide from X", until "to Y" is read."""
    drafts: list[Draft] = field(default_factory=list)

    def take(self, printed: Printed) -> None:
        before = self.text[self.at : printed.start]
        tail = _TAIL.match(self.text, printed.end)
        assert tail
        self.at = tail.end()
        if self._takes_prior(before, printed, tail):
            return
        if (clause := self._clause(before)) is None:
            return
        self._turn(before, clause)
        if _FROM.search(before) and _REVISES.search(before):
            self.prior = replace(printed, second=printed.first)
            if re.match(r" to\b", self.text[self.at :]) or printed.first == printed.second:
                self.prior, self.names = printed, subject_before(clause).names
                return
            printed = replace(printed, first=printed.second)
        self._add(clause, printed, tail)

    def _takes_prior(self, before: str, printed: Printed, tail: re.Match[str]) -> bool:
        """Whether the range is an earlier guide, which is then set beside the last one read."""
        recalled = _PRIOR.search(before)
        if recalled and _RESUMES.search(recalled["rest"]):
            return False
        is_from = _FROM.search(before) and self.drafts and self._is_revision(before)
        if not (recalled or is_from or _PRIOR_AFTER.match(self.text, self.at)):
            return False
        if not self.drafts:
            return not (recalled and re.search(VERB, before[: recalled.start()], re.I))
        last = self.drafts[-1]
        way = _WAY.search(f"{recalled['rest'] if recalled else ''} {tail['way'] or ''}")
        if last.prior is None and not self.in_aside:
            prior = printed.falling() if way and way["falls"] else printed
            self.drafts[-1] = replace(last, prior=replace(prior, moves=prior.moves or bool(way)))
        return True

    def _is_revision(self, before: str) -> bool:
        """ "Up from $5" may be last year's result, unless the sentence says that a guide moved."""
        is_dated = re.match(r"(?i) (?:last|a year|in the prior)", self.text[self.at :])
        is_dated = is_dated or re.search(MARKS, self.text[self.at - 1 : self.at + 2])
        moved = _REVISES.search(self.text) or re.search(r"\bnow\b", self.text)
        return bool(moved) and not is_dated and len(before) < 30

    def _clause(self, before: str) -> str | None:
        """The words that bear on the range: those after any aside. None within an aside."""
        asides = [found.end() for found in _ASIDE.finditer(before)]
        if _FROM.search(before) and _REVISES.search(before):
            asides = [end for end in asides if end < len(before) - 20]
        if not asides and not self.in_aside:
            return before
        start = asides[-1] if asides else 0
        closes = before.find(")", start)
        if resumes := _RESUMES.search(before, start):
            clause = before[resumes.end() :]
        elif closes >= 0:
            clause = re.sub(r"^[^(]*\)|\([^)]*\)", "", before)
        elif asides and (
            inset := re.fullmatch(r"(.*), (?:excluding|including|net of) [^,]*,( .*)", before)
        ):
            clause = inset[1] + inset[2]
        else:
            self.in_aside = True
            return None
        self.in_aside = False
        return clause

    def _turn(self, before: str, clause: str) -> None:
        """Take in what holds for the rest of the sentence: its period, its segment and its verb."""
        opening = _ASIDE.split(before)[0] if not self.drafts and clause != before else ""
        named = [self.periods[mark] for mark in re.findall(MARKS, opening + clause)]
        self.period = next(filter(None, reversed(named)), self.period)
        if (part := _OF_A_PART.search(before)) and not subject_before(part["part"]).is_standard:
            self.part = part["part"]
        if basis := _ON_A_BASIS.search(before):
            self.basis = basis[0]
        if LOOKS_AHEAD.search(clause):
            self.looks_ahead = True
            is_new = re.search(r"(?i)\bnow\b", clause)
            self.change = change_said(clause) or (None if is_new else self.setting.change)

    def _add(self, clause: str, printed: Printed, tail: re.Match[str]) -> None:
        subject = subject_before(clause)
        names = self._names(subject, clause)
        link = f"{subject.link} {tail[0]} {self.text[printed.start : printed.end]}"
        way = self.way = self._way(subject, clause, printed, tail)
        if _is_no_guide(clause, printed, self.text[self.at :]):
            return
        period = self.periods.get(tail["mark"]) or self.period
        is_kept = _UNCHANGED.match(self.text, self.at)
        for name in names if self.looks_ahead else ():
            settled = self._qualified(name, link, tail, printed)
            if settled and way and way[0] == "deleverage" and "margin" not in (settled.key or ""):
                continue  # A margin deleverages downwards, and a cost upwards.
            if settled and way:
                is_loss = way[0].lower() == "loss"
                settled = replace(settled, moves=not is_loss, negative=bool(way["falls"]))
            if settled and (settled.measure or self.setting.in_outlook):
                change = Change.KEPT if is_kept else self.change
                self.drafts.append(Draft(settled, printed, period, self.prior, change))
        self.prior = None
        if self.change not in (Change.KEPT, Change.WITHDRAWN):
            self.change = None

    def _way(
        self, subject: Subject, clause: str, printed: Printed, tail: re.Match[str]
    ) -> re.Match[str] | None:
        """The last word that makes the range a change. "Increasing our guidance" does not."""
        if printed.unit and _ANOTHER.fullmatch(clause) and not (tail["way"] or printed.moves):
            return self.way  # "To grow 6% as reported and 7% in constant currency."
        verb = "" if _TO_A_LEVEL.search(clause) else re.split(GUIDANCE, subject.link)[-1]
        growth = "growth" if "growth" in subject.link and printed.unit else ""
        own = self.text[printed.start : printed.end].split()[0] if printed.moves else ""
        return [None, *_WAY.finditer(f"{growth} {verb} {tail['way'] or ''} {own}")][-1]

    def _names(self, subject: Subject, clause: str) -> list[Name]:
        if self.waiting and _ANOTHER.fullmatch(clause):
            return [self.waiting.pop(0)]
        names = subject.names
        if subject.may_follow and (after := name_after(self.text, self.at)):
            names, self.at = [after[0]], after[1]
        elif subject.is_missing:
            # "Revenue growth of 5%, or $2 billion": the growth is the first range's alone.
            return [
                replace(n, moves=False, negative=n.negative and not n.moves) for n in self.names
            ]
        if len(names) > 1 and "respectively" in self.text:
            names, self.waiting = names[:1], names[1:]
        self.names = names
        return names

    def _qualified(
        self, name: Name, link: str, tail: re.Match[str], printed: Printed
    ) -> Name | None:
        """The name with what the words around its range add to it."""
        name = name.of_part(self.part).on_basis(link).under(self.basis or self.setting.basis)
        if re.search(r"(?i)(?<!non-)\b(?:gaap|reported) basis", link):
            name = replace(name, basis="gaap")
        excluded = _EXCLUDING.match(self.text) or _EXCLUDING.match(self.text[self.at :])
        if excluded and name.basis == "gaap" and name.key != "tax_rate":
            basis = basis_in(excluded[0])
            label = f"{name.label}, excluding {re.sub(MARKS, '', excluded['what']).strip()}"
            name = replace(name, basis="adjusted" if basis == "gaap" else basis, label=label)
        name = replace(name, sequential=name.sequential or bool(SEQUENTIAL.search(link)))
        if tail["ratio"]:
            return name.as_share_of_revenue()
        is_per_share = tail["share"] or "per share" in link.replace("diluted ", "")
        is_own = name.measure and name.measure.kind == "per_share"
        return name.per_share() if is_per_share and not is_own else name


def _is_no_guide(clause: str, printed: Printed, after: str) -> bool:
    """A result ("$9 million was"), a step ("by $0.10"), or half a range ("$5 million loss to")."""
    is_partial = clause.endswith("by ") or bool(_OF_A_GAP.match(after))
    return bool(_HAPPENED.match(after)) or (is_partial and not printed.unit)
