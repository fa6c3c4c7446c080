"""The output folder of a job: its shards, its rejects, and what they were made from."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ..errors import DiscoError
from ..formats import write
from ..formats.output import write_whole
from ..trees import Tree

VERSION = 1


@dataclass(frozen=True)
class Folder:
    path: Path

    @contextmanager
    def claimed(self, job: dict[str, Any]) -> Iterator[None]:
        """Keep other runs out, and refuse a folder that holds the work of another job."""
        job, stamp = {"version": VERSION, **job}, self.path / "job.json"
        if not stamp.exists() and any(self.path.glob("[!.]*")):
            raise DiscoError(f"{self.path}: it holds other files; name a new or empty folder")
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.path / ".lock").acquire(blocking=False)
        except Timeout:
            raise DiscoError(f"{self.path}: another run is writing to it") from None
        with lock:
            if stamp.exists():
                _check_same(stamp, job)
            write_whole([json.dumps(job, indent=2).encode()], stamp)
            for part in ("trees", "rejects"):
                (self.path / part).mkdir(exist_ok=True)
                for draft in (self.path / part).glob(".*"):
                    draft.unlink(missing_ok=True)
            yield

    def has(self, shard: int) -> bool:
        return self._trees(shard).exists()

    def save(self, shard: int, trees: Iterable[Tree], rejects: list[dict[str, str]]) -> int:
        """Taking the trees may add to `rejects`. The file of trees marks the shard as done."""

        def all_trees() -> Iterator[Tree]:
            yield from trees
            path = self.path / "rejects" / f"{shard:06}.jsonl"
            if rejects:
                write_whole((f"{json.dumps(reject)}\n".encode() for reject in rejects), path)
            else:
                path.unlink(missing_ok=True)

        return write(all_trees(), self._trees(shard), "json")

    def gather_rejects(self) -> int:
        """Write those of all shards to one file, and return their number."""
        count = 0

        def lines() -> Iterator[bytes]:
            nonlocal count
            for path in sorted((self.path / "rejects").glob("[!.]*")):
                data = path.read_bytes()
                count += data.count(b"\n")
                yield data

        write_whole(lines(), self.rejects)
        return count

    @property
    def rejects(self) -> Path:
        return self.path / "rejects.jsonl"

    def _trees(self, shard: int) -> Path:
        return self.path / "trees" / f"{shard:06}.jsonl.gz"


def fingerprint(path: Path) -> str:
    """A hash of a file, or of the names and contents in a folder, without hidden files."""
    files = [path]
    if path.is_dir():
        files = sorted(file for file in path.rglob("*") if _is_content(file.relative_to(path)))
    digest = hashlib.sha256()
    for file in filter(os.path.isfile, files):
        with open(file, "rb") as stream:
            content = hashlib.file_digest(stream, "sha256").digest()
        digest.update(os.fsencode(file.relative_to(path).as_posix()) + content)
    return digest.hexdigest()


def _is_content(path: Path) -> bool:
    return not any(part.startswith(".") or part == "__pycache__" for part in path.parts)


def _check_same(stamp: Path, job: dict[str, Any]) -> None:
    try:
        before = dict(json.loads(stamp.read_bytes()))
    except (ValueError, TypeError):
        raise DiscoError(f"{stamp}: it is damaged") from None
    changed = [name.replace("_", " ") for name in job if before.get(name) != job[name]]
    if changed:
        raise DiscoError(
            f"{stamp.parent} holds a job with another {' and '.join(changed)}; "
            f"name a new folder, or give what it was started with"
        )
