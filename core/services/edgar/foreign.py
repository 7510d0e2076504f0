"""Where a foreign company's results are: in one 6-K of many, or in an exhibit to its 20-F."""

import html
import re
from collections.abc import Sequence
from datetime import date, timedelta

from core.filings.document import Document
from core.services.edgar.listing import Listing

MOST_READ = 20
"""The 6-Ks opened in a search for results. A company that is buying back shares files one a day."""
_HALF_YEAR = timedelta(days=200)
_SHORTEST_QUARTER = 80
_OPENING = 6000
_RESULTS = re.compile(r"(?i)results|earnings|interim|quarter|half.year")
_REVENUE = re.compile(r"(?i)\b(?:revenues?|sales|turnover)\b")
_PROFIT = re.compile(r"(?i)\b(?:profit|(?:net|operating) \(?(?:income|loss|earnings)|loss for)\b")
_EXHIBIT_15 = re.compile(r"exhibit (15\.\d)\b")
_STOP = re.compile(r"\. |\b15\.\d")
_SENTENCE = 300


def likely_results(listed: Sequence[Listing]) -> list[Listing]:
    """The 6-Ks worth opening, newest first as `listed` is. They have no item numbers to go by."""
    reports = [one for one in listed if one.form == "6-K"]

    def promise(one: Listing) -> tuple[bool, bool, int]:
        recent = reports[0].filed - one.filed <= _HALF_YEAR
        return recent, bool(_RESULTS.search(one.description)), one.size

    likeliest = sorted(reports, key=promise, reverse=True)[:MOST_READ]
    return [one for one in reports if one in likeliest]


def reports_results(document: Document, after: date | None) -> bool:
    """Whether it gives the results of a quarter or longer that ended after that day.

    Revenue alone has to be announced as results, since some companies publish it every month.
    """
    end = document.period_end
    if end is None or (after and end <= after):
        return False
    labels = "\n".join(
        fact.label
        for fact in document.facts
        if fact.period.end == end and fact.period.days >= _SHORTEST_QUARTER
    )
    announced = _REVENUE.search(labels) and _RESULTS.search(document.text, 0, _OPENING)
    return bool(announced or _PROFIT.search(labels))


def incorporated_reports(form: bytes) -> set[str]:
    """The types of the exhibits that a 20-F takes its annual report from, such as EX-15.1.

    Most exhibits of that number are an auditor's consent or letter.
    """
    text = html.unescape(re.sub(r"<[^<>]*>", " ", form.decode(errors="replace")))
    text = " ".join(text.lower().split())
    if "by reference" not in text:
        return set()
    found = set()
    for match in _EXHIBIT_15.finditer(text):
        before = _STOP.split(text[max(0, match.start() - _SENTENCE) : match.start()])[-1]
        after = _STOP.split(text[match.end() : match.end() + _SENTENCE])[0]
        sentence = f"{before} {after}"
        is_report = re.search(r"(?<!this )annual report", sentence)
        if is_report and not re.search(r"\b(?:consent|letter)", sentence):
            found.add(f"EX-{match[1]}")
    return found
