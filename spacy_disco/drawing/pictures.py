"""Drawing trees and action graphs."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from ..errors import FormatError, TreeError
from ..reordering import Edge
from ..trees import Node, Tree
from . import limits
from .action_layout import lay_out_actions
from .catalog import PictureFormat, picture_format
from .figure import Figure
from .graphs import Edges, Sentence, action_graphs
from .outline import outline
from .style import Style
from .tree_layout import lay_out_trees

Nodes = Iterable[Node] | Node | str
"""A string is a search pattern."""


def draw(
    tree: Tree,
    format: str = "text",
    *,
    functions: bool = True,
    scores: bool = False,
    heads: bool = False,
    root: bool = True,
    tags: bool = True,
    secondary_edges: bool = True,
    marked: Nodes = (),
    folded: Nodes = (),
    black: bool = False,
    width: int | None = None,
    font: str | None = None,
    dpi: int | None = None,
) -> Any:
    """A picture of the tree: a string of text, svg, html, tikz or latex, or bytes of pdf or png.

    `functions` to `secondary_edges` say what is shown, where the tree has it. `marked` nodes are
    highlighted, and `folded` phrases become triangles. `black` uses no colour and no grey. Text of
    more than `width` cells goes on in further strips. `font` is a name or a file, for pdf and png.

    >>> print(draw(Tree.from_string("(S (VP (V 0=wake) (PRT 2=up)) (PRP 1=her))")))
      ROOT
        │
        S
      ┌─┴──┐
     VP    │
      ╞════│════╕
      V   PRP  PRT
    wake  her  up
    """
    if not isinstance(tree, Tree):
        raise TreeError(f"draw takes a Tree, such as doc._.disco_tree, not {type(tree).__name__}")
    chosen = picture_format(format, width, font, dpi)
    style = Style(functions, scores, heads, root, tags, secondary_edges)
    return written(tree_figures([(tree, marked, folded)], chosen, style), chosen, black)


def draw_actions(
    source: Sentence,
    format: str = "text",
    *,
    edges: Edges | None = None,
    black: bool = False,
    width: int | None = None,
    font: str | None = None,
    dpi: int | None = None,
) -> Any:
    """A picture of the action graph, as arcs from head to dependent over each sentence.

    A Doc or Span brings its `disco_actions`, and a Tree the graph of its canonical order. `edges`
    takes their place, and is needed for a list of words. A head of `None` is the sentence's end.

    >>> print(draw_actions(["wake", "her", "up"], edges=[(0, 2, "MOVE-L")]))
        MOVE-L
      ╭─────────╮
      │         ▼
    wake  her  up
    """
    chosen = picture_format(format, width, font, dpi)
    graphs = action_graphs(source, edges)
    return written((action_figure(*graph, chosen) for graph in graphs), chosen, black)


def notebook_picture(tree: Tree) -> str | None:
    """SVG, or `None` for a tree that is too large to show unasked."""
    try:
        return draw(tree, "svg") if len(tree) <= limits.WORDS_IN_NOTEBOOK else None
    except FormatError:
        return None


def tree_figures(
    trees: Sequence[tuple[Tree, Nodes, Nodes]], format: PictureFormat, style: Style
) -> list[Figure]:
    """Of trees with their marked and folded nodes. Their columns must agree, and will line up."""
    outlines = []
    for tree, marked, folded in trees:
        format.check(len(tree), len(tree.phrase_numbers) + len(tree.secondary_edges))
        numbers = _numbers(tree, marked, "marked"), _numbers(tree, folded, "folded")
        outlines.append(outline(tree, style, *numbers))
    return lay_out_trees(outlines, format.ruler)


def action_figure(words: Sequence[str], edges: Sequence[Edge], format: PictureFormat) -> Figure:
    format.check(len(words), len(edges))
    return lay_out_actions(words, edges, format.ruler)


def _numbers(tree: Tree, nodes: Nodes, use: str) -> set[int]:
    if isinstance(nodes, str):
        nodes = tree.search(nodes)
    numbers = set()
    for node in [nodes] if isinstance(nodes, Node) else nodes:
        if not isinstance(node, Node):
            raise TreeError(f"{use} takes nodes or one pattern, and {node!r} is no node")
        if node.tree != tree:
            raise TreeError(f"{node!r} can't be {use}, as it is a node of another tree")
        numbers.add(node.number)
    return numbers


def written(figures: Iterable[Figure], format: PictureFormat, black: bool) -> Any:
    """A string, or bytes if the format is binary."""
    pieces = format.write(replace(figure, colour=not black) for figure in figures)
    return b"".join(pieces) if format.is_binary else "".join(pieces)
