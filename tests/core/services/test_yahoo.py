import logging
from datetime import date

import pytest

from core.errors import NotFound, OutsideFailure
from core.services.yahoo.client import Yahoo, open_yahoo, symbol
from core.services.yahoo.records import TOOLS, Survey
from core.settings import Settings
from tests.fakes.yahoo import CRUMB, GARBAGE, OUTAGE, RATE_LIMIT, SILENCE, FakeYahoo


@pytest.fixture
def fake():
    with FakeYahoo() as fake:
        fake.company("ACME", dividends={date(2024, 3, 1): 0.5})
        yield fake


@pytest.fixture
def yahoo(fake, tmp_path):
    return Yahoo(tmp_path, pauses=(0,))


@pytest.fixture
def recorded(shared, tmp_path):
    with FakeYahoo(shared / "yahoo"):
        yield Yahoo(tmp_path, pauses=())


def test_there_is_no_client_when_yahoo_is_off():
    assert open_yahoo(Settings()) is None


async def test_all_twelve_tools_give_typed_records(yahoo):
    found = await yahoo.survey("ACME")
    assert (len(TOOLS), found.failures) == (12, {})
    assert found == Survey.model_validate_json(found.model_dump_json())
    info = found.info
    assert (info.dividend_yield, info.profit_margin, info.debt_to_equity) == (1.5, 8.9, 0.45)
    assert (found.prices.bars[-1].day, found.prices.bars[-1].close) == (date(2024, 6, 28), 100)
    assert found.income_statement.periods[0].lines["TotalRevenue"] == 900e6
    assert found.balance_sheet.periods[0].lines == {"TotalAssets": 2e9}
    assert found.cash_flow.periods[0].lines == {"CapitalExpenditure": -40e6}
    assert found.earnings.surprises[0].surprise == 10
    assert [month.months_ago for month in found.ratings.months] == [0, 1]
    assert found.news.articles[0].publisher == "Example Wire"
    assert found.holders.institutions[0].percent == 8
    assert (found.dividends.paid, found.splits.made) == (((date(2024, 3, 1), 0.5),), ())
    assert found.options.calls[0].implied_volatility == 31


async def test_what_yahoo_leaves_out_is_not_zero(yahoo):
    assert (await yahoo.info("ACME")).trailing_pe is None
    assert "NetIncome" not in (await yahoo.income_statement("ACME")).periods[1].lines
    (put,) = (await yahoo.options("ACME")).puts
    assert (put.bid, put.open_interest, put.implied_volatility) == (None, None, None)


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize("trouble", [RATE_LIMIT, OUTAGE], ids=["429", "503"])
async def test_trouble_is_an_error_from_every_tool(fake, tmp_path, tool, trouble):
    fake.trouble = trouble
    with pytest.raises(OutsideFailure, match="429" if trouble is RATE_LIMIT else "Yahoo"):
        await getattr(Yahoo(tmp_path, pauses=()), tool)("ACME")


async def test_an_unknown_ticker_gives_twelve_reasons_and_no_data(yahoo):
    assert tuple((await yahoo.survey("NOPE")).failures) == TOOLS
    with pytest.raises(NotFound, match="no prices for NOPE"):
        await yahoo.prices("NOPE")


async def test_an_empty_frame_is_an_error_and_the_rest_goes_on(fake, yahoo):
    fake.replies["series", "ACME"] = []
    found = await yahoo.survey("ACME")
    assert list(found.failures) == ["income_statement", "balance_sheet", "cash_flow"]
    with pytest.raises(OutsideFailure, match="sent no prices"):
        await yahoo.prices("ACME", end=date(2001, 1, 1))


async def test_a_passing_fault_is_tried_again_and_the_reply_is_kept(fake, yahoo, caplog):
    caplog.set_level(logging.DEBUG)
    fake.mishaps = [GARBAGE, GARBAGE]
    first = await yahoo.balance_sheet("ACME")
    asked = len(fake.requests)
    assert (await yahoo.balance_sheet("ACME"), len(fake.requests)) == (first, asked)
    assert not fake.mishaps
    assert CRUMB not in caplog.text


async def test_after_a_rate_limit_yahoo_is_left_alone(fake, yahoo):
    fake.trouble = RATE_LIMIT
    with pytest.raises(OutsideFailure):
        await yahoo.prices("ACME")
    asked = len(fake.requests)
    assert all("429" in why for why in (await yahoo.survey("ACME")).failures.values())
    assert len(fake.requests) == asked


async def test_silence_ends_at_the_time_limit(fake, tmp_path):
    fake.mishaps = [SILENCE]
    with pytest.raises(OutsideFailure, match=r"within 0\.2 seconds"):
        await Yahoo(tmp_path, seconds=0.2).ratings("ACME")


async def test_no_price_after_the_end_is_returned(yahoo):
    assert (await yahoo.prices("ACME", end=date(2024, 1, 10))).bars[-1].day == date(2024, 1, 10)


def test_a_share_class_is_spelled_as_yahoo_wants_and_an_exchange_is_left():
    assert [symbol(t) for t in ("brk.b", "OCDO.L", "BT.A.L")] == ["BRK-B", "OCDO.L", "BT-A.L"]


async def test_recorded_replies_for_apple(recorded):
    found = await recorded.survey("AAPL")
    assert list(found.failures) == ["news"]  # There is no recording of it.
    assert (found.info.name, found.info.dividend_yield) == ("Apple Inc.", 0.41)
    assert found.prices.bars[0].close == 129.04 > found.prices.bars[0].adjusted
    assert found.income_statement.periods[0].lines["TotalRevenue"] == 391_035e6
    assert found.balance_sheet.periods[0].lines["TotalAssets"] == 364_980e6
    assert found.cash_flow.periods[0].lines["CapitalExpenditure"] == -9_447e6
    assert found.earnings.years[-1].earnings == 93_736e6
    assert found.holders.institutions[0].percent == 9.29
    assert found.dividends.paid == ((date(2020, 11, 6), 0.205),)
    assert found.options.expiry == date(2025, 2, 28)
    quarter = (await recorded.income_statement("AAPL", quarterly=True)).periods[0]
    assert quarter.lines["TotalRevenue"] == 124_300e6


async def test_recorded_pence_and_splits(recorded):
    info = await recorded.info("OCDO.L")
    assert (info.currency, info.market_value_currency, info.price_to_book) == ("GBp", "GBP", None)
    assert (await recorded.prices("OCDO.L", date(2020, 1, 1))).currency == "GBp"
    assert (await recorded.splits("NVDA")).made == ((date(2021, 7, 20), 4),)
