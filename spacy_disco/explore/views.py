"""What the page shows of a sentence, as plain data. Only the pictures are markup."""

from collections.abc import Sequence
from typing import Any

from ..documents.orders import OrderedSentence
from ..drawing import draw, draw_actions
from ..drawing.spelling import visible
from ..trees import Node, Tree
from .differences import differences

View = dict[str, Any]


def parsed_view(tree: Tree, ordered: OrderedSentence) -> View:
    return {
        "words": list(map(visible, tree.words)),
        "score": tree.score,
        "in_pieces": tree.in_pieces,
        "tree": draw(tree, "svg", scores=True),
        "brackets": str(tree),
        "actions": draw_actions(tree, "svg", edges=ordered.edges) if ordered.edges else None,
        "order": list(ordered.order),
        "phrases": [_phrase(node) for node in tree.constituents()],
    }


def treebank_view(number: int, tree: Tree, hits: Sequence[Node], predicted: Tree | None) -> View:
    """Alone, the tree has its hits marked. Beside a prediction, it has its differences."""
    view = {
        "number": number,
        "id": tree.id,
        "words": list(map(visible, tree.words)),
        "hit_words": sorted({index for node in hits for index in node.indices}),
    }
    if predicted is None:
        return view | {"tree": draw(tree, "svg", scores=True, marked=hits), "brackets": str(tree)}
    missed, wrong = differences(tree, predicted)
    return view | {
        "gold": draw(tree, "svg", functions=False, marked=missed),
        "predicted": draw(predicted, "svg", functions=False, scores=True, marked=wrong),
        "missed": sum(not node.is_leaf for node in missed),
        "wrong": sum(not node.is_leaf for node in wrong),
        "wrong_tags": sum(node.is_leaf for node in wrong),
    }


def _phrase(node: Node) -> View:
    words = node.tree.words
    return {
        "label": visible(node.label),
        "text": " … ".join(" ".join(visible(words[i]) for i in block) for block in node.blocks),
        "blocks": [(block[0], block[-1]) for block in node.blocks],
        "score": node.score,
    }
