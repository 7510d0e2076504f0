import pytest

from core.errors import BadInput
from core.theses.file import read_thesis

HEAD = "ticker: QLFX\nclaims:\n  - claim: Sales grow\n    falsifiers:"


def falsifiers(written):
    return [one.text for one in read_thesis((HEAD + written).encode()).claims[0].falsifiers]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (" [Sales fall below $1,250m, Debt rises]", ["Sales fall below $1,250m", "Debt rises"]),
        ("\n      - {text: Under 12,500,000 kits sold}", ["Under 12,500,000 kits sold"]),
        (" [sales fall, debt rises]", ["sales fall", "debt rises"]),
        (" ['Sales fall, or stall', \"Under 1,000\"]", ["Sales fall, or stall", "Under 1,000"]),
        ("\n      - Sales fall # checked in May\n      # - Debt rises", ["Sales fall"]),
        ("\n      - Cash stops coming in  #2 worry", ["Cash stops coming in"]),
        ("\n      - # the main one\n        text: Sales fall\n      - # TODO", ["Sales fall"]),
        (" # none yet", []),
        ("\n      - Sales fall\n        two years running", ["Sales fall two years running"]),
        ("\n      - Sales fall in\n        North America", ["Sales fall in North America"]),
        (" Sales fall\n      for a year", ["Sales fall for a year"]),
        ("\n      - >\n        Sales fall.\n        Then stall.", ["Sales fall. Then stall."]),
        ("\n      - '# of labs falls'", ["# of labs falls"]),
    ],
)
def test_a_line_is_read_as_it_was_meant(written, meant):
    assert falsifiers(written) == meant


@pytest.mark.parametrize(
    ("written", "line", "fix"),
    [
        (" [Growth under 5%, or the founder leaves]", 4, "quotes"),
        (" [Sales fall (kits, reagents)]", 4, "quotes"),
        (" [No approval by March 31, 2027]", 4, "quotes"),
        ("\n      - {text: Sales fall, then stay down}", 5, "quotes"),
        ("\n      - # of clinics falls\n      - Debt rises", 5, "quotes"),
        ("\n      - # clinics falls", 5, "quotes"),
        (" # of clinics falls", 4, "quotes"),
        ("\n      - Debt rises and the # of clinics falls", 5, "quotes"),
        ("\n      - Clinic # falls", 5, "quotes"),
        ("\n      - It stops being the #1 brand", 5, "quotes"),
        ("\n      - Sales fall\n        - Debt rises", 6, "“- ”"),
        ("\n      Sales fall\n      Debt rises", 6, "“- ”"),
        ("\n      sales fall\n      debt rises", 6, "“- ”"),
        ("\n      - Sales fall\n        Debt rises", 6, "“- ”"),
        ("\n      - Sales fall\n      Debt rises\n      - Cash runs out", 6, "“- ”"),
        (" |\n      Sales fall\n      Debt rises", 6, "“- ”"),
        ("\n      • Sales fall\n      • Debt rises", 5, "“- ”"),
        ("\n      1. Sales fall\n      2. Debt rises", 5, "“- ”"),
        ("\n      -Sales fall\n      -Debt rises", 5, "“- ”"),
        ("\n      * Sales fall", 5, "“- ”"),
        ("\n      - Margin: under 40%", 5, "quotes"),
        ("\n      - >20% of labs leave", 5, "quotes"),
        ("\n      - >5\n      - Debt rises", 5, "quotes"),
        ("\n      - **Sales** fall", 5, "quotes"),
        ("\n      - % of labs renewing falls", 5, "quotes"),
        ("\n      - @ 30x it is dear", 5, "quotes"),
        ("\n      - !Sales fall", 5, "quotes"),
    ],
)
def test_a_slip_is_refused_with_its_line_and_the_fix(written, line, fix):
    with pytest.raises(BadInput, match=rf"[Ll]ine {line}\b.*{fix}"):
        falsifiers(written)


def test_a_price_in_braces_keeps_its_thousands():
    thesis = read_thesis(b"ticker: QLFX\nlevels: {entry: 1,200, stop: 950}\nclaims: [Sales grow]")

    assert (thesis.levels.entry, thesis.levels.stop) == (1200, 950)
