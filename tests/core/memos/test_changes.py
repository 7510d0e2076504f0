import pytest

from core.errors import BadInput
from core.memos.memo import Appetite, Company, Part, Request, Step
from core.memos.planning.changes import revise

QLFX, BRMB = Company(ticker="QLFX"), Company(ticker="BRMB", name="Brambleworth Optics Corp.")
REQUEST = Request(hypothesis="Revenue grows and margins expand", companies=(QLFX,))


def revised(comment, own_claims=True, has_model=False):
    return revise(REQUEST, comment, [BRMB], own_claims=own_claims, has_model=has_model)


@pytest.mark.parametrize(
    ("comment", "step", "changed"),
    [
        ("hypothesis: EPS falls", Step.PLAN, {"hypothesis": "EPS falls"}),
        ("Drop claim 1 please", Step.PLAN, {"hypothesis": "margins expand"}),
        (
            "Also test that capex is shorter than a 2 year horizon",
            Step.PLAN,
            {"hypothesis": "Revenue grows; margins expand; capex is shorter than a 2 year horizon"},
        ),
        ("Compare with Brambleworth Optics", Step.PLAN, {"companies": (QLFX, BRMB.but(peer=True))}),
        ("Please use the latest data", Step.COLLECT, {}),
        ("Use a two-year horizon", Step.ANALYSE, {"months": 24}),
        (
            "Too long, and we have a low risk appetite",
            Step.ANALYSE,
            {"appetite": Appetite.LOW, "short": True},
        ),
        ("Drop the charts and the forecast", Step.WRITE, {"omitted": (Part.CHARTS, Part.FORECAST)}),
        ("Say more about the high risk of tariffs", Step.WRITE, {}),
    ],
)
def test_a_comment_names_the_earliest_step_that_it_affects(comment, step, changed):
    found = revised(comment)
    assert (found.step, found.request) == (step, REQUEST.but(**changed))


def test_what_no_rule_understands_is_said_not_to_be_acted_on_unless_there_is_a_model():
    assert revised("Plot the mix").effect is None
    assert revised("Plot the mix", has_model=True).step is Step.ANALYSE
    assert revised("Less jargon", has_model=True).step is Step.WRITE


@pytest.mark.parametrize(
    ("comment", "why"),
    [(" ", "Say what"), ("drop claim 3", "two claims"), ("Add a Buy rating", "no advice")],
)
def test_a_comment_that_cannot_be_followed_is_refused(comment, why):
    with pytest.raises(BadInput, match=why):
        revised(comment)


def test_an_update_memos_claims_are_changed_in_its_thesis():
    with pytest.raises(BadInput, match="Edit the thesis"):
        revised("drop claim 1", own_claims=False)


def test_each_part_of_a_comment_is_acted_on_or_named():
    found = revised(
        "Make the bear case harsher: 15x. Use a 2 year horizon and drop the price odds. "
        "Also explain why shrink matters"
    )
    request = found.request
    assert (request.cases[0].multiple, request.months, request.omitted) == (
        15,
        24,
        (Part.FORECAST,),
    )
    assert found.effect.endswith("not acted on: “Also explain why shrink matters”")
