import numpy as np
import pytest

from core.filings.read import read_filing
from core.history.series import History
from core.market import wording
from core.market.falsifiers import falsifier_odds
from core.market.quarters import Kind, probability, project
from core.theses.thesis import Claim, Falsifier
from tests.support.company import report
from tests.support.facts import history_of, steady_company

GROWTH = 'growth(revenue("Services"))'
PERCENTS = (12, 9, 13, 10, 14, 11, 10, 13, 12)


@pytest.fixture(scope="module")
def documents():
    """Three years of 10-Qs, newest first, in which Services grows by about 12%."""
    found, year_ago = [], [3000, 3100, 3200]
    for n, percent in enumerate(PERCENTS):
        before = year_ago[n % 3]
        year_ago[n % 3] = round(before * (1 + percent / 100))
        services = (year_ago[n % 3], before)
        data = report(2023 + n // 3, n % 3 + 1, services=services, products=(600, 600))
        found.append(read_filing(data, "10-q.html"))
    return History.from_documents(found[::-1])


def odds(test, documents):
    claim = Claim(id="c", text="It goes well.", falsifiers=(Falsifier(text="Wrong", test=test),))
    (found,) = falsifier_odds(claim, documents, seed=0)
    return found


def test_a_nearer_line_is_likelier_to_be_crossed(documents):
    far, near, past = (odds(f"{GROWTH} < {line}%", documents) for line in (0, 9, 15))
    assert far.probability < 0.1 < near.probability < 0.7 < past.probability
    assert (near.periods, near.met, past.met) == (9, False, True)
    assert wording.falsifier(far).startswith("Under 10% chance, from only 9 periods. Q3 FY25")
    assert "met again" in wording.falsifier(past)


def test_the_shape_of_the_condition_counts(documents):
    def chance(test):
        return odds(test.replace("G", GROWTH), documents).probability

    once = chance("G < 10%")
    assert once == chance("10% > G") == chance("not G >= 10%")
    assert chance("consecutive(G < 10%, 2)") < once * 2 / 3
    assert chance("between(G, 9%, 10%)") < once < chance("G < 10% or G > 13%")
    assert chance('G < growth(revenue("Products"))') < 0.1


@pytest.mark.parametrize(
    ("test", "held", "reason"),
    [
        (f"{GROWTH} < 8%", 2, "too little history: 2 of the 6"),
        (f"{GROWTH} < 8%", 0, "too little history: no filing"),
        (f"{GROWTH} < 8% and gross_margin < 30%", 9, "several figures"),
        ('growth(revenue("Products")) < 0%', 9, "never changed"),
        ('revenue("Services") < $4bn', 4, "7 of the 8 periods needed to beat the base rate"),
        ('during(revenue, "Q3 2025") < $1bn', 9, "named period"),
    ],
)
def test_without_grounds_it_gives_the_reason_and_no_number(documents, test, held, reason):
    found = odds(test, documents[:held])
    assert found.probability is None
    assert reason in found.reason


def test_english_is_read_and_what_needs_a_reader_is_left_out(documents):
    texts = ("The founder leaves", "Services revenue growth slows to below 8% y/y")
    claim = Claim(id="c", text="It lasts.", falsifiers=tuple(Falsifier(text=t) for t in texts))
    (found,) = falsifier_odds(claim, documents, seed=0)
    assert found.probability == odds(f"{GROWTH} < 8%", documents).probability


def test_seasons_are_carried_into_the_coming_quarters():
    history = {n: 100 + 50 * (n % 4 == 1) + n + n % 3 / 2 for n in range(-15, 1)}
    medians = [np.median(values) for values in project(history, Kind.AMOUNT, 4, seed=0).values()]
    assert medians == pytest.approx([151, 102, 103, 104], abs=2)


@pytest.mark.parametrize("paths", [0, 3, 30, 50])
def test_odds_are_drawn_towards_even_and_add_up_with_their_opposite(paths):
    met = np.arange(100) < paths
    assert paths / 100 <= probability(met) <= 0.5 * bool(paths)
    assert probability(met) + probability(~met) == pytest.approx(1)


def test_after_an_annual_report_a_margin_is_still_projected_by_the_quarter():
    history = history_of(steady_company())[3:]
    found = odds("gross_margin < 50%", history)
    assert found.latest.period == "FY 2024" and found.periods >= 12 and found.probability
