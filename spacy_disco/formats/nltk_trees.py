"""Trees for NLTK, which knows no gaps."""

from typing import Any

from ..errors import DiscoError
from ..transforms import raise_phrases, split_phrases
from ..trees import Tree

_CLOSING = {"split": split_phrases, "raise": raise_phrases, "keep": None}


def to_nltk(tree: Tree, gaps: str = "split") -> Any:
    """See `Tree.to_nltk`."""
    if gaps not in _CLOSING:
        raise DiscoError(f"gaps must be one of {', '.join(_CLOSING)}, not {gaps!r}")
    try:
        import nltk
    except ImportError as error:
        raise DiscoError("to_nltk needs NLTK: pip install nltk") from error
    close = _CLOSING[gaps]
    if close and tree.canonical_order != tuple(range(len(tree))):
        tree = close(tree)
    nodes = [nltk.Tree(label, []) for label in tree.labels]
    for index, word in enumerate(tree.words):
        nodes[index].append(word if close else f"{index}={word}")
    for node, children in zip(nodes, tree.child_numbers, strict=True):
        node.extend(nodes[child] for child in children)
    return nodes[len(tree)]
