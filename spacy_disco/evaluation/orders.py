"""The measures of reordering of Sun et al., as docs/evaluation.md defines them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ..reordering import Edge, action_graph
from ..reordering.permuting import invert
from ..transforms import move_punctuation, pair_marks
from ..trees import Tree
from .counts import Counts, percent


@dataclass
class OrderScores:
    sentences: int = 0
    exact_sentences: int = 0
    words: int = 0
    squared_deviation: int = 0
    common_shares: float = 0.0
    relocated: Counts = field(default_factory=Counts)
    edges: Counts = field(default_factory=Counts)

    def add(
        self, gold: Sequence[int], predicted: Sequence[int], edges: Iterable[Edge] | None = None
    ) -> None:
        """`edges` is the predicted graph, if it isn't just the one that the order implies."""
        wanted, found = invert(gold), invert(predicted)
        self.sentences += 1
        self.exact_sentences += wanted == found
        self.words += len(gold)
        self.squared_deviation += sum((a - b) ** 2 for a, b in zip(wanted, found, strict=True))
        self.common_shares += _longest_common_run(predicted, wanted) / len(gold)
        self.relocated.add(_relocated(wanted), _relocated(found))
        graph = action_graph(predicted) if edges is None else edges
        self.edges.add({edge[:3] for edge in action_graph(gold)}, {edge[:3] for edge in graph})

    def to_dict(self) -> dict[str, float | None]:
        """All in percent, except `lsd`."""
        return {
            "edge_recall": self.edges.recall,
            "edge_precision": self.edges.precision,
            "edge_f1": self.edges.f1,
            "relocated_recall": self.relocated.recall,
            "relocated_precision": self.relocated.precision,
            "relocated_f1": self.relocated.f1,
            "relocated_gold": percent(self.relocated.gold, self.words),
            "relocated_predicted": percent(self.relocated.predicted, self.words),
            "exact_order": percent(self.exact_sentences, self.sentences),
            "lcs": 100 * self.common_shares / self.sentences if self.sentences else None,
            "lsd": self.squared_deviation / self.words if self.words else None,
        }


def gold_order(tree: Tree) -> tuple[int, ...]:
    """The order that a model is taught for this tree."""
    return pair_marks(move_punctuation(tree)).canonical_order


def _relocated(positions: Sequence[int]) -> set[int]:
    return {word for word, position in enumerate(positions) if word != position}


def _longest_common_run(order: Sequence[int], gold_positions: Sequence[int]) -> int:
    longest = run = 0
    for place, word in enumerate(order):
        follows = place > 0 and gold_positions[word] == gold_positions[order[place - 1]] + 1
        run = run + 1 if follows else 1
        longest = max(longest, run)
    return longest
