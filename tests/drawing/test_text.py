import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from wcwidth import wcswidth

from spacy_disco import Tree
from spacy_disco.drawing import draw, draw_actions

from ..examples import AWKWARD_WORDS, T, trees

GOES_LEFT = "─┐┬┘┴┤┼═╕╤╛╧╡╪"
GOES_RIGHT = "─┌┬└┴├┼═╒╤╘╧╞╪"
GOES_UP = "└┘┴├┤┼╘╛╧╞╡╪"
SHARED = Tree(
    ["Waar", "praat", "je", "over"],
    ["bw", "ww", "vnw", "vz", "ROOT", "WHQ", "SV1", "PP"],
    [5, 6, 6, 7, -1, 4, 5, 6],
    functions=["whd", "hd", "su", "hd", None, None, "body", "pc"],
    secondary_edges=[(0, 7, "obj1")],
)


def flat(words):
    return Tree(words, ["X"] * len(words) + ["ROOT"], [len(words)] * len(words) + [-1])


def test_a_tree_with_gaps():
    assert T.draw().splitlines() == [
        "                        ROOT",
        "              ┌───────────┴───────────┐",
        "              S                       │",
        "           ┌──┴──┐                    │",
        "           │    VP                    │",
        "   ╒═══════│═════╧══════════════╕     │",
        "  VP       │                    │     │",
        "   ╞═══════│═════════╕          │     │",
        " PROAV   VMFIN     VVPP       VAINF  $.",
        "Darüber  muss   nachgedacht  werden   .",
    ]


def test_its_action_graph():
    assert draw_actions(T).splitlines() == [
        "                     MOVE-R",
        "           ╭─────────────────────────╮",
        "    MOVE-L │            SPAN         │",
        "   ╭───────│───────╮ ╭─────────╮     │",
        "   │       ▼       ▼ │         ▼     │",
        "Darüber  muss  nachgedacht  werden   .",
    ]


def parent_in_picture(lines, name):
    """Follow the line up from a label and along the bar, as a reader does."""
    y, found = next((y, m) for y, line in enumerate(lines) if (m := re.search(name, line)))
    x, y = (found.start() + found.end()) // 2, y - 1
    while lines[y][x] == "│":
        y -= 1
    if lines[y][x].isalnum():
        y += 1
    else:
        while lines[y][x] in GOES_LEFT or (lines[y][x] == "│" and lines[y][x + 1] in GOES_LEFT):
            x -= 1
        while lines[y][x] not in GOES_UP:
            assert lines[y][x] in GOES_RIGHT + "│"
            x += 1
    return next(m[0] for m in re.finditer(r"\w+", lines[y - 1]) if m.start() <= x < m.end())


@given(trees(max_words=12))
def test_the_tree_can_be_read_from_its_picture(tree):
    names = ["ROOT" if label == "ROOT" else f"N{n}x" for n, label in enumerate(tree.labels)]
    lines = draw(tree.replace(labels=names)).splitlines()
    assert lines[-1].split() == list(tree.words)
    assert lines[-2].split() == names[: len(tree)]
    for name, parent in zip(names, tree.parents, strict=True):
        assert parent < 0 or parent_in_picture(lines, name) == names[parent]


@pytest.mark.parametrize("word", ["日本語", "😀", "e\u0301e\u0301", "👩\u200d🔬", *AWKWARD_WORDS])
def test_what_follows_any_word_is_aligned(word):
    *_, bar, tags, words = lines = draw(flat([word, "!"])).split("\n")
    assert len(lines) == 4
    assert wcswidth(words) == wcswidth(tags) == wcswidth(bar)


def test_control_characters_are_spelled_out():
    words = draw(flat(["\x1b[2J", "a\u202eb", "\ud800", "\u0301"])).splitlines()[-1]
    assert words.split() == ["\\x1b[2J", "a\\u202eb", "\\ud800", "◌\u0301"]


@given(trees(words=["kat", "日本", "."], max_words=20), st.integers(20, 40))
def test_strips_hold_every_label_once(tree, width):
    whole, cut = draw(tree), draw(tree, width=width)
    assert max(map(wcswidth, cut.splitlines())) <= width
    assert sorted(re.findall(r"\w+", cut)) == sorted(re.findall(r"\w+", whole))
    strips = cut.split("\n\n")
    assert [word for strip in strips for word in strip.splitlines()[-1].split()] == list(tree.words)


def test_functions_scores_and_marks():
    tree = Tree(["Ja"], ["ITJ", "ROOT", "S"], [2, -1, 1], functions=["HD", None, "--"])
    tree = tree.replace(scores=[None, 0.5, 0.987])
    assert draw(tree).split() == ["ROOT", "│", "S", "│", "ITJ-HD", "Ja"]
    picture = draw(tree, functions=False, scores=True, marked=tree.constituents())
    assert picture.split() == ["ROOT", "0.50", "│", "«S", "0.99»", "│", "ITJ", "Ja"]


def test_a_secondary_edge_ends_in_the_index_of_its_node():
    assert draw(SHARED).splitlines()[-2].split() == [
        *["bw-whd", "[1]", "ww-hd", "vnw-su", "[1]-obj1", "vz-hd"]
    ]
    assert parent_in_picture(draw(SHARED, functions=False).splitlines(), r"\[1\](?= +vz)") == "PP"
    assert draw(SHARED, secondary_edges=False) == draw(SHARED.replace(secondary_edges=[]))
    assert "Waar [1]" in draw(SHARED, tags=False, functions=False)
    assert "[" not in draw(SHARED, folded="PP")


def test_a_secondary_edge_into_a_folded_phrase_names_its_words():
    tree = SHARED.replace(secondary_edges=[(3, 5, "x")])
    assert "[over]-x" in draw(tree, folded="PP")


def test_a_folded_phrase_has_a_triangle_for_each_block():
    assert draw(T, root=False, tags=False, heads=True, folded="VP").splitlines() == [
        "       S",
        "   ┌───┴───┐",
        "  VP       │",
        "   ╞═══════│═════════════╕",
        "╱──△──╲    │    ╱────────△───────╲",
        "Darüber  ^muss  nachgedacht werden  .",
    ]


def test_without_tags_a_word_keeps_its_function_and_its_mark():
    *_, functions, words = draw(SHARED, tags=False, secondary_edges=False).splitlines()
    assert functions.split() == ["whd", "hd", "su", "hd"]
    assert words.split() == list(SHARED.words)
    assert "«muss»" in draw(T, tags=False, marked=T.leaves[1])
