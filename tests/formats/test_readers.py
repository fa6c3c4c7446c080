"""Each format's own rules, on files as other tools write them."""

import re

import pytest

from spacy_disco import FormatError, Tree, read, write

from ..examples import T, brackets


def tiger(*sentences):
    return f"<corpus><body>{''.join(sentences)}</body></corpus>"


def sentence(id, nonterminals="", root="n"):
    words = '<t id="a" word="Es" pos="PPER"/><t id="b" word="geht" pos="V"/>'
    words += '<t id="c" word="." pos="$."/>'
    return (
        f'<s id="{id}"><graph root="{root}"><terminals>{words}</terminals>'
        f"<nonterminals>{nonterminals}</nonterminals></graph></s>"
    )


CLAUSE = '<nt id="n" cat="S"><edge label="SB" idref="a"/><edge label="HD" idref="b"/></nt>'
VROOT = '<nt id="r" cat="VROOT"><edge label="--" idref="n"/><edge label="--" idref="c"/></nt>'


@pytest.mark.parametrize("graph", [sentence("s1", CLAUSE), sentence("s1", CLAUSE + VROOT, "r")])
def test_tiger_puts_loose_words_under_the_root(graph):
    tree = Tree.from_string(tiger(graph))
    assert str(tree) == "(ROOT (S (PPER 0=Es) (V 1=geht)) ($. 2=.))"
    assert (tree.id, tree.functions[:3]) == ("s1", ("SB", "HD", None))


def test_tiger_with_a_word_as_root():
    tree = Tree.from_string(tiger(sentence("s1", root="a")))
    assert str(tree) == "(ROOT (PPER 0=Es) (V 1=geht) ($. 2=.))"


def test_an_edge_to_nothing_is_named_and_skipping_is_opt_in(tmp_path):
    path = tmp_path / "corpus.xml"
    broken = sentence("a-3", CLAUSE.replace('"b"', '"x"'))
    path.write_text(tiger(sentence("a-2", CLAUSE), broken, sentence("a-4", CLAUSE)))
    with pytest.raises(FormatError, match=r"corpus\.xml, sentence a-3: .*'x'"):
        list(read(path))
    errors = []
    assert [tree.id for tree in read(path, on_error=errors.append)] == ["a-2", "a-4"]
    assert len(errors) == 1


def test_external_entities_are_not_read(tmp_path):
    (tmp_path / "other.txt").write_text(sentence("inside", CLAUSE))
    doctype = f'<!DOCTYPE corpus [<!ENTITY e SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    (tmp_path / "corpus.xml").write_text(doctype + tiger("&e;"))
    with pytest.raises(FormatError, match=r"line 1.*XML is broken"):
        next(read(tmp_path / "corpus.xml"))


def test_entities_that_swell_are_refused():
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    text = f'<!DOCTYPE corpus [<!ENTITY e0 "0123456789">{levels}]>' + tiger(sentence("&e9;"))
    with pytest.raises(FormatError, match="XML is broken"):
        Tree.from_string(text)


def test_alpino_orders_words_by_number_and_drops_empty_phrases(tmp_path):
    words = "".join(
        f'<node begin="{n}" word="w{n}" pos="noun" rel="mwp" index="{n}"/>'
        for n in (10, 2, 11, 0, 1, 3, 4, 9, 5, 6, 8, 7)
    )
    empty = '<node cat="inf" rel="vc"><node index="2" rel="su"/></node>'
    shared = '<node index="10" rel="su"/>'
    (tmp_path / "17.xml").write_text(
        f'<alpino_ds><node cat="top"><node cat="mwu" rel="--">{words}{empty}{shared}</node></node>'
        "</alpino_ds>"
    )
    (tree,) = read(tmp_path / "17.xml")
    assert tree.words == tuple(f"w{n}" for n in range(12))
    assert (tree.id, brackets(tree)) == ("17", [("MWU", tuple(range(12)))])
    assert tree.secondary_edges == ((10, 13, "su"),)


def test_discbracket_with_the_sentence_after_a_tab():
    text = "(VROOT(S(VP(VP(PROAV 1)(VVPP 3))(VAINF 4))(VMFIN 2))($. 5))\t" + " ".join(T.words)
    assert Tree.from_string(text) == T


def test_discbracket_comments_and_tabs():
    assert Tree.from_string("\t(S\t(A\t0=a))\t(a comment") == Tree.from_string("(S (A 0=a))")


EXPORT = """%% made up for this test
#FORMAT 3
#BOT WORDTAG
1 N noun
#EOT WORDTAG
#BOS 12 2 949 1 %% a note
Es   PPER  3.Sg  SB  500  SB 501
geht V     --    HD  501 %% a note
#1   CARD  --    --  0
#500 S     --    --  0
#501 VP    --    OC  500
#EOS 12
"""


def test_export_with_tables_comments_and_secondary_edges():
    tree = Tree.from_string(EXPORT)
    assert str(tree) == "(ROOT (S (PPER 0=Es) (VP (V 1=geht))) (CARD 2=#1))"
    assert (tree.id, tree.morphology, tree.lemmas) == ("12", ("3.Sg", None, None), (None,) * 3)
    assert tree.secondary_edges == ((0, 5, "SB"),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(S (A 0=a) (B 0=b))", "line 1: the positions"),
        ("(S (A 0=a) (B 2=b))", "line 1: the positions"),
        ("\n(S (A 0=a) (B 1=b)", "line 2: a bracket is never closed"),
        ("(S (A 0=a)) (S (A 0=b))", "follows the tree"),
        ("(S (A 0=a) (B 1=b) c)", "'c' stands where a leaf"),
        (EXPORT.replace("OC  500", "OC  507"), r"line 6 \(sentence 12\): there is no phrase #507"),
        (EXPORT.replace("--  0\n#501", "--  501\n#501"), "cycle"),
        (EXPORT.replace("#EOS 12", ""), "no #EOS"),
        (EXPORT.replace("geht V ", "geht"), "'geht' has a field too many or too few"),
        ("( (S (A a)\n (B b c)))", "lines 1 to 2: .* not a tag and a word"),
        ("(S (A a)))", r"'\)' stands outside"),
        ('{"version": 1, "words": ["a"]}', "labels must be a list"),
        ('{"version": 1', "line 1: it is no JSON"),
        ("<corpus>\n<s>\n</corpus>", "line 3: the XML is broken"),
        ('[{"version": 1}]', "no array around"),
        ("Just some text.", "can't be told"),
    ],
)
def test_broken_trees_are_reported(text, message):
    with pytest.raises(FormatError, match=message):
        Tree.from_string(text)


def test_a_wrong_format_is_no_empty_treebank():
    with pytest.raises(FormatError, match="<corpus> and no <alpino_ds>"):
        Tree.from_string(T.to_string("tiger"), "alpino")


@pytest.mark.parametrize("empty", ['word="*" pos="-NONE-"', 'word="--" pos="-NONE-"', 'word="--"'])
def test_tiger_drops_empty_elements(empty):
    text = tiger(sentence("s1", CLAUSE)).replace('word="Es" pos="PPER"', empty)
    assert str(Tree.from_string(text)) == "(ROOT (S (V 0=geht)) ($. 1=.))"


def test_export_and_discbracket_drop_empty_elements():
    assert Tree.from_string(EXPORT.replace("PPER", "-NONE-")).words == ("geht", "#1")
    assert Tree.from_string("(S (-NONE- 0=*) (: 1=--))").words == ("--",)


def test_numbers_are_as_other_tools_need_them(tmp_path):
    ids = ["s2165", "t2165", "a b.7#1", "12"]
    write([T.replace(id=id) for id in ids], tmp_path / "a.export")
    assert re.findall(r"#BOS (\S+)", (tmp_path / "a.export").read_text("utf8")) == [
        "2165",
        "2166",
        "3",
        "12",
    ]
    assert [tree.id for tree in read(tmp_path / "a.export")] == ids
    assert re.findall(r'<nt id="s1_(\w+)', T.to_string("tiger")) == ["500", "501", "502", "503"]
