"""Harbor Kettle Co., a fictional maker of kettles, and a way to write its filings."""

import hashlib
from datetime import date

from core.filings.document import Document, Passage, PassageKind, Section, SectionKind, Table

QUARTER = "Three months ended June 30, 2031 | Three months ended June 30, 2030 · $ millions"


def filing(*sections, form="10-Q", period_end=date(2031, 6, 30), ticker="HKTL"):
    """Each section is (kind, title, *blocks), and a page of its own.

    A block is a paragraph, a "# heading", a "~ running head", or a list of table rows.
    """
    lines, passages, parts, tables, at = [], [], [], [], 0

    def add(text, kind, **more):
        nonlocal at
        end = at + len(text)
        passages.append(
            Passage(len(passages), kind, at, end, len(parts), heading, page=len(parts) + 1, **more)
        )
        lines.append(text)
        at = end + 1

    for kind, title, *blocks in sections:
        start, heading = at, ""
        add(title, PassageKind.HEADING)
        for block in blocks:
            if isinstance(block, list):
                top = at
                for row in block:
                    add(row, PassageKind.ROW, context=QUARTER, table=len(tables))
                tables.append(Table(heading, QUARTER, top, at - 1))
            elif block.startswith("# "):
                heading = block[2:]
                add(heading, PassageKind.HEADING)
            elif block.startswith("~ "):
                add(block[2:], PassageKind.FURNITURE)
            else:
                add(block, PassageKind.PROSE)
        parts.append(Section(title, SectionKind(kind), start, at))
    text = "\n".join(lines) + "\n"
    return Document(
        digest=hashlib.sha256(text.encode(errors="replace")).hexdigest(),
        text=text,
        sections=tuple(parts),
        passages=tuple(passages),
        tables=tuple(tables),
        facts=(),
        company="Harbor Kettle Co.",
        ticker=ticker,
        form=form,
        period_end=period_end,
    )


def discussion(*blocks, **more):
    return filing(("mda", "Discussion", *blocks), **more)


def depots(count):
    """Paragraphs that differ from one another, and all mention kettles."""
    return [
        f"Depot {n} shipped {1000 + 7 * n:,} kettles by barge. Its crew repainted {n + 2} cranes."
        for n in range(count)
    ]


REPORT = filing(
    ("contents", "Contents", "Capital expenditures and the recall of kettles, see page 9."),
    (
        "income_statement",
        "Statements of Operations",
        [
            "Net sales 912 840",
            "Cost of sales 530 505",
            "Gross profit 382 335",
            "Research and development 41 38",
            "Income from operations 120 101",
            "Net income 88 75",
        ],
    ),
    (
        "balance_sheet",
        "Balance Sheets",
        ["Inventories 214 190", "Deferred revenue 12 11", "Total assets 2,410 2,300"],
    ),
    (
        "cash_flow",
        "Statements of Cash Flows",
        [
            "Depreciation and amortization 30 28",
            "Net cash provided by operating activities 140 150",
            "Purchases of property and equipment (61) (40)",
            "Repurchases of common stock (25) (10)",
        ],
    ),
    (
        "mda",
        "Discussion",
        "# Segments",
        ["Home 600 590", "Hotel and Catering Supply 312 250"],
        "Hotel and Catering Supply (“HCS”) sells urns to commercial kitchens.",
        "HCS won a contract with a cruise line in May 2031.",
        "# Products",
        "In June 2031 we recalled 40,000 travel kettles after reports of scalding.",
        "~ Harbor Kettle Co. | Kettle recall update | 9",
        "# Outlook",
        "We now expect capital expenditures of $180 million in 2031.",
        *depots(30),
    ),
    (
        "risk_factors",
        "Risk Factors",
        "A recall of our travel kettles could harm us, and we may have to recall kettles.",
    ),
)
