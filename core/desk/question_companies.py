"""Which companies a question can be about."""

import re
from collections.abc import Sequence
from contextlib import suppress

from core.claims.companies import JARGON, Company
from core.claims.question_names import is_distinctive
from core.claims.question_reading import read_question
from core.errors import OutsideFailure
from core.evidence.absence import unmentioned
from core.evidence.search.query import understand
from core.filings.document import Document
from core.filings.filing import Filing
from core.text.companies import short_name
from core.theses.holding import Holding
from core.vocabulary.measures import by_phrase
from core.vocabulary.names import words
from core.workflows.workbench import Workbench

_PERIODS = ("YOY", "QOQ", "YTD", "TTM", "LTM")


def on_the_desk(holdings: Sequence[Holding], held: Sequence[Filing]) -> list[Company]:
    """Those with a thesis or a stored filing."""
    names: dict[str, str | None] = dict.fromkeys(one.ticker for one in holdings)
    for filing in held:
        if filing.ticker:
            names[filing.ticker] = names.get(filing.ticker) or filing.company
    return [Company(ticker=ticker, name=name) for ticker, name in names.items()]


async def listed_on_edgar(
    bench: Workbench, text: str, known: Sequence[Company], in_hand: Document | None
) -> list[Company]:
    """Other companies that the text names, by the SEC's list of tickers.

    A word that the filing in hand uses is taken for one of its own, as a segment's name is.
    """
    said = re.findall(r"\$?\w[\w.&-]*", re.sub(r"['’]s\b", "", read_question(text, known).subject))
    printed = in_hand.text.casefold() if in_hand else ""
    said = [
        word
        for place, word in enumerate(said)
        if _is_a_ticker(word) or (is_distinctive(word) and (place == 0 or word.istitle()))
        if not re.search(rf"\b{re.escape(word.casefold())}", printed)
    ]
    said += re.findall(r"\$[A-Za-z][A-Za-z.]*", text)
    if not (said and bench.edgar):
        return []
    with suppress(OutsideFailure):
        tickers = await bench.edgar.tickers()
        found: list[Company] = []
        for word in said:
            named = {one.cik for one in tickers if _opens(word, one.name)}
            by_name = tickers.of_cik(*named) if len(named) == 1 else None
            by_ticker = tickers.holder(word) if _is_a_ticker(word) or not in_hand else None
            if company := by_ticker or by_name:
                found.append(Company(ticker=company.ticker, name=company.name))
        return found
    return []


def strangers(question: str, document: Document) -> list[str]:
    """Names and tickers in the question that may be another company's."""
    symbols = [
        word
        for word in re.findall(r"\b[A-Z]{3,5}\b", "" if question.isupper() else question)
        if word not in document.text
        and word not in _PERIODS
        and not understand(word, document).names_an_item
    ]
    return [*symbols, *unmentioned(document, [question])]


def _is_a_ticker(word: str) -> bool:
    is_jargon = word in JARGON or words(word) in by_phrase()
    return word.startswith("$") or (word.isupper() and word.isascii() and not is_jargon)


def _opens(word: str, name: str) -> bool:
    lower = word.casefold()
    return name.casefold().removeprefix("the ").startswith(lower) and (
        short_name(name).casefold().partition(" ")[0] == lower
    )
