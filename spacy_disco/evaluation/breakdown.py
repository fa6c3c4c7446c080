"""Where the errors are: by label, by the sentence's length and kind, by gaps, and by sentence."""

import heapq
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from typing import Any

from ..trees import Node, Tree
from .comparison import Comparison, Side
from .counts import Counts
from .faults import FAULTS, faults, sentence_kinds
from .functions import secondary_edges

LENGTHS = ("1-10", "11-20", "21-30", "31-40", "41+")
WORST = 10
_TABLES = "by_label", "disco_by_label", "by_length", "by_gaps", "by_kind", "secondary_by_function"


@dataclass(frozen=True)
class SentenceErrors:
    id: str
    """The gold tree's id, or else its number among the sentences, from 1."""
    gold: Tree
    predicted: Tree
    counts: Counts
    missing: list[Node]
    """The gold phrases that the prediction lacks."""
    extra: list[Node]
    """The predicted phrases that the gold tree lacks."""

    def to_dict(self) -> dict[str, Any]:
        def described(nodes: list[Node]) -> list[dict[str, Any]]:
            return [
                {"label": n.label, "text": " ".join(n.words), "blocks": n.blocks} for n in nodes
            ]

        return {
            "id": self.id,
            "text": " ".join(self.gold.words),
            "f1": self.counts.f1,
            "missing": described(self.missing),
            "extra": described(self.extra),
            "gold": str(self.gold),
            "predicted": str(self.predicted),
        }


class Breakdown:
    """Bracket counts for each kind, and the `worst` sentences by their number of errors."""

    def __init__(self, worst: int = WORST) -> None:
        self._labels: defaultdict[str, Counts] = defaultdict(Counts)
        self._disco_labels: defaultdict[str, Counts] = defaultdict(Counts)
        self._lengths: defaultdict[int, Counts] = defaultdict(Counts)
        self._gaps: defaultdict[int, Counts] = defaultdict(Counts)
        self._kinds: defaultdict[str, Counts] = defaultdict(Counts)
        self._secondary: defaultdict[str, Counts] = defaultdict(Counts)
        self._faults: tuple[Counter[str], Counter[str]] = Counter(), Counter()
        self._worst: list[tuple[int, int, Comparison]] = []
        self._kept = worst

    def add(self, comparison: Comparison, number: int) -> None:
        """`number` is the sentence's, and no two have the same."""
        gold, predicted, correct, _ = comparison
        length = min(max(len(gold.tree) - 1, 0) // 10, len(LENGTHS) - 1)
        for bracket in gold.brackets.keys() | predicted.brackets.keys():
            gaps = bracket.words.gaps
            kinds = [self._labels[bracket.label], self._lengths[length], self._gaps[gaps]]
            if gaps:
                kinds.append(self._disco_labels[bracket.label])
            for counts in kinds:
                counts.gold += gold.brackets[bracket]
                counts.predicted += predicted.brackets[bracket]
                counts.correct += correct[bracket]
        for kind in sentence_kinds(gold.tree):
            self._kinds[kind].add_sizes(len(gold.nodes), len(predicted.nodes), correct.total())
        wanted, given = secondary_edges(gold), secondary_edges(predicted)
        for edge in wanted.keys() | given.keys():
            sizes = wanted[edge], given[edge]
            self._secondary[edge[-1] or "none"].add_sizes(*sizes, min(sizes))
        for found, side in zip(self._faults, (gold, predicted), strict=True):
            found.update(faults(side.tree))
        errors = len(gold.nodes) + len(predicted.nodes) - 2 * correct.total()
        if errors:
            heapq.heappush(self._worst, (errors, -number, comparison))
            if len(self._worst) > self._kept:
                heapq.heappop(self._worst)

    @property
    def by_label(self) -> dict[str, Counts]:
        """The most frequent gold label first."""
        return _by_frequency(self._labels)

    @property
    def disco_by_label(self) -> dict[str, Counts]:
        """The same for brackets with a gap."""
        return _by_frequency(self._disco_labels)

    @property
    def by_length(self) -> dict[str, Counts]:
        """By the gold sentence's words, counting punctuation."""
        return {LENGTHS[length]: counts for length, counts in sorted(self._lengths.items())}

    @property
    def by_gaps(self) -> dict[int, Counts]:
        return dict(sorted(self._gaps.items()))

    @property
    def by_kind(self) -> dict[str, Counts]:
        """For gold sentences that are commands or headlines, or in capitals or lower case."""
        return dict(sorted(self._kinds.items()))

    @property
    def secondary_by_function(self) -> dict[str, Counts]:
        """Secondary edges, not brackets. Those of `SBJ` or `su` are the understood subjects."""
        return _by_frequency(self._secondary)

    @property
    def faults(self) -> dict[str, dict[str, int]]:
        """How often the `gold` and the `predicted` trees have each of `faults.FAULTS`."""
        gold, predicted = self._faults
        return {name: {"gold": gold[name], "predicted": predicted[name]} for name in FAULTS}

    @property
    def worst(self) -> list[SentenceErrors]:
        """Those with the most missing and extra brackets first, and of equals the earliest."""
        return [
            SentenceErrors(
                gold.tree.id or str(-negated),
                gold.tree,
                predicted.tree,
                Counts(len(gold.nodes), len(predicted.nodes), correct.total()),
                _unmatched(gold, predicted),
                _unmatched(predicted, gold),
            )
            for _, negated, (gold, predicted, correct, _) in sorted(self._worst, reverse=True)
        ]

    def to_dict(self) -> dict[str, Any]:
        tables = {
            name: {str(kind): _figures(counts) for kind, counts in getattr(self, name).items()}
            for name in _TABLES
        }
        worst = [sentence.to_dict() for sentence in self.worst]
        return {**tables, "faults": self.faults, "worst": worst}


def _by_frequency(labels: dict[str, Counts]) -> dict[str, Counts]:
    return dict(sorted(labels.items(), key=lambda item: (-item[1].gold, item[0])))


def _unmatched(side: Side, other: Side) -> list[Node]:
    unused = other.brackets.copy()
    nodes = []
    for node, bracket in sorted(side.nodes.items()):
        unused[bracket] -= 1
        if unused[bracket] < 0:
            nodes.append(Node(side.tree, node))
    return nodes


def _figures(counts: Counts) -> dict[str, float | None]:
    return asdict(counts) | {name: getattr(counts, name) for name in ("recall", "precision", "f1")}
