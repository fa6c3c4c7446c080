"""Beam search for the orders that both action graphs together like best.

An order implies one choice for each word and direction, so its score is the sum of theirs. The
search lays down runs of words that stay together. A hypothesis pays for the words that it has
placed, by how far each falls short of that word's best choice.
"""

import numpy
from numpy.typing import NDArray

from ..compiling import compiled
from .edge_scores import BACKWARD, FORWARD, MOVE_KIND, SPAN_KIND


def best_orders(
    scores: NDArray[numpy.float32], count: int, margin: float, beam_size: int = 16
) -> list[tuple[list[int], float]]:
    """Up to `count` orders that start with the first word, the best found first.

    Each comes with how far it falls short of the best, which is at most `margin`.
    `edge_scores.py` describes the scores.
    """
    # The compiled search checks no index, and relies on costs that can be compared.
    costs = numpy.nan_to_num(scores.max(axis=(2, 3), keepdims=True) - scores, posinf=1e9)
    totals, runs = _search(numpy.ascontiguousarray(costs, numpy.float32), margin, beam_size)
    length = scores.shape[1]
    ranking = sorted(zip(totals.tolist(), range(beam_size), strict=True))[:count]
    least = ranking[0][0]
    found = [
        (_words(runs, length, slot).tolist(), total - least)
        for total, slot in ranking
        if total <= least + margin < numpy.inf
    ]
    return found or [(list(range(length)), 0.0)]


@compiled
def _search(
    costs: NDArray[numpy.float32], margin: float, beam_size: int
) -> tuple[NDArray[numpy.float64], NDArray[numpy.int64]]:
    """The costs of the whole orders in the last beam, and the runs of all hypotheses."""
    forward, backward = costs[FORWARD], costs[BACKWARD]
    length = len(forward)
    # A run that falls behind owes a MOVE-R edge from whatever comes next: at least this much.
    least_owed = numpy.full(length, numpy.inf)
    bound = margin + 1e-3  # No order of interest costs this much more than moving nothing.
    for word in range(length):
        bound += forward[word, word, MOVE_KIND] + backward[word, word, MOVE_KIND]
        for head in range(length + 1):
            if head != word:
                least_owed[word] = min(least_owed[word], backward[word, head, MOVE_KIND])

    # Hypotheses stand in beams by the number of words placed. Each keeps its last run, whether
    # that run owes an edge, and the slot of the hypothesis that it grew from.
    totals = numpy.full((length + 1, beam_size), bound)
    runs = numpy.zeros((length + 1, beam_size, 4), numpy.int64)
    worst = numpy.zeros(length + 1, numpy.int64)
    totals[0, 0] = 0.0
    runs[0, 0, 1] = -2
    placed = numpy.zeros(length, numpy.bool_)
    for count in range(length):
        for slot in range(beam_size):
            if totals[count, slot] >= bound:
                continue
            placed[:] = False
            for word in _words(runs, count, slot):
                placed[word] = True
            lowest_free = numpy.argmin(placed)
            highest_placed = length - 1 - numpy.argmax(placed[::-1]) if count else -1
            previous, owes = runs[count, slot, 1], runs[count, slot, 2]
            for first in range(lowest_free, length if count else 1):
                if placed[first] or first == previous + 1:
                    continue
                overtakes, falls_behind = first > lowest_free, first < highest_placed
                inner = totals[count, slot]
                if owes:
                    inner += backward[previous, first, MOVE_KIND] - least_owed[previous]
                inner += forward[first, previous if overtakes else first, MOVE_KIND]
                for last in range(first, length):
                    if placed[last] or inner >= bound:
                        break
                    size = count + last - first + 1
                    total = inner
                    if last > first:
                        total += (
                            forward[last, first, SPAN_KIND]
                            if overtakes
                            else forward[last, last, MOVE_KIND]
                        )
                        total += (
                            backward[first, last, SPAN_KIND]
                            if falls_behind
                            else backward[first, first, MOVE_KIND]
                        )
                        inner += forward[last, last, MOVE_KIND] + backward[last, last, MOVE_KIND]
                    if not falls_behind:
                        total += backward[last, last, MOVE_KIND]
                    elif size == length:
                        total += backward[last, length, MOVE_KIND]
                    else:
                        total += least_owed[last]
                    if total < totals[size, worst[size]]:
                        totals[size, worst[size]] = total
                        runs[size, worst[size]] = (first, last, numpy.int64(falls_behind), slot)
                        worst[size] = numpy.argmax(totals[size])
    return numpy.where(totals[length] < bound, totals[length], numpy.inf), runs


@compiled
def _words(runs: NDArray[numpy.int64], count: int, slot: int) -> NDArray[numpy.int64]:
    """The words of a hypothesis, in its order."""
    words = numpy.empty(count, numpy.int64)
    while count > 0:
        first, last, _, slot = runs[count, slot]
        for word in range(last, first - 1, -1):
            count -= 1
            words[count] = word
    return words
