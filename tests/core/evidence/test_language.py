import pytest

from core.evidence.modality import is_hypothetical
from core.text.abbreviations import abbreviations
from core.text.sentences import sentences
from core.text.stems import terms
from core.vocabulary.measures import MEASURES, measure_called
from core.vocabulary.topics import vocabulary


@pytest.mark.parametrize(
    "text",
    [
        "A flood could close our plant.",
        "If a mill failed, we would lose sales. We may not find another.",
        "There can be no assurance that the permit will be renewed.",
        "Suppliers that have failed an audit may be dropped.",
    ],
)
def test_what_only_could_happen_is_hypothetical(text):
    assert is_hypothetical(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "In May 2031, a flood closed our plant.",
        "Floods have closed our plant and could do so again.",
        "We rely on one mill, which could fail.",
        "A flood could close our plant. One did last year.",
        "Net sales 912 840",
    ],
)
def test_anything_that_has_happened_is_not(text):
    assert not is_hypothetical(text)


def test_abbreviations_and_decimals_do_not_end_a_sentence():
    first = "Harbor Inc. paid $1.5 million to the U.S. Treasury on Jan. 5."
    assert sentences(f"{first} We sell in the U.S. The rest is exported.") == [
        first,
        "We sell in the U.S.",
        "The rest is exported.",
    ]


@pytest.mark.parametrize(
    ("one", "other"),
    [("licences", "license"), ("authorised", "authorization"), ("1,200", "1200"), ("U.S.", "US")],
)
def test_spellings_of_one_word_are_one_term(one, other):
    assert terms(one) == terms(other) != []


@pytest.mark.parametrize(
    ("one", "other"), [("marketing", "market"), ("organic", "organization"), ("billings", "bill")]
)
def test_words_that_only_look_alike_stay_apart(one, other):
    assert terms(one) != terms(other)


def test_the_longest_name_wins():
    found = vocabulary().mentions(terms("cost of sales and deferred revenue"))
    assert [mention.concept.term for mention in found] == ["#cost_of_revenue", "#deferred_revenue"]


def test_every_item_that_a_measure_needs_is_defined():
    concepts = vocabulary().concepts
    assert {need for concept in concepts.values() for need in concept.needs} <= concepts.keys()


def test_only_initials_define_an_abbreviation():
    text = "Under the Safe Kettles Act (the “SKA”), we pay a fee (USD) to the Board of Trade (BT)."
    assert abbreviations(text) == {"SKA": "Safe Kettles Act", "BT": "Board of Trade"}


def test_search_knows_every_name_that_a_formula_does():
    known = vocabulary()
    for measure in MEASURES.values():
        key = measure.key if measure.searched_as is None else measure.searched_as
        for phrase in measure.phrases if key else ():
            found = {mention.concept.term for mention in known.mentions(terms(phrase))}
            assert f"#{key}" in found or len(terms(phrase)) == 1 or " and " in phrase, phrase
        assert not key or f"#{key}" in known.concepts


def test_a_related_word_is_for_search_alone():
    assert vocabulary().with_concepts(terms("overhead")) == ["overhead", "#sga"]
    assert measure_called("overhead") is None
    assert measure_called("pension") is None


def test_a_computed_measure_needs_what_its_formula_names():
    assert vocabulary().concepts["#free_cash_flow"].needs == ("#operating_cash_flow", "#capex")
