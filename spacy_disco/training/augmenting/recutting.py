"""Words cut as spaCy's tokenizer cuts typed text, and words kept whole that a treebank cuts."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from random import Random
from typing import NamedTuple

import spacy

from ...transforms import remove_words
from ...trees import Tree


class Pieces(NamedTuple):
    """How a treebank would label the pieces of a word, but for its head."""

    hyphen: str | None = None
    mark: str | None = None
    prefix: str | None = None
    function: str | None = None


_PIECES = {
    "en": Pieces(hyphen="HYPH", prefix="AFX"),
    "nl": Pieces(hyphen="let", mark="let", function="mwp"),
    "de": Pieces(hyphen="$(", mark="$("),
}
_PREFIXES = str.split(
    "anti bi co counter de e ex inter intra macro micro mid mini mis multi neo non over post "
    "pre pro re semi sub super trans ultra un under vice"
)
_CUT_SHARE = 0.65
_JOIN_SHARE = 0.1

Cutter = Callable[[str], list[str]]


def recut(trees: Iterable[Tree], language: str, seed: int = 0) -> Iterator[Tree]:
    """Each tree once, and a share of them with other words."""
    tokenizer = spacy.blank(language).tokenizer
    pieces, random = _PIECES.get(language, Pieces()), Random(seed)

    @cache
    def cut(word: str) -> list[str]:
        # A clitic such as 'm is cut only when it stands alone, and in text it never does.
        if word.isalpha() or not word[0].isalnum() or "/" in word:
            return [word]
        spellings = (word, word.replace("'", "’"))
        return max(([token.text for token in tokenizer(text)] for text in spellings), key=len)

    for tree in trees:
        draw = random.random()
        if draw < _JOIN_SHARE:
            yield join_words(tree, lambda word: True)
        elif draw < _JOIN_SHARE + _CUT_SHARE:
            yield cut_words(join_words(tree, lambda word: len(cut(word)) == 1), cut, pieces)
        else:
            yield tree


def cut_words(tree: Tree, cut: Cutter, pieces: Pieces) -> Tree:
    """A word's pieces stand side by side under its parent. One keeps its function and edges."""
    cuts = [cut(word) for word in tree.words]
    added = sum(map(len, cuts)) - len(tree)
    if not added:
        return tree
    rows: list[tuple[str, str, int, str | None, str | None, str | None]] = []
    numbers = []
    for index, texts in enumerate(cuts):
        head, tag, parent = _head(texts), tree.labels[index], tree.parents[index] + added
        numbers.append(len(rows) + head)
        for place, text in enumerate(texts):
            if place == head:
                rows.append(
                    (
                        text,
                        tag,
                        parent,
                        tree.functions[index],
                        tree.lemmas[index],
                        tree.morphology[index],
                    )
                )
            elif any(map(str.isalnum, text)):
                is_prefix = place < head and text.lower() in _PREFIXES
                rows.append(
                    (
                        text,
                        (is_prefix and pieces.prefix) or tag,
                        parent,
                        pieces.function,
                        None,
                        None,
                    )
                )
            else:
                rows.append(
                    (
                        text,
                        (pieces.hyphen if text == "-" else pieces.mark) or tag,
                        parent,
                        None,
                        None,
                        None,
                    )
                )
    numbers.extend(range(len(rows), len(tree.labels) + added))
    words, tags, parents, functions, lemmas, morphology = zip(*rows, strict=True)
    root = len(tree)
    return Tree(
        words,
        tags + tree.labels[root:],
        [*parents, -1, *(parent + added for parent in tree.parents[root + 1 :])],
        functions=functions + tree.functions[root:],
        lemmas=lemmas,
        morphology=morphology,
        secondary_edges=[(numbers[a], numbers[b], name) for a, b, name in tree.secondary_edges],
        id=tree.id,
    )


def _head(texts: list[str]) -> int:
    """The last piece of a word with a hyphen, and otherwise the longest."""
    places = [place for place, text in enumerate(texts) if any(map(str.isalnum, text))] or [0]
    return (
        places[-1] if "-" in texts else max(places, key=lambda place: len(texts[place].strip("'’")))
    )


def join_words(tree: Tree, is_whole: Callable[[str], bool]) -> Tree:
    """Make one word of siblings around a Penn `HYPH`. A modifier of only those is an adjective."""
    if "HYPH" not in tree.tags:
        return tree
    words, labels, parents = list(tree.words), list(tree.labels), list(tree.parents)
    removed = []
    for index in range(1, len(tree) - 1):
        parent, joined = tree.parents[index], "".join(words[index - 1 : index + 2])
        are_siblings = tree.parents[index - 1] == parent == tree.parents[index + 1]
        if (
            tree.labels[index] != "HYPH"
            or words[index] != "-"
            or not are_siblings
            or not is_whole(joined)
        ):
            continue
        removed += [index - 1, index]
        words[index + 1] = joined
        is_all = all(child in removed for child in tree.child_numbers[parent][:-1])
        if (
            is_all
            and tree.child_numbers[parent][-1] == index + 1
            and labels[parent] in ("ADJP", "NML")
        ):
            if not labels[index + 1].startswith("NNP"):
                labels[index + 1] = "JJ"
            if labels[parents[parent]] in ("NP", "NML"):
                parents[index + 1] = parents[parent]
    return remove_words(tree.replace(words=words, labels=labels, parents=parents), removed)
