"""Labelled brackets, counted as `discodop eval` counts them."""

from collections import Counter

from ..trees import Tree
from .breakdown import Breakdown
from .comparison import Comparison, compare
from .functions import add_functions, add_secondary_edges
from .parameters import PROPER, Parameters
from .scores import Scores

plain_label = PROPER.label
is_counted = PROPER.counts_word


class BracketScorer:
    """Sums the scores of pairs of trees in `scores`."""

    def __init__(self, breakdown: Breakdown | None = None, parameters: Parameters = PROPER) -> None:
        self.scores = Scores(breakdown=breakdown)
        self.parameters = parameters

    def add(self, gold: Tree, predicted: Tree, number: int | None = None) -> None:
        """Count two trees over the same text. They may cut it into words differently.

        Words are then compared by their characters: a bracket is right when it covers the same
        ones as a gold bracket. `number` is the sentence's, if some before it were left out.
        """
        comparison = compare(gold, predicted, self.parameters)
        self._count_words(comparison)
        self._count(comparison)
        self._count_unlabelled(comparison)
        add_functions(self.scores.functions, self.scores.leaf_functions, comparison)
        add_secondary_edges(self.scores.secondary_edges, comparison)
        if any(score is not None for score in predicted.scores):
            self._calibrate(comparison)
        if self.scores.breakdown is not None:
            self.scores.breakdown.add(comparison, number or self.scores.sentences)

    def _count_words(self, comparison: Comparison) -> None:
        gold, predicted, label = comparison.gold, comparison.predicted, self.parameters.label
        self.scores.words += len(gold.leaves)
        self.scores.unaligned_words += len(gold.tree) - len(comparison.same_words)
        self.scores.correct_tags += sum(
            label(gold.tree.labels[word]) == label(predicted.tree.labels[other])
            for word, other in comparison.same_words.items()
            if word in gold.leaves
        )

    def _count_unlabelled(self, comparison: Comparison) -> None:
        gold, predicted = (
            Counter([bracket.words for bracket in side.nodes.values()])
            for side in (comparison.gold, comparison.predicted)
        )
        self.scores.unlabelled_brackets.add_multisets(gold, predicted)
        self.scores.unlabelled_disco_brackets.add_multisets(
            *(Counter({w: n for w, n in side.items() if w.gaps}) for side in (gold, predicted))
        )

    def _count(self, comparison: Comparison) -> None:
        sides = comparison.gold.brackets, comparison.predicted.brackets, comparison.correct
        every = [brackets.total() for brackets in sides]
        disco = [
            sum([count for bracket, count in brackets.items() if bracket.words.gaps])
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
        gold, predicted, correct, _ = comparison
        tree = predicted.tree
        scored = [
            (score, bracket)
            for node, bracket in predicted.nodes.items()
            if (score := tree.scores[node]) is not None
        ]
        unused = dict(correct)
        for score, bracket in sorted(scored, reverse=True):
            left = unused[bracket] = unused.get(bracket, 0) - 1
            self.scores.calibration.add(score, left >= 0)
            if bracket.words.gaps:
                self.scores.disco_calibration.add(score, left >= 0)
        if tree.score is not None:
            self.scores.tree_calibration.add(tree.score, gold.brackets == predicted.brackets)
