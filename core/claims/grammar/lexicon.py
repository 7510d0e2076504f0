"""The grammar's words, as `lexicon.toml` lists them."""

import tomllib
from functools import cache
from importlib.resources import files


@cache
def bands() -> dict[str, tuple[int, int]]:
    """Each phrase for a band, such as "mid single digit", and its bottom and top in percent."""
    lexicon = tomllib.loads(files(__package__).joinpath("lexicon.toml").read_text(encoding="utf-8"))
    return {
        phrase.strip(): (low, high)
        for phrases, (low, high) in lexicon["bands"].items()
        for phrase in phrases.split("|")
    }
