"""The gold trees that surface trees are scored against."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ..formats.catalog import detect_format
from ..formats.reading import read_sources
from ..formats.sources import Source, open_sources
from ..transforms import penn_tags, to_surface
from ..trees import Tree

NO_TRACES = "no_traces"
TO_SURFACE = "to_surface"


class SurfaceGold:
    """Penn brackets are surface trees once their traces are left out. Other trees are made so.

    After iterating, `way` says which it was, or both.
    """

    def __init__(self, gold: Iterable[Tree] | str | Path) -> None:
        self._gold = gold
        self._is_penn = False
        self._ways: set[str] = set()

    @property
    def way(self) -> str:
        return "+".join(sorted(self._ways))

    def __iter__(self) -> Iterator[Tree]:
        gold = self._gold
        for tree in self._read(gold) if isinstance(gold, str | Path) else gold:
            self._ways.add(NO_TRACES if self._is_penn else TO_SURFACE)
            yield penn_tags(tree) if self._is_penn else to_surface(tree)

    def _read(self, path: str | Path) -> Iterator[Tree]:
        return read_sources(map(self._noted, open_sources(path)), str(path), traces=False)

    def _noted(self, source: Source) -> Source:
        format = detect_format(source)
        self._is_penn = format is not None and format.name == "ptb"
        return source
