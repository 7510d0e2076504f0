"""The process in which files are read, so that one that crashes or hangs takes nothing with it.

Requests and replies are frames on its standard input and output. It ends when its input does.
"""

import faulthandler
import gc
import os
import signal
import struct
import sys
from contextlib import suppress
from enum import StrEnum
from typing import IO

import msgspec

from core.errors import BadInput

READ, REFUSED = b"D", b"E"
MEMORY_BYTES = 4 * 1024**3

_LENGTH = struct.Struct("!Q")


class Job(StrEnum):
    FILING = "filing"
    THESIS = "thesis"


class Request(msgspec.Struct):
    data: bytes
    name: str
    seconds: float
    job: Job


def send(pipe: IO[bytes], frame: bytes) -> None:
    pipe.write(_LENGTH.pack(len(frame)))
    pipe.write(frame)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes | None:
    """None if the other side went away first."""
    header = pipe.read(_LENGTH.size)
    if len(header) < _LENGTH.size:
        return None
    (length,) = _LENGTH.unpack(header)
    frame = pipe.read(length)
    return frame if len(frame) == length else None


def _read_thesis(request: Request) -> bytes:
    from pydantic import TypeAdapter

    from core.theses.documents.found import Found
    from core.theses.documents.read import read_document

    return TypeAdapter(list[Found]).dump_json(read_document(request.data, request.name))


def main() -> None:
    # A library that prints must not write into a reply.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(ImportError, ValueError, OSError):  # Windows has no limits; macOS refuses this.
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    from core.filings.read import read_filing  # The parent imports this module for its frames.

    # Reading makes many objects and little garbage, so that is collected between files.
    gc.freeze()
    gc.disable()
    while (frame := receive(sys.stdin.buffer)) is not None:
        request = msgspec.msgpack.decode(frame, type=Request)
        # This watchdog needs neither the interpreter's lock nor a living parent.
        faulthandler.dump_traceback_later(request.seconds, exit=True)
        try:
            if request.job is Job.THESIS:
                reply = READ + _read_thesis(request)
            else:
                reply = READ + msgspec.msgpack.encode(read_filing(request.data, request.name))
        except BadInput as error:
            reply = REFUSED + str(error).encode(errors="replace")
        faulthandler.cancel_dump_traceback_later()
        send(replies, reply)
        gc.collect()


if __name__ == "__main__":
    main()
