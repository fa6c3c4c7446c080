"""Which children may stand side by side in a phrase, as the training trees show.

Each phrase is scored on its own, so one whose end is uncertain could fall short at every end, and
leave a preposition with no PP. A cost for children that the treebank seldom has there prevents it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy

from ...trees import ROOT, Tree
from ..kernels.ragged import owners_of
from .analysis import Doubles, Integers, Labels, chains_of, numbered
from .compiled.siblings import Search
from .pooling import Forest

SIBLINGS = "siblings"
"""Among the labels: a parent, two neighbouring children, and how often they were seen."""
_EDGE = ""
"""The neighbour of a first or a last child."""
_EXPECTED = 0.01
"""Two children are free if they were seen this often for each time that the rarest label was."""
_UNSEEN = 0.5
"""The count of what was never seen."""


def count_siblings(trees: Iterable[Tree], known: Labels) -> list[list[str]]:
    counts = Counter(triple for tree in trees for triple in _triples(tree))
    counts.update({(*triple,): int(count) for *triple, count in known.get(SIBLINGS, ())})
    return sorted([*triple, str(count)] for triple, count in counts.items())


def _triples(tree: Tree) -> Iterator[tuple[str, ...]]:
    for node in range(len(tree), len(tree.labels)):
        children = sorted(tree.child_numbers[node], key=tree.canonical_ranges.__getitem__)
        parent = ROOT if node == len(tree) else tree.labels[node]
        for pair in pairwise([_EDGE, *(tree.labels[child] for child in children), _EDGE]):
            yield parent, *pair


class Grammar:
    """A label that is too rare to judge by has the symbol 0, and costs nothing anywhere."""

    def __init__(self, labels: Labels) -> None:
        counts = {(*triple,): int(count) for *triple, count in labels[SIBLINGS]}
        as_parent: Counter[str] = Counter()
        as_child: Counter[str] = Counter()
        for (parent, left, _), count in counts.items():
            as_parent[parent] += count
            as_child[left] += count
        as_child[_EDGE] = as_child.total()
        (parents, of_parents), (children, of_children) = map(_symbols, (as_parent, as_child))
        seen = numpy.full((len(of_parents), len(of_children), len(of_children)), _UNSEEN)
        for (parent, left, right), count in counts.items():
            seen[parents.get(parent, 0), children.get(left, 0), children.get(right, 0)] += count
        rarest = numpy.minimum.outer(of_parents, numpy.minimum.outer(of_children, of_children))
        self.costs = numpy.log((_EXPECTED * rarest / seen).clip(1), dtype=numpy.float32)
        self.edge = children.get(_EDGE, 0)
        self.tags = numpy.array([children.get(tag, 0) for (tag,) in labels["tags"]])
        chains = [chain or (ROOT,) for chain in chains_of(labels)]
        self.chains = numpy.array([[children.get(c[0], 0), parents.get(c[-1], 0)] for c in chains])

    def best_trees(self, forest: Forest, tags: Integers) -> tuple[Integers, Integers, Doubles]:
        """As `cky.best_trees`. `tags` has a row of classes for each sentence."""
        orders, options = forest.orders, forest.options
        symbols = self.tags[tags[owners_of(orders.bounds)[:, None], orders.words]]
        size = orders.words.shape[1] + numpy.diff(options.starts).max() + 1
        return Search(self.costs, self.edge, size).best_trees(
            orders.lengths, symbols, options.starts, options.cells, options.gains, self.chains
        )


def _symbols(counts: Counter[str]) -> tuple[dict[str | None, int], Sequence[int]]:
    """The labels' numbers, and the count of each number."""
    common = {label: count for label, count in counts.items() if _EXPECTED * count > _UNSEEN}
    return numbered([None, *common]), [0, *common.values()]
