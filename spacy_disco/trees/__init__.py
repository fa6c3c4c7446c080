"""The tree type and its stored record."""

from .builder import TreeBuilder, join_trees
from .node import Node
from .tree import ROOT, ROOT_LABELS, SecondaryEdge, Tree

__all__ = ["ROOT", "ROOT_LABELS", "Node", "SecondaryEdge", "Tree", "TreeBuilder", "join_trees"]
