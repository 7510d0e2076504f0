"""Lines about other companies and groups."""

from datetime import date, timedelta

import pytest

from core.claims.companies import Company
from core.claims.others import as_companies, group_in
from core.desk.desk import open_desk
from core.desk.filings import Upload
from core.errors import NotFound
from core.figures.strangers import Directory
from core.filings.read import read_filing
from core.history.reports import in_order
from core.history.series import History
from core.history.structured import from_company_facts
from core.theses.thesis import Claim, Falsifier
from core.theses.validation import new_thesis
from core.verdicts.arithmetic import judge_by_arithmetic
from core.verdicts.lines.conditions import conditions
from core.verdicts.lines.outside import Outside
from tests.fakes.edgar import FakeEdgar
from tests.support.company import report
from tests.support.facts import company_facts, year_of
from tests.support.people import ANA

CAPEX = "PaymentsToAcquirePropertyPlantAndEquipment"
GROUPS = {"labs": ("VXHQ", "MYWQ")}
NAMED = [Company(ticker="QLFX"), Company(ticker="VXHQ", name="Vexhall"), *as_companies(GROUPS)]
OWN = read_filing(report())
VEXHALL = {"company": "Vexhall Laboratories, Inc.", "ticker": "VXHQ", "cik": 9900002}


def facts(this_year, quarters=4):
    reports = year_of(2025, CAPEX, this_year, [100] * 4)[:quarters]
    revenue = year_of(2025, "Revenues", [1000] * 4, [900] * 4)[:quarters]
    return company_facts(*year_of(2024, CAPEX, [100] * 4, [90] * 4), *reports, *revenue)


def history(reply):
    return History(in_order([], from_company_facts(reply), None, ticker=""))


BOTH = {"VXHQ": history(facts([120, 140, 0, 0], 2)), "MYWQ": history(facts([90, 80, 50, 0], 3))}


def judged(text, *falsifiers, histories=BOTH, day=date(2025, 11, 15)):
    claim = Claim(id="c", text=text, falsifiers=tuple(Falsifier(text=one) for one in falsifiers))
    return judge_by_arithmetic(claim, OWN, (), Outside(NAMED, histories, GROUPS, day))


@pytest.mark.parametrize(
    ("texts", "status", "value"),
    [
        (["VXHQ capex grows 30%"], "supported", 30),
        (["Vexhall's quarterly capex stays above $150m"], "weakened", 140e6),
        (["VXHQ capex grows", "It grows less than 35%"], "possibly_invalidated", 30),
        (["VXHQ capex grows", "Capex falls"], "supported", 30),
        (["VXHQ capex grows", "Our capex rises"], "possibly_invalidated", 48.39),
        (["Lab capex keeps growing"], "weakened", -5),
        (["Labs keep raising capex"], "weakened", -5),
        (["Combined lab capex exceeds $150m"], "supported", 190e6),
        (["Lab capex stays above $800m a year"], "weakened", 780e6),
        (["VXHQ does not grow faster than us"], "weakened", 11.11),
        (["Revenue grows faster than VXHQ's"], "weakened", 6.67),
        (["VXHQ capex grows and gross margin stays above 90%"], "weakened", 49.17),
    ],
)
def test_each_company_is_tested_on_its_own_latest_period(texts, status, value):
    verdict = judged(*texts)
    assert (verdict.status, round(float(verdict.figure.value), 2)) == (status, value)


@pytest.mark.parametrize(
    "text",
    [
        "Sales to VXHQ grow 10%",
        "Revenue from labs grows",
        "VXHQ cuts its revenue guidance",
        "VXHQ stock stays above $20",
        "VXHQ's CFO stays",
    ],
)
def test_dealings_with_a_company_are_not_its_figures_and_its_news_is_not_ours(text):
    claim = Claim(id="c", text=text)
    assert conditions(claim, OWN, (), Outside(NAMED, BOTH, GROUPS))[0].test is None


def test_a_groups_card_names_and_cites_each_members_period():
    verdict = judged("Lab capex keeps growing")
    assert "VXHQ Q2 FY25" in verdict.warnings[0].text and "MYWQ Q3 FY25" in verdict.warnings[0].text
    assert verdict.figure.working == "(140 + 50) / (100 + 100) − 1 = −5.0%"
    assert len({one.filing for one in verdict.citations}) == 4


@pytest.mark.parametrize(
    ("setting", "why"),
    [
        ({"histories": {"VXHQ": BOTH["VXHQ"]}}, "no figures of MYWQ"),
        ({"day": date(2026, 2, 1)}, "VXHQ are to June 30, 2025, too old"),
    ],
)
def test_a_missing_member_means_no_verdict(setting, why):
    verdict = judged("Lab capex keeps growing", **setting)
    assert verdict.status == "unknown" and why in verdict.explanation


def test_a_products_initials_are_no_company_and_a_strangers_are():
    own = [
        read_filing(
            b"Acme (ACME) note\n\nHBM and Azure sell well. AMD, or Micro Devices, does too."
        )
    ]
    listed = {"HBM": "Hudson Mines", "AZRE": "Azure Solar", "AMD": "Micro Devices", "ZZ": "Zed Top"}
    find = Directory({}, listed, own).find
    found = {name: (one := find(name)) and one.ticker for name in ("HBM", "Azure", "AMD", "Zed")}
    assert found == {"HBM": None, "Azure": None, "AMD": "AMD", "Zed": "ZZ"}


def test_a_groups_name_is_what_stands_before_its_figure():
    lines = "The big clouds' capex keeps growing", "Hyperscalers keep spending", "Capex grows"
    assert list(map(group_in, lines)) == ["big clouds", "hyperscalers", None]


@pytest.fixture
def edgar():
    with FakeEdgar() as fake:
        fake.company("QLFX", 9900001, "Quillfeather Instruments, Inc.")
        fake.company("VXHQ", 9900002, VEXHALL["company"])
        fake.company("MYWQ", 9900003, "Mayweather Clinics Corp")
        fake.file("QLFX", "10-Q", "2025-08-01", report(), period="2025-06-30")
        fake.facts("VXHQ", facts([120, 140, 500, 0], 3))
        fake.facts("MYWQ", facts([90, 80, 50, 0], 3))
        yield fake


async def test_saving_asks_who_a_group_is_and_a_check_uses_nothing_later_than_its_filing(edgar):
    claims = (Claim(id="labs", text="Laboratory customers' capex keeps growing"),)
    async with open_desk(edgar.settings()) as desk:
        saved = await desk.theses.create(ANA, new_thesis("QLFX", claims))
        (name,) = saved.holding.head.watches.unnamed_groups
        with pytest.raises(NotFound, match="NOPE"):
            await desk.lines.name_group(ANA, "qlfx", name, "VXHQ, NOPE")
        saved = await desk.lines.name_group(ANA, "qlfx", name, "vxhq and mywq")
        (watch,) = saved.holding.head.watches.lines["labs"]
        assert (watch.kind, watch.today.value) == ("other_company", 175)
        run = await desk.settle((await desk.checks.start(ANA, "qlfx")).run.id)
        assert run.delta("labs").verdict.figure.value == 10


@pytest.mark.parametrize("text", ["Vexhall's capex falls", "VXHQ capex falls", "VXHQ sales fall"])
async def test_when_a_named_company_files_only_the_lines_about_it_are_checked(edgar, text):
    claims = Claim(id="own", text="Revenue grows"), Claim(id="v", text=text)
    async with open_desk(edgar.settings()) as desk:
        await desk.theses.create(ANA, new_thesis("QLFX", claims))
        await desk.watching.watch(ANA, "qlfx")
        assert await desk.watching.poll() == []
        today = date.today() + timedelta(days=1)
        year, quarter = divmod(4 * today.year + (today.month - 1) // 3 - 1, 4)
        edgar.file("VXHQ", "10-Q", str(today), report(year, min(quarter + 1, 3), **VEXHALL))
        (run,) = await desk.watching.poll()
        (delta,) = (run := await desk.settle(run.id)).deltas
        assert (delta.claim.id, delta.verdict.status, run.warnings) == ("v", "weakened", ())
        assert await desk.watching.poll() == []


async def test_a_product_with_a_listed_ticker_is_not_followed_for_want_of_a_filing(edgar):
    own = report(2025, 3).replace(b"</body>", b"<p>Our VXHQ probe sells well.</p></body>")
    edgar.file("QLFX", "10-Q", "2025-11-01", own, period="2025-09-30")
    async with open_desk(edgar.settings()) as desk:
        claims = (Claim(id="v", text="VXHQ sales grow"),)
        saved = await desk.theses.create(ANA, new_thesis("QLFX", claims))
        assert (await desk.filings.named_in(saved.holding)).tickers == []


async def test_a_companys_name_is_not_taken_for_its_other_class_of_shares(edgar):
    edgar.company("VXHQB", 9900002, VEXHALL["company"])
    async with open_desk(edgar.settings()) as desk:
        claims = (
            Claim(id="own", text="Capex falls at Vexhall Laboratories"),
            Claim(id="other", text="Capex falls at Mayweather Clinics"),
        )
        saved = await desk.theses.create(ANA, new_thesis("VXHQB", claims))
        assert (await desk.filings.named_in(saved.holding)).tickers == ["MYWQ"]


async def test_each_card_from_a_forced_filing_says_whose_it_is(desk):
    claims = (Claim(id="margin", text="Gross margin stays above 40%"),)
    await desk.theses.create(ANA, new_thesis("QLFX", claims))
    started = await desk.checks.start(ANA, "qlfx", Upload(report(**VEXHALL), "v.html"), force=True)
    (delta,) = (await desk.settle(started.run.id)).deltas
    assert "Vexhall" in delta.verdict.warnings[0].text and delta.showing == "change"
