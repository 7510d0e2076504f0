from functools import reduce

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.answers.asking import findings_for
from core.claims.companies import Company
from core.claims.question_reading import read_question
from core.filings.read import read_filing
from core.history.series import History
from core.theses.thesis import Claim
from tests.core.figures.harbor import SECOND_QUARTER, YEAR, read
from tests.support.outlooks import SPRING, SUMMER, release_text

COMPANIES = [Company(ticker="HRBR", name="Harborlight Marine, Inc."), Company(ticker="GM")]


def ask(*thread, documents=None, claims=()):
    asked = (read_question(text, COMPANIES) for text in thread)
    question = reduce(lambda earlier, later: later.after(earlier), asked)
    history = History.from_documents(documents or [read(SECOND_QUARTER), read(YEAR)])
    return findings_for(question, {"HRBR": history}, {"HRBR": claims})


def told(found):
    return [
        f"{one.figure.period}: {one.figure.shown}" for one in found.figures if not one.is_context
    ]


@pytest.mark.parametrize(
    ("thread", "figures"),
    [
        ("harborlight services rev last q?", ["Q2 2025: $360M"]),
        ("hrbr sales last year", ["FY 2024: $4,000M"]),
        ("revenue for the last 2 quarters", ["Q1 2025: $1,080M", "Q2 2025: $1,000M"]),
        ("revenue Q1 and Q2 24", ["Q1 2024: $900M", "Q2 2024: $1,000M"]),
        ("revenue in the March quarter", ["Q1 2025: $1,080M"]),
        ("revenue 1H25", ["H1 2025: $2,080M"]),
        ("ttm revenue", ["12 months to Jun 30, 2025: $4,180M"]),
        ("how much did revenue fall q/q?", ["Q2 2025: −7.4%", "Q2 2025: −$80M"]),
        ("what % of sales came from Services?", ["Q2 2025: 36.0%"]),
        ("Services gross margin and total debt", ["Q2 2025: 75.0%", "Jun 30, 2025: $1,200M"]),
        ("Services revenue / and last year?", ["Q2 2024: $300M"]),
        ("Services revenue / and gross margin?", ["Q2 2025: 75.0%"]),
        ("Services revenue / what about gross margin for that segment?", ["Q2 2025: 75.0%"]),
        ("give us revenue", ["Q2 2025: $1,000M"]),
        ("Services revenue / as a % of total?", ["Q2 2025: 36.0%"]),
        ("revenue in H1 / same period last year", ["H1 2024: $1,900M"]),
        ("EMEA vs China sales", ["Q2 2025: $220M", "Q2 2025: $120M"]),
        ("revenue in the quarter before last", ["Q1 2025: $1,080M"]),
        (
            "revenue over the last 2 quarters combined",
            ["Q1 2025 to Q2 2025: $2,080M", "Q1 2025: $1,080M", "Q2 2025: $1,000M"],
        ),
        ("EMEA sales / what about China?", ["Q2 2025: $120M"]),
        ("Services revenue / how much is that up?", ["Q2 2025: +20.0%", "Q2 2025: +$60M"]),
    ],
)
def test_gives_the_figure_for_the_period(thread, figures):
    found = ask(*thread.split(" / "))
    assert (told(found), found.gaps) == (figures, [])
    assert all(one.citations for one in found.figures)


@pytest.mark.parametrize(
    ("thread", "named"),
    [
        ("revenue in Q3 2019", "Q3 FY19"),
        ("revenue next quarter", "Q3 FY25"),
        ("revenue in the May quarter", "May quarter"),
        ("Racing revenue last quarter", "Racing"),
        ("organic revenue", "organic"),
        ("consensus EPS", "consensus"),
        ("revenue for calendar 2024", "calendar"),
        ("What was Marrowgate's revenue?", "Marrowgate"),
        ("Services gross margin / what about China?", "China"),
    ],
)
def test_names_what_it_cannot_answer_and_gives_nothing_in_its_place(thread, named):
    found = ask(*thread.split(" / "))
    assert not found.figures and named in found.gaps[0]


@pytest.mark.parametrize(
    "thread", [["US Services revenue"], ["Ferries revenue", "and net income for that segment?"]]
)
def test_a_part_that_is_not_found_is_never_the_whole(thread):
    assert not ask(*thread).figures


def test_a_series_names_the_periods_that_it_lacks():
    found = ask("revenue for the last 4 quarters")
    assert len(told(found)) == 2 and "Q3 FY24 and Q4 FY24" in found.gaps[0]


def test_a_question_about_something_else_is_left_to_the_passages():
    found = ask("Is this a great business?")
    assert not (found.figures or found.gaps)


def test_a_ticker_that_is_a_measure_is_the_company_only_beside_another_figure():
    assert read_question("HRBR GM last q", COMPANIES).tickers == ("HRBR",)
    assert read_question("GM capex", COMPANIES).tickers == ("GM",)


@pytest.mark.parametrize(
    ("question", "passes"),
    [
        ("which of my names have falling boat sales?", "HRBR"),
        ("which of my names have rising boat sales?", "None"),
        ("which of my names have Services growth above 15%?", "HRBR"),
        ("any of our names with operating margin under 10%?", "None"),
    ],
)
def test_screens_the_book(question, passes):
    assert ask(question).lines[0].startswith(f"{passes}, of the 1 name")


def test_says_what_the_rest_of_the_year_needs():
    claims = [Claim(id="sales", text="Revenue reaches $4.5bn in FY25")]
    found = ask("what do they need in H2 to hit my target?", claims=claims)
    assert "the rest needs $2,420M" in found.lines[0] and not found.gaps
    assert "Q3 alone" in ask("what do they need in Q3 to hit my target?", claims=claims).gaps[0]


def test_gives_a_guide_and_never_another_periods():
    texts = release_text(2, *SUMMER), release_text(1, *SPRING)
    releases = [read_filing(text.encode(), "release.md") for text in texts]
    found = ask("what is the FY25 revenue guide?", documents=releases)
    assert found.figures[0].figure.formula == 'guide(revenue, "low")' and "→" in found.lines[0]
    before = ask("revenue guide", "what was it before?", documents=releases)
    assert before.figures[0].figure.value == 4_100_000_000
    assert "guide" in ask("revenue guide", "capex?", documents=releases).figures[0].figure.formula
    assert not ask("FY27 revenue guide", documents=releases).figures


def test_a_guide_of_no_period_or_of_another_basis_does_not_stand_in():
    outlook = SUMMER[2], "We are raising our outlook for operating margin."
    releases = [read_filing(release_text(2, *outlook).encode(), "release.md")]
    assert "raised" in ask("operating margin guide", documents=releases).lines[0]
    assert ask("non-GAAP EPS guide for FY25", documents=releases).figures
    for question in ("Q3 operating margin guide", "GAAP EPS guide for FY25"):
        found = ask(question, documents=releases)
        assert not found.lines and found.gaps[0].startswith("Not answered")


def test_a_total_over_several_quarters_is_their_sum():
    assert told(ask("total revenue over the last 2 quarters"))[0] == "Q1 2025 to Q2 2025: $2,080M"


def test_the_worst_quarter_is_picked_from_quarters():
    found = ask("worst quarter for revenue in 2025")
    assert found.lines[-1] == (
        "Of these, the lowest was $1,000M in Q2 FY25, and the highest $1,080M in Q1 FY25."
    )


WORDS = (
    "revenue margin cagr average guide q3 2024 FY99 last 0 99 years since - to and vs y/y ( $5 %"
)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=7))
def test_any_words_give_only_cited_figures(words):
    assert all(one.citations for one in ask(" ".join(words)).figures)


@pytest.mark.parametrize(
    ("question", "opening"),
    [
        ("Is R&D growing faster than revenue?", "Yes. HRBR R&D growth y/y, Q2 FY25: +16.7%"),
        ("is gross margin above 45%?", "No. HRBR gross margin, Q2 FY25: 40.0%"),
        ("Did Services revenue grow?", "Yes. HRBR Services revenue growth y/y, Q2 FY25: +20.0%"),
    ],
)
def test_yes_or_no_is_answered_as_a_claim_is_judged(question, opening):
    found = ask(question)
    assert found.lines[0].startswith(opening) and found.citations
