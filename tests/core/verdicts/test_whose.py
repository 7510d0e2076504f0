"""A part's figure is never the company's, nor the company's a part's."""

import pytest

from core.figures.ledger import ledger_of
from core.theses.thesis import Claim, Falsifier
from core.theses.watch import LineKind
from core.verdicts.arithmetic import judge_by_arithmetic
from core.verdicts.lines.kinds import kind_of_unread
from tests.support.pages import ANNUAL, bold, p, read, table

HEADS = "| 2*Year Ended December 31,\n| 2024 | 2023\n"
MILLIONS = p("(In millions, except per share amounts)")
REPORT = read(
    ANNUAL,
    *(bold("Item 7. Management’s Discussion and Analysis"), bold("Highlights"), MILLIONS),
    table(f"{HEADS}Net sales | $1,200 | $1,000\nSaws | 900 | 600\nPlanes | 300 | 400"),
    bold("Results"),
    p("Sales in Planes were $300 million in 2024. Organic sales decreased 22% in 2024."),
    *(bold("Reconciliation of Non-GAAP Expenses"), MILLIONS),
    table(
        f"{HEADS}Net sales | $1,200 | $1,000\n"
        "Cost of sales | 600 | 550\nStock-based compensation expense | (2) | (1)\n"
        "Research and development | 200 | 150\nStock-based compensation expense | (58) | (40)\n"
        "Non-GAAP diluted earnings per share from continuing operations | $2.10 | $1.20"
    ),
    *(bold("Item 8. Financial Statements"), bold("Consolidated Statements of Income"), MILLIONS),
    table(
        f"{HEADS}Net sales | $1,200 | $1,000\nCost of sales | 600 | 550\nNet income | 180 | 100\n"
        "Diluted earnings per share | $1.80 | $1.00\n"
        "Cash dividends declared per common share | $0.55 | $0.50"
    ),
    *(bold("Consolidated Statements of Cash Flows"), MILLIONS),
    table(
        f"{HEADS}Net income | $180 | $100\nStock-based compensation expense | 60 | 41\n"
        "Net cash provided by operating activities | 250 | 150\n"
        "Acquisitions, net of cash acquired | (70) | (5)"
    ),
)


def result(text):
    verdict = judge_by_arithmetic(Claim(id="c", text=text), REPORT, ())
    figure = verdict.figure if verdict.status != "unknown" else None
    return figure and (verdict.status, round(float(figure.value), 2))


@pytest.mark.parametrize(
    ("text", "status", "value"),
    [
        ("Planes sales fall more than 10% from the year-ago period", "supported", -25),
        ("The Saws segment is expected to sustain sales above $800m", "supported", 900e6),
        ("Planes finds its audience and brings in at least $500m", "weakened", 300e6),
        ("The company finds its audience and brings in at least $2bn", "weakened", 1200e6),
        ("Planes organic sales grow", "weakened", -22),
        ("Planes is the jewel: organic sales grow", "weakened", -22),
        ("The per-share payout goes up at least 8% a year", "supported", 10),
        ("Share-based pay stays below 4% of revenue", "weakened", 5),
        ("Non-GAAP EPS is above $2", "supported", 2.1),
        ("Cash spent on M&A stays under $50m", "weakened", 70e6),
    ],
)
def test_a_line_gets_its_own_figure(text, status, value):
    assert result(text) == (status, value)


@pytest.mark.parametrize(
    "text",
    [
        "Organic sales grow",
        "Planes is the jewel: Saws sales grow",
        "The Zephyr Pro finds its audience and brings in at least $2bn",
        "Saws finds its audience and revenue grows 30%",
        "Housing will keep recovering, and that is the tide that lifts this company",
        "Gross margin per share grows",
    ],
)
def test_a_line_that_no_figure_fits_gets_no_verdict(text):
    assert result(text) is None


@pytest.mark.parametrize(
    "text", ["I want net income above $100m", "Cost of goods sold rises when revenue grows"]
)
def test_a_wish_or_a_condition_in_a_trigger_is_not_taken_for_its_test(text):
    trigger = Claim(id="c", text=text, is_trigger=True)
    assert judge_by_arithmetic(trigger, REPORT, ()).status == "unknown"


def test_a_trigger_on_a_rise_is_not_met_by_falling_short_of_it():
    trigger = Claim(id="c", text="Net margin rises to about 30%", is_trigger=True)
    assert judge_by_arithmetic(trigger, REPORT, ()).status == "supported"


@pytest.mark.parametrize(
    "text",
    ["Planes sales fall about 5%", "Planes sales are flat", "I'd sell if Planes sales fell 5%"],
)
def test_a_trigger_is_met_by_a_worse_figure_than_it_names(text):
    trigger = Claim(id="c", text=text, is_trigger=True)
    assert judge_by_arithmetic(trigger, REPORT, ()).status == "possibly_invalidated"


def test_a_falsifier_of_a_company_wide_figure_is_tested_though_its_claim_is_misread():
    falsifiers = (Falsifier(text="Operating cash flow comes in under $300m"),)
    text = "Whatever one thinks of dealers, this business throws off $400m of operating cash flow"
    verdict = judge_by_arithmetic(Claim(id="c", text=text, falsifiers=falsifiers), REPORT, ())
    assert verdict.status == "possibly_invalidated"


@pytest.mark.parametrize(
    "text",
    [
        "A loss wider than 20 cents a share in a quarter would exhaust our patience",
        "Saws lose their edge with dealers (share gains done)",
        "The company passes inflation through to its customers",
        "Costs are both down vs FY23",
    ],
)
def test_a_line_about_the_company_is_left_to_a_reader_and_not_to_its_author(text):
    assert kind_of_unread(text, ledger_of(REPORT)) is LineKind.READING
