"""The default's heads with the input of Sun et al.'s span parser: words that are reordered already.

It tells a weakness of that span parser from one of its input.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

import torch
from spacy.util import registry
from torch import Tensor

from spacy_disco import Tree
from spacy_disco.decoding.analysis import Floats, Labels
from spacy_disco.decoding.charts import SpanScores
from spacy_disco.decoding.published.continuous import ContinuousDecoder, by_chart
from spacy_disco.models.architectures import build_reordering_parser_v2
from spacy_disco.models.encoder import Tok2Vec
from spacy_disco.models.parser import HeadFactory, ParserModel, head_shim
from spacy_disco.networks.heads.reordering_parser import HeadScores, RelationParser
from spacy_disco.reordering import reorder

ARCHITECTURE = "benchmarks.OnReorderedWords.v1"


class _Parser(RelationParser):
    reads_reordered = True
    scores_trees = False

    def __init__(self, input_width: int, labels: Labels, **settings: Any) -> None:
        super().__init__(input_width, labels, **settings)
        self.decoder = ContinuousDecoder(labels, by_chart)

    def loss(self, vectors: Tensor, trees: Sequence[Tree]) -> Tensor:
        return super().loss(vectors, [reorder(tree) for tree in trees])

    def score(self, vectors: Tensor, lengths: Tensor) -> Any:
        return _InOrder(super().score(vectors, lengths))


@dataclass(frozen=True)
class _InOrder:
    scores: HeadScores

    def tags(self) -> Floats:
        return self.scores.tags()

    def spans(self) -> SpanScores:
        states = self.scores.states
        orders = torch.arange(states.shape[1], device=states.device).expand(len(states), -1)
        return self.scores.head.spans.scores(states, self.scores.lengths, orders)


@registry.architectures(ARCHITECTURE)
def build(tok2vec: Tok2Vec, rearrangement: str) -> ParserModel:
    model = build_reordering_parser_v2(tok2vec, rearrangement=rearrangement)
    shim = head_shim(model)
    shim.build = HeadFactory(_Parser, cast(HeadFactory, shim.build).settings)
    return model
