import pytest

from core.claims.companies import Company
from core.claims.reader import readings
from core.formulas import tree
from core.formulas.parser import parse
from core.theses.thesis import Claim, Falsifier
from core.verdicts.arithmetic import read_as
from core.verdicts.lines.conditions import conditions
from tests.core.figures.harbor import claim


def formulas(text, *falsifiers):
    return [
        each.test and tree.write(each.test) for each in conditions(claim(text, *falsifiers), None)
    ]


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("Revenue grows at least ten percent.", "growth(revenue) >= 10%"),
        ("The company is growing", "growth(revenue) > 0%"),
        ("REV +10% Y/Y", "growth(revenue) >= 10%"),
        ("Top line +HSD or better", "growth(revenue) >= 7%"),
        ("Still a 20%+ top-line grower", "growth(revenue) >= 20%"),
        ("Revenue more than doubles", "growth(revenue) > 100%"),
        ("Net sales won't fall by more than 3%", "growth(revenue) >= -3%"),
        ("Sales declines moderate to under 8%", "growth(revenue) > -8%"),
        ("Revenue growth doesn't slow below 10%", "growth(revenue) >= 10%"),
        ("Opex growth held to LSD", "growth(operating_expenses) < 4%"),
        ("S&M $ flat to down y/y", "growth(sales_and_marketing) <= 0%"),
        ("GM holds in the mid-70s", "gross_margin >= 74%"),
        ("GM improves from 40% to 45%", "gross_margin >= 45%"),
        ("100bps+ of OM expansion", "change(operating_margin) >= 100bps"),
        ("No margin compression y/y", "change(margin) >= 0"),
        ("The OR stays under 60%", "operating_ratio < 60%"),
        ("Efficiency ratio low-60s or better", "efficiency_ratio < 64%"),
        ("The tax rate stays in the mid-teens", "between(tax_rate, 14%, 17%)"),
        ("Capex stays within $25-28bn", "between(capex, $25bn, $28bn)"),
        ("R&D under 15%", "share(research_and_development, revenue) < 15%"),
        ("SG&A leverages by 25bps+", "change(share(sga, revenue)) <= -25bps"),
        ("NCOs stay under 60bps", "net_charge_off_rate < 60bps"),
        ("US = 70-80% of revs", 'between(share("US", revenue), 70%, 80%)'),
        ("Earns >$20/sh", "eps > $20"),
        ("Operating losses shrink", "change(operating_income) > 0"),
        ("The net loss narrows to less than $1bn", "net_income > -$1bn"),
        ("Losses narrow by at least 20%", "growth(-earnings) <= -20%"),
        ("Cash burn under $100m a quarter", "quarter(free_cash_flow) > -$100m"),
        ("Back in the black at the operating line", "operating_income > 0"),
        ("OCF covers capex and dividends", "operating_cash_flow >= capex + dividends_paid"),
        ("The dividend is covered 1.5x by FCF", "free_cash_flow / dividends_paid >= 1.5x"),
        ("Inventory falls faster than sales", "growth(inventory) < growth(revenue)"),
        ("Deferred revenue keeps pace with revenue", "growth(deferred_revenue) >= growth(revenue)"),
        ("EPS outgrows revenue by 300bps", "growth(eps) >= growth(revenue) + 300bps"),
        ("Debt is down since year end", "growth(debt, ytd) < 0%"),
        ("Revenue growth reaccelerates", "change(growth(revenue), qoq) > 0"),
        ("Revenue run-rate above $10bn", "annualized(revenue) > $10bn"),
        ("EPS is above last year's", "growth(eps) > 0%"),
        ("Revenue up vs Q1", 'growth(revenue, "Q1") > 0%'),
        ("Rev +8%, EPS +12%", "growth(revenue) >= 8% and growth(eps) >= 12%"),
        ("Revenue was $3.2bn", "between(revenue, $3.15bn, $3.25bn)"),
        ("Cost discipline: opex up less than 5%", "growth(operating_expenses) < 5%"),
        ("Buybacks shrink the share count by 2% a year", "growth(diluted_shares) <= -2%"),
        ("Cloud expands operating margin", 'change(operating_margin("Cloud")) > 0'),
        ("Ex-China revenue grows", 'growth(excluding(revenue, "China")) > 0%'),
        ("Inventory reserves stay under $1bn", '"Inventory reserves" < $1bn'),
        ("Car velocity 215+ miles/day", '"Car velocity" >= 215'),
        ("787 deliveries run at 30 or more a quarter", 'quarter("787 deliveries") >= 30'),
    ],
)
def test_reads_a_claim(text, formula):
    assert formulas(text) == [formula]


@pytest.mark.parametrize(
    ("text", "falsifier", "formula"),
    [
        ("Cloud GM stays above 72%", "Falls below 70%", 'gross_margin("Cloud") < 70%'),
        ("Cloud GM stays above 72%", "Margin < 70%", 'gross_margin("Cloud") < 70%'),
        ("Cloud GM stays above 72%", "Company GM < 40%", "gross_margin < 40%"),
        ("Cloud grows 20%", "Wrong if: <10%", 'growth("Cloud") < 10%'),
        ("Cloud grows 20%", "Total revenue declines", "growth(revenue) < 0%"),
        ("Greater China grows", "China sales fall >5%", 'growth(revenue("Greater China")) < -5%'),
        ("Online is 20% of sales", "Online < 12%", 'share("Online", revenue) < 12%'),
        ("Revenue grows q/q", "Revenue declines", "growth(revenue, qoq) < 0%"),
        ("Q3 revenue tops $5bn", "Under $4bn", 'during(revenue, "Q3") < $4bn'),
        ("Headcount is flat or down", "Headcount +5%", "growth(employees) >= 5%"),
        ("Revenue tops $1bn", "Revenue fails to reach $800m", "revenue < $800m"),
        ("Revenue grows", "Declines by double digits", "growth(revenue) <= -10%"),
        ("EPS grows 10%", "Growth slows to single digits", "growth(eps) < 10%"),
        ("EPS grows faster than sales", "EPS lags", "growth(eps) < growth(revenue)"),
        ("FCF covers the dividend 2x", "Cover < 1.2x", "free_cash_flow / dividends_paid < 1.2x"),
        (
            "SBC as % of revenue falls",
            "SBC outgrows revenue",
            "growth(stock_compensation) > growth(revenue)",
        ),
        (
            "Revenue grows",
            "Two straight quarters of declines",
            "consecutive(quarter(growth(revenue)) < 0%, 2)",
        ),
    ],
)
def test_a_falsifier_leans_on_its_claim(text, falsifier, formula):
    assert formulas(text, falsifier)[1] == formula


def test_says_how_it_read_a_claim_without_any_filing():
    said = claim(
        "Services GM stays above 72%.",
        "Compresses by more than 200 bps y/y",
        "A court bars the fee",
    )
    assert read_as(said) == (
        "Services gross margin > 72%",
        "Services gross margin change y/y < −200 bps",
        None,
    )


def test_a_written_test_takes_the_place_of_the_words_and_can_be_leaned_on():
    said = claim(
        "Services has pricing power", "Falls below 70%", test='gross_margin("Services") > 72%'
    )
    assert read_as(said) == ("Services gross margin > 72%", "Services gross margin < 70%")


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("Acme's revenue grows", "growth(revenue) > 0%"),
        ("Revenue is falling at Acme", "growth(revenue) < 0%"),
        ("Acme Direct grows", 'growth("Acme Direct") > 0%'),
        ("US Acme grows", 'growth("US Acme") > 0%'),
        ("ACME outgrows Bolt", 'growth(revenue) > growth(revenue of "BOLT")'),
        (
            "Cloud GM is higher than Bolt's",
            'gross_margin("Cloud") > gross_margin("Cloud") of "BOLT"',
        ),
        ("Acme has more FCF than BOLT", 'free_cash_flow > free_cash_flow of "BOLT"'),
        ("Bolt's capex keeps growing", 'growth(capex of "BOLT") > 0%'),
    ],
)
def test_a_company_is_the_lines_own_or_another(text, formula):
    known = [Company(ticker="ACME", name="Acme Corp."), Company(ticker="BOLT", name="Bolt, Inc.")]
    test = next(readings(text, companies=known)).test
    assert tree.write(test) == formula and parse(formula) == test


def test_a_falsifier_that_spells_out_its_claims_written_ratio_divides_once():
    claim = Claim(
        id="leverage",
        text="Research gets cheaper.",
        test="research_and_development / revenue < 25%",
        falsifiers=(Falsifier(text="R&D back above 30% of sales"),),
    )
    assert read_as(claim)[1] == "R&D as a share of revenue > 30%"
