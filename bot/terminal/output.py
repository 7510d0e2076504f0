"""Writing to the terminal. Plain typer does it, since importing rich would slow every command."""

import json
import re
import shutil
import sys
import textwrap
from collections.abc import Sequence
from typing import Annotated

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]

COLOURS = {"supported": "green", "weakened": "yellow", "possibly_invalidated": "red"}
COLOURS |= {"not_met": "green", "met": "red"}

# A filing's or a user's text must never move the cursor or turn the writing around.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_WIDEST = 110


def emit(value: object) -> None:
    typer.echo(json.dumps(value, allow_nan=False, indent=2 if sys.stdout.isatty() else None))


def say(
    text: str = "", indent: int = 0, *, fg: str | None = None, bold: bool = False, dim: bool = False
) -> None:
    """Print text, wrapped at a terminal and unwrapped in a pipe."""
    width = min(shutil.get_terminal_size().columns, _WIDEST) if sys.stdout.isatty() else sys.maxsize
    for line in _CONTROLS.sub("", text).split("\n"):
        margin = " " * indent
        hanging = margin + ("> " if line.startswith("> ") else "")
        line = textwrap.fill(
            line, width, initial_indent=margin, subsequent_indent=hanging, break_on_hyphens=False
        )
        typer.secho(line, fg=fg, bold=bold or None, dim=dim or None)


def table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    cells = [[_CONTROLS.sub("", "" if c is None else str(c)) for c in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(headings, *cells, strict=True)]
    for place, row in enumerate([headings, *cells]):
        line = "  ".join(map(str.ljust, row, widths)).rstrip()
        typer.secho(line, bold=place == 0 or None)


def complain(text: str) -> None:
    typer.secho(f"Error: {_CONTROLS.sub('', text)}", fg="red", err=True)


def warn(text: str) -> None:
    typer.secho(f"Warning: {_CONTROLS.sub('', text)}", fg="yellow", err=True)


def interactive() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()
