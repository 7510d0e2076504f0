"""What every command needs: a desk, who is asking, and the files that they name."""

import getpass
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from core.errors import BadInput
from core.filings.document import MAX_BYTES

if TYPE_CHECKING:
    from core.desk.desk import Desk
    from core.desk.filings import Source
    from core.settings import Settings
    from core.theses.access import Actor

T = TypeVar("T")


def at_desk(work: "Callable[[Desk, Actor], Awaitable[T]]", settings: "Settings | None" = None) -> T:
    import asyncio

    from core.desk.desk import open_desk
    from core.logs import log_to_stderr
    from core.settings import load_settings
    from core.theses.access import Actor

    chosen = settings or load_settings()
    # A command reports its own trouble in a line or two, so it logs only when asked to.
    log_to_stderr("DEBUG" if chosen.thesis_log_level == "DEBUG" else None, chosen.secrets())

    async def opened() -> T:
        async with open_desk(chosen) as desk:
            return await work(desk, Actor(name=f"terminal:{_user()}", operator=True))

    return asyncio.run(opened())


def read_file(path: Path) -> bytes:
    try:
        with path.expanduser().open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise BadInput(f"There is no file {path}. Check the path.") from None
    except (OSError, RuntimeError) as error:
        cause = "it is a folder" if path.is_dir() else getattr(error, "strerror", error)
        raise BadInput(f"{path} cannot be read ({cause}). Name a file that you can open.") from None
    if len(data) > MAX_BYTES:
        raise BadInput(f"{path} is over {MAX_BYTES >> 20} MB. Give the main document alone.")
    return data


def write_file(path: Path, data: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    except OSError as error:
        raise BadInput(f"{path} cannot be written ({error.strerror}). Choose another.") from None


def filing_source(text: str) -> "Source":
    """A path, an accession number or an EDGAR address."""
    from core.desk.filings import Upload
    from core.services.edgar.client import is_reference

    if is_reference(text) and not is_file(text):
        return text
    return Upload(read_file(Path(text)), Path(text).name)


def is_file(text: str) -> bool:
    try:
        return Path(text).is_file()
    except OSError:  # Too long to be a name.
        return False


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user often has no name.
        return "unknown"
