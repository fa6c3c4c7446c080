"""Scoring trees against gold trees."""

from .brackets import BracketScorer
from .corpus import evaluate
from .scores import Counts, Scores

__all__ = ["BracketScorer", "Counts", "Scores", "evaluate"]
