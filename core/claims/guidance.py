"""Reads a line about management's guidance.

It takes out the words that are about the guide, and the one grammar reads the measure, the bound
and the period in what is left. Words that neither knows leave the line unread.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import partial, reduce

from core.claims.companies import Company
from core.claims.framing import unframed
from core.claims.grammar.refusals import Unread
from core.claims.guided_figures import (
    ANOTHER_CLAUSE,
    MARK,
    GuideLine,
    any_words,
    bare,
    figures_of,
    of_any_period,
    on_basis,
)
from core.formulas import tree
from core.formulas.guidance import ANY, FIRST, HIGH, LOW, MIDPOINT
from core.formulas.tree import Call, Comparison, Item, Logic, Node, Not, Number
from core.vocabulary.measures import MEASURES

_GUIDE = (
    r"guid(?:ance|es?|ed|ing)(?: (?:to(?! be)|for(?! a )|at(?! least| most| or)|of))?"
    r"|(?:outlooks?|forecasts?)(?: for| of)?"
    r"|(?<=capex )(?:plan|budget)s?"
)
_CUE = any_words(rf"{_GUIDE}|beat(?:s|ing)?[ -](?:and|&|n)[ -]rais\w+")
_NOT_ITS_OWN = any_words(
    r"consensus|street|estimates?|expectations|analysts?|sell-?side|buy-?side|whisper|multiple"
    r"|p/?e|trades?|(?:my|our) (?:\w+ )?(?:forecast|model|number|outlook)s?|next (?:fiscal )?year"
    r"|long[ -]term|mid[ -]term|medium[ -]term|fda|regulatory|twice|second(?! quarter| half)"
    r"|third(?! quarter)|once|than (?:the )?(?:beat|last)|unless|without|if"
)
_BEAT_AND_RAISE = any_words(
    r"beat(?:s|ing)?[ -](?:and|&|n)[ -]rais(?:es?|ing)(?: quarters?| cadence)?"
)
_REASON = re.compile(
    r"(?i),? (?:as(?! (?:a|well|much|of|high|low)\b)|because|given|due to|thanks to|driven by"
    r"|despite|on (?:the back of|weak\w*|strong\w*|soft\w*|higher|lower)) [^0-9]*$"
)
_FILLER = any_words(
    r"(?:the )?(?:management|mgmt|company|co|cfo|ceo)(?:['’]s)?(?: team)?|they(?:['’]ll)?|it|its"
    r"|their|own|the|an?(?! year| quarter| share| row)|(?:has|have|had|needs?|forced|able) to"
    r"|will|would|should|again|another|further|(?:each|every) quarter|consistently|official"
    r"|financial|new|updated|latest|current|company-wide|guided"
)
_GOES_ON = any_words(r"(?:keeps?|continues?(?: to)?)(?= (?:beat|rais|miss|cut|lower|exceed|meet))")
_NEGATION = any_words(r"not|no(?! more| less)|never|\w+n['’]t|cannot|fail(?:s|ed|ure)? to|avoids?")
_ENDS = {
    HIGH: any_words(
        r"(?:top|high|upper)(?:[ -]end)?(?: of)?(?![ -](?:line|single|teens|double|\d))"
    ),
    LOW: any_words(r"(?:low|lower|bottom)[ -]end(?: of)?|bottom of|floor of"),
    MIDPOINT: any_words(r"(?:at )?mid-? ?point(?: of)?|middle of"),
    FIRST: any_words(r"(?:original|initial)(?:ly)?(?: (?:jan|feb|mar|apr|may|aug|nov|dec)\w*)?"),
}
_PRIOR = any_words(r"(?:(?:vs\.?|versus|from|against) )?(?:prior|previous|earlier)(?![ -]year)")
_MOVES = r"(?:revis\w+|tak\w+|br(?:ing|ought)\w*|comes?|go(?:es)?|mov\w+|walk\w*)"
# The first pattern to match a word takes it.
_CHANGES = {
    "maintained": any_words(
        r"at least (?:maintain|reaffirm|reiterat|h[oe]ld|ke[ep]|affirm)\w*"
        r"|(?:flat|unchanged) or (?:up|higher|better)"
        r"|no (?:lower|worse)(?: than)?|(?:stands?|sticks?) (?:by|with|to)"
    ),
    "withdrawn": any_words(
        r"withdr[ae]w\w*|pull(?:s|ed|ing)?|suspen[ds]\w*|scrap\w*|rescind\w*|abandon\w*|yank\w*"
        r"|stops?(?: giving| providing| issuing)"
    ),
    "cut": any_words(
        r"cut(?:s|ting)?|lower(?:s|ed|ing)?|reduc\w+|trim\w*|slash\w*|downgrad\w+|fall(?:s|ing)?"
        rf"|drops?|decreas\w+|walk\w* back|(?:{_MOVES} )?down"
        r"(?:wards?)?(?: revisions?)?"
    ),
    "raised": any_words(
        r"improv\w+|rais\w+|lift\w*|increas\w+|boost\w*|hik\w+|upgrad\w+|ups|upped|ris(?:es?|ing)"
        r"|bump\w*(?: up)?"
        rf"|(?:{_MOVES} )?(?:up(?:wards?)?|higher)(?: revisions?)?"
    ),
    "narrowed": any_words(r"narrow\w*|tighten\w*"),
    "kept": any_words(
        r"maintain\w*|re-?affirm\w*|reiterat\w+|(?:re)?confirm\w*|affirm\w*|hold(?:s|ing)?|held"
        r"|keeps?|kept|(?:le(?:ft|aves?) )?unchanged|intact"
    ),
}
_SPLIT_VERB = re.compile(r"(?i)\b(?:revis|tak|bring|walk|mov)\w* (?=.* (?:up|down|higher|lower)\b)")
_MERELY = any_words(r"only|merely|just|simply")
_BOUND = r"(?:above|below|under|over|[<>≥≤]=?|at least|at most|(?:no )?(?:more|less) than|between)"
_RESULTS = {
    "not misses": any_words(
        r"(?:meets?|in line with|within|at) or (?:beats?|exceeds?|above|better than)"
        r"|(?:beats?|exceeds?) or meets?|at least (?:meets?|in line with)|meet(?:s|ing)?|met|hits?"
        r"|achiev\w+|reach\w*|delivers? on"
    ),
    "beats": any_words(
        r"beat\w*|exceed\w*|tops|clear(?:s|ed)?|surpass\w*|above"
        r"|ahead of|over|(?:better|higher) than|>"
    ),
    "misses": any_words(
        r"miss\w*|(?:(?:falls?|drops?) )?(?:below|under|short of)|undershoot\w*"
        r"|(?:worse|lower) than|<"
    ),
    "in_range": any_words(r"within|inside|in[ -]line with|in(?= \0)"),
}
_JUDGES = re.compile(r"(?i)\b(?:beat|miss|meet|met|hit|better|worse|ahead|short|achiev|reach)")
_OF_THE_RANGE = any_words("below|under|above|over|range")
_AMOUNT = re.compile(
    rf"(?i)(?:\bby |{_BOUND} ?|(?<=\s))[$€£]?\d[\d.,]*\s?(?:%|bps?|[bm]n?\b"
    r"|cents?|c\b|billion|million|(?:basis |percentage )?points?|pts?)?"
    r"\+?(?: or more)?(?: a share| per share)?"
)
_HAS_UNIT = re.compile(
    r"(?i)[$€£%]|\d ?(?:bps?|[bm]n?|cents?|c|billion|million|\w* ?points?|pts?)\b"
)
_OF_A_LEVEL = any_words(
    r"y/y|yoy|q/q|qoq|sequential\w*|year[ -]o\w+[ -]year|digits?|teens|negative|positive|impl\w+"
)
# Here it is the figure that moves, and not its guide.
_GUIDED_TO_MOVE = any_words(
    r"guid(?:ed|es?|ing) (?:to (?:fall|drop|rise|increase|decrease|be (?:up|down|flat))|flat)"
    r"|(?:comps|(?:comp|comparable|same[ -]store) sales) (?:are )?guided (?:up|down)(?=.*%)"
    r"|guid\w+ (?:comps|(?:comp|comparable|same[ -]store) sales) (?:up|down)(?=.*%)"
)
_IMPLIES = any_words(
    r"impl(?:y|ies|ying)|calls? for|points? to|gives?|issues?|provides?|comes? in(?: at)?"
)
_NEXT_QUARTER = re.compile(r"(?i)\b(?:for )?(?:next[ -](?:quarter|qtr|q)(?:['’]s)?|quarterly)\b")
_THE_YEAR = re.compile(
    r"(?i)\b(?:for )?(?:this (?:fiscal )?year(?:['’]s)?|annual|for the (?:full )?year"
    r"|(?:full[ -]year|fy)(?! ?['’]?\d))(?!\w)"
)
_AGAINST_PRIOR = {
    "raised": re.compile(rf"(?i)(?:above|higher than) (?:prior|previous|last) {MARK}"),
    "cut": re.compile(rf"(?i)(?:below|lower than) (?:prior|previous|last) {MARK}"),
}
_OF_GROWTH = re.compile(r"(?i)\bgrow|\bdeclin|\bshrink")


def read_guidance(
    text: str,
    is_falsifier: bool = False,
    lean: Node | None = None,
    companies: Sequence[Company] = (),
    follows_a_guide: bool = False,
) -> Node | None:
    """The test that the words make of a guide, or None if they are not wholly understood.

    `lean` is the figure of a falsifier's claim. If that claim is of a guide (`follows_a_guide`),
    "they cut it" is one too.
    """
    is_cued = _CUE.search(text)
    if not (is_cued or follows_a_guide):
        return None
    with suppress(Unread):
        text = _REASON.sub("", unframed(text, is_falsifier).rstrip(".! "))
        if _NOT_ITS_OWN.search(text):
            return None
        line = _marked(GuideLine(text, lean, is_falsifier, companies))
        return _test(line) if is_cued else _of_its_claims_guide(line)
    return None


def _marked(line: GuideLine) -> GuideLine:
    line, is_quarter = line.take(_NEXT_QUARTER)
    line, is_year = line.take(_THE_YEAR)
    if _GUIDED_TO_MOVE.search(line.text) and not _OF_A_LEVEL.search(line.text):
        line = replace(line, text=f"{line.text} y/y")
    line = replace(line, text=any_words(_GUIDE).sub(MARK, line.text))
    line = line.take(_FILLER)[0].take(_GOES_ON)[0]
    if line.text.count(MARK) > 1 and not _NEGATION.search(line.text):
        for verb, said in _AGAINST_PRIOR.items():
            line = replace(line, text=said.sub(verb, line.text))
    if is_quarter and is_year:
        raise Unread("is of two periods", line.text)
    return replace(line, length="quarter" if is_quarter else "year" if is_year else None)


def _of_its_claims_guide(line: GuideLine) -> Node | None:
    """Only if it names no figure: "Revenue falls" is about the results."""
    test = (
        _change(line)
        if not re.search(r"(?i)\b(?:fall|drop|ris|decreas|increas)", line.text)
        else None
    )
    rest = reduce(lambda rest, verb: rest.take(verb)[0], _CHANGES.values(), line)
    return None if bare(_amount(rest.take(_NEGATION)[0].take(_MERELY)[0])[0]) else test


def _test(line: GuideLine) -> Node | None:
    rest, is_both = line.take(_BEAT_AND_RAISE)
    if is_both:
        rest, is_denied = rest.take(_NEGATION)
        (figure,) = figures_of(rest)[:1]
        both = Logic("and", Call("beats", (figure,)), Call("raised", (figure,)))
        return Not(both) if is_denied else both
    for read in (_result, _change, _level):
        with suppress(Unread):
            if test := read(line):
                return test
    return None


def _result(line: GuideLine) -> Node | None:
    """As in "Revenue beats the top of the guide by 2%", or "a guidance miss"."""
    if (verb := _result_verb(line)) is None:
        return None
    rest, amount = _amount(line)
    rest, end = _end(rest.take(_RESULTS[verb])[0].take(_PRIOR)[0])
    rest, is_denied = rest.take(_NEGATION)
    figures = figures_of(rest)
    # To beat a guide for a cost is to come in under it.
    if end == FIRST or (any(map(_is_a_cost, figures)) and _JUDGES.search(line.text)):
        return None
    if amount and verb in ("beats", "misses"):
        surprises = (Call("surprise", (figure,), end) for figure in figures)
        return _joined(rest, [_by(rest, s, amount, verb == "beats") for s in surprises], is_denied)
    if amount or (verb == "in_range" and end):
        return None
    if verb == "not misses":
        verb, is_denied, end = "misses", not is_denied, end or LOW
    if end is None and _OF_THE_RANGE.search(line.text):
        end = {"beats": HIGH, "misses": LOW}.get(verb)
    return _joined(rest, [Call(verb, (figure,), end) for figure in figures], is_denied)


def _result_verb(line: GuideLine) -> str | None:
    """It stands before the guide: in "the guide is above", the guide is the subject."""
    before, _, after = line.text.partition(MARK)
    if MARK in after or _OF_A_LEVEL.search(line.text):
        return None
    is_a_noun = re.match(r"(?i) ?(?:is |are |gets )?(?:miss|beat|met\b|exceeded by)", after)
    said = line.text if is_a_noun else before + MARK
    return next((verb for verb, pattern in _RESULTS.items() if pattern.search(said)), None)


def _is_a_cost(figure: Node) -> bool:
    measure = MEASURES.get(tree.items(figure)[0].measure or "")
    return bool(measure and (measure.cost or measure.lower_is_better or measure.key == "capex"))


def _change(line: GuideLine) -> Node | None:
    """As in "They cut the EPS guide by more than 5%", or "Guidance is lowered or pulled"."""
    if _OF_A_LEVEL.search(line.text):
        return None
    line, end = _end(line.take(_PRIOR)[0])
    line, verbs = _verbs(line)
    line, is_merely = line.take(_MERELY)
    line, is_denied = line.take(_NEGATION)
    if level := re.search(
        rf"(?i)\b(?:to |(?=above|below|under))({_BOUND})?(.*[$€£%].*)", line.text
    ):
        return _to_a_level(line, level, verbs, end) if not is_denied else None
    line, amount = _amount(line)
    if not verbs or (amount and verbs not in (["raised"], ["cut"])):
        return None
    if amount:
        revisions = (Call("revision", (figure,), end) for figure in figures_of(line))
        tests = [_by(line, each, amount, verbs == ["raised"]) for each in revisions]
        return _joined(line, tests, is_denied)
    is_exact = is_merely or (line.is_falsifier and not is_denied)
    tests = [_changed(figure, verbs, end, is_exact) for figure in figures_of(line)]
    if is_denied and "cut" in verbs and set(verbs) <= {"cut", "withdrawn"}:
        held = (Call("maintained", (figure,), end) for figure in figures_of(line))
        return reduce(partial(Logic, "and"), list[Node](held))
    return _joined(line, tests, is_denied)


def _verbs(line: GuideLine) -> tuple[GuideLine, list[str]]:
    line, verbs = line.take(_SPLIT_VERB)[0], []
    for verb, said in _CHANGES.items():
        if said.search(line.text):
            verbs.append(verb)
            line = replace(line, text=said.sub("\1", line.text))
    # Several are alternatives, or else the line says more than one thing.
    between = re.findall("(?<=\1)[^\1]*(?=\1)", line.text)
    if not all(re.fullmatch(r"(?i) ?(?:,? ?n?or|,|/) ?", b) for b in between):
        raise Unread("says several things", line.text)
    return replace(line, text=re.sub("\1(?:.*\1)?", " ", line.text)), verbs


def _changed(figure: Node, verbs: list[str], end: str | None, is_exact: bool) -> Node:
    """A claim that a guide holds is not wrong when it is raised, unless it is of a cost."""
    is_cost = _is_a_cost(figure)
    if set(verbs) == {"kept", "raised"} or (verbs == ["kept"] and not (is_exact or is_cost)):
        verbs = ["maintained"]
    calls = (Call(v, (figure,), None if v in ("withdrawn", "narrowed") else end) for v in verbs)
    return reduce(partial(Logic, "or"), list[Node](calls))


def _to_a_level(
    line: GuideLine, level: re.Match[str], verbs: list[str], end: str | None
) -> Node | None:
    """In "raised to $5", the level is what counts: it may have been raised a quarter ago."""
    bound = level[1] or {"raised": "at least", "cut": "at most"}.get("".join(verbs))
    if bound is None or len(verbs) != 1 or verbs[0] in ("withdrawn", "narrowed"):
        return None
    amount = re.sub(r"(?i) or (?:more|higher|above|better|less|lower|below)$|\+$", "", level[2])
    return _level(replace(line, text=f"{line.text[: level.start()]} is {bound} {amount}"), end)


def _level(line: GuideLine, end: str | None = None) -> Node | None:
    """As in "FY24 revenue guide stays above $11bn"."""
    line, own_end = _end(line.take(_IMPLIES)[0].take(any_words("range"))[0])
    if line.text.count(MARK) > 1 or _PRIOR.search(line.text) or ANOTHER_CLAUSE.search(line.text):
        return None
    found = line.reading(line.text, _subject_of_level(line))
    # In "the guide gets worse", the grammar's y/y would be a guess.
    is_of_growth = _OF_GROWTH.search(line.text) or _OF_A_LEVEL.search(line.text)
    is_a_guess = tree.moves(found.test) and not (
        is_of_growth or (line.lean and tree.moves(line.lean))
    )
    if is_a_guess or not _is_against_numbers(found.test):
        return None
    return tree.each_figure(
        found.test,
        lambda figure: Call("guide", (line.in_period(on_basis(figure, line)),), end or own_end),
    )


def _subject_of_level(line: GuideLine) -> Node | None:
    """What it is about if it names no figure: its claim's or, for a large sum, revenue."""
    if line.lean is not None and tree.items(line.lean)[0].name != ANY:
        return of_any_period(line.lean)
    return Item("revenue") if re.search(r"(?i)[$€£][\d.,]+ ?[bm]", line.text) else None


def _is_against_numbers(test: Node) -> bool:
    """Whether it only compares one figure with numbers, and in one period."""
    if isinstance(test, Not):
        return _is_against_numbers(test.operand)
    if not (
        isinstance(test, Comparison) or (isinstance(test, Call) and test.function == "between")
    ):
        return False
    figure, *bounds = tree.children(test)
    known = ("during", "year", "quarter", "growth", "change")
    is_plain = all(
        isinstance(each, Item) or (isinstance(each, Call) and each.function in known)
        for each in tree.walk(figure)
    )
    return is_plain and all(isinstance(each, Number) for each in bounds)


def _end(line: GuideLine) -> tuple[GuideLine, str | None]:
    for end, said in _ENDS.items():
        rest, is_said = line.take(said)
        if is_said:
            return rest, end
    return line, None


def _amount(line: GuideLine) -> tuple[GuideLine, str | None]:
    found = [each for each in _AMOUNT.finditer(line.text) if _HAS_UNIT.search(each[0])]
    if len(found) != 1 or ANOTHER_CLAUSE.search(line.text, found[0].end()):
        return line, None
    rest = re.sub(r"(?i)\bby\s*$", "", line.text[: found[0].start()]) + line.text[found[0].end() :]
    return replace(line, text=rest), re.sub(r"(?i)^by ", "", found[0][0].strip())


def _by(line: GuideLine, figure: Call, amount: str, is_up: bool) -> Node:
    """The grammar reads the size of the move. "By 5%" is by that much or more."""
    is_bounded = re.search(rf"(?i){_BOUND}|\+|or more", amount)
    subject = "gross margin" if re.search(r"(?i)bp|point|pt", amount) else "EPS"
    said = (
        f"{subject} {'rises' if is_up else 'falls'} by {'' if is_bounded else 'at least '}{amount}"
    )
    said = re.sub(r"(?i)no less than", "at least", re.sub(r"(?i)no more than", "at most", said))
    size = tree.each_figure(line.reading(said).test, lambda _: figure)
    # A small raise is still a raise. But a cut of "at most" so much may be none.
    is_small = re.search(r"(?i)less than|under|below|<" + "|at most" * is_up, said)
    moved = Comparison(">" if is_up else "<", figure, Number(Decimal(0)))
    return Logic("and", moved, size) if is_small else size


def _joined(line: GuideLine, tests: Sequence[Node], is_denied: bool) -> Node:
    """One test for each figure. In "no cut to revenue or EPS guidance", neither may be."""
    operator = "or" if re.search(r"(?i)\b(?:or|either)\b", line.text) else "and"
    test = reduce(partial(Logic, operator), tests)
    return Not(test) if is_denied else test
