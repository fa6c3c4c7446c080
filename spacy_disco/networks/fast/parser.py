"""The default system's heads, with cheaper spans and edges, and in int8 on a CPU."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

import torch
from torch import Tensor

from ...decoding.analysis import Labels
from ...decoding.trees import TreeDecoder
from ...trees import Tree
from ..encoders.precision import autocast, choose_dtype
from ..heads.reordering_parser import HeadScores, RelationParser
from .rounding import rounded
from .spans import PhraseScorer

_FLOOR = -4.0
_MARGIN = 4.0


class FastParser(RelationParser):
    """It parses in int8 or in float32. Any other precision is only for training."""

    span_scorer = PhraseScorer
    gates_edges = True
    batch_scale = 2

    def __init__(self, input_width: int, labels: Labels, *, precision: str, **parser: Any) -> None:
        super().__init__(input_width, labels, **parser)
        decoder = cast(TreeDecoder, self.decoder)
        reorder = replace(decoder.reorder, margin=_MARGIN)
        self.decoder = replace(decoder, reorder=reorder, floor=_FLOOR)
        self.precision = precision
        self._twins: list[Any] = []

    @classmethod
    def row_labels(cls, labels: Labels) -> Labels:
        return super().row_labels(labels) | {"spans.output": labels["phrases"]}

    def weights_changed(self) -> None:
        self._twins.clear()

    def loss(self, vectors: Tensor, trees: Sequence[Tree]) -> Tensor:
        with self.mixed_precision(vectors.device):
            return super().loss(vectors, trees)

    def mixed_precision(self, device: torch.device) -> torch.autocast:
        """For training. On a GPU a network this small gains nothing from it."""
        dtype = choose_dtype(self.precision, device, True) if device.type == "cpu" else torch.float
        return autocast(dtype, device, True)

    def score(self, vectors: Tensor, lengths: Tensor) -> HeadScores:
        if choose_dtype(self.precision, vectors.device) != torch.int8:
            return super().score(vectors, lengths)
        if not self._twins:
            self._twins.append(rounded(self))
        return RelationParser.score(self._twins[0], vectors, lengths)
