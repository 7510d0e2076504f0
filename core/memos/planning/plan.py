"""A hypothesis as testable claims, each with its falsifier and the data that will test it."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from enum import StrEnum
from typing import Any

from pydantic import model_validator

from core.claims.companies import Company, Mention, mentions
from core.claims.framing import as_statement, denied, each_of
from core.claims.grammar.refusals import Obstacle
from core.claims.horizon import Horizon, Timing
from core.claims.prices import price_in
from core.claims.reader import horizon_of, tokens_of
from core.claims.splitting import claims_in
from core.formulas import tree
from core.formulas.describe import read_as
from core.formulas.tree import Node
from core.memos import memo
from core.memos.memo import Request
from core.memos.planning.tickers import opens_with_a_rival
from core.record import Record
from core.text.wording import capital
from core.theses.ids import identify
from core.theses.thesis import Claim, Falsifier, Thesis
from core.verdicts.lines.conditions import conditions
from core.verdicts.lines.outside import Outside
from core.verdicts.lines.watching import watches

NOT_BY_THEN = Falsifier(text="The time that it allows runs out without it coming true")
"""Of a claim about a change to come. No filing before then can meet it."""

_MOST_LEANED_ON = 8
_EVERYONE = re.compile(r"(?i)^(?:(?:both|all|each|the two) (?:compan\w+['’]?|of them)|they)(?= )")
_JOINING = re.compile(r"(?i)\s*(?:,|and|&|, and)\s*")


class Data(StrEnum):
    FIGURES = "figures"
    """Reported figures: from filings, then the SEC's companyfacts, then Yahoo's statements."""
    PASSAGES = "passages"
    PRICES = "prices"


class Planned(Record):
    claim: Claim
    ticker: str
    data: Data
    said: str | None = None
    """The claim as a statement about one company. None for a thesis's claim."""
    companies: tuple[Company, ...] = ()
    """Its own, and then any that it is compared with."""
    level: float | None = None
    """The share price that it names."""
    implied_by: str | None = None
    """The claim that a model drew this one from. Such a claim can only count against."""

    @model_validator(mode="before")
    @classmethod
    def _from_format_4(cls, stored: Any) -> Any:
        """Format 4 kept a claim's denial, horizon and rival apart from its words."""
        if not isinstance(stored, dict) or not stored.get("said") or "tense" not in stored:
            return stored
        horizon, pair = horizon_of(stored["claim"]["text"]), stored["rivalry"]
        said = f"{'It is not true that ' * stored['denied']}{stored['said']}"
        said = f"{said} {horizon.words}".strip() if horizon else said
        if pair and not (horizon and horizon.waits):
            said = f'{pair["own"]} {pair["operator"]} ({pair["theirs"]}) of "{stored["rival"]}"'
        tickers = filter(None, (stored["ticker"], stored["rival"]))
        companies = [{"ticker": ticker} for ticker in tickers]
        return stored | {"said": said, "companies": companies}

    @property
    def rival(self) -> str | None:
        return self.companies[1].ticker if self.companies[1:] else None

    @property
    def horizon(self) -> Horizon | None:
        return horizon_of(self.said or "")

    def is_trackable(self, ticker: str) -> bool:
        """Whether that company's filings alone can test it, as a thesis's must."""
        return self.ticker == ticker and not self.rival and self.data is not Data.PRICES


class Plan(Record):
    claims: tuple[Planned, ...]
    notes: tuple[str, ...] = ()
    companies: tuple[Company, ...] = ()
    """Those that a thesis's lines may name: its own, the others, and its groups."""
    leans_on: tuple[str, ...] = ()
    """The tickers of the others, with each group's members."""


def plan_of(request: Request, today: date) -> Plan:
    """A claim that names no company is about that of the claim before it.

    If the hypothesis names none at all, it is about each that it was asked for.
    """
    everyone = [company for company in request.companies if not company.peer]
    meant: Sequence[Company] = (
        everyone[:1] if mentions(request.hypothesis, request.companies) else everyone
    )
    found: list[Planned] = []
    for text in claims_in(request.hypothesis):
        meant = everyone if _EVERYONE.match(text) else meant
        claims = list(_planned(text, request.companies, meant, today))
        meant = list(dict.fromkeys(planned.companies[0] for planned in claims))
        found += claims
    return Plan(claims=with_ids(found))


def plan_of_thesis(
    thesis: Thesis, companies: Sequence[Company] = (), leans_on: Sequence[str] = ()
) -> Plan:
    return Plan(
        companies=tuple(companies),
        leans_on=tuple(leans_on[:_MOST_LEANED_ON]),
        claims=tuple(
            Planned(claim=claim, ticker=thesis.ticker, data=_data_for(claim))
            for claim in thesis.lines
        ),
    )


def with_ids(claims: Sequence[Planned]) -> tuple[Planned, ...]:
    named = identify([planned.claim for planned in claims])
    return tuple(planned.but(claim=claim) for planned, claim in zip(claims, named, strict=True))


def about(companies: Sequence[Company], text: str, said: str, today: date) -> Planned:
    """A claim about the first company. `text` is for people, and `said` for the reader."""
    horizon = horizon_of(said)
    claim = Claim(id="", text=capital(text), written=today if horizon and horizon.months else None)
    read = conditions(claim.but(text=said), None, outside=Outside(companies))[0]
    planned = Planned(
        claim=claim,
        ticker=companies[0].ticker,
        data=Data.PASSAGES,
        said=said,
        companies=tuple(companies),
    )
    if read.refusal and read.refusal.obstacle is Obstacle.PRICE:
        return planned.but(data=Data.PRICES, level=float(price_in(tokens_of(said)) or 0) or None)
    if read.test and read.is_measurable:
        falsifiers = (falsifier_of(said, read.test, horizon),)
        return planned.but(data=Data.FIGURES, claim=claim.but(falsifiers=falsifiers))
    return planned.but(data=Data.FIGURES) if planned.rival else planned


def falsifier_of(said: str, test: Node, horizon: Horizon | None) -> Falsifier:
    """Its opposite. With a date that is in words, since a written formula is tested at once."""
    if horizon and horizon.words:
        return Falsifier(text=denied(said) or f"It is not true that {said}")
    if horizon and horizon.timing is Timing.SOMETIME:
        return NOT_BY_THEN
    opposite = tree.negate(test)
    return Falsifier(text=read_as(opposite), test=tree.write(opposite))


def _planned(
    text: str, known: Sequence[memo.Company], meant: Sequence[Company], today: date
) -> Iterator[Planned]:
    """The claim of each company, and of each subject, that it is said of."""
    by_ticker = {company.ticker: company for company in known}
    said = _EVERYONE.sub("The company", as_statement(text))
    named = mentions(said, known)
    if len(subjects := _subjects(said, named)) > 1 and not denied(said):
        opening = re.sub(r"(?i)both ", "", said[: subjects[0].start])
        said = re.sub(
            r"(?i)\b(?:both|each) ", "", f"{opening}The company{said[subjects[-1].end :]}"
        )
    elif named and (len({one.ticker for one in named}) > 1 or not opens_with_a_rival(said, known)):
        subjects = named[:1]
    else:
        subjects = []
    meant = [by_ticker[one.ticker] for one in subjects] or (meant[:1] if named else meant)
    is_unsaid = not named and sum(not one.peer for one in known) > 1
    for company in dict.fromkeys(meant):
        rivals = [by_ticker[one.ticker] for one in named if one not in subjects]
        for subject, words in each_of(said) or [("", said)]:
            which = " ".join(filter(None, (company.title * (len(meant) > 1 or is_unsaid), subject)))
            shown = f"{text} ({which})" if which else text
            yield about(list(dict.fromkeys([company, *rivals])), shown, words, today)


def _subjects(text: str, named: Sequence[Mention]) -> list[Mention]:
    """The companies that open the claim: "Both Apple and Tesla …"."""
    if not named or text[: named[0].start].strip().lower() not in ("", "both", "will"):
        return []
    subjects = [named[0]]
    for mention in named[1:]:
        if not _JOINING.fullmatch(text[subjects[-1].end : mention.start]):
            break
        subjects.append(mention)
    return subjects


def _data_for(claim: Claim) -> Data:
    return Data.FIGURES if any(each.read_as for each in watches(claim)) else Data.PASSAGES
