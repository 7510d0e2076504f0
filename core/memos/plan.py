"""A hypothesis as testable claims, each with its falsifier and the data that will test it."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from enum import StrEnum

from core.figures import tree
from core.figures.describe import read_as as in_words
from core.figures.tree import Node
from core.memos.clauses import NEGATION, clauses, denied
from core.memos.companies import Mention, mentions, short_name
from core.memos.memo import Company, Request
from core.memos.rivalry import Rivalry, read_rivalry
from core.memos.terms import looks_ahead
from core.memos.wording import capital
from core.record import Record
from core.theses.ids import identify
from core.theses.thesis import Claim, Falsifier, Thesis
from core.verdicts.arithmetic import read_as
from core.verdicts.conditions import conditions

_FUTURE = re.compile(
    r"(?i)\b(?:will|won['’]t|shall|going to|set to|on track to|expected to|about to|likely to)\b"
)
_CONTINUITY = re.compile(
    r"(?i)\b(?:keeps?|continues?|remains?|stays?|still|sustains?|maintains?)\b"
)
_SHARE_PRICE = re.compile(
    r"(?i)^(?:the |its )?(?:stock(?![- ](?:based|comp|buyback|repurchase))|shares? price"
    r"|shares(?! outstanding| repurchased| count)|price)\s+(?:price )?"
    r"(?:will|won['’]t|is|are|should|can|keeps?|\w+s)\b"
)
_LEVEL = re.compile(
    r"\$(\d{1,3}(?:,\d{3})+|\d{1,6})(\.\d+)?(?![\d,.]*\s?(?:[kmbt]|[mbt]\w*ion|bn)\b)"
)
_JOINING = re.compile(r"(?i)\s*(?:,|and|&|, and)\s*")


class Data(StrEnum):
    FIGURES = "figures"
    """Reported figures: from filings, then the SEC's companyfacts, then Yahoo's statements."""
    PASSAGES = "passages"
    PRICES = "prices"


class Tense(StrEnum):
    NOW = "now"
    CONTINUES = "continues"
    """"Will keep growing", which is wrong already if it is not growing now."""
    COMES = "comes"
    """"Will exceed", which the latest period can go against but cannot refute."""


class Planned(Record):
    claim: Claim
    ticker: str
    data: Data
    said: str | None = None
    """The words for arithmetic, without the company or the horizon. None for a thesis's claim."""
    denied: bool = False
    tense: Tense = Tense.NOW
    months: int | None = None
    """The time that the claim itself names."""
    rival: str | None = None
    """Another company that it names."""
    rivalry: Rivalry | None = None
    """How the two are compared, if that could be read."""
    level: float | None = None
    """The share price that it names."""
    implied_by: str | None = None
    """The claim that a model drew this one from. Such a claim can only count against."""

    def is_trackable(self, ticker: str) -> bool:
        """Whether that company's filings alone can test it, as a thesis's must."""
        return self.ticker == ticker and not self.rival and self.data is not Data.PRICES


class Plan(Record):
    claims: tuple[Planned, ...]
    notes: tuple[str, ...] = ()


def plan_of(request: Request, today: date) -> Plan:
    found = [
        planned
        for clause in clauses(request.hypothesis)
        for planned in _planned(clause, request.companies, today)
    ]
    return Plan(claims=with_ids(found))


def plan_of_thesis(thesis: Thesis) -> Plan:
    return Plan(
        claims=tuple(
            Planned(claim=claim, ticker=thesis.ticker, data=_data_for(claim))
            for claim in thesis.claims
        )
    )


def with_ids(claims: Sequence[Planned]) -> tuple[Planned, ...]:
    named = identify([planned.claim for planned in claims])
    return tuple(planned.but(claim=claim) for planned, claim in zip(claims, named, strict=True))


def about(ticker: str, text: str, said: str, today: date) -> Planned:
    """One claim about one company. `text` is for people, and `said` for arithmetic."""
    inner = denied(said)
    said, tense, months = _timed(inner or said, inner is not None, today)
    planned = Planned(
        claim=Claim(id="", text=capital(text)),
        ticker=ticker,
        data=_data_for(Claim(id="", text=said)),
        said=said,
        denied=inner is not None,
        tense=tense,
        months=months,
    )
    if _SHARE_PRICE.match(said):
        level = _LEVEL.search(said)
        price = float(level[1].replace(",", "") + (level[2] or "")) if level else None
        return planned.but(data=Data.PRICES, level=price or None)
    test = conditions(Claim(id="", text=said), None)[0].test
    if planned.data is Data.FIGURES and test:
        falsifier = falsifier_of(tree.negate(test) if planned.denied else test, tense)
        return planned.but(claim=planned.claim.but(falsifiers=(falsifier,)))
    return planned


def falsifier_of(test: Node, tense: Tense) -> Falsifier:
    opposite = tree.negate(test)
    if tense is Tense.COMES:
        return Falsifier(text=f"When the horizon is reached: {in_words(opposite)}")
    return Falsifier(text=in_words(opposite), test=tree.write(opposite))


def _planned(clause: str, companies: Sequence[Company], today: date) -> Iterator[Planned]:
    inner = denied(clause)
    text = inner or clause
    denial = clause.removesuffix(text)
    named = mentions(text, companies)
    subjects = _subjects(text, named)
    others = [mention for mention in named if mention not in subjects]
    # In "margins at Tesla exceed Apple's", Tesla is the subject though it does not come first.
    first = (named[0] if subjects or len({m.ticker for m in named}) > 1 else companies[0]).ticker
    if rivals := [mention for mention in others if mention.ticker != first]:
        said, tense, months = _timed(_without(text, named), inner is not None, today)
        is_a_pair = len(rivals) == 1 and len(subjects) <= 1
        rivalry = read_rivalry(said, denied=inner is not None) if is_a_pair else None
        yield Planned(
            claim=Claim(id="", text=capital(clause)),
            ticker=first,
            data=Data.FIGURES if rivalry else Data.PASSAGES,
            said=clause,
            tense=tense,
            months=months,
            rival=rivals[0].ticker,
            rivalry=rivalry,
        )
        return
    said = re.sub(r"(?i)^(?:both|each)\s+", "", _without(text, named, subjects))
    tickers = [m.ticker for m in subjects or named] or [company.ticker for company in companies]
    tickers = list(dict.fromkeys(tickers))
    names = {company.ticker: short_name(company) for company in companies}
    for ticker in tickers:
        shown = f"{names[ticker]}: {denial}{said}" if tickers[1:] else clause
        if subjects and re.match(
            r"(?i)will (?:reach|hit|trade at) \$[\d,.]+(?:$| (?:by|in) )", said
        ):
            said = f"The stock {said}"
        yield about(ticker, shown, denial + said, today)


def _subjects(text: str, named: Sequence[Mention]) -> list[Mention]:
    """The companies that open the clause: "Both Apple and Tesla …"."""
    if not named or text[: named[0].start].strip().lower() not in ("", "both"):
        return []
    subjects = [named[0]]
    for mention in named[1:]:
        if not _JOINING.fullmatch(text[subjects[-1].end : mention.start]):
            break
        subjects.append(mention)
    return subjects


def _without(text: str, named: Sequence[Mention], subjects: Sequence[Mention] = ()) -> str:
    spans = [(m.start, m.end) for m in named if m not in subjects]
    for start, end in reversed([(0, subjects[-1].end), *spans] if subjects else spans):
        text = re.sub(r"(?i)\b(?:at|for|of) $", "", text[:start]) + text[end:]
    return " ".join(text.split()).lstrip(":, ")


def _timed(said: str, is_denied: bool, today: date) -> tuple[str, Tense, int | None]:
    said, ahead, months = looks_ahead(said, today)
    if not (ahead or _FUTURE.search(said) or re.search(r"(?i)\b(?:keeps?|continues?)\b", said)):
        return said, Tense.NOW, None
    goes_on = _CONTINUITY.search(said) and not (is_denied or NEGATION.search(said))
    return said, Tense.CONTINUES if goes_on else Tense.COMES, months


def _data_for(claim: Claim) -> Data:
    return Data.FIGURES if any(read_as(claim)) else Data.PASSAGES
