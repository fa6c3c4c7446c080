"""Phrases made from the predicted dependencies, for a parser that has no phrase treebank.

Made from arcs alone, they are worse than if predicted as spans, and have many false gaps. So a
draft of them is predicted first, and the arcs are drawn towards it.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy
from spacy.tokens import Token

from ...reordering import action_graph
from ...transforms import ud_tree
from ...trees import Tree
from ..decoding.analysis import Analysis, Doubles, Integers, Labels, Sentence
from ..decoding.calibration import rescored, scaled
from ..settings import Settings
from .dep import Dep
from .phrases import Phrases
from .pos import Pos
from .task import Batch

if TYPE_CHECKING:
    from torch import nn


class DraftPhrases(Phrases):
    """It takes the place of `Phrases`, and learns the phrases of the gold arcs."""

    tagger = Pos.name
    has_functions = False
    agreement = 0.8
    """The draft learns from the same arcs, so it tells them less."""

    def __init__(self, settings: Settings, labels: Labels) -> None:
        super().__init__(settings, labels | {"tags": labels[Pos.name]})

    @classmethod
    def read(cls, tokens: Sequence[Token], tree: Tree | None) -> Tree | None:
        pos, arcs = (task.read(tokens, tree) or [None] for task in (Pos, Dep))
        if not all(pos) or not all(arcs):
            return None
        columns: Any = [token.text for token in tokens], pos, *zip(*arcs, strict=True)
        return super().read(tokens, ud_tree(*columns))

    @classmethod
    def collect_labels(cls, sentences: Sequence[Sentence], known: Labels) -> Labels:
        return super().collect_labels(sentences, known) if sentences or known else {}

    def decode(self, batch: Batch) -> list[Any]:
        best_only = [replace(sentence, alternatives=0) for sentence in batch.sentences]
        return super().decode(replace(batch, sentences=best_only))


class DepPhrases(DraftPhrases):
    """Its trees replace the draft. It has no layers, and its alternatives move one arc each."""

    needs = (Pos.name, Dep.name)
    draft = DraftPhrases

    @classmethod
    def collect_labels(cls, sentences: Sequence[Sentence], known: Labels) -> Labels:
        return {}

    def layers(self) -> "dict[str, nn.Module]":
        return {}

    def numpy_layers(self, weights: Any) -> dict[str, Callable[..., Any]]:
        return {}

    def label_rows(self) -> dict[str, Sequence[Hashable]]:
        return {}

    def decode(self, batch: Batch) -> list[Any]:
        scores, matrices = batch.kept[Dep.name]
        names, chances = Dep(self.settings, self.labels).relations, list(map(_softmax, matrices))
        choices = [
            list(islice(_likeliest_heads(arcs, own), 1 + sentence.alternatives))
            for sentence, arcs, own in zip(
                batch.sentences, batch.answers[Dep.name], chances, strict=True
            )
        ]
        trees: list[list[Tree]] = [[] for _ in choices]
        for rank in range(max(map(len, choices))):
            heads = [own[min(rank, len(own) - 1)] for own in choices]
            relations = batch.by_sentence(scores.relations(heads).argmax(axis=1).tolist())
            for number, sentence in enumerate(batch.sentences):
                own = heads[number].tolist()
                labels = [names[relation] for relation in relations[number]]
                labels = ["root" if own[word] == word else name for word, name in enumerate(labels)]
                tree = phrases_alone(
                    ud_tree(sentence.words, batch.answers[Pos.name][number], own, labels)
                )
                if tree not in trees[number]:
                    trees[number].append(_scored(tree, heads[number], chances[number]))
        return [analysis_of(*_calibrated(own, batch.scalings)) for own in trees]


def phrases_alone(tree: Tree) -> Tree:
    """Without the columns that other tasks, or other components, write to the tokens."""
    nothing = (None,) * len(tree)
    return tree._with(pos=nothing, arcs=nothing)


def analysis_of(tree: Tree, *alternatives: Tree) -> Analysis:
    return Analysis(tree.canonical_order, action_graph(tree.canonical_order), tree, alternatives)


def _softmax(scores: Any) -> Doubles:
    powers = numpy.exp(scores - scores.max(axis=1, keepdims=True), dtype=float)
    return powers / powers.sum(axis=1, keepdims=True)


def _likeliest_heads(arcs: Sequence[Any], chances: Doubles) -> Iterator[Integers]:
    """The best tree, and then those in which one word has another head. A root is its own."""
    best = numpy.array([word if head is None else head for word, (head, _) in enumerate(arcs)])
    yield best
    odds = chances / chances[range(len(best)), best, None].clip(1e-300)
    for word, head in zip(*numpy.divmod((-odds).argsort(axis=None), len(best)), strict=True):
        above = head
        while above not in (word, best[above]):
            above = best[above]
        if above != word and head != best[word]:
            yield numpy.where(numpy.arange(len(best)) == word, head, best)


def _scored(tree: Tree, heads: Integers, chances: Doubles) -> Tree:
    """A phrase is right if its head word attaches outside, and each other word on its own side."""
    words, ranges = numpy.arange(len(tree)), numpy.array(tree.canonical_ranges[len(tree) + 1 :])
    phrases: list[float] = []
    if len(ranges):
        places = numpy.argsort(tree.canonical_order)
        is_inside = (ranges[:, :1] <= places) & (places < ranges[:, 1:])
        goes_inside = is_inside @ (chances * (words[:, None] != words)).T
        should = is_inside & is_inside[:, heads] & (heads != words)
        phrases = numpy.where(should, goes_inside, 1 - goes_inside).clip(0, 1).prod(axis=1).tolist()
    whole = float(chances[words, heads].prod())
    return tree._with(scores=(*[None] * len(tree), whole, *phrases))


def _calibrated(trees: list[Tree], scalings: Any) -> Iterator[Tree]:
    if scalings is None:
        yield from trees
        return
    wholes = numpy.array([tree.score for tree in trees])
    best = scaled(wholes[:1], scalings["tree"])
    for tree, whole in zip(trees, [*best, *rescored(wholes[1:], wholes[:1], best)], strict=True):
        own = numpy.array(tree.scores[len(tree) + 1 :], float)
        has_gap = [node.is_discontinuous for node in tree.constituents()]
        own = numpy.where(has_gap, scaled(own, scalings["gapped"]), scaled(own, scalings["phrase"]))
        yield tree._with(scores=(*[None] * len(tree), float(whole), *own.tolist()))
