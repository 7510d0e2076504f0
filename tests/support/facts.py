"""The SEC's companyfacts for a fictional company whose fiscal year is the calendar's."""

from calendar import monthrange
from datetime import date, timedelta

from core.history.reports import in_order
from core.history.series import History
from core.history.structured import from_company_facts

PER_SHARE, SHARES = "EarningsPerShareDiluted", "WeightedAverageNumberOfDilutedSharesOutstanding"
_UNITS = {PER_SHARE: "USD/shares", SHARES: "shares"}


def filed(year, quarter, *, balances=None, **flows):
    """The rows of one report, filed 32 days after its period. The fourth quarter's is a 10-K.

    Each flow is a concept with this year's figure and last year's, in millions unless per share.
    """
    month, annual = 3 * quarter, quarter == 4

    def end(year):
        return date(year, month, monthrange(year, month)[1])

    about = {
        "accn": f"0009900001-{year % 100}-00000{quarter}",
        "form": "10-K" if annual else "10-Q",
        "fy": year,
        "fp": "FY" if annual else f"Q{quarter}",
        "filed": str(end(year) + timedelta(days=32)),
    }
    rows = [
        (concept, {"end": str(end(year)), "val": value * 10**6} | about)
        for concept, value in (balances or {}).items()
    ]
    for concept, pair in flows.items():
        scale = 1 if concept == PER_SHARE else 10**6
        for back, value in enumerate(pair):
            start = date(year - back, 1 if annual else month - 2, 1)
            row = {"start": str(start), "end": str(end(year - back)), "val": value * scale}
            rows.append((concept, row | about))
    return rows


def company_facts(*reports):
    concepts = {}
    for concept, row in (row for report in reports for row in report):
        units = concepts.setdefault(concept, {"units": {}})["units"]
        units.setdefault(_UNITS.get(concept, "USD"), []).append(row)
    return {"facts": {"us-gaap": concepts}}


def year_of(year, concept, quarters, last_year):
    """The rows of a year's four reports, which give a flow only for the year to date."""
    reports = []
    for n in range(1, 5):
        rows = filed(year, n, **{concept: (sum(quarters[:n]), sum(last_year[:n]))})
        reports.append([(c, row | {"start": row["end"][:4] + "-01-01"}) for c, row in rows])
    return reports


def steady_company():
    """Four years of reports to Q3 2025, in which gross margin is 60% but for Q2 and Q3 2023."""
    margins = {(2023, 2): 45, (2023, 3): 48}

    def revenue(year, quarter):
        return 1000 + 400 * (year - 2021) + 100 * quarter

    def profit(year, quarter):
        return revenue(year, quarter) * margins.get((year, quarter), 60) // 100

    def report(year, quarter):
        quarters = range(1, 5) if quarter == 4 else [quarter]
        revenues, profits = (
            [sum(line(year - back, n) for n in quarters) for back in (0, 1)]
            for line in (revenue, profit)
        )
        rows = filed(year, quarter, Revenues=revenues, GrossProfit=profits)
        if quarter not in (2, 3):
            return rows
        to_date = []
        for concept, row in rows:
            then, line = int(row["end"][:4]), revenue if concept == "Revenues" else profit
            total = sum(line(then, n) for n in range(1, quarter + 1)) * 10**6
            to_date.append((concept, row | {"start": f"{then}-01-01", "val": total}))
        return rows + to_date

    periods = [(year, quarter) for year in range(2022, 2026) for quarter in range(1, 5)]
    return company_facts(*(report(*period) for period in periods[:-1]))


def history_of(facts):
    return History(in_order((), from_company_facts(facts), None, ticker="QLFX"))


def steady_earner():
    """To Q3 2025, each quarter has revenue of 1,000 and a profit of 200, on 400 shares."""

    def report(year, quarter):
        n = 4 if quarter == 4 else 1
        flows = {"Revenues": 1000, "NetIncomeLoss": 200, PER_SHARE: 0.5}
        rows = filed(year, quarter, **{c: (n * v, n * v) for c, v in flows.items()})
        to_date = [
            (concept, row | {"start": row["end"][:4] + "-01-01", "val": row["val"] * quarter})
            for concept, row in (rows if quarter in (2, 3) else ())
        ]
        return rows + to_date + filed(year, quarter, **{SHARES: (400, 400)})

    periods = [(year, quarter) for year in range(2022, 2026) for quarter in range(1, 5)]
    return company_facts(*(report(*period) for period in periods[:-1]))
