"""The `thesis` command: which commands there are, and how each ends."""

import gc
import os
import sys
from collections.abc import Sequence

from core.errors import BadInput, ThesisError, VersionConflict

OUTSIDE_FAILURE, BAD_INPUT, VERSION_CONFLICT = 1, 2, 3


def main() -> None:
    # Importing makes many objects and no garbage; looking for it is a fifth of a short command.
    gc.set_threshold(50_000, 20, 100)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def run(arguments: Sequence[str]) -> int:
    if list(arguments) == ["--version"]:
        from importlib.metadata import version

        print(f"thesis {version('thesis')}")
        return 0
    if arguments[1:] and arguments[0] == "--json":
        arguments = [*arguments[1:], "--json"]

    import typer

    from bot.terminal.commands import (
        adding,
        ask,
        beliefs,
        book,
        checking,
        demo,
        doctor,
        figure,
        filings,
        forecast,
        guidance,
        memo,
        notes,
        operating,
        picking,
    )
    from bot.terminal.output import complain

    app = typer.Typer(
        help="Check an investment thesis against each new filing, with citations. "
        "New here? Try `thesis demo`.",
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for module in (
        demo,
        adding,
        picking,
        book,
        notes,
        checking,
        filings,
        ask,
        figure,
        guidance,
        beliefs,
        forecast,
        memo,
        doctor,
        operating,
    ):
        app.add_typer(module.app)
    try:
        command = typer.main.get_command(app)
        return int(command.main(arguments or ["--help"], "thesis", standalone_mode=False) or 0)
    except typer.TyperException as error:
        path = getattr(getattr(error, "ctx", None), "command_path", "thesis")
        message = getattr(error, "format_message", error.__str__)()
        stop = "" if message.endswith((".", "?", ")")) else "."
        complain(f"{message or 'Stopped'}{stop} See `{path} --help`.")
        return BAD_INPUT
    except ThesisError as error:
        complain(str(error))
        if isinstance(error, VersionConflict):
            return VERSION_CONFLICT
        return BAD_INPUT if isinstance(error, BadInput) else OUTSIDE_FAILURE
    except Exception as error:
        if os.environ.get("THESIS_LOG_LEVEL", "").upper() == "DEBUG":
            raise
        complain(
            f"Thesis hit a fault of its own ({type(error).__name__}). What was stored is whole. "
            "Run the command again with THESIS_LOG_LEVEL=DEBUG to see where."
        )
        return OUTSIDE_FAILURE
