"""Saving a form or an exported file as it came changes nothing."""

import itertools
import json

from hypothesis import Phase, assume, example, given, settings
from hypothesis import strategies as st

from core.beliefs.file import new_principle
from core.beliefs.graph import Beliefs
from core.theses.access import Actor
from core.theses.plain import one_line
from core.theses.thesis import Claim, Falsifier, Levels
from tests.support.people import OPERATOR

ODD = ["wrong if ", "because: ", "test: ", "- ", "1. ", "; or if ", "\u202e", "\u2066", "<&>", "長"]
pieces = st.lists(
    st.sampled_from([*ODD, "word ", "e\u0301", "😀"]) | st.text(max_size=5), max_size=6
)


def texts(longest):
    repeated = st.builds(lambda some, n: "".join(some) * n, pieces, st.sampled_from([1, 1, 1, 900]))
    return repeated.map(lambda text: one_line(one_line(text)[:longest])).filter(bool)


tests = st.sampled_from([None, "yoy(revenue) >= 10%"])
falsifiers = st.lists(st.builds(Falsifier, text=texts(2000), test=tests), max_size=3).map(tuple)
claim = st.builds(
    Claim,
    id=st.just(""),
    text=texts(2000),
    rationale=st.none() | texts(7000),
    test=tests,
    falsifiers=falsifiers,
    manual=st.booleans(),
)
prices = st.none() | st.floats(1e-12, 1e18)
levels = st.builds(Levels, entry=st.floats(1e-12, 1e18), exit=prices, stop=prices)
LONG = Claim(id="", text="Revenue grows", rationale=" ".join(f"word{n}" for n in range(700)))
TRIGGER = Claim(id="", text="The founder leaves", is_trigger=True)
numbers = itertools.count()


@settings(max_examples=15, phases=[Phase.explicit, Phase.generate])
@given(claims=st.lists(claim, min_size=1, max_size=4), title=texts(2000), levels=levels)
@example(claims=[], title="Triggers alone", levels=None)
@example(claims=[LONG], title="Long", levels=None)
@example(claims=[LONG.but(rationale="長" * 300)] * 90, title="\u202eMany", levels=None)
async def test_the_edit_form_changes_only_what_was_touched(
    slack, desk, bot, add_thesis, ana, channel, claims, title, levels
):
    assume(len(json.dumps([one.model_dump() for one in claims])) < 200_000)
    name = f"t{next(numbers)}"
    hidden = {"triggers": (TRIGGER,), "groups": {"rivals": ("ACME",)}}
    shown = {"claims": tuple(claims), "title": title, "levels": levels}
    held = await add_thesis(channel, id=name, **shown, **hidden)
    await ana.command(f"edit {name}", channel)
    await ana.submit(await ana.form())
    await ana.told(f"Nothing changed, so *{name}*")

    await ana.command(f"edit {name}", channel)
    form = await ana.form()
    await ana.submit(form, {"Claims": "- Pricing holds\n" + (form.value("Claims") or "")})
    await slack.message(channel, name, "saved version 2")
    edited = (await desk.store.theses.get(name)).thesis
    assert edited.but(claims=edited.claims[1:]) == held.thesis


async def test_a_thesis_too_long_for_a_form_is_sent_to_its_file(bot, add_thesis, ana, channel):
    await add_thesis(channel, claims=(LONG.but(rationale="長" * 1500),) * 40)
    await ana.command("edit", channel)
    await ana.told("too long for a form", "/thesis export")


@settings(max_examples=10, phases=[Phase.explicit, Phase.generate])
@example(said=["Moats last"], domain="heavy industry; or mining", anchor=True)
@given(said=st.lists(texts(400), min_size=1, max_size=3), domain=texts(20), anchor=st.booleans())
async def test_the_exported_beliefs_added_again_change_nothing(
    slack, desk, bot, ana, channel, settled, said, domain, anchor
):
    principles = [
        new_principle(f"Rule {next(numbers)} {text}", [domain], anchor=anchor) for text in said
    ]
    await desk.beliefs.add(OPERATOR, Beliefs(principles=tuple(principles)))
    await ana.command("beliefs export", channel)
    await settled()
    (file,) = slack.channels[channel].messages[-1].files
    await ana.upload(file.name, file.data, channel, "@Thesis believe")
    await ana.told("You hold that already")


async def test_the_reviewers_form_keeps_those_whom_it_cannot_show(desk, bot, qlfx, ana, channel):
    named = ("UANA", "terminal:ada")
    await desk.theses.set_reviewers(OPERATOR, "qlfx", named, independent=False)
    await ana.command("reviewers", channel)
    await ana.click(await ana.told("<@UANA>"), "Change")
    await ana.submit(await ana.form())
    await ana.told("Nothing changed")
    assert (await desk.store.theses.get("qlfx")).reviewers == named


async def test_the_reason_form_keeps_the_reason(desk, cards, ana, channel, settled):
    await ana.click(cards["Services"], "Reject")
    offer = await ana.told("You rejected")
    run, claim = offer.controls[0][2]["value"].split()
    reviewer = Actor(name=ana.id, channel=channel)
    before = await desk.reviews.explain(reviewer, run, claim, "A \u2066one-off\u2069 gain")
    await ana.click(offer, "Add a reason")
    await ana.submit(await ana.form())
    await settled()
    assert (await desk.feed.run(run)).deltas == before.deltas
