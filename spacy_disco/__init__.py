"""Discontinuous constituency parsing for spaCy."""

from .documents import Action, register_extensions
from .errors import AnnotationError, DiscoError, DiscoWarning, FormatError, ModelError, TreeError
from .evaluation import Scores, evaluate
from .formats import read, write
from .trees import Node, Tree

__all__ = [
    "Action",
    "AnnotationError",
    "DiscoError",
    "DiscoWarning",
    "FormatError",
    "ModelError",
    "Node",
    "Scores",
    "Tree",
    "TreeError",
    "evaluate",
    "read",
    "write",
]

register_extensions()
