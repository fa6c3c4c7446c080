"""What the two pseudo-continuous parsers share. Their encoder reads the reordered words."""

from abc import abstractmethod
from collections.abc import Sequence

from torch import Tensor

from ...decoding.analysis import Analysis, Labels, Sentence
from ...reordering import action_graph, reorder
from ...reordering.permuting import invert
from ...trees import Tree
from ...trees.spans import Chain, spans_to_tree
from ..head import Head, chains_of, lengths_of
from ..heads.tagger import Tagger
from .self_attention import PartitionedTransformer

Phrases = list[tuple[int, int, Chain]]


class ContinuousParser(Head):
    """`states` below have shape (batch, n + 2, width), with a start and an end symbol."""

    builds_trees = True
    reads_reordered = True

    def __init__(
        self, input_width: int, labels: Labels, width: int, depth: int, heads: int, dropout: float
    ) -> None:
        super().__init__()
        self.chains = chains_of(labels)
        self.classes = {chain: number for number, chain in enumerate(self.chains)}
        self.attention = PartitionedTransformer(input_width, width, depth, heads, dropout)
        self.tagger = Tagger(width, labels)

    @abstractmethod
    def phrase_loss(self, states: Tensor, trees: Sequence[Tree]) -> Tensor: ...

    @abstractmethod
    def find_phrases(self, states: Tensor, lengths: list[int]) -> list[Phrases]: ...

    def loss(self, vectors: Tensor, trees: Sequence[Tree]) -> Tensor:
        continuous = [reorder(tree) for tree in trees]
        states = self.attention(vectors, lengths_of(trees, vectors.device))
        return self.tagger.loss(states[:, 1:-1], continuous) + self.phrase_loss(states, continuous)

    def decode(self, vectors: Tensor, sentences: Sequence[Sentence]) -> list[Analysis]:
        states = self.attention(vectors, lengths_of(sentences, vectors.device))
        all_tags = self.tagger.decode(states[:, 1:-1], sentences)
        all_phrases = self.find_phrases(states, [len(sentence.words) for sentence in sentences])
        analyses = []
        for sentence, tags, phrases in zip(sentences, all_tags, all_phrases, strict=True):
            order = sentence.order or ()
            tags = [tags[position] for position in invert(order)]
            tree = spans_to_tree(sentence.words, tags, order, phrases)
            analyses.append(Analysis(order, action_graph(order), tree))
        return analyses
