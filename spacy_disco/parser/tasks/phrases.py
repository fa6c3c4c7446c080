"""The tree: the order of its words, its spans in that order, and their functions.

These are one task, since each needs the answer of the one before.
"""

import heapq
import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy
from spacy.tokens import Doc, Token

from ...annotation.orders import given_orders, store_order
from ...annotation.storage import ORDERS, TREES
from ...annotation.trees import store_tree
from ...errors import ModelError
from ...reordering import Edge
from ...transforms import move_punctuation, pair_marks
from ...trees import ROOT, Tree, join_trees
from ...trees.spans import tree_to_spans
from .. import numpy_layers
from ..decoding.analysis import Analysis, Floats, Integers, Labels, Sentence, chains_of
from ..decoding.grammar import SIBLINGS, count_siblings
from ..decoding.nodes import Nodes
from ..decoding.orders import OrderDecoder
from ..decoding.relations import RelationDecoder
from ..decoding.trees import TreeDecoder
from .tags import TAGGER
from .task import Batch, Task

if TYPE_CHECKING:
    from torch import Tensor, nn

PHRASES, AGREEMENT = "phrases", "phrases.agreement"
_FAST_MARGIN, _FAST_FLOOR = 4.0, -4.0
"""A fast parser keeps fewer orders and phrases as candidates; the decoders define these."""


class Order(Task):
    """The first step alone, for `disco_reorder`. Its answers are `Analysis` objects."""

    name = PHRASES
    tagger = TAGGER
    """The layer that tags the leaves."""

    @classmethod
    def read(cls, tokens: Sequence[Token], tree: Tree | None) -> Tree | None:
        """Punctuation that hangs from the root would make false gaps."""
        return None if tree is None else pair_marks(move_punctuation(tree))

    @classmethod
    def collect_labels(cls, sentences: Sequence[Sentence], known: Labels) -> Labels:
        return {}

    @classmethod
    def is_learned(cls, labels: Labels) -> bool:
        return True

    def layers(self) -> "dict[str, nn.Module]":
        from ..layers.actions import ActionScorer

        sizes = self.settings
        return {"actions": ActionScorer(sizes.width, sizes.action_width, sizes.dropout)}

    def numpy_layers(self, weights: numpy_layers.Weights) -> dict[str, Callable[..., Any]]:
        return {"actions": numpy_layers.Actions(weights.of("actions"))}

    def label_rows(self) -> dict[str, Sequence[Hashable]]:
        return {}

    def targets(self, network: Any, sentences: Sequence[Sentence]) -> Any:
        trees = [sentence.gold[PHRASES] for sentence in sentences]
        return {name: network[name].targets(trees) for name in self._trained_layers(network)}

    def loss(self, network: Any, states: "Tensor", lengths: "Tensor", targets: Any) -> "Tensor":
        first, *rest = (network[name].loss(states, lengths, targets[name]) for name in targets)
        return sum(rest, first)

    def _trained_layers(self, network: Any) -> list[str]:
        names = "actions", "spans", "side_tasks" if self.settings.side_weight else None, "nodes"
        return [name for name in names if name is not None and name in network]

    @cached_property
    def order_decoder(self) -> OrderDecoder:
        margin = {"margin": _FAST_MARGIN} if self.settings.is_fast else {}
        return OrderDecoder(self.settings.rearrangement, self.settings.chains, **margin)

    def decode(self, batch: Batch) -> list[Any]:
        return self.order_decoder(_Scores(batch, self.tagger), batch.sentences)

    @classmethod
    def join(cls, pieces: Sequence[Analysis], alternatives: int) -> Analysis:
        order: list[int] = []
        edges: list[Edge] = []
        for piece in pieces:
            offset = len(order)
            order.extend(word + offset for word in piece.order)
            edges.extend(
                edge._replace(head=edge.head + offset, dependent=edge.dependent + offset)
                for edge in piece.edges
            )
        choices: list[list[Tree]] = [[]]
        for piece in pieces:
            if piece.tree is None:
                return Analysis(order, edges)
            trees = piece.tree, *piece.alternatives
            # Both are sorted, so the i-th of one with the j-th of the other ranks i * j at best.
            longer = (
                [*start, tree]
                for rank, start in enumerate(choices, 1)
                for tree in trees[: (1 + alternatives) // rank]
            )
            choices = heapq.nlargest(1 + alternatives, longer, key=_joint_score)
        best, *others = (join_trees(trees, in_pieces=True) for trees in choices)
        return Analysis(order, edges, best, others)

    @classmethod
    def write(cls, doc: Doc, sentences: Sequence[Sequence[Token]], answers: Sequence[Any]) -> None:
        ORDERS.reset(doc)
        for tokens, analysis in zip(sentences, answers, strict=True):
            store_order(tokens, analysis.order, analysis.edges, given=True)


class Phrases(Order):
    """The whole tree. The component's `scorer` scores it."""

    agreement = 1.25
    """What an arc gains by agreeing with these phrases, in log-odds. It was chosen on dev."""

    @classmethod
    def collect_labels(cls, sentences: Sequence[Sentence], known: Labels) -> Labels:
        trees = [sentence.gold[PHRASES] for sentence in sentences]
        if not trees and not known:
            raise ModelError(
                "the training data has dependencies and no trees; to make the phrases from those, "
                'add "dep_phrases" to the end of the model\'s tasks'
            )
        edges = _classes(edge.function for tree in trees for edge in tree.secondary_edges)
        found = {
            PHRASES: {chain for tree in trees for chain in tree_to_spans(tree).values()},
            "functions": _classes(name for tree in trees for name in tree.functions),
            # These two are for the side tasks.
            "parents": _classes([ROOT, *(x for tree in trees for x in tree.labels[len(tree) :])]),
            "morphology": _classes(value for tree in trees for value in tree.morphology),
        }
        if edges or found["functions"] - {("",)} or "nodes" in known:
            nodes = _classes(label for tree in trees for label in tree.labels)
            found |= {"nodes": nodes, "secondary": edges}
        return {
            name: sorted(map(list, classes.union(map(tuple, known.get(name, ())))))
            for name, classes in found.items()
        } | {SIBLINGS: count_siblings(trees, known)}

    @property
    def has_functions(self) -> bool:
        return "nodes" in self.labels and self.settings.node_width > 0

    def layers(self) -> "dict[str, nn.Module]":
        from ..layers.fast_spans import FastSpanScorer
        from ..layers.nodes import NodeScorer
        from ..layers.side_tasks import SideTasks
        from ..layers.spans import SpanScorer

        sizes, labels = self.settings, self.labels
        spans = FastSpanScorer if sizes.is_fast else SpanScorer
        layers = super().layers()
        layers["spans"] = spans(sizes.width, sizes.span_width, sizes.dropout, chains_of(labels))
        layers["side_tasks"] = SideTasks(sizes.width, sizes.dropout, labels, sizes.side_weight)
        if self.has_functions:
            widths = sizes.width, sizes.node_width
            layers["nodes"] = NodeScorer(*widths, sizes.dropout, labels, gates_edges=sizes.is_fast)
        return layers

    def numpy_layers(self, weights: numpy_layers.Weights) -> dict[str, Callable[..., Any]]:
        layers = super().numpy_layers(weights) | {"spans": numpy_layers.Spans(weights.of("spans"))}
        if self.has_functions:
            layers["nodes"] = numpy_layers.NodeVectors(weights.of("nodes"))
        return layers

    def label_rows(self) -> dict[str, Sequence[Hashable]]:
        def rows(name: str, *first: tuple[()]) -> list[Hashable]:
            return [*first, *map(tuple, self.labels.get(name, ()))]

        return {
            "spans.output": rows(PHRASES) if self.settings.is_fast else rows(PHRASES, ()),
            "nodes.labels": rows("nodes", ()),
            "nodes.functions": rows("functions"),
            "nodes.edges.output": rows("secondary", ()),
        }

    @cached_property
    def decoder(self) -> TreeDecoder:
        sizes, kind = self.settings, RelationDecoder if self.has_functions else TreeDecoder
        floor = {"floor": _FAST_FLOOR} if sizes.is_fast else {}
        return kind(self.labels, self.order_decoder, sizes.orders, sizes.gap_cost, **floor)

    def decode(self, batch: Batch) -> list[Any]:
        batch.kept[AGREEMENT] = self.agreement
        return self.decoder(_Scores(batch, self.tagger), batch.sentences, batch.scalings)

    @classmethod
    def write(cls, doc: Doc, sentences: Sequence[Sequence[Token]], answers: Sequence[Any]) -> None:
        """An order that was set before the parser stays as it is."""
        given = given_orders(doc, sentences)
        TREES.reset(doc)
        if not any(given):
            ORDERS.reset(doc)
        for tokens, analysis, order in zip(sentences, answers, given, strict=True):
            store_tree(tokens, analysis.tree)
            if order is None:
                store_order(tokens, analysis.order, analysis.edges, False, analysis.tree.words)


@dataclass(frozen=True)
class _Scores:
    """The layers' scores, as the decoders ask for them."""

    batch: Batch
    tagger: str

    def actions(self) -> Floats:
        return self.batch.ask("actions")

    def tags(self) -> Floats:
        lengths = numpy.array([len(sentence.words) for sentence in self.batch.sentences])
        return self.batch.ask(self.tagger)[numpy_layers.padded_rows(lengths)]

    def spans(self, sentences: Integers, orders: Integers) -> Any:
        return self.batch.ask("spans", sentences, orders)

    def nodes(self, nodes: Nodes) -> Any:
        return self.batch.ask("nodes", nodes)


def _classes(values: Iterable[str | None]) -> set[tuple[str, ...]]:
    return {(value or "",) for value in set(values)}


def _joint_score(trees: list[Tree]) -> float:
    return sum(math.log(tree.score or 1e-300) for tree in trees)
