import contextlib
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import BadInput
from core.filings.read import read_filing
from tests.support.people import Q2

REPORT = Q2.read_bytes()
NOTE = "Larkspur’s sales rose – again – in the quarter, and we expect more of the same next year."


def mail(body="FYI, see attached.", subject="Fwd: results", **attachments):
    message = EmailMessage()
    message["From"], message["To"] = "ana@example.com", "ben@example.com"
    message["Subject"] = subject
    message.set_content(body)
    for name, data in attachments.items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return message


def summary(document):
    facts = [(fact.label, fact.value, fact.period) for fact in document.facts]
    return document.ticker, document.form, document.period_end, facts, document.warnings


@pytest.mark.parametrize("encoding", ["quoted-printable", "base64", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "cp1252"])
def test_a_message_is_its_subject_and_its_words(encoding, charset):
    message = mail(subject="Café sales")
    message.set_content(NOTE, cte=encoding, charset=charset)
    assert read_filing(message.as_bytes()).text == f"Café sales\n{NOTE}"


def test_of_alternatives_only_the_richest_is_read():
    message = mail("Plain words.")
    message.add_alternative(f"<html><body><p>{NOTE}</p>", subtype="html")
    document = read_filing(message.as_bytes())
    assert (document.text, document.warnings) == (f"Fwd: results\n{NOTE}", ())


@pytest.mark.parametrize("forwarded", [False, True])
def test_an_attached_filing_reads_as_it_does_alone_with_the_message_after_it(forwarded):
    message = mail(report=REPORT)
    message.add_attachment(b"\x89PNG logo", "image", "png", filename="logo.png")
    if forwarded:
        message, inner = mail("Passing this on."), message
        message.add_attachment(inner)
    document = read_filing(message.as_bytes())
    assert summary(document) == summary(read_filing(REPORT))
    assert document.sections[-1].title == "Email"
    assert "FYI, see attached." in document.text


def test_an_attachment_that_cannot_be_read_is_named():
    document = read_filing(mail(NOTE, model=b"\xd0\xcf\x11\xe0 cells").as_bytes())
    assert NOTE in document.text
    assert "Left out of the email: model is an old Office file" in document.warnings[0]


def test_two_companies_documents_are_not_read_as_one():
    release = "{0} Corp. (NYSE: {1}) today announced results. Revenue was $5 million."
    ours, theirs = (release.format(*who).encode() for who in (("Acme", "ACME"), ("Zed", "ZED")))
    with pytest.raises(BadInput, match="two different filings, “ours” and “theirs”"):
        read_filing(mail(ours=ours, theirs=theirs).as_bytes())


def test_an_email_of_many_parts_is_refused():
    with pytest.raises(BadInput, match="over 20 parts"):
        read_filing(mail(**{f"note{n}": b"Words." for n in range(25)}).as_bytes())


def test_emails_attached_as_files_are_opened_only_so_deep():
    data = REPORT
    for _ in range(5):
        data = mail(inner=data).as_bytes()
    assert "within too many others" in read_filing(data).warnings[0]


def test_headers_copied_from_a_mail_program_are_text():
    text = f"From: Ana\nSubject: Results\n\n{NOTE}"
    assert "From: Ana" in read_filing(text.encode()).text


@given(st.integers(0, 700), st.integers(0, 40), st.text('\n:;="?*<@-\\ a', max_size=8))
def test_a_damaged_email_is_read_or_refused(at, length, junk):
    message = mail(NOTE, note=b"Words.")
    message.set_boundary("edge")
    data = message.as_bytes()
    with contextlib.suppress(BadInput):
        assert read_filing(data[:at] + junk.encode() + data[at + length :]).text
