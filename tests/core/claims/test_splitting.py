import pytest

from core.claims.splitting import claims_in


@pytest.mark.parametrize(
    "parts",
    [
        ["Revenue grows 10%", "dentists never switch"],
        ["Labs rarely haggle", "gross margin stays above 50%"],
        ["Revenue grows 10%", "dentists love the product"],
    ],
)
def test_a_clause_is_a_claim_even_if_its_verb_is_not_of_figures(parts):
    assert claims_in(", and ".join(parts)) == parts


@pytest.mark.parametrize("rest", ["faster in Asia", "operating income 15%", "free cash flow too"])
def test_words_that_need_the_first_verb_stay_with_it(rest):
    assert claims_in(f"Revenue grows 10%, and {rest}") == [f"Revenue grows 10%, and {rest}"]


def test_a_subject_serves_a_second_verb_after_an_adverb():
    assert claims_in("Margin stays above 40% and never falls below 35%") == [
        "Margin stays above 40%",
        "Margin never falls below 35%",
    ]


def test_a_date_in_the_middle_holds_up_neither_neighbour():
    parts = ["Revenue grows 10%", "gross margin recovers to 75% by next year", "inventory falls"]
    assert claims_in(f"{parts[0]}, {parts[1]}, and {parts[2]}") == parts
