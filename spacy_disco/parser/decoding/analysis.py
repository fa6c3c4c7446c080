"""What goes into a parsing method and what comes out. No method knows more of a Doc than this."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

import numpy
from numpy.typing import NDArray

from ...reordering import Edge
from ...trees import Tree
from ...trees.spans import Chain

PADDING = -100
"""The target that `cross_entropy` ignores."""
MAX_CELLS = 48_000
"""The most pairs of words in a padded batch on a CPU."""

Floats = NDArray[numpy.float32]
Doubles = NDArray[numpy.float64]
Integers = NDArray[numpy.int64]
Class = TypeVar("Class")


@dataclass(frozen=True)
class Sentence:
    words: Sequence[str]
    order: Sequence[int] | None = None
    """An order that the parser must follow."""
    alternatives: int = 0
    """How many trees are wanted besides the best."""
    gold: Mapping[str, Any] = field(default_factory=dict)
    """In training: the right answer for each task that the sentence is annotated for."""
    is_taught: bool = False
    """Whether those answers are a teacher's."""


@dataclass(frozen=True)
class Analysis:
    order: Sequence[int]
    edges: Sequence[Edge]
    tree: Tree | None = None
    alternatives: Sequence[Tree] = ()
    """The next best trees, the likeliest first."""


Labels = dict[str, list[list[str]]]
"""The classes of each classifier. A class is a list, so that it can be a unary chain."""


class TagScores(Protocol):
    def tags(self) -> Floats:
        """(batch, n, tags)"""


def best_tags(scores: TagScores, sentences: Sequence[Sentence], labels: Labels) -> list[list[str]]:
    tags = labels["tags"]
    return [
        [tags[number][0] for number in row[: len(sentence.words)]]
        for row, sentence in zip(scores.tags().argmax(axis=2).tolist(), sentences, strict=True)
    ]


def chains_of(labels: Labels) -> list[Chain]:
    """The classes of a classifier over phrases. Class 0 is "no phrase"."""
    return [(), *map(tuple, labels["phrases"])]


def numbered(classes: Iterable[Class]) -> dict[Class, int]:
    return {value: number for number, value in enumerate(classes)}


def padded(rows: Sequence[Sequence[int]], fill: int = PADDING) -> Integers:
    """(batch, longest row)"""
    size = max(map(len, rows))
    return numpy.array([[*row, *[fill] * (size - len(row))] for row in rows], numpy.int64)
