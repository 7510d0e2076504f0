import pytest

from core.verdicts.model.advice import asks_for_advice, gives_advice

ADVICE = """\
Buy.
Margins rose. Sell the stock.
Hold for now.
Margins rose, so buy now.
Sell ACME before the next report.
Buy Acme.
Investors should buy the stock.
Investors should seriously consider selling.
You should not sell.
We should trim the position.
I would hold.
I'd add to the position here.
We recommend buying ACME shares.
I recommend that you sell.
This suggests holding the stock.
It is time to sell.
Consider reducing your position.
Reduce your position.
The shares are worth buying.
The stock is a strong buy.
Acme remains a Hold.
Rating: Hold
Recommendation: **sell**
We downgrade to sell.
We reiterate our Buy rating.
The verdict is BUY
Our price target is higher.
The stock looks undervalued.
This is a buying opportunity.
Take profits.
The shares should be sold.
It would be wise to sell the shares.
Acme is a good investment."""

BUSINESS = """\
Acme continues to sell pumps.
Margins hold.
Margins should hold, and the claim holds.
The claim continues to hold.
Acme may not sell H20 into China without a licence.
The board authorised the company to buy back more shares.
Acme agreed to sell its stake in Borealis.
The company should sell the unit by June.
Customers buy more when prices fall.
Sell-through rose, and sell-in fell.
Buy now, pay later volumes grew.
Best Buy is a large customer.
Sales to BEST BUY rose.
The project is on hold.
The FDA placed a clinical hold.
Selling, general and administrative costs rose.
Holding costs rose; selling prices fell.
This suggests selling prices fell.
Short-term investments rose.
The assets are held for sale.
We may sell shares under the programme.
Shareholders hold 12% through the trust.
Directors must hold shares worth five times their fee.
The trial enrolled overweight adults.
The Fed decided to hold.
It takes longer, and more time to sell inventory.
Management has no intent to sell the securities.
Moody's affirmed the rating, and the outlook is stable.
Acme increased its stake in Borealis.
The company is considering selling its pump unit.
The company is considering selling Borealis.
We would expect margins to hold."""

ASKING = """\
Should I buy?
should we sell ACME
Should we be trimming the position?
So, should I still hold?
Is ACME a buy?
is it a good investment?
Buy or sell?
ACME buy, sell or hold?
Would you buy it here?
Is now a good time to buy?
Is the stock worth buying?
Do you think we should sell?
What's your price target?
What should I do?
Is it overvalued?
Should we exit?
Do you recommend buying ACME?"""

CURIOUS = """\
Why did the margin fall?
Did Acme buy back shares?
What does Acme sell in China?
Will margins hold?
How much cash do they hold?
Should we expect them to sell the unit?
Is Best Buy a customer?
Do we own the patents?
Is the project on hold?
When did they sell the plant?
What is the capex target?"""


@pytest.mark.parametrize("text", ADVICE.splitlines())
def test_telling_the_reader_to_trade_is_advice(text):
    assert gives_advice(text)


@pytest.mark.parametrize("text", BUSINESS.splitlines())
def test_a_business_that_buys_sells_and_holds_is_not(text):
    assert not gives_advice(text)


@pytest.mark.parametrize("question", ASKING.splitlines())
def test_a_request_for_advice_is_recognised(question):
    assert asks_for_advice(question)


@pytest.mark.parametrize("question", CURIOUS.splitlines())
def test_a_question_about_the_business_is_not(question):
    assert not asks_for_advice(question)
