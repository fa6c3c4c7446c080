"""Orders in which a tree has no gaps, and the action graphs that lead to them (Sun et al.)."""

from .actions import MOVE_L, MOVE_R, SPAN, Edge, action_graph, backward_edges, forward_edges
from .permuting import reorder, restore
from .rearrangement import MODES, rearrange

__all__ = [
    "MODES",
    "MOVE_L",
    "MOVE_R",
    "SPAN",
    "Edge",
    "action_graph",
    "backward_edges",
    "forward_edges",
    "rearrange",
    "reorder",
    "restore",
]
