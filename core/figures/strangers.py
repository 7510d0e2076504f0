"""Whether a name in a thesis is another company's, or one of the company's own products."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from core.claims.companies import Company, mentions
from core.figures.ledger import ledger_of
from core.filings.document import Document
from core.text.companies import short_name
from core.vocabulary.names import words


def is_a_word_of(companies: Sequence[Company], own: Sequence[Document], name: str) -> bool:
    """Whether it names one of these, or is among the words of a segment or line of `own`."""
    ledgers = filter(None, map(ledger_of, own))
    return bool(mentions(name, companies)) or any(
        all(word in ledger.by_word for word in words(name)) for ledger in ledgers
    )


class Directory:
    """Names by ticker: of the companies that the team follows, and of all that the SEC lists.

    Nearly any product's name or initials are some listed company's. So a word that the company's
    `own` filings use is another's only if they also give that company's name, or it is all of it.
    """

    def __init__(
        self, followed: Mapping[str, str], listed: Mapping[str, str], own: Sequence[Document]
    ) -> None:
        self._followed, self._own = followed, own
        names = {ticker: name or listed.get(ticker, "") for ticker, name in followed.items()}
        self._names = {t: short_name(name).lower() for t, name in {**listed, **names}.items()}
        self._by_word: dict[str, list[str]] = defaultdict(list)
        for ticker, name in self._names.items():
            self._by_word[name.partition(" ")[0]].append(ticker)

    def find(self, name: str) -> Company | None:
        if name in self._names:
            is_sure = name in self._followed or self._is_strange(name) or self._is_named(name)
            return Company(ticker=name) if is_sure else None
        said = name.lower()
        opened = [
            ticker
            for ticker in self._by_word.get(said.partition(" ")[0], ())
            if f"{self._names[ticker]} ".startswith(f"{said} ")
        ]
        whole = [one for one in opened if said in (one.lower(), self._names[one])]
        followed = [one for one in opened if one in self._followed]
        found = whole or followed or (opened if self._is_strange(name) else [])
        is_one = len({self._names[one] for one in found}) == 1
        return Company(ticker=found[0], name=name) if is_one else None

    def may_be(self, name: str) -> Company | None:
        """A listed company's ticker or first word, which `find` takes for a product's name."""
        is_listed = name in self._names or name.lower().partition(" ")[0] in self._by_word
        return Company(ticker=name) if is_listed and not self.find(name) else None

    def is_name_of(self, company: Company, ticker: str) -> bool:
        """Whether it was found by a name that is `ticker`'s too, as another class of shares is."""
        return bool(company.name) and self._names.get(ticker) == self._names[company.ticker]

    def _is_strange(self, name: str) -> bool:
        word = re.compile(rf"\b{re.escape(name)}\b")
        is_said = (name in one.text and word.search(one.text) for one in self._own)
        return bool(self._own) and not any(is_said)

    def _is_named(self, ticker: str) -> bool:
        return any(self._names[ticker] in one.text.lower() for one in self._own)
