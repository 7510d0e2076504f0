import pytest

from core.claims.companies import Company
from core.claims.price_lines import read_price
from core.formulas import tree
from core.formulas.parser import parse_test
from core.theses.watch import LineKind
from core.verdicts.lines.kinds import kind_of_unread

OWN = [Company(ticker="ACME"), Company(ticker="RIVL")]
READ = {
    "Closes below $120": "price < $120",
    "stock falls under 95": "price < 95",
    "ACME < $150": "price < $150",
    "Sell if the share price drops to 450p": "price <= 450",
    "Stop at $95": "price <= $95",
    "Stock never closes below €30": "price >= €30",
    "Stock trades between $100 and $120": "between(price, $100, $120)",
    "Closes below $120 for five days running": "for_days(price < $120, 5)",
    "Three consecutive closes under $80": "for_days(price < $80, 3)",
    "down 25% from its 52-week high": "price_below(highest_close(52)) >= 25%",
    "Stock is more than 30% off its highs": "price_below(highest_close(52)) > 30%",
    "Drawdown exceeds 25%": "price_below(highest_close(52)) > 25%",
    "20% below our entry": "price_below(entry_level) >= 20%",
    "Stock is up 50% from our entry": "price_above(entry_level) >= 50%",
    "closes below the 200-day": "price < moving_average(200)",
    "50-day crosses below the 200-day moving average": "moving_average(50) < moving_average(200)",
    "Stock makes a new 52-week low": "price <= lowest_close(52)",
    "Trailing P/E over 40x": "pe > 40x",
    "Trades above 30x trailing earnings": "pe > 30x",
    "EV/EBITDA above 18": "ev_to_ebitda > 18",
    "FCF yield falls below 3%": "fcf_yield < 3%",
    "Market cap exceeds $3tn": "market_cap > $3tn",
}


@pytest.mark.parametrize("text", READ)
def test_a_price_line_is_a_formula_that_names_no_row(text):
    test = read_price(text, OWN, is_falsifier=True)

    assert tree.write(test) == READ[text] and parse_test(READ[text]) == test
    assert not tree.items(test)


@pytest.mark.parametrize(
    "text",
    [
        "Shares shrink 2%",
        "Stock falls more than $10",
        "RIVL closes below $50",
        "Net debt above 3x EBITDA",
        "Revenue falls 20% from its peak",
        "Falls 20% from peak",
        "Closes more than 50 stores",
        "Oil price below $60",
        "Stock comp above $500m",
        "Forward P/E over 30x",
        "Closes below $120 by 2027",
    ],
)
def test_what_is_not_wholly_a_test_of_the_price_is_not_read_as_one(text):
    assert read_price(text, OWN, is_falsifier=True) is None


@pytest.mark.parametrize("text", ["Forward P/E over 30x", "Trades under 25x NTM earnings"])
def test_a_forward_multiple_is_a_persons_to_watch(text):
    assert kind_of_unread(text, None) is LineKind.MANUAL
