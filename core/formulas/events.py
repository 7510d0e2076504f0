"""The events that a formula can name, as in `event("cfo_departure")`."""

import re

from core.formulas.tree import Call, Node, walk

EVENTS = {
    "ceo_departure": "the CEO leaves the role",
    "cfo_departure": "the CFO leaves the role",
    "coo_departure": "the COO leaves the role",
    "cto_departure": "the CTO leaves the role",
    "president_departure": "the president leaves the role",
    "chair_departure": "the board's chair leaves the role",
    "founder_departure": "a founder leaves a role",
    "officer_departure": "an executive officer leaves a role",
    "director_departure": "a director leaves the board",
    "auditor_change": "the auditor changes",
    "auditor_resignation": "the auditor resigns",
    "auditor_dismissal": "the auditor is dismissed",
    "non_reliance": "past statements can no longer be relied on",
    "bankruptcy": "bankruptcy or receivership",
    "delisting": "a notice of delisting, or of a listing rule not met",
    "impairment": "a material impairment",
    "goodwill_impairment": "an impairment of goodwill",
    "restructuring": "a restructuring",
    "acquisition": "an acquisition closes",
    "late_filing": "a report will be filed late",
    "going_concern": "doubt that it is a going concern",
    "material_weakness": "a material weakness in internal control",
}
"""Each with what it is in plain words."""
TRADES = {"insider_sales": "sales", "insider_purchases": "purchases"}
TRADERS = {
    "anyone": "insiders'",
    "ceo": "the CEO's",
    "cfo": "the CFO's",
    "officer": "officers'",
    "director": "directors'",
}
LONGEST_WINDOW = 365
_SCOPE = re.compile(rf"({'|'.join(TRADERS)}) in ([0-9]{{1,3}}) days")


def event(kind: str) -> Call:
    return Call("event", (), kind)


def names_an_event(formula: Node) -> bool:
    return any(
        isinstance(one, Call) and one.function in ("event", *TRADES) for one in walk(formula)
    )


def trading(formula: Node) -> list[Call]:
    """Its sums of insiders' trades, such as `insider_sales("ceo in 90 days")`."""
    return [one for one in walk(formula) if isinstance(one, Call) and one.function in TRADES]


def scope_of(option: str | None) -> tuple[str, int] | None:
    """Whose trades are added up, and over how many days."""
    said = _SCOPE.fullmatch(option or "")
    return (said[1], int(said[2])) if said and 0 < int(said[2]) <= LONGEST_WINDOW else None


def describe_event(call: Call) -> str | None:
    """None for a function that is about no event."""
    if call.function not in TRADES:
        return EVENTS[str(call.option)] if call.function == "event" else None
    who, days = scope_of(call.option) or ("anyone", 0)
    return f"{TRADERS[who]} open-market {TRADES[call.function]} in {days} days"
