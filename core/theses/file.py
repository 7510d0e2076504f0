"""The thesis file, in YAML or JSON."""

import re
from typing import Any

import yaml

from core.errors import BadInput
from core.theses.plain import Plain, TooManyValues, fields, items, load, text_of, truth_of
from core.theses.thesis import Claim, Falsifier, Levels, Thesis
from core.theses.validation import (
    MAX_CLAIMS,
    MAX_FALSIFIERS,
    MAX_GROUPS,
    MAX_MEMBERS,
    check_count,
    new_thesis,
    read_price,
)

# Far more than any thesis that people write, and little enough to read without a pause.
_USUAL_BYTES = 50_000
# The most that a valid thesis has: 13 keys and values for a claim, 5 for a falsifier, and the top.
_MOST_VALUES = MAX_CLAIMS * (13 + 5 * MAX_FALSIFIERS) + MAX_GROUPS * (2 + MAX_MEMBERS) + 100
_OPTIONAL = ["claims", "triggers", "id", "title", "levels", "groups"]


def read_thesis(data: bytes, name: str = "The thesis file") -> Thesis:
    try:
        top = fields(_load(data), "the file", ["ticker"], _OPTIONAL)
        if top.get("claims") is None and top.get("triggers") is None:
            raise BadInput("“claims” is missing from the file. Add it, or “triggers”.")
        claims = items(top.get("claims"), "claims")
        triggers = [one for one in items(top.get("triggers"), "triggers") if one]
        check_count(len(claims) + len(triggers))
        return new_thesis(
            ticker=text_of(top["ticker"], "ticker") or "",
            claims=(
                *(_claim(one, f"claim {number}") for number, one in enumerate(claims, 1)),
                *(_trigger(one, f"trigger {number}") for number, one in enumerate(triggers, 1)),
            ),
            title=text_of(top.get("title"), "title"),
            levels=_levels(top.get("levels")),
            thesis_id=text_of(top.get("id"), "id"),
            groups=_groups(top.get("groups")),
        )
    except BadInput as error:
        raise BadInput(f"{name}: {error}") from None


def is_a_thesis(data: bytes) -> bool:
    """Whether a file that was given as something else is a thesis."""
    field = rb"(?i)(?:claims|triggers)\W{0,2}:"
    if len(data) > _USUAL_BYTES or not re.search(field, data.replace(b"\0", b"")):
        return False
    try:
        top = _load(data)
    except BadInput:
        return False
    return isinstance(top, dict) and "ticker" in top and bool({"claims", "triggers"} & top.keys())


def write_thesis(thesis: Thesis) -> str:
    return yaml.safe_dump(as_data(thesis), sort_keys=False, allow_unicode=True, width=10_000)


def as_data(thesis: Thesis) -> dict[str, Any]:
    """The file's content, ready for YAML or JSON."""
    levels = thesis.levels.model_dump(exclude_none=True) if thesis.levels else None
    claims = [
        _present(
            id=claim.id,
            claim=claim.text,
            rationale=claim.rationale,
            test=claim.test,
            manual=claim.manual or None,
            falsifiers=[one.model_dump() if one.test else one.text for one in claim.falsifiers],
        )
        for claim in thesis.claims
    ]
    triggers = [
        _present(
            id=one.id,
            text=one.text,
            rationale=one.rationale,
            test=one.test,
            manual=one.manual or None,
        )
        for one in thesis.triggers
    ]
    return _present(
        id=thesis.id,
        ticker=thesis.ticker,
        title=thesis.title,
        levels=levels,
        claims=claims or None,
        triggers=triggers or None,
        groups={name: list(tickers) for name, tickers in thesis.groups.items()} or None,
    )


def _load(data: bytes) -> Plain:
    try:
        return load(data, _MOST_VALUES, lists=("claims", "falsifiers", "triggers"))
    except TooManyValues:
        raise BadInput(
            f"It is too long for a thesis. Keep it to {MAX_CLAIMS} claims, "
            f"with up to {MAX_FALSIFIERS} falsifiers each."
        ) from None


def _present(**values: object) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


def _claim(value: Plain, where: str) -> Claim:
    if isinstance(value, str):
        value = {"claim": value}
    claim = fields(value, where, ["claim"], ["id", "rationale", "test", "falsifiers", "manual"])
    falsifiers = items(claim.get("falsifiers"), f"the falsifiers of {where}")
    written = [one for one in falsifiers if one][: MAX_FALSIFIERS + 1]  # Enough to be refused.
    return Claim(
        id=text_of(claim.get("id"), f"the id of {where}") or "",
        text=text_of(claim["claim"], where) or "",
        rationale=text_of(claim.get("rationale"), f"the rationale of {where}"),
        test=text_of(claim.get("test"), f"the test of {where}"),
        falsifiers=tuple(_falsifier(one, f"a falsifier of {where}") for one in written),
        manual=truth_of(claim.get("manual"), f"“manual” in {where}"),
    )


def _trigger(value: Plain, where: str) -> Claim:
    if isinstance(value, str):
        value = {"text": value}
    trigger = fields(value, where, [], ["text", "id", "rationale", "test", "manual"])
    test = text_of(trigger.get("test"), f"the test of {where}")
    return Claim(
        id=text_of(trigger.get("id"), f"the id of {where}") or "",
        text=text_of(trigger.get("text"), where) or test or "",
        rationale=text_of(trigger.get("rationale"), f"the rationale of {where}"),
        test=test,
        is_trigger=True,
        manual=truth_of(trigger.get("manual"), f"“manual” in {where}"),
    )


def _falsifier(value: Plain, where: str) -> Falsifier:
    if isinstance(value, str):
        value = {"text": value}
    falsifier = fields(value, where, [], ["text", "test"])
    test = text_of(falsifier.get("test"), f"the test of {where}")
    return Falsifier(text=text_of(falsifier.get("text"), where) or test or "", test=test)


def _groups(value: Plain) -> dict[str, list[str]]:
    if value is None:
        return {}
    if not isinstance(value, dict):
        raise BadInput("Expected groups to have names. Write each like `rivals: [MSFT, GOOGL]`.")
    return {
        name: [
            ticker
            for one in items(members, f"the group “{name[:60]}”")
            for ticker in re.findall(r"[^,\s]+", text_of(one, "a group's ticker") or "")
        ]
        for name, members in value.items()
    }


def _levels(value: Plain) -> Levels | None:
    if value is None:
        return None
    given = fields(value, "levels", [], list(Levels.model_fields))
    texts = {name: text_of(price, f"the {name} level") for name, price in given.items()}
    return Levels(**{name: read_price(text, name) for name, text in texts.items() if text})
