import pytest
from spacy.training import Example
from spacy.vocab import Vocab

from spacy_disco import Tree, evaluate
from spacy_disco.annotation import tree_to_doc
from spacy_disco.evaluation import BracketScorer, Breakdown, Counts
from spacy_disco.pipeline.scoring import score_trees
from spacy_disco.transforms import join_functions, strip_functions

GOLD = Tree.from_string(
    "(S (NP-SBJ (NN Ann)) (VP (VBD put) (NP (PRP it)) (PP-LOC-CLR (IN on) (NP (NN ice)))"
    " (NP-TMP (NN today))) (. .))"
)
PREDICTED = Tree.from_string(
    "(S (NP-SBJ (NN Ann)) (VP (VBD put) (NP-TMP (PRP it)) (PP-LOC (IN on) (NP (NN ice)))"
    " (ADVP-MNR (NN today))) (. .))"
)


def test_functions_are_scored_whole_on_the_phrases_that_were_found():
    scores = evaluate(GOLD, PREDICTED)
    assert (scores["function_recall"], scores.function_f1) == (50, 40)
    assert scores["function_precision"] == pytest.approx(100 / 3)
    assert scores.function_accuracy == pytest.approx(400 / 6)
    assert (scores.leaf_function_f1, scores.secondary_f1) == (None, None)


def test_functions_may_stand_in_the_labels():
    assert evaluate(GOLD, join_functions(PREDICTED)).function_f1 == 40
    indexed = Tree.from_string("(NP-SBJ-1=2 (WW#LRB#met-t#RRB# 0=a))")
    scores = evaluate(Tree.from_string("(NP-SBJ (N a))"), indexed)
    assert (scores.function_f1, scores.leaf_functions.predicted) == (100, 0)


def test_a_side_with_no_functions_has_no_figures():
    for pair in ((GOLD, strip_functions(GOLD)), (strip_functions(GOLD), GOLD)):
        figures = evaluate(*pair).to_dict()
        assert {value for name, value in figures.items() if "function" in name} == {None}


def test_phrases_over_the_same_words_are_paired_from_the_top():
    gold = Tree.from_string("(NP-SBJ (NP-TMP (NP (NN a))))")
    assert evaluate(gold, Tree.from_string("(NP-SBJ (NP-TMP (NN a)))")).function_accuracy == 100


def test_the_functions_of_words_and_secondary_edges():
    def tree(functions, edges):
        labels = ["bw", "ww", "vnw", "vz", "let", "ROOT", "WHQ", "SV1", "PP"]
        return Tree(
            ["Waar", "praat", "je", "over", "?"],
            labels,
            [6, 7, 7, 8, 5, -1, 5, 6, 7],
            functions=[*functions.split(), None, None, "body", "pc"],
            secondary_edges=edges,
        )

    gold = tree("whd hd su hd --", [(0, 8, "obj1")])
    scores = evaluate(gold, tree("whd hd obj1 hd x", [(0, 8, "obj1"), (0, 7, "obj1"), (8, 6, "x")]))
    assert (scores.leaf_function_accuracy, scores.function_accuracy) == (75, 100)
    assert (scores["secondary_recall"], scores.secondary_f1) == (100, 50)
    assert evaluate(gold, tree("whd hd su hd --", [(0, 8, "mod")])).secondary_f1 == 0
    assert evaluate(gold, tree("whd hd su hd --", [])).secondary_f1 is None

    scorer = BracketScorer(breakdown := Breakdown())
    scorer.add(gold, tree("whd hd su hd --", [(0, 8, "obj1"), (0, 7, "obj1"), (8, 6, None)]))
    assert breakdown.secondary_by_function == {"obj1": Counts(1, 2, 1), "none": Counts(0, 1, 0)}


def test_the_training_log_has_them_as_fractions():
    vocab = Vocab()
    logged = score_trees([Example(tree_to_doc(PREDICTED, vocab), tree_to_doc(GOLD, vocab))])
    assert (logged["function_f1"], logged["secondary_f1"]) == (0.4, None)
    assert logged["function_acc"] == pytest.approx(4 / 6)
