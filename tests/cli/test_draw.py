import re
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import pytest

from spacy_disco import Tree, write
from spacy_disco.drawing import draw, draw_actions

from ..examples import T_TEXT, T, deep_tree, sample_trees

TREES = [tree.replace(id=f"s{number}") for number, tree in enumerate(sample_trees()[:5], 1)]


@pytest.fixture
def run(run):
    write(TREES, "trees.jsonl", "json")
    return partial(run, "draw")


def test_draws_standard_input(run):
    assert run("-", stdin=T_TEXT) == (0, f"Sentence 1\n{draw(T)}\n", "")
    assert run("-", "-n", "1", "--actions", stdin=T_TEXT)[1] == f"{draw_actions(T)}\n"
    assert run("-", "-n", "1", "--width", "20", stdin=T_TEXT)[1] == f"{draw(T, width=20)}\n"


def test_picks_sentences_by_number_and_id(run):
    output = run("trees.jsonl", "--sentences", "1,4-9", "--id", "s2")[1]
    pictures = [f"Sentence {n} (id s{n})\n{draw(TREES[n - 1])}" for n in (1, 2, 4, 5)]
    assert output == "\n\n".join(pictures) + "\n"


def test_stops_reading_after_the_last_wanted_sentence(run):
    assert run("-", "-n", "1", stdin=f"{T_TEXT}\n(ROOT (broken")[:2] == (0, f"{draw(T)}\n")


@pytest.mark.parametrize(
    ("name", "format"),
    [("a.svg", "svg"), ("a.html", "html"), ("a.tikz", "tikz"), ("a.tex", "latex")],
)
def test_the_suffix_tells_the_format(run, name, format):
    assert run("trees.jsonl", "--id", "s3", "-o", name) == (0, "", "")
    assert Path(name).read_text("utf-8") == f"{draw(TREES[2], format)}\n"


def test_the_options_are_those_of_draw(run):
    flags = ["--heads", "--no-root", "--no-tags", "--black", "--fold", "VP > VP", "--mark", "S"]
    options = {"heads": True, "root": False, "tags": False, "black": True}
    expected = draw(T, "svg", **options, folded="VP > VP", marked="S")
    assert run("-", "-n", "1", "--to", "svg", *flags, stdin=T_TEXT)[1] == f"{expected}\n"


def test_pdf_has_a_page_for_each_tree_and_png_is_one_picture(run):
    pytest.importorskip("typst")
    assert run("trees.jsonl", "-o", "a.pdf") == (0, "", "")
    assert re.search(rb"/Count 5\b", Path("a.pdf").read_bytes())
    assert run("trees.jsonl", "-n", "2", "-o", "a.png", "--dpi", "50") == (0, "", "")
    assert Path("a.png").read_bytes() == draw(TREES[1], "png", dpi=50)


def test_a_tree_past_the_limit_is_named(run):
    status, output, messages = run("-", stdin=f"{T_TEXT}\n{deep_tree(2001).to_string()}")
    assert (status, output) == (1, "")
    assert "sentence 2: the picture would have more than the 2,000 words" in messages


def test_many_trees_make_one_svg(run):
    svg = ElementTree.fromstring(run("trees.jsonl", "--to", "svg")[1])
    assert len(svg.findall(".//*[@data-word]")) == sum(map(len, TREES))


def test_moving_punctuation_closes_its_gaps(run):
    text = Tree.from_string("(ROOT (NP (N 0=a) (N 2=b)) ($, 1=,))").to_string()
    assert "═" in run("-", stdin=text)[1]
    assert "═" not in run("-", "--punctuation", "move", stdin=text)[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-n", "2,7"], "trees.jsonl: it has 5 sentence(s), so no sentence 7"),
        (["--id", "s9"], "no sentence has the id 's9'"),
        (["-n", "0"], "numbers from 1"),
        (["-n", "3-2"], "numbers from 1"),
        (["--to", "gif"], "use one of text, svg"),
        (["-o", "a.gif"], "the suffix doesn't tell"),
        (["--fold", "NP <"], "column"),
        (["--dpi", "72"], "only png"),
    ],
)
def test_bad_input_writes_nothing(run, arguments, message):
    status, output, messages = run("trees.jsonl", *arguments)
    assert (status, output) == (1, "")
    assert message in messages
