"""A hypothesis as testable claims, each with its falsifier and the data that will test it."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from enum import StrEnum

from core.formulas import tree
from core.formulas.describe import read_as as in_words
from core.formulas.tree import Node
from core.memos.memo import Company, Request
from core.memos.planning.clauses import VERB, clauses, denied
from core.memos.planning.companies import Mention, mentions, opens_with_a_rival, short_name
from core.memos.planning.phrasing import Tense, each_of, is_conditional, plainly
from core.memos.planning.rivalry import Rivalry, read_rivalry
from core.memos.wording import capital
from core.record import Record
from core.theses.ids import identify
from core.theses.thesis import Claim, Falsifier, Thesis
from core.verdicts.arithmetic import read_as
from core.verdicts.conditions import conditions

NOT_BY_THEN = Falsifier(text="The time that it allows runs out without it coming true")
"""Of a claim about a change to come. No filing before then can meet it."""

_SHARE_PRICE = re.compile(
    r"(?i)^(?:the |its )?(?:stock(?![- ](?:based|comp|buyback|repurchase))|shares? price"
    r"|shares(?! outstanding| repurchased| count)|price)\s+(?:price )?"
    r"(?:will|won['’]t|is|are|should|can|keeps?|\w+s)\b"
)
_LEVEL = re.compile(
    r"\$(\d{1,3}(?:,\d{3})+|\d{1,6})(\.\d+)?(?![\d,.]*\s?(?:[kmbt]|[mbt]\w*ion|bn)\b)"
)
_EVERYONE = re.compile(r"(?i)\b(?:both|all|each|the two) (?:compan|of them|have|has)\w*|^they ")
_PRONOUN = re.compile(
    r"(?i)^(?:its|their|they|(?:both|all|each|the two) (?:compan\w+['’]?|of them)) "
)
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
    """The words for arithmetic, without the company or the horizon. None for a thesis's claim."""
    denied: bool = False
    tense: Tense = Tense.NOW
    months: int | None = None
    year: int | None = None
    """The time that the claim itself names: how far off, and any year."""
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
        if self.tense is Tense.COMES and self.months:
            return False  # Its formula would be tested on the wrong period.
        return self.ticker == ticker and not self.rival and self.data is not Data.PRICES


class Plan(Record):
    claims: tuple[Planned, ...]
    notes: tuple[str, ...] = ()


def plan_of(request: Request, today: date) -> Plan:
    """A clause that names no company is about that of the clause before it.

    If the hypothesis names none at all, it is about each that it was asked for.
    """
    everyone = [company.ticker for company in request.companies if not company.peer]
    meant = everyone[:1] if mentions(request.hypothesis, request.companies) else everyone
    found: list[Planned] = []
    for clause in clauses(request.hypothesis):
        meant = everyone if _EVERYONE.search(clause) else meant
        claims = list(_planned(clause, request.companies, meant, today))
        meant = list(dict.fromkeys(planned.ticker for planned in claims))
        found += claims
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


def about(ticker: str, text: str, said: str, today: date, *, is_denied: bool = False) -> Planned:
    """One claim about one company. `text` is for people, and `said` for arithmetic."""
    plain = plainly(said, is_denied, today)
    planned = Planned(
        claim=Claim(id="", text=capital(text)),
        ticker=ticker,
        data=Data.PASSAGES if is_conditional(said) else _data_for(Claim(id="", text=plain.said)),
        denied=is_denied,
        **plain._asdict(),
    )
    if _SHARE_PRICE.match(plain.said):
        level = _LEVEL.search(plain.said)
        price = float(level[1].replace(",", "") + (level[2] or "")) if level else None
        return planned.but(data=Data.PRICES, level=price or None)
    test = conditions(Claim(id="", text=plain.said), None)[0].test
    if planned.data is Data.FIGURES and test:
        falsifier = falsifier_of(tree.negate(test) if is_denied else test, plain.tense)
        return planned.but(claim=planned.claim.but(falsifiers=(falsifier,)))
    return planned


def falsifier_of(test: Node, tense: Tense) -> Falsifier:
    if tense is Tense.COMES:
        return NOT_BY_THEN
    opposite = tree.negate(test)
    return Falsifier(text=in_words(opposite), test=tree.write(opposite))


def _planned(
    clause: str, companies: Sequence[Company], meant: Sequence[str], today: date
) -> Iterator[Planned]:
    inner = denied(clause)
    text, is_denied = inner or clause, inner is not None
    named = mentions(text, companies)
    subjects = _subjects(text, named)
    # In "margins at Tesla exceed Apple's", Tesla is the subject though it does not come first.
    opens = (
        subjects or len({m.ticker for m in named}) > 1 or not opens_with_a_rival(text, companies)
    )
    first = named[0].ticker if named and opens else meant[0]
    rivals = [one.ticker for one in named if one not in subjects and one.ticker != first]
    if rivals or (is_denied and subjects[1:]):
        plain = plainly(_without(text, named), is_denied, today)
        is_a_pair = len(rivals) == 1 and not (subjects[1:] or is_conditional(text))
        yield Planned(
            claim=Claim(id="", text=capital(clause)),
            ticker=first,
            data=Data.FIGURES,
            rival=rivals[0] if rivals else subjects[1].ticker,
            rivalry=read_rivalry(plain.said, denied=is_denied) if is_a_pair else None,
            **plain._asdict(),
        )
        return
    # Taken out of "Services outgrows Apple", its own name would leave half a comparison.
    said = _PRONOUN.sub("", _without(text, named, subjects) if opens else text)
    if re.match(r"(?i)will (?:reach|hit|trade at) \$[\d,.]+(?:$| (?:by|in|within|next) )", said):
        said = f"The stock {said}"
    elif (subjects or _PRONOUN.match(text)) and re.match(rf"(?i)(?:both )?{VERB}\b", said):
        said = f"The company {said}"
    tickers = dict.fromkeys([one.ticker for one in subjects or named] or meant)
    names = {company.ticker: short_name(company) for company in companies}
    parts = None if is_denied else each_of(said)
    for ticker in tickers:
        for subject, words, is_false in parts or [("", said, is_denied)]:
            which = " ".join(filter(None, (names[ticker] * (len(tickers) > 1), subject)))
            shown = f"{clause} ({which})" if which else clause
            yield about(ticker, shown, words, today, is_denied=is_false)


def _subjects(text: str, named: Sequence[Mention]) -> list[Mention]:
    """The companies that open the clause: "Both Apple and Tesla …"."""
    if not named or text[: named[0].start].strip().lower() not in (
        "",
        "both",
        "does",
        "is",
        "will",
    ):
        return []
    subjects = [named[0]]
    for mention in named[1:]:
        if not _JOINING.fullmatch(text[subjects[-1].end : mention.start]):
            break
        subjects.append(mention)
    return subjects


def _without(text: str, named: Sequence[Mention], subjects: Sequence[Mention] = ()) -> str:
    will = "will " * bool(subjects and text.lower().startswith("will "))
    spans = [(m.start, m.end) for m in named if m not in subjects]
    for start, end in reversed([(0, subjects[-1].end), *spans] if subjects else spans):
        text = re.sub(r"(?i)\b(?:at|for|of) $", "", text[:start]) + text[end:]
    return will + " ".join(text.split()).lstrip(":, ")


def _data_for(claim: Claim) -> Data:
    return Data.FIGURES if any(read_as(claim)) else Data.PASSAGES
