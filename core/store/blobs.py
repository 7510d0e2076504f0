"""Files kept by name in a folder, each written whole or not at all."""

import hashlib
import os
import tempfile
import zlib
from pathlib import Path

from core.store.database import StoreFailure, failures

# Filings shrink tenfold even at the fastest level, which costs a few milliseconds.
_COMPRESSION = 1


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Blobs:
    """Blocking: call it from a worker thread."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __contains__(self, name: str) -> bool:
        return (self.folder / name).exists()

    def put(self, data: bytes, name: str | None = None) -> str:
        """Keep `data` under `name`, by default its hash, and return that name."""
        name = name or digest_of(data)
        write_whole(self.folder / name, zlib.compress(data, _COMPRESSION, zlib.MAX_WBITS | 16))
        return name

    def get(self, name: str) -> bytes:
        with failures():
            packed = (self.folder / name).read_bytes()
        try:
            return zlib.decompress(packed, zlib.MAX_WBITS | 16)
        except zlib.error:
            raise StoreFailure(
                f"{self.folder / name} is damaged. Add the file again, or restore a backup."
            ) from None


def write_whole(path: Path, data: bytes) -> None:
    with failures():
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, partial = tempfile.mkstemp(dir=path.parent, prefix=".partial-")
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            os.replace(partial, path)
        finally:
            Path(partial).unlink(missing_ok=True)
