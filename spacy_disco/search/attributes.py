"""What the tests in braces ask of a node, as in `NP{gap, function=SBJ, length>3}`."""

import operator
from collections.abc import Callable, Sequence

from .index import Index


def _function(index: Index, node: int) -> Sequence[str]:
    """`LOC-CLR` is also `LOC` and `CLR`."""
    function = index.tree.functions[node] if node < index.first_word else None
    return (function, *function.split("-")) if function else ()


def _of_word(column: str) -> Callable[[Index, int], Sequence[str]]:
    def values(index: Index, node: int) -> Sequence[str]:
        leaf = index.node(node)
        value = getattr(index.tree, column)[leaf.number] if leaf.is_leaf else None
        return (value,) if value else ()

    return values


FLAGS: dict[str, Callable[[Index, int], bool]] = {
    "gap": Index.has_gap,
    "phrase": lambda index, node: index.root <= node < index.first_word,
    "tag": lambda index, node: node < index.root,
    "word": lambda index, node: node >= index.first_word,
}
TEXTS: dict[str, Callable[[Index, int], Sequence[str]]] = {
    "function": _function,
    "lemma": _of_word("lemmas"),
    "morphology": _of_word("morphology"),
}
NUMBERS: dict[str, Callable[[Index, int], float | None]] = {
    "gaps": lambda index, node: len(index.node(node).blocks) - 1 if index.has_gap(node) else 0,
    "length": lambda index, node: index.lengths[node],
    "score": lambda index, node: index.tree.scores[node] if node < index.first_word else None,
}
COMPARISONS = {
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
