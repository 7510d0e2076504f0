import pytest

from core.claims.guidance import read_guidance
from core.formulas.describe import read_as
from core.formulas.guidance import GUIDANCE
from core.formulas.parser import parse
from core.formulas.tree import write

READ = {
    "Management raises FY23 EPS guidance": 'raised(during(eps, "FY 2023"))',
    "They take the full-year sales guide down": "cut(year(revenue))",
    "Any guidance cut": 'cut("any")',
    "Guidance gets pulled or cut": 'withdrawn("any") or cut("any")',
    "No cut to revenue or EPS guidance": "maintained(revenue) and maintained(eps)",
    "Capex guidance is maintained": "kept(capex)",
    "Management raises the low end of the EPS guide": 'raised(eps, "low")',
    "Op margin guide cut by more than 50bps": "revision(operating_margin) < -50bps",
    "EPS guide goes up by at least 10 cents": "revision(eps) >= $0.1",
    "Revenue guide is lower than prior guidance": "cut(revenue)",
    "They guide Q3 gross margin below 70%": 'guide(during(gross_margin, "Q3")) < 70%',
    "EPS guidance is raised to at least $5.50": "guide(eps) >= $5.5",
    "They guide revenue down y/y": "guide(growth(revenue)) < 0%",
    "GAAP EPS guide above $3": 'guide(eps("GAAP")) > $3',
    "Revenue beats the top of the guide": 'beats(revenue, "high")',
    "Revenue meets or beats the guide": 'not misses(revenue, "low")',
    "Revenue beats the guidance midpoint by 5% or more": 'surprise(revenue, "midpoint") >= 5%',
    "Beat and raise": 'beats("any") and raised("any")',
}
UNREAD = (
    "Guidance below consensus",
    "Stock trades under 15x guided EPS",
    "A second guidance cut",
    "FY guide is raised by Q3",
    "They raise the full-year guide in Q2",
    "EPS comes in at the high end of guidance",
    "Q3 revenue guide is above Q2 revenue",
    "Guidance is conservative",
    "Opex beats guidance",
    "Revenue falls and guidance is cut",
    "Gross margin below 60% or guidance is cut",
    "Gross margin 70%+ and EPS guidance is raised",
)


@pytest.mark.parametrize(("text", "formula"), READ.items())
def test_a_line_about_a_guide_is_read(text, formula):
    test = read_guidance(text)
    assert write(test) == formula
    assert parse(formula) == test


@pytest.mark.parametrize("text", UNREAD)
def test_a_line_that_says_more_is_not_guessed_at(text):
    assert read_guidance(text) is None


def test_a_falsifier_borrows_the_figure_and_the_period_of_its_claim():
    def read(text):
        test = read_guidance(text, True, parse("year(eps)"), follows_a_guide=True)
        return test and write(test)

    assert read("Guidance is cut") == read("They cut it") == "cut(year(eps))"
    assert read("Revenue guide is cut") == "cut(year(revenue))"
    assert read("Any guidance cut") == 'cut(year("any"))'
    assert read("Revenue falls") is read("The dividend is cut") is None


def test_each_function_has_an_example_that_can_be_put_in_words():
    for name, function in GUIDANCE.items():
        example = parse(function.example.partition(" or ")[0])
        assert example.function == name
        assert "guid" in read_as(example).lower()
