"""Scoring trees against gold trees."""

from .bootstrap import Bootstrap, compare_scores, paired_bootstrap
from .brackets import BracketScorer
from .breakdown import Breakdown
from .corpus import evaluate
from .counts import Counts
from .parameter_files import read_parameters
from .parameters import Parameters
from .scores import Scores

__all__ = [
    "Bootstrap",
    "BracketScorer",
    "Breakdown",
    "Counts",
    "Parameters",
    "Scores",
    "compare_scores",
    "evaluate",
    "paired_bootstrap",
    "read_parameters",
]
