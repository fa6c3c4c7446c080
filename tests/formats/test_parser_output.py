"""What a parser's trees look like in brackets."""

import pytest

from spacy_disco import FormatError, Tree, read, write
from spacy_disco.formats import to_string

GOLD = Tree.from_string("(S (NP-SBJ (PRP We)) (VBD won))")
PARSED = GOLD.replace(scores=[0.5] * 5, lemmas=["we", "win"], secondary_edges=[(0, 3, "X")])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("format", ["discbracket", "ptb"])
def test_functions_are_asked_for(format, tmp_path):
    write([PARSED], tmp_path / "a", format)
    assert "(NP (PRP" in (tmp_path / "a").read_text()
    assert "(NP-SBJ (PRP" in to_string(PARSED, format, functions=True)
    assert "(NP-SBJ (PRP" in to_string(GOLD, format, functions=True)


def test_a_treebank_keeps_its_functions_in_penn_brackets():
    assert "(NP-SBJ (PRP" in GOLD.to_string("ptb")


@pytest.mark.parametrize("format", ["discbracket", "ptb"])
@pytest.mark.parametrize("failure", ["(())", "()", "(ROOT)", "(TOP ())"])
def test_a_failed_parse_can_be_a_tree_with_no_words(format, failure, tmp_path):
    (tmp_path / "a").write_text(f"{failure}\n{GOLD.to_string(format)}\n{failure}\n")
    assert [len(tree) for tree in read(tmp_path / "a", failed_parses=True)] == [0, 2, 0]
    with pytest.raises(FormatError, match="line 1: the tree has no words"):
        list(read(tmp_path / "a"))


def test_parsed_quotes_get_the_tags_that_evalb_needs():
    tree = Tree.from_string('(NP (" ") (UH no) (" "))').replace(scores=[0.5] * 5)
    assert tree.to_string("ptb") == """(ROOT (NP (`` ") (UH no) ('' ")))"""
