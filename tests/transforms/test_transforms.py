import pytest
from hypothesis import given

from spacy_disco import Tree, TreeError, evaluate
from spacy_disco import transforms as tf

from ..examples import AWKWARD_WORDS, T, brackets, deep_tree, trees

LOOSE = Tree.from_string(
    "(ROOT (let 0=') (S (NP (N 1=a) (N 3=b)) (V 5=c)) (let 2=,) (let 4=-) (let 6=.))"
)


def test_punctuation_moves_to_the_lowest_phrase_around_it():
    assert str(tf.move_punctuation(LOOSE)) == (
        "(ROOT (let 0=') (S (NP (N 1=a) (let 2=,) (N 3=b)) (let 4=-) (V 5=c)) (let 6=.))"
    )


def test_punctuation_goes_back_to_the_root_or_away():
    assert tf.punctuation_to_root(tf.move_punctuation(LOOSE)) == LOOSE
    assert str(tf.remove_punctuation(LOOSE)) == "(ROOT (S (NP (N 0=a) (N 1=b)) (V 2=c)))"


@given(trees())
def test_moving_punctuation_leaves_just_the_real_gaps(tree):
    loose = tf.punctuation_to_root(tree)
    moved = tf.move_punctuation(loose)
    assert evaluate([tree], [moved]).exact_match == 100
    assert tf.punctuation_to_root(moved) == loose
    real = tf.remove_punctuation(tree).constituents(discontinuous=True)
    assert bool(moved.constituents(discontinuous=True)) == bool(real)


@given(trees(AWKWARD_WORDS, annotated=True))
def test_splitting_is_undone_by_merging(tree):
    split = tf.split_phrases(tree)
    assert not split.constituents(discontinuous=True)
    assert tf.merge_phrases(split) == tree


def test_split_phrases_are_marked():
    assert brackets(tf.split_phrases(T)) == [
        ("S", (0, 1, 2, 3)),
        ("VP*", (0,)),
        ("VP*", (0,)),
        ("VP*", (2,)),
        ("VP*", (2, 3)),
    ]
    with pytest.raises(TreeError, match="already"):
        tf.split_phrases(tf.split_phrases(T))


@given(trees(annotated=True))
def test_raising_closes_gaps_and_keeps_each_phrase(tree):
    raised = tf.raise_phrases(tree)
    assert not raised.constituents(discontinuous=True)
    assert (raised.words, sorted(raised.labels)) == (tree.words, sorted(tree.labels))
    assert raised == tree or tree.constituents(discontinuous=True)


def test_raising_keeps_the_block_with_the_head():
    tree = Tree.from_string("(S (VP (A 0=a) (B 1=b) (V 3=v)) (N 2=n))")
    assert ("VP", (3,)) in brackets(tf.raise_phrases(tree))
    headed = tree.replace(functions=[None, "HD", None, None, None, None, None])
    assert ("VP", (0, 1)) in brackets(tf.raise_phrases(headed))


@given(trees(AWKWARD_WORDS, annotated=True))
def test_functions_join_and_split(tree):
    joined = tf.join_functions(tree)
    assert not any(joined.functions)
    assert tf.split_functions(joined) == tree
    assert tf.strip_functions(tree) == tree.replace(functions=[None] * len(tree.labels))


def test_the_length_filter():
    assert list(tf.filter_length([T, LOOSE], max_length=5)) == [T]
    assert list(tf.filter_length([T, LOOSE], min_length=6)) == [LOOSE]


@pytest.mark.parametrize("transform", [tf.split_phrases, tf.raise_phrases, tf.move_punctuation])
def test_depth_is_no_limit(transform):
    assert transform(deep_tree(3000)) == deep_tree(3000)
