"""From action scores to orders."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from ..errors import check_choice
from ..reordering import MODES, Edge, action_graph, rearrange
from .analysis import Analysis, Floats, Sentence
from .edge_scores import best_edges
from .order_search import best_orders

SEARCH = "search"
_MARGIN = 7.0
"""How far an order's score may fall short of the best, if it is to be a candidate."""


class OrderScores(Protocol):
    def actions(self) -> Floats:
        """Log-probabilities as `edge_scores.py` describes them. (batch, 2, n, n + 1, 2)"""


class ScoredOrder(NamedTuple):
    order: Sequence[int]
    score: float = 0.0
    edges: Sequence[Edge] | None = None
    """The edges that were carried out, where Algorithm 1 made the order."""


@dataclass(frozen=True)
class OrderDecoder:
    """`rearrangement` is "search" for the best whole order, or a mode of Algorithm 1."""

    rearrangement: str
    chains: bool

    def __post_init__(self) -> None:
        check_choice("rearrangement", self.rearrangement, (SEARCH, *MODES))

    def __call__(self, scores: OrderScores, sentences: Sequence[Sentence]) -> list[Analysis]:
        return [
            Analysis(order, action_graph(order) if edges is None else edges)
            for ((order, _, edges),) in self.candidates(scores, sentences, 1)
        ]

    def candidates(
        self, scores: OrderScores, sentences: Sequence[Sentence], count: int
    ) -> list[list[ScoredOrder]]:
        """Up to `count` orders for each sentence. A sentence that comes with an order keeps it."""
        found = [[ScoredOrder(sentence.order or ())] for sentence in sentences]
        free = [number for number, sentence in enumerate(sentences) if sentence.order is None]
        if free:
            actions = scores.actions()
            for number in free:
                length = len(sentences[number].words)
                found[number] = self._best(actions[number, :, :length, : length + 1], count)
        return found

    def _best(self, scores: Floats, count: int) -> list[ScoredOrder]:
        if self.rearrangement == SEARCH:
            orders = best_orders(scores, count, _MARGIN if count > 1 else 0.0)
            return [ScoredOrder(order, -shortfall) for order, shortfall in orders]
        edges = best_edges(scores)
        order = rearrange(scores.shape[1], edges, self.rearrangement, self.chains)
        return [ScoredOrder(order, edges=edges)]
