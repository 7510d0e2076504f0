"""Figures plainly stated in a sentence: "Comparable store sales decreased 0.7 percent"."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from core.filings.body import Body
from core.filings.document import Fact, Origin, Passage, PassageKind, SectionKind
from core.filings.fiscal import Calendar, only_period_until
from core.filings.prose.clauses import Role, Stated, is_anothers, read_clauses
from core.filings.prose.periods import MARK, ProsePeriods, mask_periods
from core.filings.words.amounts import read_amount, scaled
from core.filings.words.measures import Measure, measures
from core.text.numbers import in_digits
from core.text.sentences import sentence_spans
from core.text.units import CURRENCY_SIGNS

_HAS_FIGURE = re.compile(
    r"\d(?: ?%| (?:percent|[mbMB]illion|basis|points|stores|employees|[MGT]Wh)|,\d{3}|\.\d\d|"
    r"[MB]\b)|[a-z] (?:percent\b|percentage point|basis point)"
)
_SILENT = (SectionKind.RISK_FACTORS, SectionKind.EXHIBITS, SectionKind.LEGAL, SectionKind.CONTENTS)
_FORWARD = re.compile(r"(?i)outlook|guidance|targets?\b|forward-looking|pro forma|expect")
_OTHER_BASIS = re.compile(r"(?:currency-neutral|constant[ -]currency) basis")
_LONGEST_SENTENCE = 700


def prose_facts(
    body: Body, calendar: Calendar, tagged: Sequence[Fact], dollar: str, company: str | None
) -> Iterator[Fact]:
    """`dollar` is the currency that a bare "$" stands for."""
    known = {(fact.passage, abs(fact.value)) for fact in tagged}
    periods = ProsePeriods(calendar)
    only_one_until = only_period_until(body.text, calendar)
    above = ""
    for paragraph, passage in body.paragraphs:
        kind, text = body.sections[passage.section].kind, paragraph.text
        if passage.kind is PassageKind.FURNITURE or kind in _SILENT:
            continue
        # A line that ends in a colon governs the list below it.
        if text[-1] == ":" or passage.kind is PassageKind.HEADING:
            above = text[-200:]
        elif len(text) > 300:
            above = ""
        if not _HAS_FIGURE.search(text) or _FORWARD.search(f"{passage.heading[-60:]} {above}"):
            continue
        periods.enter(passage.heading, above, kind, passage.start < only_one_until)
        for start, end in sentence_spans(text):
            sentence = text[start:end].removeprefix(f"{passage.context}: ")
            if (
                len(sentence) < _LONGEST_SENTENCE
                and _HAS_FIGURE.search(sentence)
                and not is_anothers(sentence, company)
            ):
                # A paragraph that has turned to constant currency stays in it.
                turned = _OTHER_BASIS.search(text, max(0, start - 1500), start)
                basis = turned[0] if turned else ""
                facts = _read(sentence, passage, passage.start + start, periods, dollar, basis)
                yield from (fact for fact in facts if (passage.id, abs(fact.value)) not in known)
            else:
                periods.pass_over(sentence[:_LONGEST_SENTENCE])


def _read(
    sentence: str, passage: Passage, offset: int, periods: ProsePeriods, dollar: str, basis: str
) -> Iterator[Fact]:
    masked, whens = mask_periods(in_digits(sentence))
    clauses = list(read_clauses(masked))
    if not clauses:
        periods.turn_to(whens)
    for clause in clauses:
        first, last = masked.count(MARK, 0, clause.start), masked.count(MARK, 0, clause.comparison)
        comparison = masked[clause.comparison : clause.comparison + 110]
        inherits = not any(stated.basis for stated in clause.figures)
        turns = 1 + max((stated.turn for stated in clause.figures), default=0)
        found = periods.resolve(whens[first:last], whens[last:], comparison, clause.subject)
        for stated in clause.figures if len(found) == turns else ():
            period, measured = found[stated.turn], _measure(stated, clause.subject, dollar)
            if stated.role is Role.EARLIER or (stated.role is Role.CHANGE and not stated.yearly):
                is_change = stated.role is Role.CHANGE
                earlier = periods.year_before(period, whens[last:], comparison, assume=is_change)
                if not earlier:
                    continue
                period = period if is_change else earlier
            if measured:
                yield Fact(
                    f"{clause.subject} as a percentage {stated.share}"
                    if stated.share
                    else clause.subject,
                    measured[0],
                    measured[1],
                    period,
                    Origin.PROSE,
                    passage.id,
                    column=stated.basis
                    or (basis if inherits and stated.role is Role.CHANGE else ""),
                    scale=measured[2],
                    change=stated.role is Role.CHANGE,
                    offset=offset + max(0, sentence.find(stated.figure)),
                )


def _measure(stated: Stated, subject: str, dollar: str) -> tuple[Decimal, str, int] | None:
    """The value, its unit, and the power of ten that it was printed in."""
    figure = stated.figure if "(" in stated.figure else stated.figure.rstrip(")")
    amount = read_amount(figure.replace("-", " "))
    if not amount or figure.count("(") != figure.count(")"):
        return None
    scale, said = amount.scale or 0, measures(subject)
    value = scaled(amount.number, scale)
    if stated.role is Role.COUNT:
        return value, "count", scale
    if stated.role is Role.CHANGE:
        value = abs(value) * stated.direction
    # "$44.2 million, or $0.89 per share": the second figure is not what the subject names.
    elif stated.restates and not (stated.share or stated.basis):
        return None
    if stated.per_share and Measure.PER_SHARE not in said:
        return None
    if amount.unit or stated.share:
        return (value, amount.unit, 0) if amount.unit else None
    if amount.sign:
        currency = CURRENCY_SIGNS.get(amount.sign, dollar)
        if Measure.PER_SHARE in said:
            return None if scale else (value, f"{currency}_per_share", 0)
        # Some filings leave their prose in the thousands or millions of their tables.
        return (value, currency, scale) if scale or Measure.PRICE in said else None
    if said & {Measure.VOLUME, Measure.HEADCOUNT} and Measure.MONEY not in said:
        return value, "count", scale
    return None
