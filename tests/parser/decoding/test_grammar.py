from itertools import combinations, pairwise

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_disco import Tree
from spacy_disco.parser.decoding.charts import Options
from spacy_disco.parser.decoding.compiled.siblings import Search
from spacy_disco.parser.decoding.grammar import SIBLINGS, Grammar, count_siblings
from spacy_disco.parser.decoding.order_search import Orders
from spacy_disco.parser.decoding.pooling import best_parses, pool
from spacy_disco.trees.spans import spans_to_tree

from .test_chart import cross

EDGE = 3


def total(chosen, tags, costs):
    """A phrase is its first word, its last, its class and its gain. A class is its own symbol."""
    spans = [(first, last + 1, (str(label),)) for first, last, label, _ in chosen]
    spans.sort(key=lambda span: (span[0], -span[1]))
    tree = spans_to_tree(["w"] * len(tags), list(map(str, tags)), range(len(tags)), spans)
    symbols = [0 if label == "ROOT" else int(label) for label in tree.labels]
    return sum(gain for *_, gain in chosen) - sum(
        costs[(symbols[node], *pair)]
        for node in range(len(tags), len(symbols))
        for pair in pairwise([EDGE, *(symbols[c] for c in tree.child_numbers[node]), EDGE])
    )


@given(st.integers(1, 5), st.integers(0, 2**31))
def test_the_search_equals_brute_force(length, seed):
    random = numpy.random.default_rng(seed)
    cells = [(i, j, label) for i in range(length) for j in range(i, length) for label in (1, 2)]
    cells = numpy.array(cells)[numpy.sort(random.permutation(len(cells))[:7])]
    gains, tags = random.normal(size=len(cells)), random.integers(3, size=(1, length))
    costs = random.exponential(size=(3, 4, 4)).astype("f")
    chains, starts = numpy.array([[0, 0], [1, 1], [2, 2]]), numpy.array([0, len(cells)])
    search = Search(costs, EDGE, length + len(cells) + 1)
    _, chosen, (best,) = search.best_trees(
        numpy.array([length]), tags, starts, cells, gains, chains
    )
    options = [(*cell, gain) for cell, gain in zip(cells.tolist(), gains, strict=True)]
    wanted = max(
        total(some, tags[0], costs)
        for size in range(len(options) + 1)
        for some in combinations(options, size)
        if not any(a[:2] == b[:2] or cross(a[:2], b[:2]) for a, b in combinations(some, 2))
    )
    found = total([options[number] for number in chosen], tags[0], costs)
    assert (best, found) == pytest.approx((wanted, wanted), abs=1e-4)


@pytest.mark.parametrize(("copies", "has_pp"), [(3, False), (3000, True)])
def test_a_phrase_whose_end_is_uncertain_is_kept_if_the_treebank_insists(copies, has_pp):
    tree = Tree.from_string("(VP (V 0=go) (PP (P 1=to) (NP (N 2=town))) (N 3=today))")
    known = {SIBLINGS: count_siblings([tree] * (copies - 1), {})}
    labels = {"tags": [["N"], ["P"], ["V"]], "phrases": [["NP"], ["PP"], ["VP"]]}
    grammar = Grammar(labels | {SIBLINGS: count_siblings([tree], known)})
    cells = numpy.array([[0, 3, 3], [1, 2, 2], [1, 3, 2], [2, 2, 1]])
    chances = numpy.array([0.99, 0.35, 0.3, 0.99])
    options = Options(numpy.array([0, 4]), cells, chances, numpy.log(chances / (1 - chances)))
    one = {"bounds": [0, 1], "words": [[0, 1, 2, 3]], "lengths": [4], "scores": [0.0]}
    forest = pool(Orders(**{name: numpy.array(each) for name, each in one.items()}), options)
    parses = best_parses(forest, grammar.best_trees(forest, numpy.array([[2, 1, 0, 0]])))
    assert parses.phrases.tolist() == ([0, 1, 3] if has_pp else [0, 3])
    assert parses.probabilities[0] <= best_parses(forest).probabilities[0]
