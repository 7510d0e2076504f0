"""Files kept by name in a folder, each written whole or not at all."""

import hashlib
import os
import tempfile
import zlib
from pathlib import Path

from core.errors import OutsideFailure
from core.store.database import failures

# Filings shrink tenfold even at the fastest level, which costs a few milliseconds.
_COMPRESSION = 1
_GZIP = zlib.MAX_WBITS | 16


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Blobs:
    """Blocking: call it from a worker thread."""

    def __init__(self, folder: Path, *, durable: bool = True) -> None:
        self.folder = folder
        self._durable = durable

    def __contains__(self, name: str) -> bool:
        return (self.folder / name).exists()

    def put(self, data: bytes, name: str | None = None) -> str:
        """Keep `data` under `name`, by default its hash, and return that name."""
        name = name or digest_of(data)
        with failures():
            self.folder.mkdir(parents=True, exist_ok=True)
            handle, partial = tempfile.mkstemp(dir=self.folder, prefix=".partial-")
            try:
                with os.fdopen(handle, "wb") as file:
                    file.write(zlib.compress(data, _COMPRESSION, _GZIP))
                    if self._durable:
                        file.flush()
                        os.fsync(file.fileno())
                os.replace(partial, self.folder / name)
            finally:
                Path(partial).unlink(missing_ok=True)
        return name

    def get(self, name: str) -> bytes:
        with failures():
            try:
                return zlib.decompress((self.folder / name).read_bytes(), _GZIP)
            except (FileNotFoundError, zlib.error):
                raise OutsideFailure(
                    f"The stored file {name[:12]} is missing or damaged. "
                    "Add it again, or restore a backup."
                ) from None
