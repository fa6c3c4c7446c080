"""From the dependencies of spaCy's German pipelines back to the phrases of TIGER."""

from .conversion import tiger_tree

__all__ = ["tiger_tree"]
