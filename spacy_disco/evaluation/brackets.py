"""Labelled brackets, counted as `discodop eval` counts them with its `proper.prm`."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from ..trees import Tree
from ..trees.words import PUNCTUATION_TAGS, PUNCTUATION_WORDS
from .alignment import align_words, scoring_spelling
from .breakdown import Breakdown
from .comparison import Comparison, Side, count_gaps
from .scores import Scores

_IGNORED_LABELS = PUNCTUATION_TAGS | {"NOPARSE", "TOP", "ROOT", "VROOT", "-NONE-"}
_SUFFIX = re.compile(r"[-=].*", re.DOTALL)


class BracketScorer:
    """Sums the scores of pairs of trees in `scores`."""

    def __init__(self, breakdown: Breakdown | None = None) -> None:
        self.scores = Scores(breakdown=breakdown)

    def add(self, gold: Tree, predicted: Tree, number: int | None = None) -> None:
        """Count two trees over the same text. They may cut it into words differently.

        Words are then compared by their characters: a bracket is right when it covers the same
        ones as a gold bracket. `number` is the sentence's, if some before it were left out.
        """
        gold_units, predicted_units = align_words(gold.words, predicted.words)
        bits: dict[int, int] = {}
        predicted_tags = dict(zip(predicted_units, predicted.tags, strict=True))
        for word, tag, units in zip(gold.words, gold.tags, gold_units, strict=True):
            self.scores.unaligned_words += units not in predicted_tags
            if not is_counted(word, tag):
                continue
            for unit in units:
                bits[unit] = 1 << len(bits)
            self.scores.words += 1
            if units in predicted_tags:
                self.scores.correct_tags += plain_label(predicted_tags[units]) == plain_label(tag)

        wanted = _side(gold, gold_units, bits)
        found = _side(predicted, predicted_units, bits)
        comparison = Comparison(wanted, found, wanted.brackets & found.brackets)
        self._count(comparison)
        if any(score is not None for score in predicted.scores):
            self._calibrate(comparison)
        if self.scores.breakdown is not None:
            self.scores.breakdown.add(comparison, number or self.scores.sentences)

    def _count(self, comparison: Comparison) -> None:
        sides = comparison.gold.brackets, comparison.predicted.brackets, comparison.correct
        every = [brackets.total() for brackets in sides]
        disco = [
            sum([count for bracket, count in brackets.items() if count_gaps(bracket)])
            for brackets in sides
        ]
        self.scores.sentences += 1
        self.scores.exact_sentences += every[0] == every[1] == every[2]
        self.scores.sentence_counts.extend(every + disco)
        for counts, (gold, predicted, correct) in (
            (self.scores.brackets, every),
            (self.scores.disco_brackets, disco),
        ):
            counts.gold += gold
            counts.predicted += predicted
            counts.correct += correct

    def _calibrate(self, comparison: Comparison) -> None:
        """Of a bracket that is predicted too often, those with the highest scores are right."""
        gold, (tree, nodes, brackets), correct = comparison
        scored = [
            (score, bracket)
            for node, bracket in nodes.items()
            if (score := tree.scores[node]) is not None
        ]
        unused = dict(correct)
        for score, bracket in sorted(scored, reverse=True):
            left = unused[bracket] = unused.get(bracket, 0) - 1
            self.scores.calibration.add(score, left >= 0)
            if count_gaps(bracket):
                self.scores.disco_calibration.add(score, left >= 0)
        if tree.score is not None:
            self.scores.tree_calibration.add(tree.score, gold.brackets == brackets)


def is_counted(word: str, tag: str) -> bool:
    """Punctuation and empty elements are not."""
    return not (plain_label(tag) in _IGNORED_LABELS or scoring_spelling(word) in PUNCTUATION_WORDS)


@lru_cache(maxsize=4096)
def plain_label(label: str) -> str:
    if not label.startswith(("-", "=")):
        label = _SUFFIX.sub("", label)
    return "ADVP" if label == "PRT" else label


def _side(tree: Tree, units: Sequence[range], bits: dict[int, int]) -> Side:
    covered = [0] * len(tree.labels)
    for word, word_units in enumerate(units):
        for unit in word_units:
            covered[tree.parents[word]] |= bits.get(unit, 0)
    nodes = {}
    for node in reversed(tree.phrase_numbers):
        covered[tree.parents[node]] |= covered[node]
        label = plain_label(tree.labels[node])
        if covered[node] and label not in _IGNORED_LABELS:
            nodes[node] = (label, covered[node])
    return Side(tree, nodes, Counter(nodes.values()))
