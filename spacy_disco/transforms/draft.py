"""A tree whose nodes can be moved about."""

from collections.abc import Iterator

from ..trees import Tree
from ..trees.words import is_mark


class Draft:
    """Nodes keep the tree's numbers. A set of words is an integer with a bit for each word."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.labels = tree.labels
        self.heads = tree.head_word_numbers
        self.parents = list(tree.parents)
        self._children = [set(children) for children in tree.child_numbers]
        self.words = [1 << node if node < len(tree) else 0 for node in range(len(tree.labels))]
        for node in [*range(len(tree)), *reversed(tree.phrase_numbers)]:
            self.words[self.parents[node]] |= self.words[node]
        self.marks = sum(
            1 << index for index, word in enumerate(tree.words) if is_mark(word, tree.labels[index])
        )

    def children(self, node: int) -> list[int]:
        """Those that still hold a word, by first word."""
        children = [child for child in self._children[node] if self.words[child]]
        return sorted(children, key=lambda child: first(self.words[child]))

    def ancestors(self, node: int) -> Iterator[int]:
        """From the parent up to the root."""
        while (node := self.parents[node]) >= 0:
            yield node

    def spoken(self, node: int) -> int:
        """The node's words without its punctuation."""
        return self.words[node] & ~self.marks

    def holds_all(self, node: int, left: int, right: int) -> bool:
        """Whether each word between these two is the node's, or punctuation."""
        return not below(right) & ~below(left + 1) & ~self.words[node] & ~self.marks

    def lowest_phrase(self, left: int, right: int) -> int:
        """The lowest phrase over these two words."""
        return next(node for node in self.ancestors(left) if self.words[node] >> right & 1)

    def move(self, node: int, parent: int) -> None:
        for ancestor in self.ancestors(node):
            self.words[ancestor] &= ~self.words[node]
        self._children[self.parents[node]].remove(node)
        self._children[parent].add(node)
        self.parents[node] = parent
        for ancestor in self.ancestors(node):
            self.words[ancestor] |= self.words[node]

    def build(self) -> Tree:
        """The tree as it now is, without the phrases that were left empty."""
        is_same = tuple(self.parents) == self.tree.parents
        return self.tree if is_same else self.tree.replace(parents=self.parents)


def first(words: int) -> int:
    """The first of these words, or -1 if there is none. So for `last`."""
    return (words & -words).bit_length() - 1


def last(words: int) -> int:
    return words.bit_length() - 1


def below(word: int) -> int:
    """The words before this one."""
    return (1 << word) - 1
