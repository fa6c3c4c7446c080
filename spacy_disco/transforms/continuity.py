"""Making a tree continuous without moving its words."""

import re
from collections import Counter
from collections.abc import Iterable

from ..errors import TreeError
from ..trees import Tree

_MARKED = re.compile(r"(.+)\*[0-9]*", re.DOTALL)

Stretch = tuple[int, int, int]
"""The start and end of a node that has no gap, and its number."""


def split_phrases(tree: Tree) -> Tree:
    """Make a phrase of each block of a phrase with a gap, marked as in `VP*` (after Boyd 2007).

    Sisters that would get the same mark are told apart by a number, as in `VP*2`, so that
    `merge_phrases` gives the tree back. Each part has the score of the whole phrase.
    """
    labels, parents, functions = list(tree.labels), list(tree.parents), list(tree.functions)
    scores = list(tree.scores)
    below = _word_stretches(tree)
    is_split = {}
    for node in reversed(tree.phrase_numbers):
        if _MARKED.fullmatch(labels[node]):
            raise TreeError(f"the label {labels[node]!r} looks like that of a split phrase already")
        blocks = _blocks(below.pop(node))
        parts = [node, *range(len(labels), len(labels) + len(blocks) - 1)]
        for column in (labels, parents, functions, scores):
            column.extend([column[node]] * (len(blocks) - 1))  # type: ignore[list-item]
        for part, block in zip(parts, blocks, strict=True):
            for _, _, child in block:
                parents[child] = part
            below.setdefault(tree.parents[node], []).append((block[0][0], block[-1][1], part))
        if len(parts) > 1:
            is_split[node] = parts
    sisters: Counter[tuple[int, str]] = Counter()
    for node, parts in sorted(is_split.items()):
        key = (tree.parents[node], tree.labels[node])
        sisters[key] += 1
        for part in parts:
            labels[part] = f"{tree.labels[node]}*{sisters[key] if sisters[key] > 1 else ''}"
    return tree.replace(labels=labels, parents=parents, functions=functions, scores=scores)


def merge_phrases(tree: Tree) -> Tree:
    """Undo `split_phrases`: sisters with the same marked label become one phrase."""
    labels = list(tree.labels)
    merged = list(range(len(labels)))
    firsts: dict[tuple[int, str], int] = {}
    for node in tree.phrase_numbers:
        marked = _MARKED.fullmatch(labels[node])
        if marked:
            merged[node] = firsts.setdefault((merged[tree.parents[node]], labels[node]), node)
            labels[node] = marked[1]
    return tree.replace(
        labels=labels,
        parents=[merged[parent] if parent >= 0 else -1 for parent in tree.parents],
        secondary_edges=[
            (merged[child], merged[parent], function)
            for child, parent, function in tree.secondary_edges
        ],
    )


def raise_phrases(tree: Tree) -> Tree:
    """Keep one block of each phrase, and attach its other children as high as is needed.

    The block with the head stays. This can't be undone. From a Doc, the tree keeps its tokens.
    """
    parents = raised_parents(tree)
    if tuple(parents) == tree.parents:
        return tree
    return tree.replace(parents=parents)._with(_anchor=tree._anchor)


def raised_parents(tree: Tree) -> list[int]:
    """Each node's parent after raising, by the numbers of this tree."""
    parents = list(tree.parents)
    below = _word_stretches(tree)
    for node in reversed(tree.phrase_numbers):
        blocks = _blocks(below.pop(node))
        kept = blocks[0]
        if len(blocks) > 1:
            head = tree.head_word_numbers[node]
            kept = next(block for block in blocks if head < block[-1][1])
        above = below.setdefault(tree.parents[node], [])
        above.append((kept[0][0], kept[-1][1], node))
        for block in blocks:
            if block is not kept:
                above.extend(block)
                for _, _, child in block:
                    parents[child] = tree.parents[node]
    return parents


def _word_stretches(tree: Tree) -> dict[int, list[Stretch]]:
    below: dict[int, list[Stretch]] = {}
    for word in range(len(tree)):
        below.setdefault(tree.parents[word], []).append((word, word + 1, word))
    return below


def _blocks(stretches: Iterable[Stretch]) -> list[list[Stretch]]:
    blocks: list[list[Stretch]] = []
    for stretch in sorted(stretches):
        if blocks and blocks[-1][-1][1] == stretch[0]:
            blocks[-1].append(stretch)
        else:
            blocks.append([stretch])
    return blocks
