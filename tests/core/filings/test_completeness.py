import pytest

from core.filings.read import read_filing
from tests.support.people import Q2, checked

PARTS = [
    "FORM 10-Q",
    "For the quarterly period ended June 30, 2025",
    "Indicate by check mark whether the registrant has filed all reports.",
    "Item 1. Financial Statements",
    "Net sales were $12.0 million.",
    "SIGNATURES",
    "The registrant has duly caused this report to be signed on its behalf.",
]


def as_text(parts):
    return "\n\n".join(parts)


def as_page(parts):
    return f"<html><body>{''.join(f'<p>{part}</p>' for part in parts)}</body></html>"


def as_submission(parts):
    return f"<SEC-DOCUMENT>\n<DOCUMENT>\n<TYPE>10-Q\n<TEXT>\n{as_page(parts)}\n</TEXT>\n</DOCUMENT>"


def warnings(source):
    return " ".join(read_filing(source.encode()).warnings)


@pytest.mark.parametrize("saved", [as_text, as_page, as_submission])
def test_a_report_that_ends_before_its_signatures_is_read_with_a_warning(saved):
    assert warnings(saved(PARTS)) == ""
    assert "10-Q ends before its signatures" in warnings(saved(PARTS[:5]))


@pytest.mark.parametrize("saved", [as_page, as_submission])
def test_any_page_that_breaks_off_is_read_with_a_warning(saved):
    source = saved([*PARTS, "Notes follow the signatures."])
    assert "breaks off" in warnings(source.partition("the signatures.")[0])


def test_a_note_that_only_calls_itself_a_report_is_not_cut_short():
    assert warnings(as_text([*PARTS[:2], *PARTS[3:5]])) == ""


async def test_the_warning_reaches_the_run(desk):
    whole = Q2.read_bytes()
    run = await checked(desk, whole[: len(whole) * 2 // 3])
    assert any("cut short" in warning for warning in run.warnings)
