"""Quarterly reports of a fictional company, in inline XBRL, with any figures that a test needs."""

from calendar import month_name, monthrange
from html import escape
from pathlib import Path

SAMPLE = Path(__file__).resolve().parents[2] / "bot" / "terminal" / "sample"
THESIS = SAMPLE / "thesis.yaml"
Q1 = SAMPLE / "10-q-2025-03-31.html"
Q2 = SAMPLE / "10-q-2025-06-30.html"

REVENUE = "us-gaap:RevenueFromContractWithCustomerExcludingAssessedTax"
COST = "us-gaap:CostOfGoodsAndServicesSold"
CAPEX = "us-gaap:PaymentsToAcquirePropertyPlantAndEquipment"

DISCUSSION = (
    "Services revenue grew as more laboratories renewed their calibration plans.",
    "Our largest distributor, which resells about a fifth of our instruments, has told us that it "
    "will put its contract out to tender when the present term ends in December.",
)


def report(
    year=2025,
    quarter=2,
    *,
    products=(618, 600),
    services=(342, 300),
    cost_of_products=(385, 366),
    cost_of_services=(103, 96),
    operating_cash=(236, 262),
    capex=(92, 62),
    discussion=DISCUSSION,
    risks=(),
    company="Quillfeather Instruments, Inc.",
    ticker="QLFX",
    cik=9900001,
):
    """Each pair is this year's figure and last year's, in millions. Cash flows are year to date."""
    month = quarter * 3
    day = monthrange(year, month)[1]
    ended = f"{month_name[month]} {day}"
    contexts = {}

    def context(back, first_month, member=None):
        name = f"c{back}-{first_month}{member or ''}"
        axis = (
            '<xbrli:segment><xbrldi:explicitMember dimension="srt:ProductOrServiceAxis">'
            f"us-gaap:{member}Member</xbrldi:explicitMember></xbrli:segment>"
        )
        contexts[name] = (
            f'<xbrli:context id="{name}"><xbrli:entity>'
            f'<xbrli:identifier scheme="http://www.sec.gov/CIK">{cik:010}</xbrli:identifier>'
            f"{axis if member else ''}</xbrli:entity><xbrli:period>"
            f"<xbrli:startDate>{year - back}-{first_month:02}-01</xbrli:startDate>"
            f"<xbrli:endDate>{year - back}-{month:02}-{day}</xbrli:endDate>"
            "</xbrli:period></xbrli:context>"
        )
        return name

    def cover(name, value):
        return (
            f'<ix:nonNumeric name="dei:{name}" contextRef="{context(0, 1)}">{value}</ix:nonNumeric>'
        )

    def row(label, concept=None, pair=(), member=None, first_month=month - 2, outflow=False):
        cells = ""
        for back, value in enumerate(pair):
            fact = (
                f'<ix:nonFraction name="{concept}"'
                f' contextRef="{context(back, first_month, member)}"'
                ' unitRef="usd" scale="6" decimals="-6" format="ixt:num-dot-decimal"'
                f"""{' sign="-"' if value < 0 else ""}>{abs(value):,}</ix:nonFraction>"""
            )
            cells += f"<td>({fact})</td>" if outflow or value < 0 else f"<td>{fact}</td>"
        return f"<tr><td>{label}</td>{cells or '<td></td><td></td>'}</tr>"

    def statement(title, months, rows):
        length = {3: "Three", 6: "Six", 9: "Nine", 12: "Twelve"}[months]
        return [
            heading(title),
            "<p>(In millions)</p>",
            f'<table><tr><td></td><td colspan="2">{length} Months Ended {ended},</td></tr>',
            f"<tr><td></td><td>{year}</td><td>{year - 1}</td></tr>",
            *rows,
            "</table>",
        ]

    def heading(text):
        return f"<p><b>{text}</b></p>"

    revenue = [p + s for p, s in zip(products, services, strict=True)]
    cost = [p + s for p, s in zip(cost_of_products, cost_of_services, strict=True)]
    gross = [r - c for r, c in zip(revenue, cost, strict=True)]
    expenses = [round(r * 0.3) for r in revenue]
    operating = [g - e for g, e in zip(gross, expenses, strict=True)]
    period_end = cover("DocumentPeriodEndDate", f"{ended}, {year}")
    body = [
        "<p>A made-up filing. This company is fictional, and so is every figure here.</p>",
        heading(f"FORM {cover('DocumentType', '10-Q')}"),
        f"<p>For the quarterly period ended {period_end}</p>",
        heading(cover("EntityRegistrantName", company)),
        f"<p>Trading symbol: {cover('TradingSymbol', ticker)}</p>",
        heading("PART I – FINANCIAL INFORMATION"),
        heading("Item 1. Financial Statements"),
        *statement(
            "CONDENSED CONSOLIDATED STATEMENTS OF OPERATIONS",
            3,
            [
                row("Revenue:"),
                row("Products", REVENUE, products, "Product"),
                row("Services", REVENUE, services, "Service"),
                row("Total revenue", REVENUE, revenue),
                row("Cost of revenue:"),
                row("Products", COST, cost_of_products, "Product"),
                row("Services", COST, cost_of_services, "Service"),
                row("Total cost of revenue", COST, cost),
                row("Gross profit", "us-gaap:GrossProfit", gross),
                row("Operating expenses", "us-gaap:OperatingExpenses", expenses),
                row("Operating income", "us-gaap:OperatingIncomeLoss", operating),
            ],
        ),
        *statement(
            "CONDENSED CONSOLIDATED STATEMENTS OF CASH FLOWS",
            month,
            [
                row(
                    "Net cash provided by operating activities",
                    "us-gaap:NetCashProvidedByUsedInOperatingActivities",
                    operating_cash,
                    first_month=1,
                ),
                row("Purchases of property and equipment", CAPEX, capex, None, 1, outflow=True),
            ],
        ),
        heading("Item 2. Management’s Discussion and Analysis of Financial Condition"),
        *(f"<p>{escape(paragraph, quote=False)}</p>" for paragraph in discussion),
        heading("PART II – OTHER INFORMATION"),
        heading("Item 1A. Risk Factors"),
        heading("We depend on one supplier for our optical sensors."),
        "<p>If that supplier could not deliver, we might be unable to ship for months.</p>",
        *(heading(escape(title)) + f"<p>{escape(text)}</p>" for title, text in risks),
    ]
    hidden = [
        cover("EntityCentralIndexKey", f"{cik:010}"),
        cover("DocumentFiscalYearFocus", year),
        cover("DocumentFiscalPeriodFocus", f"Q{quarter}"),
    ]
    lines = [
        '<html xmlns="http://www.w3.org/1999/xhtml" xmlns:ix="http://www.xbrl.org/2013/inlineXBRL">',
        f'<head><meta charset="utf-8"/><title>{company} (fictional)</title></head><body>',
        '<div style="display:none"><ix:header><ix:hidden>',
        *hidden,
        "</ix:hidden><ix:resources>",
        *contexts.values(),
        '<xbrli:unit id="usd"><xbrli:measure>iso4217:USD</xbrli:measure></xbrli:unit>',
        "</ix:resources></ix:header></div>",
        *body,
        "</body></html>\n",
    ]
    return "\n".join(lines).encode()


Q3 = report(2025, 3, operating_cash=(420, 390), capex=(120, 100))
"""A later quarter, in which free cash flow has recovered."""
NOTE = b"Quillfeather (QLFX) desk note\n\nFree cash flow was $160 million, up 6% year over year.\n"
"""Undated, and at odds with the second quarter's report."""


def marked(word, quarter=2, year=2025, services=342):
    """A report whose passage on the distributor has a word that can be searched for."""
    said = (
        f"Our largest distributor, {word}, has told us that it will put its contract out to tender."
    )
    return report(year, quarter, services=(services, 300), discussion=(said,))
