"""Lining up two ways of cutting one text into words."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from ..errors import DiscoError
from .parameters import scoring_spelling


def same_words(first: Sequence[str], second: Sequence[str]) -> bool:
    return list(map(scoring_spelling, first)) == list(map(scoring_spelling, second))


def align_words(gold: Sequence[str], predicted: Sequence[str]) -> tuple[list[range], list[range]]:
    """Cut the text wherever either side does, and give each word's range of those units."""
    if same_words(gold, predicted):
        units = [range(index, index + 1) for index in range(len(gold))]
        return units, units
    sides = [["".join(word.split()) for word in words] for words in (gold, predicted)]
    if "".join(sides[0]) != "".join(sides[1]):
        raise DiscoError(
            f"the gold text {' '.join(gold)[:60]!r} differs from {' '.join(predicted)[:60]!r}"
        )
    offsets = [list(accumulate(map(len, words), initial=0)) for words in sides]
    numbers = {cut: number for number, cut in enumerate(sorted({*offsets[0], *offsets[1]}))}
    gold_units, predicted_units = (
        [range(numbers[start], numbers[end]) for start, end in pairwise(cuts)] for cuts in offsets
    )
    return gold_units, predicted_units
