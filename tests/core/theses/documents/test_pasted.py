import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.theses.documents.pasted import read_box
from core.theses.plain import one_line
from core.theses.thesis import Claim
from core.theses.typed import write_claims


def read(text, shown=(), of_triggers=False):
    lines = read_box(text, shown, "QLFX", of_triggers=of_triggers).lines
    return [("trigger" if line.is_trigger else "claim", *line.texts) for line in lines]


FEARED = [("trigger", "Margin under 40%"), ("trigger", "The CFO leaves")]


@pytest.mark.parametrize(
    "rest",
    [
        "Kill criteria:\n- Margin under 40%\n- The CFO leaves",
        "\nKILL CRITERIA\nMargin under 40%\nThe CFO leaves",
        "## What would make me sell\n1. Margin under 40%\n2. The CFO leaves\n\nRisks:\n- Rain",
        "Sell if:\n\n• Margin under 40%\n• The CFO leaves",
        "Sell if: Margin under 40%; The CFO leaves",
        "- Kill: Margin under 40%\n- If The CFO leaves, we exit",
    ],
)
@pytest.mark.parametrize("claims", ["Sales grow\nLabs stay\n", "- Sales grow\n- Labs stay\n"])
def test_kill_criteria_in_the_claims_box_are_triggers(claims, rest):
    assert read(claims + rest) == [("claim", "Sales grow"), ("claim", "Labs stay"), *FEARED]


@pytest.mark.parametrize(
    "typed",
    [
        "Sales grow\nWrong if:\n\n- they fall",
        "Sales grow\nWrong if:\nthey fall",
        "Sales grow, sell if they fall",
        "Sales grow\n  - they fall",
    ],
)
def test_a_falsifier_stays_with_its_claim(typed):
    assert read(typed) == [("claim", "Sales grow", "they fall")]


@pytest.mark.parametrize(
    "typed",
    ["The new law triggers demand", "Regulatory risk fades", "# of labs keeps rising", "Pricing"],
)
def test_a_claim_is_not_taken_for_a_heading(typed):
    assert read(f"{typed}\n  - it stops") == [("claim", typed, "it stops")]


@pytest.mark.parametrize(
    "typed",
    [
        "Margin under 40%\n  The CFO leaves",
        "Wrong if Margin under 40%; or The CFO leaves",
        "Kill criteria:\n1. **Margin** under 40%\n2. The CFO leaves",
        "- **Margin** under 40%\n- Sell if The CFO leaves",
    ],
)
def test_every_line_in_the_box_for_triggers_is_one(typed):
    assert read(typed, of_triggers=True) == FEARED


def test_lines_that_were_there_survive_a_paste_below_them():
    old = Claim(id="a", text="Sales grow", test="revenue > 0", rationale="They have")

    found = read_box(
        write_claims([old]) + "\n## Kill\n- Sales fall", [old], "QLFX", of_triggers=False
    )

    assert found.lines == (old, Claim(id="", text="Sales fall", is_trigger=True))


WORDS = ["Sell if ", "wrong if ", "test: ", "## ", "**a** ", "; or ", "Kill: ", "Up. ", "- ", "x "]
texts = st.lists(st.sampled_from(WORDS), min_size=1, max_size=5).map("".join).map(one_line)


@given(st.lists(texts, max_size=4), st.booleans())
def test_adding_a_line_leaves_the_others_as_they_were(written, is_trigger):
    shown = [Claim(id="", text=text, is_trigger=is_trigger) for text in written]

    found = read_box(f"- Prices hold\n{write_claims(shown)}", shown, "QLFX", of_triggers=is_trigger)

    assert list(found.lines[1:]) == shown
