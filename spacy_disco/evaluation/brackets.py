"""Labelled brackets, counted as `discodop eval` counts them with its `proper.prm`."""

import re
from collections import Counter
from collections.abc import Sequence

from ..trees import Tree
from ..trees.words import PUNCTUATION_TAGS, PUNCTUATION_WORDS
from .alignment import align_words, scoring_spelling
from .counts import Counts
from .scores import Scores

_IGNORED_LABELS = PUNCTUATION_TAGS | {"NOPARSE", "TOP", "ROOT", "VROOT", "-NONE-"}
_SUFFIX = re.compile(r"[-=].*", re.DOTALL)

Brackets = Counter[tuple[str, int]]
"""How often each label stands over each set of words. A set is the bits of an int."""


class BracketScorer:
    """Sums the scores of pairs of trees in `scores`."""

    def __init__(self) -> None:
        self.scores = Scores()

    def add(self, gold: Tree, predicted: Tree) -> None:
        """Count two trees over the same text. They may cut it into words differently.

        Words are then compared by their characters: a bracket is right when it covers the same
        ones as a gold bracket.
        """
        gold_units, predicted_units = align_words(gold.words, predicted.words)
        bits: dict[int, int] = {}
        predicted_tags = dict(zip(predicted_units, predicted.tags, strict=True))
        for word, tag, units in zip(gold.words, gold.tags, gold_units, strict=True):
            self.scores.unaligned_words += units not in predicted_tags
            if _plain(tag) in _IGNORED_LABELS or scoring_spelling(word) in PUNCTUATION_WORDS:
                continue
            for unit in units:
                bits[unit] = 1 << len(bits)
            self.scores.words += 1
            if units in predicted_tags:
                self.scores.correct_tags += _plain(predicted_tags[units]) == _plain(tag)

        wanted = _brackets(gold, gold_units, bits)
        found = _brackets(predicted, predicted_units, bits)
        self.scores.sentences += 1
        self.scores.exact_sentences += wanted == found
        _count(self.scores.brackets, wanted, found)
        _count(self.scores.disco_brackets, _with_gaps(wanted), _with_gaps(found))


def _plain(label: str) -> str:
    if not label.startswith(("-", "=")):
        label = _SUFFIX.sub("", label)
    return "ADVP" if label == "PRT" else label


def _brackets(tree: Tree, units: Sequence[range], bits: dict[int, int]) -> Brackets:
    covered = [0] * len(tree.labels)
    for word, word_units in enumerate(units):
        covered[tree.parents[word]] |= sum(bits.get(unit, 0) for unit in word_units)
    brackets: Brackets = Counter()
    for node in reversed(tree.phrase_numbers):
        covered[tree.parents[node]] |= covered[node]
        label = _plain(tree.labels[node])
        if covered[node] and label not in _IGNORED_LABELS:
            brackets[label, covered[node]] += 1
    return brackets


def _with_gaps(brackets: Brackets) -> Brackets:
    # Adding a set's lowest bit clears its lowest run of bits. What is left lies past a gap.
    return Counter(
        {
            (label, words): count
            for (label, words), count in brackets.items()
            if (words + (words & -words)) & words
        }
    )


def _count(counts: Counts, gold: Brackets, predicted: Brackets) -> None:
    counts.gold += gold.total()
    counts.predicted += predicted.total()
    counts.correct += (gold & predicted).total()
