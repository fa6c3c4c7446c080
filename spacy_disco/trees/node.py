"""A view of one word or phrase of a tree."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..errors import AnnotationError

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

    from .tree import Anchor, Tree


@dataclass(frozen=True, slots=True, repr=False, eq=False)
class Node:
    """A phrase, or a leaf: a word with its tag as the label.

    Nodes are equal when they have the same place in equal trees, and from a Doc the same tokens.
    """

    tree: "Tree"
    number: int

    @property
    def label(self) -> str:
        return self.tree.labels[self.number]

    @property
    def function(self) -> str | None:
        """The grammatical function, where a treebank gives one."""
        return self.tree.functions[self.number]

    @property
    def score(self) -> float | None:
        """The probability that the node is right, where a parser gave one."""
        return self.tree.scores[self.number]

    @property
    def is_leaf(self) -> bool:
        return self.number < len(self.tree.words)

    @property
    def parent(self) -> "Node | None":
        parent = self.tree.parents[self.number]
        return None if parent < 0 else Node(self.tree, parent)

    @property
    def children(self) -> tuple["Node", ...]:
        """The phrases and leaves right under this node, by first word."""
        return tuple(Node(self.tree, child) for child in self.tree.child_numbers[self.number])

    @property
    def indices(self) -> tuple[int, ...]:
        """The positions of the node's words among the tree's words, ascending."""
        start, end = self.tree.canonical_ranges[self.number]
        return tuple(sorted(self.tree.canonical_order[start:end]))

    @property
    def blocks(self) -> tuple[tuple[int, ...], ...]:
        """The indices, in runs with no gap: `((0,), (2, 3))`."""
        blocks: list[list[int]] = []
        for index in self.indices:
            if blocks and blocks[-1][-1] == index - 1:
                blocks[-1].append(index)
            else:
                blocks.append([index])
        return tuple(map(tuple, blocks))

    @property
    def is_discontinuous(self) -> bool:
        indices = self.indices
        return bool(indices) and indices[-1] - indices[0] >= len(indices)

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(self.tree.words[index] for index in self.indices)

    @property
    def text(self) -> str:
        """The words, with a space for each gap. From a Doc, each block is spaced as it is there."""
        if self.tree._anchor is None:
            return " ".join(self.words)
        return " ".join(span.text for span in self.spans)

    @property
    def tokens(self) -> list["Token"]:
        """The node's tokens in the Doc."""
        return self._anchor().tokens(self.indices)

    @property
    def spans(self) -> list["Span"]:
        """A Span of the Doc for each block."""
        anchor = self._anchor()
        return [anchor.span(block[0], block[-1]) for block in self.blocks]

    def _anchor(self) -> "Anchor":
        if self.tree._anchor is None:
            raise AnnotationError(
                "only a tree taken from a Doc has tokens and spans; use indices or blocks"
            )
        return self.tree._anchor

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Node):
            return NotImplemented
        same_place = self.number == other.number and self.tree._anchor == other.tree._anchor
        return same_place and self.tree == other.tree

    def __hash__(self) -> int:
        return hash((self.number, self.tree.words[:8], self.label))

    def __repr__(self) -> str:
        words = self.tree.words
        text = " … ".join(" ".join(words[index] for index in block) for block in self.blocks)
        return f"<{self.label} {text}>"
