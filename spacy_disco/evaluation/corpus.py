"""Scoring one corpus against another, sentence by sentence."""

from collections.abc import Iterable
from itertools import zip_longest
from pathlib import Path

from ..errors import DiscoError
from ..formats import read
from ..trees import Tree
from .alignment import same_words
from .brackets import BracketScorer
from .breakdown import WORST, Breakdown
from .orders import gold_order
from .scores import Scores

Trees = Iterable[Tree] | Tree | str | Path


def evaluate(
    gold: Trees,
    predicted: Trees,
    *,
    max_length: int | None = None,
    breakdown: bool = False,
    worst: int = WORST,
) -> Scores:
    """Score trees over the same sentences in the same order. The first mismatch is an error.

    Each side is trees, one tree, or a path. `max_length` leaves out longer
    sentences, counting punctuation. `breakdown` also analyses the errors, in `scores.breakdown`,
    which keeps the `worst` sentences.
    """
    scorer = BracketScorer(Breakdown(worst) if breakdown else None)
    for number, (wanted, found) in enumerate(zip_longest(as_trees(gold), as_trees(predicted)), 1):
        if wanted is None or found is None or not same_words(wanted.words, found.words):
            raise DiscoError(
                f"sentence {number} differs: the gold trees have {_describe(wanted)}, "
                f"and the predicted trees have {_describe(found)}"
            )
        if max_length is None or len(wanted) <= max_length:
            scorer.add(wanted, found, number)
            if wanted.words:
                scorer.scores.orders.add(gold_order(wanted), gold_order(found))
    return scorer.scores


def as_trees(trees: Trees) -> Iterable[Tree]:
    if isinstance(trees, str | Path):
        return read(trees)
    return [trees] if isinstance(trees, Tree) else trees


def _describe(tree: Tree | None) -> str:
    if tree is None:
        return "no more"
    return repr(" ".join(tree.words)) + (f" (id {tree.id})" if tree.id else "")
