"""Bytes to text, however the file was saved."""

import re
import unicodedata

from charset_normalizer import from_bytes

# Left to choose among all encodings, the library misreads short Windows-1252 files.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def decode(data: bytes) -> str:
    """The text of UTF-8, UTF-16 or Windows-1252 bytes, with every line ending as "\\n"."""
    # At its usual threshold the library takes text that is dense with signs for no text at all.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1)
    # Its ranking can put Windows-1252 above sound UTF-8, which turns "€" into "â‚¬".
    best = min(matches, key=lambda match: match.encoding != "utf_8" or 0 in data, default=None)
    text = data.decode(best.encoding if best else "utf_8", "replace").lstrip("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")


def without_accents(text: str) -> str:
    """With "é" as "e", and ligatures and wide letters as ordinary ones."""
    letters = unicodedata.normalize("NFKD", text)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def squash(text: str) -> str:
    """One line, with single spaces and no invisible characters."""
    text = " ".join(text.split())
    return text if text.isprintable() else " ".join(_INVISIBLE.sub("", text).split())
