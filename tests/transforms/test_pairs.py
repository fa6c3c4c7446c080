import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_disco import Tree
from spacy_disco.transforms import move_punctuation, pair_marks, remove_punctuation

from ..examples import trees


def tree_of(text):
    """From phrases in angle brackets. A word may have a tag after a slash."""
    words = (word.partition("/") for word in text.replace(">", " > ").split())
    names = {"(": "-LRB-", ")": "-RRB-"}
    parts = (
        ")" if w == ">" else f"({w[1:]}" if w[0] == "<" else f"({tag or 'X'} {names.get(w, w)})"
        for w, _, tag in words
    )
    return Tree.from_string(f"(ROOT {' '.join(parts)})", "ptb")


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ("<S <NP <NP the agency> ( <NP WHO>> ) won>", "<S <NP <NP the agency> ( <NP WHO> )> won>"),
        ('" <S <NP Big " plans> fail>', '<S <NP " Big " plans> fail>'),
        ('<S we <VP said " <S go>>> . "', '<S we <VP said " <S go> . ">>'),
        ("<NP a „ big ( very>  ) “", "<NP a „ big ( very ) “>"),
        ("<VP came [ <PP from <NP ] us>>>", "<VP came <PP [ from ] <NP us>>>"),
        ("<VP [ to <VP help <NP ] us>>>", "<VP [ to <VP help ] <NP us>>>"),
        ("<PP in [ <NP ... ] Australia>>", "<PP in [ ... ] <NP Australia>>"),
        ("<S <NP Jo '/POS dog> ' <NP no> ' now>", None),
        ("<S <NP it ,> \"/'' <S he said> \"/`` so>", None),
        ("<S <NP item 1> ) <NP ( )>>", None),
    ],
)
def test_a_phrase_with_one_mark_gets_the_other(given, wanted):
    assert pair_marks(tree_of(given)) == tree_of(wanted or given)


@given(trees(), st.data())
def test_only_marks_move_and_once_is_enough(tree, data):
    words = [data.draw(st.sampled_from([word, word, "(", ")", '"'])) for word in tree.words]
    tree = move_punctuation(tree.replace(words=words, secondary_edges=()))
    paired = pair_marks(tree)
    assert remove_punctuation(paired) == remove_punctuation(tree)
    assert pair_marks(paired) == paired
