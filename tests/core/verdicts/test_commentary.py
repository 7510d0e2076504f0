"""The author's own remarks are left out of a line, and anything that could be a test is not."""

import pytest

from core.filings.read import read_filing
from core.theses.thesis import Claim
from core.verdicts.arithmetic import judge_by_arithmetic, read_as

REPORT = read_filing(
    b"""# Quarry Lane Inc. annual report
## Consolidated statements of operations
(In millions)

| Year ended December 31, | 2024 | 2023 |
|---|---|---|
| Revenue | $1,200 | $1,000 |
| Cost of revenue | 600 | 550 |
| Gross profit | 600 | 450 |
| Operating income | 240 | 150 |
| Net income | 180 | 100 |
""",
    "report.md",
)


def line(text):
    return Claim(id="c", text=text.lstrip("!"), is_trigger=text.startswith("!"))


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("I know it looks dear, but revenue is growing more than 15%", "Revenue growth y/y > 15%"),
        ("Say what you like, they've kept gross margin above 45%", "Gross margin > 45%"),
        ("Net income tops $100m, and that's what lets me sleep", "Net income > $100M"),
        ("I'm happy to hold as long as gross margin stays above 45%", "Gross margin > 45%"),
        ("Although costs have been horrible, gross margin is above 45%", "Gross margin > 45%"),
        ("They are hiring for growth, with revenue above $1bn", "Revenue > $1B"),
        ("!Gross margin under 40% would tell me the moat has gone", "Gross margin < 40%"),
        ("!I'd be a seller if revenue fell by more than 5%", "Revenue growth y/y < −5%"),
        ("!Sell if net margin drops below 1%; I can live with thin", "Net margin < 1%"),
        ("Gross margin is above 45%, a rarity in this industry", "Gross margin > 45%"),
        ("The integration is paying off, with gross margin above 45%", "Gross margin > 45%"),
        ("!Discounting shows, with gross margin below 45%", "Gross margin < 45%"),
        ("!The moat is leaking if gross margin falls below 45%", "Gross margin < 45%"),
        ("!I hold it for growth, so I'd sell if revenue fell", "Revenue growth y/y < 0%"),
        ("!Negative operating income ends it", "Operating income < 0"),
        ("!We should be sellers were gross margin to slip beneath 45%", "Gross margin < 45%"),
        (
            "!It shall be reviewed should gross margin fall below 45%",
            "Gross margin < 45%",
        ),
        ("!We recommend an exit in the event that sales decline", "Revenue growth y/y < 0%"),
        ("The Committee expects net income of not less than $100m", "Net income ≥ $100M"),
        ("I want revenue above $1bn for the first time", "Revenue > $1B"),
        ("We model gross margin of at least 45%", "Gross margin ≥ 45%"),
        ("!We would reconsider should gross margin fall below 45%", "Gross margin < 45%"),
        ("!I'd sell if revenue fell 5%", "Revenue growth y/y ≤ −5%"),
        ("!If gross margin were to fall to 45%", "Gross margin ≤ 45%"),
        ("!Gross margin has fallen to 45%", "Gross margin ≤ 45%"),
        ("We look for revenue above $1bn", "Revenue > $1B"),
        ("Gross margin ought to stay above 45%", "Gross margin > 45%"),
    ],
)
def test_commentary_is_left_out(text, reading):
    assert read_as(line(text), REPORT) == (reading,)
    assert judge_by_arithmetic(line(text), REPORT).status == "supported"


@pytest.mark.parametrize(
    "text",
    [
        "Revenue grows 10%, and I think the founder stays",
        "Revenue grows 10% in US",
        "Revenue growth would surprise me",
        "I am not convinced that revenue grows 10%",
        "While robotics is young, revenue grows 10%",
        "I love the robotics segment, and revenue grows 10%",
        "I own it for Zephyr: revenue grows 10%",
        "Revenue grows 10%, and I mean organic",
        "Revenue grows 10%, and we keep our largest contract",
        "Total sales excluding freight and gross profit fall",
        "Robotics is booming, with revenue up 10%",
        "!Gross profit rises on flat sales",
        "!Revenue falls, the CEO leaves",
        "!I could overlook a bad year, but not gross margin below 60%",
        "!Gross margin is above 40%, I mean for three quarters in a row",
    ],
)
def test_what_could_change_the_test_is_not(text):
    assert judge_by_arithmetic(line(text), REPORT).status == "unknown"
