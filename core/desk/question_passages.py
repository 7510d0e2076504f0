"""Which passages of a company's filings bear on a question."""

import re
from collections.abc import Sequence
from itertools import chain, zip_longest

from core.filings.citation import Citation
from core.filings.filing import Filing
from core.runs.delta import Delta
from core.text.stems import terms
from core.workflows.workbench import Workbench

_OTHER_FILINGS = 2
_PASSAGES = 5
_WHY = re.compile(r"\b(?:why|drove|driv\w+|cause[ds]?|reasons?|explain)\b", re.IGNORECASE)
_ASKING = terms(
    "why drove drive driver cause reason explain happen behind tell say said go went get got "
    "fall fell drop decline decrease shrink slip slow down rise rose grow grew increase improve "
    "jump up change move miss low lower high higher weak weaker strong so quarter year management"
)


def passages_for(
    bench: Workbench, question: str, filings: Sequence[Filing], delta: Delta | None
) -> list[Citation]:
    """The first filing's best, and a few of the next ones'. `delta` is the card asked under."""
    finder, shelf = bench.finder, bench.library.documents
    document, *others = shelf(filings[: 1 + _OTHER_FILINGS])
    found = finder.search(document, question, _PASSAGES)
    about_the_card = delta is not None and is_about(question, delta)
    if delta:
        # "The margin" is the card's margin, yet a question may also change the subject.
        in_context = finder.search(document, f"{question} {delta.claim.text}", _PASSAGES)
        found = in_context if about_the_card else _merged(found, in_context)
    query = f"{question} {delta.claim.text}" if delta and about_the_card else question
    if _WHY.search(question):  # A table shows what happened, and only prose says why.
        found.sort(key=lambda passage: bool(passage.context))
    elsewhere = [finder.search(other, query, 1 if found else 2) for other in others]
    return [*found[:2], *chain.from_iterable(elsewhere), *found[2:_PASSAGES]]


def of_the_form_named(question: str, held: Sequence[Filing]) -> list[Filing]:
    """The latest filing of the form that the question names, if it names one."""
    asked = question.lower().replace("annual report", "10-k").replace("-", "")
    forms = re.findall(r"\b(?:10k|10q|8k|20f|6k)\b", asked)
    return [one for one in held if (one.form or "").lower().replace("-", "") in forms][:1]


def _merged(plain: Sequence[Citation], in_context: Sequence[Citation]) -> list[Citation]:
    both = [one for one in in_context if one in plain]
    merged: list[Citation] = []
    for one in filter(None, chain(both, *zip_longest(plain, in_context))):
        if not any(one.start < kept.end and kept.start < one.end for kept in merged):
            merged.append(one)
    return merged


def is_about(question: str, delta: Delta) -> bool:
    """Whether it names nothing that the card does not."""
    card = " ".join([delta.claim.text, *(check.read_as for check in delta.verdict.checks)])
    return set(terms(question)) <= {*terms(card), *_ASKING}
