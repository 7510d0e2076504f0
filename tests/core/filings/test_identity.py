import pytest

from core.filings.identity import is_another_company
from tests.support.pages import QUARTERLY, p, read, table


def listing(*rows):
    heads = "Title of each class | Trading Symbol(s) | Name of each exchange on which registered"
    return read(QUARTERLY, table("\n".join([heads, *rows])))


def tagged(symbol, cik):
    return read(
        f'<p><ix:nonNumeric name="dei:TradingSymbol">{symbol}</ix:nonNumeric></p>',
        f'<p><ix:nonNumeric name="dei:EntityCentralIndexKey">{cik}</ix:nonNumeric></p>',
    )


@pytest.mark.parametrize("ticker", ["LKS.B", "LKS-B", "lks/a", "LKSB", "LKS", "NYSE:LKS.B"])
def test_a_share_class_is_the_same_company_however_it_is_spelt(ticker):
    document = listing("Class B Common Stock | LKS.B | New York Stock Exchange")
    assert not is_another_company(document, ticker)


def test_every_class_on_the_cover_counts_and_a_similar_ticker_does_not():
    document = listing(
        "Class A Common Stock | LARKA | Nasdaq Stock Market",
        "Class C Capital Stock | SPUR | Nasdaq Stock Market",
    )
    assert document.tickers == ("LARKA", "SPUR")
    assert not any(is_another_company(document, ticker) for ticker in ("LARKA", "LARK", "SPUR"))
    assert all(is_another_company(document, ticker) for ticker in ("SPU", "SPUN", "LAR"))


def test_listed_notes_say_nothing_of_the_shares():
    document = listing("2.5% Notes due 2031 | LK | New York Stock Exchange")
    assert not is_another_company(document, "SPUR")


def test_the_cik_settles_it_unless_the_ticker_agrees():
    document = tagged("OLDN", 77)
    assert not is_another_company(document, "NEWN", cik=77)
    assert not is_another_company(document, "OLDN", cik=78)
    assert is_another_company(document, "NEWN", cik=78)


def test_a_release_is_its_announcers_not_that_of_a_company_it_mentions():
    document = read(
        p("Larkspur Tools (NASDAQ: LKSP) today agreed to buy Quill Saws, Inc. (NYSE: QSAW).")
    )
    assert not is_another_company(document, "LKSP")
    assert is_another_company(document, "QSAW")


def test_a_joint_release_is_either_companys():
    document = read(p("Larkspur (NASDAQ: LKSP) and Quill Saws (NYSE: QSAW) today agreed to merge."))
    assert not is_another_company(document, "QSAW")


def test_a_mention_alone_makes_it_nobodys():
    document = read(p("Larkspur today announced a supply deal with Quill Saws (NYSE: QSAW)."))
    assert document.ticker is None
    assert not is_another_company(document, "LKSP")


def test_an_older_report_gives_its_symbol_in_the_text():
    document = read(
        p("Shares of our supplier Quill trade under the symbol QSAW."),
        p("Our common stock is listed on the NYSE under the symbol “LKSP.”"),
    )
    assert document.ticker == "LKSP"


def test_with_no_ticker_only_a_wholly_different_registrant_is_another_company():
    document = read(QUARTERLY)
    assert not is_another_company(document, "LKSP")
    assert not is_another_company(document, "LKSP", company="LARKSPUR HOLDINGS CORP /DE/")
    assert is_another_company(document, "QSAW", company="Quill Saws, Inc.")
