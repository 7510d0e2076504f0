"""One figure, printed as different filers print it: currencies, restatements, shares, periods."""

from functools import cache

import pytest

from core.filings.read import read_filing
from core.formulas.parser import parse
from core.formulas.tree import write
from core.theses.thesis import Claim, Status
from core.verdicts.arithmetic import judge_by_arithmetic
from tests.support import pages

QUARTER = "FORM 10-Q\nFor the quarterly period ended June 30, 2025"
RELEASE = (
    "Harbor Announces Second Quarter 2025 Results\nResults for the quarter ended June 30, 2025"
)
TRANSITION = "FORM 10-KT\nFor the transition period from {} 1, 2024 to December 31, 2024"
HEADS = "| 2*Three Months Ended June 30,\n| 2025 | 2024\n"
MILLIONS = "(In millions, except per share amounts)"


@cache
def filing(rows, cover=QUARTER, scale=MILLIONS):
    lines = (*map(pages.p, cover.split("\n")), pages.bold("Consolidated Statements of Operations"))
    return pages.read(*lines, pages.p(scale), pages.table(rows))


def result(text, document, *earlier):
    """Whether the claim holds, and its figure. None if there is no verdict."""
    verdict = judge_by_arithmetic(Claim(id="", text=text), document, earlier)
    if verdict.status is Status.UNKNOWN:
        return None
    return verdict.status is Status.SUPPORTED, round(float(verdict.figure.value), 2)


def tagged(rows, cover=""):
    """A 10-Q. Each row has a label, a concept, a unit, a member or none, and two figures."""

    def context(name, member, period):
        axis = f'<xbrldi:explicitMember dimension="h:Axis">h:{member}Member</xbrldi:explicitMember>'
        entity = (
            f"<xbrli:entity><xbrli:segment>{axis * bool(member)}</xbrli:segment></xbrli:entity>"
        )
        dates = "".join(f"<xbrli:{edge}>{day}</xbrli:{edge}>" for edge, day in period.items())
        about = f"{entity}<xbrli:period>{dates}</xbrli:period>"
        return f'<xbrli:context id="{name}">{about}</xbrli:context>'

    contexts = [
        context(
            f"c{year}{member}", member, {"startDate": f"{year}-04-01", "endDate": f"{year}-06-30"}
        )
        for member in {row[3] for row in rows}
        for year in (2025, 2024)
    ] + [context(each, each, {"instant": "2025-07-25"}) for each in ("CommonStock", "CommonClassB")]
    units = (
        '<xbrli:unit id="usd"><xbrli:measure>iso4217:USD</xbrli:measure></xbrli:unit>'
        '<xbrli:unit id="n"><xbrli:measure>xbrli:shares</xbrli:measure></xbrli:unit>'
        '<xbrli:unit id="eps"><xbrli:divide><xbrli:unitNumerator><xbrli:measure>iso4217:USD'
        "</xbrli:measure></xbrli:unitNumerator><xbrli:unitDenominator><xbrli:measure>xbrli:shares"
        "</xbrli:measure></xbrli:unitDenominator></xbrli:divide></xbrli:unit>"
    )
    printed = "\n".join(
        f"{label} | "
        + " | ".join(
            tag(f"us-gaap:{concept}", f"c{year}{member}", unit, figure)
            for year, figure in zip((2025, 2024), figures, strict=True)
        )
        for label, concept, unit, member, *figures in rows
    )
    header = f"<ix:header><ix:resources>{''.join(contexts)}{units}</ix:resources></ix:header>"
    lines = (*map(pages.p, QUARTER.split("\n")), cover, pages.bold("Statements of Operations"))
    return pages.read(header, *lines, pages.table(HEADS + printed))


def tag(concept, context, unit, figure):
    names = f'name="{concept}" contextRef="{context}" unitRef="{unit}"'
    return f"<ix:nonFraction {names}>{figure}</ix:nonFraction>"


IN_TWO = """Total net revenues | 6,000,000 | 7,200,000 | 1,000,000
Gross profit | 3,600,000 | 4,320,000 | 600,000
Net income | 720,000 | 1,080,000 | 150,000
"""
PER_ADS = [
    """Net income per ordinary share
Basic | 0.75 | 1.10 | 0.16
Diluted | 0.70 | 1.08 | 0.15
Net income per ADS
Basic | 6.00 | 8.80 | 1.22
Diluted | 5.60 | 8.64 | 1.20""",
    """Diluted earnings per ADS (each ADS represents eight ordinary shares) | 5.60 | 8.64 | 1.20
Diluted earnings per share | 0.70 | 1.08 | 0.15""",
    """Earnings per share attributable to ordinary shareholders
-Diluted | 0.70 | 1.08 | 0.15
Earnings per American depositary share (“ADS”) attributable to ordinary shareholders
-Diluted | 5.60 | 8.64 | 1.20""",
]
STACKED = "| 3*Three Months Ended June 30,\n| 2024 | 2025 | 2025\n"


@pytest.mark.parametrize(
    ("heads", "scale", "code", "per_ads"),
    [
        (STACKED + "| RMB | RMB | US$", "(In thousands, except per share data)", "RMB", 0),
        (STACKED + "| RMB’000 | RMB’000 | US$’000", "(Unaudited)", "CNY", 1),
        (STACKED + "| NT$ | NT$ | US$ (Note 3)", "(In thousands, except per share)", "NT$", 2),
        (STACKED + "| HK$ | HK$ | USD", "(All amounts in thousands, except per share)", "HKD", 0),
        (
            STACKED + "| ₹ | ₹ | Convenience translation into US$",
            "(In thousands, except per share data)",
            "INR",
            1,
        ),
        (
            "| 3*Three Months Ended\n| June 30, 2024 | 2*June 30, 2025\n| RMB | RMB | US$",
            "(Amounts in thousands of Renminbi (“RMB”) and U.S. dollars (“US$”), except per share)",
            "RMB",
            2,
        ),
    ],
)
def test_a_translation_serves_only_a_threshold_in_its_currency(heads, scale, code, per_ads):
    document = filing(f"{heads}\n{IN_TWO}{PER_ADS[per_ads]}", RELEASE, scale)
    expected = {
        "Revenue grows 15%": (True, 20),
        "Gross margin stays above 55%": (True, 60),
        "Revenue stays above $2bn a quarter": (False, 1e9),
        f"Revenue stays above {code} 7bn a quarter": (True, 7.2e9),
        "Revenue stays above €2bn a quarter": None,
        "Earnings per ADS grow 40%": (True, 54.29),
        "Diluted earnings per ADS exceed $1": (True, 1.2),
        f"EPS per ADS exceeds {code} 9": (False, 8.64),
        "EPS grows": (True, 54.29),
        "EPS exceeds $1": None,
    }
    assert {text: result(text, document) for text in expected} == expected


@pytest.mark.parametrize(
    ("scale", "threshold"),
    [
        ("(CHF millions, except per share)", "CHF 400m"),
        ("(In millions of Swiss francs)", "400m Swiss francs"),
        ("DKK million", "400m DKK"),
        ("DKKm", "DKK400m"),
        ("(MSEK)", "SEK 0.4bn"),
        ("(Millions of yen)", "400 million yen"),
        ("(In millions of Canadian dollars)", "C$400m"),
        ("Amounts in NOK million", "NOK 400-450m"),
    ],
)
def test_a_threshold_is_compared_only_in_its_own_currency(scale, threshold):
    document = filing(HEADS + "Revenue | 470 | 480\nNet income | 18 | 33", RELEASE, scale)
    assert result(f"Quarterly revenue reaches {threshold}", document) == (True, 470e6)
    assert result("Quarterly revenue exceeds $400m", document) is None
    assert result("Quarterly revenue exceeds £400m", document) is None


def test_a_written_formula_keeps_its_currency():
    assert write(parse("revenue > 20bn DKK")) == "revenue > DKK 20bn"


RESTATED = "Revenue | 470 | 480\nNet income | 18 | 33"
BRIDGE = "Revenue | 520 | (50) | 470\nNet income | 56 | (38) | 18"
ONE_QUARTER = "| 3*Three Months Ended June 30, 2025\n"


@pytest.mark.parametrize(
    "rows",
    [
        f"{HEADS}| (Restated) | \n{RESTATED}",
        f"{HEADS}| As Restated | As Restated\n{RESTATED}",
        f"{HEADS}| | (As Revised)\n{RESTATED}",
        f"{HEADS}| (Unaudited and restated) | (Unaudited)\n{RESTATED}",
        f"{HEADS}| (As restated, see Note 2) | \n{RESTATED}",
        f"{HEADS}| | (As Adjusted)\n{RESTATED}",
        f"{ONE_QUARTER}| As Reported | Adjustments | As Restated\n{BRIDGE}",
        f"{ONE_QUARTER}| As Previously Reported | Restatement Impacts | Restated\n{BRIDGE}",
        f"{ONE_QUARTER}| As Originally Reported | Effect of Change | As Adjusted\n{BRIDGE}",
        f"{HEADS}Revenue, as previously reported | 520 | 480\nRevenue, as restated | 470 | 480\n"
        "Net income, as previously reported | 56 | 33\nNet income, as restated | 18 | 33",
        f"{HEADS}As previously reported\nRevenue | 520 | 480\nNet income | 56 | 33\n"
        f"As restated\n{RESTATED}",
    ],
)
def test_the_restated_figure_is_the_companys(rows):
    document = filing(rows)
    assert result("Net income exceeds $40m a quarter", document) == (False, 18e6)
    if "2024" in rows:
        assert result("Revenue grows", document) == (False, -2.08)


TOP = HEADS + "Revenue | 2,000 | 1,800\nNet income | 40 | 130\n"
SOLD = "Operating income | 220 | 230\nIncome from continuing operations before taxes | 200 | 210\n"
SOLD += "Income from continuing operations | 150 | 110\nDiscontinued operations | (110) | 20\n"


@pytest.mark.parametrize(
    "rows",
    [
        "Diluted earnings per share:\nContinuing operations | $1.50 | $1.10\n"
        "Discontinued operations | (1.10) | 0.20\nNet income | $0.40 | $1.30",
        "Earnings per share from continuing operations:\nBasic | $1.55 | $1.15\n"
        "Diluted | $1.50 | $1.10\nEarnings per share:\nBasic | $0.45 | $1.35\n"
        "Diluted | $0.40 | $1.30",
        "Basic earnings per share:\nIncome from continuing operations | $1.55 | $1.15\n"
        "Net income | $0.45 | $1.35\nDiluted earnings per share:\n"
        "Income from continuing operations | $1.50 | $1.10\nNet income | $0.40 | $1.30",
        "Diluted EPS - continuing operations | $1.50 | $1.10\nDiluted EPS | $0.40 | $1.30",
    ],
)
def test_continuing_operations_are_told_from_the_whole(rows):
    document = filing(TOP + SOLD + rows)
    expected = {
        "Continuing EPS stays above $1": (True, 1.5),
        "EPS from continuing operations stays above $1": (True, 1.5),
        "Continuing-operations diluted EPS grows": (True, 36.36),
        "Continuing net income grows": (True, 36.36),
        "EPS stays above $1": (False, 0.4),
    }
    assert {text: result(text, document) for text in expected} == expected


@pytest.mark.parametrize(
    "row",
    [
        "Net loss per share | $(0.40) | $(0.25)",
        "Basic loss per common share | $(0.40) | $(0.25)",
        "Net loss per share, basic and diluted | $(0.40) | $(0.25)",
        "Loss per share:\nBasic | $(0.40) | $(0.25)",
        "Net loss per share attributable to common stockholders - basic | $(0.40) | $(0.25)",
    ],
)
def test_the_only_eps_is_the_eps(row):
    assert result("Loss per share narrows", filing(TOP + row)) == (False, -0.15)


REVENUE = ("Revenues", "Revenues", "usd", "", 5200, 4900)


@pytest.mark.parametrize(
    "document",
    [
        lambda: filing(
            TOP + "Net income per Class A share | $15.00 | $12.50\n"
            "Net income per Class B share | $1.50 | $1.25"
        ),
        lambda: filing(
            TOP + "Diluted earnings per share:\nClass A common stock | $15.00 | $12.50\n"
            "Class B common stock | $1.50 | $1.25"
        ),
        lambda: filing(
            TOP + "Class A Common Stock:\nBasic earnings per share | $15.10 | $12.60\n"
            "Diluted earnings per share | $15.00 | $12.50\nClass B Common Stock:\n"
            "Basic earnings per share | $1.51 | $1.26\nDiluted earnings per share | $1.50 | $1.25"
        ),
        lambda: filing(
            "| 2*Three Months Ended June 30, 2025 | 2*Three Months Ended June 30, 2024\n"
            "| Class A | Class B | Class A | Class B\nNet income | $100 | $50 | $90 | $40\n"
            "Diluted net income per share | $15.00 | $1.50 | $12.50 | $1.25"
        ),
        lambda: tagged(
            [
                REVENUE,
                ("Diluted", "EarningsPerShareDiluted", "eps", "CommonClassA", "15.00", "12.50"),
                ("Diluted", "EarningsPerShareDiluted", "eps", "ClassBCommonStock", "1.50", "1.25"),
            ]
        ),
    ],
)
def test_each_class_has_its_own_eps(document):
    document = document()
    expected = {
        "Class A EPS stays above $1.40": (True, 15),
        "Class B EPS stays above $1.60": (False, 1.5),
        "EPS for Class B shares stays above $1.60": (False, 1.5),
        "Earnings per Class A share exceed $10": (True, 15),
        "Class C EPS stays above $1": None,
        "EPS grows 10%": (True, 20),
        "EPS stays above $2": None,
    }
    assert {text: result(text, document) for text in expected} == expected


def test_one_row_may_be_the_eps_of_two_classes():
    document = filing(TOP + "Diluted net income per Class A and Class B share | $1.50 | $1.20")
    assert result("Class B EPS grows", document) == (True, 25)
    assert result("Class C EPS grows", document) is None


def test_the_shares_outstanding_are_those_of_every_class_on_the_cover():
    counts = {"CommonStock": 200, "CommonClassB": 3000}
    name = "dei:EntityCommonStockSharesOutstanding"
    cover = "".join(f"<p>{tag(name, each, 'n', n)} shares</p>" for each, n in counts.items())
    document = tagged([REVENUE], cover)
    assert result("Shares outstanding stay above 3,100", document) == (True, 3200)
    assert result("Class B shares outstanding stay above 3,100", document) == (False, 3000)


@pytest.mark.parametrize(("weeks", "year"), [("Sixteen", 1040e6), ("12", 1386666666.67)])
def test_a_quarter_is_annualized_by_its_weeks(weeks, year):
    rows = f"| 2*{weeks} Weeks Ended\n| April 20, 2025 | April 21, 2024\nRevenue | $320 | $256"
    document = filing(rows, "FORM 10-Q\nFor the quarterly period ended April 20, 2025")
    assert result("Annualized revenue exceeds $1bn", document) == (True, year)


@pytest.mark.parametrize(
    ("month", "heading", "old_end"),
    [
        ("July", "Six Months Ended December 31, 2024", "June 30"),
        ("April", "Nine Months Ended December 31, 2024", "March 31"),
        ("October", "Three Months Ended December 31, 2024", "September 30"),
        ("September", "Four Months Ended December 31, 2024", "August 31"),
        ("June", "Seven Months Ended December 31, 2024", "May 31"),
        ("July", "Transition Period Ended December 31, 2024", "June 30"),
        ("July", "Transition period from July 1, 2024 to December 31, 2024", "June 30"),
    ],
)
def test_a_transition_period_is_the_one_reported(month, heading, old_end):
    heads = f"| {heading} | Year Ended {old_end}, 2024 | Year Ended {old_end}, 2023\n"
    rows = heads + "Net sales | $300 | $900 | $800\nNet income (loss) | (20) | 90 | 70"
    document = filing(rows, TRANSITION.format(month))
    assert result("Net income stays positive", document) == (False, -20e6)
    assert result("Revenue grows", document) is None
    assert result("Revenue stays above $350m", document) is None


def test_sequentially_on_an_annual_report_is_the_fourth_quarter_against_the_third():
    year = filing(
        "| 2*Year Ended December 31,\n| 2024 | 2023\nRevenue | $1,960 | $1,880",
        "FORM 10-K\nFor the fiscal year ended December 31, 2024",
    )
    third = filing(
        "| 2*Three Months Ended September 30, | 2*Nine Months Ended September 30,\n"
        "| 2024 | 2023 | 2024 | 2023\nRevenue | $520 | $470 | $1,500 | $1,380",
        "FORM 10-Q\nFor the quarterly period ended September 30, 2024",
    )
    assert result("Revenue grows sequentially", year, third) == (False, -11.54)
    assert result("Revenue grows sequentially", year) is None


def test_markdown_with_the_currency_in_each_heading():
    heads = (f"Three months ended June 30, {each}" for each in ("2024 RMB", "2025 RMB", "2025 US$"))
    rows = "".join(f"| {row} |\n" for row in (IN_TWO + PER_ADS[1]).split("\n"))
    text = f"# {RELEASE}\n\n(In thousands, except per share and per ADS data)\n\n"
    text += f"| | {' | '.join(heads)} |\n|---|---|---|---|\n{rows}"
    assert result("Earnings per ADS grow", read_filing(text.encode())) == (True, 54.29)
