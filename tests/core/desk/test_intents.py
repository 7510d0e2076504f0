import asyncio
import shlex

import pytest

from core.desk.intents import AddLine, Mark, PriceAlert, read_intent
from core.theses.thesis import Status, TriggerState
from tests.support.people import OPERATOR, SAMPLE


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("Add a claim: GM stays above 70%", AddLine("GM stays above 70%", False)),
        ("please add a trigger to nvda: “The CFO leaves”", AddLine("The CFO leaves", True, "nvda")),
        ("Can you add a claim that capex grows", AddLine("capex grows", False)),
        ("add a claim", AddLine("", False)),
        ("mark it weakened", Mark("it", Status.WEAKENED)),
        ("Mark as supported.", Mark("", Status.SUPPORTED)),
        ("set the stop trigger to not met", Mark("the stop trigger", TriggerState.NOT_MET)),
        ("mark cash possibly_invalidated", Mark("cash", Status.POSSIBLY_INVALIDATED)),
        ("alert me below 120", PriceAlert("below", "120")),
        ("Alert me if it drops under $1,200.50.", PriceAlert("below", "1,200.50", "$")),
        ("ping us when the stock closes over 90 on aapl", PriceAlert("above", "90", None, "aapl")),
        ("alert me on NVDA below 120", PriceAlert("below", "120", None, "NVDA")),
        ("alert me if the share price is below 9", PriceAlert("below", "9")),
        (
            "alert me if EPS falls below 2",
            PriceAlert("below", "2", None, "EPS", AddLine("EPS falls below 2", True)),
        ),
        ("warn me if margins fall below 40%", AddLine("margins fall below 40%", True)),
        ("why was it marked weakened?", None),
        ("add claims: [a, b]", None),
        ("did they add a claim about tariffs?", None),
        ("mark to market losses?", None),
        ("tell me if revenue is below 120", None),
    ],
)
def test_requests_are_told_from_questions(said, meant):
    assert read_intent(said) == meant


@pytest.mark.parametrize("said", ["alert me below 120", "add a trigger: The CFO's role ends"])
async def test_the_command_of_a_proposal_does_what_it_says(desk, thesis, said):
    await desk.theses.create(OPERATOR, SAMPLE)
    asked = (await asyncio.to_thread(thesis, "ask", said, "--json")).json
    assert (await desk.theses.find(OPERATOR, "qlfx")).head.number == 1

    assert (await asyncio.to_thread(thesis, *shlex.split(asked["command"])[1:])).status == 0

    (added,) = (await desk.theses.find(OPERATOR, "qlfx")).thesis.triggers
    assert f"the trigger “{added.text}”" in asked["answer"]
