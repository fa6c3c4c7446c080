import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_disco import AnnotationError, DiscoError, Tree, TreeError

from ..examples import T_TEXT, T, deep_tree, trees

SENTENCE, OUTER, INNER = T.constituents()


@pytest.fixture
def doc():
    doc = Doc(Vocab(), words=["Ja", "Darüber", "muss", "\n", "nachgedacht", "werden", "."])
    doc[:1]._.disco_tree = Tree.from_string("(S (PTK 0=Ja))")
    doc[1:]._.disco_tree = T
    return doc


def test_relatives():
    assert INNER.ancestors == (OUTER, SENTENCE, T.root)
    assert (OUTER.siblings, T.leaves[1].siblings) == ((T.leaves[1],), (OUTER,))
    assert [node.label for node in OUTER.descendants] == ["VP", "PROAV", "VVPP", "VAINF"]
    assert T.root.ancestors == T.root.siblings == T.leaves[0].descendants == ()


def test_a_node_as_a_tree_of_its_own():
    edges = [(3, 8, "SB"), (1, 8, "SB"), (0, 6, "SB")]
    scored = T.replace(scores=[*[None] * 5, 0.1, 0.2, 0.3, 0.4], secondary_edges=edges)
    tree = scored.constituents("VP")[0].to_tree()
    assert str(tree) == "(ROOT (VP (VP (PROAV 0=Darüber) (VVPP 1=nachgedacht)) (VAINF 2=werden)))"
    assert (tree.scores[3:], tree.secondary_edges) == ((None, 0.3, 0.4), ((2, 5, "SB"),))
    assert (str(T.leaves[1].to_tree()), T.root.to_tree()) == ("(ROOT (VMFIN 0=muss))", T)


def test_the_words_in_gaps(doc):
    (phrase,) = Tree.from_string(
        "(ROOT (X (A 0=a) (A 3=d) (A 5=f)) (B 1=b) (B 2=c) (B 4=e))"
    ).constituents()
    assert (phrase.gaps, phrase.gap_words) == (((1, 2), (4,)), (("b", "c"), ("e",)))
    assert SENTENCE.gaps == SENTENCE.gap_words == ()
    assert doc._.disco_trees[1].constituents("VP")[0].gap_spans == [doc[2:3]]


@given(trees(), st.sampled_from(["NP", None]), st.sampled_from([True, None]))
def test_outermost_phrases_are_in_no_other_of_their_kind(tree, label, discontinuous):
    every = tree.constituents(label, discontinuous)
    wanted = [node for node in every if not set(node.ancestors) & set(every)]
    assert tree.constituents(label, discontinuous, outermost=True) == wanted


@given(trees(), st.data())
def test_the_lowest_phrase_is_the_last_that_holds_the_words(tree, data):
    words = data.draw(st.sets(st.integers(0, len(tree) - 1), min_size=1, max_size=3))
    holding = [node for node in (tree.root, *tree.constituents()) if words <= set(node.indices)]
    assert tree.lowest_phrase(words) == holding[-1]


def test_the_lowest_phrase_over_tokens(doc):
    for tree in (doc._.disco_tree, doc._.disco_trees[1]):
        outer, inner = tree.constituents("VP")
        assert tree.lowest_phrase([doc[4], doc[1]]) == tree.lowest_phrase(doc[1]) == inner
        assert tree.lowest_phrase(doc[3:6]) == outer
        assert tree.lowest_phrase(doc[5:]) == tree.root
    assert T.lowest_phrase(3) == OUTER


def test_words_that_are_not_in_the_tree(doc):
    first, second = doc._.disco_trees
    for tree, words, cause in [
        (T, [5], "no word 5"),
        (T, [-1], "no word -1"),
        (T, doc[1:3], "from a Doc"),
        (second, doc[3], "at least one"),
        (second, doc[:2], "token 0"),
        (first, doc[:2], "token 1"),
        (second, ["muss"], "not str"),
        (second, doc.copy()[1:3], "another Doc"),
    ]:
        with pytest.raises((TreeError, AnnotationError), match=cause):
            tree.lowest_phrase(words)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:3])
    with pytest.raises(AnnotationError, match="retokenized"):
        second.lowest_phrase(doc[3])


def test_phrases_as_a_span_group(doc):
    tree = doc._.disco_tree
    assert [span.label_ for span in tree.to_span_group()] == ["S", "S", "VP", "VP", "VP", "VP"]
    doc.spans["verbal"] = tree.to_span_group(doc._.disco_trees[1].search("VP"))
    (loaded,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(Vocab())
    assert [(span.id_, span.label_, span.text) for span in loaded.spans["verbal"]] == [
        ("0", "VP", "Darüber"),
        ("0", "VP", "nachgedacht werden"),
        ("1", "VP", "Darüber"),
        ("1", "VP", "nachgedacht"),
    ]
    with pytest.raises(AnnotationError, match="another Doc"):
        doc.copy()._.disco_tree.to_span_group([tree.root])
    with pytest.raises(AnnotationError, match="from a Doc"):
        T.to_span_group()


def test_nltk_trees_move_no_word_in_silence():
    nltk = pytest.importorskip("nltk")
    assert T.to_nltk() == nltk.Tree.fromstring(
        "(ROOT (S (VP* (VP* (PROAV Darüber))) (VMFIN muss)"
        " (VP* (VP* (VVPP nachgedacht)) (VAINF werden))) ($. .))"
    )
    assert T.to_nltk("keep") == nltk.Tree.fromstring(T_TEXT)
    with pytest.raises(DiscoError, match="one of split, raise, keep"):
        T.to_nltk("move")


@given(trees(), st.sampled_from(["split", "raise"]))
def test_nltk_trees_have_the_words_in_order(tree, gaps):
    pytest.importorskip("nltk")
    assert tree.to_nltk(gaps).pos() == list(zip(tree.words, tree.tags, strict=True))


def test_without_nltk_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "nltk", None)
    with pytest.raises(DiscoError, match="pip install nltk"):
        T.to_nltk()


def test_depth_is_no_limit():
    tree = deep_tree(3000)
    assert (len(tree.leaves[-1].ancestors), len(tree.root.descendants)) == (3001, 6000)
    assert [tree.lowest_phrase([0, 2999])] == tree.constituents("S", outermost=True)
