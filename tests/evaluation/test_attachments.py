import pytest

from spacy_disco import Tree, evaluate
from spacy_disco.evaluation import BracketScorer
from spacy_disco.transforms import move_punctuation, strip_functions
from spacy_disco.transforms.projection import project


def tree(heads, relations, text="My dog barks loudly ."):
    words = text.split()
    tags = ["PUNCT" if word == "." else "X" for word in words]
    return project(words, tags, heads, relations.split(), lambda head, dependents: "XP")


GOLD = tree([1, 2, None, 2, 2], "nmod:poss nsubj root advmod punct")


def test_punctuation_counts_and_subtypes_do_not():
    scores = evaluate(GOLD, tree([1, 2, None, 2, 3], "nmod obj root advmod punct"))
    assert (scores.uas, scores.las) == (80, 60)
    assert (scores["uas_no_punctuation"], scores["las_no_punctuation"]) == (100, 75)


def test_labels_are_not_compared_where_one_side_has_no_functions():
    gold = Tree.from_string("(S (NP-SBJ (NN Ann)) (VP (VBD left)))")
    scores = evaluate(gold, strip_functions(gold))
    assert (scores.uas, scores.las) == (100, None)


def test_other_tokens_give_an_f1():
    scorer = BracketScorer(attachments=True)
    other = tree(
        [1, 2, None, 2, 3, 2], "nmod nsubj root advmod dep punct", "My dog barks loud ly ."
    )
    scorer.add(GOLD, other)
    assert scorer.scores.uas == pytest.approx(100 * 8 / 11)


def test_punctuation_under_the_gold_root_may_be_in_its_phrase():
    gold = Tree.from_string("(ROOT (S (NP (NN 0=a) (NN 2=b)) (VP (VB 3=go))) (, 1=,))")
    assert evaluate(gold, move_punctuation(gold)).uas == 100


def test_no_word_of_a_failed_parse_is_right():
    scores = evaluate([GOLD, GOLD], [Tree([], ["ROOT"], [-1]), GOLD])
    assert (scores.uas, scores.tag_accuracy, scores.recall, scores.precision) == (50, 50, 50, 100)
    assert (scores.failed_parses, scores.exact_match) == (1, 50)
