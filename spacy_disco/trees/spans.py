"""A tree as labelled spans over an order of its words, and the way back."""

from collections.abc import Sequence

from . import ROOT, Tree

Chain = tuple[str, ...]
"""The labels of all phrases over one span, from the top down."""


def tree_to_spans(tree: Tree) -> dict[tuple[int, int], Chain]:
    """The chain for each start and end in the canonical order that has a phrase."""
    spans: dict[tuple[int, int], Chain] = {}
    for node in tree.phrase_numbers:
        span = tree.canonical_ranges[node]
        spans[span] = (*spans.get(span, ()), tree.labels[node])
    return spans


def spans_to_tree(
    words: Sequence[str],
    tags: Sequence[str],
    order: Sequence[int],
    spans: Sequence[tuple[int, int, Chain]],
) -> Tree:
    """Build the tree, with its words back in their places.

    `words` and `tags` are in sentence order. `spans` count positions in `order`, don't cross,
    and come before the spans inside them.
    """
    root = len(words)
    labels = [*tags, ROOT]
    parents = [root] * root + [-1]
    for start, end, chain in spans:
        parent = parents[order[start]]
        for label in chain:
            labels.append(label)
            parents.append(parent)
            parent = len(labels) - 1
        for word in order[start:end]:
            parents[word] = parent
    return Tree(words, labels, parents)
