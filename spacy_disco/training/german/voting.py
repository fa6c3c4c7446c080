"""One parse from several, and how far they agree on it."""

from collections.abc import Sequence
from typing import TypeVar

from ...errors import TreeError
from ...transforms.tiger import tiger_tree
from ...transforms.tiger.tags import PUNCTUATION
from ...trees import Tree
from .teachers import Parse

Choice = TypeVar("Choice")


def voted_tree(parses: Sequence[Parse]) -> Tree:
    """Each word takes the arc and the tag that most parses give it. The first parse breaks ties."""
    heads = [_commonest(votes) for votes in zip(*(parse.heads for parse in parses), strict=True)]
    relations = [
        _commonest([parse.relations[word] for parse in parses if parse.heads[word] == head])
        for word, head in enumerate(heads)
    ]
    first = parses[0]
    tags = [_commonest(votes) for votes in zip(*(parse.tags for parse in parses), strict=True)]
    if heads.count(None) == first.heads.count(None):
        try:
            return tiger_tree(first.words, tags, heads, relations, first.morphology)
        except TreeError:  # The arcs of different parses can make a cycle.
            pass
    return tiger_tree(*first)


def disagreement(parses: Sequence[Parse]) -> float:
    """The votes that are lost, for each word. One for another head counts most."""
    lost = 0.0
    for word, tag in enumerate(parses[0].tags):
        if tag not in PUNCTUATION:
            relations = {parse.relations[word] for parse in parses}
            lost += len({parse.heads[word] for parse in parses}) - 1
            lost += (len(relations) - 1) / 2 + 2 * ("dep" in relations)
            lost += (len({parse.tags[word] for parse in parses}) - 1) / 2
    return lost / len(parses[0].words)


def _commonest(votes: Sequence[Choice]) -> Choice:
    return max(votes, key=votes.count)
