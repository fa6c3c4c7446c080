import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_disco import Tree, read
from spacy_disco import transforms as tf
from spacy_disco.trees import join_trees

from ..examples import T, brackets, deep_tree, trees

SHE = "(NP-SBJ (PRP she))"
SAID = f"{SHE} (VP (VBD said) (SBAR (-NONE- 0) (S (-NONE- *T*-1))))"
NP, PP, S = (f"({label} (-NONE- *T*-1))" for label in ("NP", "PP", "S"))
WITH_TRACES = [
    f"(SBARQ (WHNP-1 (WP What)) (SQ (VBD did) {SHE} (VP (VB buy) {NP})) (. ?))",
    f"(SBARQ (WHNP-1 (WP Who)) (SQ {NP} (VP (VBD left))) (. ?))",
    f"(NP (NP (DT the) (NN man)) (SBAR (WHNP-1 (WP who)) (S {NP} (VP (VBD left)))))",
    f"(SBAR (WHNP-1 (WP who)) (S {SHE} (VP (VBD said) (SBAR (S {NP} (VP (VBD left)))))))",
    f"(SBAR (WHNP-1 (WP what)) (S {SHE} (VP (VBZ has) (S (VP (TO to) (VP (VB do) {NP}))))))",
    f"(S (NP-TPC-1 (NNS Beans)) {SHE} (ADVP (RB never)) (VP (VBZ eats) {NP}) (. .))",
    f"(S (PP-TPC-1 (TO To) (NP (NNP Mary))) (, ,) {SHE} (VP (VBD gave) (NP (PRP it)) {PP}))",
    f"(SINV (PP-TPC-1 (IN In) (NP (PRP it))) (VP (VBZ is) {PP}) (NP-SBJ (NN tea)) (. .))",
    f"(SINV (`` ``) (S-TPC-1 {SHE} (VP (VB go))) (, ,) ('' '') (VP (VBD said) {S}) (NP (NNP Jo)))",
    f"(S (S-TPC-1 (NP (PRP It)) (VP (VBZ works))) (, ,) {SAID} (. .))",
    f"(S (S-TPC-1 (VP (VB Go))) (, ,) {SHE} (VP (VBZ seems) (S (VP (TO to) (VP (VB say) {S})))))",
    f"(S-1 (NP (NNS Prices)) (PRN (, ,) (S {SAID}) (, ,)) (VP (MD will) (VP (VB rise))) (. .))",
    "(S (NP (NP (DT A) (NN talk)) (PP (-NONE- *ICH*-1))) (VP (VBZ is) (VP (VBN planned)"
    " (PP-1 (IN on) (NP (NNS bees))) (NP-TMP (NN today)))) (. .))",
    "(S (NP (NP (PRP It)) (S (-NONE- *EXP*-1))) (VP (VBZ is) (ADJP (JJ hard))"
    " (S-1 (VP (TO to) (VP (VB say))))))",
    "(SQ (VBZ Is) (ADJP (JJ so)) (NP (NP (PRP it)) (S (-NONE- *EXP*-1))) (S-1 (VP (VBG going))))",
]


@pytest.mark.parametrize("text", WITH_TRACES)
def test_the_surface_is_the_tree_without_its_traces(text, tmp_path):
    (tmp_path / "a.mrg").write_text(text)
    (tree,), (plain,) = read(tmp_path / "a.mrg"), read(tmp_path / "a.mrg", traces=False)
    assert brackets(tree) != brackets(plain)
    assert tf.to_surface(tree) == tf.to_surface(plain) == plain
    assert tf.to_surface(tf.strip_functions(tree)) == tf.strip_functions(plain)


def test_other_schemes_keep_the_block_with_the_head():
    assert brackets(tf.to_surface(T)) == [("S", (0, 1, 2, 3)), ("VP", (2,)), ("VP", (2, 3))]
    loose = Tree.from_string("(ROOT (CONJ (n 0=a) (n 2=b) (vg 3=en) (n 4=c)) (let 1=,))")
    assert brackets(tf.to_surface(loose)) == [("CONJ", (0, 1, 2, 3, 4))]


@given(trees(["it", "a", ",", '"'], ["VBD", "NN", "IN", ",", '"'], annotated=True), st.data())
def test_any_tree_loses_its_gaps_and_no_word(tree, data):
    labels = st.sampled_from(["S", "SINV", "SBAR", "SBARQ", "VP", "NP", "WHNP", "PRN", "ADJP"])
    tree = tree.replace(
        labels=[*tree.tags, "ROOT", *[data.draw(labels) for _ in tree.phrase_numbers]],
        scores=[0.5] * len(tree.labels),
    )
    for source in (tree, join_trees([tree, tree])):
        surface = tf.to_surface(source)
        assert not surface.constituents(discontinuous=True)
        assert (surface.words, surface.id, surface.score) == (source.words, source.id, source.score)
        assert surface.functions[: len(source)] == source.functions[: len(source)]
        assert {node.score for node in surface.root.descendants} == {0.5}


def test_a_deep_tree_is_no_obstacle():
    tree = deep_tree(2000)
    tree = tree.replace(labels=["NN"] * 2000 + list(tree.labels[2000:]))
    assert tf.to_surface(tree) == tree


@pytest.mark.parametrize("transform", [tf.to_surface, tf.raise_phrases])
def test_a_tree_from_a_doc_keeps_its_spans_and_sentences(transform):
    tree = Tree.from_string(WITH_TRACES[0])
    doc = Doc(Vocab(), words=list(tree.words) * 2)
    doc[:5]._.disco_tree = doc[5:]._.disco_tree = tree
    whole = transform(doc._.disco_tree)
    assert whole == join_trees([transform(tree)] * 2)
    assert [node.spans for node in whole.constituents("VP")] == [[doc[3:4]], [doc[8:9]]]
    assert [head for head, _ in whole.dependencies()].count(None) == 2


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        ('(S (NP (PRP She)) (VP (VBD said) (" ") (UH no) (" ") (CC and) (VBD left)) (. .))', "<>"),
        ('(S (INTJ (UH No)) (, ,) (" ") (NP (PRP he)) (VP (VBD said)) (. .))', ">"),
        ('(S (NP (PRP He)) (VP (VBD said) (, ,) (" ") (INTJ (UH No))) (. .))', "<"),
        ('(NP (" ") (DT a) (" \') (NN word) (" \') (" "))', "<<>>"),
        ("(NP (DT a) ('' \") (NN word) ('' \"))", "<>"),
        ("(NP (DT a) ('' \") (NN word))", ">"),
    ],
)
def test_quotes_get_penns_two_tags(text, sides):
    tags = tf.penn_tags(Tree.from_string(text)).tags
    assert "".join({"``": "<", "''": ">"}.get(tag, "") for tag in tags) == sides


def test_a_docs_spaces_tell_a_quotes_side():
    tree = Tree.from_string('(NP (NN tea) (" ") (NN time))')
    for spaces, tag in (([True, False, False], "``"), ([False, True, False], "''")):
        doc = Doc(Vocab(), words=list(tree.words), spaces=spaces)
        doc[:]._.disco_tree = tree
        assert tf.to_surface(doc._.disco_tree).tags[1] == tag


def test_slips_are_mended_only_in_penn_trees():
    assert tf.penn_tags(Tree.from_string("(NP (PRO$ my) (NN cat))")).tags == ("PRP$", "NN")
    old = Tree.from_string("(IP (NP (PRO$ my) (N cat)) (BEP is))")
    assert tf.penn_tags(old) == old
