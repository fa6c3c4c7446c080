"""A picture as labels and lines, which each format only has to write down.

`x` counts a ruler's units from the left. `line` counts lines upward from the words, at 0.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import accumulate
from typing import NamedTuple

from . import limits

Blocks = list[tuple[int, int]]
"""The first and the last word of each stretch."""


class Kind(StrEnum):
    WORD = "word"
    TAG = "tag"
    PHRASE = "phrase"
    GAPPED = "gapped"
    SECONDARY = "secondary"
    FORWARD = "forward"
    BACKWARD = "backward"


class Label(NamedTuple):
    """Text centred on `x`. The note, such as a function or a score, follows it and is fainter."""

    kind: Kind
    text: str
    x: int = 0
    line: int = 0
    width: int = 0
    note: str = ""
    link: str = ""
    """The index that the ends of its secondary edges repeat."""
    marked: bool = False
    is_head: bool = False
    blocks: Sequence[tuple[int, int]] = ()
    """The words that it stands for."""
    title: str = ""

    @property
    def left(self) -> int:
        return self.x - self.width // 2

    @property
    def right(self) -> int:
        return self.left + self.width


class Ruler(NamedTuple):
    """How wide a format sets a label, and the least room that it leaves between two things."""

    measure: Callable[[Label], int]
    gap: int

    def sized(self, label: Label) -> Label:
        return label._replace(width=self.measure(label))


class Drop(NamedTuple):
    """A line from a bar down to the label on `line`."""

    x: int
    line: int
    has_arrow: bool = False
    is_head: bool = False
    is_secondary: bool = False
    base: tuple[int, int] | None = None
    """Where the triangle starts and ends that stands in the place of a label."""


@dataclass
class Branch:
    """A phrase or an arc: a bar on the line under its label, and drops from left to right."""

    label: Label
    drops: list[Drop]
    crossings: list[int] = field(default_factory=list)
    """Where the drops of other branches pass through the bar."""

    @property
    def is_arc(self) -> bool:
        """An arc's label floats over the bar. A phrase's label is joined to it."""
        return self.label.kind in (Kind.FORWARD, Kind.BACKWARD)

    @property
    def line(self) -> int:
        return self.label.line - 1

    @property
    def left(self) -> int:
        return min(self.drops[0].x, self.label.x)

    @property
    def right(self) -> int:
        return max(self.drops[-1].x, self.label.x)


@dataclass
class Figure:
    words: list[Label]
    tags: list[Label]
    """With the ends of secondary edges."""
    branches: list[Branch]
    caption: str = ""
    colour: bool = True

    def labels(self) -> Iterator[Label]:
        yield from self.words
        yield from self.tags
        yield from (branch.label for branch in self.branches)

    @property
    def width(self) -> int:
        ends = [label.right for label in self.labels()]
        ends += [drop.base[1] for branch in self.branches for drop in branch.drops if drop.base]
        return max(ends + [branch.right + 1 for branch in self.branches], default=0)

    @property
    def top(self) -> int:
        return max((label.line for label in self.labels()), default=0)


def column_starts(widths: Sequence[int], gap: int) -> list[int]:
    return list(accumulate((width + gap for width in widths), initial=0))


def stack(extents: Sequence[tuple[int, int]]) -> list[int]:
    """The line of the bar over each range of places, ends included.

    A bar lies above all shorter ones that it overlaps, and above the earlier of two equal ones.
    So it clears whatever lies wholly in its gap, and few drops cross it.
    """
    skyline = [0] * (max((last for _, last in extents), default=0) + 1)
    lines = [0] * len(extents)
    for bar in sorted(range(len(extents)), key=lambda bar: extents[bar][1] - extents[bar][0]):
        first, last = extents[bar]
        lines[bar] = max(skyline[first : last + 1]) + 2
        skyline[first : last + 1] = [lines[bar]] * (last + 1 - first)
    return lines


def find_crossings(branches: Sequence[Branch]) -> None:
    drops = sorted((drop.x, drop.line, branch.line) for branch in branches for drop in branch.drops)
    places = [x for x, _, _ in drops]
    count = 0
    for branch in branches:
        if branch.label.kind is Kind.PHRASE:
            continue  # With no gap, nothing comes through.
        within = drops[bisect_right(places, branch.left) : bisect_left(places, branch.right)]
        branch.crossings = [x for x, bottom, top in within if bottom < branch.line < top]
        count += len(branch.crossings)
        limits.check(count, limits.CROSSINGS, "crossings that can be drawn")
