"""A pool of parser processes. Blocking and thread-safe."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import msgspec

from core.errors import BadInput, OutsideFailure
from core.workflows.reading import parser_process
from core.workflows.reading.parser_process import REFUSED, Job, Request, receive, send

SECONDS_PER_MB = 5
# A process keeps the memory that its largest file took, so it retires after a large one.
_LARGE_BYTES = 16 * 1024 * 1024
# The parser needs none of the keys that the rest of the environment may hold.
_INHERITED = ("PATH", "SYSTEMROOT", "TEMP", "TMP", "TMPDIR", "LANG", "LD_LIBRARY_PATH")

Process = subprocess.Popen[bytes]


class Parsers:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._idle: list[Process] = []
        self._all: set[Process] = set()
        self._lock = threading.Lock()
        self._closed = False

    def parse(self, data: bytes, name: str, job: Job = Job.FILING) -> bytes:
        """A filing's Document as MessagePack, or what a thesis document holds as JSON."""
        seconds = self._seconds + SECONDS_PER_MB * len(data) / 1e6
        process, started = self._take(), time.monotonic()
        assert process.stdin and process.stdout
        with suppress(OSError):  # A dead process shows below, as no reply.
            send(process.stdin, msgspec.msgpack.encode(Request(data, name, seconds, job)))
        reply = receive(process.stdout)
        if reply is None or len(data) > _LARGE_BYTES:
            self._end(process)
        else:
            with self._lock:
                self._idle.append(process)
        if reply is None:
            self._must_be_open()
            late = time.monotonic() - started >= seconds
            what = f"took over {seconds:.0f} s to read" if late else "crashed the reader"
            raise BadInput(
                f"{name} {what}, and may be damaged. Download it again, or try another format."
            )
        if reply.startswith(REFUSED):
            raise BadInput(reply[1:].decode())
        return reply[1:]

    def warm(self) -> None:
        process = self._take()
        with self._lock:
            self._idle.append(process)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            idle, busy = self._idle, self._all.difference(self._idle)
            self._idle = []
        for process in busy:
            process.kill()  # The thread that waits on it cleans up.
        for process in idle:
            self._end(process)

    def _take(self) -> Process:
        with self._lock:
            self._must_be_open()
            while self._idle:
                if (process := self._idle.pop()).poll() is None:
                    return process
                self._all.discard(process)
            environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
            paths = [str(Path(__file__).parents[3]), *filter(None, sys.path)]
            process = subprocess.Popen(
                # -P: a folder named `core` where the user stands is not ours.
                [sys.executable, "-P", "-m", parser_process.__name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=environment | {"PYTHONPATH": os.pathsep.join(paths), "OMP_NUM_THREADS": "1"},
            )
            self._all.add(process)
            return process

    def _end(self, process: Process) -> None:
        with suppress(OSError), process:
            process.kill()
        with self._lock:
            self._all.discard(process)

    def _must_be_open(self) -> None:
        if self._closed:
            raise OutsideFailure("Thesis is shutting down. Try again when it is back.")
