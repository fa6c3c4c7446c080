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
