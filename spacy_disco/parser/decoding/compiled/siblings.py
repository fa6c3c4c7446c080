"""The best tree when, besides each phrase's gain, each pair of neighbouring children has a cost.

An option's children are found by Viterbi's algorithm over its items: its words, and the options
inside it. Items are numbered with the words' positions first. Options are as in `cky.py`.
"""

import cython
import numpy

Int = cython.typedef(cython.Py_ssize_t)
Ints = cython.typedef(cython.longlong[:])
Table = cython.typedef(cython.longlong[:, :])
Doubles = cython.typedef(cython.double[:])
Costs = cython.typedef(cython.float[:, :, ::1])


@cython.final
@cython.cclass
class Search:
    """A symbol is the number of a label. Two neighbours cost `costs[parent, left, right]`."""

    costs: Costs
    edge: Int
    """The symbol of a first or a last child's missing neighbour."""
    symbols: Ints
    """Of each item."""
    ends: Ints
    gains: Doubles
    """Of each item, with all that is inside it."""
    starting: Ints
    """For each position, the first option that starts there or later."""
    totals: Doubles
    """For each item, the gain of the best row of children that ends with it."""
    before: Ints
    """The item before it in that row."""
    ending: Ints
    """For each position, an item that ends there. `another` leads from it to the others."""
    another: Ints
    total: cython.double
    """Of the row that was found last."""

    def __init__(self, costs: Costs, edge: Int, size: Int) -> None:
        self.costs, self.edge = costs, edge
        self.gains, self.totals = numpy.zeros((2, size))
        table = numpy.zeros((6, size), numpy.int64)
        self.symbols, self.ends, self.starting, self.before, self.ending, self.another = table

    def best_trees(
        self, lengths: Ints, tags: Table, starts: Ints, cells: Table, gains: Doubles, chains: Table
    ) -> tuple:
        """As `cky.best_trees`. `tags` has the symbols of each order's words.

        `chains` has each class's top symbol and its bottom one, and in row 0 the root's.
        """
        bounds: Ints = numpy.zeros(len(lengths) + 1, numpy.int64)
        chosen: Ints = numpy.empty(len(gains), numpy.int64)
        totals: Doubles = numpy.empty(len(lengths))
        with cython.nogil:
            for order in range(len(lengths)):
                length, start, end = lengths[order], starts[order], starts[order + 1]
                shift: Int = length - start
                self.starting[length] = end + shift
                high: Int = end
                for first in range(length - 1, -1, -1):
                    self.symbols[first], self.ends[first] = tags[order, first], first + 1
                    self.gains[first] = 0
                    low: Int = high
                    while low > start and cells[low - 1, 0] == first:
                        low -= 1
                    self.starting[first] = low + shift
                    for option in range(low, high):
                        self.symbols[option + shift] = chains[cells[option, 2], 0]
                        self.ends[option + shift] = cells[option, 1] + 1
                    for option in range(low, high):
                        self._children(chains[cells[option, 2], 1], first, cells[option, 1] + 1, 1)
                        self.gains[option + shift] = gains[option] + self.total
                    high = low
                item = self._children(chains[0, 1], 0, length, 0)
                totals[order] = self.total
                count: Int = bounds[order]
                done: Int = count
                while True:
                    while item >= 0:
                        if item >= length:
                            chosen[count], count = item - shift, count + 1
                        item = self.before[item]
                    if done == count:
                        break
                    option, done = chosen[done], done + 1
                    parent = chains[cells[option, 2], 1]
                    item = self._children(parent, cells[option, 0], cells[option, 1] + 1, 1)
                bounds[order + 1] = count
        count = bounds[len(lengths)]
        return numpy.asarray(bounds), numpy.asarray(chosen)[:count], numpy.asarray(totals)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _children(self, parent: Int, first: Int, end: Int, is_phrase: Int) -> Int:
        """The last item of the best row. No child of a phrase is a phrase of the same words."""
        for place in range(first, end + 1):
            self.ending[place] = -1
        for place in range(first, end):
            self._add(parent, place, place)
            limit = end - is_phrase if place == first else end
            for item in range(self.starting[place], self.starting[place + 1]):
                if self.ends[item] <= limit:
                    self._add(parent, place, item)
        return self._best_before(parent, end, self.edge)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _add(self, parent: Int, place: Int, item: Int) -> Int:
        self.before[item] = self._best_before(parent, place, self.symbols[item])
        self.totals[item] = self.total + self.gains[item]
        self.another[item], self.ending[self.ends[item]] = self.ending[self.ends[item]], item
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _best_before(self, parent: Int, place: Int, symbol: Int) -> Int:
        """The best left neighbour of a child that starts here, or -1 at the parent's edge."""
        best: Int = -1
        item: Int = self.ending[place]
        self.total = -self.costs[parent, self.edge, symbol]
        while item >= 0:
            total = self.totals[item] - self.costs[parent, self.symbols[item], symbol]
            if best < 0 or total > self.total:
                best, self.total = item, total
            item = self.another[item]
        return best
