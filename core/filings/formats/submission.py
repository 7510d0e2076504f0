"""EDGAR's full submission: a header, then the form and its exhibits, each between SGML tags."""

import re
from collections.abc import Callable, Iterator

from core.filings.layout import Exhibit, Layout

_HEADER = {
    "form": re.compile(
        r"^CONFORMED SUBMISSION TYPE:[ \t]*(\S.{0,20})$|^<TYPE>(?!EX-)(\S{1,12})$", re.M
    ),
    "company": re.compile(r"COMPANY CONFORMED NAME:[ \t]*(\S.{0,150})|<CONFORMED-NAME>(.{1,150})"),
    "cik": re.compile(r"CENTRAL INDEX KEY:[ \t]*(\d+)|<CIK>(\d+)"),
}
_TYPE = re.compile(r"<TYPE>[ \t]*([^\n<]{1,30})")
# Schemas and linkbases, and the officers' certificates, which are the same in every filing.
_WITHOUT_NEWS = re.compile(r"EX-(?:10[0-9]|3[12])\b")


def is_submission(source: str) -> bool:
    return bool(
        re.search(r"<SEC-(?:DOCUMENT|HEADER)>|<SUBMISSION>|<DOCUMENT>\s*<TYPE>", source[:2000])
    )


def read_submission(source: str, read_part: Callable[[str], Layout]) -> Layout:
    header = source[: min(source.find("<TEXT>"), 20_000)]
    fields = {name: pattern.search(header) for name, pattern in _HEADER.items()}
    whole = Layout([], header={k: (m[1] or m[2]).strip() for k, m in fields.items() if m})
    for index, (kind, text) in enumerate(_documents(source)):
        is_exhibit = kind.startswith("EX-")
        if (index and not is_exhibit) or _WITHOUT_NEWS.match(kind) or "<PDF>" in text[:40]:
            continue
        part = read_part(re.sub(r"^\s*<XBRL>", "", text).rstrip().removesuffix("</XBRL>"))
        pages = whole.blocks[-1].page if whole.blocks else 0
        if is_exhibit and whole.blocks:
            part.blocks.insert(0, Exhibit(f"Exhibit {kind[3:]}"))
        for block in part.blocks:
            block.page += pages
        whole.blocks += part.blocks
        # An annual report attached as Exhibit 13 uses the contexts of the form, and the reverse.
        whole.markup.contexts |= part.markup.contexts
        whole.markup.units |= part.markup.units
        whole.markup.hidden += part.markup.hidden
        whole.markup.cover = part.markup.cover | whole.markup.cover
    return whole


def _documents(source: str) -> Iterator[tuple[str, str]]:
    done = 0
    while (start := source.find("<TEXT>", done)) >= 0:
        kind = _TYPE.search(source, max(done, start - 600), start)
        end = source.find("</TEXT>", start)
        done = end if end >= 0 else len(source)
        yield kind[1].strip().upper() if kind else "", source[start + len("<TEXT>") : done]
