"""Treebank files. Each format has a file with its reader and its writer."""

from .catalog import FORMATS
from .nested import to_nested
from .nltk_trees import to_nltk
from .reading import from_string, read
from .writing import to_string, write

__all__ = ["FORMATS", "from_string", "read", "to_nested", "to_nltk", "to_string", "write"]
