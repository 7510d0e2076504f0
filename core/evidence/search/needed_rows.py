"""The table rows that print the line items that a query names, or is computed from."""

from collections.abc import Sequence

import numpy as np

from core.evidence.search.matches import Matches, best_of, label_fit
from core.evidence.search.query import Idea
from core.vocabulary.topics import Concept, Role

_LEAST_FIT = 0.1
_NAMED = 0.6
_MOST_NAMES = 3
_LABELS_COMPARED = 30
_NAMES_THE_SUBJECT = 0.3
_PERIOD = 0.2  # Against the subject: it only chooses between rows that are otherwise alike.


def needed_rows(matches: Matches) -> list[int]:
    """Each item's row for the query's subject, such as a segment, and then the company's own."""
    query = matches.query
    subjects = [idea for idea in query.subjects if not idea.has(Role.ITEM)]
    of_subject = [_of_subject(matches, item, subjects) for item in query.items]
    if query.quantitative:
        # A claim that compares two things has a row for each.
        names = [[idea] for idea in subjects if idea.is_name][:_MOST_NAMES]
        of_subject += [_labelled(matches, ideas) for ideas in (query.subjects, *names)]
    # "Controls keep up with growth" implies revenue, but is not about the company's.
    items = query.items if query.names_an_item or not subjects else ()
    of_company = [n for item in items if (n := _of_company(matches, item)) is not None]
    if query.statements:
        rows = [*of_company, *_of_statements(matches, of_company), *of_subject]
    else:
        rows = [*of_subject, *of_company]
    return [number for number in dict.fromkeys(rows) if number is not None]


def _of_subject(matches: Matches, item: Concept, subjects: list[Idea]) -> int | None:
    index, query = matches.index, matches.query
    subject = matches.weighted([] if query.statements else subjects)
    period = matches.weighted([idea for idea in query.ideas if idea.has(Role.QUALIFIER)])
    # The item may be in the label, or in the headings of a row labelled with the subject.
    prints = np.minimum(1, index.around(item.term) / index.rarity(item.term)) * index.is_row
    scores, fit_of = {}, label_fit(subjects, [item])
    for number in best_of(prints * (2 + subject)):
        fit = prints[number] * fit_of(index.words[number]) ** 2
        if fit > _LEAST_FIT:
            scores[number] = fit * (2 + subject[number] + _PERIOD * period[number])
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None or item.home is None:
        return best
    if query.names_an_item:
        return best if subject[best] > 0 else None
    return best if matches.coverage([best]) >= _NAMES_THE_SUBJECT else None


def _labelled(matches: Matches, subjects: Sequence[Idea]) -> int | None:
    """The row named as the subject is, for a measure that the vocabulary does not know."""
    index = matches.index
    match = matches.weighted(subjects) * index.is_row
    compared = best_of(match, _LABELS_COMPARED)
    fit_of = label_fit(matches.query.subjects)
    fits = {n: fit_of(index.words[n]) for n in compared}
    named = [n for n, fit in fits.items() if fit >= _NAMED]
    best = max(named, key=lambda number: match[number] * fits[number], default=None)
    if best is None or matches.coverage([best], subjects) < _NAMES_THE_SUBJECT:
        return None
    return best


def _of_company(matches: Matches, item: Concept) -> int | None:
    index, fit_of = matches.index, label_fit((), [item])

    def merit(number: int) -> tuple[bool, float, bool]:
        words = index.words[number]
        return index.in_statement(number, item.home), fit_of(words), "total" in words

    rows: list[int] = np.flatnonzero(index.within(item.term) * index.is_row).tolist()
    return max(rows, key=merit, default=None) if item.home else None


def _of_statements(matches: Matches, found: list[int]) -> list[int]:
    """The best row of each named statement that no item has led to."""
    return [
        int(np.argmax(rows * (1 + matches.weighted(matches.query.ideas))))
        for kind, rows in matches.index.main_rows.items()
        if kind in matches.query.statements and not rows[found].any()
    ]
