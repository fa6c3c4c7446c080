"""Whether one system is better than another: a paired bootstrap over sentences."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy

from ..errors import DiscoError
from .corpus import Trees, as_trees, evaluate
from .scores import Scores

SAMPLES = 10_000


@dataclass(frozen=True)
class Difference:
    """Two systems' scores in percent, the first minus the second, and its 95% interval."""

    first: float
    second: float
    difference: float
    low: float
    high: float


@dataclass(frozen=True)
class Bootstrap:
    """A difference is `None` where the gold trees have no such bracket."""

    f1: Difference | None
    disco_f1: Difference | None
    samples: int
    seed: int

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def paired_bootstrap(
    gold: Trees,
    first: Trees,
    second: Trees,
    *,
    samples: int = SAMPLES,
    seed: int = 0,
    max_length: int | None = None,
) -> Bootstrap:
    """How much better the first predictions are than the second. Arguments are as in `evaluate`."""
    gold = list(as_trees(gold))
    scores = [evaluate(gold, predicted, max_length=max_length) for predicted in (first, second)]
    return compare_scores(*scores, samples=samples, seed=seed)


def compare_scores(
    first: Scores, second: Scores, *, samples: int = SAMPLES, seed: int = 0
) -> Bootstrap:
    """The same from the scores of two systems on the same sentences, in the same order."""
    if first.sentences != second.sentences:
        raise DiscoError(
            f"one system was scored on {first.sentences} sentences, "
            f"and the other on {second.sentences}"
        )
    if samples < 1 or seed < 0:
        raise DiscoError("the bootstrap needs at least one sample, and a seed of 0 or more")
    size = first.sentences
    if not size:
        return Bootstrap(None, None, samples, seed)
    counts = numpy.hstack(
        [numpy.reshape(scores.sentence_counts, (size, -1)) for scores in (first, second)]
    ).astype(float)
    generator = numpy.random.default_rng(seed)
    sums = [
        numpy.bincount(generator.integers(size, size=size), minlength=size) @ counts
        for _ in range(samples)
    ]
    every, disco = numpy.reshape(sums, (samples, 2, 2, 3)).transpose(2, 0, 1, 3)
    return Bootstrap(
        _difference(first.f1, second.f1, every),
        _difference(first.disco_f1, second.disco_f1, disco),
        samples,
        seed,
    )


def _difference(
    first: float | None, second: float | None, sums: numpy.ndarray
) -> Difference | None:
    """`sums` is (samples, 2 systems, 3): the gold, predicted and correct brackets."""
    sums = sums[sums[:, :, 0].all(axis=1)]  # A sample with no gold bracket has no F1.
    if first is None or second is None or not len(sums):
        return None
    f1 = 200 * sums[:, :, 2] / (sums[:, :, 0] + sums[:, :, 1])
    low, high = numpy.percentile(f1[:, 0] - f1[:, 1], [2.5, 97.5])
    return Difference(first, second, first - second, float(low), float(high))
