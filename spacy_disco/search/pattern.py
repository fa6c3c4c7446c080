"""A compiled pattern and its matches."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from ..trees import Node, Tree
from .conditions import Condition, Search
from .index import Index


@dataclass(frozen=True)
class Match:
    """The pattern's first node, and the named ones. `match["verb"]` is `match.names["verb"]`."""

    node: Node
    names: Mapping[str, Node]

    def __getitem__(self, name: str) -> Node:
        return self.names[name]


class Pattern:
    """A pattern in the notation of Tregex and TGrep. A wrong one raises `PatternError`.

    >>> tree = Tree.from_string("(S (VP (ADV 0=So) (V 2=sein)) (V 1=muss))")
    >>> Pattern("VP{gap} > S").search(tree)
    [<VP So … sein>]
    >>> [match["inside"] for match in Pattern("VP <^ V=inside").matches(tree)]
    [<V muss>]
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self._condition = _compile(text)

    def search(self, tree: Tree) -> list[Node]:
        """Each node that matches the pattern's first, once, by first word and from the top down."""
        search = Search(Index(tree), all_names=False)
        found = (
            search.index.node(node)
            for node in self._candidates(search)
            if next(search.bind(self._condition, node, {}), None) is not None
        )
        return list({node.number: node for node in found}.values())

    def matches(self, tree: Tree) -> Iterator[Match]:
        """A match for each such node and each way of giving nodes to the pattern's names."""
        search = Search(Index(tree), all_names=True)
        seen = set()
        for number in self._candidates(search):
            node = search.index.node(number)
            for numbers in search.bind(self._condition, number, {}):
                names = {name: search.index.node(named) for name, named in numbers.items()}
                key = node.number, frozenset((name, names[name].number) for name in names)
                if key not in seen:
                    seen.add(key)
                    yield Match(node, names)

    def _candidates(self, search: Search) -> list[int]:
        index = search.index
        return index.in_order(search.possible(self._condition)) if index.tree.words else []

    def __reduce__(self) -> tuple[type["Pattern"], tuple[str]]:
        return Pattern, (self.text,)

    def __repr__(self) -> str:
        return f"Pattern({self.text!r})"


@lru_cache(maxsize=256)
def _compile(text: str) -> Condition:
    from .parsing import parse_pattern  # Every pipeline imports this package, and few need lark.

    return parse_pattern(text)
