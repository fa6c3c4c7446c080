from hypothesis import given
from hypothesis import strategies as st

from spacy_disco import Tree, evaluate
from spacy_disco.explore.differences import differences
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
