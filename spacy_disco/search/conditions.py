"""A pattern as conditions on a node, and how they are met.

Sets come first: `possible` gives the nodes that may meet a condition, and is exact unless the
condition refers to a named node. Only where there are names does `bind` go node by node.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import compress, count
from typing import Any

from .index import Index, Nodes
from .relations import Relation, Step
from .texts import Texts

Names = dict[str, Any]
"""The node of each name, and the text of each variable, whose key starts with `%`."""

_MAX_REMEMBERED = 256


class Search:
    """The work on one tree. With `all_names`, names that nothing refers to are bound too."""

    def __init__(self, index: Index, all_names: bool) -> None:
        self.index = index
        self._all_names = all_names
        self._possible: dict[Condition, Nodes] = {}
        self._targets: dict[tuple[Related, int], list[int]] = {}

    def possible(self, condition: "Condition") -> Nodes:
        if condition not in self._possible:
            self.index.clock.check()
            self._possible[condition] = condition.possible(self)
        return self._possible[condition]

    def targets(self, condition: "Related", node: int) -> list[int]:
        """The possible targets of the relation from one node."""
        if (condition, node) not in self._targets:
            if len(self._targets) == _MAX_REMEMBERED:
                self._targets.clear()
            reached = condition.follow(self, condition.relation.forward, {node})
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
                self.index.clock.check()
                yield from condition.bind(self, node, names)
            else:
                yield names


class Condition:
    same_as: str | None = None
    """The name of the only node that can meet the condition."""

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
    """What a node is by itself. With no texts, any label or word will do.

    `variables` has groups of a regular expression, each with the variable whose text it must be.
    """

    def __init__(
        self,
        texts: Texts | None,
        negated: bool,
        tests: Sequence[Callable[[Index, int], bool]],
        variables: Sequence[tuple[int, str]],
    ) -> None:
        super().__init__()
        self.texts, self.negated, self.tests, self.variables = texts, negated, tests, variables
        self.refers = bool(variables)

    def possible(self, search: Search) -> Nodes:
        index, texts = search.index, self.texts
        if texts is None or (self.negated and self.variables):
            nodes = index.nodes
        elif texts.is_plain:
            nodes = {node for node, text in enumerate(index.texts) if text in texts.literals}
        else:
            nodes = set(compress(count(), texts.fit(index.labels, index.clock)))
        if self.negated and not self.variables:
            nodes = index.nodes - nodes
        for test in self.tests:
            nodes = {node for node in nodes if test(index, node)}
        return nodes

    def bind(self, search: Search, node: int, names: Names) -> Iterator[Names]:
        bound = self._with_variables(search.index, node, names)
        if (bound is None) == self.negated:
            yield names if bound is None else bound

    def _with_variables(self, index: Index, node: int, names: Names) -> Names | None:
        text = index.texts[node]
        function = index.tree.functions[node] if node < index.first_word else None
        groups = self.texts.find(text, function, index.clock) if self.texts else (text,)
        if groups is None:
            return None
        names = dict(names)
        for number, name in self.variables:
            value = groups[min(number, len(groups) - 1)]
            if names.get(f"%{name}", value) != value:
                return None
            if value is not None:
                names[f"%{name}"] = value
        return names


class Related(Condition):
    def __init__(self, relation: Relation, target: Condition) -> None:
        super().__init__(target)
        self.relation, self.target = relation, target

    def follow(self, search: Search, step: Step, nodes: Nodes) -> Nodes:
        return step(search.index, nodes)

    def possible(self, search: Search) -> Nodes:
        if self.target.same_as:
            return search.index.nodes
        targets = search.possible(self.target)
        return self.follow(search, self.relation.backward, targets) if targets else targets

    def bind(self, search: Search, node: int, names: Names) -> Iterator[Names]:
        targets = search.targets(self, node)
        if not self.target.same_as:
            for target in targets:
                yield from search.bind(self.target, target, names)
        elif names.get(self.target.same_as) in targets:
            yield names


class Chain(Related):
    """The relation taken once or more, where each node on the way fits a description."""

    def __init__(self, relation: Relation, target: Condition, between: Description) -> None:
        super().__init__(relation, target)
        self.between = between

    def follow(self, search: Search, step: Step, nodes: Nodes) -> Nodes:
        reached: Nodes = set()
        while nodes:
            search.index.clock.check()
            new = step(search.index, nodes) - reached
            reached |= new
            nodes = new & search.possible(self.between)
        return reached


class Optional(Condition):
    def bind(self, search: Search, node: int, names: Names) -> Iterator[Names]:
        ways = search.bind(self.parts[0], node, names)
        yield next(ways, names)
        yield from ways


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
