"""Drawing trees and action graphs."""

from collections.abc import Iterable

from ..errors import TreeError
from ..trees import Node, Tree
from .action_layout import lay_out_actions
from .catalog import picture_format
from .graphs import Edges, Sentence, action_graphs
from .tree_layout import lay_out_tree


def draw(
    tree: Tree,
    format: str = "text",
    *,
    functions: bool = True,
    scores: bool = False,
    marked: Iterable[Node] = (),
    width: int | None = None,
) -> str:
    """A picture of the tree as text, svg, html, tikz or latex.

    `functions` and `scores` put those after the labels, where the tree has them. `marked` nodes
    are highlighted. Text of more than `width` cells goes on in further strips.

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
    chosen = picture_format(format, width)
    numbers = set()
    for node in marked:
        if node.tree != tree:
            raise TreeError(f"{node!r} can't be marked, as it is a node of another tree")
        numbers.add(node.number)
    return "".join(chosen.write([lay_out_tree(tree, chosen.ruler, functions, scores, numbers)]))


def draw_actions(
    source: Sentence, format: str = "text", *, edges: Edges | None = None, width: int | None = None
) -> str:
    """A picture of the action graph, as arcs from head to dependent over each sentence.

    A Doc or Span brings its `disco_actions`, and a Tree the graph of its canonical order. `edges`
    takes their place, and is needed for a list of words. A head of `None` is the sentence's end.

    >>> print(draw_actions(["wake", "her", "up"], edges=[(0, 2, "MOVE-L")]))
        MOVE-L
      ╭─────────╮
      │         ▼
    wake  her  up
    """
    chosen = picture_format(format, width)
    graphs = action_graphs(source, edges)
    return "".join(chosen.write(lay_out_actions(*graph, chosen.ruler) for graph in graphs))
