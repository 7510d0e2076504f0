import pytest

from core.filings.read import read_filing
from tests.support.pages import said

COVER = (
    "FORM 10-Q\n\nFor the quarterly period ended June 30, 2025\n\nResults were (in millions):\n\n"
)
TABLES = {
    "markdown": """
| | Three Months Ended June 30, | | Six Months Ended June 30, | |
|---|---:|---:|---:|---:|
| | **2025** | **2024** | **2025** | **2024** |
| **Net sales** | \\$1,200 | $1,100 | $2,300 | $2,150 |
| Interest | (15) | (12) | (31) | (20) |""",
    "markdown without its empty cells": """
| Three Months Ended June 30, | Six Months Ended June 30, |
| 2025 | 2024 | 2025 | 2024 |
| Net sales | $ | 1,200 | $ | 1,100 | $ | 2,300 | $ | 2,150 |
| Interest | ( 15 ) | ( 12 ) | ( 31 ) | ( 20 ) |""",
    "fixed width": """
<TABLE>
<CAPTION>
                          Three Months Ended       Six Months Ended
                               June 30,                June 30,
                          ------------------      ------------------
                            2025       2024         2025       2024
<S>                       <C>        <C>          <C>        <C>
Net sales...............  $ 1,200    $ 1,100      $ 2,300    $ 2,150
Interest . . . . . . . .      (15)       (12)         (31)       (20)
                          =======    =======      =======    =======
</TABLE>""",
    "tabs": """
\tThree Months Ended June 30,\t\tSix Months Ended June 30,
\t2025\t\t2024\t\t2025\t\t2024
Net sales\t$\t1,200\t\t$\t1,100\t\t$\t2,300\t\t$\t2,150
Interest\t(15)\t\t(12)\t\t(31)\t\t(20)""",
    "single spaces": """
Three Months Ended Six Months Ended
June 30, 2025 June 30, 2024 June 30, 2025 June 30, 2024
Net sales $ 1,200 $ 1,100 $ 2,300 $ 2,150
Interest (15) (12) (31) (20)""",
}


@pytest.mark.parametrize("style", TABLES)
def test_a_table_reads_the_same_however_it_is_typed(style):
    document = read_filing((COVER + TABLES[style]).encode())
    assert said(document, "Net sales") == [
        "1200000000 usd 3m 2025-06-30",
        "1100000000 usd 3m 2024-06-30",
        "2300000000 usd 6m 2025-06-30",
        "2150000000 usd 6m 2024-06-30",
    ]
    assert said(document, "Interest")[3] == "-20000000 usd 6m 2024-06-30"


def test_a_row_that_lost_a_cell_gives_no_fact():
    short = TABLES["markdown without its empty cells"] + "\n| Write-off | 7 | 9 |"
    assert said(read_filing((COVER + short).encode()), "Write-off") == []


def test_markdown_marks_become_headings_and_leave_the_text():
    document = read_filing(b"# Risk Factors\n\n## Dealers\n\nThey **may** [leave](http://x.test).")
    assert document.text == "Risk Factors\nDealers\nThey may leave."
    assert (document.sections[0].kind, document.passages[2].heading) == ("risk_factors", "Dealers")


def test_wrapped_lines_are_joined_and_form_feeds_turn_pages():
    line = "We make saws and planes, and we sell them through our dealers in"
    document = read_filing(f"{line}\nOhio.\n\nNext.\fLast.".encode())
    assert [(document.quote(one), one.page) for one in document.passages] == [
        (f"{line} Ohio.", 1),
        ("Next.", 1),
        ("Last.", 2),
    ]


@pytest.mark.parametrize(
    ("turn", "speaker"),
    [
        ("{}: {}", "Ana Reyes"),
        ("{} -- Chief Financial Officer\n\n{}", "Ana Reyes -- Chief Financial Officer"),
    ],
)
def test_a_transcript_names_who_is_speaking(turn, speaker):
    turns = [
        ("Sam Cole", "Welcome to the Larkspur Tools second quarter 2025 earnings call. Thank you."),
        (
            "Ana Reyes",
            "Thanks, Sam. I will begin.\n\nSecond quarter revenue grew 8% to $1.2 billion.",
        ),
        ("Sam Cole", "Thank you. That ends the call."),
    ]
    document = read_filing("\n\n".join(turn.format(*one) for one in turns).encode())
    assert (document.form, document.company) == ("Transcript", "Larkspur Tools")
    assert said(document) == ["Δ8 percent 3m 2025-06-30", "1200000000 usd 3m 2025-06-30"]
    assert document.passages[document.facts[0].passage].context == speaker
