import pytest

from core.evidence.absence import unmentioned
from core.evidence.finder import Finder
from core.services.embeddings import LocalEmbedder
from tests.core.evidence.harbor import discussion

CLAIMS = {
    "segment": ("Hotel Supply keeps growing 20% y/y.", "Hotel Supply revenue growth is below 5%"),
    "revenue": ("Revenue grows 10%.", "Revenue falls"),
    "customer": ("No customer is more than 15% of revenue.", "One customer exceeds 20% of revenue"),
    "regulators": ("Competition regulators leave Harbor Kettle alone.", "A regulator fines it"),
    "chief": ("Ada Okoro stays in charge.", "The CEO resigns"),
}
BONUS = (
    "On March 2, 2031, the board of Harbor Kettle adopted a bonus plan to keep pay competitive.",
    "Awards under the plan depend on revenue for the fiscal year.",
    "The treasurer's target award is $400,000.",
)


@pytest.fixture(scope="module")
def minilm():
    return Finder(LocalEmbedder(), None)


@pytest.mark.parametrize(
    ("news", "claim"),
    [
        ("A fire has halted all shipments by Hotel Supply.", "segment"),
        ("We now expect revenue of about $800 million for the quarter.", "revenue"),
        ("Our largest customer has ended its contract.", "customer"),
        ("The Federal Trade Commission opened an antitrust investigation of us.", "regulators"),
        ("Ms. Okoro will step down in June.", "chief"),
    ],
)
def test_a_current_report_bears_on_a_claim_only_with_news_of_it(minilm, news, claim):
    text, falsifier = CLAIMS[claim]
    assert not minilm.gather(discussion(*BONUS, form="8-K"), text, [falsifier]).bears
    assert minilm.gather(discussion(*BONUS, news, form="8-K"), text, [falsifier]).bears


@pytest.mark.parametrize(
    ("claim", "names"),
    [
        ("Hotel Supply keeps growing.", ["Hotel Supply"]),
        ("Within Hotel Supply, urns outsell those of Globex.", ["Hotel Supply", "Globex"]),
        ("Does Globex stay?", ["Globex"]),
        ("Sales of Travel Kettles grow.", []),
    ],
)
def test_a_name_that_the_filing_lacks_is_given_in_full(claim, names):
    assert unmentioned(discussion("A hotel bought our travel kettles."), [claim]) == names
