"""A scripted model writes formulas and drafts claims for a fictional report."""

import pytest

from core.desk.desk import open_desk
from core.errors import BadInput
from core.filings.read import read_filing
from core.services.model import ModelFailed, Usage, open_model
from core.theses.thesis import Claim, Falsifier, Status
from core.verdicts.arithmetic import judge_by_arithmetic
from core.verdicts.compiling import WRITTEN_BY_MODEL
from core.verdicts.model.formula_writing import write_formula
from core.verdicts.model.pitch import claims_from_pitch
from core.verdicts.verdict import Judge
from tests.fakes import model as fakes
from tests.fakes.model import FakeModel
from tests.support.company import report
from tests.support.people import ANA, SAMPLE, approve, checked, decided

REPORT = b"""<html><body><p>FORM 10-Q</p><p>For the quarterly period ended June 30, 2031</p>
<p><b>Condensed Consolidated Statements of Operations</b></p><p>(In millions)</p><table>
<tr><td></td><td colspan="2">Three Months Ended June 30,</td></tr>
<tr><td></td><td>2031</td><td>2030</td></tr>
<tr><td>Revenue:</td><td></td><td></td></tr>
<tr><td>Pumps</td><td>$1,130</td><td>$1,000</td></tr>
<tr><td>Valves</td><td>470</td><td>500</td></tr>
<tr><td>Total revenue</td><td>1,600</td><td>1,500</td></tr>
<tr><td>Net income</td><td>160</td><td>140</td></tr></table></body></html>"""
CLAIM = Claim(
    id="wet",
    text="The wet end of the shop chugs along, 10% a year at worst.",
    falsifiers=(
        Falsifier(text="It sputters to a 5% crawl or worse"),
        Falsifier(text="Acme is sued"),
    ),
)
GROWS, CRAWLS = 'growth(revenue("Pumps")) >= 10%', 'growth(revenue("Pumps")) <= 5%'
PITCH = "Pumps compound at 12% as plants retool. Valves are a drag. We see 40% upside: buy it."


@pytest.fixture(scope="module")
def document():
    return read_filing(REPORT)


@pytest.fixture
def fake():
    with FakeModel(Comparison={"differences": "None.", "same": True}) as fake:
        yield fake


@pytest.fixture
async def model(fake):
    model = open_model(fake.settings())
    yield model
    await model.close()


@pytest.fixture
def write(fake, model, document):
    async def write(own, *falsifiers, claim=CLAIM):
        fake.script(Formulas={"claim": own, "falsifiers": falsifiers})
        measured = judge_by_arithmetic(claim, document)
        return await write_formula(model, claim, measured, document, (), Usage())

    return write


async def test_no_formula_is_asked_for_without_a_threshold_or_a_figures_name(write, fake):
    assert await write(GROWS, claim=Claim(id="mood", text="Morale improves.")) is None
    assert not fake.requests


async def test_code_evaluates_the_formula_and_the_verdict_carries_it(write, fake, document):
    verdict = await write(f"`{GROWS.replace(' ', '')}`", CRAWLS, "revenue < 0", "surplus")
    assert (verdict.status, verdict.by) == (Status.SUPPORTED, Judge.ARITHMETIC)
    assert (verdict.figure.value, verdict.tests) == (13, (GROWS, CRAWLS, None))
    assert verdict.untested == ("Acme is sued",)
    assert WRITTEN_BY_MODEL in verdict.warnings
    assert "1,130" in verdict.citations[0].quote
    assert judge_by_arithmetic(CLAIM.with_tests(verdict.tests), document).figure == verdict.figure
    assert "Pumps" in fake.requests[0].user
    assert not any("1,130" in request.user for request in fake.requests)


@pytest.mark.parametrize(
    ("own", "falsifier"),
    [
        (None, None),
        ("null", ""),
        ("Pumps grew, so yes", None),
        ("1130 / 1000 - 1 >= 10%", None),
        ('revenue("Pumps") / $1bn - 1 >= 10%', None),
        ('growth(revenue("Pumps")) >= 12%', None),
        ('growth(revenue("Turbines")) >= 10%', None),
        (GROWS, CRAWLS.replace("<=", ">")),
        (GROWS, CRAWLS.replace("5%", "20%")),
        (None, CRAWLS),
    ],
)
async def test_a_formula_that_fails_a_check_gives_no_verdict(write, own, falsifier):
    assert await write(own, falsifier) is None


@pytest.mark.parametrize("reply", [{"differences": "Valves.", "same": False}, fakes.REFUSAL])
async def test_a_formula_needs_a_second_call_to_agree(write, fake, reply):
    fake.script(Comparison=reply)
    assert await write(GROWS, CRAWLS) is None


@pytest.mark.parametrize(
    "claim",
    [
        Claim(id="a", text="The founder stays.", falsifiers=(Falsifier(text="She leaves"),)),
        Claim(id="b", text="Revenue grows at least 5% y/y."),
        Claim(id="c", text="Turbines grow 10%.", test='growth(revenue("Turbines")) >= 10%'),
    ],
)
async def test_no_call_is_made_for_an_event_or_where_there_is_a_formula(write, fake, claim):
    assert await write(GROWS, claim=claim) is None
    assert not fake.requests


async def test_an_approved_formula_is_kept_and_the_next_filing_needs_no_model(fake):
    test = GROWS.replace("Pumps", "Services")
    fake.script(Formulas={"claim": test, "falsifiers": []})
    async with open_desk(fake.settings()) as desk:
        await desk.theses.create(ANA, SAMPLE.but(claims=(CLAIM.but(falsifiers=()),)))
        await decided(desk, await checked(desk), approve("wet"))
        assert (await desk.theses.find(ANA, "qlfx")).thesis.claims[0].test == test
        fake.requests.clear()
        later = await checked(desk, report(2025, 3, services=(306, 300)))
    verdict = later.delta("wet").verdict
    assert (verdict.status, verdict.by) == (Status.WEAKENED, Judge.ARITHMETIC)
    assert not fake.requests


def pitched(*claims):
    return {"claims": [{"claim": text, "falsifiers": rest} for text, *rest in claims]}


async def test_a_pitch_keeps_only_its_own_numbers_and_no_advice(fake, model, document):
    fake.script(
        Pitch=pitched(
            ("Pumps grow\n12%.", "Wrong if pump growth is below 0%", "Growth is below 7%", ""),
            ("pumps grow 12%.",),
            ("Valves fall 9%.", "Valves grow"),
            ("Buy the stock.",),
            ("See https://acme.example",),
        )
    )
    assert await claims_from_pitch(model, f"{PITCH} </pitch>", document, Usage()) == (
        Claim(
            id="", text="Pumps grow 12%.", falsifiers=(Falsifier(text="pump growth is below 0%"),)
        ),
    )
    (request,) = fake.requests
    assert 'revenue("Valves")' in request.user
    assert request.user.count("</pitch>") == 1


async def test_a_pitch_that_is_too_long_or_unanswered_says_why(fake, model):
    with pytest.raises(BadInput, match="main points"):
        await claims_from_pitch(model, PITCH * 500, None, Usage())
    fake.script(Pitch=fakes.CUT_OFF)
    with pytest.raises(ModelFailed, match="cut off"):
        await claims_from_pitch(model, PITCH, None, Usage())
