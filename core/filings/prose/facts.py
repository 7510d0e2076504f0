"""Figures plainly stated in a sentence: "Comparable store sales decreased 0.7 percent"."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial

from core.filings.body import Body
from core.filings.cover import TRANSCRIPT, Cover
from core.filings.document import Fact, Origin, Passage, PassageKind, Period, SectionKind
from core.filings.fiscal import Calendar, only_period_until
from core.filings.prose.calls import Call
from core.filings.prose.clauses import (
    Clause,
    Role,
    Stated,
    is_anothers,
    read_clauses,
    without_definitions,
)
from core.filings.prose.leads import Lead, of_part, read_lead
from core.filings.prose.periods import MARK, ProsePeriods, mask_periods, names_year_ago
from core.filings.words.amounts import read_amount, scaled
from core.filings.words.measures import Measure, measures
from core.filings.words.when import When
from core.text.numbers import in_digits
from core.text.sentences import sentence_spans
from core.text.units import CURRENCY_SIGNS

# Word's second level of bullet is the letter o.
_HOLLOW_BULLET = re.compile(r"^o ?(?=[A-Z][a-z])")
_HAS_FIGURE = re.compile(
    r"\d(?: ?%| (?:percent|[mbMB]illion|basis|points|"
    r"(?:[a-z-]+ )?(?:stores|restaurants|customers|locations)|employees|[MGT]Wh)|,\d{3}|\.\d\d|"
    r"[MB]\b)|[a-z] (?:percent\b|percentage point|basis point)"
)
_SILENT = (SectionKind.RISK_FACTORS, SectionKind.EXHIBITS, SectionKind.LEGAL, SectionKind.CONTENTS)
_FORWARD = re.compile(
    r"(?i)outlook|guidance|targets?\b|forward-looking|pro forma|expect|anticipates?\b|forecast|"
    r"looking (?:ahead|forward)|(?:company|we) projects?\b"
)
_OUTLOOK = re.compile(
    r"(?i)(?:(?:business|financial|fiscal|full|year|\S*\d\d)[ -])*(?:outlook|guidance)(?:$|: )"
)
_OTHER_BASIS = re.compile(r"(?:currency-neutral|constant[ -]currency) basis")
_IN_PERCENT = re.compile(r"(?i)(?:margin|rate|ratio)$")
_EARNINGS = re.compile(r"(?i)net (?:income|earnings)$")
_LONGEST_SENTENCE = 700


@dataclass(frozen=True, slots=True)
class _Sentence:
    """A sentence, and what its surroundings say of its figures."""

    passage: Passage
    start: int
    printed: str
    tidy: str
    subject: Callable[[str], str | None]
    """What a subject means here, or None if that is in doubt."""
    basis: Callable[[str, bool], str]
    """The basis of a subject's change, or of its level, where the sentence names none."""
    yearly: bool = True
    """Whether a change is on a year earlier, where the sentence does not say."""


def prose_facts(
    body: Body, cover: Cover, tagged: Sequence[Fact], dollar: str, company: str | None
) -> Iterator[Fact]:
    """`dollar` is the currency that a bare "$" stands for."""
    known = {(fact.passage, abs(fact.value)) for fact in tagged}
    periods = ProsePeriods(cover.calendar)
    sentences = _spoken if cover.form == TRANSCRIPT else _written
    for sentence in sentences(body, cover.calendar, periods):
        text = sentence.tidy
        if (
            len(text) < _LONGEST_SENTENCE
            and _HAS_FIGURE.search(text)
            and not is_anothers(text, company)
        ):
            facts = _read(sentence, periods, dollar)
            yield from (fact for fact in facts if (fact.passage, abs(fact.value)) not in known)
        else:
            periods.pass_over(text[:_LONGEST_SENTENCE])


def _spoken(body: Body, calendar: Calendar, periods: ProsePeriods) -> Iterator[_Sentence]:
    call = Call(body, calendar)
    for one in call.remarks():
        periods.assume(one.when)
        said = one.passage, one.start, one.printed, one.tidy
        yield _Sentence(*said, one.subject, call.basis_of, not call.is_sequential)


def _written(body: Body, calendar: Calendar, periods: ProsePeriods) -> Iterator[_Sentence]:
    only_one_until = only_period_until(body.text, calendar)
    above = before = ""
    for paragraph, passage in body.paragraphs:
        kind, text = body.sections[passage.section].kind, paragraph.text
        if passage.kind is PassageKind.FURNITURE or kind in _SILENT:
            continue
        # A line that ends in a colon governs the list below it.
        if text[-1] == ":" or passage.kind is PassageKind.HEADING:
            # A heading straight under "Outlook" is a part of it.
            above = f"{before} {text}"[-200:] if _OUTLOOK.fullmatch(before) else text[-200:]
        elif len(text) > 300:
            above = ""
        before = text
        is_forward = _OUTLOOK.match(text) or _FORWARD.search(f"{passage.heading[-60:]} {above}")
        if is_forward or not _HAS_FIGURE.search(text):
            continue
        periods.enter(passage.heading, above, kind, passage.start < only_one_until)
        for start, end in sentence_spans(text):
            said, basis = text[start:end], partial(_basis_before, text, start)
            tidy = _HOLLOW_BULLET.sub("", said)
            yield _Sentence(passage, passage.start + start, said, tidy, str, basis)


def _basis_before(text: str, start: int, _subject: str, is_change: bool) -> str:
    """A paragraph that has turned to constant currency stays in it."""
    turned = _OTHER_BASIS.search(text, max(0, start - 1500), start) if is_change else None
    return turned[0] if turned else ""


def _read(sentence: _Sentence, periods: ProsePeriods, dollar: str) -> Iterator[Fact]:
    masked, whens = mask_periods(in_digits(without_definitions(sentence.tidy)))
    lead = read_lead(masked)
    clauses = list(read_clauses(masked, lead.end))
    if not clauses:
        periods.turn_to(whens)
    for clause in clauses:
        subject = _subject_of(clause.subject, lead, sentence)
        is_yearly = sentence.yearly and not lead.sequential
        for stated, period in _dated(clause, masked, whens, periods, is_yearly):
            name = _subject_of(stated.driver, lead, sentence) if stated.driver else subject
            label = name and _label(name, stated, lead)
            if not (name and label and (measured := _measure(stated, label, dollar))):
                continue
            is_change = stated.role is Role.CHANGE
            has_own = is_change and any(each.basis for each in clause.figures)
            yield Fact(
                label,
                measured[0],
                measured[1],
                period,
                Origin.PROSE,
                sentence.passage.id,
                column=stated.basis
                or lead.basis
                or ("" if has_own else sentence.basis(name, is_change)),
                scale=measured[2],
                change=is_change,
                offset=sentence.start + max(0, sentence.printed.find(stated.figure)),
            )


def _subject_of(said: str, lead: Lead, sentence: _Sentence) -> str | None:
    return of_part(said, lead.part) if lead.part else sentence.subject(said)


def _dated(
    clause: Clause, masked: str, whens: list[When], periods: ProsePeriods, is_yearly: bool
) -> Iterator[tuple[Stated, Period]]:
    """Each figure whose period is known, but no change that is on less than a year earlier."""
    first, last = masked.count(MARK, 0, clause.start), masked.count(MARK, 0, clause.comparison)
    own, later = whens[first:last], whens[last:]
    comparison = masked[clause.comparison : clause.comparison + 110]
    found = periods.resolve(own, later, comparison, clause.subject)
    turns = 1 + max((stated.turn for stated in clause.figures), default=0)
    if len(found) != turns or (clause.needs_date and not own):
        return
    is_sequential = any(stated.sequential for stated in clause.figures)
    may_be_yearly = not is_sequential and (is_yearly or names_year_ago(comparison))
    for stated in clause.figures:
        period = found[stated.turn]
        period = Period(None, period.end) if clause.at_end else period
        if stated.role is Role.EARLIER:
            if earlier := periods.year_before(period, later, comparison, assume=False):
                yield stated, earlier
        elif (
            stated.role is not Role.CHANGE
            or stated.yearly
            or (may_be_yearly and periods.year_before(period, later, comparison, assume=True))
        ):
            yield stated, period


def _label(subject: str, stated: Stated, lead: Lead) -> str | None:
    if share := stated.share or lead.share:
        return f"{subject} as a percentage {share}"
    if stated.restates and stated.per_share:
        # "Net income was $44.2 million, or $0.89 per share."
        return subject + stated.per_share if _EARNINGS.search(subject) else None
    return subject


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
    # "$9 billion, or 158 days": the second figure is not what the subject names.
    elif stated.restates and not (stated.share or stated.basis or stated.per_share):
        return None
    elif amount.unit == "points" and _IN_PERCENT.search(subject):
        return None  # "The margin fell to 200 basis points" is a slip for "by".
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
