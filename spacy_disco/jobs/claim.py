"""Taking a folder for one long run."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import DiscoError


@contextmanager
def claim(mark: Path) -> Iterator[None]:
    """Keep other runs out of the mark's folder, and refuse one that has files but no mark."""
    folder = mark.parent
    if not mark.exists() and any(folder.glob("[!.]*")):
        raise DiscoError(f"{folder}: it holds other files; name a new or empty folder")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise DiscoError(f"{folder}: another run is writing to it") from None
    with lock:
        yield
