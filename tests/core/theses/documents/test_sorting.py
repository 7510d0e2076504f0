import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import BadInput
from core.theses.documents.read import read_document

TITLE = "# Quillfax Instruments (QLFX)\n\n"
CLAIMS = ["Service sales grow 12% a year", "Labs stay loyal"]
TRIGGERS = ["Gross margin falls below 40%", "The founder leaves"]
PILLARS = "## Pillars\n- Service sales grow 12% a year\n- Labs stay loyal\n\n"


def read(text, name="note.md"):
    (found,) = read_document(text.encode(), name)
    return found


def claims(found):
    return [line.text for line in found.lines if not line.is_trigger]


def triggers(found):
    return [line.text for line in found.lines if line.is_trigger]


def bullets(lines, mark="-"):
    return "".join(f"{mark} {line}\n" for line in lines)


@pytest.mark.parametrize(
    "heading",
    [
        "Kill criteria", "🚨 4. Thesis Breakers", "Invalidation", "What would make me sell?",
        "What breaks it", "Exit conditions (any one)", "Sell discipline", "When to get out",
        "What would change my mind", "How we could be wrong", "I'm wrong if…", "Tripwires",
        "Red flags", "Risks / kill switches", "Risks (what would make us exit)", "Falsifiers",
        "Disconfirming evidence", "Reassess if", "Break conditions", "Reasons to sell",
        "What would prove this wrong", "Thesis is broken when",
        "Key risks that would break the thesis", "What must not happen", "Thesis violations",
        "Signals to exit", "Thesis at risk",
    ],
)  # fmt: skip
@pytest.mark.parametrize("form", ["## {}\n", "**{}**\n", "{}:\n", "{}\n"])
def test_triggers_are_found_under_any_usual_heading(heading, form):
    found = read(TITLE + PILLARS.rstrip() + "\n" + form.format(heading) + bullets(TRIGGERS))

    assert (claims(found), triggers(found)) == (CLAIMS, TRIGGERS)


@pytest.mark.parametrize(
    "heading",
    [
        "What must be true", "Key drivers", "1. Investment thesis", "Why I own it", "Monitor",
        "Core assumptions", "What has to go right", "What proves it's working", "Bull case",
        "Key drivers (what moves value)", "Why we are long", "Falsifiable claims",
        "Why Quillfax", "What I need to see", "Key forces",
    ],
)  # fmt: skip
def test_claims_are_found_under_any_usual_heading(heading):
    found = read(f"{TITLE}## {heading}\n{bullets(CLAIMS, '- [ ]')}## Kill\n{bullets(TRIGGERS)}")

    assert (claims(found), triggers(found), found.left_out) == (CLAIMS, TRIGGERS, [])


@pytest.mark.parametrize(
    "heading",
    [
        "Key risks", "Catalysts", "Bear case", "Position", "Change log", "Add triggers",
        "What would NOT make me sell", "Open questions", "Valuation\n### Key assumptions",
        "What would make me add", "History\n### Kill criteria",
        "What's changed since the May thesis", "Arguments against", "Reasons to be cautious",
        "Thesis challenges", "Drivers of downside",
    ],
)  # fmt: skip
def test_other_sections_are_listed_as_left_out(heading):
    found = read(f"{TITLE}{PILLARS}## {heading}\n- Sales growth slows to 9%\n")

    assert (claims(found), triggers(found)) == (CLAIMS, [])
    assert "Sales growth slows to 9%" in found.left_out


@pytest.mark.parametrize(
    "written",
    [
        "**Sell if:** Gross margin falls below 40%; or The founder leaves.",
        "Kill: Gross margin falls below 40% OR The founder leaves",
        "**Thesis breaks if:** (1) Gross margin falls below 40%, or (2) The founder leaves.",
        "We are wrong if Gross margin falls below 40%, or if The founder leaves.",
        "I would sell the position if Gross margin falls below 40% or The founder leaves.",
        "If Gross margin falls below 40%, we exit. If The founder leaves, the thesis is broken.",
        "- **Exit triggers**\n  - Gross margin falls below 40%\n  - The founder leaves",
        "## Exit\nAny one of these is enough.\n\n1) Gross margin falls below 40%\n"
        "2) The founder leaves",
        "## Kill\n**Figures:**\n- Gross margin falls below 40%\n\n### Management\n"
        "- The founder leaves",
        "## Kill\n- Figures\n  - Gross margin falls below 40%\n- People\n  - The founder leaves",
        "## Kill\n### 1. Gross margin falls below 40%\nIt never has.\n"
        "### 2. The founder leaves\nHe is 70.",
        "## Kill\n- ❌ If Gross margin falls below 40%. That ends it.\n"
        "- ❌ Sell if The founder leaves",
        "## Kill\nPrice is no reason.\n\nThe worst evidence would include:\n" + bullets(TRIGGERS),
        "Sell if: (1) Gross margin falls below 40%. (2) The founder leaves.",
        "## Kill\n" + bullets(TRIGGERS) + "\n**These are ours alone.** Peers earn 30% at best.",
        "## Kill\n- **Sell:** Gross margin falls below 40%. It held in 2020; peers did not.\n"
        "- The founder leaves\n  - Rationale: he won 60% of the orders",
        "If Gross margin falls below 40%, the position goes, at any price. The hopeful thesis "
        "weakens badly if The founder leaves.",
        "## Exit plan\n- Add zone: any weak day\n" + bullets(TRIGGERS),
        "I am wrong if Gross margin falls below 40%. I am also wrong if The founder leaves.",
        "## Kill\n" + bullets(TRIGGERS) + "- Reopen trigger: the next results\n"
        "- Stop loss: $30 (a fifth below cost)\n## Red-flag scan\nNothing was found.",
        "## Thesis\n- Invalid if Gross margin falls below 40%\n\n"
        "**Would exit on:** The founder leaves",
        "What would make me sell this holding: (1) Gross margin falls below 40%, or\n"
        "(2) The founder leaves.",
        "Invalidation - Gross margin falls below 40%; The founder leaves",
        "## Exit plan\n- Hold through a fall\n" + bullets(TRIGGERS),
        "KILL CRITERIA\nGross margin falls below 40%\nThe founder leaves",
        "Kill criteria\n-------------\n\t• Gross margin falls\n\t  below 40%\n"
        "\t• The founder leaves",
        "## Kill\n| # | Condition | Status |\n|-|-|-|\n| 1 | Gross margin falls below 40% | ✅ |\n"
        "| 2 | The founder leaves | No |",
        "## Rules\n| Metric | Threshold | Action |\n|-|-|-|\n"
        "| Gross margin | Falls below 40% | Sell |\n"
        "| Sales growth | >20% | Add |\n| | The founder leaves | Review |",
        "## Notes\n| | |\n|-|-|\n| Sell if | Gross margin falls below 40%<br>The founder leaves |",
    ],
)
def test_triggers_are_found_however_they_are_laid_out(written):
    found = read(TITLE + PILLARS + written)

    assert (claims(found), triggers(found)) == (CLAIMS, TRIGGERS)


@pytest.mark.parametrize(
    "written",
    [
        "## Pillars\n### Pillar 1: Service sales grow 12% a year\nThey did.\n- Up 14%\n"
        "### Pillar 2 — Labs stay loyal\n**Evidence:**\n- Few leave",
        "## Thesis\n**1. Service sales grow 12% a year**\nThey did.\n\n"
        "**2. Labs stay loyal**\nFew go.",
        "## Pillars\n### Service\n**Claim:** Service sales grow 12% a year\n"
        "### Labs stay loyal\nYes.",
        "## Drivers\n1. **Service sales grow 12% a year.** They did last year.\n   - Up 14%\n"
        "2. **Labs stay loyal.**\n   - Status: on track",
        "**Pillar 1:** Service sales grow 12% a year\n**Pillar 2:** Labs stay loyal",
        "Drivers: Service sales grow 12% a year; Labs stay loyal",
        "## Thesis\nA fine business at a fair price.\n\n" + PILLARS,
        "| Pillar | Status |\n|-|-|\n| Service sales grow 12% a year | 🟢 |\n"
        "| Labs stay loyal | 🟡 |",
        "## Pillars\n- Service sales grow 12% a year\n- ~~Kits double~~\n- Labs stay loyal\n- TBD",
        "## Thesis\nService sales grow 12% a year; Labs stay loyal.",
        bullets(CLAIMS),
        bullets(["Price: $41 (last close, from the broker)", "Id: 7 · Moat: very wide", *CLAIMS]),
        f"## Bull and bear\n**Bull:** (1) {CLAIMS[0]}. (2) {CLAIMS[1]}.\n\n**Bear:** Few do.",
        "## Recommendation\nMAIN DRIVERS:\n" + bullets(CLAIMS),
        bullets([*CLAIMS, "**Bear case (20%)**: budgets stay tight for years on end"]),
        bullets([*CLAIMS, "**Threats.** A rival has a cheaper kit", "Inputs\n  - Bull: 30x"]),
        f"**Bull case:** {'. '.join(CLAIMS)}.",
        PILLARS + "### KPIs (the few that we look at)\nNone so far.",
        PILLARS + "### Pillar 1 over time\n| Year | Note |\n|-|-|\n| 2020 | Labs were shut |",
        PILLARS + "## Entry plan: two steps\n| Size | Trigger |\n|-|-|\n| 1% | Orders rise 5% |",
        "## Pillars\n- [INTACT] Service sales grow 12% a year\n- Labs stay loyal (status: watch)",
        "## Summary\n- A fine business that grows\n" + PILLARS,
        "## Variant view\n- **Consensus:** growth fades\n## Bull case\n" + bullets(CLAIMS),
        f"## Thesis\n{'. '.join(CLAIMS)}.\n\nIts moat has parts:\n- habit\n- spare parts",
    ],
)
def test_claims_are_found_however_they_are_laid_out(written):
    found = read(f"{TITLE}{written}\n\n## Kill criteria\n{bullets(TRIGGERS)}")

    assert (claims(found), triggers(found)) == (CLAIMS, TRIGGERS)


@pytest.mark.parametrize(
    "written",
    [
        "## Pillars\n- Service sales grow (wrong if they fall)\n- Labs stay loyal",
        "## Pillars\n- Service sales grow. Breaks if they fall.\n- Labs stay loyal",
        "## Pillars\n- Service sales grow\n  - **Kill:** they fall\n- Labs stay loyal",
        "## Pillars\n### Service sales grow\nWrong if:\n- they fall\n### Labs stay loyal",
    ],
)
def test_a_pillar_keeps_its_own_falsifier(written):
    texts = [line.texts for line in read(TITLE + written).lines]

    assert texts == [("Service sales grow", "they fall"), ("Labs stay loyal",)]


def test_a_list_after_the_last_pillar_belongs_to_the_whole_thesis():
    pillars = "".join(f"### {claim}\nIt does.\n\n" for claim in CLAIMS)

    found = read(f"{TITLE}## Pillars\n{pillars}**Kill criteria:**\n{bullets(TRIGGERS)}")

    assert triggers(found) == TRIGGERS


@pytest.mark.parametrize(
    "written",
    [
        "## Sleepless nights\n- Gross margin falls below 40%",
        "## Monitor\n- Gross margin falls below 40%",
        "## Pillars and kill criteria\n- Gross margin falls below 40%",
        "- Gross margin falls below 40%",
        "## Pillars\n- Gross margin under 40% → halve the position",
        "## Sell if any two of these\n- Gross margin falls below 40%",
        "## Kill\n| Metric | Threshold |\n|-|-|\n| Gross margin | 40% |",
    ],
)
def test_a_line_that_may_be_a_trigger_is_asked_about(written):
    found = read(f"{TITLE}{written}\n\n{PILLARS}")

    assert (claims(found), triggers(found)) == (CLAIMS, [])
    (doubt,) = found.doubts
    assert doubt.startswith("Gross margin") and doubt in found.left_out


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (
            "Sell if: the payer cuts its rate by 15% or more",
            "the payer cuts its rate by 15% or more",
        ),
        ("Sell if sales stall or turn negative", "sales stall or turn negative"),
        ("Kill: margin under 40% (was 52%; peers 45%)", "margin under 40% (was 52%; peers 45%)"),
        ("Sell if both:\n- sales fall\n- debt rises", "sales fall and debt rises"),
        ("## Kill\n- **Demand breaks.** Orders fall 10%.", "Demand breaks: Orders fall 10%"),
        ("## Kill\n1. Churn\n   - Threshold: renewals <80%", "Churn: renewals <80%"),
        ("Kill: growth <5%, down from 9%", "growth <5%, down from 9%"),
        ("## Kill\n- >20% of labs leave", ">20% of labs leave"),
        ("## Kill\n- Valuation: P/E over 40x", "Valuation: P/E over 40x"),
        ("## Kill\n- Sales fall, or the CFO leaves", "Sales fall, or the CFO leaves"),
    ],
)
def test_one_condition_stays_one_trigger(written, meant):
    assert triggers(read(TITLE + written)) == [meant]


def test_a_labelled_line_may_list_its_triggers_with_commas():
    found = read(TITLE + "Break conditions: growth <5% for 2 quarters, GM <45%, CEO departure")

    assert triggers(found) == ["growth <5% for 2 quarters", "GM <45%", "CEO departure"]


def test_a_metric_is_the_subject_of_its_hope_and_its_fear():
    table = "| KPI | Latest | Thesis threshold | Warning level |\n"
    table += "|-|-|-|-|\n| NRR | 9 | ≥115% | <110% |"

    found = read(TITLE + table)

    assert (claims(found), triggers(found)) == (["NRR ≥115%"], ["NRR <110%"])


def test_an_overlong_paragraph_is_left_out_unread():
    found = read(f"{TITLE}{PILLARS}Sell if {'sales fall or ' * 20_000}")

    assert triggers(found) == [] and found.left_out[0].startswith("Sell if sales fall")


def test_a_pitch_becomes_its_separate_claims():
    found = read(
        "Quillfax (QLFX) is a maker of lab instruments. We bought at $42. Service sales grow 12% a "
        "year, and gross margin stays above 50%. The main risk is that budgets fall. We are wrong "
        "if service growth slows to under 5%. Our target is $65, with a stop at $34. "
        "In the bear case sales stay flat.",
        "pitch.txt",
    )

    assert found.ticker == "QLFX"
    assert claims(found) == ["Service sales grow 12% a year", "gross margin stays above 50%"]
    assert triggers(found) == ["service growth slows to under 5%"]
    assert found.levels.model_dump() == {"entry": 42, "exit": 65, "stop": 34}
    assert "The main risk is that budgets fall." in found.left_out


def test_front_matter_may_hold_the_whole_thesis():
    found = read(
        "---\nsymbol: qlfx\ncompany: Quillfax\nprice_target: 1,250\npillars:\n"
        f"  - {{id: a, claim: {CLAIMS[0]}, status: ok}}\n  - {CLAIMS[1]}\n"
        f"exit_triggers:\n{bullets(TRIGGERS, '  -')}risks: [Budgets fall]\n---\n"
    )

    assert (found.ticker, found.title, found.levels.exit) == ("QLFX", "Quillfax", 1250)
    assert (claims(found), triggers(found)) == (CLAIMS, TRIGGERS)


@pytest.mark.parametrize(
    ("opening", "name", "ticker"),
    [
        ("# QLFX: Quillfax", "a.md", "QLFX"),
        ("# Investment thesis — QLFX", "a.md", "QLFX"),
        ("# Quillfax (NYSE: QLF.B), an AI winner", "a.md", "QLF.B"),
        ("# Quillfax\n**Ticker:** NASDAQ:QLFX | **Side:** long", "a.md", "QLFX"),
        ("Long $QLFX since May.", "a.txt", "QLFX"),
        ("# QLFX-2026-03, a second look", "a.md", "QLFX"),
        ("# Quillfax", "QLFX_thesis.md", "QLFX"),
        ("# Quillfax: the AI case", "THESIS.md", None),
        ("# QLFX vs VXHQ", "a.md", None),
    ],
)
def test_the_ticker_is_found_or_left_to_be_asked_for(opening, name, ticker):
    assert read(f"{opening}\n\n{PILLARS}", name).ticker == ticker


@pytest.mark.parametrize(
    "line",
    ["Target: 25% margin", "Revenue target $2.1B", "Entry: $40-45", "Entry: 2026-03-02",
     "Street target $70", "Target weight: 5", "Stop: 15%", "## Bear case\nTarget: $20",
     "## Scenarios\n| Case | Driver | Target |\n|-|-|-|\n| Bull | Kits | $90 |"],
)  # fmt: skip
def test_other_numbers_are_no_price_levels(line):
    assert not any(read(f"{TITLE}{line}\n\n{PILLARS}").levels.model_dump().values())


@pytest.mark.parametrize("price", ["1042,5", "$1,042.50", "1.042,50", "€1 042,50", "1'042.5"])
def test_a_price_may_be_written_as_in_any_country(price):
    assert read(f"{TITLE}Hard price stop: {price}\n\n{PILLARS}").levels.stop == 1042.5


@pytest.mark.parametrize("title", ["Trade journal", "Research notes", "Watchlist"])
def test_a_title_does_not_set_the_whole_page_aside(title):
    found = read(f"# {title}\nTicker: QLFX\n{PILLARS}## Post-trade\n### Exits\n- Sold half in May")

    assert (found.ticker, claims(found), triggers(found)) == ("QLFX", CLAIMS, [])


@pytest.mark.parametrize(
    "written",
    [
        "Cost basis: $40/share · PT: $60 a share · SL: $32",
        "| Field | Value |\n|-|-|\n| Avg cost | $40 |\n| Target (12m) | $60 |\n"
        "| Stop-loss trigger | $32 |",
    ],
)
def test_levels_beside_the_pillars_are_neither_claims_nor_triggers(written):
    found = read(TITLE + PILLARS + written)

    assert (claims(found), triggers(found)) == (CLAIMS, [])
    assert found.levels.model_dump() == {"entry": 40, "exit": 60, "stop": 32}


def test_an_order_to_sell_among_the_pillars_is_no_claim():
    found = read(f"{TITLE}{PILLARS.rstrip()}\n- Exit on a dividend cut\n- Get out below $40")

    assert (claims(found), triggers(found)) == (CLAIMS, ["a dividend cut"])
    assert found.doubts == ["Get out below $40"]


def test_a_short_labelled_pillar_is_no_fact():
    found = read(f"{TITLE}## Thesis\n- Sector: Lab tools\n- Growth: sales grow 12%")

    assert claims(found) == ["Growth: sales grow 12%"]


def test_a_total_row_and_html_entities_add_nothing_to_a_csv():
    text = f"Ticker,Pillar,Stop\nQLFX,{CLAIMS[0]}&nbsp;,32\nQLFX,{CLAIMS[1]},32\n,,64\n"

    found = read(text, "book.csv")

    assert (claims(found), triggers(found), found.levels.stop) == (CLAIMS, [], 32)


def test_a_csv_may_be_fenced_and_spell_its_ticker_loosely():
    text = f"```csv\nTicker,Pillar\nQLFX.,{CLAIMS[0]}\n$qlfx,{CLAIMS[1]}\n```\n"

    found = read(text, "book.csv")

    assert (found.ticker, found.title, claims(found)) == ("QLFX", None, CLAIMS)


def test_a_heading_for_each_company_gives_a_thesis_for_each():
    text = "# Holdings\n" + "".join(
        f"## {ticker}\nWhy owned:\n{bullets(CLAIMS)}\nWhat breaks it:\n{bullets(TRIGGERS)}\n"
        for ticker in ("QLFX", "VXHQ")
    )

    found = read_document(text.encode(), "book.md")

    assert [(one.ticker, claims(one), triggers(one)) for one in found] == [
        ("QLFX", CLAIMS, TRIGGERS),
        ("VXHQ", CLAIMS, TRIGGERS),
    ]


PIECES = [
    "# QLFX", "## Pillars", "## Kill criteria", "### Risks", "**Sell if:**", "Evidence:", "", "---",
    "- Sales grow 5%", "  - Margin falls below 4%", "1. **Moat.** It holds", "| Pillar | Kill |",
    "|-|-|", "| Sales grow | <5% |", "Sell if it rains; or (snows", "Stop: $3", "```", "> ", "-",
    "Thesis: ", "Pillar 1:", "#", "<!--", "**?**",
]  # fmt: skip


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=12), max_size=14))
def test_any_text_gives_a_thesis_or_a_clear_error(lines):
    with contextlib.suppress(BadInput):
        for found in read_document("\n".join(lines).encode(errors="replace"), "QLFX.md"):
            assert all(line.text for line in found.thesis().lines)


@given(st.lists(st.sampled_from(PIECES), max_size=8), st.lists(st.sampled_from(PIECES), max_size=4))
def test_a_kill_criterion_is_never_a_claim_and_never_vanishes(before, after):
    text = "\n".join([*before, "", "## Kill criteria", "- Zebras stampede", "", *after])

    found = read(text)

    assert not any("Zebras" in claim for claim in claims(found))
    assert "Zebras" in str([*(line.texts for line in found.lines), *found.left_out])


def test_a_bar_under_a_headline_is_a_claim_and_a_past_figure_is_not():
    point = "**Service is the engine.** Service sales grow 12%+ and stay above $1bn. "
    found = read(f"{TITLE}## Pillars\n1. {point}Sales grew over 9% in 2024.\n")
    assert claims(found) == ["Service is the engine", "Service sales grow 12%+ and stay above $1bn"]
    assert found.lines[0].rationale == "Sales grew over 9% in 2024."


def test_a_bar_may_be_in_words_and_levels_may_be_set_apart_by_slashes():
    point = "**Service is the engine.** Service sales grow high single digits or better."
    found = read(f"{TITLE}Entry $340 / PT $430 / stop $290\n\n## Pillars\n1. {point}\n")
    assert claims(found)[1] == "Service sales grow high single digits or better"
    assert dict(found.levels) == {"entry": 340, "exit": 430, "stop": 290}


def test_an_email_gives_its_reasons_its_worries_and_its_company():
    found = read(
        "From: Desk\nTo: PM\nSubject: QLFX - why we stay long\n\n"
        "We own QLFX because Service sales keep growing 12% a year. "
        "I'm also out if Products revenue declines sequentially. "
        "The thing that would really worry me is DSO above 50 days. "
        "Gross margin under 40% is a dealbreaker.\n",
        "mail.txt",
    )
    assert (found.ticker, claims(found)) == ("QLFX", ["Service sales keep growing 12% a year"])
    assert triggers(found) == [
        "Products revenue declines sequentially",
        "DSO above 50 days",
        "Gross margin under 40%",
    ]
