"""Between a batch's span scores and CKY.

Scores have shape (spans, classes). `spans` has shape (spans, 3): sentence, first word, last word.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy
import torch
from torch import Tensor

from ...decoding.cky import best_spans
from ...decoding.forest import Option
from ...trees import Tree
from ...trees.spans import Chain, tree_to_spans
from ..head import PADDING
from ..layers import length_mask

NO_PHRASE = 0
_OPTIONS_PER_WORD = 12


def all_spans(lengths: Tensor, size: int) -> Tensor:
    return length_mask(lengths, size)[:, None, :].expand(-1, size, -1).triu().nonzero()


def gold_classes(trees: Sequence[Tree], spans: Tensor, classes: Mapping[Chain, int]) -> Tensor:
    """Each span's class in the canonical order, or `PADDING` if there is none for its chain."""
    size = max(map(len, trees))
    chart = numpy.full((len(trees), size, size), NO_PHRASE, dtype=numpy.int64)
    for number, tree in enumerate(trees):
        for (start, end), chain in tree_to_spans(tree).items():
            chart[number, start, end - 1] = classes.get(chain, PADDING)
    return torch.as_tensor(chart, device=spans.device)[spans.unbind(dim=1)]


def best_cells(
    scores: Tensor, spans: Tensor, lengths: Sequence[int]
) -> list[list[tuple[int, int, int, int]]]:
    """The phrases of each sentence's best tree: start, end, class, and row in `scores`."""
    if scores.shape[1] == 1:
        return [[] for _ in lengths]
    best_scores, best_classes = scores.detach()[:, 1:].max(dim=1)
    classes = best_classes.cpu().numpy() + 1
    shape = (len(lengths), max(lengths), max(lengths))
    gains, rows = numpy.zeros(shape, numpy.float32), numpy.zeros(shape, numpy.int64)
    cells = tuple(spans.cpu().numpy().T)
    gains[cells] = (best_scores - scores.detach()[:, NO_PHRASE]).cpu().numpy()
    rows[cells] = numpy.arange(len(classes))
    trees = []
    for number, length in enumerate(lengths):
        firsts, lasts = best_spans(gains[number, :length, :length].copy()).T
        chosen = rows[number, firsts, lasts]
        columns = (firsts, lasts + 1, classes[chosen], chosen)
        trees.append(list(zip(*(column.tolist() for column in columns), strict=True)))
    return trees


def best_phrases(
    scores: Tensor, spans: Tensor, lengths: Sequence[int], chains: Sequence[Chain]
) -> list[list[tuple[int, int, Chain]]]:
    """The same as start, end and chain. A phrase comes before those inside it."""
    return [
        [(start, end, chains[number]) for start, end, number, _ in cells]
        for cells in best_cells(scores, spans, lengths)
    ]


def likely_options(
    scores: Tensor, spans: Tensor, lengths: Sequence[int], floor: float
) -> list[list[Option]]:
    """Each sentence's likeliest phrases among those whose log-odds are above `floor`."""
    if scores.shape[1] == 1:
        return [[] for _ in lengths]
    kept = (scores[:, 1:].amax(dim=1) - scores[:, NO_PHRASE] > floor).nonzero()[:, 0]
    scores, spans = scores[kept], spans[kept]
    odds = scores[:, 1:] - scores[:, NO_PHRASE, None]
    rows, classes = (odds > floor).nonzero().unbind(dim=1)
    places = torch.cat([spans[rows], classes[:, None] + 1], dim=1).cpu().numpy()
    pairs = torch.stack([scores.softmax(dim=1)[rows, classes + 1], odds[rows, classes]], dim=1)
    values = numpy.nan_to_num(pairs.cpu().numpy(), posinf=1e4)
    ranking = numpy.lexsort((-values[:, 1], places[:, 0]))
    starts = numpy.searchsorted(places[:, 0], range(len(lengths) + 1)).tolist()
    options = []
    for (start, end), length in zip(pairwise(starts), lengths, strict=True):
        best = ranking[start:end][: _OPTIONS_PER_WORD * length]
        columns = (*places[best, 1:].T.tolist(), *values[best].T.tolist())
        options.append(list(map(Option, *columns)))
    return options
