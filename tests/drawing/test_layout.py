from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_disco.drawing import shapes, text
from spacy_disco.drawing.action_layout import lay_out_actions
from spacy_disco.drawing.lines import lines
from spacy_disco.drawing.outline import outline
from spacy_disco.drawing.spelling import visible
from spacy_disco.drawing.style import Style
from spacy_disco.drawing.tree_layout import lay_out_trees
from spacy_disco.reordering import Edge, action_graph

from ..examples import AWKWARD_WORDS, orders, trees

rulers = pytest.mark.parametrize("ruler", [text.RULER, shapes.RULER], ids=["cells", "pixels"])
NAMES = ["S", "NP", "名詞句", "A-VERY-LONG-LABEL-INDEED", ""]


@st.composite
def labelled_trees(draw):
    tree = draw(trees(words=["a", "I", *AWKWARD_WORDS], max_words=12, annotated=True))
    labels = [label if label == "ROOT" else draw(st.sampled_from(NAMES)) for label in tree.labels]
    return tree.replace(labels=labels, scores=[0.5] * len(labels))


@st.composite
def graphs(draw):
    """The graph of an order, and some edges that no order has."""
    order = draw(orders())
    ends = st.tuples(st.integers(0, len(order)), st.integers(0, len(order) - 1))
    extra = [Edge(*pair, "SPAN") for pair in draw(st.lists(ends, max_size=3)) if len(set(pair)) > 1]
    words = [draw(st.sampled_from([".", "kat", "日本"])) for _ in order]
    return words, action_graph(order) + extra


def check_that_nothing_overlaps(figure):
    labels = list(figure.labels())
    drops = [(drop.x, drop.line, bar.line) for bar in figure.branches for drop in bar.drops]
    assert all(0 <= label.left <= label.right <= figure.width for label in labels)
    assert all(one.right < other.left for one, other in pairwise(figure.words))
    for one, other in combinations(labels, 2):
        assert one.line != other.line or one.right < other.left or other.right < one.left
    for label in labels:
        for x, bottom, top in drops:
            assert not (label.left <= x < label.right and bottom < label.line <= top)
    for (x, bottom, top), (other_x, other_bottom, other_top) in combinations(drops, 2):
        assert x != other_x or top < other_bottom or other_top < bottom
    for one, other in combinations(figure.branches, 2):
        assert one.line != other.line or one.right < other.left or other.right < one.left
    for bar in figure.branches:
        assert all(label.line != bar.line for label in labels)
        through = [x for x, bottom, top in drops if bottom < bar.line < top]
        assert bar.crossings == sorted(x for x in through if bar.left <= x <= bar.right)


@rulers
@given(tree=labelled_trees(), notes=st.booleans(), marked=st.sets(st.integers(0, 20)))
def test_nothing_overlaps_in_a_tree(ruler, tree, notes, marked):
    [figure] = lay_out_trees([outline(tree, Style(notes, notes), marked)], ruler)
    check_that_nothing_overlaps(figure)
    for node, branch in zip([tree.root, *tree.constituents()], figure.branches, strict=True):
        assert branch.label.blocks == [(block[0], block[-1]) for block in node.blocks]
        assert (branch.label.kind == "gapped") == node.is_discontinuous
        assert node.is_discontinuous or not branch.crossings


@rulers
@given(
    tree=labelled_trees(),
    style=st.builds(Style, *[st.booleans()] * 6),
    folded=st.sets(st.integers(0, 20), max_size=3),
)
def test_whatever_is_hidden_or_folded_the_words_stay_and_nothing_overlaps(
    ruler, tree, style, folded
):
    [figure] = lay_out_trees([outline(tree, style, folded=folded)], ruler)
    check_that_nothing_overlaps(figure)
    assert " ".join(word.text for word in figure.words) == " ".join(map(visible, tree.words))
    for branch in figure.branches:
        points = [p for line in lines(branch, True) for s in line.strokes for *_, p in s]
        assert all(0 <= x <= figure.width for x, _ in points)
        assert {drop.x for drop in branch.drops} <= {x for x, _ in points}


@rulers
@given(graph=graphs())
def test_nothing_overlaps_in_an_action_graph(ruler, graph):
    words, edges = graph
    figure = lay_out_actions(words, edges, ruler)
    check_that_nothing_overlaps(figure)
    for edge, arc in zip(edges, figure.branches, strict=True):
        assert arc.left < arc.label.left and arc.label.right <= arc.right
        for drop in arc.drops:
            word = edge.dependent if drop.has_arrow else edge.head
            distances = [max(other.left - drop.x, drop.x - other.right) for other in figure.words]
            assert distances[word] <= 3 * ruler.gap
            assert len(edges) > 2 or distances[word] == min(distances)
