import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from lxml import html
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_disco import AnnotationError, FormatError, Tree, TreeError
from spacy_disco.drawing import draw, draw_actions, notebook_picture
from spacy_disco.drawing.catalog import FORMATS
from spacy_disco.drawing.spelling import visible

from ..examples import AWKWARD_WORDS, T, deep_tree
from .test_text import SHARED, flat

MARKUP = ["<b>&", "</svg><script>alert(1)</script>", '"/><a', "\x00", "\ud800", "\uffff"]
TEX = ["\\input{x}", "$x_1^2$", "~", "}", "{", "|", "``", "!`", "--", "\\\\", ";", "^^M", "[a]"]
TEXTS = [name for name, format in FORMATS.items() if not format.is_binary]


def words_of(svg):
    groups = ElementTree.fromstring(svg.encode()).iterfind(".//*[@data-word]")
    return ["".join(group.itertext()) for group in groups]


def interleaved(count):
    """Each phrase has two words, and crosses all the others."""
    parents = [*range(2 * count + 1, 3 * count + 1)] * 2 + [-1] + [2 * count] * count
    return Tree(["w"] * 2 * count, ["N"] * 2 * count + ["ROOT"] + ["S"] * count, parents)


def test_a_notebook_gets_no_picture_of_a_huge_tree():
    assert notebook_picture(T) == draw(T, "svg")
    assert notebook_picture(deep_tree(501)) is None


def test_svg_sets_heads_and_secondary_edges_apart():
    svg = ElementTree.fromstring(draw(SHARED, "svg", heads=True))
    assert words_of(draw(SHARED, "svg")) == list(SHARED.words)
    heads = [group for group in svg.findall(".//*[@class]") if "head" in group.get("class")]
    assert {group.find("{*}text").text for group in heads} >= {"WHQ", "ww", "vz"}
    assert len(svg.findall(".//*[@stroke-width='2.5']")) == 4
    assert len(svg.findall(".//*[@stroke-dasharray]")) == 1
    (end,) = svg.findall(".//*[@class='secondary']")
    assert (end.get("data-blocks"), end[0].text) == ("0-0", "Secondary edge obj1: Waar")


@pytest.mark.parametrize("format", ["svg", "tikz"])
def test_black_has_no_other_colour_and_keeps_gaps_and_marks_apart(format):
    pictures = [draw(tree, format, black=True, marked="S|PP") for tree in (T, SHARED)]
    pictures.append(draw_actions(T, format, black=True))
    colours = re.findall(r'(?:"#|HTML}{)(\w+)', "".join(pictures))
    assert {colour[:3].lower() for colour in colours} == {"000", "fff"}
    assert len(re.findall(r"<rect [^>]*stroke=|draw\[\w+, rounded", pictures[0])) == 2


def test_with_no_display_the_text_is_readable_and_the_svg_well_formed(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    for tree in (T, Tree.from_string("(ROOT (NP (N 0=<b>&)))")):
        assert tree.draw().splitlines()[-1].split() == list(tree.words)
        assert words_of(tree.draw("svg")) == words_of(tree._repr_svg_()) == list(tree.words)


def test_markup_stays_text_in_words_labels_functions_and_edges():
    words = [*AWKWARD_WORDS, *MARKUP]
    size = len(words)
    tree = Tree(
        words,
        [*words, "ROOT", *words],
        [*range(size + 1, 2 * size + 1), -1, *[size] * size],
        functions=[*words, None, *words],
    )
    edges = [(None, index, word) for index, word in enumerate(words)]
    assert words_of(draw(tree, "svg")) == list(map(visible, words))
    assert words_of(draw_actions(tree, "svg", edges=edges)) == [*map(visible, words), "END"]
    page = html.fromstring(draw(tree, "html"))
    assert len(page.xpath("//script")) == 1
    assert not page.xpath("//b | //a | //*[@src or @href]")


def test_svg_sets_gaps_and_marks_apart():
    svg = ElementTree.fromstring(draw(T, "svg", marked=T.constituents("S")))
    phrases = svg.findall(".//*[@data-blocks]")
    assert [(group.get("class"), group.get("data-blocks"), group[0].text) for group in phrases] == [
        ("phrase", "0-4", "ROOT: Darüber muss nachgedacht werden ."),
        ("phrase marked", "0-3", "S: Darüber muss nachgedacht werden"),
        ("gapped", "0-0 2-3", "VP: Darüber … nachgedacht werden"),
        ("gapped", "0-0 2-2", "VP: Darüber … nachgedacht"),
    ]
    assert len({group.find("{*}rect").get("fill") for group in phrases}) == 3


@pytest.mark.parametrize("format", TEXTS)
def test_a_tree_with_no_words_and_a_very_deep_one(format):
    assert "ROOT" not in draw(flat([]), format)
    depth = 1100 if format not in ("tikz", "latex") else 600
    chain = Tree(["w"], ["N", "ROOT", *["XP"] * depth], [depth + 1, -1, *range(1, depth + 1)])
    assert draw(chain, format).count("XP") >= depth


def test_the_graph_of_a_doc_has_an_end_for_each_sentence():
    words = ["a", "b", "c", "\n", "d", "e", "f"]
    doc = Doc(Vocab(), words=words, sent_starts=[word in "ad" for word in words])
    with pytest.raises(AnnotationError, match="parse it first"):
        draw_actions(doc)
    doc._.disco_order = [0, 2, 1, 4, 6, 5]
    edges = [(0, 2, "MOVE-L"), (None, 1, "MOVE-R")]
    first, second = (draw_actions(list(part), edges=edges) for part in ("abc", "def"))
    assert first.splitlines()[-1].split() == ["a", "b", "c", "END"]
    assert draw_actions(doc) == f"{first}\n\n{second}"
    assert draw_actions(doc[4:], edges=doc._.disco_actions) == second
    with pytest.raises(AnnotationError, match="of one sentence"):
        draw_actions(doc, edges=[(0, 5, "SPAN")])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: draw(T, "gif"), FormatError, "use one of text, svg"),
        (lambda: draw(T, "svg", font="Arial"), FormatError, "only pdf and png"),
        (lambda: draw(T, "pdf", dpi=100), FormatError, "only png"),
        (lambda: draw(T, folded=["VP"]), TreeError, "nodes or one pattern"),
        (lambda: draw(flat(["a"] * 2001)), FormatError, "2,000 words that text takes"),
        (lambda: draw(flat(["a"] * 10_001), "svg"), FormatError, "10,000 words that svg"),
        (lambda: draw(deep_tree(2000)), FormatError, "10,000,000 cells"),
        (lambda: draw(interleaved(2001), "svg"), FormatError, "2,000 gaps"),
        (lambda: draw(interleaved(500), "svg"), FormatError, "100,000 crossings"),
        (lambda: draw_actions(["a"] * 2001, edges=[]), FormatError, "2,000 words"),
        (lambda: draw(T, "svg", width=80), FormatError, "only text"),
        (lambda: draw(None), TreeError, "takes a Tree"),
        (lambda: draw(T, marked=[flat(["a"]).root]), TreeError, "another tree"),
        (lambda: draw(deep_tree(1000), "tikz"), FormatError, "too large for TeX"),
        (lambda: draw_actions(["a"]), AnnotationError, "words with edges"),
        (lambda: draw_actions(T, edges=[(0, 5, "SPAN")]), AnnotationError, r"\(0, 5, 'SPAN'\)"),
        (lambda: draw_actions(T, edges=[(1, 1, "SPAN")]), AnnotationError, "two words"),
    ],
)
def test_bad_requests(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_tex_specials_are_escaped():
    assert r"{\texttt{\char92}input\{x\}\%\&\#}" in draw(flat(["\\input{x}%&#"]), "tikz")


def has_tikz():
    if not all(map(shutil.which, ["pdflatex", "kpsewhich", "pdftotext"])):
        return False
    return subprocess.run(["kpsewhich", "tikz.sty"], capture_output=True).returncode == 0


def compiled_words(source, folder):
    (folder / "tree.tex").write_text(source, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "tree.tex"]
    result = subprocess.run(command, cwd=folder, capture_output=True, errors="replace")
    assert result.returncode == 0, result.stdout[-2000:]
    return subprocess.check_output(
        ["pdftotext", "-layout", "tree.pdf", "-"], cwd=folder, text=True
    ).split()


@pytest.mark.skipif(not has_tikz(), reason="needs pdflatex with TikZ, and pdftotext")
def test_tikz_compiles(tmp_path):
    pictures = [draw(T, "tikz", marked=[T.root]), draw_actions(T, "tikz")]
    pictures += [draw(SHARED, "tikz", heads=True), draw(T, "tikz", folded="VP", black=True)]
    pictures += [draw(flat([word]), "tikz") for word in [*TEX, *MARKUP, "#%", "10 000"]]
    body = "\n\n".join(pictures)
    source = f"\\documentclass{{article}}\\usepackage{{tikz}}\\begin{{document}}{body}"
    found = compiled_words(source + "\\end{document}", tmp_path)
    assert {"MOVE-L", "VMFIN", "<b>&", "\\input{x}", "$x_1^2$", "--", "#%", "\\x00"} <= set(found)
    assert "muss" in compiled_words(draw(flat(["„muss“", "muss", "«", *TEX]), "latex"), tmp_path)
