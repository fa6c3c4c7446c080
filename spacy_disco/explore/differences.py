"""The nodes in which two trees of one sentence differ, as the bracket scores see them."""

from ..evaluation import BracketScorer, Breakdown
from ..evaluation.brackets import is_counted, plain_label
from ..trees import Node, Tree


def differences(gold: Tree, predicted: Tree) -> tuple[list[Node], list[Node]]:
    """The phrases and tags that only the gold tree has, and those that only the other has."""
    breakdown = Breakdown(worst=1)
    BracketScorer(breakdown).add(gold, predicted)
    missing, extra = next(((found.missing, found.extra) for found in breakdown.worst), ([], []))
    tags = [
        index
        for index, (word, tag) in enumerate(zip(gold.words, gold.tags, strict=True))
        if len(gold) == len(predicted)
        and is_counted(word, tag)
        and plain_label(tag) != plain_label(predicted.tags[index])
    ]
    return (
        missing + [Node(gold, index) for index in tags],
        extra + [Node(predicted, index) for index in tags],
    )


def agreeing(gold: Tree, predicted: Tree) -> tuple[list[Node], list[Node]]:
    """On each side, the phrases of several words that the other has too, with all inside them."""
    if gold.words != predicted.words:
        return [], []
    kinds: dict[tuple[object, ...], int] = {}
    sides = []
    for tree, marks in zip((gold, predicted), differences(gold, predicted), strict=True):
        marked = {node.number for node in marks}
        # Nodes get the same kind if they have the same label over children of the same kinds.
        found = [-1] * len(tree.labels)
        for number in (*range(len(tree)), *reversed(tree.phrase_numbers)):
            children = [found[child] for child in tree.child_numbers[number]]
            if number not in marked and -1 not in children:
                key = (plain_label(tree.labels[number]), *children) if children else (number,)
                found[number] = kinds.setdefault(key, len(kinds))
        sides.append({found[node.number]: node for node in tree.constituents()})
    shared = [kind for kind in sides[0] if kind >= 0 and kind in sides[1]]
    shared = [kind for kind in shared if len(sides[0][kind].indices) > 1]
    return [sides[0][kind] for kind in shared], [sides[1][kind] for kind in shared]
