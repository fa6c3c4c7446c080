"""A view of one word or phrase of a tree."""

from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from ..errors import TreeError

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

    from .tree import Tree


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
        """The grammatical function, where a treebank or a parser gives one."""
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
    def head(self) -> "Node | None":
        """The child that heads this phrase. A leaf has none."""
        head = self.tree.head_numbers[self.number]
        return None if head < 0 else Node(self.tree, head)

    @property
    def head_word(self) -> "Node":
        """The leaf at the end of the chain of heads. That of a leaf is itself."""
        word = self.tree.head_word_numbers[self.number]
        if word < 0:
            raise TreeError("a tree with no words has no head word")
        return Node(self.tree, word)

    @property
    def secondary_parents(self) -> tuple["Link", ...]:
        """The phrases that this node also belongs to, each with its function there."""
        edges = [edge for edge in self.tree.secondary_edges if edge.child == self.number]
        return tuple(Link(Node(self.tree, edge.parent), edge.function) for edge in edges)

    @property
    def secondary_children(self) -> tuple["Link", ...]:
        """The nodes that also belong to this phrase, each with its function here."""
        edges = [edge for edge in self.tree.secondary_edges if edge.parent == self.number]
        return tuple(Link(Node(self.tree, edge.child), edge.function) for edge in edges)

    @property
    def siblings(self) -> tuple["Node", ...]:
        """The parent's other children, by first word."""
        children = () if self.parent is None else self.parent.children
        return tuple(child for child in children if child.number != self.number)

    @property
    def ancestors(self) -> tuple["Node", ...]:
        """The phrases above this node, from its parent up to the root."""
        ancestors = []
        node = self.parent
        while node is not None:
            ancestors.append(node)
            node = node.parent
        return tuple(ancestors)

    @property
    def descendants(self) -> tuple["Node", ...]:
        """The phrases and leaves below this node, each followed by those below it."""
        descendants = []
        pending = list(reversed(self.children))
        while pending:
            descendants.append(pending.pop())
            pending.extend(reversed(descendants[-1].children))
        return tuple(descendants)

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
    def gaps(self) -> tuple[tuple[int, ...], ...]:
        """The indices of the words between its blocks, for each gap: `((1,),)`."""
        return tuple(tuple(range(left[-1] + 1, right[0])) for left, right in pairwise(self.blocks))

    @property
    def is_discontinuous(self) -> bool:
        indices = self.indices
        return bool(indices) and indices[-1] - indices[0] >= len(indices)

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(self.tree.words[index] for index in self.indices)

    @property
    def gap_words(self) -> tuple[tuple[str, ...], ...]:
        """The words in each gap."""
        return tuple(self.tree.words[gap[0] : gap[-1] + 1] for gap in self.gaps)

    @property
    def text(self) -> str:
        """The words, with a space for each gap. From a Doc, they are spaced as they are there.

        So a block that starts with a comma gets no space before it.
        """
        if self.tree._anchor is None:
            return " ".join(self.words)
        first, *rest = [span.text for span in self.spans] or [""]
        return first + "".join(text if text.startswith(", ") else f" {text}" for text in rest)

    @property
    def tokens(self) -> list["Token"]:
        """The node's tokens in the Doc."""
        return self.tree._doc_anchor().tokens(self.indices)

    @property
    def spans(self) -> list["Span"]:
        """A Span of the Doc for each block."""
        return self._spans(self.blocks)

    @property
    def gap_spans(self) -> list["Span"]:
        """A Span of the Doc for each gap."""
        return self._spans(self.gaps)

    def to_tree(self) -> "Tree":
        """A tree of only this node's words, numbered from 0, with the node under its root."""
        if self.parent is None:
            return self.tree
        phrases = [node.number for node in (self, *self.descendants) if not node.is_leaf]
        part = self.tree._select(self.indices, phrases)
        # The root's score and the file's text were those of the whole sentence.
        scores = (*part.scores[: len(part)], None, *part.scores[len(part) + 1 :])
        return part._with(scores=scores, original=None)

    def _spans(self, runs: tuple[tuple[int, ...], ...]) -> list["Span"]:
        anchor = self.tree._doc_anchor()
        return [anchor.span(run[0], run[-1]) for run in runs]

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


class Link(NamedTuple):
    """The node at the other end of a secondary edge, and the edge's function."""

    node: Node
    function: str | None
