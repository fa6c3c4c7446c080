"""Beam search for the orders that both action graphs together like best.

An order implies one choice for each word and direction, so its score is the sum of theirs. The
search lays down runs of words that stay together. A hypothesis pays for the words that it has
placed, by how far each falls short of that word's best choice.
"""

import cython
import numpy

from .. import edge_scores

Int = cython.typedef(cython.Py_ssize_t)
Ints = cython.typedef(cython.longlong[:])
Table = cython.typedef(cython.longlong[:, :])
Scores = cython.typedef(cython.float[:, :, :, ::1])

FORWARD = cython.declare(Int, edge_scores.FORWARD)
BACKWARD = cython.declare(Int, edge_scores.BACKWARD)
MOVE = cython.declare(Int, edge_scores.MOVE_KIND)
SPAN = cython.declare(Int, edge_scores.SPAN_KIND)
# Most sentences' best order costs less. A search that counts on it is quick, and is redone if not.
USUAL_COST = cython.declare(cython.double, 2)


def search_orders(
    scores: cython.float[:, :, :, :, ::1],
    sizes: Ints,
    given: Table,
    count: Int,
    margin: float,
    beam_size: Int,
) -> tuple:
    """The fields of `Orders`. A sentence's row of `given` is its order, or starts with -1."""
    bounds: Ints = numpy.zeros(len(sizes) + 1, numpy.int64)
    words: Table = numpy.zeros((count * len(sizes), given.shape[1]), numpy.int64)
    shortfalls: cython.double[:] = numpy.zeros(count * len(sizes))
    search: _Search = _Search(given.shape[1], beam_size)
    end: Int = 0
    with cython.nogil:
        for number in range(len(sizes)):
            length = sizes[number]
            is_free: cython.bint = given[number, 0] < 0
            if is_free and _may_move(scores[number], length, margin):
                enough = search.set_costs(scores[number], length) + margin + 1e-3
                bound = min(enough, margin + USUAL_COST)
                least = search.fill_beams(length, bound)
                if least + margin >= bound and bound < enough:
                    bound = enough
                    least = search.fill_beams(length, bound)
                while end < bounds[number] + count:
                    slot = search.extreme_slot(length, -1)
                    total = search.totals[length, slot]
                    if total >= bound or total > least + margin:
                        break
                    search.read(length, slot, words[end])
                    shortfalls[end], search.totals[length, slot] = least - total, bound
                    end += 1
            if end == bounds[number]:
                for place in range(length):
                    words[end, place] = place if is_free else given[number, place]
                end += 1
            bounds[number + 1] = end
    lengths = numpy.repeat(sizes, numpy.diff(bounds))
    return numpy.asarray(bounds), lengths, numpy.asarray(words)[:end], numpy.array(shortfalls)[:end]


@cython.cfunc
@cython.nogil
def _may_move(scores: Scores, length: Int, margin: float) -> cython.bint:
    """Whether any word's edge comes within the margin of its having none."""
    for way in range(2):
        for word in range(length):
            least = scores[way, word, word, MOVE] - margin
            for head in range(length + 1):
                if head != word and scores[way, word, head, MOVE] >= least:
                    return True
                if scores[way, word, head, SPAN] >= least:
                    return True
    return False


@cython.final
@cython.cclass
class _Search:
    """Hypotheses stand in beams by their number of placed words. Each has a slot in its beam.

    Without `exceptval`, each call of a method would take the GIL to look for an exception.
    """

    costs: Scores
    least_owed: cython.double[::1]
    # For each hypothesis its cost; and its last run's first and last word, whether that run owes
    # an edge, and the slot of the hypothesis that it grew from.
    totals: cython.double[:, ::1]
    runs: cython.longlong[:, :, ::1]
    worst_slots: Ints
    order: Ints
    is_placed: cython.uchar[::1]

    def __init__(self, longest: Int, beam_size: Int) -> None:
        self.costs = numpy.empty((2, longest, longest + 1, 2), numpy.float32)
        self.least_owed = numpy.empty(longest)
        self.totals = numpy.empty((longest + 1, beam_size))
        self.runs = numpy.zeros((longest + 1, beam_size, 4), numpy.int64)
        self.worst_slots = numpy.empty(longest + 1, numpy.int64)
        self.order = numpy.empty(longest, numpy.int64)
        self.is_placed = numpy.empty(longest, numpy.uint8)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=True)
    def set_costs(self, scores: Scores, length: Int) -> float:
        """Return the cost of leaving the words as they stand."""
        total: float = 0
        for word in range(length):
            for way in range(2):
                best: cython.float = scores[way, word, word, MOVE]
                for head in range(length + 1):
                    best = max(best, scores[way, word, head, MOVE], scores[way, word, head, SPAN])
                for head in range(length + 1):
                    for kind in range(2):
                        cost: cython.float = best - scores[way, word, head, kind]
                        # Costs must be comparable, even if a score is not a number.
                        self.costs[way, word, head, kind] = cost if 0 <= cost < 1e9 else 1e9
            total += self.costs[FORWARD, word, word, MOVE] + self.costs[BACKWARD, word, word, MOVE]
            # A run that falls behind owes a MOVE-R edge from whatever comes next: at least this.
            owed: float = 1e9
            for head in range(length + 1):
                if head != word:
                    owed = min(owed, self.costs[BACKWARD, word, head, MOVE])
            self.least_owed[word] = owed
        return total

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=True)
    def fill_beams(self, length: Int, bound: float) -> float:
        """With hypotheses that cost less than `bound`. Return the best order's cost, or `bound`."""
        self.totals[: length + 1, :] = bound
        self.worst_slots[:] = 0
        self.totals[0, 0], self.runs[0, 0, 1] = 0, -2
        for placed in range(length):
            for slot in range(self.totals.shape[1]):
                if self.totals[placed, slot] < bound:
                    self.extend(placed, slot, length, bound)
        return self.totals[length, self.extreme_slot(length, -1)]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def extend(self, count: Int, slot: Int, length: Int, bound: float) -> Int:
        """Offer the beams this hypothesis with each run that can follow it."""
        forward, backward = self.costs[FORWARD], self.costs[BACKWARD]
        lowest_free: Int = 0
        highest_placed: Int = -1
        self.read(count, slot, self.order)
        self.is_placed[:] = 0
        for place in range(count):
            self.is_placed[self.order[place]] = 1
            highest_placed = max(highest_placed, self.order[place])
        while self.is_placed[lowest_free]:
            lowest_free += 1
        previous, owes = self.runs[count, slot, 1], self.runs[count, slot, 2]
        for first in range(lowest_free, length if count else 1):
            if self.is_placed[first] or first == previous + 1:
                continue
            overtakes: cython.bint = first > lowest_free
            falls_behind: cython.bint = first < highest_placed
            inner: float = self.totals[count, slot]
            if owes:
                inner += backward[previous, first, MOVE] - self.least_owed[previous]
            inner += forward[first, previous if overtakes else first, MOVE]
            for last in range(first, length):
                if self.is_placed[last] or inner >= bound:
                    break
                size: Int = count + last - first + 1
                total: float = inner
                if last > first:
                    total += forward[last, first, SPAN] if overtakes else forward[last, last, MOVE]
                    if falls_behind:
                        total += backward[first, last, SPAN]
                    else:
                        total += backward[first, first, MOVE]
                    inner += forward[last, last, MOVE] + backward[last, last, MOVE]
                if not falls_behind:
                    total += backward[last, last, MOVE]
                elif size == length:
                    total += backward[last, length, MOVE]
                else:
                    total += self.least_owed[last]
                worst = self.worst_slots[size]
                if total < self.totals[size, worst]:
                    self.totals[size, worst] = total
                    self.runs[size, worst, 0], self.runs[size, worst, 1] = first, last
                    self.runs[size, worst, 2], self.runs[size, worst, 3] = falls_behind, slot
                    self.worst_slots[size] = self.extreme_slot(size, 1)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def extreme_slot(self, count: Int, sign: Int) -> Int:
        """The first slot with the highest cost in a beam, or with the lowest if `sign` is -1."""
        found: Int = 0
        for slot in range(self.totals.shape[1]):
            if sign * self.totals[count, slot] > sign * self.totals[count, found]:
                found = slot
        return found

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def read(self, count: Int, slot: Int, words: Ints) -> Int:
        """Write out the words of a hypothesis, in its order."""
        while count > 0:
            first, last = self.runs[count, slot, 0], self.runs[count, slot, 1]
            slot = self.runs[count, slot, 3]
            for word in range(last, first - 1, -1):
                count -= 1
                words[count] = word
        return 0
