"""Discontinuous constituency parsing for spaCy."""

from .documents import Action, register_extensions
from .errors import (
    AnnotationError,
    DiscoError,
    DiscoWarning,
    FormatError,
    ModelError,
    PatternError,
    TreeError,
)
from .evaluation import Scores, evaluate, paired_bootstrap
from .formats import read, write
from .search import Match, Pattern, SearchCancelled, SearchTimeout
from .senter.tokenizer import use_tokenizer
from .trees import Node, Tree

__all__ = [
    "Action",
    "AnnotationError",
    "DiscoError",
    "DiscoWarning",
    "FormatError",
    "Match",
    "ModelError",
    "Node",
    "Pattern",
    "PatternError",
    "Scores",
    "SearchCancelled",
    "SearchTimeout",
    "Tree",
    "TreeError",
    "evaluate",
    "paired_bootstrap",
    "read",
    "use_tokenizer",
    "write",
]

register_extensions()
