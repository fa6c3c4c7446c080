"""Recall, precision and F1, in percent. They are `None` where there is nothing to count."""

from collections import Counter
from collections.abc import Set
from dataclasses import dataclass
from typing import Any


def percent(part: int, whole: int) -> float | None:
    return 100 * part / whole if whole else None


@dataclass
class Counts:
    """Things in the gold data, in the prediction, and in both."""

    gold: int = 0
    predicted: int = 0
    correct: int = 0

    def add(self, gold: Set[object], predicted: Set[object]) -> None:
        self.add_sizes(len(gold), len(predicted), len(gold & predicted))

    def add_multisets(self, gold: Counter[Any], predicted: Counter[Any]) -> None:
        self.add_sizes(gold.total(), predicted.total(), (gold & predicted).total())

    def add_sizes(self, gold: int, predicted: int, correct: int) -> None:
        self.gold += gold
        self.predicted += predicted
        self.correct += correct

    @property
    def recall(self) -> float | None:
        return percent(self.correct, self.gold)

    @property
    def precision(self) -> float | None:
        return percent(self.correct, self.predicted)

    @property
    def f1(self) -> float | None:
        return percent(2 * self.correct, self.gold + self.predicted) if self.gold else None
