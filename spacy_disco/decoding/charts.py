"""Between a batch's span scores and CKY.

The spans of a batch are numbered by sentence, then by first word, then by last word.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Protocol

import numpy

from .analysis import Floats, Integers
from .cky import best_spans
from .forest import Option

NO_PHRASE = 0
_OPTIONS_PER_WORD = 12


class SpanScores(Protocol):
    """Few spans can be phrases, so the labels of only those are asked for."""

    def odds(self) -> Floats:
        """For each span, its best label's log-odds against no phrase, or a bound on them."""

    def labels(self, spans: Integers) -> Floats:
        """The logits of these spans' classes, from `NO_PHRASE` on. (spans, classes)"""


def span_places(lengths: Sequence[int]) -> Integers:
    """The sentence, first word and last word of each span. (spans, 3)"""
    words = numpy.arange(max(lengths))
    is_span = (words[:, None] <= words) & (words < numpy.array(lengths)[:, None, None])
    return numpy.stack(is_span.nonzero(), axis=1)


def best_cells(scores: SpanScores, lengths: Sequence[int]) -> list[list[tuple[int, int, int, int]]]:
    """The phrases of each sentence's best tree: start, end, class, and the span's number.

    A phrase comes before those inside it.
    """
    kept = (scores.odds() > 0).nonzero()[0]
    if not len(kept):
        return [[] for _ in lengths]
    odds = _odds(scores.labels(kept))
    shape = (len(lengths), max(lengths), max(lengths))
    gains, rows = numpy.zeros(shape, numpy.float32), numpy.zeros(shape, numpy.int64)
    cells = tuple(span_places(lengths)[kept].T)
    gains[cells], rows[cells] = odds.max(axis=1), numpy.arange(len(kept))
    classes = odds.argmax(axis=1) + 1
    trees = []
    for number, length in enumerate(lengths):
        firsts, lasts = best_spans(gains[number, :length, :length].copy()).T
        chosen = rows[number, firsts, lasts]
        columns = (firsts, lasts + 1, classes[chosen], kept[chosen])
        trees.append(list(zip(*(column.tolist() for column in columns), strict=True)))
    return trees


def likely_options(scores: SpanScores, lengths: Sequence[int], floor: float) -> list[list[Option]]:
    """Each sentence's likeliest phrases among those whose log-odds are above `floor`."""
    kept = (scores.odds() > floor).nonzero()[0]
    logits = scores.labels(kept)
    odds = _odds(logits)
    rows, classes = (odds > floor).nonzero()
    places = numpy.column_stack([span_places(lengths)[kept[rows]], classes + 1])
    pairs = numpy.stack([softmax(logits)[rows, classes + 1], odds[rows, classes]], axis=1)
    values = numpy.nan_to_num(pairs, posinf=1e4)
    ranking = numpy.lexsort((-values[:, 1], places[:, 0]))
    starts = numpy.searchsorted(places[:, 0], range(len(lengths) + 1)).tolist()
    options = []
    for (start, end), length in zip(pairwise(starts), lengths, strict=True):
        best = ranking[start:end][: _OPTIONS_PER_WORD * length]
        columns = (*places[best, 1:].T.tolist(), *values[best].T.tolist())
        options.append(list(map(Option, *columns)))
    return options


def softmax(logits: Floats) -> Floats:
    """Along the last axis."""
    with numpy.errstate(invalid="ignore"):
        powers = numpy.exp(logits - logits.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def _odds(logits: Floats) -> Floats:
    return logits[:, 1:] - logits[:, NO_PHRASE, None]
