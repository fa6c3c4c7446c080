"""Writing trained pipelines, so that a failure at any moment leaves the old ones."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from safetensors import SafetensorError

from ..errors import DiscoError


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """A hidden path beside the folder, which is removed afterwards."""
    draft = folder.with_name(f".{folder.name}")
    shutil.rmtree(draft, ignore_errors=True)
    try:
        yield draft
    except (OSError, SafetensorError) as error:
        cause = getattr(error, "strerror", None) or error
        raise DiscoError(f"{folder}: it can't be written: {cause}") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def replace_folder(draft: Path, folder: Path) -> None:
    _flush(draft)
    recover(folder)
    if folder.exists():
        folder.rename(_aside(folder))
    try:
        draft.rename(folder)
    finally:
        recover(folder)


def replace_files(draft: Path, folder: Path) -> None:
    """One by one, for files that fit the old ones as well as each other."""
    for file in _flush(draft):
        os.replace(file, folder / file.relative_to(draft))


def recover(folder: Path) -> None:
    """Undo or finish a replacement that was cut short."""
    if _aside(folder).exists() and not folder.exists():
        _aside(folder).rename(folder)
    shutil.rmtree(_aside(folder), ignore_errors=True)


def _aside(folder: Path) -> Path:
    return folder.with_name(f".{folder.name}.old")


def _flush(folder: Path) -> list[Path]:
    files = [path for path in folder.rglob("*") if path.is_file()]
    for path in files:
        with open(path, "r+b") as file:
            os.fsync(file.fileno())
    return files
