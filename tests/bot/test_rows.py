import pytest

from bot.cards import in_words
from bot.slack.views.citations import passages
from core.filings.citation import Citation

PERIODS = "Three Months Ended: 2031 | 2030; Six Months Ended: 2031 | 2030"


def row(quote, context):
    return Citation(quote=quote, start=0, end=9, section="Note 2", filing="d", context=context)


@pytest.mark.parametrize(
    ("quote", "context", "lines", "caption"),
    [
        (
            "840 642 $ 1,578 $(1,251)",
            f"Sales · {PERIODS} · In millions",
            [
                "Three Months Ended 2031: 840 · 2030: 642",
                "Six Months Ended 2031: $ 1,578 · 2030: $(1,251)",
            ],
            "Sales · In millions",
        ),
        (
            "Notes due 2035 — (4.5)%",
            "2031 | 2030",
            ["Notes due 2035", "2031: — · 2030: (4.5)%"],
            "",
        ),
        (
            "Revenue | 960 | 1,010",
            "us-gaap:Revenues · USD in millions · "
            "2031-01-01 to 2031-03-31 | 2030-01-01 to 2030-12-31",
            ["Revenue", "Three months ended Mar 31, 2031: 960", "Year ended Dec 31, 2030: 1,010"],
            "USD in millions",
        ),
        ("Tools 1,840 642 12", "2031 | 2030", ["Columns: 2031 | 2030", "Tools 1,840 642 12"], ""),
        ("Tools 840", "2031 | 2030", ["Columns: 2031 | 2030", "Tools 840"], ""),
        ("We sold 840", "Ada Vale", ["We sold 840"], "Ada Vale"),
    ],
)
def test_a_cell_follows_its_heading_unless_that_would_be_a_guess(quote, context, lines, caption):
    assert in_words(row(quote, context)) == (lines, caption)


def test_slack_gets_a_table_with_the_periods_down_its_side():
    table = passages([row("Tools 8 6 15 12", PERIODS)], [], 900)[0]
    cells = [[cell["text"] for cell in line] for line in table["rows"]]
    assert cells[0][1] == "Tools" and cells[3] == ["Six Months Ended 2031", "15"]
