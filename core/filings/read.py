"""Bytes to a Document."""

import hashlib
import re
from collections import Counter

from core.errors import BadInput
from core.filings.body import Body
from core.filings.cover import read_cover
from core.filings.document import Document, Fact
from core.filings.formats.detect import read_layout
from core.filings.identity import read_identity
from core.filings.prose.facts import prose_facts
from core.filings.tables.facts import table_facts
from core.filings.tagged_facts import tagged_facts
from core.filings.words.amounts import CURRENCY_SIGNS
from core.filings.words.scales import read_currency

_REPORTED_IN = re.compile(
    r"(?:xpressed|resented|tated|eported|mounts(?: are)?) in ([^\n.;)]{3,40})"
)


def read_filing(data: bytes, name: str = "") -> Document:
    """Read a filing in any format. `name` is only for the message of a refusal."""
    try:
        layout = read_layout(data)
        body = Body(layout)
        if not any(map(str.isalnum, body.text)):
            raise BadInput("has no text in it. Upload the filing itself, as HTML, PDF or text.")
    except BadInput as refusal:
        raise BadInput(f"{name or 'The file'} {refusal}") from None
    cover = read_cover(body, layout)
    identity = read_identity(body.text, layout)
    facts = list(tagged_facts(body, layout.markup))
    dollar = _reporting_currency(body, facts)
    facts += [
        *table_facts(body, cover.calendar, facts, dollar),
        *prose_facts(body, cover.calendar, facts, dollar),
    ]
    facts.sort(key=lambda fact: len(body.text) if fact.offset is None else fact.offset)
    return Document(
        digest=hashlib.sha256(data).hexdigest(),
        text=body.text,
        sections=tuple(body.sections),
        passages=tuple(body.passages),
        tables=tuple(body.tables),
        facts=tuple(facts),
        company=identity.company,
        ticker=next(iter(identity.tickers), None),
        cik=identity.cik,
        form=cover.form,
        period_end=cover.period_end,
        fiscal_year=cover.fiscal_year,
        fiscal_period=cover.fiscal_period,
        tickers=identity.tickers,
    )


def _reporting_currency(body: Body, tagged: list[Fact]) -> str:
    """What a figure with a bare "$", or with no sign, is in."""
    votes = Counter(fact.unit for fact in tagged if len(fact.unit) == 3)
    if not votes:
        for table in body.printed:
            signs = {e.amount.sign for line in table.lines for e in line.entries if e.amount}
            said = [table.scale.currency] if table.scale else []
            votes.update(filter(None, [*said, *map(CURRENCY_SIGNS.get, signs)]))
            votes["$"] += "$" in signs
        for text in table_leads(body):
            votes.update(filter(None, map(read_currency, _REPORTED_IN.findall(text))))
        dollars = votes.pop("$", 0)
        if dollars > votes.total():
            others = [unit for unit in votes if unit.endswith("d") and votes[unit] >= 3]
            return max(others, key=votes.__getitem__, default="usd")
    return votes.most_common(1)[0][0] if votes else "usd"


def table_leads(body: Body) -> list[str]:
    return [text for table in body.printed for text in table.lead]
