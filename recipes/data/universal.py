"""Treebanks of Universal Dependencies: their splits, and their trees as users expect them."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from pathlib import Path

from spacy.tokenizer import Tokenizer

from spacy_disco import Tree
from spacy_disco.training.treebanks.catalog import OPEN_TREEBANKS
from spacy_disco.transforms import join_multiword_tokens, project
from spacy_disco.trees import Dependency
from spacy_disco.trees.columns import multiword_ranges

from ..augmenting.recutting import PIECES, Pieces, cut_words

_COMPOUND_MARKS = {"nl": "_", "fi": "#"}
_KEPT = ("lemmas", "morphology", "pos", "spaces", "multiword_tokens", "id", "language")
_RUN = 20
"""A treebank that marks fewer documents than this is held out in runs of so many sentences."""


def universal_treebanks(languages: Iterable[str]) -> list[str]:
    return [
        name
        for name, treebank in OPEN_TREEBANKS.items()
        if treebank.is_universal and treebank.language in languages
    ]


def read_splits(folder: Path) -> dict[str, list[str]]:
    """The sentences of each split, as CoNLL-U.

    With no train file, the dev file is trained on, but for every tenth document.
    """
    splits: dict[str, list[str]] = {"train": [], "dev": [], "test": []}
    for path in sorted(folder.rglob("*.conllu")):
        splits[_split_of(path, folder)] += re.split(r"\n\n+", path.read_text("utf8").strip())
    if not splits["train"]:
        whole, splits["dev"] = splits["dev"], []
        starts = ["# newdoc" in sentence for sentence in whole]
        if sum(starts) < _RUN:
            starts = [number % _RUN == 0 for number in range(len(whole))]
        for document, sentence in zip(accumulate(starts), whole, strict=True):
            splits["dev" if document % 10 == 5 else "train"].append(sentence)
    return splits


def _split_of(path: Path, folder: Path) -> str:
    """By the file's name. GUM has a file for each document, and lists them under headings."""
    if named := re.search(r"(train|dev|test)(-\w+)?$", path.stem):
        return named[1]
    before = (folder / "splits.md").read_text("utf8").partition(f"* {path.stem}\n")[0]
    return re.findall(r"(?m)^## (\w+)", before)[-1]


def _column(sentence: str, number: int) -> list[str]:
    rows = (line.split("\t") for line in sentence.split("\n"))
    return [row[number] for row in rows if row[0].isdigit()]


def spellings(sentence: str) -> list[str]:
    """As its words, with "zu dem", and as its text, with "zum"."""
    return [" ".join(_column(sentence, 1)), *re.findall(r"(?m)^# text = (.*)", sentence)]


def universal_tree(sentence: str, language: str, xpos: bool = False) -> Tree:
    """With plain lemmas. Its tags are the universal ones, or with `xpos` the treebank's own."""
    tree = Tree.from_string(sentence + "\n\n", "conllu")
    lemmas = [
        lemma and plain_lemma(word, lemma, pos, language)
        for word, lemma, pos in zip(tree.words, tree.lemmas, tree.pos, strict=True)
    ]
    labels = [*(_column(sentence, 4) if xpos else tree.tags), *tree.labels[len(tree) :]]
    return tree.replace(lemmas=lemmas, labels=labels, language=language, original=None)


def plain_lemma(word: str, lemma: str, pos: str | None, language: str) -> str:
    """Some treebanks mark the parts of a compound, and leave out the letters that join them."""
    # For a mark, `it_markit` has "[PUNCT]", and Norwegian has the mark with a $ in front.
    if lemma == "[PUNCT]" or (language == "nb" and pos in ("PUNCT", "SYM")):
        return word
    mark = _COMPOUND_MARKS.get(language)
    if mark is None or mark not in lemma or mark in word:
        return lemma
    last = lemma.rpartition(mark)[2]
    for size in () if pos == "VERB" else range(len(last), 1, -1):
        if (start := word.lower().rfind(last[:size].lower())) > 0:
            first = word[:start]
            return (first.lower() if lemma.islower() else first) + last
    return lemma.replace(mark, "") or lemma


def without_lemmas_of_pieces(tree: Tree) -> Tree:
    """Where a space breaks a word, as in "over priced", UD gives its lemma to the first piece."""
    firsts = {arc.head for arc in tree.arcs if arc and arc.label == "goeswith"}
    lemmas = [None if word in firsts else lemma for word, lemma in enumerate(tree.lemmas)]
    return tree.replace(lemmas=lemmas) if firsts else tree


def with_whole_tokens(tree: Tree) -> Tree:
    """With "zum" as one word. A stop or Latin's "-que" never gives a token its annotations."""
    arcs = list(tree.arcs)
    heads = {arc.head for arc in arcs if arc}
    for start, end in multiword_ranges(tree):
        relations = {word: arc.label for word in range(start, end) if (arc := arcs[word])}
        minor = {word for word in relations.keys() - heads if relations[word] in ("punct", "cc")}
        if major := relations.keys() - minor:
            for word in minor:
                arcs[word] = Dependency(min(major), relations[word])
    if tuple(arcs) != tree.arcs:
        tree = _projected(tree.replace(arcs=arcs))
    return join_multiword_tokens(tree)


def retokenized(tree: Tree, tokenizer: Tokenizer) -> Tree:
    """The tree over the tokens that spaCy makes of its text: words are cut, and others joined."""
    tree = with_whole_tokens(tree)
    spaced = [word + " " * space for word, space in zip(tree.words, tree.spaces, strict=True)]
    text = "".join(spaced)
    starts = {token.idx for token in tokenizer(text)}
    cuts, is_start = [], []
    for start, end in pairwise(accumulate(map(len, spaced), initial=0)):
        bounds = [start, *(place for place in range(start + 1, end) if place in starts), end]
        pieces = [
            (text[a:b].strip(), a in starts) for a, b in pairwise(bounds) if text[a:b].strip()
        ]
        cuts.append([piece for piece, _ in pieces])
        is_start += [begins for _, begins in pieces]
    if len(is_start) > len(tree):
        is_universal = tree.tags == tree.pos
        labels = Pieces("PUNCT", "PUNCT") if is_universal else PIECES[str(tree.language)]
        tree = _projected(cut_words(tree, cuts, labels))
    return tree if all(is_start) else _joined(tree, is_start)


def _projected(tree: Tree) -> Tree:
    heads, relations = zip(*filter(None, tree.arcs), strict=True)
    columns = {name: getattr(tree, name) for name in _KEPT}
    return project(tree.words, tree.tags, heads, relations, **columns)


def _joined(tree: Tree, is_start: list[bool]) -> Tree:
    """Each word that starts no token joins the one before, as in a multiword token."""
    tokens: list[str | None] = [None] * len(tree)
    lemmas = list(tree.lemmas)
    for start, end in _runs(is_start):
        words = tree.words[start:end]
        tokens[start:end] = ["".join(words), *[""] * (len(words) - 1)]
        if lemmas[end - 1] and re.search(r"\d|\w[&/*]\w", token := "".join(words)):  # "1/2", "B&W"
            lemmas[start:end] = [token] * len(words)
        elif "-" in words[1:-1] and lemmas[end - 1]:  # "re-entered" has the lemma "re-enter".
            first = tree.lemmas[start] or words[0]
            lemmas[start:end] = ["".join([first, *words[1:-1], str(lemmas[end - 1])])] * len(words)
    return with_whole_tokens(tree.replace(multiword_tokens=tokens, lemmas=lemmas))


def _runs(is_start: list[bool]) -> Iterator[tuple[int, int]]:
    starts = [index for index, begins in enumerate(is_start) if begins]
    return ((start, end) for start, end in pairwise([*starts, len(is_start)]) if end - start > 1)
