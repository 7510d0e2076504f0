from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import BadInput
from core.market.price_file import read_prices

DAYS = (date(2024, 1, 11), date(2024, 1, 12), date(2024, 1, 16))
CLOSES = (998.5, 1002.25, 1010.0)
ISO = tuple(map(str, DAYS))


def table(header="Date,Close", row="{},{}", days=ISO, closes=CLOSES):
    return "\n".join([header, *map(row.format, days, closes)]) + "\n"


def read(text, ticker="ACME", **options):
    return read_prices(text if isinstance(text, bytes) else text.encode(), ticker, **options)


EXPORTS = {
    "a ticker column": table("Date,ZED,acme", "{},5,{}"),
    "a ticker as a terminal writes it": table("Dates,ZED US Equity,ACME US Equity", "{},5,{}"),
    "newest first": table(days=ISO[::-1], closes=CLOSES[::-1]),
    "dollars and US dates": table(
        "Date,Close/Last,Volume", "{},${},7", ("01/11/2024", "01/12/2024", "01/16/2024")
    ),
    "grouped thousands": table(
        '"Date","Price","Open"', '{},"{}",3', closes=("998.50", "1,002.25", "1,010.00")
    ),
    "German": table(
        "Datum;Eröffnung;Schlusskurs",
        "{};1;{} €",
        ("11.01.24", "12.01.24", "16.01.24"),
        ("998,5", "1.002,25", "1.010"),
    ).encode("cp1252"),
    "UTF-16 with tabs": table("Date\tClose", "{}\t{}").encode("utf-16"),
    "month names": table(
        row='"{}",{}', days=("Jan 11, 2024", "12-Jan-24", "Tue 16th January 2024")
    ),
    "times and zones": table(row="{} 00:00:00-05:00,{}"),
    "compact dates": table(
        "<TICKER>,<DATE>,<CLOSE>", "ACME.US,{},{}", (20240111, 20240112, 20240116)
    ),
    "spreadsheet serials": table(days=(45302, 45303, 45307)),
    "Unix times": table("time,close", days=(1704983400, 1705069800, 1705415400)),
    "an unnamed index": table(",Close"),
    "a title and a footer": "Prices of Acme, daily\n\n" + table() + "\nSource: a broker, 2024\n",
    "yfinance's three header rows": table(
        "Price,Close,Close,Open\nTicker,ZED,ACME,ACME\nDate,,,", "{},5,{},3"
    ),
    "a row for each ticker": table("Symbol,Date,Close", "ZED,{0},5\nACME,{0},{1}"),
    "a repeated row": table(row="{0},{1}\n{0},{1}"),
    "a dividend among the prices": table() + "2024-01-12,0.24 Dividend\n",
    "weekends filled in": table() + "2024-01-13,1002.25\n2024-01-14,1002.25\n",
}


@pytest.mark.parametrize("export", EXPORTS)
def test_every_export_gives_the_same_prices(export):
    prices = read(EXPORTS[export])
    assert (prices.dates, prices.closes, prices.notes) == (DAYS, CLOSES, ())


def test_the_adjusted_close_is_kept_beside_the_close():
    prices = read(table("Date,Adj Close**,Close*", "{},900,{}"))
    assert (prices.closes, prices.adjusted) == (CLOSES, (900, 900, 900))


@pytest.mark.parametrize("nothing", ["", "null", "NaN", "#N/A", "-", "0"])
def test_a_day_without_a_price_is_skipped_and_named(nothing):
    prices = read(table() + f"2024-01-15,{nothing}\n")
    assert prices.closes == CLOSES
    assert "2024-01-15" in prices.notes[0]


@pytest.mark.parametrize(
    ("header", "row", "closes", "last"),
    [
        ("Date;Close", "{};{}", ("12,125", "12,250", "12,375"), 12.375),
        ("Date,Close", '{},"{}"', ("998", "1,002", "1,010"), 1010),
        ("Date,Price,Change", '{},"{}",0.5%', ("71,500", "71,600", "71,700"), 71700),
    ],
)
def test_the_rest_of_the_file_settles_what_a_comma_means(header, row, closes, last):
    assert read(table(header, row, closes=closes)).closes[-1] == last


REFUSED = {
    "is empty": "",
    "Save it as CSV": b"PK\x03\x04rest",
    "needs a header row": "2024-01-11,5\n2024-01-12,6\n",
    "no column named Close or ACME. Its columns are Date, ZED": table("Date,ZED"),
    "only of ZED": table("Symbol,Date,Close", "ZED,{},{}"),
    "2 columns named “Close”": table("Date,Close,Close", "{},5,{}"),
    "2 columns named “ACME”": table("Date,ACME,ACME", "{},5,{}"),
    "day or the month first": table(days=("01/02/2024", "01/03/2024", "01/04/2024")),
    "Line 4.*another order": table(days=("13/01/2024", "14/01/2024", "01/16/2024")),
    "Line 4.*not a date": table(days=(*ISO[:2], "2024-02-30")),
    "decimal comma or a thousands": table(row='{},"{}"', closes=("1,234", "1,235", "1,236")),
    "Line 3.*“12O.5” is not a price": table(closes=(120, "12O.5", 121)),
    "Line 2.*“-4” is not a price": table(closes=(-4, 5, 6)),
    "Line 5.*second price for 2024-01-12": table() + "2024-01-12,7\n",
    "Line 3.*more cells": table(closes=("998.5", "1,002.25", "1,010")),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_trusted_is_refused_with_the_cause(cause):
    with pytest.raises(BadInput, match=cause):
        read(REFUSED[cause])


def test_nothing_after_the_date_is_looked_at():
    later = table() + "2024-01-17,rubbish\n2024-01-18,\n"
    assert read(later, as_of=date(2024, 1, 16)) == read(table())
    with pytest.raises(BadInput, match="start on 2024-01-11"):
        read(later, as_of=date(2023, 1, 1))


@given(
    st.lists(
        st.sampled_from(
            [
                *',;"\n\n\t 0-',
                "Date",
                "Close",
                "Price",
                "Ticker",
                "ACME",
                "2024-01-11",
                "1,5",
                "9" * 12,
            ]
        ),
        max_size=30,
    ),
    st.sampled_from(["", "Date,Close\n", "Price,Close\nTicker,ACME\n", "Ticker,Date\n"]),
)
def test_any_text_is_read_or_refused(parts, header):
    try:
        prices = read(header + "".join(parts))
    except BadInput:
        return
    assert len(prices.dates) == len(prices.closes) > 0
    assert min(prices.closes) > 0


TITLES = ["Security,{} US Equity\nPeriod,D", "Symbol: {}", "Some Corp ({})", "NYSE:{} daily"]


@pytest.mark.parametrize("title", [*TITLES, "RIC,{}.O", "{} UW Equity,"])
def test_a_file_titled_with_another_ticker_is_refused(title):
    assert read(f"{title.format('ACME')}\n\n{table()}") == read(table())
    with pytest.raises(BadInput, match=r"titled ZED(\.O)?, not ACME"):
        read(f"{title.format('ZED')}\n\n{table()}")


@pytest.mark.parametrize(
    ("title", "ticker"),
    [
        ("Daily closes (USD)", "ACME"),
        ("Security,Acme Corp", "ACME"),
        ("EOD prices", "ACME"),
        ("Security,700 HK Equity", "0700.HK"),
        ("Security,BRK/B US Equity", "BRK.B"),
    ],
)
def test_a_title_that_names_no_other_ticker_is_passed_over(title, ticker):
    assert read(f"{title}\n{table()}", ticker).notes == ()


def test_a_title_that_may_be_another_ticker_gets_a_note():
    assert "title says ZED" in read(f"ZED Historical Data\n{table()}").notes[0]


def test_a_column_named_for_the_ticker_outranks_the_title():
    assert read("Index,ZED Index\n" + table("Date,ACME")).closes == CLOSES
