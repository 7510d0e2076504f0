"""The modal in which a person picks a test for a line that was not read."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from bot.slack.blocks import (
    Block,
    bold,
    context,
    escape,
    field,
    modal,
    option,
    section,
    shorten,
    text_input,
)

if TYPE_CHECKING:
    from core.desk.lines import Picking
    from core.verdicts.offering import Offer

TITLE = "Pick a test"

_MOST_OPTIONS, _LONGEST_LABEL, _LONGEST_VALUE = 100, 75, 150
_SIDES = {"below": "Below", "at_most": "At most", "at_least": "At least", "above": "Above"}
_BASES = {"level": "Its level", "growth": "Its growth y/y (for a margin, its change)"}
_PERIODS = {
    "latest": "The latest period reported",
    "quarter": "The quarter",
    "year": "The fiscal year",
    "trailing_year": "The trailing year",
    **{str(count): f"{count} periods in a row" for count in (2, 3, 4, 6, 8)},
}


def picker_form(picking: "Picking") -> Block:
    """Its `private_metadata` is that of the button that opened it, with the head's number."""
    claim, place, filing = picking.claim, picking.place, picking.holding.head.watches.filing
    is_a_claim = not (place or claim.is_trigger)
    source = (
        f"The figures are from the {escape(filing.title, 80)}."
        if filing
        else "No filing is held, so only the standard measures are offered."
    )
    blocks = [
        section(
            bold(claim.texts[place], 500), "It holds while…" if is_a_claim else "It is met when…"
        ),
        field("measure", "Measure", _menu(_measures(picking.offers)), optional=True),
        field("basis", "Level or growth", _menu(_BASES, "level")),
        field("side", "Is", _menu(_SIDES, "at_least" if is_a_claim else "below")),
        field("threshold", "Threshold", text_input("", "6%, -200bps, $1.2bn"), optional=True),
        field("period", "In", _menu(_PERIODS, "latest")),
    ]
    if picking.may_be_manual:
        about = "With its claim. " * bool(place) + "Filings give it no card."
        mine = {"type": "checkboxes", "options": [option("I will judge this one", "yes", about)]}
        blocks.append(field("manual", "Or", mine, optional=True))
    blocks.append(context(f"{source} Saving makes a new version, and each filing then tests it."))
    holding = picking.holding
    about = f"{holding.id} {claim.id} {place} {holding.head.number}"
    return modal(TITLE, blocks, "pick") | {"private_metadata": about}


def _measures(offers: Sequence["Offer"]) -> dict[str, str]:
    labels = {}
    for offer in [one for one in offers if len(one.formula) <= _LONGEST_VALUE][:_MOST_OPTIONS]:
        today = f": {offer.today.shown} in {offer.today.period_label}" if offer.today else ""
        labels[offer.formula] = shorten(offer.name, _LONGEST_LABEL - len(today)) + today
    return labels


def _menu(labels: Mapping[str, str], first: str | None = None) -> Block:
    menu = {"type": "static_select", "options": [option(v, k) for k, v in labels.items()]}
    return menu | {"initial_option": option(labels[first], first)} if first else menu
