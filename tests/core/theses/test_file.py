import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import BadInput
from core.theses.file import as_data, is_a_thesis, read_thesis, write_thesis
from core.theses.ids import identify
from core.theses.plain import one_line
from core.theses.thesis import Claim, Falsifier, Levels
from core.theses.typed import read_claims, write_claims
from core.theses.validation import new_thesis
from tests.support.company import THESIS
from tests.support.people import SAMPLE

TEXT = THESIS.read_text(encoding="utf-8")

lines = st.text(min_size=1, max_size=40).map(one_line).filter(bool)
claims = st.lists(
    st.builds(
        Claim,
        id=st.just(""),
        text=lines,
        rationale=st.none() | lines,
        test=st.none(),
        falsifiers=st.lists(st.builds(Falsifier, text=lines, test=st.none()), max_size=3).map(
            tuple
        ),
    ),
    min_size=1,
    max_size=4,
).map(tuple)


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-16"),
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode("cp1252"),
        TEXT.replace("  ", "\t").replace("\t- ", "\t- ").encode(),
        TEXT.replace("ticker: QLFX", "Ticker: “qlfx”").replace("claims:", "CLAIMS:").encode(),
        f"```yaml\n{TEXT}```\n".encode(),
        TEXT.replace(": ", ":\xa0").encode(),
        json.dumps(as_data(SAMPLE), indent="\t").encode(),
    ],
    ids=["utf-16", "bom", "windows", "tabs", "case-and-quotes", "fenced", "no-break", "json"],
)
def test_a_thesis_reads_the_same_however_it_was_saved(data):
    assert read_thesis(data) == SAMPLE


@pytest.mark.parametrize("ticker", ["ON", "NO", "0700", "TRUE"])
def test_a_ticker_stays_text(ticker):
    assert read_thesis(f"ticker: {ticker}\nclaims: [Sales grow]".encode()).ticker == ticker


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("ticker: A", "“claims” is missing"),
        ("ticker: A\nclaims:\n- claim: x\n  falsifers: [y]", "Did you mean “falsifiers”"),
        ("ticker: A\nclaims:\n- claim: x\n  claim: y", "given twice"),
        (
            "ticker: A\nclaims:\n- {id: a, claim: x}\n- {id: A, claim: y}",
            "Two claims or triggers have the id",
        ),
        ("ticker: A\nclaims:\n- claim: We stay #1 in pumps", "Line 3 would be cut off"),
        ("ticker: A\nclaims:\n- claim: x: y: z", "Line 3 is not valid"),
        ("ticker: A\nlevels: {stop: -4}\nclaims: [x]", "stop level"),
        ("ticker: A\nclaims:\n- {claim: x, test: 'revenue >'}", "Claim 1 has a test"),
        ("ticker: two words\nclaims: [x]", "not a ticker"),
    ],
)
def test_a_mistake_is_named_with_its_place(text, message):
    with pytest.raises(BadInput, match=f"mine.yaml: .*{message}"):
        read_thesis(text.encode(), "mine.yaml")


def test_aliases_cannot_make_a_small_file_enormous():
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12)]

    with pytest.raises(BadInput, match="aliases"):
        read_thesis("\n".join(["a0: &a0 x", *levels]).encode())


@given(claims)
def test_an_exported_thesis_reads_back_the_same(written):
    thesis = new_thesis("QLFX", identify(written))

    assert read_thesis(write_thesis(thesis).encode()) == thesis


@given(
    st.integers(0, len(TEXT)), st.integers(0, 30), st.text("{}[]:-&*!|>#\"'\n \\%@a\0", max_size=8)
)
def test_a_damaged_file_gives_a_thesis_or_a_clear_error(at, length, junk):
    with contextlib.suppress(BadInput):
        assert read_thesis((TEXT[:at] + junk + TEXT[at + length :]).encode()).claims


@given(st.binary(max_size=200))
def test_arbitrary_bytes_are_refused(data):
    with pytest.raises(BadInput):
        read_thesis(data)


@given(claims)
def test_opening_and_saving_the_edit_form_changes_nothing(written):
    assert read_claims(write_claims(written), written) == written


@pytest.mark.parametrize(
    "typed",
    [
        "- Sales grow\n  wrong if sales fall\n  wrong if: a plant closes\n- Debt is low",
        "1. Sales grow (wrong if sales fall; or a plant closes)\n2) Debt is low",
        "• Sales grow — I’m wrong if sales fall, or if a plant closes\n• Debt is low",
        "Sales grow\nWrong if:\n- sales fall\n- a plant closes\n\nDebt is low",
        "* Sales grow\n    * sales fall\n    * a plant closes\n* Debt is low",
    ],
)
def test_claims_are_read_as_people_type_them(typed):
    read = [(c.text, [f.text for f in c.falsifiers]) for c in read_claims(typed)]

    assert read == [("Sales grow", ["sales fall", "a plant closes"]), ("Debt is low", [])]


def test_a_claim_keeps_its_id_when_it_is_reworded_or_moved():
    first = identify(read_claims("Services grows 10% y/y\nDebt is low"))

    second = identify(read_claims("Debt is low\nA rival exits\nServices grows 12% y/y"), first)

    assert [c.id for c in second] == [first[1].id, "a-rival-exits", first[0].id]


@pytest.mark.parametrize(
    "text",
    [
        '{"ticker": "QLFX", "claims": [{"claim": "x", "falsifiers": true}]}',
        '{"ticker": "QLFX", "claims": false}',
        "ticker: QLFX\nclaims:\n- claim: x\n  falsifiers: true",
    ],
)
def test_true_or_false_is_no_list(text):
    with pytest.raises(BadInput, match="to be a list, not true or false"):
        read_thesis(text.encode())


def test_aliases_cannot_repeat_a_long_text():
    text = f"ticker: QLFX\ntitle: &long {'word ' * 20_000}\nclaims:\n" + "- *long\n" * 2000
    with pytest.raises(BadInput, match="aliases repeat too much"):
        read_thesis(text.encode())


def test_thousands_of_claims_are_refused_before_the_end_is_read():
    claim = "- claim: Sales grow\n  falsifiers: [Sales fall]\n"
    with pytest.raises(BadInput, match="Keep it to 100 claims"):
        read_thesis(f"ticker: QLFX\nclaims:\n{claim * 5000}] not YAML".encode())
    with pytest.raises(BadInput, match=r"has 5,000 claims and triggers\. Keep it to 100"):
        read_thesis(json.dumps({"ticker": "QLFX", "claims": [{"typo": ""}] * 5000}).encode())


def test_the_largest_thesis_allowed_reads_back():
    test = "revenue > 0"
    falsifiers = tuple(Falsifier(text=f"Fault {n}", test=test) for n in range(20))
    claims = tuple(
        Claim(id=f"c{n}", text="Sales grow", rationale="Why", test=test, falsifiers=falsifiers)
        for n in range(100)
    )
    thesis = new_thesis("QLFX", claims, "Title", Levels(entry=2, exit=3, stop=1))
    assert read_thesis(write_thesis(thesis).encode()) == thesis


WITH_TRIGGERS = b"""ticker: QLFX
claims: [{claim: Labs trust the brand, manual: true}]
triggers:
  - Gross margin under 45%
  - {id: cash, text: It burns cash, test: free_cash_flow < 0}
  - {text: The founder leaves, manual: yes}
groups:
  Rivals: [vxhq, MYWQ]
"""


def test_triggers_groups_and_manual_lines_are_read_and_exported():
    thesis = read_thesis(WITH_TRIGGERS)

    assert [(one.id, one.text, one.manual) for one in thesis.triggers] == [
        ("", "Gross margin under 45%", False),
        ("cash", "It burns cash", False),
        ("", "The founder leaves", True),
    ]
    assert thesis.claims[0].manual
    assert thesis.groups == {"rivals": ("VXHQ", "MYWQ")}
    saved = thesis.with_lines(identify(thesis.lines))
    assert read_thesis(write_thesis(saved).encode()) == saved
    assert read_thesis(json.dumps(as_data(saved)).encode()) == saved


def test_one_trigger_is_a_thesis():
    data = b"ticker: QLFX\ntriggers: [Sales fall]"

    assert is_a_thesis(data)
    assert [one.text for one in read_thesis(data).triggers] == ["Sales fall"]


def test_a_thesis_without_triggers_exports_no_new_field():
    assert as_data(SAMPLE).keys() <= {"id", "ticker", "title", "levels", "claims"}
    assert "manual" not in write_thesis(SAMPLE)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("claims: [{id: a, claim: x}]\ntriggers: [{id: a, text: y}]", "have the id “a”"),
        ("claims: []\ntriggers: []", "no claims and no triggers"),
        ("claims: [x]\ntriggers: [{text: y, test: 'revenue >'}]", "Trigger 1 has a test"),
        ("triggers: [{text: y, manual: maybe}]", "true or false"),
        ("claims: [x]\ngroups: [MSFT]", "groups to have names"),
        ("claims: [x]\ngroups: {rivals: []}", "1 to 20 tickers"),
    ],
)
def test_a_mistake_in_a_trigger_or_a_group_is_named(text, message):
    with pytest.raises(BadInput, match=message):
        read_thesis(f"ticker: QLFX\n{text}".encode())


def test_a_line_about_another_figure_does_not_take_an_old_lines_id():
    old = Claim(id="cash", text="Free cash flow stays positive every quarter")
    (new,) = identify([Claim(id="", text="EPS stays positive every quarter")], [old])
    assert new.id != "cash"
