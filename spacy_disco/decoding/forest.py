"""The likeliest trees of a sentence that was parsed in several orders.

A phrase is a set of words, whichever order it was found in. Its probability is the mean of those
that the orders give it, weighted by how likely each order is.
"""

import heapq
import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy

from .cky import best_spans

_TREE_WEIGHT = 0.5
"""What the log-odds of an order's best tree count for, beside the order's own score."""
_TEMPERATURE = 5.0
_PHRASE_BONUS = 0.4
"""F1 is highest when phrases a little under even odds are kept too."""
_LEAST = 1e-6


class Option(NamedTuple):
    """A phrase that may stand over the positions `first` to `last` of an order."""

    first: int
    last: int
    label: int
    probability: float
    gain: float
    """What it adds to a tree's score: its log-odds against no phrase."""


@dataclass(frozen=True)
class Candidate:
    order: Sequence[int]
    score: float
    options: Sequence[Option]


@dataclass(frozen=True)
class Parse:
    order: Sequence[int]
    phrases: list[Option]
    """Each comes before those inside it."""
    probability: float


def best_parses(
    candidates: Sequence[Candidate], count: int = 1, gap_cost: float = 0.0
) -> list[Parse]:
    """Up to `count` distinct trees, the likeliest first. A phrase with a gap pays `gap_cost`."""
    charts, log_total = _pool(candidates, gap_cost)
    # Lawler's method: once a best tree is taken, the others split into parts that each have one.
    # A part waits under a bound on its gain, and is solved only if it comes to the front.
    queue: list[tuple[float, int, _Part]] = []
    turns = itertools.count()

    def push(part: _Part) -> None:
        heapq.heappush(queue, (-round(part.gain, 9), next(turns), part))

    for chart in charts:
        push(_Part(chart, math.inf, [], []))
    parses: dict[frozenset[tuple[int, int]], Parse] = {}
    while queue:
        part = heapq.heappop(queue)[2]
        chart = part.chart
        if part.chosen is None:
            if (chosen := chart.best(part.required, part.banned)) is not None:
                push(part._replace(gain=chart.gain(chosen), chosen=chosen))
            continue
        phrases = [chart.options[number] for number in part.chosen]
        key = frozenset((chart.words(phrase), phrase.label) for phrase in phrases)
        probability = math.exp(min(0, part.gain - log_total))
        parses.setdefault(key, Parse(chart.order, phrases, probability))
        if len(parses) == count:
            break
        for other in _others(part, part.chosen):
            push(other)
    return list(parses.values())


class _Part(NamedTuple):
    """The trees of a chart that have some options and lack others."""

    chart: "_Chart"
    gain: float
    required: list[int]
    banned: list[int]
    chosen: list[int] | None = None
    """The best of them, once it is known. Until then, `gain` is only a bound."""


class _Chart:
    """The options over one order."""

    def __init__(self, order: Sequence[int], options: Sequence[Option]) -> None:
        self.order = order
        self.options = options
        self._prefixes = list(itertools.accumulate((1 << word for word in order), initial=0))

    def words(self, option: Option) -> int:
        """A bit for each of the option's words."""
        return self._prefixes[option.last + 1] - self._prefixes[option.first]

    def gain(self, chosen: Sequence[int]) -> float:
        return sum(self.options[number].gain for number in chosen)

    def best(self, required: Sequence[int] = (), banned: Sequence[int] = ()) -> list[int] | None:
        """The numbers of the best tree's options, or `None` if no tree has all that it must."""
        gains = numpy.array([option.gain for option in self.options])
        if required or banned:
            first, last = numpy.array([option[:2] for option in self.options]).T
            gains[list(required)] = 1
            for number in required:
                start, end = self.options[number][:2]
                clashes = (first < start) & (start <= last) & (last < end)
                clashes |= (start < first) & (first <= end) & (end < last)
                clashes |= (first == start) & (last == end)
                clashes[number] = False
                gains[clashes] = 0
            gains[list(banned)] = 0
        cells = numpy.zeros((len(self.order), len(self.order)), numpy.float32)
        numbers = {}
        for number, (option, gain) in enumerate(zip(self.options, gains.tolist(), strict=True)):
            if gain > 0 and gain > cells[option[:2]]:
                cells[option[:2]] = gain
                numbers[option[:2]] = number
        chosen = [numbers[first, last] for first, last in best_spans(cells).tolist()]
        return chosen if set(required) <= set(chosen) else None


def _pool(candidates: Sequence[Candidate], gap_cost: float) -> tuple[list[_Chart], float]:
    """Charts with the pooled probabilities, and the log of what all choices together score."""
    charts = [_Chart(candidate.order, candidate.options) for candidate in candidates]
    pooled: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for chart, weight in zip(charts, _weights(candidates, charts), strict=True):
        for option in chart.options:
            pooled[chart.words(option)][option.label] += weight * option.probability
    bonus = {words: math.exp(_PHRASE_BONUS - gap_cost * _has_gap(words)) for words in pooled}
    nothing = {words: max(1 - sum(labels.values()), _LEAST) for words, labels in pooled.items()}
    log_total = sum(math.log1p(bonus[w] * sum(pooled[w].values()) / nothing[w]) for w in pooled)

    def rescored(option: Option, words: int) -> Option:
        probability = min(pooled[words][option.label], 1.0)
        gain = math.log(max(bonus[words] * probability / nothing[words], 1e-30))
        return Option(option.first, option.last, option.label, probability, gain)

    for chart in charts:
        chart.options = [rescored(option, chart.words(option)) for option in chart.options]
    return charts, log_total


def _has_gap(words: int) -> bool:
    """Adding the lowest bit carries through the first block, and leaves any other."""
    return bool((words + (words & -words)) & words)


def _weights(candidates: Sequence[Candidate], charts: Sequence[_Chart]) -> list[float]:
    """How likely each order is, by its own score and that of the best tree over it."""
    if len(candidates) == 1:
        return [1.0]
    scores = [
        candidate.score + _TREE_WEIGHT * chart.gain(chart.best() or ())
        for candidate, chart in zip(candidates, charts, strict=True)
    ]
    weights = [math.exp((score - max(scores)) / _TEMPERATURE) for score in scores]
    return [weight / sum(weights) for weight in weights]


def _others(part: _Part, chosen: list[int]) -> Iterator[_Part]:
    """Parts that hold each of its trees but the chosen one exactly once."""
    chart, gain, required, banned, _ = part
    fixed = {*required, *banned}
    for number in chosen:
        if number not in fixed:
            yield _Part(chart, gain, required, [*banned, number])
            required = [*required, number]
    for number in sorted(set(range(len(chart.options))) - fixed - set(chosen)):
        yield _Part(chart, gain + min(0, chart.options[number].gain), [*required, number], banned)
        banned = [*banned, number]
