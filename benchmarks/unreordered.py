"""Sun et al.'s span parser with the default's input: the encoder reads the words as they stand.

Their vectors are reordered after it. With `reordered.py`, each parser gets each input.
"""

from collections.abc import Sequence
from typing import Any, cast

import torch
from spacy.util import registry
from torch import Tensor

from spacy_disco import Tree
from spacy_disco.decoding.analysis import Analysis, Labels, Sentence
from spacy_disco.models.encoder import Tok2Vec
from spacy_disco.models.parser import HeadFactory, ParserModel, head_shim
from spacy_disco.models.published import build_span_parser
from spacy_disco.networks.head import pad_integers
from spacy_disco.networks.published.span_parser import SpanParser

ARCHITECTURE = "benchmarks.SpansOnReorderedVectors.v1"


class _Parser(SpanParser):
    reads_reordered = False

    def __init__(self, input_width: int, labels: Labels, **settings: Any) -> None:
        super().__init__(input_width, labels, **settings)
        self._decode, self.decoder = self.decoder, self._reorder_and_decode

    def loss(self, vectors: Tensor, trees: Sequence[Tree]) -> Tensor:
        return super().loss(_in_order(vectors, [tree.canonical_order for tree in trees]), trees)

    def score(self, vectors: Tensor, lengths: Tensor) -> Any:
        """Only the decoder is told the orders."""
        return vectors, lengths

    def _reorder_and_decode(self, scores: Any, sentences: Sequence[Sentence]) -> list[Analysis]:
        vectors, lengths = scores
        reordered = _in_order(vectors, [sentence.order or () for sentence in sentences])
        return self._decode(super().score(reordered, lengths), sentences)


def _in_order(vectors: Tensor, orders: Sequence[Sequence[int]]) -> Tensor:
    return torch.take_along_dim(vectors, pad_integers(orders, 0, vectors.device)[..., None], 1)


@registry.architectures(ARCHITECTURE)
def build(
    tok2vec: Tok2Vec,
    width: int,
    depth: int,
    label_width: int,
    dropout: float,
    learn_rate_scale: float,
) -> ParserModel:
    sizes: dict[str, Any] = {"width": width, "depth": depth, "label_width": label_width}
    model = build_span_parser(tok2vec, dropout=dropout, learn_rate_scale=learn_rate_scale, **sizes)
    shim = head_shim(model)
    shim.build = HeadFactory(_Parser, cast(HeadFactory, shim.build).settings)
    return model
