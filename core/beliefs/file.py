"""The beliefs file, in YAML or JSON, and what every principle and link must satisfy."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

from core.beliefs.graph import Beliefs, Link, Principle, link_type
from core.errors import BadInput
from core.theses.ids import clean_id
from core.theses.plain import MAX_BYTES, Plain, fields, items, load, one_line, text_of
from core.theses.validation import MAX_TEXT

_MAX_DOMAINS = 8
_MAX_NAME = 60
_YES, _NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0")


def read_beliefs(data: bytes, name: str = "The beliefs file") -> Beliefs:
    try:
        if len(data) > MAX_BYTES:
            raise BadInput(
                "It is over 2 MB. Split it, and add the parts with the principles first."
            )
        top = fields(load(data), "the file", [], ["principles", "links"])
        principles = tuple(
            _principle(one, f"principle {number}")
            for number, one in enumerate(items(top.get("principles"), "principles"), 1)
        )
        links = tuple(
            _link(one, f"link {number}")
            for number, one in enumerate(items(top.get("links"), "links"), 1)
        )
        for one, uses in Counter(p.id.lower() for p in principles if p.id).items():
            if uses > 1:
                raise BadInput(f"Two principles have the id “{one}”. Give each its own.")
        if not principles and not links:
            raise BadInput("It has no principles and no links. See docs/beliefs.md.")
        return Beliefs(principles=principles, links=links)
    except BadInput as error:
        cause = str(error).replace("docs/theses.md", "docs/beliefs.md")
        raise BadInput(f"{name}: {cause}") from None


def is_beliefs_file(data: bytes) -> bool:
    """Whether a file holds beliefs, as against a thesis. Most theses are told without parsing."""
    if re.search(rb"(?im)^claims *:", data) or not re.search(
        rb"(?i)(?:principles|links)\W{0,3}:", data.replace(b"\0", b"")
    ):
        return False
    try:
        top = load(data)
    except BadInput:
        return False
    return isinstance(top, dict) and "claims" not in top and bool({"principles", "links"} & {*top})


def starter_set() -> Beliefs:
    return read_beliefs((Path(__file__).parent / "starter.yaml").read_bytes())


def new_principle(
    text: str,
    domains: Iterable[str] = (),
    *,
    anchor: bool = False,
    measure: str | None = None,
    principle_id: str | None = None,
) -> Principle:
    """A checked principle. It may still lack an id, which saving gives it."""
    text, measure = one_line(text), one_line(measure or "")
    named = (one_line(part).lower() for one in domains for part in re.split("[,;]", one))
    kept = tuple(dict.fromkeys(filter(None, named)))
    if not re.search(r"\w", text):
        raise BadInput("A principle is empty. Write it as one sentence.")
    if len(text) > MAX_TEXT:
        raise BadInput(f"“{text[:40]}…” is over {MAX_TEXT:,} characters long. Shorten it.")
    if len(kept) > _MAX_DOMAINS or any(len(name) > _MAX_NAME for name in (*kept, measure)):
        raise BadInput(
            f"Give “{text[:40]}” at most {_MAX_DOMAINS} domains, and keep each domain and its "
            f"measure to {_MAX_NAME} characters."
        )
    return Principle(
        id=clean_id(principle_id) if principle_id else "",
        text=text,
        domains=kept,
        anchor=anchor,
        measure=measure or None,
    )


def new_link(source: str, kind: str, target: str, weight: str | float | None = None) -> Link:
    try:
        strength = 1.0 if weight is None else float(weight)
    except ValueError:
        strength = 0
    if not 0 < strength <= 1:
        raise BadInput(
            f"The weight “{str(weight)[:20]}” of the link from “{source[:70]}” is not a number "
            "above 0 and at most 1. For a link that works against, use the type contradicts."
        )
    return Link(source, target, link_type(kind), strength)


def write_beliefs(beliefs: Beliefs) -> str:
    return yaml.safe_dump(as_data(beliefs), sort_keys=False, allow_unicode=True, width=10_000)


def as_data(beliefs: Beliefs) -> dict[str, Any]:
    """The file's content, ready for YAML or JSON."""
    return {
        "principles": [
            one.model_dump(mode="json", exclude={"name", "audience"}, exclude_defaults=True)
            for one in beliefs.principles
        ],
        "links": [link_data(link) for link in beliefs.links],
    }


def link_data(link: Link) -> dict[str, Any]:
    return {"from": link.source, "to": link.target, "type": link.type.value, "weight": link.weight}


def _principle(value: Plain, where: str) -> Principle:
    if isinstance(value, str):
        value = {"text": value}
    given = fields(value, where, ["text"], ["id", "domains", "anchor", "measure"])
    flag = given.get("anchor")
    written = str(flag) if isinstance(flag, bool) else text_of(flag, f"the anchor of {where}")
    anchor = (written or "no").lower()
    if anchor not in (*_YES, *_NO):
        raise BadInput(f"The anchor of {where} is “{anchor[:20]}”. Write true or false.")
    domains = items(given.get("domains"), f"the domains of {where}")
    return new_principle(
        text_of(given["text"], where) or "",
        [text_of(one, f"a domain of {where}") or "" for one in domains],
        anchor=anchor in _YES,
        measure=text_of(given.get("measure"), f"the measure of {where}"),
        principle_id=text_of(given.get("id"), f"the id of {where}"),
    )


def _link(value: Plain, where: str) -> Link:
    given = fields(value, where, ["from", "to", "type"], ["weight"])
    source, kind, target, weight = (
        text_of(given.get(name), f"“{name}” in {where}")
        for name in ("from", "type", "to", "weight")
    )
    return new_link(source or "", kind or "", target or "", weight)
