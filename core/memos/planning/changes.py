"""What a reviewer's comment asks for, and so the step from which the next draft is made."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from core.claims.horizon import LENGTH
from core.claims.splitting import claims_in
from core.errors import BadInput
from core.memos.memo import Company, Part, Request, Step
from core.memos.planning.cases import EXAMPLE, asks_for_cases, merged, split_cases
from core.memos.planning.hypothesis import cleaned, is_advice
from core.memos.planning.terms import APPETITE, read_appetite, read_horizon
from core.memos.planning.tickers import distinct, tickers_in
from core.text import wording
from core.text.sentences import sentences
from core.theses.plain import one_line

LONGEST_COMMENT = 1000
_FEWEST_WORDS = 4
"""Fewer are a greeting, or what is left of "Make the bear case 15x"."""

_DROP = r"(?:drop|remove|delete|omit|cut|skip|leave out|take out|without|no|lose)"
_PARTS = {
    Part.CHARTS: r"charts?|graphs?|plots?|pictures?",
    Part.FORECAST: r"(?:price )?forecast|price (?:section|outlook|odds|fan)|odds",
    Part.BELIEFS: r"beliefs?(?: pathway)?|pathway",
    Part.MARKET: r"market (?:data|context)|news|headlines",
    Part.QUOTES: r"quotes?|quotations?",
    Part.VALUATION: r"valuation(?: section)?|multiples|cases",
}
_CALCULATION = r"\b(?:comput|calculat|chart|plot|graph|break ?down|cagr|correlat|regress|trend)"


@dataclass(frozen=True, slots=True)
class Revised:
    request: Request
    comment: str
    step: Step
    effect: str | None


def revise(
    request: Request, comment: str, known: Sequence[Company], *, own_claims: bool, has_model: bool
) -> Revised:
    """`own_claims` is False for an update memo, whose claims are its thesis's."""
    comment = one_line(comment)
    if not 0 < len(comment) <= LONGEST_COMMENT:
        raise BadInput(f"Say what should change, in up to {LONGEST_COMMENT:,} characters.")
    rest, cases = split_cases(comment)
    if not cases and asks_for_cases(comment) and not re.search(rf"(?i)\b{_DROP}\b", comment):
        raise BadInput(f"Thesis works out your own cases. Give each like “{EXAMPLE}”.")
    if is_advice(rest) and not cases:
        raise BadInput(
            "A memo gives no advice on trading. Ask for a change to its evidence, or give your own "
            f"cases, like “{EXAMPLE}”."
        )
    done: list[tuple[Step, str]] = []
    if cases:
        omitted = tuple(part for part in request.omitted if part is not Part.VALUATION)
        request = request.but(cases=merged(request.cases, cases), omitted=omitted)
        done.append((Step.ANALYSE, "the cases were worked out"))
    rules = (_claims, partial(_companies, known), _freshness, _terms, _length, _parts)
    left = _left_over(request, rest, rules, "given to the model" if has_model else "not acted on")
    for rule in rules:
        if found := rule(request, rest):
            request, step, effect = found
            done.append((step, effect))
            if step is Step.PLAN and not own_claims:
                raise BadInput("An update memo tests its thesis as it stands. Edit the thesis.")
            if rule is _claims:
                request = _with_companies(request, tickers_in(request.hypothesis, known), known)
                break  # The rest of the comment is a claim, not more requests.
    if done:
        first = min((step for step, _ in done), key=list(Step).index)
        effect = wording.listed([effect for _, effect in done])
        return Revised(request, comment, first, effect + left)
    return _by_no_rule(request, comment, has_model=has_model)


def _by_no_rule(request: Request, comment: str, *, has_model: bool) -> Revised:
    if not has_model:
        return Revised(request, comment, Step.WRITE, None)
    if re.search(_CALCULATION, comment, re.IGNORECASE):
        return Revised(request, comment, Step.ANALYSE, "given to the model, to calculate again")
    return Revised(request, comment, Step.WRITE, "given to the model, to rewrite the summary")


_Found = tuple[Request, Step, str] | None


def _left_over(
    request: Request, comment: str, rules: Sequence[Callable[[Request, str], _Found]], fate: str
) -> str:
    """The sentences that no rule acts on, so that half a comment is not dropped in silence."""
    said = [] if _claims(request, comment) else sentences(comment, typed=True)
    left = [
        one.strip(" .;,")
        for one in said
        if len(one.split()) >= _FEWEST_WORDS and not any(rule(request, one) for rule in rules)
    ]
    return f"; {fate}: “{'. '.join(left)}”" if left else ""


def _claims(request: Request, comment: str) -> _Found:
    said = claims_in(request.hypothesis)
    if found := re.match(
        r"(?i)(?:please )?(?:(?:new |change the )?hypothesis(?::| to:?| should be)"
        r"|(?:test|try) instead:?|instead,? test(?: that| whether)?:?) (.+)",
        comment,
    ):
        hypothesis, effect = found[1], "the hypothesis was replaced"
    elif found := re.match(
        r"(?i)(?:please )?(?:also (?:test|check)|add (?:a |the )?claim|add(?=:)|(?:test|check)"
        r"(?= (?:that|whether|if) ))(?: that| whether| if)?:? (.+)",
        comment,
    ):
        hypothesis, effect = "; ".join([*said, found[1]]), "a claim was added"
    elif found := re.match(rf"(?i)(?:please )?{_DROP} claim #?(\d{{1,3}})\b", comment):
        if not 1 <= int(found[1]) <= len(said) or len(said) == 1:
            raise BadInput(
                f"Claim {found[1]} cannot be dropped: the hypothesis makes "
                f"{wording.counted(len(said), 'claim')}. Write “hypothesis: …” to replace it."
            )
        del said[int(found[1]) - 1]
        hypothesis, effect = "; ".join(said), "a claim was dropped"
    else:
        return None
    return request.but(hypothesis=cleaned(hypothesis)[0]), Step.PLAN, effect


def _companies(known: Sequence[Company], request: Request, comment: str) -> _Found:
    found = re.search(r"(?i)\b(?:add|include|compare (?:it )?(?:with|to|against)) (.+)", comment)
    written = re.sub(r"(?i)^(?:the )?ticker \$?", "$", found[1]) if found else ""
    revised = _with_companies(request, tickers_in(written, known), known)
    new = [company.ticker for company in revised.companies[len(request.companies) :]]
    return (revised, Step.PLAN, f"{wording.listed(new)} was added") if new else None


def _with_companies(request: Request, tickers: Sequence[str], known: Sequence[Company]) -> Request:
    own, names = [one.ticker for one in request.companies], {c.ticker: c.name for c in known}
    new = (
        Company(ticker=t, name=names.get(t), peer=True)
        for t in distinct([*own, *tickers])[len(own) :]
    )
    return request.but(companies=(*request.companies, *new))


def _freshness(request: Request, comment: str) -> _Found:
    asked = re.search(
        r"(?i)\b(?:refresh|re-?fetch|reload|retry|try again|fetch again|(?:latest|newest|newer|new|"
        r"fresh|update(?:d| the)) (?:data|filings?|prices?|figures|numbers|10-?[kq]|quarter))\b",
        comment,
    )
    return (
        (request.but(filings=()), Step.COLLECT, "the data was collected again") if asked else None
    )


def _terms(request: Request, comment: str) -> _Found:
    effects = []
    length = re.search(rf"\b{LENGTH}", comment, re.IGNORECASE)
    if length and re.search(r"(?i)\b(?:horizon|forecast|project|ahead|out\b)", comment):
        request = request.but(months=read_horizon(length[0]))
        effects.append(f"the horizon became {wording.horizon(request.months)}")
    appetite = re.search(
        rf"(?i)\b({APPETITE})[ -](?:risk )?(?:appetite|tolerance)"
        rf"|(?:^risk|appetite|tolerance)\W+(?:(?:is|to|of|should be) )?({APPETITE})\b"
        rf"|\b(?:use|assume|for) (?:an? )?({APPETITE})[ -]risk\b|\brisk[:=] ?({APPETITE})\b",
        comment,
    )
    if appetite:
        request = request.but(appetite=read_appetite(next(filter(None, appetite.groups()))))
        effects.append(f"the risk appetite became {request.appetite}")
    return (request, Step.ANALYSE, wording.listed(effects)) if effects else None


def _length(request: Request, comment: str) -> _Found:
    if re.search(r"(?i)\b(?:shorter|shorten|too long|briefer|more concise|less detail)\b", comment):
        return request.but(short=True), Step.WRITE, "the memo was shortened"
    if request.short and re.search(r"(?i)\b(?:longer|too short|more detail|in full)\b", comment):
        return request.but(short=False), Step.WRITE, "the memo is in full again"
    return None


def _parts(request: Request, comment: str) -> _Found:
    def named(verb: str) -> list[Part]:
        any_part = "|".join(_PARTS.values())
        others = rf"(?:(?:{any_part})(?:,| and| or) (?:the )?)*"
        return [
            part
            for part, names in _PARTS.items()
            if re.search(rf"(?i)\b{verb} (?:all )?(?:the )?{others}(?:{names})\b", comment)
        ]

    dropped = named(_DROP)
    back = [p for p in named("(?:restore|put back|bring back|add|include)") if p in request.omitted]
    if not (dropped or back):
        return None
    omitted = tuple(p for p in Part if p in dropped or (p in request.omitted and p not in back))
    effects = [f"left out: {', '.join(dropped)}"] * bool(dropped)
    effects += [f"put back: {', '.join(back)}"] * bool(back)
    return request.but(omitted=omitted), Step.WRITE, "; ".join(effects)
