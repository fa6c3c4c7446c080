"""What a format consists of."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from ..errors import FormatError
from ..trees import Tree
from .sources import Source

IDS = "ids"
FUNCTIONS = "functions"
LEMMAS = "lemmas"
MORPHOLOGY = "morphology"
SECONDARY_EDGES = "secondary edges"
EVERYTHING = frozenset({IDS, FUNCTIONS, LEMMAS, MORPHOLOGY, SECONDARY_EDGES})

EMPTY_TAG = "-NONE-"
FAILED_PARSE = re.compile(r"\s*\((?:[\s()]|ROOT|TOP|VROOT|null)*\)\s*")

Results = Iterator[Tree | FormatError]
"""A reader yields an error for a broken tree and goes on. It raises one if it can't go on."""


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: tuple[str, ...]
    read: Callable[[Source], Results]
    write: Callable[[Iterable[Tree]], Iterator[bytes]]
    """Raises `TreeError` for a tree that the format can't hold."""
    holds: frozenset[str]
    is_bare: bool = False
    """Whether a parser's trees are written with nothing but labels, unless more is asked for."""


class FailedParse(FormatError):
    """What a parser writes for a sentence that it can't parse, such as `(())`."""


def is_parsed(tree: Tree) -> bool:
    return any(score is not None for score in tree.scores)


def annotations(tree: Tree) -> set[str]:
    """Which of the optional annotations the tree has."""
    present = {
        IDS: tree.id is not None,
        FUNCTIONS: any(tree.functions),
        LEMMAS: any(tree.lemmas),
        MORPHOLOGY: any(tree.morphology),
        SECONDARY_EDGES: bool(tree.secondary_edges),
    }
    return {name for name, is_present in present.items() if is_present}
