import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_disco import DiscoError, Tree
from spacy_disco import transforms as tf
from spacy_disco.trees import HeadRules, join_trees

from ..examples import T, deep_tree, trees

ACME = Tree.from_string(
    "(S (NP-SBJ (NNP Acme)) (VP (VBD bought) (NP (NNP Zenith)) (NP-TMP (JJ last) (NN year))) (. .))"
)
DUTCH = Tree.from_string(
    "(ROOT (let 0=') (SMAIN (vnw 1=Ik) (ww 2=zie) (NP (lid 3=de) (n 4=man))) (let 5=.))"
)


def head(text):
    return Tree.from_string(text).root.head_word.text


def test_heads_lead_down_to_a_word():
    clause = ACME.root.head
    assert (clause.label, clause.head.label, clause.head.head.text) == ("S", "VP", "bought")
    verb = clause.head_word
    assert (verb, verb.head, verb.head_word) == (ACME.leaves[1], None, verb)


def test_dependencies_have_functions_or_else_names_from_the_rules():
    assert ACME.dependencies() == [
        *[(1, "SBJ"), (None, "root"), (1, "OBJ")],
        *[(4, "NMOD"), (1, "TMP"), (1, "punct")],
    ]
    assert tf.strip_functions(ACME).dependencies()[0] == (1, "SBJ")


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("(SQ (WHNP (WP Who)) (VP (VBD left)))", ["SBJ", "root"]),
        ("(SQ (WHNP (WP Who)) (VBZ is) (NP (PRP he)))", ["PRD", "root", "SBJ"]),
        ("(S (NP (NN Today)) (NP (PRP he)) (VP (VBD left)))", ["dep", "SBJ", "root"]),
    ],
)
def test_a_clause_without_functions_has_one_subject(text, labels):
    assert [label for _, label in Tree.from_string(text).dependencies()] == labels


def test_a_conjunct_is_no_apposition_or_complement():
    joined = Tree.from_string("(VP (VP (VB eat)) (CC and) (VP (VB drink)))")
    chained = Tree.from_string("(VP (MD will) (VP (VB drink)))")
    assert [label for _, label in joined.dependencies()] == ["root", "CC", "COORD"]
    assert chained.dependencies()[1] == (0, "VC")


def test_a_gap_gives_crossing_arcs():
    assert [head for head, _ in T.dependencies()] == [2, None, 3, 1, 1]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("(NP (NML (NNP New) (NNP York)) (NNS taxis))", "taxis"),
        ("(NP (NP (NNP Ann) (POS 's)) (NML (NN tax) (NN form)))", "form"),
        ("(NP (NP (DT a) (NN talk)) (PP (IN on) (NP (NNS bees))))", "talk"),
        ("(NP (CD 5) (NN %))", "%"),
        ("(S (NP-SBJ (PRP her)) (PP-LOC-PRD (IN at) (NP (NN home))) (ADVP (RB again)))", "at"),
        ("(SINV (VP (VBN Attached)) (VP (VBZ is)) (NP (PRP it)))", "is"),
        ("(FRAG (: --) (SYM *) (JJ odd) (. !))", "odd"),
        ("(NP (lid een) (n bundel) (n deeltjes))", "bundel"),
        ("(SSUB (vnw hij) (ww slaapt))", "slaapt"),
        ("(CP (vg dat) (SSUB (vnw hij) (ww slaapt)))", "dat"),
        ("(NP (ART die) (NN Tasse) (NN Kaffee))", "Tasse"),
        ("(PP (ADV-MO nur) (APPR-AC mit) (NN-NK Milch))", "mit"),
        ("(CNP (KON-CD weder) (NN-CJ Tee) (KON-CD noch) (NN-CJ Milch))", "Tee"),
        ("(IP-MAT (NP-SBJ (D The) (N miller)) (VBD came) (. .))", "came"),
        ("(SENT (NP-SUJ (DET Le) (NC four)) (VN (V chauffe)) (PONCT .))", "chauffe"),
        ("(X (Y ,) (Z a) (Z b))", "a"),
    ],
)
def test_rules_fit_the_scheme(text, word):
    assert head(text) == word


def test_functions_come_before_rules_and_rules_settle_the_rest():
    assert head("(NP (n-det Ans) (n-hd fiets))") == "fiets"
    assert head("(NP (adj-hd oude) (n-hd fiets) (n-app Gazelle))") == "fiets"
    assert head("(NP (lid-det de) (n-mod kans) (CP-vc (vg-cmp dat) (ww-body kan)))") == "kans"
    assert head("(SMAIN (let-hd ,) (ww kom))") == "kom"


def test_each_joined_sentence_keeps_its_root_and_its_punctuation():
    joined = join_trees([DUTCH, DUTCH])
    heads = [2, 2, None, 4, 2, 2, 8, 8, None, 10, 8, 8]
    for tree in (joined, tf.strip_functions(joined), pickle.loads(pickle.dumps(joined))):
        assert [head for head, _ in tree.dependencies()] == heads
    assert [head for head, _ in tf.remove_punctuation(joined).dependencies()].count(None) == 2
    pieces = join_trees([DUTCH, DUTCH], in_pieces=True)
    assert [head for head, _ in pieces.dependencies()].count(None) == 1


@given(trees(annotated=True))
def test_dependencies_make_one_tree(tree):
    heads = [head for head, _ in tree.dependencies()]
    assert [word for word, head in enumerate(heads) if head is None] == [tree.root.head_word.number]
    for node in tree.constituents():
        outward = [word for word in node.indices if heads[word] not in node.indices]
        assert outward == [node.head_word.number]


@given(st.data())
def test_projected_dependencies_come_back(data):
    order = data.draw(st.permutations(range(6)))
    heads, relations = [None] * 6, ["root"] * 6
    for place, word in enumerate(order[1:], 1):
        heads[word] = data.draw(st.sampled_from(order[:place]))
        relations[word] = data.draw(st.sampled_from(["nsubj", "nmod:poss", "punct"]))
    tags = ["VERB", "PUNCT", "NN", "PUNCT", "NOUN", "SYM"]
    tree = tf.project(list("a,b.c%"), tags, heads, relations, lambda *_: "NP")
    assert tree.dependencies() == list(zip(heads, relations, strict=True))


def test_depth_and_emptiness_are_no_obstacle():
    assert len(deep_tree(3000).dependencies()) == 3000
    empty = tf.remove_words(T, range(5))
    assert (empty.root.head, empty.dependencies()) == (None, [])


def test_own_rules_replace_those_of_the_scheme(tmp_path):
    path = tmp_path / "rules.toml"
    path.write_text('base = "penn"\n[heads]\nVP = ["last -TMP"]\r\n', encoding="utf-8-sig")
    assert ACME.root.head_word.text == "bought"
    tree = ACME.with_head_rules(path)
    for copy in (tree, tf.remove_punctuation(tree), pickle.loads(pickle.dumps(tree))):
        assert copy.root.head_word.text == "year"
    assert tree.with_head_rules("penn").root.head_word.text == "bought"
    assert ACME.root.head_word.text == "bought"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "No such file.*penn"),
        ("[heads", "must be TOML"),
        ("head = 1", "no key 'head'"),
        ('base = "ptb"', "must be one of penn"),
        ('avoid = "SBJ"', "avoid must be a list"),
        ('[heads]\nVP = ["left VB"]', "heads.VP: 'left VB' must be 'first' or 'last'"),
        ('[relations]\nVP = ["near:OBJ NP"]', "relations.VP"),
    ],
)
def test_wrong_rules_are_refused_with_their_place(tmp_path, text, message):
    path = tmp_path / "rules.toml"
    if text is not None:
        path.write_text(text)
    with pytest.raises(DiscoError, match=f"rules.toml: .*{message}"):
        HeadRules.load(path)


def test_secondary_edges_show_at_both_ends():
    tree = Tree.from_string("(WHQ (vnw 0=Waar) (SV1 (ww 1=praat) (vnw 2=je) (PP (vz 3=over))))")
    tree = tree.replace(secondary_edges=[(0, tree.constituents("PP")[0].number, "obj1")])
    word, (phrase,) = tree.leaves[0], tree.constituents("PP")
    assert word.secondary_parents == ((phrase, "obj1"),)
    assert phrase.secondary_children == ((word, "obj1"),)
    assert word.secondary_children == phrase.secondary_parents == ()
