"""The default system: tags, action graphs and spans, all from one pass of the encoder."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from torch import Tensor

from ..analysis import Analysis, Labels, Sentence
from ..chart.spans import spans_to_tree
from ..trees import Tree
from .actions import ActionScorer
from .head import Head, chains_of, lengths_of
from .layers import Context
from .spans import SpanScorer
from .tagger import Tagger


class Reorderer(Head):
    """Finds the order alone. Its weights are a part of a `ReorderingParser`'s."""

    builds_trees = False

    def __init__(
        self,
        input_width: int,
        labels: Labels,
        *,
        width: int,
        depth: int,
        action_width: int,
        dropout: float,
        rearrangement: str,
        chains: bool,
    ) -> None:
        super().__init__()
        self.context = Context(input_width, width, depth, dropout)
        self.actions = ActionScorer(width, action_width, dropout, rearrangement, chains)

    def loss(self, vectors: Tensor, trees: Sequence[Tree]) -> Tensor:
        states, lengths = self._states(vectors, trees)
        return self.actions.loss(states, lengths, [tree.canonical_order for tree in trees])

    def decode(self, vectors: Tensor, sentences: Sequence[Sentence]) -> list[Analysis]:
        states, lengths = self._states(vectors, sentences)
        return self.actions.decode(states, lengths, sentences)

    def _states(
        self, vectors: Tensor, sentences: Sequence[Tree | Sentence]
    ) -> tuple[Tensor, Tensor]:
        lengths = lengths_of(sentences, vectors.device)
        return self.context(vectors, lengths), lengths


class ReorderingParser(Reorderer):
    """Finds the order, permutes the vectors, and parses them as a continuous sentence."""

    builds_trees = True

    def __init__(
        self,
        input_width: int,
        labels: Labels,
        *,
        width: int,
        span_width: int,
        dropout: float,
        **reorderer: Any,
    ) -> None:
        super().__init__(input_width, labels, width=width, dropout=dropout, **reorderer)
        self.tagger = Tagger(width, labels)
        self.spans = SpanScorer(width, span_width, dropout, chains_of(labels))

    def loss(self, vectors: Tensor, trees: Sequence[Tree]) -> Tensor:
        states, lengths = self._states(vectors, trees)
        return (
            self.tagger.loss(states, trees)
            + self.actions.loss(states, lengths, [tree.canonical_order for tree in trees])
            + self.spans.loss(states, lengths, trees)
        )

    def decode(self, vectors: Tensor, sentences: Sequence[Sentence]) -> list[Analysis]:
        states, lengths = self._states(vectors, sentences)
        analyses = self.actions.decode(states, lengths, sentences)
        all_tags = self.tagger.decode(states, sentences)
        all_spans = self.spans.decode(states, lengths, [analysis.order for analysis in analyses])
        return [
            replace(analysis, tree=spans_to_tree(sentence.words, tags, analysis.order, spans))
            for sentence, analysis, tags, spans in zip(
                sentences, analyses, all_tags, all_spans, strict=True
            )
        ]
