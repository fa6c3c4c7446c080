"""Words cut as spaCy's tokenizer cuts typed text, and words kept whole that a treebank cuts."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from random import Random
from typing import NamedTuple

import spacy

from spacy_disco.transforms import remove_words
from spacy_disco.trees import Tree


class Pieces(NamedTuple):
    """How a treebank would label the pieces of a word, but for its head."""

    hyphen: str | None = None
    mark: str | None = None
    prefix: str | None = None
    function: str | None = None


class _Row(NamedTuple):
    tag: str
    function: str | None
    lemma: str | None
    morphology: str | None
    pos: str | None
    arc: tuple[int | None, str] | None


PIECES = {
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


def recut(trees: Iterable[Tree], language: str, seed: int = 0) -> Iterator[Tree]:
    """Each tree once, and a share of them with other words."""
    tokenizer = spacy.blank(language).tokenizer
    pieces, random = PIECES.get(language, Pieces()), Random(seed)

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
            joined = join_words(tree, lambda word: len(cut(word)) == 1)
            yield cut_words(joined, list(map(cut, joined.words)), pieces)
        else:
            yield tree


def cut_words(tree: Tree, cuts: list[list[str]], pieces: Pieces) -> Tree:
    """Each word as the pieces that `cuts` has for it, side by side under its parent.

    One piece keeps the word's function, edges and arc, and the others depend on it.
    """
    places = [(word, place) for word, texts in enumerate(cuts) for place in range(len(texts))]
    root, added = len(tree), len(places) - len(tree)
    if not added:
        return tree
    heads = list(map(_head, cuts))
    numbers = [number for number, (word, place) in enumerate(places) if place == heads[word]]
    numbers += range(len(places), len(tree.labels) + added)
    rows: list[_Row] = []
    for word, place in places:
        texts, head, arc = cuts[word], heads[word], tree.arcs[word]
        whole = _Row(
            tree.labels[word],
            tree.functions[word],
            _trimmed(tree.lemmas[word], "".join(texts[:head]), "".join(texts[head + 1 :])),
            tree.morphology[word],
            tree.pos[word],
            arc and (None if arc.head is None else numbers[arc.head], arc.label),
        )
        rows.append(whole if place == head else _piece(whole, numbers[word], texts, place, pieces))
    tags, functions, lemmas, morphology, pos, arcs = zip(*rows, strict=True)
    parents = [tree.parents[word] for word, _ in places] + list(tree.parents[root:])
    return Tree(
        [cuts[word][place] for word, place in places],
        tags + tree.labels[root:],
        [parent if parent < 0 else parent + added for parent in parents],
        functions=functions + tree.functions[root:],
        lemmas=lemmas,
        morphology=morphology,
        pos=pos,
        arcs=arcs,
        spaces=[tree.spaces[word] and place == len(cuts[word]) - 1 for word, place in places],
        secondary_edges=[(numbers[a], numbers[b], name) for a, b, name in tree.secondary_edges],
        id=tree.id,
    )


def _piece(whole: _Row, head: int, texts: list[str], place: int, pieces: Pieces) -> _Row:
    """Another piece of a word than its head, which is word number `head` of the new tree."""
    text, is_before = texts[place], place < _head(texts)
    lemma = whole.pos and text
    arc: tuple[int | None, str] | None
    if any(map(str.isalnum, text)):
        tag = pieces.prefix if is_before and text.lower() in _PREFIXES else None
        arc = whole.arc and (head, "compound" if is_before else "flat")
        return _Row(tag or whole.tag, pieces.function, lemma, None, whole.pos, arc)
    tag = pieces.hyphen if text == "-" else pieces.mark
    # Punctuation has no dependents, so the pieces of "..." all hang where it did.
    is_mark = whole.arc is not None and whole.arc[1] == "punct"
    arc = whole.arc if is_mark else whole.arc and (head, "punct")
    return _Row(tag or whole.tag, None, lemma, None, whole.pos and "PUNCT", arc)


def _trimmed(lemma: str | None, before: str, after: str) -> str | None:
    """A word's lemma without the pieces that are cut off, where it has them."""
    if lemma and lemma.lower().startswith(before.lower()):
        lemma = lemma[len(before) :] or lemma
    return lemma and (lemma.removesuffix(after.replace("’", "'")) or lemma).strip()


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
