"""Bytes to a Document."""

import hashlib

from core.errors import BadInput
from core.filings.body import Body
from core.filings.completeness import cut_short
from core.filings.cover import read_cover
from core.filings.currency import reporting_currency
from core.filings.document import Document
from core.filings.formats.detect import read_layout
from core.filings.identity import read_identity
from core.filings.prose.facts import prose_facts
from core.filings.tables.facts import table_facts
from core.filings.tagged_facts import tagged_facts


def read_filing(data: bytes, name: str = "") -> Document:
    """Read a filing in any format. `name` is only for the message of a refusal."""
    try:
        layout = read_layout(data)
        layout.drop_orphans()
        body = Body(layout)
        if not any(map(str.isalnum, body.text)):
            raise BadInput("has no text in it. Upload the filing itself, as HTML, PDF or text.")
    except BadInput as refusal:
        raise BadInput(f"{name or 'The file'} {refusal}") from None
    cover = read_cover(body, layout)
    identity = read_identity(body.text, layout)
    facts = list(tagged_facts(body, layout.markup))
    dollar = reporting_currency(body, facts)
    facts += [
        *table_facts(body, cover.calendar, facts, dollar),
        *prose_facts(body, cover, facts, dollar, identity.company),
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
        dating=cover.dating,
        warnings=(*layout.warnings, *cut_short(body.text, cover.form, unclosed=layout.unclosed)),
    )
