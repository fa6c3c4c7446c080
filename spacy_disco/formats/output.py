"""Output that appears whole or not at all."""

import gzip
import os
import secrets
import shutil
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from ..errors import FormatError


def write_whole(chunks: Iterable[bytes], path: str | Path) -> None:
    """Write to a file, gzipped if it is named `.gz`, or to standard output (`-`)."""
    try:
        if str(path) == "-":
            sys.stdout.flush()
            _copy_when_complete(chunks, sys.stdout.buffer)
        elif os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as pipe:
                _copy_when_complete(chunks, pipe)
        else:
            _replace(chunks, Path(os.path.realpath(path)), str(path).endswith(".gz"))
    except BrokenPipeError:
        raise
    except OSError as error:
        raise FormatError(f"{path}: it can't be written: {error.strerror}") from error


def _copy_when_complete(chunks: Iterable[bytes], target: IO[bytes]) -> None:
    with tempfile.TemporaryFile() as draft:
        draft.writelines(chunks)
        draft.seek(0)
        shutil.copyfileobj(draft, target)
        target.flush()


def _replace(chunks: Iterable[bytes], path: Path, compress: bool) -> None:
    draft = path.with_name(f".{path.name[:100]}.{secrets.token_hex(4)}")
    try:
        with open(draft, "xb") as file:
            if compress:
                with gzip.GzipFile("", "wb", fileobj=file, mtime=0) as packed:
                    packed.writelines(chunks)
            else:
                file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)
