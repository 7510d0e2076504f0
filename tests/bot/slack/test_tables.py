"""Slack's table block, and the text that stands in for it."""

from bot.slack.blocks import fit, fit_view, table, tables_as_text
from tests.fakes.slack.limits import check_message, check_view, pings

ROWS = [["", "Q2", "y/y"], ["Revenue", "$960M", "-2%"], ["<!here> ```", "4.1%"]]


def test_a_table_as_text_is_aligned_and_cannot_ping():
    (block,) = tables_as_text([table(ROWS)])
    assert block["text"]["text"].splitlines() == [
        "```",
        "                Q2  y/y",
        "Revenue      $960M  -2%",
        "&lt;!here&gt; ˋˋˋ   4.1%",
        "```",
    ]
    assert not pings({"blocks": [block]})


def test_tables_keep_within_slacks_limits():
    blocks = fit([table(ROWS), table(ROWS)])
    assert [block["type"] for block in blocks] == ["table", "section"]
    check_message({"blocks": blocks})
    check_message({"blocks": fit([table([["word " * 50] * 30] * 200)])})
    check_view({"type": "home", "blocks": fit_view([table(ROWS)])})
