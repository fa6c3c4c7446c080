"""Dependencies: each word's head and its relation. Arcs may cross, and always make one tree."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy
from spacy.attrs import DEP, HEAD
from spacy.pipeline.dep_parser import parser_score
from spacy.tokens import Doc, Token
from spacy.training import Example
from ufal.chu_liu_edmonds import chu_liu_edmonds

from ...trees import Dependency, Tree
from .. import numpy_layers
from ..decoding.analysis import PADDING, Floats, Integers, Labels, Sentence, numbered, padded
from ..decoding.compiled.heads import favour_phrases
from .phrases import AGREEMENT, PHRASES
from .task import Batch, Task, ids_of, token_indices

if TYPE_CHECKING:
    from torch import Tensor, nn

_ROOT = Dependency(None, "ROOT")
_arc = cache(Dependency)
"""Few arcs are distinct, and finding one is quicker than making it."""
_UNSPECIFIED = "dep"
_ROOT_COST = 1e6
"""Every arc from the root pays this, so the best tree has only the one that it needs."""


class ArcTargets(NamedTuple):
    heads: Integers
    """A root is its own. (batch, n)"""
    relations: Integers


class Dep(Task):
    """An answer has a `Dependency` for each word. A gold one has `None` where it has no arc."""

    name = "dep"
    needs = (PHRASES,)
    attributes = ("DEP", "HEAD")

    @property
    def relations(self) -> list[str]:
        return [name for (name,) in self.labels[self.name]]

    @classmethod
    def read(cls, tokens: Sequence[Token], tree: Tree | None) -> list[Dependency | None] | None:
        words = numbered(token.i for token in tokens)

        def arc(token: Token) -> Dependency | None:
            if not token.dep or token.head.i not in words:
                return None
            return _ROOT if token.head == token else Dependency(words[token.head.i], token.dep_)

        arcs = list(map(arc, tokens))
        return arcs if any(arcs) else None

    @classmethod
    def collect_labels(cls, sentences: Sequence[Sentence], known: Labels) -> Labels:
        arcs = (arc for sentence in sentences for arc in sentence.gold[cls.name])
        names = {arc.label for arc in arcs if arc and arc.head is not None}
        names |= {name for (name,) in known.get(cls.name, ())}
        return {cls.name: [[name] for name in sorted(names)]} if names else {}

    def layers(self) -> "dict[str, nn.Module]":
        from ..layers.arcs import ArcScorer

        sizes, count = self.settings, len(self.relations)
        return {self.name: ArcScorer(sizes.width, sizes.arc_width, count, sizes.dropout)}

    def numpy_layers(self, weights: numpy_layers.Weights) -> dict[str, Callable[..., Any]]:
        return {self.name: numpy_layers.Arcs(weights.of(self.name))}

    def label_rows(self) -> dict[str, Sequence[Hashable]]:
        return {f"{self.name}.output": self.relations}

    def targets(self, network: Any, sentences: Sequence[Sentence]) -> ArcTargets:
        numbers, heads, relations = numbered(self.relations), [], []
        for arcs in (sentence.gold[self.name] for sentence in sentences):
            own = [
                (word, "") if arc == _ROOT else arc or (PADDING, "")
                for word, arc in enumerate(arcs)
            ]
            heads.append([head for head, _ in own])
            relations.append([numbers.get(name, PADDING) for _, name in own])
        return ArcTargets(padded(heads), padded(relations))

    def loss(self, network: Any, states: "Tensor", lengths: "Tensor", targets: Any) -> "Tensor":
        return network[self.name].loss(states, lengths, *targets)

    def decode(self, batch: Batch) -> list[Any]:
        """It keeps the layer's scores, and for each sentence its (word, head) matrix."""
        scores = batch.ask(self.name)
        batch.kept[self.name] = scores, (matrices := scores.heads())
        for matrix, analysis in zip(matrices, batch.answers[PHRASES], strict=True):
            favour_phrases(matrix, analysis.tree.parents, batch.kept[AGREEMENT])
        heads, names = _best_trees(matrices), self.relations
        best = [names[number] for number in scores.relations(heads).argmax(axis=1).tolist()]
        answers = batch.by_sentence(list(map(_arc, numpy.concatenate(heads).tolist(), best)))
        for arcs, own in zip(answers, heads, strict=True):
            arcs[(own == numpy.arange(len(own))).argmax()] = _ROOT
        return answers

    @classmethod
    def join(cls, pieces: Sequence[Any], alternatives: int) -> list[Dependency]:
        """The first piece's root heads those of the others."""
        arcs: list[Dependency] = list(pieces[0])
        further = Dependency(arcs.index(_ROOT), "parataxis")
        for piece in pieces[1:]:
            start = len(arcs)
            arcs += [
                further if head is None else Dependency(head + start, name) for head, name in piece
            ]
        return arcs

    @classmethod
    def write(cls, doc: Doc, sentences: Sequence[Sequence[Token]], answers: Sequence[Any]) -> None:
        """spaCy takes its sentences from the arcs, so a token that is no word gets one too."""
        offsets, names = [0] * len(doc), [_UNSPECIFIED] * len(doc)
        for tokens, arcs in zip(sentences, answers, strict=True):
            own = [token.i for token in tokens]
            for index, (head, name) in zip(own, arcs, strict=True):
                offsets[index], names[index] = 0 if head is None else own[head] - index, name
        if sum(map(len, sentences)) < len(doc):
            words = set(token_indices(sentences))
            for span in doc.sents:
                indices = range(span.start, span.end)
                head = next(filter(words.__contains__, indices), span.start)
                for index in indices:
                    if index in words:
                        head = index
                    else:
                        offsets[index] = head - index
                        names[index] = _UNSPECIFIED if head != index else _ROOT.label
        table: Any = numpy.empty((len(doc), 2), numpy.uint64)
        table[:, 0], table[:, 1] = numpy.array(offsets), ids_of(names, doc.vocab.strings.add)
        doc.from_array([HEAD, DEP], table)

    @classmethod
    def score(cls, examples: Sequence[Example]) -> dict[str, Any]:
        """As spaCy scores its own parser: with the relations' subtypes, and without punctuation."""
        return parser_score([each for each in examples if each.reference.has_annotation("DEP")])


def _best_trees(matrices: Sequence[Floats]) -> list[Integers]:
    """In most sentences each word's best head makes a tree already, and no search is needed."""
    heads = [matrix.argmax(axis=1) for matrix in matrices]
    lengths = numpy.array(list(map(len, heads)))
    firsts = lengths.cumsum() - lengths
    parents = tops = numpy.concatenate(heads) + firsts.repeat(lengths)
    for _ in range(int(lengths.max()).bit_length()):
        tops = tops[tops]  # Twice as far up.
    is_sound = (tops == tops[firsts].repeat(lengths)) & (parents[tops] == tops)
    for number in (~numpy.logical_and.reduceat(is_sound, firsts)).nonzero()[0].tolist():
        heads[number] = best_heads(matrices[number])
    return heads


def best_heads(scores: Floats) -> Integers:
    """The best tree with one root. `scores[word, head]`, and on the diagonal those for the root.

    >>> best_heads(numpy.array([[5.0, 1, 0], [0, 0, 9], [2, 9, 0]])).tolist()
    [0, 2, 0]
    """
    matrix = numpy.zeros((len(scores) + 1,) * 2)
    matrix[1:, 1:], matrix[1:, 0] = scores, scores.diagonal() - numpy.float64(_ROOT_COST)
    heads = numpy.array(chu_liu_edmonds(matrix)[0][1:]) - 1
    heads[heads.argmin()] = heads.argmin()
    return heads
