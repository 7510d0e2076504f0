"""How many tokens a text costs a model, without ever waiting on the network."""

import hashlib
import math
import os
import re
import tempfile
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path

# tiktoken names its cached copy by the SHA-1 of this address, and checks it against this SHA-256.
# If the copy is missing or damaged it downloads another with no time limit, so we look first.
_ENCODING_URL = "https://openaipublic.blob.core.windows.net/encodings/cl100k_base.tiktoken"
_ENCODING_SHA256 = "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7"

# The cuts that cl100k_base makes before it merges bytes; no token crosses one.
_PIECE = re.compile(r" ?[A-Za-z]+|[0-9]{1,3}| ?[^\sA-Za-z0-9]|\s")
# Marks outside ASCII that are one token, with or without a space before them.
_CHEAP_MARKS = frozenset("‘’“”–—•·€£®©§›")
_VOWEL = re.compile("[aeiouyAEIOUY]")
_LONGEST_WORD = 18


def count_tokens(text: str) -> int:
    """Exact if tiktoken has cl100k_base in its cache folder, and otherwise a little too high."""
    return _counter(_cache_folder())(text)


def estimate_tokens(text: str) -> int:
    """A count that errs on the high side over a few sentences, and needs no encoding."""
    return math.ceil(sum(map(_piece_tokens, _PIECE.findall(text))))


@lru_cache(maxsize=20_000)
def _piece_tokens(piece: str) -> float:
    bare = piece.removeprefix(" ") or piece
    if not bare.isascii():
        return 1 if bare in _CHEAP_MARKS else len(piece.encode(errors="replace"))
    if not bare.isalpha() or len(bare) == 1:
        return 1
    if len(bare) > _LONGEST_WORD or not _VOWEL.search(bare) or not bare[1:].islower():
        return 0.5 + len(bare) * 0.6  # Acronyms and codes break into the shortest tokens.
    # Most words are one token, but a rare one is three or four, and names are the rarest.
    if bare.islower() and piece != bare:
        return 1 + max(0, len(bare) - 4) * 0.09
    return 1 + max(0, len(bare) - 3) * 0.25


def _cache_folder() -> str:
    named = os.environ.get("TIKTOKEN_CACHE_DIR", os.environ.get("DATA_GYM_CACHE_DIR"))
    return os.path.join(tempfile.gettempdir(), "data-gym-cache") if named is None else named


@cache
def _counter(folder: str) -> Callable[[str], int]:
    if not folder or not _holds_encoding(Path(folder)):
        return estimate_tokens
    import tiktoken

    encoding = tiktoken.get_encoding("cl100k_base")
    return lambda text: len(encoding.encode_ordinary(text))


def _holds_encoding(folder: Path) -> bool:
    name = hashlib.sha1(_ENCODING_URL.encode(), usedforsecurity=False).hexdigest()
    try:
        return hashlib.sha256((folder / name).read_bytes()).hexdigest() == _ENCODING_SHA256
    except OSError:
        return False
