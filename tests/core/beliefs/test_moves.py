from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.beliefs.exposing import Line, by_direction
from core.beliefs.graph import Node
from core.beliefs.moves import moves_in, stance, supposed
from core.beliefs.suggestions import shared_driver
from core.theses.thesis import Claim
from core.vocabulary.drivers import drivers
from core.vocabulary.measures import MEASURES


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("What if the Fed cuts 100bps?", "interest rates down"),
        ("the Fed tightens", "interest rates up"),
        ("spreads keep tightening", "credit spreads down"),
        ("credit spreads grind even tighter", "credit spreads down"),
        ("Washington lifts the China export restrictions", "export controls down"),
        ("hiring slows", "unemployment up"),
        ("inflation worsens", "inflation up"),
        ("the euro rallies", "the dollar down"),
        ("recession fears fade", "the economy up"),
        ("rates don't fall", "interest rates up"),
        ("corp tax goes from 21 to 28", "taxes up"),
        ("DXY +10%", "the dollar up"),
        ("Higher interest rates lower valuations", "interest rates up; valuations down"),
        ("Tariffs cut margins", "tariffs up; margin down"),
        ("Miners suffer when copper gets cheaper", "copper down"),
        ("lending in China slows", "the supply of credit down"),
        ("households cut their spending", "consumer spending down"),
        ("pistachio prices soar", "pistachio up"),
        ("automotive revenue is 10% year over year", ""),
    ],
)
def test_each_move_goes_to_its_own_driver(text, said):
    assert "; ".join(str(move) for move in moves_in(text) if move.direction) == said


@given(
    st.sampled_from(["oil", "wages", "the dollar", "inventory", "pistachio prices", "churn"]),
    st.sampled_from(["rises", "climbs", "jumps", "goes up", "increases", "doubles"]),
    st.sampled_from(["falls", "drops", "declines", "goes down", "slides", "halves"]),
)
def test_a_belief_answers_its_own_direction_and_never_the_other(driver, up, down):
    belief = moves_in(f"We worry when {driver} {up}.")
    assert stance(supposed(f"What if {driver} {up}?"), belief) == 1
    assert stance(supposed(f"What if {driver} {down}?"), belief) == -1


@given(st.text(max_size=200))
def test_any_text_can_be_read(text):
    assert all(move.direction in (-1, 0, 1) for move in moves_in(text))


def test_the_table_names_only_what_exists():
    for driver in drivers().values():
        assert set(driver.moves) <= set(MEASURES) and set(driver.related) <= set(drivers())


@pytest.mark.parametrize(
    ("one", "other", "driver"),
    [
        ("Gross margin stays above 55%", "Gross margin holds above 70%", None),
        ("Cocoa costs normalize", "Pricing covers cocoa", "cocoa"),
        ("Greater China sales stabilize", "Chinese demand returns", "China"),
        ("Sales to Walmart keep growing", "Walmart accepts the increases", "Walmart"),
        ("Airbus lifts build rates", "Lower borrowing costs bring farmers back", None),
        ("Boeing delivers late", "Rates stay high", None),
        ("It is a multibillion-dollar drug", "A strong dollar hurts", None),
        ("Budgets rest on property taxes", "The tax rate stays at 21%", None),
        ("Management keeps its word", "Management buys back stock", None),
    ],
)
def test_two_companies_are_linked_only_by_what_they_share(one, other, driver):
    first, second = (
        Node(id=t, text=text, thesis=t, ticker=t) for t, text in (("A", one), ("B", other))
    )
    assert shared_driver(first, second) == driver


@pytest.mark.parametrize(
    ("claim", "effect"),
    [("A strong dollar is only a modest drag", "against"), ("A strong dollar helps us", "for")],
)
def test_a_claim_that_a_move_is_borne_does_not_hope_for_it(claim, effect):
    line = Claim(id="c", text=claim)
    holding = SimpleNamespace(id="a", ticker="A")
    found = by_direction(
        Line(holding, line, None, claim, None, ()), supposed("the dollar rises"), {}
    )
    assert found.effect == effect


@pytest.mark.parametrize(
    ("question", "trigger", "effect"),
    [
        ("coal volumes", "Coal carloads decline for two quarters", "touched"),
        ("What about coal?", "Coal is over 10% of revenue", "touched"),
        ("What if coal volumes fall?", "Coal revenue falls more than 15%", "touched"),
        ("What if coal volumes fall?", "Coal carloads decline for two quarters", "against"),
        ("What if coal volumes fall?", "Grain revenue falls more than 15%", None),
        ("What if coal exports fall?", "Grain exports are a third of revenue", None),
    ],
)
def test_a_name_that_no_table_has_reaches_the_lines_that_use_it(question, trigger, effect):
    line = Claim(id="t", text=trigger, is_trigger=True)
    holding = SimpleNamespace(id="a", ticker="A")
    found = by_direction(Line(holding, line, 0, trigger, None, ()), supposed(question), {})
    assert (found and found.effect) == effect
