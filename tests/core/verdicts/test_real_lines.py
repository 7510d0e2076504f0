"""Lines that were once misjudged or left undecided, on the real filings."""

from functools import cache

import pytest

from core.filings.read import read_filing
from core.formulas.parser import parse
from core.history.series import History
from core.theses.thesis import Claim
from core.verdicts.arithmetic import judge_by_arithmetic
from core.workflows.check.news import news, one_offs_named_in


@cache
def filing(shared, name):
    return read_filing(next((shared / "filings").glob(f"{name}*")).read_bytes())


@pytest.mark.parametrize(
    ("name", "text", "status", "value"),
    [
        ("unp-10-q", "!Adjusted debt/EBITDA goes above 2.75x", "possibly_invalidated", 2.8),
        ("unp-10-q", "!Adjusted debt to EBITDA goes above 2.75x", "possibly_invalidated", 2.8),
        ("unp-10-q", "Adjusted debt-to-adjusted EBITDA stays below 3x", "supported", 2.8),
        ("unp-10-q", "Debt to net income stays below 5x", "supported", 4.73),
        ("pg-10-q", "Unit volume grows year on year", "weakened", -1),
        ("pg-10-q", "Grooming volume grows", "supported", 1),
        ("unp-10-q", "Doing more with fewer people: headcount is down y/y", "supported", -2.77),
        (
            "unp-10-q",
            "Capex stays below 15% of revenue, so buybacks can run above $4bn a year",
            "weakened",
            15.12,
        ),
        ("intc-10-k", "!Adjusted free cash flow burn is worse than $15bn", "supported", -11853e6),
        (
            "intc-10-k",
            "Data Center and AI stops bleeding and is profitable at the operating line",
            "weakened",
            -530e6,
        ),
        ("pg-10-q", "Productivity savings hold gross margin above 50%", "supported", 50.98),
        ("pg-10-q", "Fabric & Home Care, the biggest segment, keeps growing", "weakened", -3.08),
        ("pg-10-q", "Organic sales grow at least 2% year to date", "supported", 2),
        (
            "pg-10-q",
            "Pricing offsets inflation, so GM stays above 50%",
            "supported",
            50.98,
        ),
        ("pg-10-q", "They keep buying back stock", "supported", 5800e6),
        ("pg-10-q", "Grooming is the jewel: sales up 20% or more", "weakened", -2.21),
    ],
)
def test_a_line_gets_its_own_figure(shared, name, text, status, value):
    line = Claim(id="c", text=text.lstrip("!"), is_trigger=text.startswith("!"))
    verdict = judge_by_arithmetic(line, filing(shared, name), ())
    assert (verdict.status, round(float(verdict.figure.value), 2)) == (status, value)


def test_a_year_earlier_that_could_not_be_read_is_not_called_undisclosed(shared):
    report = next((shared / "findver" / "reports").glob("FC-*"))
    line = Claim(id="c", text="Enterprise Division revenue grows 5%")
    verdict = judge_by_arithmetic(line, read_filing(report.read_bytes()))
    assert verdict.reason == "needs_reading"


def test_a_printed_ratio_has_the_places_that_the_filing_gave_it(shared):
    line = Claim(id="c", text="Adjusted debt to EBITDA stays below 2.75x")
    assert judge_by_arithmetic(line, filing(shared, "unp-10-q")).figure.shown == "2.8x"


def test_an_average_is_not_derived_from_the_year_to_date(shared):
    history = History.from_documents([filing(shared, "unp-10-q")])
    points = history.of(parse('"average revenue per car"'), 1)
    assert [point.figure.value for point in points] == [2768, 2764]


def test_a_line_about_an_impairment_is_shown_the_largest(shared):
    document = filing(shared, "abbv-10-k")
    (found,) = one_offs_named_in(["An impairment of more than $1bn on acquired assets"], document)
    assert "$4.5 billion" in found.quote
    assert one_offs_named_in(["The pipeline is fine"], document) == []


def test_a_part_is_not_set_against_a_namesake_in_an_earlier_report(shared):
    files = [shared / "financebench" / "pdfs" / f"NIKE_{year}_10K.pdf" for year in (2019, 2018)]
    later, earlier = (read_filing(one.read_bytes(), one.name) for one in files)
    line = Claim(id="c", text="Footwear revenue grows double digits")
    assert judge_by_arithmetic(line, later, [earlier]).status != "supported"


def test_job_cuts_are_news_in_the_report_that_announces_them(shared):
    document = filing(shared, "pg-10-k")
    (found,) = news(document, [filing(shared, "pg-10-q")], [], {}, [])
    assert "up to 7,000" in found.citation.quote
    assert one_offs_named_in(["Management announces job cuts"], document) == [found.citation]
    assert news(filing(shared, "mmm-10-q"), [], [], {}, []) == ()


@pytest.mark.parametrize(
    ("name", "text", "status", "value"),
    [
        ("BBCP", "Gross debt is under $400M", "supported", 390_822_000),
        ("BBCP", "!Adjusted EBITDA margin below 26%", "supported", 28.17),
        ("BBCP", "!Take profits above $12 a share", "unknown", None),
        ("HLI", "Corporate Finance grows 10% in the December quarter", "weakened", 6.44),
        ("HNI", "!Workplace Furnishings slips back into an operating loss", "supported", 68.6e6),
        ("HNI", "Interest burden: net interest expense grows", "supported", 189.77),
        ("MAS", "International sales grow", "weakened", -6.99),
        ("PYCR", "!FCF still negative after capitalized software", "unknown", None),
        ("MOBQ", "!Year-end cash less than $250K", "supported", 528_272),
        ("MOBQ", "After the raises, equity is back above $2 million", "supported", 2_208_328),
        ("SDSYA", "Meal and hulls bring in over half of revenue", "supported", 53.19),
        ("SDSYA", "Net income has risen every year since 2021", "supported", 4.43),
        ("TNET", "Total WSEs stay above 300k", "supported", 351_919),
    ],
)  # fmt: skip
def test_a_line_on_a_report_in_markdown(shared, name, text, status, value):
    report = next((shared / "findver" / "reports").glob(f"{name}*"))
    line = Claim(id="c", text=text.lstrip("!"), is_trigger=text.startswith("!"))
    verdict = judge_by_arithmetic(line, read_filing(report.read_bytes(), report.name))
    figure = verdict.figure and round(float(verdict.figure.value), 2)
    assert (verdict.status, figure) == (status, value)


def test_a_brand_in_a_heading_is_not_tested_on_the_total_that_it_is_printed_under(shared):
    document = read_filing((shared / "financebench/pdfs/NIKE_2018_10K.pdf").read_bytes())
    total = "wholesale-equivalent revs down 5% or more"
    texts = total, f"Jordan rolls over ({total})"
    lines = (Claim(id="c", text=text, is_trigger=True) for text in texts)
    states = [judge_by_arithmetic(line, document, ()).status for line in lines]
    assert states == ["supported", "unknown"]


def test_a_years_target_is_shown_beside_a_year_though_the_release_leads_with_a_quarter(shared):
    document = read_filing((shared / "releases/PEP-FY2022-Q4.pdf").read_bytes())
    line = Claim(id="c", text="Annual net revenue passes $100 billion by 2026")
    assert judge_by_arithmetic(line, document, ()).progress.figure.value == 86_392_000_000
