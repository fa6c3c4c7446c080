import zlib

import pytest

from benchmarks.constructions import masc, suite, traces
from spacy_disco import Tree
from spacy_disco.evaluation import Counts

EXTRAPOSED = (
    "( (S (NP-SBJ (NP (NN {})) (PP (-NONE- *ICH*-1))) (VP (VBD came) (PP-1 (IN of) (NP (NN it)))"
    " (NP-TMP (NN today))) (. .)) )\n"
)
ASKED = (
    "( (SBARQ (WHNP-1 (WP What)) (SQ (VBD did) (NP-SBJ (NN {})) (VP (VB try) (S (VP (TO to)"
    " (VP (VB say) (NP (-NONE- *T*-1))))))) (. ?)) )\n"
)
SHARED = (
    "( (VP (VP (VB {}) (NP (-NONE- *RNR*-1))) (CC and) (VP (VB sell) (NP (-NONE- *RNR*-1)))"
    " (NP-1 (NN it))) )\n"
)


@pytest.fixture
def folder(tmp_path):
    names = {zlib.crc32(f"f{number}".encode()) % 10: f"f{number}" for number in range(99)}
    for digit in (0, 8, 9):
        text = "".join(tree.format(names[digit]) for tree in (EXTRAPOSED, ASKED, SHARED))
        (tmp_path / f"{names[digit]}.mrg").write_text(text)
    return tmp_path


def test_gaps_are_counted_once_under_the_trace_that_made_them(folder):
    splits, flat = masc.with_trace_kinds(folder), masc.without_traces(folder)["dev"]
    gold, name = splits["dev"], traces.Namer(splits["train"])
    assert not any(tree.constituents(discontinuous=True) for tree in flat)
    rows = traces.count_constructions(gold, [flat[0], *gold[1:]], name)
    assert (rows["*ICH* PP"], rows["*T* WHNP"]) == (Counts(1, 0, 0), Counts(1, 1, 1))
    assert (rows["around another"], rows["all"]) == (Counts(1, 0, 0), Counts(3, 1, 1))
    assert traces.count_gapless(gold, gold) == {"*RNR*": (1, 1)}
    assert traces.count_gapless(gold, flat) == {"*RNR*": (1, 0)}


def test_a_false_gap_counts_against_the_construction_that_it_looks_like(folder):
    splits, flat = masc.with_trace_kinds(folder), masc.without_traces(folder)["dev"]
    rows = traces.count_constructions(flat, splits["dev"], traces.Namer(splits["train"]))
    assert (rows["*ICH* PP"], rows["*T*"]) == (Counts(0, 1, 0), Counts(0, 1, 0))


@pytest.mark.parametrize(("language", "least"), [("en", 150), ("de", 40)])
def test_a_third_of_each_suite_has_no_gap(language, least):
    items = suite.read_items(language)
    assert len(items) >= least
    assert all(item.has_gap != item.kind.startswith("no gap") for item in items)
    assert 0.3 < sum(not item.has_gap for item in items) / len(items) < 0.4


def test_an_item_needs_its_phrase_or_no_gap():
    items = {" ".join(item.words): item for item in suite.read_items("en")}
    gapped, plain = items["Olives she hates ."], items["Olives grow well in dry soil ."]
    right = Tree.from_string("(S (VP (N 0=Olives) (V 2=hates) (. 3=.)) (N 1=she))")
    wrong = right.replace(labels=[*right.labels[:-1], "NP"])
    assert (gapped.is_right(right), gapped.is_right(wrong)) == (True, False)
    labels = [*"NVAPAN.", "ROOT", "VP"]
    assert plain.is_right(Tree(plain.words, labels, [7, 8, 8, 8, 8, 8, 7, -1, 7]))
    assert not plain.is_right(Tree(plain.words, labels, [8, 7, 8, 8, 8, 8, 7, -1, 7]))
    assert list(
        suite.report([gapped, plain], [wrong, Tree(plain.words, labels, [7] * 7 + [-1, 7])])
    )[-1].split() == ["All", "1", "of", "2", "50.0%"]
