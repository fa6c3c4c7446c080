import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_disco import DiscoError, Tree, evaluate, paired_bootstrap
from spacy_disco.evaluation import Counts, compare_scores

from ..examples import T, deep_tree, trees

WRONG = T.replace(labels=[*T.labels[:-1], "NP"])
FLAT = T.replace(parents=[6, 6, 6, 6, 5, -1, 5, 6, 7])


def test_errors_by_label_length_and_gaps():
    two_gaps = Tree.from_string("(S (X (A 0=a) (A 2=a) (A 4=a) (A 6=a)) (B 1=b) (B 3=b) ($, 5=,))")
    same = [two_gaps, deep_tree(10), deep_tree(11), deep_tree(60)]
    found = evaluate([T, *same], [WRONG, *same], breakdown=True).breakdown
    assert list(found.by_label.items()) == [
        ("S", Counts(83, 83, 83)),
        ("VP", Counts(2, 1, 1)),
        ("X", Counts(1, 1, 1)),
        ("NP", Counts(0, 1, 0)),
    ]
    assert list(found.disco_by_label) == ["VP", "X", "NP"]
    assert found.by_gaps == {0: Counts(83, 83, 83), 1: Counts(2, 2, 1), 2: Counts(1, 1, 1)}
    assert found.by_length == {
        "1-10": Counts(15, 15, 14),
        "11-20": Counts(11, 11, 11),
        "41+": Counts(60, 60, 60),
    }


@settings(max_examples=40)
@given(trees(), st.data())
def test_each_breakdown_adds_up_to_the_totals(gold, data):
    parents = st.integers(len(gold), len(gold.labels) - 1)
    moved = [data.draw(parents) for _ in gold.words]
    predicted = gold.replace(parents=[*moved, *gold.parents[len(gold) :]])
    scores = evaluate(gold, predicted, breakdown=True)
    found = scores.breakdown

    def total(table):
        return Counts(*map(sum, zip(*(vars(row).values() for row in table.values()), strict=True)))

    assert (
        total(found.by_label) == total(found.by_gaps) == total(found.by_length) == scores.brackets
    )
    assert total(found.disco_by_label) == scores.disco_brackets
    counts = scores.brackets
    assert sum(len(one.missing) for one in found.worst) == counts.gold - counts.correct
    assert sum(len(one.extra) for one in found.worst) == counts.predicted - counts.correct


def test_the_worst_sentences_are_named_as_in_the_file():
    long = deep_tree(9)
    bare = FLAT.replace(labels=[*FLAT.labels[:-1], "NP"])
    gold = [long, T, T, T.replace(id="s4"), T]
    predicted = [long, T, WRONG, bare, FLAT]
    worst = evaluate(gold, predicted, max_length=5, breakdown=True, worst=2).breakdown.worst
    assert [(one.id, len(one.missing), len(one.extra)) for one in worst] == [
        ("s4", 3, 1),
        ("3", 1, 1),
    ]
    assert (worst[1].missing, worst[1].extra) == (T.constituents()[2:], WRONG.constituents("NP"))
    assert evaluate(T, T).breakdown is None


def test_the_calibration_error():
    first = T.replace(scores=[*[None] * 5, 0.75, 1.0, 0.25, 0.9])
    second = WRONG.replace(scores=[*[0.5] * 5, 0.25, None, 0.21, 0.95])
    scores = evaluate([T, T, T], [first, second, T])
    filled = [tuple(bin) for bin in scores.calibration.bins if bin.size]
    assert filled == [
        (0.2, 0.3, 2, pytest.approx(0.23), 1),
        (0.9, 1.0, 3, pytest.approx(0.95), pytest.approx(2 / 3)),
    ]
    assert scores["ece"] == pytest.approx((2 * 0.77 + 3 * (0.95 - 2 / 3)) / 5)
    assert scores["disco_ece"] == pytest.approx((2 * 0.77 + 2 * 0.425) / 4)
    assert scores["tree_ece"] == 0.25
    assert evaluate(first, T)["ece"] is None


def test_calibration_counts_the_brackets_that_the_scorer_counts():
    gold = Tree.from_string("(ROOT (NP (N 0=a)) ($. 1=.))")
    twice = Tree.from_string("(ROOT (NP (NP (N 0=a))) (X ($. 1=.)))")
    scores = evaluate(gold, twice.replace(scores=[None, None, None, 0.0, 1.0, 0.5]))
    assert (sum(scores.calibration.sizes), scores.ece) == (2, 0)


def test_the_interval_is_that_of_a_binomial_difference():
    """Each sentence has one bracket, and only the first system finds it in 100 of 400."""
    right, wrong = (Tree.from_string(f"({label} (N 0=a))") for label in ("NP", "VP"))
    first, second = [right] * 300 + [wrong] * 100, [right] * 200 + [wrong] * 200
    result = paired_bootstrap(iter([right] * 400), first, second, samples=2000)
    assert (result.f1.first, result.f1.second, result.f1.difference) == (75, 50, 25)
    margin = 196 * (0.25 * 0.75 / 400) ** 0.5
    assert (result.f1.low, result.f1.high) == pytest.approx((25 - margin, 25 + margin), abs=0.4)
    assert result.disco_f1 is None


def test_the_bootstrap_is_paired_and_seeded():
    gold, mixed = [T] * 30, [T, WRONG, FLAT] * 10
    same = paired_bootstrap(gold, mixed, mixed, samples=50)
    assert (same.f1.low, same.f1.high, same.disco_f1.low, same.disco_f1.high) == (0, 0, 0, 0)
    a, b, c = (paired_bootstrap(gold, mixed, gold, samples=50, seed=seed) for seed in (1, 1, 2))
    assert a == b and a.f1 != c.f1
    assert a.disco_f1.low < a.disco_f1.difference == -40 < a.disco_f1.high < 0


def test_samples_with_no_gold_gap_are_left_out():
    found = paired_bootstrap([T, FLAT], [T, FLAT], [FLAT, FLAT], samples=50).disco_f1
    assert (found.low, found.high) == (100, 100)


def test_what_cannot_be_compared():
    with pytest.raises(DiscoError, match="sentence 2 differs"):
        paired_bootstrap([T, T], [T, T], [T])
    with pytest.raises(DiscoError, match="on 1 sentences"):
        compare_scores(evaluate(T, T), evaluate([T, T], [T, T]))
    with pytest.raises(DiscoError, match="at least one sample"):
        paired_bootstrap(T, T, T, samples=0)
    assert paired_bootstrap([], [], []).f1 is None


def test_faults_and_kinds_of_sentence_are_counted():
    start = '(S (VP (VB 0=Sell) (NP (DT 1=the) (Q 2=") (NN 3=firm)'
    gold = Tree.from_string(start + ' (Q 4=")) (PP (IN 5=in) (NP (CD 6=1987)))))')
    found = Tree.from_string(start + ') (Q 4=") (IN 5=in) (NP (NN 6=1987))))')
    bare = Tree.from_string("(S (NP (PRP 0=WE)) (VBD 1=LEFT))")
    breakdown = evaluate([gold, bare], [found, bare], breakdown=True).breakdown
    assert {name: tuple(counts.values()) for name, counts in breakdown.faults.items()} == {
        "np_with_bracket": (0, 0),
        "np_with_bracket_unpaired": (0, 0),
        "np_with_quote": (1, 1),
        "np_with_quote_unpaired": (0, 1),
        "preposition_without_pp": (0, 1),
        "verb_without_vp": (1, 1),
        "year": (1, 1),
        "year_not_number": (0, 1),
        "subtree": (0, 0),
        "subtree_not_phrase": (0, 0),
    }
    recalls = {kind: counts.recall for kind, counts in breakdown.by_kind.items()}
    assert recalls == {"capitals": 100, "commands": 80, "headlines": 80}


def test_subtrees_that_are_no_phrase_are_counted():
    tree = Tree.from_string(
        "(S (V 0=See) (NP (NP (N 1=men) (PP (P 2=in) (N 3=hats))) (C 4=and) (N 5=dogs)) (X 6=.))"
    )
    arcs = [(None, "root"), (0, "obj"), (3, "case"), (1, "nmod"), (5, "cc"), (1, "conj")]
    gold = tree.replace(arcs=[*arcs, (1, "punct")])
    found = tree.replace(arcs=[*arcs[:3], (0, "obl"), *arcs[4:], (0, "punct")])
    faults = evaluate([gold], [found], breakdown=True).breakdown.faults
    assert faults["subtree"] == {"gold": 3, "predicted": 3}
    assert faults["subtree_not_phrase"] == {"gold": 0, "predicted": 1}
