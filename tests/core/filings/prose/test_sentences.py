import pytest

from tests.support.pages import QUARTERLY, bold, p, read, said, table

OPENING = QUARTERLY + table(
    "| 2*Six Months Ended June 30,\n| 2025 | 2024\nOther | n/a | n/a\nRate | 1% | 2%"
)
Q2, HALF, LAST_Q2 = "3m 2025-06-30", "6m 2025-06-30", "3m 2024-06-30"


def stated(*parts):
    document = read(OPENING, bold("Item 2. Management’s Discussion and Analysis"), *parts)
    pairs = zip(document.facts, said(document), strict=True)
    return [
        f"{fact.label}: {words} {fact.column}".strip()
        for fact, words in pairs
        if fact.origin == "prose"
    ]


@pytest.mark.parametrize(
    ("sentence", "facts"),
    [
        (
            "Comparable store sales for the second quarter of 2025 decreased 0.7 percent.",
            [f"Comparable store sales: Δ-0.7 percent {Q2}"],
        ),
        (
            "oGarden sales for the second quarter of 2025 decreased 3 percent.",
            [f"Garden sales: Δ-3 percent {Q2}"],
        ),
        (
            "In the quarter, online sales rose 4% to $46.6 million from $44.8 million a year ago.",
            [
                f"online sales: Δ4 percent {Q2}",
                f"online sales: 46600000 usd {Q2}",
                f"online sales: 44800000 usd {LAST_Q2}",
            ],
        ),
        (
            "Revenue rose 16% and 14% for the three and six months ended June 30, 2025, "
            "respectively.",
            [f"Revenue: Δ16 percent {Q2}", f"Revenue: Δ14 percent {HALF}"],
        ),
        (
            "Second quarter revenue was $2.1 billion, up 9% year over year and up 3% sequentially.",
            [f"revenue: 2100000000 usd {Q2}", f"revenue: Δ9 percent {Q2}"],
        ),
        (
            "For the second quarter, sales grew 10%, or 11% on a constant currency basis.",
            [f"sales: Δ10 percent {Q2}", f"sales: Δ11 percent {Q2} constant currency basis"],
        ),
        (
            "Gross margin expanded 120 basis points in the quarter, and diluted EPS was $1.25.",
            [f"Gross margin: Δ1.20 points {Q2}", f"diluted EPS: 1.25 usd_per_share {Q2}"],
        ),
        (
            "As of June 30, 2025, we had approximately 3,600 full-time employees.",
            ["full-time employees: 3600 count 0m 2025-06-30"],
        ),
        (
            "Backlog, as defined in Note 1, was $9.1 billion as of June 30, 2025.",
            ["Backlog: 9100000000 usd 0m 2025-06-30"],
        ),
        (
            "Second quarter revenue was $9 billion, up 41% from Q1, up 279% from a year ago.",
            [f"revenue: 9000000000 usd {Q2}"],
        ),
        (
            "Second quarter revenue rose 41% from the previous quarter and up 79% from a year ago.",
            [f"revenue: Δ79 percent {Q2}"],
        ),
        (
            "Comparable sales (sales for stores open at least 14 months) rose 8.0% compared to an "
            "increase of 14.4% in the second quarter of 2024, driven by a 9.0% increase in "
            "transactions and a 1.0% decrease in average ticket.",
            [
                f"Comparable sales: Δ8.0 percent {Q2}",
                f"transactions: Δ9.0 percent {Q2}",
                f"average ticket: Δ-1.0 percent {Q2}",
            ],
        ),
        (
            "Second quarter selling costs rose 5%, driven by a 10% increase in headcount.",
            [f"selling costs: Δ5 percent {Q2}"],
        ),
        (
            "On a non-GAAP basis, gross margin was 57% in the quarter, net income was $2 million.",
            [f"gross margin: 57 percent {Q2} non-GAAP", f"net income: 2000000 usd {Q2} non-GAAP"],
        ),
        (
            "Second quarter net income was $44 million, or $0.89 per diluted share.",
            [
                f"net income: 44000000 usd {Q2}",
                f"net income per diluted share: 0.89 usd_per_share {Q2}",
            ],
        ),
        (
            "Second quarter gross profit was $9 million, or 58% of sales, versus 59% a year ago.",
            [
                f"gross profit: 9000000 usd {Q2}",
                f"gross profit as a percentage of sales: 58 percent {Q2}",
                f"gross profit as a percentage of sales: 59 percent {LAST_Q2}",
            ],
        ),
        (
            "Sales rose 14% (15% in constant currencies) for the quarter.",
            [f"Sales: Δ14 percent {Q2}", f"Sales: Δ15 percent {Q2} constant currencies"],
        ),
        (
            "At the end of the second quarter, the Company operated 1,362 stores totaling 9 acres.",
            ["stores: 1362 count 0m 2025-06-30"],
        ),
    ],
)
def test_a_plain_statement_gives_its_figures(sentence, facts):
    assert stated(p(sentence)) == facts


@pytest.mark.parametrize(
    "sentence",
    [
        "Revenue increased 5%.",
        "We expect revenue of $3 billion for the second quarter of 2025.",
        "Revenue was $3 billion in the third quarter of 2025.",
        "If rates rose 1%, interest would have been $5 million in the second quarter of 2025.",
        "Excluding the sale of a plant, revenue increased 5% in the second quarter of 2025.",
        "In the second quarter of 2025, revenue increased 5% in Germany.",
        "In the second quarter of 2025, revenue rose 5% compared to the first quarter of 2025.",
        "In the second quarter of 2025, revenue increased 5% from the prior quarter.",
        "Sequentially, revenue increased 5% in the second quarter of 2025.",
        "In the second quarter of 2025, the loss ratio improved 2 points.",
        "In the second quarter of 2025, the increase was $5 million.",
        "In the second quarter of 2025, costs were $5 million higher.",
        "In the second quarter of 2025, prices were 5% to 7%.",
    ],
)
def test_a_doubtful_sentence_gives_nothing(sentence):
    assert stated(p(sentence)) == []


def test_a_sentence_takes_its_period_from_its_heading_until_another_is_named():
    assert stated(
        bold("Three months ended June 30, 2025"),
        p("Sales rose 5%. The first half of 2025 was slower. Orders rose 2%."),
    ) == [f"Sales: Δ5 percent {Q2}"]


def test_an_outlook_and_the_risk_factors_give_nothing():
    sentence = p("Revenue of $3 billion for the second quarter of 2025.")
    assert stated(sentence)
    assert (
        stated(bold("Outlook"), sentence) == stated(bold("Item 1A. Risk Factors"), sentence) == []
    )
