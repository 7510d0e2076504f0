"""The lines that are left to a reader."""

from bot.slack.blocks import MESSAGE_BYTES, size
from bot.slack.views.check import draw_check
from bot.terminal.views.check import show_lines
from core.filings.citation import Citation
from core.runs.delta import Delta, Showing
from core.runs.review import Rest, choices_of, decide, skipped_evidence
from core.runs.run import Run, RunState
from core.theses.thesis import Claim, Falsifier, Status
from core.verdicts.verdict import Reason, Verdict


def line(name, quote, *, new=True, falsifier=None):
    cited = Citation(quote=quote, start=0, end=len(quote), section="Item 2", filing="d", new=new)
    falsifiers = (Falsifier(text=falsifier),) if falsifier else ()
    claim = Claim(id=name, text=f"The {name} story holds", falsifiers=falsifiers)
    verdict = Verdict(status=Status.UNKNOWN, reason=Reason.NEEDS_READING, pack=(cited,))
    return Delta(claim=claim, before=Status.UNKNOWN, verdict=verdict, retrieved=True).proposed()


def run_of(*deltas):
    about = {"thesis": "acme", "ticker": "ACME", "title": "Acme", "base_version": 1, "id": "r1"}
    state = RunState.AWAITING_REVIEW
    return Run(filing=None, requested_by="U1", deltas=deltas, state=state, **about)


def drawn(run):
    return {message.key: message for message in draw_check(run, "C1")}


BRAND = line("brand", "We refreshed the brand.")
PLANT = line("plant", "The plant cost $2 billion.")
EXPORT = line("export", "A ban on exports led to a charge.", falsifier="A ban on exports")


def test_they_share_a_message_with_the_likeliest_news_first_and_evidence_in_its_thread():
    messages = drawn(run_of(BRAND, PLANT, EXPORT))
    text = str(messages["run r1 reading 0"].blocks)
    assert text.index("export story") < text.index("plant story") < text.index("brand story")
    assert messages["run r1 evidence plant"].parent == "run r1 reading 0"
    assert not [key for key in messages if " card " in key]


def test_a_long_passage_is_quoted_from_the_sentence_that_bears_on_the_line():
    said = "We sold more tools. " * 30 + "A ban on exports led to a charge."
    messages = drawn(run_of(line("export", said, falsifier="A ban on exports")))
    assert "> A ban on exports led to a charge." in str(messages["run r1 reading 0"].blocks)


def test_many_are_split_and_none_is_lost():
    lines = [line(f"line-{n}", "We sold more tools. " * 90, falsifier="Less") for n in range(20)]
    pages = [one for key, one in drawn(run_of(*lines)).items() if " reading " in key]
    assert [str(page.blocks).count("decide:skip") for page in pages] == [7, 7, 6]
    assert all(size(page.blocks) <= MESSAGE_BYTES for page in pages)


def test_a_line_stored_before_they_shared_a_message_keeps_its_own_card():
    stored = Delta.model_validate_json(BRAND.model_dump_json(exclude={"urgency", "unchanged"}))
    messages = drawn(run_of(stored))
    assert list(messages) == ["run r1", "run r1 card brand", "run r1 evidence brand"]
    assert "r1 skipped brand@0" in str(messages["run r1 card brand"].blocks)


def test_passages_that_are_carried_over_or_were_decided_are_not_asked_about():
    old = line("export", "Exports may be banned.", new=False, falsifier="A ban on exports")
    for delta in (old, EXPORT.proposed({"A ban on exports led to a charge."})):
        assert (delta.showing, delta.pending, delta.can_be_set_later) == (Showing.LINE, False, True)


def test_a_script_finishes_the_run_and_is_told_what_it_skipped():
    run = decide(run_of(BRAND, EXPORT), [], Rest.APPROVE, "api").run
    assert not run.pending and [d.claim.id for d in skipped_evidence(run)] == ["export"]


async def test_approve_the_rest_leaves_new_evidence_open_and_says_which(
    cards, ana, channel, settled
):
    assert "leaves open the 1 claim" in cards["summary"].text
    await ana.click(cards["summary"], "Approve the rest")
    told = await ana.told("Still open", "The largest distributor stays")
    await settled()
    assert cards["The largest"].buttons == ["Set state", "Skip"] and not cards["Services"].buttons
    await ana.click(told, "Skip these too")
    await ana.told("Saved as version 2")
    await ana.say("@Thesis reason a routine tender", channel, thread=cards["The largest"])
    await settled()
    assert "Skipped by <@UANA>: “a routine tender”" in cards["The largest"].text


def test_an_unchanged_line_that_was_skipped_is_not_said_to_be_set(capsys):
    run = run_of(line("brand", "We refreshed the brand.", new=False))
    show_lines(decide(run, choices_of((), (), ["brand"], ()), None, "U1").run)
    assert "say nothing new. Skipped." in capsys.readouterr().out
