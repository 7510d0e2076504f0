"""The brief, from the demo's releases and from small fictional reports."""

import pytest

from bot import shapes
from bot.brief import brief_of
from bot.slack.views.check import draw_check
from bot.slack.views.summary import summary
from bot.terminal.commands.demo import SAMPLE
from bot.terminal.views.brief import show_brief
from core.desk.question_theses import states_asked
from core.filings.filing import Withheld
from core.filings.read import read_filing
from core.runs.review import Rest
from core.runs.run import Run, RunState
from core.runs.withholding import Withholding
from core.theses.file import read_thesis
from core.theses.thesis import Claim
from core.workflows.check.key_figures import key_figures
from core.workflows.check.news import news
from tests.support.company import report
from tests.support.people import ANA, checked, decided, upload


@pytest.fixture
async def run(desk):
    await desk.theses.create(ANA, read_thesis((SAMPLE / "thesis.yaml").read_bytes()))
    await desk.filings.add(ANA, upload((SAMPLE / "release-q1.html").read_bytes(), "q1.html"))
    return await checked(desk, (SAMPLE / "release-q2.html").read_bytes())


async def test_the_brief_says_what_broke_then_the_figures_then_the_news(run, capsys):
    said = brief_of(run)
    assert [(one.label, one.figure) for one in said.headlines] == [
        ("Trigger met", "−28.0% in H1 FY25"),
        ("Trigger met", "$4B to $4.1B → $3.8B to $3.9B"),
        ("Weakened", "−1.3 points, after +0.51 points in Q1 FY25"),
        ("Behind pace", None),
    ]
    assert said.table == [
        ["", "Q2 FY25", "y/y"],
        ["Revenue", "$960M", "+6.7%"],
        ["Operating margin", "19.2%", "+0.5 pts"],
        ["Diluted EPS", "$0.73", "+10.6%"],
        ["Free cash flow, H1 FY25", "$144M", "−28.0%"],
        ["Products gross margin", "37.7%", "−1.3 pts"],
        ["Services revenue", "$342M", "+14.0%"],
    ]
    assert said.guidance == [
        "Against the guide: Revenue below $970M to $990M",
        "Guidance cut: FY25 revenue, $4B to $4.1B → $3.8B to $3.9B",
    ]
    (item,) = said.news
    assert "out to tender" in item.citation.quote
    assert said.to_do == ["1 to read", "1 is yours to watch"]

    notified = summary(run).text.splitlines()[0]
    assert notified.endswith("Free cash flow is down more than 10% y/y: −28.0% in H1 FY25")
    show_brief(run)
    printed = capsys.readouterr().out
    assert all(words in printed for words in (*said.guidance, item.text, "$960M"))
    revenue = shapes.run(run)["figures"][0]
    assert (revenue["outcome"], revenue["guide"]["low"]) == ("below", 970e6)
    assert [one["quote"][:13] for one in revenue["citations"]] == ["Total revenue", "For the secon"]


async def test_nothing_from_a_withheld_source_stays_in_the_brief(run):
    def without(filing):
        return Withholding({filing.digest}, Withheld.PRIVATE).run(run)

    bare = brief_of(without(run.filing))
    assert not (bare.table or bare.news or any(one.figure for one in bare.headlines))
    alone = without(run.baselines[0])
    assert "$970M" not in str(summary(alone)) and not brief_of(alone).news
    assert "19.2%" in str(summary(alone))


def test_the_watcher_posts_nothing_until_it_has_something_to_say():
    """Only a message's first text is notified, and an edit is not."""
    about = {"thesis": "qlfx", "ticker": "QLFX", "title": "QLFX", "base_version": 1}
    asked = Run(filing=None, requested_by="UANA", **about)
    watched = asked.but(background=True)
    assert list(draw_check(asked, "CDESK")) and not list(draw_check(watched, "CDESK"))
    assert list(draw_check(watched.ended(RunState.FAILED), "CDESK"))


@pytest.mark.parametrize(
    ("sentence", "is_news"),
    [
        ("We incurred a $45 million charge for excess sensors.", True),
        ("We recorded a goodwill impairment of $1.2 billion in June 2025.", True),
        ("We incurred a $4 million charge for excess sensors.", False),
        ("We incurred a $45 million charge in fiscal 2024.", False),
        ("If sensors go unsold, we could incur a $45 million charge.", False),
        ("We withheld shares worth $90 million through net share settlements.", False),
        ("Plan to date, we have incurred charges of $90 million.", False),
        ("• Pre-tax charges of $90 million related to the sale of a business", False),
        ("The $77 million settlement was paid in May.", False),
    ],
)
def test_a_one_off_is_news_if_it_is_large_recent_real_and_not_yet_told(sentence, is_news):
    before = read_filing(report(2025, 1, discussion=("We agreed to a $77 million settlement.",)))
    document = read_filing(report(2025, 2, discussion=(f"Demand was uneven. {sentence}",)))
    found = news(document, [before], [], {}, key_figures(document, [], []))
    cited = [document.text[one.citation.start : one.citation.end] for one in found]
    assert cited == [sentence] * is_news


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("In June 2025, we announced a restructuring. It will eliminate 1,200 positions.", "1,200"),
        ("On July 9, 2025, we announced plans to reduce our workforce by about 8%.", "8%"),
        ("We approved a plan. We expect $40 to $60 million of restructuring costs.", "$40"),
        ("In May 2025, we announced layoffs affecting 900 employees.", None),
        ("In February 2025, we announced layoffs affecting 1,200 employees.", None),
        ("In the first quarter of 2025, we announced layoffs affecting 1,200 employees.", None),
        ("In fiscal 2024, we approved a restructuring that eliminates 1,200 positions.", None),
        ("In June 2025, we announced a restructuring.", None),
        ("In June 2025, we announced a raise affecting 1,200 employees.", None),
        ("If we announced a restructuring, it could eliminate 1,200 positions.", None),
    ],
)
def test_a_restructuring_is_news_if_it_is_new_and_has_a_size(text, told):
    old = "In May 2025, we announced layoffs affecting 900 employees."
    before = read_filing(report(2025, 1, discussion=(old,)))
    found = news(read_filing(report(2025, 2, discussion=(text,))), [before], [], {}, [])
    assert [one.is_restructuring and told in one.citation.quote for one in found] == [True] * bool(
        told
    )


async def test_a_comparison_that_broke_shows_both_sides_and_an_unsettled_line_is_counted(desk):
    lines = Claim(id="a", text="Products outgrows Services"), Claim(id="b", text="Morale is good")
    thesis = read_thesis((SAMPLE / "thesis.yaml").read_bytes())
    await desk.theses.create(ANA, thesis.but(claims=lines, triggers=()))
    run = await checked(desk, (SAMPLE / "release-q2.html").read_bytes())
    (broke,) = brief_of(run).headlines
    assert broke.figure.endswith("against +14.0% (Services revenue growth y/y)")
    await decided(desk, run, rest=Rest.APPROVE)
    (gap,) = states_asked("Is anything broken?", await desk.book.positions(ANA)).gaps
    assert gap.startswith("Not settled, and so not known to hold: 1 line")
