"""The events that a formula can name, as in `event("cfo_departure")`."""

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


def event(kind: str) -> Call:
    return Call("event", (), kind)


def names_an_event(formula: Node) -> bool:
    return any(isinstance(one, Call) and one.function == "event" for one in walk(formula))
