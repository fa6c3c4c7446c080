from types import SimpleNamespace

import numpy
import pytest

from spacy_disco import Tree
from spacy_disco.parser.decoding.nodes import Nodes
from spacy_disco.parser.decoding.relations import _edges

TREE = Tree.from_string(
    "(S (NP (PRP 0=We)) (VP (VBD 1=asked) (NP (PRP 2=her)) (S (VP (TO 3=to) (VB 4=stay)))))"
)
WE, HER, STAY = TREE.parents[0], TREE.parents[2], TREE.parents[4]
CLAUSE = TREE.parents[STAY]


def edges_found(function, odds):
    """`odds` are those of an edge from each child to the inner clause."""

    def logits(pairs):
        own = [odds.get(child, -9) if parent == CLAUSE else -9 for child, parent, _ in pairs]
        return numpy.array([[0, each] for each in own], numpy.float32)

    scores = SimpleNamespace(children=lambda: numpy.ones(len(TREE.labels)), edges=logits)
    (edges,) = _edges(scores, Nodes.of([TREE], [0], {}), {"secondary": [[function]]})
    return {edge.child for edge in edges}


@pytest.mark.parametrize("subject", ["SBJ", "su"])
def test_a_clause_gets_only_its_likeliest_subject(subject):
    assert edges_found(subject, {WE: 1, HER: 2}) == {HER}
    assert edges_found(subject, {WE: 2, HER: 1}) == {WE}
    assert edges_found(subject, {WE: -1, HER: -2}) == set()


def test_a_clause_may_share_several_modifiers():
    assert edges_found("mod", {WE: 1, HER: 2}) == {WE, HER}
