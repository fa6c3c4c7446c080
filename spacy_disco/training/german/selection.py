"""The trees that are likeliest to be right, with lengths as in the text and with more gaps."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from ...transforms import move_punctuation
from ...trees import Tree
from .teachers import Parse
from .voting import disagreement, voted_tree

_GAP_ODDS = 1.5
"""How much likelier a sentence is kept when it has a gap."""
_CONSIDERED = 1.75
"""How many sentences become trees for each one that is kept."""


def select_trees(sentences: Iterable[Sequence[Parse]], share: float) -> list[Tree]:
    """This share of the sentences of each length, by how well the parses of each agree.

    Parsers agree most on what is short and has no gap, so a sentence competes only with its like.
    """
    by_length = defaultdict(list)
    for parses in sentences:
        by_length[len(parses[0].words)].append(parses)
    kept: list[Tree] = []
    for group in by_length.values():
        wanted = round(len(group) * share)
        group.sort(key=disagreement)
        kinds: dict[bool, list[Tree]] = {False: [], True: []}
        for tree in map(voted_tree, group[: round(wanted * _CONSIDERED)]):
            kinds[has_gap(tree)].append(tree)
        ranked = [
            (place / len(trees) / (_GAP_ODDS if is_gapped else 1), tree)
            for is_gapped, trees in kinds.items()
            for place, tree in enumerate(trees)
        ]
        ranked.sort(key=lambda pair: pair[0])
        kept.extend(tree for _, tree in ranked[:wanted])
    return kept


def has_gap(tree: Tree) -> bool:
    """Other than those that punctuation makes."""
    order = move_punctuation(tree).canonical_order
    return list(order) != sorted(order)
