"""Scoring trees against gold trees."""

from .bootstrap import Bootstrap, compare_scores, paired_bootstrap
from .brackets import BracketScorer
from .breakdown import Breakdown
from .corpus import evaluate
from .counts import Counts
from .scores import Scores

__all__ = [
    "Bootstrap",
    "BracketScorer",
    "Breakdown",
    "Counts",
    "Scores",
    "compare_scores",
    "evaluate",
    "paired_bootstrap",
]
