"""MIME files: an email with its attachments, or a web page saved as MHTML."""

import email
import re
from collections.abc import Callable, Iterator
from email import policy
from email.message import Message
from itertools import combinations

from core.errors import BadInput
from core.filings.identity import read_identity
from core.filings.layout import Exhibit, Grid, Layout, Paragraph
from core.text.decode import squash

MOST_PARTS = 20

_HEADERS = re.compile(r"(?:From .*\n)?(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*)+")
# Text copied out of a mail program has From and Subject too, but none of these.
_MIME_HEADER = re.compile(r"(?im)^(?:mime-version|content-type|content-transfer-encoding):")
_PAGES = ("text/html", "application/xhtml+xml", "text/plain")
# Logos, invitations, visiting cards and digital signatures.
_TRIMMINGS = re.compile(r"image/|text/(?:calendar|(?:x-)?vcard)|application/.*-signature")
_MESSAGE = "Email"

ReadPart = Callable[[bytes], Layout]


def is_mime(source: str) -> bool:
    headers = _HEADERS.match(source[:100_000].lstrip())
    return bool(headers and _MIME_HEADER.search(headers[0]))


def read_mime(data: bytes, read_part: ReadPart) -> Layout:
    """The longest part leads, and gives the company and the period. The others follow by name."""
    try:
        message = email.message_from_bytes(data.lstrip(b"\xef\xbb\xbf \r\n"), policy=policy.default)
        if message.get_content_type() == "multipart/related" and "To" not in message:
            return read_part(_saved_page(message))
        contents = list(_contents(message))
    except (RecursionError, ValueError, LookupError, AttributeError):  # Of malformed headers.
        raise BadInput("is a damaged email. Save its attachment, and upload that.") from None
    if len(contents) > MOST_PARTS:
        raise BadInput(f"is an email of over {MOST_PARTS} parts. Upload the one that matters.")
    parts, warnings = [], []
    for name, subject, content in contents:
        try:
            part = read_part(content)
        except BadInput as refusal:
            warnings.append(f"Left out of the email: {name} {refusal}")
            continue
        part.blocks[:0] = [Paragraph(subject, level=1)] if subject else []
        part.unclosed &= name != _MESSAGE  # Mail programs are careless with closing tags.
        parts.append((name, part))
    if not parts:
        raise BadInput(" ".join(["is an email with nothing that can be read.", *warnings]))
    return _joined(sorted(parts, key=lambda named: -len(_text(named[1]))), warnings)


def _saved_page(message: Message) -> bytes:
    """The largest page, since a viewer keeps the filing in a frame."""
    for kind in _PAGES:
        if pages := [_content(part) for part in message.walk() if part.get_content_type() == kind]:
            return max(pages, key=len)
    raise BadInput("is a saved web page with no page in it. Save the filing again, as HTML.")


def _contents(part: Message, subject: str = "") -> Iterator[tuple[str, str, bytes]]:
    """Each message and attachment, forwarded ones too: its name, its subject and its bytes."""
    subject = squash(str(part.get("Subject", subject)))
    if part.is_multipart():
        inner = [one for one in part.get_payload() if isinstance(one, Message)]
        inner = [one for one in inner if not _TRIMMINGS.match(one.get_content_type())]
        # Alternatives say the same thing, and the richest comes last.
        for one in inner[-1:] if part.get_content_subtype() == "alternative" else inner:
            yield from _contents(one, subject)
    elif (content := _content(part)).strip():
        name = squash(part.get_filename() or "")[:80]
        is_message = not name and part.get_content_type() in _PAGES
        yield (_MESSAGE, subject, content) if is_message else (name or "Attachment", "", content)


def _content(part: Message) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _joined(parts: list[tuple[str, Layout]], warnings: list[str]) -> Layout:
    _must_be_one_filing(parts)
    (_, whole), *others = parts
    for name, part in others:
        for block in part.blocks if whole.paged and not part.paged else ():
            block.page = 0
        whole.blocks += [Exhibit(name), *part.blocks]
        whole.markup = part.markup if part.markup.contexts else whole.markup
        whole.unclosed |= part.unclosed
        warnings += part.warnings
    whole.warnings += warnings
    return whole


def _must_be_one_filing(parts: list[tuple[str, Layout]]) -> None:
    """Or else one company's figures, or one period's tags, would be taken for another's."""
    tickers = [set(read_identity(_text(part), part).tickers) for _, part in parts]
    for (one, ours), (other, theirs) in combinations(zip(parts, tickers, strict=True), 2):
        are_tagged = one[1].markup.contexts and other[1].markup.contexts
        if are_tagged or (ours and theirs and ours.isdisjoint(theirs)):
            raise BadInput(
                f"is an email with two different filings, “{one[0]}” and “{other[0]}”. "
                "Upload them one at a time."
            )


def _text(layout: Layout) -> str:
    lines = []
    for block in layout.blocks:
        if isinstance(block, Paragraph):
            lines.append(block.text)
        elif isinstance(block, Grid):
            lines += [" ".join(cell.text for cell in row) for row in block.rows]
    return "\n".join(lines)
