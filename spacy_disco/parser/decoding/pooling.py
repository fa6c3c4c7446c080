"""The phrases of sentences that were each parsed in several orders, and the best tree of each.

A phrase is a set of words, whichever order it was found in. Its probability is the mean of those
that the orders give it, weighted by how likely each order is.
"""

from functools import cache
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from ..kernels.ragged import owners_of, ranges, starts_of
from .analysis import Doubles, Integers
from .charts import Options
from .compiled.cky import best_trees
from .order_search import Orders

_TREE_WEIGHT = 0.5
"""What the log-odds of an order's best tree count for, beside the order's own score."""
_TEMPERATURE = 5.0
_PHRASE_BONUS = 0.4
"""F1 is highest when phrases a little under even odds are kept too."""
_LEAST = 1e-6
_TIE = 1e-9
_WORD, _LABEL, _SENTENCE = range(3)


class Forest(NamedTuple):
    orders: Orders
    options: Options
    """With the pooled probabilities and gains."""
    keys: Integers
    """For each option, a hash of its sentence, its words and its label."""
    has_gap: NDArray[numpy.bool_]
    log_totals: Doubles
    """For each sentence, the log of what all choices together score."""


class Parses(NamedTuple):
    """Trees, by sentence and with the likeliest first."""

    orders: Integers
    """The number of each one's order."""
    starts: Integers
    """Where each one's phrases start, and where the last one's end."""
    phrases: Integers
    """The numbers of options. Each comes before those inside it."""
    probabilities: Doubles


def pool(orders: Orders, options: Options, gap_cost: float = 0.0) -> Forest:
    """A phrase with a gap pays `gap_cost`."""
    own_orders = owners_of(options.starts)
    sentences = owners_of(orders.bounds)[own_orders]
    of_words, has_gap = _word_sets(orders.words, own_orders, options.cells)
    of_words += _hashes(sentences, _SENTENCE)
    keys = of_words + _hashes(options.cells[:, 2], _LABEL)

    shares = _weights(orders, options)[own_orders] * options.probabilities
    with_label, (with_any, firsts) = _sums(keys, shares)[0].clip(max=1), _sums(of_words, shares)
    odds = numpy.exp(_PHRASE_BONUS - gap_cost * has_gap) / numpy.maximum(1 - with_any, _LEAST)
    gains = numpy.log(numpy.maximum(odds * with_label, 1e-30))
    of_each_set = numpy.log1p(odds * with_any)[firsts]
    log_totals = numpy.bincount(sentences[firsts], of_each_set, len(orders.bounds) - 1)
    pooled = options._replace(probabilities=with_label, gains=gains)
    return Forest(orders, pooled, keys, has_gap, log_totals.astype(float))


def best_parses(forest: Forest, trees: tuple[Integers, Integers, Doubles] | None = None) -> Parses:
    """The first of the best `trees` of each sentence's orders. By default they are CKY's."""
    bounds, options = forest.orders.bounds, forest.options
    starts, chosen, gains = trees or best_trees(
        forest.orders.lengths, options.starts, options.cells, options.gains
    )
    best = (gains >= _highest(gains, bounds) - _TIE).nonzero()[0]
    best = best[best.searchsorted(bounds[:-1])]
    counts = starts[best + 1] - starts[best]
    starts, chosen = starts_of(counts), chosen[ranges(starts[best], counts)]
    own = numpy.bincount(owners_of(starts), options.gains[chosen], len(best))
    return Parses(best, starts, chosen, numpy.exp(numpy.minimum(own - forest.log_totals, 0)))


def _weights(orders: Orders, options: Options) -> Doubles:
    """How likely each of a sentence's orders is, by its own score and that of its best tree."""
    if len(orders.lengths) == len(orders.bounds) - 1:
        return numpy.ones(len(orders.lengths))
    gains = best_trees(orders.lengths, options.starts, options.cells, options.gains)[2]
    scores, sentences = orders.scores + _TREE_WEIGHT * gains, owners_of(orders.bounds)
    weights = numpy.exp((scores - _highest(scores, orders.bounds)) / _TEMPERATURE)
    return weights / numpy.bincount(sentences, weights)[sentences]


def _highest(values: Doubles, starts: Integers) -> Doubles:
    """For each value, the highest in its group."""
    return numpy.maximum.reduceat(values, starts[:-1])[owners_of(starts)]


def _word_sets(
    words: Integers, orders: Integers, cells: Integers
) -> tuple[Integers, NDArray[numpy.bool_]]:
    """For each cell of an order, a hash of its set of words, and whether that has a gap."""
    prefixes = numpy.zeros((3, len(words), words.shape[1] + 1), numpy.int64)
    prefixes[:, :, 1:] = _hashes(words, _WORD), words, words * words
    prefixes = prefixes.cumsum(axis=2)
    firsts, ends = cells[:, 0], cells[:, 1] + 1
    hashes, sums, squares = prefixes[:, orders, ends] - prefixes[:, orders, firsts]
    # Of all sets of n integers, those without a gap have the least variance: (n² - 1) / 12.
    sizes = ends - firsts
    return hashes, 12 * (sizes * squares - sums * sums) > sizes**2 * (sizes**2 - 1)


def _hashes(numbers: Integers, kind: int) -> Integers:
    """A fixed random integer for each number, so that sums of these tell sets apart."""
    return _random_table(int(numbers.max(initial=0)).bit_length(), kind)[numbers]


@cache
def _random_table(bits: int, seed: int) -> Integers:
    return numpy.random.default_rng(seed).integers(2**63, size=2**bits)


def _sums(keys: Integers, values: Doubles) -> tuple[Doubles, Integers]:
    """For each entry the sum over all with its key, and the places where a key is first seen."""
    _, firsts, groups = numpy.unique(keys, return_index=True, return_inverse=True)
    return numpy.bincount(groups, values)[groups].astype(float), numpy.sort(firsts)
