"""The default system: tags, action graphs and spans, all from one pass of the encoder."""

from collections.abc import Iterable, Sequence
from typing import Any

import torch
from torch import Tensor

from ...decoding.analysis import Analysis, Labels, Sentence
from ...decoding.forest import Candidate, Parse, best_parses
from ...errors import ModelError
from ...reordering import action_graph
from ...trees import Tree
from ...trees.spans import spans_to_tree
from ..head import MAX_CELLS, Head, chains_of, lengths_of
from ..layers import Context
from .actions import ActionScorer, ScoredOrder
from .side_tasks import SideTasks, side_labels
from .spans import SpanScorer
from .tagger import Tagger

_FLOOR = -7.0
"""The log-odds under which a phrase is left out of the chart."""
_FLOOR_FOR_ALTERNATIVES = -20.0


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
        return [
            Analysis(order, action_graph(order) if edges is None else edges)
            for ((order, _, edges),) in self.actions.candidates(states, lengths, sentences, 1)
        ]

    def _states(
        self, vectors: Tensor, sentences: Sequence[Tree | Sentence]
    ) -> tuple[Tensor, Tensor]:
        lengths = lengths_of(sentences, vectors.device)
        return self.context(vectors, lengths), lengths


class ReorderingParser(Reorderer):
    """Finds the best `orders` orders, and parses the vectors in each as a continuous sentence."""

    builds_trees = True
    scores_trees = True

    def __init__(
        self,
        input_width: int,
        labels: Labels,
        *,
        width: int,
        span_width: int,
        orders: int,
        side_weight: float,
        dropout: float,
        **reorderer: Any,
    ) -> None:
        super().__init__(input_width, labels, width=width, dropout=dropout, **reorderer)
        if orders < 1:
            raise ModelError(f"orders must be at least 1, not {orders}")
        self.orders = orders
        self.tagger = Tagger(width, labels)
        self.spans = SpanScorer(width, span_width, dropout, chains_of(labels))
        self.side_tasks = SideTasks(width, dropout, labels)
        self.side_weight = side_weight

    @classmethod
    def collect_labels(cls, trees: Iterable[Tree]) -> Labels:
        trees = list(trees)
        return super().collect_labels(trees) | side_labels(trees)

    def loss(self, vectors: Tensor, trees: Sequence[Tree]) -> Tensor:
        states, lengths = self._states(vectors, trees)
        loss = (
            self.tagger.loss(states, trees)
            + self.actions.loss(states, lengths, [tree.canonical_order for tree in trees])
            + self.spans.loss(states, lengths, trees)
        )
        if not self.side_weight:
            return loss
        return loss + self.side_weight * self.side_tasks.loss(states, lengths, trees)

    def decode(self, vectors: Tensor, sentences: Sequence[Sentence]) -> list[Analysis]:
        states, lengths = self._states(vectors, sentences)
        found = self.actions.candidates(states, lengths, sentences, self.orders)
        is_wide = any(sentence.alternatives for sentence in sentences)
        forests = self._parse(
            states, lengths, found, _FLOOR_FOR_ALTERNATIVES if is_wide else _FLOOR
        )
        analyses = []
        for sentence, tags, orders, forest in zip(
            sentences, self.tagger.decode(states, sentences), found, forests, strict=True
        ):
            parses = best_parses(forest, 1 + sentence.alternatives)
            best, *others = (self._tree(sentence.words, tags, parse) for parse in parses)
            order, edges = parses[0].order, orders[0].edges
            edges = action_graph(order) if edges is None else edges
            analyses.append(Analysis(order, edges, best, others))
        return analyses

    def _parse(
        self, states: Tensor, lengths: Tensor, found: list[list[ScoredOrder]], floor: float
    ) -> list[list[Candidate]]:
        """The phrases of each order, from parts that are no larger than a batch may be."""
        pairs = [(number, order) for number, orders in enumerate(found) for order in orders]
        size = max(len(found), MAX_CELLS // states.shape[1] ** 2)
        forests: list[list[Candidate]] = [[] for _ in found]
        for start in range(0, len(pairs), size):
            part = pairs[start : start + size]
            orders = [scored.order for _, scored in part]
            rows = torch.tensor([number for number, _ in part], device=states.device)
            words = states[rows, : max(map(len, orders))]
            options = self.spans.options(words, lengths[rows], orders, floor)
            for (number, scored), phrases in zip(part, options, strict=True):
                forests[number].append(Candidate(scored.order, scored.score, phrases))
        return forests

    def _tree(self, words: Sequence[str], tags: Sequence[str], parse: Parse) -> Tree:
        chains = self.spans.chains
        spans = [(span.first, span.last + 1, chains[span.label]) for span in parse.phrases]
        scores = [parse.probability, *(span.probability for span in parse.phrases)]
        return spans_to_tree(words, tags, parse.order, spans, scores)
