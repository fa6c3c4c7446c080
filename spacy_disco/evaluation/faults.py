"""What users notice and bracket F1 hides: ill-formed phrases, and kinds of sentence."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from ..transforms.pairs import QUOTES, paired_marks
from ..trees import Tree

FAULTS = {
    "np_with_bracket": "NP with bracket",
    "np_with_bracket_unpaired": "  unpaired",
    "np_with_quote": "NP with quote",
    "np_with_quote_unpaired": "  unpaired",
    "preposition_without_pp": "Prep., no PP",
    "verb_without_vp": "Verb, no VP",
    "year": "Years",
    "year_not_number": "  not a number",
    "subtree": "Subtrees",
    "subtree_not_phrase": "  not a phrase",
}
"""What is counted, each with its row's title in a report."""
_PREPOSITIONS = ("IN", "vz", "APPR")
_NUMBERS = ("CD", "tw", "CARD", "NUM")
_YEAR = re.compile(r"(1[5-9]|20)\d\d")


def faults(tree: Tree) -> Iterator[str]:
    """A key of `FAULTS` for each case, in the schemes of Penn, Alpino and TIGER."""
    pairs: dict[str, list[tuple[int, int]]] = {}
    for pair in paired_marks(tree):
        kind = "quote" if tree.words[pair[0]] in QUOTES else "bracket"
        pairs.setdefault(f"np_with_{kind}", []).append(pair)
    for name, own in pairs.items():
        for words in (set(node.indices) for node in tree.constituents("NP")):
            if held := {len(words.intersection(pair)) for pair in own} - {0}:
                yield from [name, *[f"{name}_unpaired"] * (1 in held)]
    for number in tree.phrase_numbers:
        label, children = tree.labels[number], [tree.labels[n] for n in tree.child_numbers[number]]
        if not label.endswith("PP"):
            loose = (left in _PREPOSITIONS and right == "NP" for left, right in pairwise(children))
            yield from ["preposition_without_pp"] * any(loose)
        if label == "S" and any(child.startswith("VB") for child in children):
            yield "verb_without_vp"
    for word, tag in zip(tree.words, tree.tags, strict=True):
        if _YEAR.fullmatch(word):
            yield from ["year", *["year_not_number"] * (tag not in _NUMBERS)]
    if all(tree.arcs):
        yield from _subtrees(tree)


def _subtrees(tree: Tree) -> Iterator[str]:
    """Whether a word and all that depends on it are a phrase, where they are several words.

    Punctuation and conjunctions don't count: UD puts "and" inside a conjunct, and treebanks don't.
    """
    arcs: Any = tree.arcs
    counted = {word for word, arc in enumerate(arcs) if arc.label not in ("punct", "cc")}
    subtrees: list[set[int]] = [set() for _ in arcs]
    for word in counted:
        above = word
        while above is not None and word not in subtrees[above]:
            subtrees[above].add(word)
            above = arcs[above].head
    phrases = [counted, *(counted.intersection(node.indices) for node in tree.constituents())]
    for words in (words for words in subtrees if len(words) > 1):
        yield from ["subtree", *["subtree_not_phrase"] * (words not in phrases)]


def sentence_kinds(tree: Tree) -> Iterator[str]:
    """Those that treebanks have few of."""
    text = "".join(tree.words)
    if any(map(_is_command, tree.tags, tree.morphology)) or tree.tags[:1] == ("VB",):
        yield "commands"
    if text.isupper() or text.islower():
        yield "capitals" if text.isupper() else "lower case"
    elif text[-1:].isalnum():
        yield "headlines"


def _is_command(tag: str, features: str | None) -> bool:
    return tag.endswith("IMP") or "Mood=Imp" in (features or "")
