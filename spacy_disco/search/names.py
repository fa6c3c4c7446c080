"""Conditions that give a node a name, or refer to one. A name that no node got matches nothing."""

from collections.abc import Iterator

from .conditions import Condition, Names, Search
from .texts import basic_category


class Name(Condition):
    def __init__(self, name: str, is_referred_to: bool) -> None:
        super().__init__()
        self.name, self.binds, self.is_referred_to = name, True, is_referred_to

    def bind(self, search: Search, node: int, names: Names) -> Iterator[Names]:
        yield {**names, self.name: node}


class Reference(Condition):
    """The named node itself."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name, self.same_as, self.refers = name, name, True

    def bind(self, search: Search, node: int, names: Names) -> Iterator[Names]:
        if names.get(self.name) == node:
            yield names


class Link(Condition):
    """A node with the named node's label, or with its basic category."""

    def __init__(self, name: str, basic: bool) -> None:
        super().__init__()
        self.name, self.refers = name, True
        self._compared = basic_category if basic else str

    def bind(self, search: Search, node: int, names: Names) -> Iterator[Names]:
        texts, other = search.index.texts, names.get(self.name)
        if other is not None and self._compared(texts[node]) == self._compared(texts[other]):
            yield names
