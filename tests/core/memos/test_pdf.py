import pytest
from hypothesis import given
from hypothesis import settings as property_settings
from hypothesis import strategies as st

from core.charts.canvas import png
from core.memos.outline import Code, Paper, Picture, Section, Source, Table, body, say
from core.memos.pdf.layout import render
from core.theses.thesis import Status
from tests.support.memos import TODAY, pages, text_of


def set_in_type(*blocks, title="Revenue grows", sources=(), draft=True, pictures=None):
    paper = Paper(
        subject="Société Générale d’Optique (QLFX)",
        tickers="QLFX",
        title=title,
        written=TODAY,
        particulars=(("Horizon", "12 months"),),
        status=Status.SUPPORTED,
        headline=say(title),
        sections=(
            Section(title="Summary", blocks=blocks or (body(say("It grew.")),)),
            Section(title="Data and method", blocks=(body(say("By arithmetic.")),)),
        ),
        sources=sources,
    )
    return render(paper, pictures or {}, "DRAFT" if draft else "Approved", draft=draft)


@pytest.mark.parametrize(
    "text",
    [
        "R&D < 5% of sales &amp; <b>margin</b> ≥ 40% − €3m",
        '<img src="logo.png"/> <font size="90">Łódź</font> İstanbul Ωμέγα Москва',
        "任天堂 のゲーム",
    ],
)
def test_text_comes_out_as_it_was_written(text):
    table = Table(head=(text,), rows=((say(text),),), widths=(1,))
    printed = text_of(
        set_in_type(body(say(text, 1)), table, title=text, sources=(Source(text=text),))
    )
    assert printed.count(text) == 6 and "Société Générale d’Optique" in printed


@property_settings(max_examples=15)
@given(st.text(max_size=300))
def test_any_text_can_be_set(text):
    assert len(pages(set_in_type(body(say(text), lead=text), Code(text=text), title=text))) == 2


def test_a_long_table_keeps_every_row_and_repeats_its_head():
    rows = tuple((say(f"Claim {n} is {'long ' * (n % 30)}"), Status.WEAKENED) for n in range(70))
    found = pages(set_in_type(Table(head=("The claim", "State"), rows=rows, widths=(0.8, 0.2))))
    assert all("The claim State" in page for page in found if "weakened" in page)
    assert all(f"Claim {n} is" in " ".join(found) for n in range(70)) and len(found) > 2


def test_a_long_memo_sheds_its_sparest_blocks_and_the_sources_that_only_they_cite():
    blocks = [body(say("Padding. " * 800, 1), spare=2)] * 5 + [body(say("Kept.", 2), spare=1)]
    sources = (Source(text="For the padding."), Source(text="For the rest."))
    found = pages(set_in_type(*blocks, sources=sources))
    assert len(found) == 2 and "adding" not in " ".join(found)
    assert "Kept. [1]" in found[0] and "1. For the rest." in found[1]


def test_a_chart_that_is_shed_can_say_so():
    chart = Picture(name="mix", spare=2, if_cut="The chart is left out.")
    pictures = {"mix": png(lambda canvas: canvas.subplots(), (6, 2))}
    padding = [body(say("Padding. " * 800), spare=2)] * 5
    assert "left out" not in text_of(set_in_type(chart, pictures=pictures))
    assert "The chart is left out." in text_of(set_in_type(chart, *padding, pictures=pictures))


def test_every_page_of_a_draft_is_marked_and_the_same_memo_gives_the_same_bytes():
    assert all("DRAFT" in page for page in pages(set_in_type()))
    assert "DRAFT" not in text_of(set_in_type(draft=False))
    assert set_in_type() == set_in_type()
