"""Scoring trees against gold trees."""

from .brackets import BracketScorer
from .corpus import evaluate
from .counts import Counts
from .scores import Scores

__all__ = ["BracketScorer", "Counts", "Scores", "evaluate"]
