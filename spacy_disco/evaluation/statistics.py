"""What a treebank holds."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..reordering import MOVE_L, MOVE_R, SPAN, Edge, action_graph
from ..transforms import move_punctuation, remove_punctuation
from ..trees import Tree

_ACTION_COUNTS = (
    f"forward {MOVE_L}",
    f"forward {SPAN}",
    f"backward {MOVE_R}",
    f"backward {SPAN}",
    "siblings",
    "co-parents",
    "grandparents",
)


@dataclass
class Statistics:
    """Gaps are counted without punctuation, and actions after the punctuation move."""

    sentences: int = 0
    tokens: int = 0
    longest_sentence: int = 0
    phrases: int = 0
    secondary_edges: int = 0
    sentences_with_gaps: int = 0
    reordered_sentences: int = 0
    gap_degrees: Counter[int] = field(default_factory=Counter)
    """The number of phrases with each number of gaps."""
    labels: Counter[str] = field(default_factory=Counter)
    labels_with_gaps: Counter[str] = field(default_factory=Counter)
    tags: Counter[str] = field(default_factory=Counter)
    actions: Counter[str] = field(default_factory=Counter)

    def add(self, tree: Tree) -> None:
        self.sentences += 1
        self.tokens += len(tree)
        self.longest_sentence = max(self.longest_sentence, len(tree))
        self.phrases += len(tree.phrase_numbers)
        self.secondary_edges += len(tree.secondary_edges)
        self.labels.update(tree.labels[len(tree) + 1 :])
        self.tags.update(tree.tags)
        gaps = [
            (node.label, len(node.blocks) - 1) for node in remove_punctuation(tree).constituents()
        ]
        self.gap_degrees.update(degree for _, degree in gaps)
        self.labels_with_gaps.update(label for label, degree in gaps if degree)
        self.sentences_with_gaps += any(degree for _, degree in gaps)
        edges = action_graph(move_punctuation(tree).canonical_order)
        self.reordered_sentences += bool(edges)
        self.actions.update(_action_counts(edges))

    def to_dict(self) -> dict[str, Any]:
        return {
            **vars(self),
            "gap_degrees": dict(sorted(self.gap_degrees.items())),
            "labels": dict(self.labels.most_common()),
            "labels_with_gaps": dict(self.labels_with_gaps.most_common()),
            "tags": dict(self.tags.most_common()),
            "actions": {name: self.actions[name] for name in _ACTION_COUNTS},
        }


def describe(trees: Iterable[Tree]) -> Statistics:
    statistics = Statistics()
    for tree in trees:
        statistics.add(tree)
    return statistics


def _action_counts(edges: Sequence[Edge]) -> Counter[str]:
    """The rows of table 6 in Sun et al. The last three count pairs of edges."""
    counts = Counter(f"{'forward' if e.is_forward else 'backward'} {e.label}" for e in edges)
    pairs = {(edge.head, edge.dependent) for edge in edges}
    outgoing = Counter(head for head, _ in pairs)
    incoming = Counter(dependent for _, dependent in pairs)
    counts["siblings"] = sum(count * (count - 1) // 2 for count in outgoing.values())
    counts["co-parents"] = sum(count * (count - 1) // 2 for count in incoming.values())
    counts["grandparents"] = sum(count * outgoing[word] for word, count in incoming.items())
    return counts
