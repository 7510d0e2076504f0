"""The sentences that are news: a restructuring, large one-offs, new words on a thesis's lines."""

import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import pairwise

from core.evidence.changes.novelty import has_rolled_forward, is_carried_over, mark
from core.evidence.evidence import Evidence
from core.evidence.modality import is_hypothetical
from core.evidence.recent import per_document
from core.figures.spans import Calendar, calendar_of
from core.filings.citation import Citation, cite
from core.filings.document import Document, PassageKind, SectionKind
from core.filings.words.amounts import read_amount, scaled
from core.runs.delta import Delta
from core.runs.highlights import KeyFigure, News
from core.runs.news import BEST_PASSAGES
from core.text.months import MONTH, MONTHS
from core.text.numbers import ORDINALS, QUARTER_ORDINAL
from core.text.sentences import sentence_spans
from core.text.stems import is_figure, terms
from core.text.units import SYMBOLS

LARGE = Decimal("0.02")
"""The share of the period's revenue from which a one-off is news."""

_MOST_ONE_OFFS = 2
_SHARED_WORDS = 2
_LONGEST_SENTENCE = 600
_MONEY = rf"[{SYMBOLS}] ?\d[\d,]*(?:\.\d+)? [mb]illion"
_KIND = r"(?:charge|impairment|write-?(?:down|off)|settlement|fine|penalty|gain)"
_FILLER = r"(?:(?!(?:and|or|in|to|for|from|with|on|through|higher|lower)\b)[\w-]+,? )"
_ONE_OFF = re.compile(
    rf"(?P<before>{_MONEY}) {_FILLER}{{0,4}}{_KIND}s?\b"
    rf"|\b{_KIND}s?(?: loss(?:es)?)? (?:of|totall?ing) (?:approximately |about )?"
    rf"(?P<after>{_MONEY})"
)
# What recurs, is yet to come, or is no part of the period's profit.
_ROUTINE = re.compile(
    r"(?i)unrealized|unrecognized|accumulated|cumulative|charge-?offs?|hedg|derivative|amortization"
    r"|carrying (?:value|amount)|(?:prior|previous|last)[ -]year|year[ -](?:ago|earlier)|absence of"
    r"|\baccrued|\bexpect|plan.to.date|since inception|operating activities"
)
_YEAR = re.compile(r"(?i)(fiscal (?:year )?)?\b(20\d\d)\b")

_RESTRUCTURING = re.compile(
    r"(?i)restructur|reorganiz|severance|\blay-?offs?\b|\bjob cuts|reduction.in.force"
    r"|(?:work ?force|headcount) (?:reduction|cut)"
    r"|\b(?:reduc|cut|eliminat)\w* (?:\S+ ){0,7}(?:work ?force|headcount|jobs|roles|positions)"
)
_A_DIGIT = re.compile(r"\d")
_ANNOUNCES = re.compile(r"(?i)\b(?:announc(?:ed|es|ing)|approved|committed to|initiated)\b")
_CUTS = r"(?:reduc|eliminat|cut|la(?:y|id)|affect|impact)[\w-]*"
_STAFF = r"(?:employees|personnel|positions|roles|jobs|workers|staff|work ?force|headcount)"
_HOW_MANY = r"(?:[a-z]+ ){0,3}(?:[\d,.]+%? to )?(?P<size>\d[\d,.]*(?:%| percent)|\d[\d,]{2,})"
_COSTS = r"(?:restructuring|severance)(?: [\w-]+){0,3} (?:costs|charges|expenses)"
_SUM = rf"(?P<size>[{SYMBOLS}] ?\d[\d,.]*)(?: [mb]illion| to )"
# The jobs say more than the cost does, so they come first.
_SIZES = [
    re.compile(rf"(?i)\b{size}")
    for size in (
        rf"{_CUTS} {_HOW_MANY} (?:\S+ ){{0,5}}{_STAFF}",
        rf"(?:reduc|cut)\w* (?:\S+ ){{0,4}}{_STAFF} by {_HOW_MANY}",
        rf"{_STAFF} (?:reduction|cut)s? of {_HOW_MANY}",
        rf"(?:expect|estimat|anticipat)\w* (?=.*{_COSTS})[^{SYMBOLS}]*{_SUM}",
    )
]
_DATED = re.compile(
    rf"(?i)\b(?:(?P<quarter>{QUARTER_ORDINAL}) quarter|(?P<month>{MONTH})(?: \d\d?,)?)"
    r" (?:of )?(?:fiscal )?(?P<year>20\d\d)"
)


def news(
    document: Document,
    baselines: Sequence[Document],
    deltas: Sequence[Delta],
    found: Mapping[str, Evidence],
    figures: Sequence[KeyFigure],
) -> tuple[News, ...]:
    """A new restructuring, the largest one-offs, then a new sentence for each unsettled line."""
    revenue = next((one.figure.value for one in figures if one.figure.formula == "revenue"), None)
    large = _large_one_offs(document, baselines, revenue * LARGE) if revenue else []
    told = [News(citation=one, is_restructuring=True) for one in _announced(document, baselines)]
    planned = [one.citation for one in told]
    told += [News(citation=one) for one in large[:_MOST_ONE_OFFS] if one not in planned]
    for delta in deltas:
        evidence = found.get(delta.claim.id)
        if baselines and evidence and evidence.bears and _is_for_a_reader(delta):
            said = _new_on(delta, evidence, baselines)
            if said and not any(said.within(one.citation) for one in told):
                told.append(News(citation=said, claim=delta.claim.id))
    return tuple(told)


def one_offs_named_in(texts: Sequence[str], document: Document) -> list[Citation]:
    """The period's largest impairment, settlement or restructuring, for a line about one."""
    said = " ".join(texts).lower()
    if _RESTRUCTURING.search(said) and (announced := _announced(document, ())):
        return announced
    kinds = set(re.findall(rf"\b{_KIND}", said)) - {"gain", "fine"}
    current = _large_one_offs(document, (), Decimal(0)) if kinds else []
    return [one for one in current if any(kind in one.quote.lower() for kind in kinds)][:1]


def _large_one_offs(
    document: Document, baselines: Sequence[Document], least: Decimal
) -> list[Citation]:
    """Largest first, each amount once, and none that a baseline has told of."""
    known = {amount for baseline in baselines for amount in _one_offs(baseline)}
    calendar = calendar_of(document)
    current = {
        amount: [one for one in citations if calendar and not _is_past(one.quote, calendar)]
        for amount, citations in _one_offs(document).items()
        if amount >= least and amount not in known
    }
    return [current[amount][0] for amount in sorted(current, reverse=True) if current[amount]]


@per_document(keep=24)
def _one_offs(document: Document) -> dict[Decimal, list[Citation]]:
    """By amount, the sentences that report it: management's discussion first."""
    found: dict[Decimal, list[Citation]] = {}
    prose = [one for one in document.passages if one.kind is PassageKind.PROSE]
    prose.sort(key=lambda one: document.sections[one.section].kind is not SectionKind.MDA)
    for passage in prose:
        text = document.quote(passage)
        if "illion" not in text or not _ONE_OFF.search(text):
            continue
        for sentence in _sentences(cite(document, passage)):
            if amount := _one_off_in(sentence.quote):
                found.setdefault(amount, []).append(sentence)
    return found


def _one_off_in(sentence: str) -> Decimal | None:
    match = _ONE_OFF.search(sentence)
    if not match or _ROUTINE.search(sentence) or is_hypothetical(sentence):
        return None
    amount = read_amount(match["before"] or match["after"])
    return scaled(amount.number, amount.scale or 0) if amount else None


def _announced(document: Document, baselines: Sequence[Document]) -> list[Citation]:
    """The one sentence that best sizes a restructuring of this period, if no baseline had it."""
    known = {size for baseline in baselines for size in _restructurings(baseline)}
    calendar = calendar_of(document)
    return [
        sentence
        for size, (announcement, sentence) in _restructurings(document).items()
        if size not in known
        and not (calendar and _is_of_an_earlier_period(announcement.quote, calendar))
    ][:1]


@per_document(keep=24)
def _restructurings(document: Document) -> dict[str, tuple[Citation, Citation]]:
    """By its jobs or its cost, the sentence that announces one and the sentence that sizes it."""
    found = []
    prose = [one for one in document.passages if one.kind is PassageKind.PROSE]
    for before, passage in pairwise([*prose[:1], *prose]):
        text = document.quote(passage)
        if not (_A_DIGIT.search(text) and _RESTRUCTURING.search(text)):  # Every size has one.
            continue
        own = list(_sentences(cite(document, passage)))
        lead = _sentences(cite(document, before)) if before.heading == passage.heading else ()
        announcement = next((one for one in (*own, *lead) if _ANNOUNCES.search(one.quote)), None)
        found += [
            (rank, match["size"].rstrip(".,"), (announcement, sentence))
            for sentence in own
            for rank, size in enumerate(_SIZES)
            if announcement and (match := size.search(sentence.quote))
            if not is_hypothetical(sentence.quote)
        ]
    sized: dict[str, tuple[Citation, Citation]] = {}
    for _, size, sentences in sorted(found, key=lambda each: each[0]):
        sized.setdefault(size, sentences)
    return sized


def _is_of_an_earlier_period(announcement: str, calendar: Calendar) -> bool:
    """An earlier report will have told of it, whether or not that one is held."""
    if "previously" in announcement:
        return True
    if not (dated := _DATED.search(announcement)):
        return _is_past(announcement, calendar)
    year, end = int(dated["year"]), calendar.end
    if dated["month"]:
        months = 12 * (end.year - year) + end.month - MONTHS[dated["month"].lower().rstrip(".")]
        return months >= 3 * calendar.latest.quarters
    quarter = ORDINALS[dated["quarter"].lower()]
    back = 4 * (calendar.year - year) + (calendar.quarter or quarter) - quarter
    return back >= calendar.latest.quarters


def _is_past(sentence: str, calendar: Calendar) -> bool:
    """Whether the amount may belong to a year before the filing's."""
    if sentence.startswith("•") and not _YEAR.search(sentence):
        return True  # A list's year is in the words that lead into it.
    return any(
        int(year) < (calendar.year if fiscal else min(calendar.year, calendar.end.year))
        for fiscal, year in _YEAR.findall(sentence)
    )


def _is_for_a_reader(delta: Delta) -> bool:
    return not (delta.verdict.is_settled or delta.yours)


def _new_on(delta: Delta, evidence: Evidence, baselines: Sequence[Document]) -> Citation | None:
    """The sentence of its best passages that is new, and has most of the line's words."""
    wanted = {word for word in terms(" ".join(delta.claim.texts)) if not is_figure(word)}

    def shared(sentence: Citation) -> int:
        return len(wanted.intersection(terms(sentence.quote)))

    candidates = [
        sentence
        for passage in evidence.pack[:BEST_PASSAGES]
        if passage.new and not passage.is_row
        for sentence in _sentences(passage)
        if shared(sentence) >= _SHARED_WORDS and not is_carried_over(sentence.quote, baselines)
    ]
    return max(filter(_is_news, mark(candidates, baselines)), key=shared, default=None)


def _is_news(sentence: Citation) -> bool:
    is_routine = sentence.was and has_rolled_forward(sentence)
    return bool(sentence.new) and not (is_routine or is_hypothetical(sentence.quote))


def _sentences(passage: Citation) -> Iterator[Citation]:
    for start, end in sentence_spans(passage.quote):
        if end - start <= _LONGEST_SENTENCE:
            span = {"start": passage.start + start, "end": passage.start + end}
            yield passage.but(quote=passage.quote[start:end], **span)
