from datetime import date
from decimal import Decimal

import pytest

from core.filings.document import Origin, Period
from tests.support.pages import QUARTERLY, p, read, said, table

HEADER = """<div style="display:none"><ix:header><ix:hidden>
<ix:nonFraction name="x:Hidden" contextRef="q" unitRef="n">7</ix:nonFraction>
</ix:hidden><ix:resources>
<xbrli:context id="q"><xbrli:period><xbrli:startDate>2025-04-01</xbrli:startDate>
<xbrli:endDate>2025-06-30</xbrli:endDate></xbrli:period></xbrli:context>
<xbrli:context id='saws'><xbrli:entity><xbrli:segment>
<xbrldi:explicitMember dimension="srt:ProductOrServiceAxis">x:SawsMember</xbrldi:explicitMember>
<xbrldi:typedMember dimension="x:DueAxis"><x:DueAxis.domain>2026-01-01</x:DueAxis.domain>
</xbrldi:typedMember></xbrli:segment></xbrli:entity>
<xbrli:period><xbrli:instant>2025-06-30</xbrli:instant></xbrli:period></xbrli:context>
<xbrli:unit id="usd"><xbrli:measure>iso4217:USD</xbrli:measure></xbrli:unit>
<xbrli:unit id="eur"><xbrli:measure>iso4217:EUR</xbrli:measure></xbrli:unit>
<xbrli:unit id="n"><xbrli:measure>xbrli:pure</xbrli:measure></xbrli:unit>
<xbrli:unit id="eps"><xbrli:divide><xbrli:unitNumerator><xbrli:measure>iso4217:USD</xbrli:measure>
</xbrli:unitNumerator><xbrli:unitDenominator><xbrli:measure>xbrli:shares</xbrli:measure>
</xbrli:unitDenominator></xbrli:divide></xbrli:unit></ix:resources></ix:header></div>"""


def tag(text, attributes="", unit="usd", context="q", name="x:Sales"):
    return (
        f'<ix:nonFraction name="{name}" contextRef="{context}" unitRef="{unit}" {attributes}>'
        f"{text}</ix:nonFraction>"
    )


@pytest.mark.parametrize(
    ("printed", "value", "unit"),
    [
        (tag("1,234.5", 'scale="6" format="ixt:num-dot-decimal"'), "1234500000", "usd"),
        (tag("1.234,5", 'format="ixt:num-comma-decimal"', "eur"), "1234.5", "eur"),
        (tag("12", 'sign="-" scale="3"'), "-12000", "usd"),
        (tag("—", 'format="ixt:fixed-zero" scale="6"'), "0", "usd"),
        (tag("twenty-one", 'format="ixt-sec:numwordsen"', "n"), "21", "ratio"),
        (tag("14.1", 'scale="-2"', "n"), "14.1", "percent"),
        (tag("0.07", unit="eps"), "0.07", "usd_per_share"),
        (tag("<span>1,2</span><span>00</span>"), "1200", "usd"),
    ],
)
def test_a_tag_is_read_with_its_format_scale_sign_and_unit(printed, value, unit):
    fact = read(HEADER, f"<p>It came to {printed}.</p>").facts[0]
    assert (fact.value, fact.unit, fact.origin) == (Decimal(value), unit, Origin.XBRL)
    assert "E" not in str(fact.value)


def test_nested_and_hidden_facts_are_kept_and_nil_ones_are_not():
    nested = tag(tag("5", name="x:Inner", context="saws"))
    document = read(HEADER, f"<p>{nested} and {tag('', 'xsi:nil=true')}</p>")
    outer, inner, hidden = document.facts
    assert (outer.value, outer.dimensions) == (5, {})
    assert inner.period == Period(None, date(2025, 6, 30))
    assert inner.dimensions == {
        "srt:ProductOrServiceAxis": "x:SawsMember",
        "x:DueAxis": "2026-01-01",
    }
    assert (hidden.concept, hidden.passage) == ("x:Hidden", None)
    assert document.text == "5 and"


def test_a_tagged_cell_has_its_rows_words_and_its_untagged_neighbours_are_read_too():
    rows = f"""| 3*Three Months Ended June 30,
               (in millions) | 2025 | 2024 | Change
               Net sales:
               >Saws<sup>1</sup> | ${tag("120", 'scale="6"')} | $100 | 20%"""
    document = read(HEADER, QUARTERLY, table(rows))
    facts = [fact for fact in document.facts if fact.label == "Saws"]
    assert [(fact.origin.value, fact.group) for fact in facts] == [
        ("xbrl", "Net sales"),
        *[("table", "Net sales")] * 2,
    ]
    assert said(document, "Saws")[2] == "Δ20 percent 3m 2025-06-30"
    assert document.passages[facts[0].passage].context == (
        "Net sales · Three Months Ended June 30: 2025 | 2024 | Change · in millions"
    )


def test_text_is_what_a_browser_shows():
    document = read(
        "<script>var a;</script><style>p{}</style><div style='display:none'>hidden</div>",
        "<P><FONT>Rev</FONT><FONT>enue &amp; costs&nbsp;&#151; up</FONT><P>Next<br><br>Last",
    )
    assert document.text == "Revenue & costs — up\nNext\nLast"


def test_a_table_that_only_arranges_words_is_prose():
    document = read(
        table("• | Sales of saws rose.\n(1) | Before tax, and before the cost of sales.")
    )
    assert not document.tables
    assert document.text.splitlines()[0] == "• Sales of saws rose."


def test_a_table_inside_a_page_laid_out_as_a_table_is_found():
    inner = table("(in thousands) | Three Months Ended June 30, 2025\nSales | $12")
    document = read(QUARTERLY, f"<table><tr><td>{p('Results')}{inner}</td><td>x</td></tr></table>")
    assert said(document) == ["12000 usd 3m 2025-06-30"]


@pytest.mark.parametrize("sales", ["1,200", tag("1,200", 'scale="6"')])
def test_a_page_of_text_placed_at_points_is_read_as_it_looks(sales):
    space = '<div style="display:inline-block;width:4px"></div>'
    pieces = [
        (60, 20, f"Sales were as{space}follows (in millions):"),
        (400, 60, "Three Months Ended June 30,"),
        *[(520, 76, "2024"), (420, 76, "2025")],
        *[(60, 92, "Net sales"), (390, 92, "$"), (420, 92, sales), (520, 92, "1,100")],
        *[(60, 108, "Interest"), (428, 108, "(15)"), (528, 108, "(12)")],
    ]
    placed = (
        f'<div style="position:absolute;left:{x}px;top:{y}px">{t}</div>' for x, y, t in pieces
    )
    document = read(HEADER, QUARTERLY, f'<div style="position:relative">{"".join(placed)}</div>')
    assert "Sales were as follows (in millions):" in document.text
    assert said(document, "Net sales") == [
        "1200000000 usd 3m 2025-06-30",
        "1100000000 usd 3m 2024-06-30",
    ]


def test_an_exhibit_without_its_forms_contexts_is_read_as_if_untagged():
    rows = f"(in millions) | Three Months Ended June 30, 2025\nSales | ${tag('12')}"
    assert said(read(QUARTERLY, table(rows))) == ["12000000 usd 3m 2025-06-30"]
