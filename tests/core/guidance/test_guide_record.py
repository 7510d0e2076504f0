from dataclasses import replace
from decimal import Decimal

from core.filings.cover import TRANSCRIPT
from core.guidance.record import revised, tracks
from core.guidance.wording import name_of, news_of
from tests.support.outlooks import SPRING, SUMMER, release, year

Q1, Q2 = release(1, *SPRING), release(2, *SUMMER)


def changes(document, *earlier):
    return {name_of(guide): guide.change for guide in revised(document, earlier)}


def test_each_guide_is_compared_with_the_last_for_its_measure_basis_and_period():
    assert list(changes(Q2, Q1).values()) == ["cut", "kept", "raised", "narrowed", "new"]
    assert set(changes(Q2).values()) == {None}
    cut, _ = news_of(revised(Q2, [Q1]))
    assert cut == "Guidance cut: FY25 revenue, $4.1B to $4.2B → $3.8B to $3.9B"


def test_a_call_repeats_its_release_and_is_no_revision():
    call = replace(Q2, digest="call", form=TRANSCRIPT)
    assert changes(call, Q2, Q1) == changes(Q2, Q1)
    assert max(len(track.revisions) for track in tracks([call, Q2, Q1])) == 2


def test_a_split_is_no_cut():
    after = release(2, year("diluted EPS", "$1.00 to $1.05"), shares=400)
    (guide,) = revised(after, [Q1])
    assert (guide.change, guide.prior.high) == ("kept", Decimal("1.05"))
    announced = release(2, year("diluted EPS", "$1.00 to $1.05"), "A stock split takes effect.")
    assert revised(announced, [Q1])[0].change is None


def test_each_result_is_set_beside_its_last_guide():
    results = {name_of(t.last): t.result.outcome for t in tracks([Q2, Q1]) if t.result}
    assert results == {"Q2 FY25 revenue": "within", "Q2 FY25 gross margin": "below"}
