from bot.slack.views.citations import passages, source
from core.filings.citation import Citation
from core.filings.filing import Filing

FILING = Filing(
    digest="d", name="q.htm", form="10-Q", accession="1", url="https://edgar.test/q.htm"
)


def cited(quote, was=None):
    where = {"start": 0, "end": len(quote), "section": "Item 2", "filing": "d", "form": "10-Q"}
    return Citation(quote=quote, was=was, new=True, page=31, **where)


def shown(citation, limit=900):
    return passages([citation], [FILING], limit)[0]["text"]["text"]


def test_a_source_names_its_form_section_and_page_and_links_to_the_words():
    assert source(cited("Long-term sales rose."), [FILING]) == (
        "<https://edgar.test/q.htm#:~:text=Long%2Dterm%20sales%20rose.|10-Q · Item 2 · p. 31>"
    )


def test_a_new_number_for_the_same_period_survives_shortening():
    sentence = "We build plants and tools. " * 60 + "We expect to spend ${} million in 2031."
    citation = cited(sentence.format(70), was=sentence.format(95))
    assert "~$95~ *$70* million" in shown(citation) and len(shown(citation)) < 900


def test_a_paragraph_rolled_forward_to_a_new_period_is_quoted_plainly():
    sentence = "Sales were ${} and ${} for the {} ended {}, as units rose {}% overall."
    now = sentence.format(4, 3, "six months", "June 30, 2031", 8)
    citation = cited(now, was=sentence.format(9, 7, "year", "December 31, 2030", 5))
    assert shown(citation) == f"> {now}"
