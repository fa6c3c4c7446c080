"""Scoring one corpus against another, sentence by sentence."""

from collections.abc import Iterable
from itertools import zip_longest
from pathlib import Path

from ..errors import DiscoError
from ..formats import read
from ..trees import Tree
from ..trees.head_rules import HeadRules
from .alignment import same_words
from .brackets import BracketScorer
from .breakdown import WORST, Breakdown
from .orders import gold_order
from .parameter_files import read_parameters
from .parameters import PROPER, Parameters
from .scores import Scores
from .surface import SurfaceGold

Trees = Iterable[Tree] | Tree | str | Path
_SHOWN = 1000


def evaluate(
    gold: Trees,
    predicted: Trees,
    *,
    max_length: int | None = None,
    breakdown: bool = False,
    worst: int = WORST,
    surface: bool = False,
    parameters: Parameters | str | Path = PROPER,
    head_rules: HeadRules | str | Path | None = None,
) -> Scores:
    """Score trees over the same sentences in the same order. The first mismatch is an error.

    Each side is trees, one tree, or a path. A prediction with no words is a failed parse.
    `max_length` leaves out longer sentences, counting punctuation. `breakdown` also analyses the
    errors, in `scores.breakdown`, which keeps the `worst` sentences. `surface` scores trees with
    no gaps. `parameters` may be an evalb parameter file, and `head_rules` are for attachments.
    """
    scorer = BracketScorer(
        Breakdown(worst) if breakdown else None,
        parameters if isinstance(parameters, Parameters) else read_parameters(parameters),
        surface=surface,
        attachments=True,
        head_rules=None if head_rules is None else HeadRules.load(head_rules),
    )
    if not surface:
        return add_trees(scorer, gold, predicted, max_length)
    wanted = SurfaceGold([gold] if isinstance(gold, Tree) else gold)
    scores = add_trees(scorer, wanted, predicted, max_length)
    scores.surface_gold = wanted.way
    return scores


def add_trees(
    scorer: BracketScorer, gold: Trees, predicted: Trees, max_length: int | None = None
) -> Scores:
    pairs = zip_longest(as_trees(gold), as_trees(predicted, failed_parses=True))
    for number, (wanted, given) in enumerate(pairs, 1):
        found = None if wanted is None or given is None else _over(wanted, given, scorer.parameters)
        if found is None:
            raise DiscoError(
                f"sentence {number} differs: the gold trees have {_describe(wanted)}, "
                f"and the predicted trees have {_describe(given)}"
            )
        if max_length is None or len(wanted) <= max_length:
            scorer.add(wanted, found, number)
            if found.words and not scorer.surface:
                scorer.scores.orders.add(gold_order(wanted), gold_order(found))
    return scorer.scores


def as_trees(trees: Trees, failed_parses: bool = False) -> Iterable[Tree]:
    if isinstance(trees, str | Path):
        return read(trees, failed_parses=failed_parses)
    return [trees] if isinstance(trees, Tree) else trees


def _over(gold: Tree, predicted: Tree, parameters: Parameters) -> Tree | None:
    """The predicted tree in the gold tree's spelling, or `None` if it has other words."""
    if not predicted.words or same_words(gold.words, predicted.words):
        return predicted
    if list(map(parameters.word, gold.words)) == list(map(parameters.word, predicted.words)):
        return predicted.replace(words=gold.words)
    return None


def _describe(tree: Tree | None) -> str:
    if tree is None:
        return "no more"
    text = " ".join(tree.words)
    shown = repr(text if len(text) <= _SHOWN else f"{text[:_SHOWN]}…") if text else "no words"
    return shown + (f" (id {tree.id})" if tree.id else "")
