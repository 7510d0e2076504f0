"""Whether a file is a thesis file or a document."""

import re
from pathlib import PurePath

from core.errors import BadInput
from core.text.decode import decode
from core.theses import plain
from core.theses.documents.found import Found
from core.theses.file import read_thesis

MAX_BYTES = 20 * 2**20
FILE_SUFFIXES = (".yaml", ".yml", ".json")

_MAY_BE_A_FILE = re.compile(r"(?im)\A\s*\{|^[ \t\"{]{0,9}(?:claims|triggers)\W{0,2}:")
# A slip in such a file is refused as one, where reading it as a document would hide the slip.
_SURELY_A_FILE = re.compile(
    r"\A\s*(?:```\w*\s*)?\{|(?m:^ +falsifiers:)"
    r"|(?ms:\A(?=.*^ticker:).*^(?:claims|triggers):)"
)


def as_thesis_file(data: bytes, name: str) -> Found | None:
    """The thesis of a YAML or JSON file, whatever it is called. None for a document."""
    if len(data) > MAX_BYTES:
        raise BadInput(
            f"{name} is over {MAX_BYTES >> 20} MB. Give the thesis without its exhibits."
        )
    if PurePath(name).suffix.lower() in FILE_SUFFIXES:
        return Found.of(read_thesis(data, name))
    text = decode(data[: plain.MAX_BYTES]) if not data.startswith((b"PK", b"%PDF")) else ""
    if not _MAY_BE_A_FILE.search(text):
        return None
    try:
        return Found.of(read_thesis(data, name))
    except BadInput:
        if _SURELY_A_FILE.search(text) and not re.match(r"\s*---\n(?s:.*?)\n---\n", text):
            raise
        return None
