import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.evidence.changes.novelty import is_revised, mark
from core.evidence.changes.rewording import changed_words
from core.filings.citation import cite
from tests.core.evidence.harbor import depots, discussion

GUIDANCE = "We expect capital expenditures for our new kettle plants to exceed ${} million in 2031."


def marked(block, *baselines):
    document = discussion(block)
    first, last = document.passages[1], document.passages[-1]
    citation = cite(document, first, (first.start, last.end))
    return mark([citation], [discussion(*blocks, *depots(5)) for blocks in baselines])[0]


def test_without_a_baseline_nothing_is_said():
    citation = marked("We make kettles.")
    assert (citation.new, citation.was) == (None, None)


def test_other_quotes_capitals_and_spacing_are_not_news():
    citation = marked(
        "The Company’s “Rapid” line costs $ 1,200.", ['the company\'s "Rapid" line costs $1,200.']
    )
    assert (citation.new, citation.was) == (False, None)


def test_a_changed_figure_is_new_and_shows_what_it_was():
    citation = marked(GUIDANCE.format(180), [GUIDANCE.format(220)])
    assert (citation.new, citation.was) == (True, GUIDANCE.format(220))
    changes = [run for run in changed_words(citation.was, citation.quote) if run[0] != "same"]
    assert changes == [("removed", "$220"), ("added", "$180")]


@pytest.mark.parametrize(
    ("was", "now"),
    [
        ("We do not expect to close the plant.", "We expect to close the plant."),
        ("We doubt that demand will recover.", "Demand will recover."),
        ("Margin moved by 1.5 points.", "Margin moved by (1.5) points."),
        ("Margin moved by 1.5 points.", "Margin moved by 15 points."),
        ("Margin moved by -2 points.", "Margin moved by 2 points."),
    ],
)
def test_one_word_or_sign_makes_it_new(was, now):
    assert marked(now, [was]).new is True


@pytest.mark.parametrize(
    ("was", "now", "revised"),
    [
        ("$220 million in 2031", "$180 million in 2031", True),
        ("$220 million in 2031 and in later years", "$180 million in 2031", True),
        ("$220 million this year", "$180 million this year", True),
        ("$220 million in 2031", "about $220 million in 2031", False),
        ("$220 million in 2030", "$180 million in 2031", False),
        (
            "$22 million in the second quarter of 2031",
            "$18 million in the third quarter of 2031",
            False,
        ),
        ("$220 million in the next 12 months", "$180 million in the next 12 months", False),
    ],
)
def test_a_figure_is_revised_only_if_its_period_is_the_same(was, now, revised):
    said = "We expect capital expenditures for our new kettle plants to exceed {}."
    assert is_revised(said.format(now), [discussion(said.format(was), *depots(5))]) is revised
    assert marked(said.format(now), [said.format(was)]).revised is revised


def test_a_sentence_unlike_any_before_has_no_earlier_wording():
    citation = marked("A jury in Ohio found against us on the lid patent.", [GUIDANCE.format(220)])
    assert (citation.new, citation.was) == (True, None)


def test_another_segments_sentence_is_no_earlier_wording():
    said = "{} net sales rose on higher demand for travel kettles, urns and spare lids."
    assert marked(said.format("Japan"), [said.format("Europe")]).was is None


def test_a_row_with_other_figures_is_new_but_not_reworded():
    old = ["Purchases of property, plant and equipment (50) (45)"]
    citation = marked(["Purchases of property, plant and equipment (61) (40)"], [old])
    assert (citation.new, citation.was) == (True, None)
    assert marked(old, [old]).new is False


def test_the_newest_baseline_gives_the_earlier_wording():
    assert marked(GUIDANCE.format(1), [GUIDANCE.format(2)], [GUIDANCE.format(3)]).was == (
        GUIDANCE.format(2)
    )


def test_what_only_an_older_filing_said_is_carried_over():
    assert marked(GUIDANCE.format(180), ["We make kettles."], [GUIDANCE.format(180)]).new is False


def test_guidance_that_returns_to_an_older_figure_has_changed():
    citation = marked(GUIDANCE.format(220), [GUIDANCE.format(180)], [GUIDANCE.format(220)])
    assert (citation.new, citation.was) == (True, GUIDANCE.format(180))


def test_a_page_break_in_either_filing_is_not_news():
    whole = "We buy our steel from two mills in Ohio."
    assert marked(whole, ["We buy our steel from", "~ 12", "two mills in Ohio."]).new is False
    assert marked("We buy our steel from", [whole]).new is False
    assert marked("two mills in Ohio.", [whole]).new is False


@given(st.lists(st.text(min_size=1), min_size=1, max_size=5))
def test_a_filing_is_never_news_against_its_own_words(paragraphs):
    document = discussion(*paragraphs)
    citations = [cite(document, passage) for passage in document.passages]
    assert not any(c.new for c in mark(citations, [discussion(*paragraphs, "More.")]))


@given(st.text("ab .,", max_size=30), st.text("ab .,", max_size=30))
def test_the_kept_and_added_words_spell_the_new_wording(was, now):
    kept = [words for change, words in changed_words(was, now) if change != "removed"]
    assert " ".join(kept).split() == now.split()


def struck_out(citation):
    runs = changed_words(citation.was or "", citation.quote)
    return [words for change, words in runs if change == "removed"]


def test_a_row_that_moved_to_another_paragraph_is_not_struck_out():
    rows = "Kettle plants refitted 20-30 no change Effective tax rate on kettles about {} no change"
    citation = marked(rows.format("23%"), [f"New depots, net 25-30 no change {rows.format('24%')}"])
    assert struck_out(citation) == ["24%"]


def test_rows_that_were_only_run_together_differently_are_not_news():
    rows = ["New depots, net 25-30 no change", "Kettle plants refitted 20-30 no change"]
    citation = marked(" ".join(rows), rows)
    assert (citation.new, citation.was) == (False, None)


def test_what_follows_a_page_break_is_not_struck_out():
    opening = "We expect capital expenditures for our kettle plants to exceed ${} million and to"
    citation = marked(opening.format(180), [f"{opening.format(220)} fall thereafter."])
    assert struck_out(citation) == ["$220"]
