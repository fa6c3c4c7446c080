"""Functions from a tree to a tree."""

from .continuity import merge_phrases, raise_phrases, split_phrases
from .functions import join_functions, split_functions, strip_functions
from .multiword import join_multiword_tokens
from .pairs import pair_marks
from .projection import project, ud_tree
from .punctuation import move_punctuation, punctuation_to_root, remove_punctuation
from .selection import filter_length, remove_words, split_treebank
from .surface import to_surface
from .tags import penn_tags

__all__ = [
    "filter_length",
    "join_functions",
    "join_multiword_tokens",
    "merge_phrases",
    "move_punctuation",
    "pair_marks",
    "penn_tags",
    "project",
    "punctuation_to_root",
    "raise_phrases",
    "remove_punctuation",
    "remove_words",
    "split_functions",
    "split_phrases",
    "split_treebank",
    "strip_functions",
    "to_surface",
    "ud_tree",
]
