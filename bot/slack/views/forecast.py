"""A forecast, and the form for its assumptions."""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING

from bot.slack.blocks import (
    Block,
    actions,
    bold,
    button,
    context,
    escape,
    field,
    header,
    modal,
    prose,
    section,
    sections,
    text_input,
)
from core.text.wording import count

if TYPE_CHECKING:
    from core.desk.forecasts import Outlook

Typed = Mapping[str, str]
"""The form's fields by name, with `file` for the id of a price file given earlier."""

_RACES = 3
_FIELDS = {
    "levels": ("Your levels", "entry 180, exit 260, stop 150", "Left empty: the thesis's."),
    "days": ("Trading days ahead", "252", "63 is a quarter, and 252 a year."),
    "drift": ("Drift", "6%", "Your assumption of growth in a year."),
    "shock": ("Shock", "-15%", "Your assumption of a single move on the first day."),
    "scenario": ("Scenario", "What if tariffs double?", "Shows the team's beliefs on it."),
    "required_return": ("Required return", "12%", "A year. Gives the entry price that meets it."),
    "odds": ("Odds of that return", "70%", None),
    "as_of": ("As of", "2024-01-31", "No price or filing after this date is used."),
}


def forecast_blocks(outlook: "Outlook", typed: Typed) -> list[Block]:
    from core.market import wording

    made = outlook.forecast
    against = wording.against(outlook.base) if outlook.base else None
    blocks = [
        header(wording.title(made)),
        section(wording.band(made)),
        section(bold(wording.assumed(made)), against),
    ]
    blocks += sections(f"⚠️ {escape(note)}" for note in made.notes)
    blocks += _list("Your levels", [wording.touch(one, made) for one in made.levels])
    blocks += _list("Which comes first", [wording.race(one) for one in made.races[:_RACES]])
    if entry := wording.entry(made):
        blocks.append(section("*Entry price*", entry))
    blocks += _falsifiers(outlook)
    if pathway := outlook.pathway:
        lines = [escape(line, 600) for line in pathway.in_brief] or [wording.NO_BELIEFS]
        blocks += [*_list(f"Scenario: {pathway.question}", lines), context(wording.NO_NUMBERS)]
    return [
        *blocks,
        context(wording.basis(made), wording.CAVEAT),
        actions(form_button("Change the assumptions", typed)),
    ]


def form_button(label: str, typed: Typed) -> Block:
    value = json.dumps({name: text for name, text in typed.items() if text}, ensure_ascii=False)
    if len(value) > 2000:
        value = json.dumps({"ticker": typed["ticker"][:80], "file": typed.get("file", "")})
    return button(label, "forecast", value)


def forecast_form(typed: Typed, *, has_yahoo: bool, why: str | None = None) -> Block:
    kept = typed.get("file", "")
    otherwise = "the file given before" if kept else "Yahoo Finance" if has_yahoo else None
    hint = "A CSV of daily prices, with a date column and Close or the ticker."
    blocks = [
        *([section(prose(why))] if why else []),
        field("ticker", "Ticker", text_input(typed.get("ticker", ""), "AAPL")),
        field(
            "prices",
            "Price file",
            {"type": "file_input", "max_files": 1},
            hint=f"{hint} Left empty: {otherwise}." if otherwise else hint,
            optional=bool(otherwise),
        ),
        *(
            field(name, label, text_input(typed.get(name, ""), example), hint=help, optional=True)
            for name, (label, example, help) in _FIELDS.items()
        ),
    ]
    hidden = json.dumps({"file": kept, "seed": typed.get("seed", "")})
    return modal("Forecast", blocks, "forecast", "Simulate") | {"private_metadata": hidden}


def _falsifiers(outlook: "Outlook") -> list[Block]:
    """Those that only wait for more filings share a line, unless they are met already."""
    from core.market import wording

    waiting = [one for one in outlook.falsifiers if one.lacks_history and not one.met]
    lines = [
        f"{escape(wording.quoted(one), 210)}: {escape(wording.falsifier(one))}"
        for one in outlook.falsifiers
        if one not in waiting
    ]
    if waiting and outlook.holding:
        lines.append(
            f"No odds for {count(len(waiting), 'falsifier')}: too little history. "
            f"`/thesis replay {escape(outlook.holding.id)}` loads past reports from EDGAR."
        )
    return _list(wording.FALSIFIERS, lines)


def _list(heading: str, lines: list[str]) -> list[Block]:
    return sections([bold(heading), *(f"• {line}" for line in lines)]) if lines else []
