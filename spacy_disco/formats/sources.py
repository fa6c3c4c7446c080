"""The files in a path: one file, standard input, a folder or an archive, compressed or not."""

import bz2
import gzip
import io
import lzma
import os
import re
import shutil
import sys
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from ..errors import FormatError
from .limits import check_expansion

HEAD_BYTES = 2**16
_MAX_NESTING = 4
_DAMAGE = (
    OSError,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    RuntimeError,  # What zipfile raises for encryption and for unknown methods.
    UnicodeError,
    OverflowError,
)


class Stream(io.RawIOBase):
    """Bytes that can be looked at before they are read. Read errors name the file."""

    def __init__(self, file: IO[bytes], name: str, budget: "_Budget | None" = None) -> None:
        self._file = file
        self._name = name
        self._budget = budget
        self.bytes_read = 0
        self.head = self._unread = self._take(HEAD_BYTES)

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        if size < 0:
            return b"".join(iter(lambda: self.read(HEAD_BYTES), b""))
        if not self._unread:
            return self._take(size)
        data, self._unread = self._unread[:size], self._unread[size:]
        return data

    def _take(self, size: int) -> bytes:
        with _naming(self._name):
            data = self._file.read(size)
        self.bytes_read += len(data)
        if self._budget is not None:
            self._budget.spend(len(data))
        return data


@dataclass
class Source:
    name: str
    """For messages: a path, or `archive:member`."""
    stream: Stream
    is_member: bool = False
    """Whether it is one of the files in a folder or an archive."""
    encoding: str | None = None

    @property
    def path(self) -> PurePosixPath:
        name = re.sub(r"\.(gz|bz2|xz)$", "", self.name)
        return PurePosixPath(name.replace("\\", "/").replace(":", "/"))

    def error(self, place: str, cause: object) -> FormatError:
        return FormatError(f"{self.name}, {place}: {cause}")


def natural_key(name: str) -> list[list[str | tuple[int, str]]]:
    """Sorts `2.xml` before `10.xml`."""
    return [
        [
            (len(part.lstrip("0")), part.lstrip("0")) if index % 2 else part
            for index, part in enumerate(re.split(r"([0-9]+)", step))
        ]
        for step in name.split("/")
    ]


def open_sources(path: str | Path) -> Iterator[Source]:
    """Each file that isn't hidden, unpacked and in natural order. `-` is standard input."""
    if str(path) == "-":
        yield from _unpack_outermost(sys.stdin.buffer, "standard input", False)
        return
    is_folder = os.path.isdir(path)
    for name in _files_under(str(path)) if is_folder else [str(path)]:
        with _naming(name):
            file = open(name, "rb")  # noqa: SIM115
        with file:
            yield from _unpack_outermost(file, name, is_folder)


class _Budget:
    """Refuses an archive as soon as it has unpacked to too much."""

    def __init__(self, outermost: Stream, name: str) -> None:
        self.outermost = outermost
        self.name = name
        self.spent = 0

    def spend(self, size: int) -> None:
        self.spent += size
        check_expansion(self.name, self.outermost.bytes_read, self.spent)


def _unpack_outermost(file: IO[bytes], name: str, is_member: bool) -> Iterator[Source]:
    stream = Stream(file, name)
    return _unpack(Source(name, stream, is_member), _Budget(stream, name), 0)


def _unpack(source: Source, budget: _Budget, depth: int) -> Iterator[Source]:
    head = source.stream.head
    is_zip, is_tar = head.startswith((b"PK\3\4", b"PK\5\6")), head[257:263] in _TAR_MARKS
    if depth > _MAX_NESTING:
        raise FormatError(f"{source.name}: archives are nested more than {_MAX_NESTING} deep")
    unpackers = [opener for mark, opener in _COMPRESSIONS.items() if re.match(mark, head)]
    if unpackers:
        stream = Stream(unpackers[0](source.stream), source.name, budget)
        yield from _unpack(Source(source.name, stream, source.is_member), budget, depth + 1)
    elif is_zip or is_tar:
        with tempfile.TemporaryFile() as copy:  # Sorting the members takes a file that can seek.
            with _naming(source.name):
                shutil.copyfileobj(source.stream, copy)
                copy.seek(0)
            for member, file in (_zip_members if is_zip else _tar_members)(copy, source.name):
                name = f"{source.name}:{member}"
                yield from _unpack(
                    Source(name, Stream(file, name, budget), True), budget, depth + 1
                )
    else:
        yield source


_COMPRESSIONS: dict[bytes, Any] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\0": lzma.open,
}
_TAR_MARKS = (b"ustar\0", b"ustar ")


def _zip_members(file: IO[bytes], name: str) -> Iterator[tuple[str, IO[bytes]]]:
    with _naming(name, ValueError), zipfile.ZipFile(file) as archive:
        for member in sorted(archive.infolist(), key=lambda member: natural_key(member.filename)):
            if not member.filename.endswith("/") and not _is_hidden(member.filename):
                yield member.filename, archive.open(member)


def _tar_members(file: IO[bytes], name: str) -> Iterator[tuple[str, IO[bytes]]]:
    with _naming(name, ValueError), tarfile.open(fileobj=file, mode="r:") as archive:
        members = archive.getmembers()
        # tarfile takes a damaged header for the archive's end.
        file.seek(archive.offset)
        if file.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise tarfile.ReadError("the archive is damaged or cut short")
        for member in sorted(members, key=lambda member: natural_key(member.name)):
            content = archive.extractfile(member) if member.isfile() else None
            if content is not None and not _is_hidden(member.name):
                yield member.name.removeprefix("./"), content


def _files_under(folder: str) -> list[str]:
    def fail(error: OSError) -> None:
        raise FormatError(f"{error.filename}: {error.strerror}")

    names: list[str] = []
    for parent, folders, files in os.walk(folder, onerror=fail):
        folders[:] = [name for name in folders if not _is_hidden(name)]
        names.extend(os.path.join(parent, name) for name in files if not _is_hidden(name))
    return sorted(names, key=natural_key)


def _is_hidden(name: str) -> bool:
    steps = [step for step in name.split("/") if step not in (".", "..")]
    return any(step.startswith(".") or step == "__MACOSX" for step in steps)


@contextmanager
def _naming(name: str, *also: type[Exception]) -> Iterator[None]:
    try:
        yield
    except FormatError:
        raise
    except _DAMAGE + also as error:
        cause = getattr(error, "strerror", None) or f"it can't be unpacked ({error})"
        raise FormatError(f"{name}: {cause}") from error
