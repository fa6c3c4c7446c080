"""The tree type and its stored record."""

from .builder import TreeBuilder, join_trees
from .head_rules import HeadRules
from .heads import Dependency
from .node import Link, Node
from .tree import ROOT, ROOT_LABELS, SecondaryEdge, Tree

__all__ = [
    "ROOT",
    "ROOT_LABELS",
    "Dependency",
    "HeadRules",
    "Link",
    "Node",
    "SecondaryEdge",
    "Tree",
    "TreeBuilder",
    "join_trees",
]
