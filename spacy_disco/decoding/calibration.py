"""Platt scaling: from a model's own probabilities to those that hold on held-out trees."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy

from ..trees import Node, Tree
from .analysis import Analysis

Scalings = dict[str, list[float]]
"""A slope and an offset on the log-odds, for each of "phrase", "gapped" and "tree"."""

_EDGE = 1e-6
_LEAST_SLOPE = 0.01


def calibrated(analysis: Analysis, scalings: Scalings | None) -> Analysis:
    """The alternatives keep their odds against the best tree, as far as their sum has room."""
    best = analysis.tree
    if scalings is None or best is None or best.score is None:
        return analysis
    score = _scale(best.score, scalings["tree"])
    factor = min(score / max(best.score, _EDGE), (1 - score) / max(1 - best.score, _EDGE))
    others = [
        _rescored(tree, min(score, factor * (tree.score or 0.0)), scalings)
        for tree in analysis.alternatives
    ]
    return replace(analysis, tree=_rescored(best, score, scalings), alternatives=others)


def _rescored(tree: Tree, score: float, scalings: Scalings) -> Tree:
    scores = list(tree.scores)
    scores[len(tree)] = score
    for number in tree.phrase_numbers:
        kind = "gapped" if Node(tree, number).is_discontinuous else "phrase"
        scores[number] = _scale(scores[number] or 0.0, scalings[kind])
    return tree._with(scores=tuple(scores))


def _log_odds(probability: float) -> float:
    return math.log((probability + _EDGE) / (1 - probability + _EDGE))


def _scale(probability: float, scaling: Sequence[float]) -> float:
    slope, offset = scaling
    return (1 + math.tanh((slope * _log_odds(probability) + offset) / 2)) / 2


def fit_scaling(outcomes: Sequence[tuple[float, bool]]) -> list[float]:
    """Logistic regression. With few outcomes, a prior keeps the scores near what they were."""
    inputs = numpy.array([[_log_odds(score), 1.0] for score, _ in outcomes]).reshape(-1, 2)
    targets = numpy.array([is_correct for _, is_correct in outcomes], dtype=float)
    unchanged = numpy.array([1.0, 0.0])
    # The curvature is at most this anywhere, so no step overshoots.
    step = numpy.linalg.inv(inputs.T @ inputs / 4 + numpy.eye(2))
    weights = unchanged.copy()
    for _ in range(500):
        errors = (1 + numpy.tanh(inputs @ weights / 2)) / 2 - targets
        weights -= step @ (inputs.T @ errors + weights - unchanged)
    return [max(float(weights[0]), _LEAST_SLOPE), float(weights[1])]
