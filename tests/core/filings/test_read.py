import io
import time
import zipfile

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import BadInput
from core.filings.document import MAX_BYTES, Document
from core.filings.read import read_filing
from tests.support.pages import QUARTERLY, bold, p, page, said, table

FILING = page(
    QUARTERLY,
    bold("Item 1. Financial Statements"),
    p("Sales – by product – were as follows (in millions):"),
    table("""| 2*Three Months Ended June 30,
             | 2025 | 2024
             Saws | $120 | $100"""),
)


def is_sound(document):
    passages, sections = document.passages, document.sections
    return (
        [passage.id for passage in passages] == list(range(len(passages)))
        and "\n".join(map(document.quote, passages)) == document.text
        and [section.start for section in sections] == [0, *(s.end for s in sections[:-1])]
        and sections[-1].end == len(document.text)
        and all(
            sections[x.section].start <= x.start < x.end <= sections[x.section].end
            for x in passages
        )
    )


def test_the_same_bytes_give_the_same_document_which_survives_storage():
    document = read_filing(FILING)
    assert is_sound(document)
    assert document == read_filing(FILING, "another name.pdf")
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(document), type=Document) == document


def test_a_fact_points_at_its_figure():
    document = read_filing(FILING)
    assert [document.text[fact.offset :][:4] for fact in document.facts] == ["$120", "$100"]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-8-sig", "cp1252"])
def test_the_encoding_changes_nothing(encoding):
    document = read_filing(FILING.decode().replace("\n", "\r\n").encode(encoding))
    assert document.text == read_filing(FILING).text
    assert said(document) == ["120000000 usd 3m 2025-06-30", "100000000 usd 3m 2024-06-30"]


def archive(name):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as zipped:
        zipped.writestr(name, "x")
    return file.getvalue()


REFUSED = {
    "is empty": b" \r\n",
    "no text in it": b"<html><body><img src='page1.png'></body></html>",
    "a picture": b"\x89PNG\r\n\x1a\n" + bytes(50),
    "not a document": bytes(range(256)) * 8,
    "old Office file": b"\xd0\xcf\x11\xe0" + bytes(50),
    "Rich Text": b"{\\rtf1 hello}",
    "compressed": b"\x1f\x8b\x08" + bytes(50),
    "ZIP archive": archive("report.htm"),
    "Excel": archive("xl/workbook.xml"),
    "damaged Word": archive("word/document.xml"),
    "levels deep": b"<html>" + b"<div>" * 50_000 + b"deep",
    "block page": b"<html><title>SEC.gov | Request Rate Threshold Exceeded</title><p>Wait</p>",
    "sign-in page": b"<!DOCTYPE html><html><title>Slack</title><body>Sign in</body></html>",
    "inline viewer": b"<html><title>Inline XBRL Viewer</title><body>Loading</body></html>",
    "error page": b"<?xml version='1.0'?><Error><Code>NoSuchKey</Code></Error>",
    "list of a filing": b"<html><title>EDGAR Filing Documents for 1</title><p>Form</p></html>",
    "XBRL data": b"<?xml version='1.0'?><xbrl xmlns='x'><a>1</a></xbrl>",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_the_file_the_cause_and_the_next_step(cause):
    with pytest.raises(BadInput, match=rf"^report\.bin .*{cause}.*(?i:upload)"):
        read_filing(REFUSED[cause], "report.bin")


def test_a_file_over_the_limit_is_refused_unread():
    with pytest.raises(BadInput, match="the limit is 100 MB"):
        read_filing(bytes(MAX_BYTES + 1))


def test_a_filing_that_mentions_slack_is_not_its_sign_in_page():
    filing = page("<title>Slack</title>", QUARTERLY, p("We sell through Slack. " * 400))
    assert read_filing(filing).form == "10-Q"


WORDS = """2024|2025|June 30,|February 30, 2024|13/45/2020|Three Months Ended|0 months|Q2-2025|FY26
vs.|% Change|$|%|(|)|—|n/a|1,234|(5)|12.5|(in millions)|Total|Net sales:|Balance at June 30, 2024
Item 1.|Note 1|BALANCE SHEETS|FORM 10-K|increased 5% to|respectively|in MİLLİONS|٣|…|"""
PIECES = st.sampled_from(WORDS.replace("\n", "|").split("|"))
ROWS = st.lists(st.lists(PIECES, min_size=1, max_size=5), min_size=1, max_size=7)
WRITERS = [
    lambda rows: f"<html>{table(chr(10).join('|'.join(row) for row in rows))}",
    lambda rows: "\n".join(f"| {' | '.join(row)} |" for row in rows),
    lambda rows: "\n".join("".join(cell.rjust(20) for cell in row) for row in rows),
    lambda rows: "\n".join(" ".join(row) for row in rows),
]


def reads_or_refuses(data):
    try:
        return is_sound(read_filing(data))
    except BadInput as refusal:
        return str(refusal).startswith("The file ")


@settings(max_examples=250)
@given(ROWS, st.sampled_from(WRITERS))
def test_any_jumble_of_a_filings_words_is_read_or_refused(rows, write):
    assert reads_or_refuses(write(rows).encode())


@given(st.integers(0, len(FILING)), st.binary(max_size=20), st.integers(0, 400))
def test_a_damaged_filing_is_read_or_refused(place, noise, lost):
    assert reads_or_refuses(FILING[:place] + noise + FILING[place + lost :])


GROWING = {
    "rows": lambda n: page(table("| 2024 | 2023\n" + "Sales | $1,234 | 2,345\n" * n)),
    "columns": lambda n: page(table(f"{'| Year 2024' * n}\nSales {'| $1,234' * n}")),
    "sentences": lambda n: page(p("Revenue increased 5% to $3 million in 2024. " * n)),
    "tags": lambda n: page('<ix:nonFraction name="a">1</ix:nonFraction> x ' * n),
    "fixed width": lambda n: b"Sales          1,234     2,345\n" * n,
    "unclosed marks": lambda n: b"**a *b [c]( (in millions " * n,
}


@pytest.mark.parametrize("shape", GROWING)
def test_time_grows_in_line_with_size(shape):
    def seconds(size):
        data, start = GROWING[shape](size), time.process_time()
        read_filing(data)
        return time.process_time() - start

    # Ten times the size would take a hundred times as long if the work were quadratic.
    # A collection of the whole heap may fall in either try, but not in both.
    assert min(seconds(3000), seconds(3000)) < 35 * seconds(300) + 0.2
