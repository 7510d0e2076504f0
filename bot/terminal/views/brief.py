"""A run's brief as text."""

from bot.brief import Item, Tone, brief_of
from bot.terminal.output import say, table
from core.runs.run import Run

_COLOURS = {Tone.BROKEN: "red", Tone.GRAVE: "red"}


def show_brief(run: Run) -> None:
    said, filing = brief_of(run), run.filing
    against = f" against {filing.company or run.ticker}'s {filing.title}" if filing else ""
    say(f"Run {run.id} · {run.thesis} version {run.base_version}{against}", bold=True)
    for one in said.headlines:
        line = ": ".join(filter(None, [one.label, one.text, one.figure]))
        say(line, fg=_COLOURS.get(one.tone, "yellow"))
    for warning in run.warnings:
        say(f"! {warning}", fg="yellow")
    if said.table:
        say()
        table(said.table[0], said.table[1:])
        say()
    for line in said.guidance:
        say(line)
    for item in said.news:
        say(f"{item.label}: {item.text}")
        say(_provenance(item), 2, dim=True)
    for line in filter(None, [said.left_out, *said.levels]):
        say(line, dim=True)
    if said.to_do:
        say(" · ".join(said.to_do), bold=True)


def _provenance(item: Item) -> str:
    cited = item.citation
    place = [cited.form, cited.place, cited.page and f"page {cited.page}"] if cited else []
    lines = " and ".join(f"“{text}”" for text in item.bears_on)
    return " · ".join(str(part) for part in [*place, lines and f"bears on {lines}"] if part)
