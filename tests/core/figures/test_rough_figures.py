import pytest

from tests.core.figures.harbor import judge

RELEASE = """
# Harborlight Marine Announces Second Quarter 2025 Results
Harborlight Marine, Inc. today announced results for the second quarter ended June 30, 2025.
Revenue for the second quarter was $3.2 billion, and gross profit was $1.2 billion.
"""


@pytest.mark.parametrize(
    ("bound", "status"), [("1.21bn", "unknown"), ("1.2bn", "supported"), ("1.3bn", "weakened")]
)
def test_a_rounded_figure_settles_no_finer_threshold(bound, status):
    assert judge(f"Gross profit is at least ${bound}", on=RELEASE).status == status


def test_a_cause_that_the_filing_never_names_is_no_other_company():
    assert (
        judge("Wage inflation is contained, so R&D stays below 24% of sales").status == "supported"
    )
