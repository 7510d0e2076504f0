"""How well, and how fast, filings are read."""

import re

_HEADER = re.compile(rb"<ix:header\b.*?</ix:header>", re.I | re.S)
_TAG = re.compile(rb"</?ix:[^>]*>", re.I)


def strip_tags(data: bytes) -> bytes:
    """The same page without its inline XBRL, header included."""
    return _TAG.sub(b"", _HEADER.sub(b"", data))
