"""Bringing a stored record up to date."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..errors import TreeError

Record = Mapping[str, Any]


@dataclass
class Versions:
    """The versions of one kind of record. To raise the version, add a migration.

    >>> versions = Versions("order", [lambda record: {**record, "given": False}])
    >>> versions.upgrade({"version": 1})
    {'version': 2, 'given': False}
    """

    kind: str
    migrations: list[Callable[[Record], Record]] = field(default_factory=list)
    """The first makes a record of version 2 from one of version 1, and so on."""

    @property
    def current(self) -> int:
        return len(self.migrations) + 1

    def upgrade(self, record: Record) -> Record:
        version = record.get("version")
        if not isinstance(version, int | float) or version not in range(1, self.current + 1):
            raise TreeError(
                f"the {self.kind} record has version {version!r}, and this release of spacy_disco "
                f"reads up to version {self.current}"
            )
        for old in range(int(version), self.current):
            record = {**self.migrations[old - 1](record), "version": old + 1}
        return record
