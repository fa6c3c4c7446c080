from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_disco import DiscoError, Tree, evaluate, write
from spacy_disco.evaluation import BracketScorer, Counts
from spacy_disco.evaluation.brackets import is_counted, plain_label
from spacy_disco.evaluation.orders import OrderScores
from spacy_disco.evaluation.parameters import PROPER
from spacy_disco.evaluation.statistics import describe

from ..examples import T, trees


def score(gold, predicted):
    return evaluate([Tree.from_string(gold)], [Tree.from_string(predicted)])


@pytest.mark.parametrize(
    ("gold", "predicted", "counts"),
    [
        ("(NP-SBJ (N 0=a))", "(NP=2 (N 0=a))", (1, 1, 1)),
        ("(PRT (N 0=a))", "(ADVP (N 0=a))", (1, 1, 1)),
        ("(-A- (N 0=a))", "(-B- (N 0=a))", (1, 1, 0)),
        ("(S (NP (NP (N 0=a))))", "(S (NP (N 0=a)))", (3, 2, 2)),
        ("(S (N 0=a) (X ($. 1=x)))", "(ROOT (S (N 0=a)) (Y (N 1=x)))", (1, 1, 1)),
        ("(S (N 0=a) (N 1=x))", "(ROOT (S (N 0=a)) ($. 1=x))", (1, 1, 0)),
        ("(S (N 0=a) (N 1=&))", "(ROOT (S (N 0=a)) (N 1=&))", (1, 1, 1)),
        ("(S (N 0=a) (N 1=-LRB-))", "(ROOT (S (N 0=a)) (N 1=#LRB#))", (1, 1, 1)),
        ("(S (N 0=a))", "(NOPARSE (N 0=a))", (1, 0, 0)),
    ],
)
def test_the_rules_for_brackets(gold, predicted, counts):
    assert score(gold, predicted).brackets == Counts(*counts)


def test_discontinuous_scores_count_only_gaps():
    gold = "(S (VP (A 0=a) (V 2=v)) (N 1=n) (NP (A 3=b) (N 5=c)) ($, 4=,))"
    scores = score(gold, "(S (VP (A 0=a) (N 2=v)) (X (N 1=n) (A 3=b)) (N 5=c) ($, 4=,))")
    assert scores.disco_brackets == Counts(gold=1, predicted=2, correct=1)
    assert (scores.disco_recall, scores.disco_precision, scores.tag_accuracy) == (100, 50, 80)
    assert (scores["f1"], scores.exact_match) == (pytest.approx(200 / 3), 0)


def test_gold_with_no_gap_has_no_discontinuous_f1():
    scores = score("(S (A 0=a) (B 1=b) (C 2=c))", "(S (X (A 0=a) (C 2=c)) (B 1=b))")
    assert scores.disco_f1 is None


def test_a_length_cutoff_counts_punctuation():
    assert [evaluate([T], [T], max_length=limit).sentences for limit in (4, 5)] == [0, 1]


def test_paths_and_single_trees_are_scored_too(tmp_path):
    write([T], tmp_path / "gold.export")
    assert evaluate(tmp_path / "gold.export", T).f1 == 100


def test_a_missing_sentence_is_named():
    other = Tree.from_string("(S (N 0=Ja))")
    with pytest.raises(DiscoError, match=r"sentence 2 differs.*'Ja'.*Darüber"):
        evaluate([T, other, T], [T, T])
    with pytest.raises(DiscoError, match=r"sentence 2 differs.*no more"):
        evaluate([T, other], [T])


@given(trees())
def test_a_tree_matches_itself(tree):
    scores = evaluate([tree], [tree])
    assert scores.exact_match == 100
    assert scores.f1 in (100, None)


def test_other_tokens_are_compared_by_characters():
    scorer = BracketScorer()
    scorer.add(
        Tree.from_string("(S (NP (A 0=3,5-jarige) (N 1=kat)) (V 2=slaapt))"),
        Tree.from_string("(S (NP (Q (A 0=3,5)) (let 1=-) (A 2=jarige) (N 3=kat)) (V 4=slaapt))"),
    )
    assert scorer.scores.brackets == Counts(gold=2, predicted=3, correct=2)
    assert (scorer.scores.unaligned_words, scorer.scores.words) == (1, 3)


def test_statistics():
    found = describe([T, Tree.from_string("(ROOT (S (N 0=a) (N 2=b)) ($, 1=,))")]).to_dict()
    assert (found["sentences"], found["tokens"], found["sentences_with_gaps"]) == (2, 8, 1)
    assert (found["gap_degrees"], found["labels_with_gaps"]) == ({0: 2, 1: 2}, {"VP": 2})
    assert list(found["actions"].values()) == [1, 1, 1, 0, 0, 0, 1]


def test_the_measures_of_reordering():
    scores = OrderScores()
    scores.add([0, 2, 3, 1, 4], [0, 2, 1, 3, 4])
    scores.add([0, 1, 2], [0, 1, 2])
    assert scores.to_dict() == pytest.approx(
        {
            "edge_recall": 100 / 3,
            "edge_precision": 50,
            "edge_f1": 40,
            "relocated_recall": 200 / 3,
            "relocated_precision": 100,
            "relocated_f1": 80,
            "relocated_gold": 37.5,
            "relocated_predicted": 25,
            "exact_order": 50,
            "lcs": 70,
            "lsd": 0.25,
        }
    )
    assert evaluate([T], [T])["relocated_gold"] == 60


def test_unlabelled_scores():
    gold = "(S (VP (A 0=a) (V 2=v)) (NP (N 1=n)))"
    scores = score(gold, "(S (NP (A 0=a) (V 2=v)) (X (Y (N 1=n))))")
    assert (scores.unlabelled_brackets, scores.unlabelled_disco_f1) == (Counts(3, 4, 3), 100)
    assert (scores["unlabelled_precision"], scores.disco_f1) == (75, 0)


@given(trees(), st.randoms(use_true_random=False))
def test_brackets_are_counted_as_sets_of_words_would_be(gold, random):
    parents = list(gold.parents)
    for word in random.sample(range(len(gold)), min(2, len(gold))):
        parents[word] = random.randrange(len(gold), len(parents))
    predicted = gold.replace(parents=parents)
    counted = [i for i, word in enumerate(gold.words) if is_counted(word, gold.tags[i])]

    def brackets(tree, least_gaps):
        found = Counter()
        for node in tree.constituents():
            words = frozenset(counted.index(i) for i in node.indices if i in counted)
            gaps = len({word for word in words if word - 1 not in words}) - 1
            if gaps >= least_gaps and PROPER.counts_label(node.label):
                found[plain_label(node.label), words] += 1
        return found

    scores = evaluate(gold, predicted)
    for least_gaps, counts in enumerate([scores.brackets, scores.disco_brackets]):
        wanted, found = brackets(gold, least_gaps), brackets(predicted, least_gaps)
        assert counts == Counts(wanted.total(), found.total(), (wanted & found).total())


def test_a_tree_as_deep_as_it_is_long():
    size = 5000
    labels = [*["NN"] * size, "ROOT", *["VP"] * size]
    inner = list(range(size + 1, 2 * size + 1))
    gold = Tree(["a"] * size, labels, [*inner, -1, *range(size, 2 * size)])
    swapped = gold.replace(parents=[inner[1], inner[0], *gold.parents[2:]])
    scores = evaluate(gold, swapped)
    assert (scores.brackets, scores.disco_brackets) == (
        Counts(size, size, size - 1),
        Counts(0, 1, 0),
    )
