"""One spelling for the marks and shorthand that people type in many ways."""

import re
import tomllib
from functools import lru_cache
from importlib.resources import files

from core.text.numbers import any_of, in_digits
from core.text.sentences import SHORTENED

_DATA = tomllib.loads(files(__package__).joinpath("rewrites.toml").read_text(encoding="utf-8"))
REWRITES = [(re.compile(each["pattern"], re.IGNORECASE), each) for each in _DATA["rewrite"]]
_MEANINGS = {one: meant for said, meant in _DATA["shorthand"].items() for one in said.split(" | ")}
# One that begins or ends with a letter or a digit is not taken out of a longer word.
_SHORTHAND = re.compile(rf"(?i)(?:(?<![\w/])|(?!\w)){any_of(_MEANINGS)}(?:(?![\w/])|(?<![\w/]))")
_STOPPED = re.compile(rf"(?i)\b({any_of(SHORTENED)})\.(?=\s)")


@lru_cache(maxsize=2048)  # A line is tidied once for each kind of line that it might be.
def tidy(text: str) -> str:
    text = _STOPPED.sub(r"\1", in_digits(" ".join(text.split())))
    text = _SHORTHAND.sub(lambda found: _MEANINGS.get(found[0].lower(), found[0]), text)
    for pattern, rewrite in REWRITES:
        text = pattern.sub(rewrite["becomes"], " ".join(text.split()))
    return " ".join(text.split()).rstrip(".! ")
