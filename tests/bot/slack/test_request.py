"""Payloads differ between Slack's clients, plans and kinds of channel."""

import pytest

from bot.slack.intake.request import Identity, Kind, read_request

BOT = Identity(user_id="UBOT", team_id="TOURS", enterprise_id="EGRID")


def message(shared=False, **event):
    event = {"type": "message", "channel": "C1", "user": "U1", "ts": "1.0"} | event
    return read_request({"event": event, "is_ext_shared_channel": shared}, BOT)


def click(user, **more):
    actions = [{"action_id": "decide:approve", "value": "r1"}]
    return read_request({"type": "block_actions", "user": user, "actions": actions} | more, BOT)


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        ("<@UBOT> check aapl", "check aapl"),
        ("<@UBOT|thesis>: check <http://BRK.B|BRK.B>", "check BRK.B"),
        (
            "check <https://example.com/a?b=1&amp;c|the 10-Q> <@UBOT>",
            "check https://example.com/a?b=1&c",
        ),
        ("<@UBOT> believe <https://example.com/a|Moats> last", "believe Moats last"),
        ("<@UBOT> why <https://example.com/a>", "why https://example.com/a"),
        ("<@UBOT> check <tel:000032019325|0000320193-25>-000073", "check 0000320193-25-000073"),
        ("<@UBOT> believe Rates bite <#C1|macro>", "believe Rates bite #macro"),
        ("<@UBOT> is R&amp;D &lt; 5% \ud83d?", "is R&D < 5% \ufffd?"),
    ],
)
def test_a_mention_is_read_as_it_was_typed(sent, typed):
    assert message(text=sent).text == typed


@pytest.mark.parametrize(
    "event",
    [
        {"text": "no word to the bot"},
        {"text": "<@UBOT> hi", "bot_id": "BOTHER"},
        {"text": "<@UBOT> hi", "user": "UBOT"},
        {"text": "<@UBOT> has joined", "subtype": "channel_join"},
        {"subtype": "message_changed", "message": {"text": "<@UBOT> check"}},
        {"type": "file_shared"},
    ],
)
def test_what_is_not_for_the_bot_is_dropped(event):
    assert message(**event) is None


def test_a_mention_that_lacks_the_files_does_not_hide_the_message_that_has_them():
    upload = message(text="<@UBOT> check", subtype="file_share", files=[{"id": "F1"}])
    assert message(type="app_mention", text="<@UBOT> check").key != upload.key


def test_a_card_deleted_under_its_replies_counts_as_deleted():
    request = message(subtype="message_changed", message={"subtype": "tombstone", "ts": "0.5"})
    assert (request.kind, request.ts) == (Kind.DELETION, "0.5")


def test_an_outsider_is_told_by_the_persons_team_and_not_the_channels():
    assert not click({"id": "U1", "team_id": "TOURS"}, team={"id": "TTHEIRS"}).outsider
    assert click({"id": "U1", "team_id": "TTHEIRS"}, team={"id": "TOURS"}).outsider
    assert not click({"id": "U1", "team_id": "EGRID"}).outsider
    assert not click({"id": "U1"}).outsider
    assert not message(text="<@UBOT> hi").outsider
    assert message(shared=True, text="<@UBOT> hi").outsider
    assert not message(shared=True, files=[{"id": "F1", "user_team": "TOURS"}]).outsider
