"""Functions from a tree to a tree."""

from .punctuation import move_punctuation

__all__ = ["move_punctuation"]
