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
        if is_counted(word, tag) and plain_label(tag) != plain_label(predicted.tags[index])
    ]
    return (
        missing + [Node(gold, index) for index in tags],
        extra + [Node(predicted, index) for index in tags],
    )
