from itertools import combinations

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_disco.decoding.cky import best_spans
from spacy_disco.trees.spans import spans_to_tree, tree_to_spans

from ..examples import trees


def cross(first, second):
    first, second = sorted([first, second])
    return first[0] < second[0] <= first[1] < second[1]


def brute_force(gains):
    spans = [(i, j) for j in range(len(gains)) for i in range(j + 1) if gains[i, j] > 0]
    return max(
        sum(gains[span] for span in chosen)
        for size in range(len(spans) + 1)
        for chosen in combinations(spans, size)
        if not any(cross(*pair) for pair in combinations(chosen, 2))
    )


@given(st.integers(1, 5), st.integers(0, 2**31))
def test_cky_equals_brute_force(length, seed):
    gains = numpy.random.default_rng(seed).normal(size=(length, length)).astype("f")
    spans = list(map(tuple, best_spans(gains)))
    assert not any(cross(*pair) for pair in combinations(spans, 2))
    assert spans == sorted(set(spans), key=lambda span: (span[0], -span[1]))
    assert sum(gains[span] for span in spans) == pytest.approx(brute_force(gains), abs=1e-5)


@given(trees())
def test_a_tree_survives_the_chart(tree):
    chains = tree_to_spans(tree)
    gains = numpy.full((len(tree), len(tree)), -1, dtype="f")
    for start, end in chains:
        gains[start, end - 1] = 1
    spans = [(first, last + 1, chains[first, last + 1]) for first, last in best_spans(gains)]
    assert spans_to_tree(tree.words, tree.tags, tree.canonical_order, spans) == tree
