"""The default system's decoder: orders, the phrases of each, and the best trees over them all."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy

from ...errors import ModelError
from ...reordering import action_graph
from ...transforms import pair_marks
from ...trees import Tree
from ..kernels.ragged import owners_of
from .analysis import MAX_CELLS, Analysis, Integers, Labels, Sentence, TagScores
from .calibration import Scalings, calibrated
from .charts import Options, SpanScores, likely_options
from .columns import Columns, Symbols
from .forest import with_alternatives
from .grammar import SIBLINGS, Grammar
from .order_search import Orders
from .orders import OrderDecoder, OrderScores
from .pooling import Forest, Parses, best_parses, pool

_FLOOR_FOR_ALTERNATIVES = -20.0


class TreeScores(OrderScores, TagScores, Protocol):
    def spans(self, sentences: Integers, orders: Integers) -> SpanScores:
        """Of these sentences of the batch, each with its words in an order. Orders are padded."""


@dataclass(frozen=True)
class TreeDecoder:
    """Finds the best `orders` orders, and parses each as a continuous sentence."""

    labels: Labels
    reorder: OrderDecoder
    orders: int
    gap_cost: float = 0.0
    floor: float = -7.0
    """The log-odds under which a phrase is left out of the best tree's chart."""

    def __post_init__(self) -> None:
        if self.orders < 1:
            raise ModelError(f"orders must be at least 1, not {self.orders}")

    def __call__(
        self, scores: TreeScores, sentences: Sequence[Sentence], scalings: Scalings | None = None
    ) -> list[Analysis]:
        orders, carried_out = self.reorder.candidates(scores, sentences, self.orders)
        counts = [1 + sentence.alternatives for sentence in sentences]
        tags = scores.tags().argmax(axis=2)
        if max(counts) == 1:
            forest = pool(orders, _options(scores, orders, self.floor), self.gap_cost)
            parses = self._best(forest, tags)
        else:
            options = _options(scores, orders, _FLOOR_FOR_ALTERNATIVES)
            likely = (options.gains > self.floor).nonzero()[0]
            narrow, wide = (pool(orders, o, self.gap_cost) for o in (options.take(likely), options))
            found = self._best(narrow, tags)
            forest, parses = with_alternatives(narrow, found, wide, likely, counts)
        columns = Columns.of(forest, parses, tags, self._symbols)
        columns = calibrated(self._completed(scores, columns), scalings)
        trees = columns.trees([sentence.words for sentence in sentences], self._symbols)

        bounds = columns.sentences.searchsorted(numpy.arange(len(sentences) + 1)).tolist()
        analyses = []
        for number, padded in enumerate(orders.words[parses.orders[bounds[:-1]]].tolist()):
            own = trees[bounds[number] : bounds[number + 1]]
            best, *others = _paired(own)
            order, edges = padded[: len(best)], carried_out[number]
            if best is not own[0] and list(best.canonical_order) != order:
                order, edges = list(best.canonical_order), None
            edges = action_graph(order) if edges is None else edges
            analyses.append(Analysis(order, edges, best, others))
        return analyses

    def _best(self, forest: Forest, tags: Integers) -> Parses:
        grammar = self._grammar
        return best_parses(forest, grammar.best_trees(forest, tags) if grammar else None)

    def _completed(self, scores: TreeScores, trees: Columns) -> Columns:
        """With whatever else is predicted of trees whose phrases are chosen."""
        return trees

    @cached_property
    def _grammar(self) -> Grammar | None:
        return Grammar(self.labels) if self.labels.get(SIBLINGS) else None

    @cached_property
    def _symbols(self) -> Symbols:
        return Symbols(self.labels)


def _paired(trees: Sequence[Tree]) -> list[Tree]:
    """Trees that differ only in where a bracket or a quotation mark hangs become one."""
    paired = list(map(pair_marks, trees))
    return paired if len(paired) == 1 else list(dict.fromkeys(paired))


def _options(scores: TreeScores, orders: Orders, floor: float) -> Options:
    """The phrases of each order, from parts that are about as large as a batch may be."""
    count, longest = len(orders.bounds) - 1, orders.words.shape[1]
    sentences = owners_of(orders.bounds)
    size = max(2 * count, MAX_CELLS // longest**2)
    parts = []
    for start in range(0, len(sentences), size):
        part = slice(start, start + size)
        lengths = orders.lengths[part]
        spans = scores.spans(sentences[part], orders.words[part, : lengths.max()])
        parts.append(likely_options(spans, lengths, floor))
    return Options.joined(parts)
