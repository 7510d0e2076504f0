"""The settings among the words of a subcommand."""

import re

# As at the terminal (--days 63) or shorter (days=63). A phone turns two hyphens into a dash.
_OPTION = re.compile(r"(?<!\S)(?:(?:--|—)([a-z_-]+)(?:[= ]+|$)|([a-z_-]+)=)(\S*)", re.IGNORECASE)


def split_options(text: str) -> tuple[str, list[tuple[str, str]]]:
    """The other words, and each setting's name and value."""
    options = [
        ((flag or short).lower().replace("_", "-"), value)
        for flag, short, value in _OPTION.findall(text)
    ]
    return " ".join(_OPTION.sub("", text).split()), options
