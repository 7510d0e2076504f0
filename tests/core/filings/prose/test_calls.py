"""Calls of Quillfeather Outfitters, a fictional company."""

import pytest

from core.filings.read import read_filing
from core.theses.thesis import Claim, Status
from core.verdicts.arithmetic import judge_by_arithmetic
from core.verdicts.verdict import Reason


def call(remarks, questions="Thanks.", quarter="Third", named=True):
    turns = [
        ("Operator", f"Welcome to the Quillfeather {quarter} Quarter 2024 earnings call."),
        ("Host", "Thank you. Later we will open the call for your questions."),
        ("Finance Chief", f"Thanks, everyone. {remarks}"),
        ("Operator", "Thank you. Our first question comes from the back of the room."),
        ("Caller", f"Thanks. {questions}"),
    ]
    said = (f"{name}: {words}\n\n" if named else f"{words} " for name, words in turns)
    return read_filing("".join(said).encode())


def stated(*arguments, **options):
    return [
        f"{f.label} {f.column}".strip()
        + f": {'Δ' * f.change}{f.value.normalize():f} {f.period.months}m {f.period.end.year}"
        for f in call(*arguments, **options).facts
    ]


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(
    ("remarks", "facts"),
    [
        (
            "Looking at our channels, online sales grew 62% to $150 million, compared to "
            "$93 million last year.",
            [
                "online sales: Δ62 3m 2024",
                "online sales: 150000000 3m 2024",
                "online sales: 93000000 3m 2023",
            ],
        ),
        (
            "And, um, gross margin, you know, expanded 670 basis points to reach a record 59.1%.",
            ["gross margin: Δ6.7 3m 2024", "gross margin: 59.1 3m 2024"],
        ),
        ("Finally, we ended the quarter with 1,362 stores.", ["stores: 1362 0m 2024"]),
        ("We closed the quarter with $235 million in cash.", ["cash: 235000000 0m 2024"]),
        ("In quarter three, revenue rose 7%.", ["revenue: Δ7 3m 2024"]),
        ("In our store channel, total sales rose 8%.", ["store total sales: Δ8 3m 2024"]),
        (
            "Asia revenue rose 3%, with comparable sales down 1%.",
            ["Asia revenue: Δ3 3m 2024", "Asia comparable sales: Δ-1 3m 2024"],
        ),
        (
            "Tents returned to growth with net sales increasing 31%.",
            ["Tents net sales: Δ31 3m 2024"],
        ),
        (
            "Turning to Europe. Revenue grew 9%. It was warm. Gross margin was 40%. "
            "Moving to our results, gross margin was 50%.",
            ["Europe Revenue: Δ9 3m 2024", "gross margin: 50 3m 2024"],
        ),
        ("In China, revenue grew 20%. Comparable sales rose 8%.", ["China revenue: Δ20 3m 2024"]),
        (
            "Year to date, revenue grew 4%. Gross margin was 41%.",
            ["revenue: Δ4 9m 2024", "Gross margin: 41 9m 2024"],
        ),
        (
            "Results are on a non-GAAP basis unless we say otherwise. Revenue grew 4%. "
            "Gross margin was 41%.",
            ["Revenue: Δ4 3m 2024", "Gross margin non-GAAP: 41 3m 2024"],
        ),
    ],
)
def test_prepared_remarks_give_their_results(remarks, facts, named):
    assert stated(remarks, named=named) == facts


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(
    "remarks",
    [
        "We expect revenue of $300 million, up 15%.",
        "Now turning to our outlook. Revenue of $300 million, up 15%. Gross margin of 60%.",
        "For the fourth quarter, we see the following. Revenue of $300 million.",
        "If tariffs rose, gross margin was 50%.",
        "Last year was different. Revenue grew 24%.",
        "In October, revenue grew 20%.",
        "For the year, revenue grew 12%.",
        "Revenue grew 5% last quarter.",
        "Revenue is $300 million.",
        "Brightwater reported revenue of $300 million.",
        "Sequentially, revenue grew 5%.",
        "Our tax rate fell to 200 basis points.",
        "Prices rose sequentially. " * 4 + "Revenue grew 5%.",
    ],
)
def test_what_is_not_this_quarters_result_gives_nothing(remarks, named):
    assert stated(remarks, named=named) == []


@pytest.mark.parametrize("named", [True, False])
def test_questions_give_nothing(named):
    assert stated("It went well.", "Revenue grew 29% in the quarter.", named=named) == []


def test_a_fourth_quarters_call_must_say_whether_it_means_the_year():
    remarks = "Revenue grew 3%. For the year, revenue grew 12%. Gross margin was 40%."
    assert stated(remarks, quarter="Fourth") == [
        "revenue: Δ12 12m 2024",
        "Gross margin: 40 12m 2024",
    ]


RESULTS = call(
    "It was a good quarter. "
    * 80
    + "Net revenue was $2.4 billion. Operating income was $439 million, or 18.5% of net revenue. "
    "Net income was $315 million. Free cash flow was $85 million. "
    "HBX revenue reached a milestone of over $1 billion.",
    named=False,
)


def judge(text):
    return judge_by_arithmetic(Claim(id="c", text=text), RESULTS, [])


def test_a_figure_in_a_long_speech_is_cited_by_its_sentence():
    verdict = judge("FCF is positive")
    assert verdict.status is Status.SUPPORTED
    assert [one.quote for one in verdict.citations] == ["Free cash flow was $85 million."]


def test_a_share_of_rough_figures_is_the_stated_one_or_in_doubt():
    assert judge("Operating margin above 18.4%").status is Status.SUPPORTED
    assert judge("Net margin above 13.2%").reason is Reason.AMBIGUOUS
    assert judge("Net margin above 15%").status is Status.WEAKENED


def test_a_product_that_the_call_names_is_not_another_company():
    verdict = judge("HBX revenue above $1bn")
    assert verdict.reason is Reason.NEEDS_READING
    assert verdict.citations[0].quote.startswith("HBX revenue reached")
