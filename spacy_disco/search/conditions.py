"""A pattern as conditions on a node, and how they are met.

Sets come first: `possible` gives the nodes that may meet a condition, and is exact unless the
condition refers to a named node. Only where there are names does `bind` go node by node.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from .index import Index, Nodes
from .relations import Relation

Names = dict[str, int]

_MAX_REMEMBERED = 256


@dataclass(frozen=True)
class Texts:
    """Alternatives for a label or a word. A regular expression may match any part of it."""

    literals: frozenset[str]
    expressions: tuple[re.Pattern[str], ...]

    def among(self, texts: Sequence[str]) -> set[str]:
        found = set(self.literals.intersection(texts))
        for expression in self.expressions:
            found.update(filter(expression.search, set(texts)))
        return found


class Search:
    """The work on one tree. With `all_names`, names that nothing refers to are bound too."""

    def __init__(self, index: Index, all_names: bool) -> None:
        self.index = index
        self._all_names = all_names
        self._possible: dict[Condition, Nodes] = {}
        self._targets: dict[tuple[Related, int], list[int]] = {}

    def possible(self, condition: "Condition") -> Nodes:
        if condition not in self._possible:
            self._possible[condition] = condition.possible(self)
        return self._possible[condition]

    def targets(self, condition: "Related", node: int) -> list[int]:
        """The possible targets of the relation from one node."""
        if (condition, node) not in self._targets:
            if len(self._targets) == _MAX_REMEMBERED:
                self._targets.clear()
            reached = condition.relation.forward(self.index, {node})
            possible = reached & self.possible(condition.target)
            self._targets[condition, node] = self.index.in_order(possible)
        return self._targets[condition, node]

    def bind(self, condition: "Condition", node: int, names: Names) -> Iterator[Names]:
        """The names so far with the condition's own, for each way in which the node meets it."""
        if node in self.possible(condition):
            if (
                condition.refers
                or condition.is_referred_to
                or (self._all_names and condition.binds)
            ):
                yield from condition.bind(self, node, names)
            else:
                yield names


class Condition:
    def __init__(self, *parts: "Condition") -> None:
        self.parts = parts
        self.binds: bool = any(part.binds for part in parts)
        self.refers: bool = any(part.refers for part in parts)
        self.is_referred_to: bool = any(part.is_referred_to for part in parts)

    def possible(self, search: Search) -> Nodes:
        return search.index.nodes

    def bind(self, search: Search, node: int, names: Names) -> Iterator[Names]:
        yield names


class Description(Condition):
    """What a node is by itself. With no texts, any label or word will do."""

    def __init__(
        self, texts: Texts | None, negated: bool, tests: Sequence[Callable[[Index, int], bool]]
    ) -> None:
        super().__init__()
        self.texts, self.negated, self.tests = texts, negated, tests

    def possible(self, search: Search) -> Nodes:
        index = search.index
        if self.texts is None:
            nodes = index.nodes
        else:
            found = self.texts.among(index.texts)
            nodes = {node for node, text in enumerate(index.texts) if text in found}
        if self.negated:
            nodes = index.nodes - nodes
        for test in self.tests:
            nodes = {node for node in nodes if test(index, node)}
        return nodes


class Name(Condition):
    def __init__(self, name: str, is_referred_to: bool) -> None:
        super().__init__()
        self.name, self.binds, self.is_referred_to = name, True, is_referred_to

    def bind(self, search: Search, node: int, names: Names) -> Iterator[Names]:
        yield {**names, self.name: node}


class Reference(Condition):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.name, self.refers = name, True

    def bind(self, search: Search, node: int, names: Names) -> Iterator[Names]:
        if names[self.name] == node:
            yield names


class Related(Condition):
    def __init__(self, relation: Relation, target: Condition) -> None:
        super().__init__(target)
        self.relation, self.target = relation, target

    def possible(self, search: Search) -> Nodes:
        if isinstance(self.target, Reference):
            return search.index.nodes
        targets = search.possible(self.target)
        return self.relation.backward(search.index, targets) if targets else targets

    def bind(self, search: Search, node: int, names: Names) -> Iterator[Names]:
        targets = search.targets(self, node)
        if not isinstance(self.target, Reference):
            for target in targets:
                yield from search.bind(self.target, target, names)
        elif names[self.target.name] in targets:
            yield names


class Not(Condition):
    def possible(self, search: Search) -> Nodes:
        nodes = search.index.nodes
        return nodes if self.refers else nodes - search.possible(self.parts[0])

    def bind(self, search: Search, node: int, names: Names) -> Iterator[Names]:
        if next(search.bind(self.parts[0], node, names), None) is None:
            yield names


class Both(Condition):
    def possible(self, search: Search) -> Nodes:
        nodes = search.possible(self.parts[0])
        for part in self.parts[1:]:
            nodes = nodes and nodes & search.possible(part)
        return nodes

    def bind(self, search: Search, node: int, names: Names, done: int = 0) -> Iterator[Names]:
        if done == len(self.parts):
            yield names
            return
        for more in search.bind(self.parts[done], node, names):
            yield from self.bind(search, node, more, done + 1)


class Either(Condition):
    def possible(self, search: Search) -> Nodes:
        return {node for part in self.parts for node in search.possible(part)}

    def bind(self, search: Search, node: int, names: Names) -> Iterator[Names]:
        for part in self.parts:
            yield from search.bind(part, node, names)
