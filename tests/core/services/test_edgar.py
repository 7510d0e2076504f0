import asyncio
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import BadInput, NotFound, OutsideFailure
from core.filings.read import read_filing
from core.services.edgar import client as edgar_client
from core.services.edgar import http as edgar_http
from core.services.edgar.client import Company, is_reference, open_edgar
from core.services.edgar.foreign import incorporated_reports, reports_results
from core.services.edgar.reference import Reference, read_reference
from core.settings import Settings
from tests.fakes import edgar as fakes
from tests.fakes.edgar import DATA, WWW, FakeEdgar, Reply

ACME = Company(cik=42, name="Acme Corp", ticker="ACME")
LIST = f"{DATA}/submissions/CIK0000000042.json"
FOLDER = "/Archives/edgar/data/42/000000004231000001"
GAP = edgar_http.GAP


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    monkeypatch.setattr(edgar_http, "GAP", 0)
    monkeypatch.setattr(edgar_http, "PAUSES", (0, 0))


@pytest.fixture
def fake():
    with FakeEdgar(page_size=3) as fake:
        fake.company("ACME", 42, "Acme Corp")
        fake.company("ACM-B", 43, "Acme Holdings")
        yield fake


@pytest.fixture
async def edgar(fake):
    edgar = open_edgar(fake.settings())
    yield edgar
    await edgar.close()


@pytest.fixture
async def recorded(shared):
    with FakeEdgar(shared / "edgar") as fake:
        edgar = open_edgar(fake.settings())
        yield edgar, fake
        await edgar.close()


def test_there_is_no_edgar_without_a_user_agent():
    assert open_edgar(Settings()) is None
    assert open_edgar(Settings(sec_user_agent=" ")) is None


async def test_a_company_is_found_by_its_exact_ticker_in_any_spelling(edgar, fake):
    assert await edgar.company("$acme") == ACME
    assert {(await edgar.company(t)).cik for t in ("ACM.B", "acm-b", "ACM/B")} == {43}
    assert [request.user_agent for request in fake.requests] == [fakes.USER_AGENT]
    with pytest.raises(NotFound, match="ticker ACM\\."):
        await edgar.company("ACM")
    fake.company("ACM", 44, "Newly Listed")
    assert (await edgar.company("ACM")).cik == 44


async def test_reports_and_amendments_are_listed_newest_first(edgar, fake):
    fake.file("ACME", "10-K/A", "2031-04-01", period="2030-12-31")
    fake.file("ACME", "4", "2031-04-02")
    fake.file("ACME", "8-K", "2031-04-20", period="2031-04-19", items="2.02,9.01")
    release, amendment = await edgar.listed(ACME)
    assert (release.form, release.items) == ("8-K", ("2.02", "9.01"))
    assert (amendment.filed, amendment.period_end) == (date(2031, 4, 1), date(2030, 12, 31))
    assert amendment.url == f"{fake.url}{WWW}{FOLDER}/part1.htm"


@pytest.mark.parametrize(
    ("since", "months", "pages"),
    [(None, 6, 2), (date(2031, 7, 1), 2, 1), (date(2031, 5, 1), 4, 2), (date(2000, 1, 1), 8, 3)],
)
async def test_older_pages_are_read_only_when_needed(edgar, fake, since, months, pages):
    for month in range(1, 9):
        fake.file("ACME", "20-F" if month == 4 else "6-K", f"2031-{month:02d}-01")
    listed = await edgar.listed(ACME, since)
    assert [listing.filed.month for listing in listed] == list(range(8, 8 - months, -1))
    assert len(fake.requests) == pages


def a_bank(fake):
    """Four years of reports, each buried under a page of notes."""
    reports = []
    for year in range(2028, 2032):
        for month, form in ((2, "10-K"), (5, "10-Q"), (8, "10-Q"), (11, "10-Q")):
            reports.insert(0, fake.file("ACME", form, f"{year}-{month:02d}-01"))
            for day in (2, 3):
                fake.file("ACME", "424B2", f"{year}-{month:02d}-0{day}")
    return reports


@pytest.mark.parametrize(("wanted", "found"), [(1, 4), (8, 8), (99, 16)])
async def test_a_heavy_filer_is_paged_back_to_its_annual_report(edgar, fake, wanted, found):
    reports = a_bank(fake)
    listed = await edgar.listed(ACME, reports=wanted)
    assert [listing.accession for listing in listed] == reports[:found]
    assert len(fake.requests) == found


async def test_paging_is_bounded(edgar, fake, monkeypatch):
    monkeypatch.setattr(edgar_client, "MOST_PAGES", 2)
    a_bank(fake)
    assert len(await edgar.listed(ACME)) == len(fake.requests) == 3


async def test_an_old_number_is_sought_only_on_the_pages_of_its_year(edgar, fake):
    oldest = a_bank(fake)[-1]
    assert (await edgar.resolve(oldest, ACME)).size
    assert len(fake.requests) == 5


@pytest.mark.parametrize(
    ("words", "taken"),
    [
        ("Our Annual Report, filed as <b>Exhibit&nbsp;15.1</b>, is incorporated by reference.", 1),
        ("Exhibit 15.2 holds the annual report, which we incorporate by reference.", 2),
        ("Its consent to the annual report is Exhibit 15.1. Bylaws are included by reference.", 0),
        ("Exhibit 15.2 to this annual report, on reserves, is incorporated by reference.", 0),
    ],
)
async def test_a_20f_comes_with_the_annual_report_that_it_incorporates(edgar, fake, words, taken):
    exhibits = {f"EX-15.{number}": f"<p>Pumps rose {number}%.</p>" for number in (1, 2)}
    fake.file("ACME", "20-F", "2031-04-01", f"<p>{words}</p>", exhibits=exhibits)
    (listing,) = await edgar.listed(ACME)
    text = read_filing(await edgar.fetch(listing)).text
    assert "by reference" in text
    assert [f"rose {number}%" in text for number in (1, 2)] == [taken == 1, taken == 2]


def test_a_real_20f_whose_exhibits_15_are_letters_incorporates_none(shared):
    form = shared / "filings" / "0001062993-21-003193.html"
    assert incorporated_reports(form.read_bytes()) == set()


@pytest.mark.parametrize(
    ("name", "results"),
    [
        ("releases/FICO-FY2020-Q2.html", True),
        ("releases/PSEM-FY2007-Q1.txt", True),
        ("filings/BuckleInc.8-K.EX99.1.html", True),
        ("filings/Oracle.8-K.html", False),
        ("filings/form8k.Nordstrom.html", False),
    ],
)
def test_real_results_are_known_without_item_numbers(shared, name, results):
    assert reports_results(read_filing((shared / name).read_bytes()), None) is results


@pytest.mark.parametrize("form", ["10-Q", "10-K"])
async def test_a_periodic_report_is_its_main_document(edgar, fake, form):
    fake.file("ACME", form, "2031-08-01", "<p>Pumps.</p>", exhibits={"EX-31": "Certified."})
    (listing,) = await edgar.listed(ACME)
    assert await edgar.fetch(listing) == b"<p>Pumps.</p>"


@pytest.mark.parametrize("form", ["8-K", "6-K/A"])
async def test_a_current_report_comes_with_its_exhibits(edgar, fake, form):
    fake.file("ACME", form, "2031-08-01", exhibits={"EX-99.1": "<p>Record pumps.</p>"})
    (listing,) = await edgar.listed(ACME)
    assert b"Record pumps." in await edgar.fetch(listing)


async def test_a_submission_swollen_by_pictures_is_fetched_in_parts(edgar, fake, monkeypatch):
    exhibits = {"EX-99.1": "<p>Record pumps.</p>", "GRAPHIC": "x" * 9000}
    fake.file("ACME", "8-K", "2031-08-01", exhibits=exhibits)
    monkeypatch.setattr(edgar_http, "MAX_BYTES", 5000)
    (listing,) = await edgar.listed(ACME)
    data = await edgar.fetch(listing)
    assert b"Cover." in data
    assert b"<TYPE>EX-99.1" in data
    assert b"Record pumps." in data
    assert b"xxx" not in data


@pytest.mark.parametrize(
    "text",
    [
        "0000000042-31-000001",
        " 000000004231000001 ",
        f"https://www.sec.gov{FOLDER}/part1.htm#top",
        f"<https://www.sec.gov/ix?doc={FOLDER}/part1.htm|the 10-Q>",
        f"sec.gov{FOLDER}/",
        f"http://WWW.SEC.GOV{FOLDER}/R4.htm",
        f"https://www.sec.gov{FOLDER}/0000000042-31-000001-index.htm",
        "https://www.sec.gov/Archives/edgar/data/42/0000000042-31-000001.txt",
        "https://www.sec.gov/cgi-bin/viewer?cik=42&amp;accession_number=0000000042-31-000001",
    ],
)
async def test_a_filing_is_named_by_its_number_or_any_of_its_addresses(edgar, fake, text):
    fake.file("ACME", "10-Q", "2031-08-01")
    assert is_reference(text)
    assert [await edgar.resolve(text, ACME)] == await edgar.listed(ACME)


async def test_an_annual_report_that_is_an_exhibit_comes_with_its_form(edgar, fake):
    exhibits = {"EX-13": "<p>Pumps rose.</p>", "EX-21": "<p>Subsidiaries.</p>"}
    fake.file("ACME", "10-K", "2031-08-01", exhibits=exhibits)
    listing = await edgar.resolve(f"{fake.url}{WWW}{FOLDER}/part2.htm", None)
    document = read_filing(await edgar.fetch(listing))
    assert (document.form, document.cik) == ("10-K", 42)
    assert "Cover." in document.text
    assert "Pumps rose." in document.text
    assert "Subsidiaries" not in document.text


async def test_a_filing_not_yet_listed_is_known_by_its_header(edgar, fake):
    before = fake.pages[LIST]
    accession = fake.file("ACME", "10-Q", "2031-08-01", period="2031-06-28")
    (listing,) = await edgar.listed(ACME)
    fake.pages[LIST] = before
    assert await edgar.resolve(accession, None) == listing.but(size=0, description="")


async def test_an_unknown_number_is_not_found(edgar):
    with pytest.raises(NotFound, match="no filing 0000000099-31-000001 for Acme Corp"):
        await edgar.resolve("0000000099-31-000001", ACME)


async def test_no_other_address_is_fetched_even_by_redirect(edgar, fake):
    with FakeEdgar() as other:
        host = other.url.removeprefix("http://")
        for address in (f"{other.url}{FOLDER}/", f"http://www.sec.gov@{host}{FOLDER}/"):
            assert is_reference(address)
            with pytest.raises(BadInput, match="Only EDGAR"):
                await edgar.resolve(address, ACME)
        assert not fake.requests
        fake.pages[LIST] = Reply(302, headers={"Location": other.url + LIST})
        with pytest.raises(OutsideFailure, match="redirected"):
            await edgar.listed(ACME)
        assert not other.requests


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"https://www.sec.gov.example.com{FOLDER}/", "Only EDGAR"),
        (f"ftp://www.sec.gov{FOLDER}/", "Only EDGAR"),
        ("https://[broken", "Only EDGAR"),
        ("https://www.sec.gov/edgar/browse/?CIK=42", "does not name one filing"),
        (f"https://www.sec.gov{FOLDER}/../../x.htm", "does not name one filing"),
        ("latest", "neither"),
    ],
)
def test_what_names_no_filing_is_refused(text, cause):
    with pytest.raises(BadInput, match=cause):
        read_reference(text, "https://www.sec.gov")


@given(st.sampled_from(["", "https://", f"https://www.sec.gov{FOLDER}/"]), st.text())
def test_any_text_is_a_reference_or_bad_input(start, rest):
    try:
        reference = read_reference(start + rest, "https://www.sec.gov")
    except BadInput:
        return
    assert reference == Reference("0000000042-31-000001", 42)


@pytest.mark.parametrize(
    "text", ["acme-10q.html", "C:\\filings\\a.pdf", "0000000042-31-000001.txt"]
)
def test_a_file_name_is_no_reference(text):
    assert not is_reference(text)


async def test_a_redirect_within_edgar_is_followed(edgar, fake):
    fake.file("ACME", "10-Q", "2031-08-01")
    fake.pages[f"{DATA}/moved"] = fake.pages[LIST]
    fake.pages[LIST] = Reply(301, headers={"Location": f"{DATA}/moved"})
    assert len(await edgar.listed(ACME)) == 1


async def test_requests_made_at_once_are_spaced_under_the_limit(edgar, fake, monkeypatch):
    monkeypatch.setattr(edgar_http, "GAP", GAP)
    await asyncio.gather(*(edgar.listed(ACME) for _ in range(5)))
    assert fake.requests[-1].at - fake.requests[0].at > 0.4


@pytest.mark.parametrize("block", [fakes.RATE_LIMIT, Reply(429), Reply(200, fakes.RATE_LIMIT.body)])
async def test_nothing_is_asked_while_the_sec_blocks_us(edgar, fake, block):
    fake.pages[LIST] = [block, fake.pages[LIST]]
    for _ in range(2):
        with pytest.raises(OutsideFailure, match=r"rate limit.*10 min"):
            await edgar.listed(ACME)
    assert len(fake.requests) == 1


async def test_a_block_ends_when_the_sec_says(edgar, fake):
    fake.pages[LIST] = [Reply(429, headers={"Retry-After": "0"}), fake.pages[LIST]]
    with pytest.raises(OutsideFailure, match="rate limit"):
        await edgar.listed(ACME)
    assert await edgar.listed(ACME) == []


@pytest.mark.parametrize(
    ("trouble", "cause", "tries"),
    [
        (fakes.UNDECLARED, "Set SEC_USER_AGENT", 1),
        (fakes.OUTAGE, r"failing \(503\)", 3),
        (fakes.CUT_SHORT, "broke off", 3),
        (fakes.notice(200, "File Unavailable"), "a notice", 3),
        (Reply(407), r"refused the request \(407\)", 1),
        (Reply(body=b"<html>Sign in to the proxy</html>"), "usual form", 1),
        (Reply(body=b'{"filings": []}'), "usual form", 1),
        (Reply(body=b"[1]"), "usual form", 1),
    ],
)
async def test_trouble_names_its_cause(edgar, fake, trouble, cause, tries):
    fake.trouble = trouble
    with pytest.raises(OutsideFailure, match=cause):
        await edgar.listed(ACME)
    assert len(fake.requests) == tries


async def test_a_passing_outage_is_ridden_out(edgar, fake):
    fake.pages[LIST] = [fakes.OUTAGE, fake.pages[LIST]]
    assert await edgar.listed(ACME) == []


async def test_a_name_with_accents_still_declares_us(fake):
    edgar = open_edgar(fake.settings(sec_user_agent="Société\nExemple zoe@example.com"))
    await edgar.company("ACME")
    await edgar.close()
    assert fake.requests[0].user_agent == "Societe Exemple zoe@example.com"


async def test_the_secs_own_lists_and_documents(recorded, shared):
    edgar, _ = recorded
    assert (await edgar.company("BRK.B")).cik == 1067983
    apple, tesla = await edgar.company("aapl"), await edgar.company("TSLA")
    quarter = await edgar.resolve("0000320193-25-000073", apple)
    assert (quarter.form, quarter.period_end) == ("10-Q", date(2025, 6, 28))
    assert quarter in await edgar.listed(apple)
    assert len(await edgar.fetch(quarter)) == 888_048
    reports = await edgar.listed(tesla, date(2011, 1, 1))
    assert [r.filed.year for r in reports if r.form == "10-K"] == list(range(2026, 2010, -1))
    assert (await edgar.company_facts(apple))["entityName"] == "Apple Inc."
    with pytest.raises(NotFound, match="no tagged figures"):
        await edgar.company_facts(tesla)


async def test_the_secs_own_release_whole_and_in_parts(recorded):
    edgar, fake = recorded
    accession = "0000796343-23-000044"
    release = await edgar.resolve(accession, None)
    assert (release.form, release.name) == ("8-K", "adbe-20230315.htm")
    whole = await edgar.fetch(release)
    fake.pages[f"{fake.folder(accession)}/{accession}.txt"] = fakes.NOT_FOUND
    parts = await edgar.fetch(release)
    assert parts.count(b"<DOCUMENT>") == 2
    text = read_filing(whole).text
    assert "Digital Media" in text
    assert read_filing(parts).text == text


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ("rate-exceeded.html", "rate limit"),
        ("undeclared-tool.html", "undeclared"),
        ("403-missing-index.xml", "has no list of filings"),
    ],
)
async def test_the_secs_own_refusals_are_told_apart(edgar, fake, shared, page, cause):
    fake.trouble = Reply(403, (shared / "edgar" / "errors" / page).read_bytes())
    with pytest.raises(OutsideFailure, match=cause):
        await edgar.listed(ACME)
