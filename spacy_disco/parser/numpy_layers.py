"""The layers of a fast parser for `NumpyNetwork`. Each has its original in `layers/`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy

from .decoding.analysis import Floats, Integers
from .decoding.nodes import Nodes
from .decoding.relations import GATE
from .kernels import sums
from .kernels.products import Distinct, Matrix, add_lstm, gelu, linear
from .kernels.ragged import starts_of


@dataclass(frozen=True)
class Weights:
    """The weights whose names start with `prefix`, by the rest of their names in PyTorch."""

    arrays: Mapping[str, Any]
    int8: bool
    prefix: str = ""

    def __getitem__(self, name: str) -> Floats:
        return numpy.array(self.arrays[self.prefix + name], numpy.float32)

    def __contains__(self, name: str) -> bool:
        return self.prefix + name in self.arrays

    def of(self, layer: str) -> "Weights":
        return Weights(self.arrays, self.int8, f"{self.prefix}{layer}.")

    def matrix(self, weight: Floats, bias: Floats) -> Matrix:
        return Matrix.of(weight, bias, self.int8)

    def linear(self, layer: str) -> Matrix:
        return self.matrix(*self.norm(layer))

    def norm(self, layer: str) -> tuple[Floats, Floats]:
        return self[f"{layer}.weight"], self[f"{layer}.bias"]


class States(NamedTuple):
    """A vector for each word of some sentences, end to end."""

    rows: Floats
    lengths: Integers
    starts: Integers
    """Each sentence's first row, and the end of the last sentence."""


def padded_rows(lengths: Integers) -> Integers:
    """For each place of a padded batch, its word's row among all words. (batch, n)"""
    is_word = numpy.arange(lengths.max()) < lengths[:, None]
    return (is_word.cumsum() - 1).reshape(is_word.shape)


class BiLSTM:
    def __init__(self, weights: Weights) -> None:
        self.directions = []
        for name in ("rightward", "leftward"):
            own = weights.of(name)
            bias = own["bias_ih_l0"] + own["bias_hh_l0"]
            of_inputs = own.matrix(own["weight_ih_l0"], bias)
            of_states = own.matrix(own["weight_hh_l0"], numpy.zeros_like(bias))
            self.directions.append((of_inputs, of_states, name == "leftward"))

    def added_to(self, inputs: Distinct, starts: Integers) -> Floats:
        outputs = inputs.rows.copy() if inputs.places is None else inputs.all_rows()
        for direction in self.directions:
            add_lstm(inputs, starts, *direction, outputs)
        return outputs


class Classifier:
    def __init__(self, weights: Weights) -> None:
        self.hidden = weights.linear("hidden") if "hidden.weight" in weights else None
        self.output = weights.linear("output")

    def __call__(self, states: States) -> Floats:
        rows = states.rows if self.hidden is None else gelu(linear(states.rows, self.hidden))
        return linear(rows, self.output)


class Actions:
    def __init__(self, weights: Weights) -> None:
        self.dependents, self.heads = weights.linear("as_dependent"), weights.linear("as_head")
        self.end = gelu(linear(weights["end"][None], self.heads))[0]
        self.distances = weights["distance"]
        # One product gives a word's queries for both directions, and its scores for no head.
        width = weights["biaffine"].shape[3]
        biaffine = weights["biaffine"].swapaxes(2, 3).reshape(2, 2 * width, -1) * width**-0.25
        blocks = numpy.zeros((4 * width, 2 * width), numpy.float32)
        blocks[: 2 * width, :width], blocks[2 * width :, width:] = biaffine[..., :-1]
        no_head, bias = weights.norm("no_head")
        self.queries = weights.matrix(
            numpy.concatenate([blocks, no_head]), numpy.concatenate([*biaffine[..., -1], bias])
        )

    def __call__(self, states: States) -> Floats:
        queries = linear(gelu(linear(states.rows, self.dependents)), self.queries)
        heads, size = gelu(linear(states.rows, self.heads)), int(states.lengths.max())
        scores = sums.action_scores(queries, heads, self.end, states.starts, self.distances, size)
        return scores.reshape(-1, 2, size, size + 1, 2)


class Spans:
    def __init__(self, weights: Weights) -> None:
        self.jumps, self.sizes = weights["jumps"], weights["sizes"]
        self.lstm, self.ends = BiLSTM(weights.of("lstm")), weights.linear("ends")
        self.match = weights.linear("match")
        # Row 0 stands for "no phrase". What it gives is replaced, so any weights will do.
        weight, bias = (numpy.concatenate([each[:1], each]) for each in weights.norm("output"))
        self.output = weights.matrix(weight, bias)

    def __call__(self, states: States, sentences: Integers, orders: Integers) -> "_SpanScores":
        lengths, orders = states.lengths[sentences], numpy.ascontiguousarray(orders)
        starts = starts_of(lengths)
        words = sums.reordered(states.rows, states.starts[sentences], orders, starts, self.jumps)
        words = self.lstm.added_to(Distinct.of(words), starts)
        ends = linear(words, self.ends).reshape(len(words), 4, -1)
        queries = linear(numpy.maximum(ends[:, 0], 0), self.match)
        keys = numpy.maximum(ends[:, 1], 0)
        return _SpanScores(self, ends, *sums.span_odds(queries, keys, starts, self.sizes))


@dataclass(frozen=True)
class _SpanScores:
    layer: Spans
    ends: Floats
    all_odds: Floats
    rows: Integers

    def odds(self) -> Floats:
        return self.all_odds

    def labels(self, spans: Integers) -> Floats:
        firsts, lasts = self.rows[:, spans]
        hidden = self.ends[firsts, 2] + self.ends[lasts, 3]
        logits = linear(numpy.maximum(hidden, 0, out=hidden), self.layer.output)
        return sums.with_no_phrase(logits, self.all_odds[spans])


class NodeVectors:
    def __init__(self, weights: Weights) -> None:
        self.words, self.labels = weights.linear("words"), weights["labels.weight"]
        self.rounds = [(weights.norm(f"norms.{n}"), weights.linear(f"rounds.{n}")) for n in (0, 1)]
        self.functions = weights.linear("functions")
        if "gate.weight" in weights:
            self.gate, self.roles = weights.linear("gate"), weights.linear("edges.roles")
            self.paths, self.edges = weights["edges.ways.weight"], weights.linear("edges.output")

    def __call__(self, states: States, nodes: Nodes) -> "_NodeScores":
        vectors, words = self.labels[nodes.labels], padded_rows(states.lengths).take(nodes.words)
        sums.add_words(linear(states.rows, self.words), words, nodes.bounds, vectors)
        counts = numpy.maximum(numpy.bincount(nodes.parents), 1, dtype=numpy.float32)
        shares = (counts**-0.5).astype(numpy.float32, copy=False)
        for norm, layer in self.rounds:
            inputs = sums.with_neighbours(sums.normalized(vectors, *norm), nodes.parents, shares)
            vectors += gelu(linear(inputs, layer))
        return _NodeScores(self, vectors)


@dataclass(frozen=True)
class _NodeScores:
    layer: NodeVectors
    vectors: Floats

    def functions(self) -> Floats:
        return linear(self.vectors, self.layer.functions)

    def children(self) -> Floats:
        return linear(self.vectors, self.layer.gate)[:, 0] - GATE

    def edges(self, pairs: Integers) -> Floats:
        roles = linear(self.vectors, self.layer.roles).reshape(len(self.vectors), 4, -1)
        children, parents, paths = pairs.T
        hidden = roles[children, 0] + roles[parents, 2] + self.layer.paths[paths]
        return linear(gelu(hidden + roles[children, 1] * roles[parents, 3]), self.layer.edges)


class Arcs:
    def __init__(self, weights: Weights) -> None:
        self.roles, self.distances = weights.linear("roles"), weights["distance"][0]
        self.pair, self.output = weights.linear("pair"), weights.linear("output")
        # One product gives a word's query, and its score for being the root.
        parts = zip(weights.norm("query"), weights.norm("root"), strict=True)
        self.query = weights.matrix(
            *(numpy.concatenate([query * len(query) ** -0.25, root]) for query, root in parts)
        )

    def __call__(self, states: States) -> "_ArcScores":
        roles = gelu(linear(states.rows, self.roles)).reshape(len(states.rows), 4, -1)
        return _ArcScores(self, states, numpy.ascontiguousarray(roles.swapaxes(0, 1)))


@dataclass(frozen=True)
class _ArcScores:
    layer: Arcs
    states: States
    roles: Floats

    def heads(self) -> list[Floats]:
        queries, (_, lengths, starts) = linear(self.roles[0], self.layer.query), self.states
        scores = sums.pair_scores(
            queries[:, :-1].copy(), self.roles[1], starts, self.layer.distances
        )
        matrices = []
        for flat, start, length in zip(
            numpy.split(scores, (lengths**2).cumsum()),
            starts.tolist(),
            lengths.tolist(),
            strict=False,
        ):
            flat[:: length + 1] = queries[start : start + length, -1]
            matrices.append(flat.reshape(length, length))
        return matrices

    def relations(self, heads: Sequence[Integers]) -> Floats:
        rows = numpy.concatenate(heads) + self.states.starts[:-1].repeat(self.states.lengths)
        dependents, chosen = self.roles[2], self.roles[3][rows]
        pairs = numpy.concatenate([dependents, chosen, dependents * chosen], axis=1)
        return linear(gelu(linear(pairs, self.layer.pair)), self.layer.output)
