from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from spacy_disco import Tree, evaluate
from spacy_disco.explore.differences import agreeing, differences
from spacy_disco.explore.sheets import Sheet
from spacy_disco.reordering import reorder

from ..examples import T, trees
from .conftest import WRONG


def test_phrases_and_tags_that_only_one_side_has():
    missed, wrong = (list(map(repr, nodes)) for nodes in differences(T, WRONG))
    assert missed == [
        "<VP Darüber … nachgedacht werden>",
        "<VP Darüber … nachgedacht>",
        "<PROAV Darüber>",
    ]
    assert wrong == ["<PP Darüber>", "<VP nachgedacht werden>", "<ADV Darüber>"]


def test_punctuation_and_functions_make_no_difference():
    gold = Tree.from_string("(ROOT (NP-SBJ (N 0=a) (N 2=b)) ($, 1=,))")
    assert differences(gold, Tree.from_string("(ROOT (NP (N 0=a) (X 1=,) (N 2=b)))")) == ([], [])


@given(trees(max_words=6), st.data())
def test_the_marks_are_the_errors_that_the_scores_count(gold, data):
    shuffled = reorder(gold, data.draw(st.permutations(range(len(gold)))))
    predicted = shuffled.replace(words=gold.words)
    scores = evaluate(gold, predicted)
    missed, wrong = differences(gold, predicted)
    counts, tags = scores.brackets, scores.words - scores.correct_tags
    assert len(missed) == counts.gold - counts.correct + tags
    assert len(wrong) == counts.predicted - counts.correct + tags


def test_only_phrases_that_agree_all_through_are_folded():
    text = "(S (NP (D 0=a) (N 1=b)) (VP (V 2=c) ({} (D 3=d) (N 4=e))) (NP ({} 5=f) (N 6=g)))"
    gold, predicted = (Tree.from_string(text.format(*pair)) for pair in (["NP", "D"], ["PP", "A"]))
    assert [list(map(repr, side)) for side in agreeing(gold, predicted)] == [["<NP a b>"]] * 2


@given(trees(max_words=20, annotated=True), st.data())
def test_the_words_of_both_trees_line_up(gold, data):
    parents = list(gold.parents)
    parents[data.draw(st.integers(0, len(gold) - 1))] = len(gold)
    predicted = gold.replace(parents=parents, scores=[0.5] * len(parents))
    above, below = (
        [(word.get("data-word"), word[1].get("x")) for word in svg.iterfind(".//*[@data-word]")]
        for svg in map(ElementTree.fromstring, Sheet(gold, (), predicted).for_page({"fold": True}))
    )
    assert above == below


def test_trees_that_cut_the_words_differently_are_drawn_too():
    gold, predicted = map(Tree.from_string, ["(NP (N 0=ab))", "(VP (N 0=a) (N 1=b))"])
    assert [">ab<" in svg for svg in Sheet(gold, (), predicted).for_page({})] == [True, False]
