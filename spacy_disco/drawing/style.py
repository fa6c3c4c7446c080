"""What a picture of a tree shows."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Style:
    functions: bool = True
    scores: bool = False
    heads: bool = False
    root: bool = True
    tags: bool = True
    secondary_edges: bool = True
    abridged: bool = False
    """Whether a long folded block shows only its first and last words."""
    scores_in_titles: bool = True
    """Whether a tooltip has the score that its label leaves out."""
