"""Which companies' filings mention something."""

from collections.abc import Mapping, Sequence

from core.answers.findings import Findings
from core.claims.questions import Question
from core.evidence.finder import Finder
from core.filings.document import Document
from core.text.wording import count, listed

_MOST_QUOTED = 6


def mentions_asked(
    question: Question, filings: Mapping[str, Sequence[Document]], finder: Finder
) -> Findings:
    """`filings` are each ticker's, newest first. Only a passage with the words is a mention."""
    topic = question.subject
    if not topic:
        return Findings(gaps=["Mentions what? Ask, say, “who mentions tariffs?”"])
    each = {one: finder.mentions(its, topic) for one, its in filings.items() if its}
    naming = sorted((one for one in each if each[one][0]), key=lambda one: -len(each[one][0]))
    found = Findings(quotes=[each[one][0][0] for one in naming[:_MOST_QUOTED]])
    if naming:
        counts = [f"{one} ({count(len(each[one][0]), 'passage')})" for one in naming]
        found.lines.append(f"{listed(counts)} mention{'s' * (len(naming) == 1)} “{topic}”.")
    if silent := [one for one in each if one not in naming]:
        found.lines.append(f"No mention of “{topic}” by {listed(silent)}.")
    if near := [one for one in silent if each[one][1]][:_MOST_QUOTED]:
        found.lines.append(f"A passage from {listed(near)} is close in meaning, without the words.")
        found.quotes += [each[one][1][0] for one in near]
    if lacking := [one for one, its in filings.items() if not its]:
        found.gaps.append(f"Not searched: {listed(lacking)}, with no stored filing.")
    found.notes.append("Each company's latest filings were searched, back to its annual report.")
    found.gaps += [f"Not answered: “{when.words}” alone." for when in question.periods]
    return found
