import json

import pytest

from bot.slack.views.card import card
from bot.terminal.views.check import show_card
from core.filings.citation import Citation
from core.runs.delta import Delta
from core.runs.run import Run
from core.theses.thesis import Claim, Status
from core.verdicts.verdict import Reason, Verdict

GUIDANCE = "We expect to spend ${} million in {}."


def cited(quote, start=0, **more):
    place = {"start": start, "end": start + len(quote), "section": "Item 2", "filing": "d"}
    return Citation(quote=quote, new=True, **place, **more)


@pytest.fixture(params=["slack", "terminal"])
def drawn(request, capsys):
    def draw(**verdict):
        unread = Verdict(status=Status.UNKNOWN, reason=Reason.NEEDS_READING, **verdict)
        claim = Claim(id="capex", text="Spending could ease")
        delta = Delta(claim=claim, before=Status.UNKNOWN, verdict=unread).proposed()
        if request.param == "terminal":
            show_card(delta)
            return capsys.readouterr().out
        about = {"thesis": "acme", "ticker": "ACME", "title": "Acme", "base_version": 1}
        run = Run(filing=None, requested_by="U1", deltas=(delta,), **about)
        return json.dumps(card(run, delta).blocks, ensure_ascii=False)

    return draw


def test_a_claim_that_was_not_read_says_why(drawn):
    why = "Not read: “could” is no threshold."
    assert why in drawn(explanation=why, pack=(cited("Spending rose."),))


@pytest.mark.parametrize("revised", [True, False])
def test_a_revised_figure_is_quoted_however_low_it_ranks(drawn, revised):
    last = cited(GUIDANCE.format(70, 2031), 900, was=GUIDANCE.format(95, 2031), revised=revised)
    said = drawn(pack=(cited("Spending rose."), cited("We built a plant.", 100), last))
    assert said.count("> We expect to spend") == revised


@pytest.mark.parametrize(
    ("was", "context", "revised"),
    [
        (GUIDANCE.format(95, 2031), "", True),
        (GUIDANCE.format(95, 2030), "", False),
        (GUIDANCE.format(95, 2031), "2031 | 2030", False),
        (GUIDANCE.format(70, 2031).replace("expect", "plan"), "", False),
        (None, "", False),
    ],
)
def test_a_passage_stored_by_format_4_is_revised_if_its_card_took_it_to_be(was, context, revised):
    stored = cited(GUIDANCE.format(70, 2031), was=was, context=context)
    assert (
        Citation.model_validate_json(stored.model_dump_json(exclude={"revised"})).revised is revised
    )
