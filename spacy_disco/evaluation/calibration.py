"""Whether scores are the probabilities that they claim to be."""

from dataclasses import dataclass, field
from typing import NamedTuple

BINS = 10


class Bin(NamedTuple):
    """The scores from `low` up to `high`: their number, their mean, and the share that is right."""

    low: float
    high: float
    size: int
    mean_score: float | None
    accuracy: float | None


@dataclass
class Calibration:
    """Scores in ten bins of equal width. All figures are fractions, as the scores are."""

    sizes: list[int] = field(default_factory=lambda: [0] * BINS)
    score_sums: list[float] = field(default_factory=lambda: [0.0] * BINS)
    correct: list[int] = field(default_factory=lambda: [0] * BINS)

    def add(self, score: float, is_correct: bool) -> None:
        number = min(int(score * BINS), BINS - 1)
        self.sizes[number] += 1
        self.score_sums[number] += score
        self.correct[number] += is_correct

    @property
    def error(self) -> float | None:
        """The expected calibration error: between mean score and accuracy, weighted by bin size."""
        distances = (abs(a - b) for a, b in zip(self.score_sums, self.correct, strict=True))
        return sum(distances) / sum(self.sizes) if any(self.sizes) else None

    @property
    def bins(self) -> list[Bin]:
        return [
            Bin(
                number / BINS,
                (number + 1) / BINS,
                size,
                self.score_sums[number] / size if size else None,
                self.correct[number] / size if size else None,
            )
            for number, size in enumerate(self.sizes)
        ]
