"""The default system's decoder: orders, the phrases of each, and the best trees over them all."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from ..errors import ModelError
from ..reordering import action_graph
from ..trees import Tree
from ..trees.spans import Chain, spans_to_tree
from .analysis import MAX_CELLS, Analysis, Labels, Sentence, TagScores, best_tags, chains_of
from .charts import SpanScores, likely_options
from .forest import Candidate, Parse, best_parses
from .orders import OrderDecoder, OrderScores, ScoredOrder

_FLOOR = -7.0
"""The log-odds under which a phrase is left out of the chart."""
_FLOOR_FOR_ALTERNATIVES = -20.0


class TreeScores(OrderScores, TagScores, Protocol):
    def spans(self, sentences: Sequence[int], orders: Sequence[Sequence[int]]) -> SpanScores:
        """Of these sentences of the batch, each with its words in an order."""


@dataclass(frozen=True)
class TreeDecoder:
    """Finds the best `orders` orders, and parses each as a continuous sentence."""

    labels: Labels
    reorder: OrderDecoder
    orders: int
    gap_cost: float = 0.0

    def __post_init__(self) -> None:
        if self.orders < 1:
            raise ModelError(f"orders must be at least 1, not {self.orders}")

    def __call__(self, scores: TreeScores, sentences: Sequence[Sentence]) -> list[Analysis]:
        found = self.reorder.candidates(scores, sentences, self.orders)
        is_wide = any(sentence.alternatives for sentence in sentences)
        forests = _forests(scores, found, _FLOOR_FOR_ALTERNATIVES if is_wide else _FLOOR)
        chains = chains_of(self.labels)
        analyses = []
        for sentence, tags, orders, forest in zip(
            sentences, best_tags(scores, sentences, self.labels), found, forests, strict=True
        ):
            parses = best_parses(forest, 1 + sentence.alternatives, self.gap_cost)
            best, *others = (_tree(sentence.words, tags, parse, chains) for parse in parses)
            order, edges = parses[0].order, orders[0].edges
            edges = action_graph(order) if edges is None else edges
            analyses.append(Analysis(order, edges, best, others))
        return analyses


def _forests(
    scores: TreeScores, found: list[list[ScoredOrder]], floor: float
) -> list[list[Candidate]]:
    """The phrases of each order, from parts that are no larger than a batch may be."""
    pairs = [(number, order) for number, orders in enumerate(found) for order in orders]
    longest = max(len(orders[0].order) for orders in found)
    size = max(len(found), MAX_CELLS // longest**2)
    forests: list[list[Candidate]] = [[] for _ in found]
    for start in range(0, len(pairs), size):
        part = pairs[start : start + size]
        orders = [scored.order for _, scored in part]
        spans = scores.spans([number for number, _ in part], orders)
        options = likely_options(spans, list(map(len, orders)), floor)
        for (number, scored), phrases in zip(part, options, strict=True):
            forests[number].append(Candidate(scored.order, scored.score, phrases))
    return forests


def _tree(words: Sequence[str], tags: Sequence[str], parse: Parse, chains: list[Chain]) -> Tree:
    spans = [(span.first, span.last + 1, chains[span.label]) for span in parse.phrases]
    scores = [parse.probability, *(span.probability for span in parse.phrases)]
    return spans_to_tree(words, tags, parse.order, spans, scores)
