"""Searching a whole data folder."""

import gzip
from base64 import b64encode


def files_with(home, word):
    """Those that hold the word: plain, compressed, or in base64 at any alignment."""
    word = word.encode()
    spellings = [word, word.lower(), *(b64encode(b"x" * n + word)[4:-4] for n in range(3))]
    found = []
    for path in filter(lambda path: path.is_file(), home.rglob("*")):
        data = path.read_bytes()
        data = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
        if any(one in data for one in spellings):
            found.append(str(path.relative_to(home)))
    return found
